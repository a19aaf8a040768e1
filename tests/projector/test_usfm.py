from pathlib import PurePosixPath

import pytest

from ner.errors import UserError
from ner.formats.reading import InputFile
from projector.formats import references, usfm, usx


def file(text):
    return InputFile(PurePosixPath("file"), "file", text.encode())


def verses(text):
    return {str(verse.reference): verse.content.text for verse in usfm.read_file(file(text))}


def test_only_the_words_of_verses_are_read():
    text = r"""\id act - A Bible
\mt1 Acts
\ip An introduction.
\c 1
\s1 A \nd heading\nd*
over two lines
\r (Luke 1:1)
\p
\v 1 The \nd Lord\nd*’s \w word|strong="G3056"\w*\f + \fr 1:1 \ft A \+nd note\+nd*.\f* came\x - \xo 1 \xt Gen 1\x*,
\s A heading inside the verse
\q1 \qt-s |who="Paul"\*and \it so\it*~on.\fig A map|src="a.png"\fig*
\v 2-3 \va 4\va* Two.\f + \ft A note that is never closed
\v 4a Four
\id PHM
\v 1 One."""
    assert verses(text) == {
        "ACT 1:1": "The Lord’s word came, and so\xa0on.",
        "ACT 1:2-3": "Two.",
        "ACT 1:4": "Four",
        "PHM 1:1": "One.",
    }


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_it_is_recognised_after_a_blank_line(ending):
    assert usfm.is_usfm(file(f"{ending}\\id PHM{ending}"))


def test_verse_without_a_number_is_named():
    with pytest.raises(UserError, match="file, line 2, has no number"):
        verses("\\id ACT\n\\v Then")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *(("1 Cor. 3.4–5", "1CO 3:4-5"), ("II Kings 1:2", "2KI 1:2"), ("Gen.1.1", "GEN 1:1"), ("Phil 1:1", "PHP 1:1")),
        *(("Song of Solomon 2:1", "SNG 2:1"), (" John  3:16 ", "JHN 3:16"), ("Yohanes 3:16", "YOHANES 3:16")),
        *(("3:16", "3:16"), ("17", "17"), ("John", "None")),
    ],
)
def test_references_as_people_write_them(written, meant):
    assert str(references.parse(written)) == meant


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *(("Luc 4,1", "LUK 4:1"), ("Genèse 1, 2-3", "GEN 1:2-3"), ("1 R 16.31", "1KI 16:31"), ("Ez 2v3", "EZK 2:3")),
        *(("Hch 2:1", "ACT 2:1"), ("1ª Coríntios 1:1", "1CO 1:1"), ("San Juan 3:16", "JHN 3:16"), ("4,1", "None")),
        *(("Jó 1,1", "JOB 1:1"), ("Jo 1,1", "JHN 1:1"), ("Ésaïe 9 : 1", "ISA 9:1"), ("Actes 1:1", "ACT 1:1")),
    ],
)
def test_references_in_french_spanish_and_portuguese(written, meant):
    assert str(references.parse(written)) == meant


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        (r'A \w \+pn Noa\+pn*|lemma="x" strong="G1"\w* came.', "A Noa came."),
        ('A \\w Noa|lemma="x"\nstrong="G1"\\w* came.', "A Noa came."),
        ("Noa came\n\\s5\nand left.", "Noa came and left."),
        ("- 12 sheep.", "- 12 sheep."),
        (r"\wj The man\wj*\x - \xt Gen 1\x*\wj Noa\wj*\f + \ft n\f*.", "The man Noa."),
        (r"Noa\fm \f + \ft n\f* came\fm a\fm* home.", "Noa came home."),
        (r"Noa\fm  came \nd home\nd*.", "Noa came home."),
        ("Noa\\f + \\ft never closed\n\\q1 came.", "Noa came."),
        (r"\wj Noa came | He left |\wj*", "Noa came | He left |"),
        (r'\zaln-s |x-lemma="a|b"\*\w Noa|Noah\w*\zaln-e\* \w came|strong="G1" home.', "Noa came home."),
        ("Noa \\esb \\p aside \\esbe \\p came.", "Noa came."),
    ],
)
def test_markup_neither_loses_nor_leaks_words(marked, plain):
    assert verses(f"\\id GEN\n\\c 1\n\\v 4 {marked}") == {"GEN 1:4": plain}


def test_usx_gives_the_verses_of_its_usfm():
    text = """<?xml version="1.0"?>\n<usx version="3.0"><book code="PSA" style="id">A Bible</book>
    <chapter number="3" style="c" sid="PSA 3"/><para style="d">Of Noa.</para><para style="s1">A heading</para>
    <para style="q1"><verse number="1-2" style="v" sid="PSA 3:1-2"/>The <char style="w" lemma="x">Lord</char><note
    style="f" caller="+"><char style="ft">A note</char></note> came,</para><para style="r">Luke 1</para>
    <sidebar style="esb"><para style="p">Aside</para></sidebar><para style="q2">and<optbreak/>left.<verse
    eid="PSA 3:1-2"/></para><chapter eid="PSA 3"/></usx>"""
    assert usx.is_usx(file(text))
    found = {str(verse.reference): verse.content.text for verse in usx.read_file(file(text))}
    assert found == {"PSA 3:0": "Of Noa.", "PSA 3:1-2": "The Lord came, and left."}
    with pytest.raises(UserError, match="is not valid XML"):
        usx.read_file(file(text[:-9]))
