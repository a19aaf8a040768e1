import pytest
from hypothesis import given
from hypothesis import strategies as st

from brat_plugin import standoff
from ner.spans import Span

KINDS = [
    ("T1\tPerson 0 4\tPaul", "Person", ()),
    ("T2\tPerson 0 2;5 7\tPa we", "Person", ()),
    ("R1\tKnows Arg1:T1 Arg2:T2\t", "Knows", ("T1", "T2")),
    ("E1\tTravel:T3 Agent:T1", "Travel", ("T3", "T1")),
    ("A1\tCertainty T1 High", "Certainty", ("T1",)),
    ("M1\tNegation E1", "Negation", ("E1",)),
    ("N1\tReference T1 Wiki:9\tPaul", "Reference", ("T1",)),
    ("*\tAlias T1 T2", "Alias", ("T1", "T2")),
    ("#1\tAnnotatorNotes T1\tsee T2", "AnnotatorNotes", ("T1",)),
]
pieces = st.sampled_from([*(line for line, *_ in KINDS), "\n", "\r\n", "\r", "\t", " ", "\ufeff", "\u2028", "T9", "7"])
files = st.lists(pieces.map(str.encode) | st.binary(max_size=4)).map(b"".join)


@pytest.mark.parametrize(("raw", "kind", "targets"), KINDS)
def test_every_kind_of_line_is_understood(raw, kind, targets):
    line = standoff.parse_line(raw + "\r\n")
    assert (line.id, line.type, line.targets) == (raw.split("\t")[0], kind, targets)


@pytest.mark.parametrize("raw", ["", "Paul", "T1\tPerson 4", "T1 Person 0 4 Paul", "T1\tPerson 0 x\tPaul", "A1\tLone"])
def test_a_line_that_cannot_be_parsed_has_no_type(raw):
    assert standoff.parse_line(raw).type == ""


@given(files)
def test_any_file_comes_back_byte_for_byte(content):
    assert standoff.serialise(standoff.parse(content)) == content


def test_other_teams_files_come_back_byte_for_byte(corpora):
    contents = [path.read_bytes() for path in (corpora / "brat-wild").rglob("*.ann")]
    assert contents
    assert [standoff.serialise(standoff.parse(content)) for content in contents] == contents


def test_a_last_line_without_an_end_gets_one_before_a_new_line():
    lines = [*standoff.parse(b"T1\tPerson 0 4\tPaul"), standoff.attribute("A1", "Suggested", "T1")]
    assert standoff.serialise(lines) == b"T1\tPerson 0 4\tPaul\nA1\tSuggested T1\n"


def test_a_name_across_lines_is_written_as_fragments_and_read_as_one_span():
    text = "the Holy \r\nSpirit"
    line = standoff.text_bound("T1", Span(4, 17, "Misc"), text)
    assert line.raw == "T1\tMisc 4 8;11 17\tHoly Spirit\n"
    assert line.spans(text) == [Span(4, 17, "Misc")]


def test_fragments_with_words_between_them_stay_apart():
    line = standoff.parse_line("T1\tLocation 0 5;16 21\tNorth Korea")
    assert line.spans("North and South Korea") == [Span(0, 5, "Location"), Span(16, 21, "Location")]


@given(st.text("ab \t\n\r\u202f\u2028\x85😀", min_size=1).filter(str.strip))
def test_a_line_we_write_is_one_line_that_reads_back_and_fits(text):
    line = standoff.text_bound("T1", Span(0, len(text), "Misc"), text)
    assert len(line.raw.splitlines()) == 1
    assert standoff.parse(line.raw.encode()) == [line]
    assert line.fits(text)
