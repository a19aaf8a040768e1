from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from projector.corpus.layouts import interleave
from projector.corpus.pairing import verses
from projector.task import ProjectionTask

TASK = ProjectionTask()
ROWS = [
    ("0", "The first day", "Amos osu"),
    ("1", "and the people went to the town", "ai bod bëngakë a tisòn"),
    ("2", "and the people saw the water", "ai bod bëngayen mëndim"),
    ("3-4", "and they went to the water", "ai bëngakë a mëndim"),
    ("5", "the people saw the town", "bod bëngayen tisòn"),
]
CLEAN = interleave(ROWS, "Acts 1")[0]


def read(task=TASK, **texts):
    documents = [task.document(name.replace("_", "."), text) for name, text in texts.items()]
    return [
        (verse.reference, *(" ".join(side.text.split()) if side else "" for side in verse[1:]))
        for verse in verses(documents)
    ]


def messages(text, name="a"):
    return [str(flaw.message) for flaw in TASK.flaws(name, text)]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN.removeprefix("Acts 1\n\n"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace("\n\n", "\n\n\n\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("3-4", "3 – 4"),
        CLEAN.replace(" went", "\nwent"),
        CLEAN.replace("town\n\nbod", "town\nbod"),
        CLEAN.rstrip(),
    ],
)
def test_interleaved_text_reads_alike_however_it_was_saved(text):
    assert read(a=text) == ROWS
    assert messages(text) == []


@pytest.mark.parametrize(("side", "lack"), [(1, "source text"), (2, "translation")])
def test_a_missing_side_is_reported_and_shifts_no_later_verse(side, lack):
    rows = [tuple("" if (row[0], at) == ("2", side) else cell for at, cell in enumerate(row)) for row in ROWS]
    text = interleave(rows)[0]
    assert read(a=text) == rows
    assert [message.split(",")[0].split(".")[0] for message in messages(text)] == [f"Verse 2 has no {lack}"]


def test_a_lone_translation_straight_under_its_number_is_known_by_its_words():
    text = CLEAN.replace("and the people saw the water\n\n", "")
    assert read(a=text)[2] == ("2", "", ROWS[2][2])


def test_a_translation_under_the_next_number_goes_back_to_its_verse_and_is_reported():
    text = CLEAN.replace(f"{ROWS[2][2]}\n\n3-4\n", f"3-4\n{ROWS[2][2]}\n\n")
    assert read(a=text) == ROWS
    assert [message[:9] for message in messages(text)] == ["Verse 2 h", "Verse 3-4"]


def test_text_in_neither_layout_is_reported():
    assert "no verse numbers" in messages("one line\nanother\n")[0]


def test_paired_files_match_by_number_across_gaps_and_ranges():
    assert read(
        a_en="Acts\n1 one\n2 two\nmore\n3 three\n4 four\n5 five\n", a_ewo="1. fòg\r\n3-4 lala\r\n5 tan\r\n"
    ) == [
        ("1", "one", "fòg"),
        ("3-4", "three 4 four", "lala"),
        ("5", "five", "tan"),
        ("2", "two more", ""),
    ]


def test_paired_numbering_may_restart_and_have_headings():
    source, target = "0 A\n1 one\n2 two\n0 B\n1 uno\n2 due\n", "1 fòg\n2 bè\n0 b\n1 dzia\n2 bi\n"
    pairs = {verse[1:] for verse in read(a_en=source, a_ewo=target)}
    assert pairs == {("A", ""), ("one", "fòg"), ("two", "bè"), ("B", "b"), ("uno", "dzia"), ("due", "bi")}


@pytest.mark.parametrize(
    ("target", "expected"),
    [("x\n\n\ny\n\nz\n", ["x", "y", "z"]), ("x\n\nz\n", ["x", "", "z"]), ("x\ny\nz", list("xyz"))],
)
def test_unnumbered_files_match_line_by_line(target, expected):
    assert [verse[2] for verse in sorted(read(a_en="a\nb\nc\n", a_ewo=target))] == expected


def test_a_segment_that_is_left_out_shifts_no_other_line():
    source, target = TASK.document("a.en", "a\n\nb\n\nc\n"), TASK.document("a.ewo", "x\ny\nz\n")
    found = verses([source, replace(target, segments=target.segments[1:])])
    assert [(verse.source.text, verse.target.text) for verse in found if verse.target] == [("b", "y"), ("c", "z")]


def test_a_sentence_that_starts_with_a_number_is_no_verse_number():
    assert read(a_en="12 men came\nThey ate\n", a_ewo="Bod 12\nBëdi\n")[0][1:] == ("12 men came", "Bod 12")


def test_a_source_may_have_several_translations_and_another_language():
    task = ProjectionTask(source_language="fr")
    assert read(task, a_fr="1 un\n", a_ewo="1 fòg\n", a_en="1 one\n") == [("1", "un", "one"), ("1", "un", "fòg")]


def test_an_interleaved_file_may_have_a_language_in_its_name():
    assert read(a_ewo=CLEAN) == ROWS


@given(st.sampled_from(["a", "a.en", "a.ewo"]), st.text("012-: \t\r\nab\ufeff", max_size=40))
def test_segments_are_in_order_and_bare(name, text):
    document = TASK.document(name, text)
    edges = [edge for segment in document.segments for edge in segment[:2]]
    assert edges == sorted(edges)
    assert all(text[a:b] and text[a:b] == text[a:b].strip(" \t\r\n\ufeff") for a, b, *_ in document.segments)
    found = verses([document, TASK.document("a.sw", "1 x\n2 y\n")])
    assert all(side.text for verse in found for side in verse[1:] if side)


def test_a_chapter_with_no_source_at_all_is_reported_once():
    text, _ = interleave((str(number), "", "Yesus angakë.") for number in range(1, 31))
    (flaw,) = TASK.flaws("acts", text)
    assert str(flaw.message).startswith("No verse here has a source")
