from pathlib import PurePosixPath

import pytest

from ner.errors import UserError
from ner.formats.reading import InputFile
from projector.formats import references, usfm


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
