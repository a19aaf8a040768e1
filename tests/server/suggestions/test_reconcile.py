from brat_plugin.standoff.annotations import Annotations
from ner.messages import Message
from ner.spans import Source, Span, Suggestion
from ner.text import TextTask
from server.documents.state import DocumentState
from server.suggestions.reconcile import reconcile

TEXT = "Paul met Silas in Derbe"
PAUL, SILAS, DERBE = Span(0, 4, "Person"), Span(9, 14, "Person"), Span(18, 23, "Location")


def state(*pending, lines="", rejected=(), done=False, source=None):
    annotations = Annotations().with_suggestions(pending, TEXT).stamped(1, done=done)
    suggestions = {key: Suggestion(line.span, 0.6, Message("old"), source) for key, line in annotations.pending.items()}
    return DocumentState(
        "a",
        TextTask(),
        TEXT,
        Annotations.parse(annotations.to_bytes() + lines.encode()),
        suggestions,
        frozenset(rejected),
    )


def pending_after(before, *spans, is_open=False):
    annotations, _ = reconcile(
        before, [Suggestion(span, 0.9, Message("new")) for span in spans], ("Person", "Location"), is_open=is_open
    )
    return {key: line.span for key, line in annotations.pending.items()}


def test_a_better_model_replaces_what_is_pending_and_keeps_the_ids_of_what_stays():
    assert pending_after(state(PAUL, SILAS), PAUL, DERBE) == {"T100001": PAUL, "T100003": DERBE}


def test_new_confidences_leave_the_file_as_it_is():
    before = state(PAUL)
    annotations, suggestions = reconcile(before, [Suggestion(PAUL, 0.9, Message("new"))], ("Person",), is_open=False)
    assert (annotations.lines, suggestions["T100001"].confidence) == (before.annotations.lines, 0.9)


def test_an_open_document_gains_suggestions_and_loses_none():
    assert pending_after(state(PAUL), PAUL._replace(type="Location"), DERBE, is_open=True) == {
        "T100001": PAUL,
        "T100002": DERBE,
    }


def test_a_human_span_withdraws_the_suggestion_under_it_even_when_open():
    assert pending_after(state(PAUL, SILAS, lines="T1\tPerson 5 14\tmet Silas\n"), PAUL, SILAS, is_open=True) == {
        "T100001": PAUL
    }


def test_a_projected_suggestion_follows_its_source_even_when_open():
    retyped = state(SILAS, lines="T1\tLocation 0 4\tPaul\n", source=Source("a", PAUL))
    moved = SILAS._replace(type="Location")
    assert pending_after(retyped, moved, is_open=True) == {"T100002": moved}


def test_rejected_bounds_are_not_suggested_under_any_type():
    assert pending_after(state(rejected=[PAUL.bounds]), PAUL._replace(type="Location"), SILAS) == {"T100001": SILAS}


def test_a_suggestion_with_a_note_on_it_stays():
    assert pending_after(state(PAUL, lines="#1\tAnnotatorNotes T100001\task\n")) == {"T100001": PAUL}


def test_an_undeclared_type_is_not_suggested():
    assert pending_after(state(), PAUL._replace(type="Ship")) == {}


def test_a_done_document_gets_nothing():
    assert pending_after(state(done=True), PAUL) == {}
