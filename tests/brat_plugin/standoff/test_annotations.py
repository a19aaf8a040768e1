from brat_plugin.standoff.annotations import Annotations, Stamp
from ner.spans import Span

TEXT = "Paul met Silas"
HUMAN = b"T1\tPerson 0 4\tPaul\r\n"


def suggested():
    return Annotations.parse(HUMAN).with_suggestions([Span(9, 14, "Person")], TEXT).stamped(7, done=False)


def test_a_suggestion_is_a_marker_then_a_span_and_the_stamp_comes_last():
    assert suggested().to_bytes() == HUMAN + (
        b"A100001\tSuggested T100001\nT100001\tPerson 9 14\tSilas\n#100000\tSTATUS #100000\trev 7 next 100002\n"
    )


def test_the_stamp_says_when_a_document_is_done():
    assert Annotations.parse(suggested().stamped(8, done=True).to_bytes()).stamp == Stamp(8, 100002, True)


def test_an_id_is_not_used_again_after_its_span_is_deleted():
    emptied = Annotations.parse(suggested().without({"T100001"}).to_bytes())
    assert list(emptied.with_suggestions([Span(9, 14, "Misc")], TEXT).pending) == ["T100002"]


def test_a_suggestion_that_another_line_refers_to_cannot_be_replaced():
    annotations = Annotations.parse(suggested().to_bytes() + b"R1\tKnows Arg1:T1 Arg2:T100001\n")
    assert (list(annotations.pending), annotations.replaceable) == (["T100001"], {})


def test_no_cut_of_a_file_marks_a_human_span_as_suggested():
    content = suggested().to_bytes()
    for length in range(len(HUMAN), len(content)):
        assert list(Annotations.parse(content[:length]).without_truncated_line().human) == ["T1"]


def test_flagging_as_unsure_adds_to_the_note_that_is_there():
    annotations = Annotations.parse(HUMAN + b"#1\tAnnotatorNotes T1\tapostle\n").with_unsure("T1", "or a\nplace?")
    assert (annotations.unsure, annotations.note("T1").tail) == ({"T1"}, "apostle / or a place?")
