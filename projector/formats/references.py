"""References to verses, as files spell them."""

import re
import unicodedata
from typing import NamedTuple

from ner.formats.labelled import Labelled
from projector.formats import books

#: A verse or a range of them. After a dash there is no space, since `\v 4 - 10 goats` is verse 4.
NUMBERS = r"(\d{1,3})[a-f]?(?:\u200f?[-–‑,](\d{1,3})[a-f]?)?"
_BOOK = r"((?:[1-4]\.? ?)?[^\W\d_][^\d:\t]{0,40}?)[ ._]*"
_REFERENCE = re.compile(rf"(?:{_BOOK})?(\d{{1,3}})([:.,]|v\.?){NUMBERS}\.?")
_SPACED_SIGN = re.compile(r"(?<=[\da-f]) ?([-–‑,:.]|(?<=[\d ])v\.?) ?(?=\d)")
#: The chapter of text that has only running numbers.
NO_CHAPTER = -1


class Reference(NamedTuple):
    #: A USFM code, if the book is known by its name. It is empty if the file names none.
    book: str
    chapter: int
    first: int
    last: int

    @property
    def numbers(self) -> str:
        return f"{self.first}-{self.last}" if self.last > self.first else str(self.first)

    @property
    def document_name(self) -> str:
        """Of its chapter, or nothing for a running number."""
        return "" if self.chapter == NO_CHAPTER else f"{self.book}-{self.chapter:03}"

    def __str__(self) -> str:
        return self.numbers if self.chapter == NO_CHAPTER else f"{self.book} {self.chapter}:{self.numbers}".lstrip()


class VerseText(NamedTuple):
    """One side of a verse, and the file and line that it was read from."""

    reference: Reference
    content: Labelled
    file: str
    line: int
    #: Whether it is the unnumbered title of a psalm, which counts as verse 0.
    is_title: bool = False


def parse(text: str) -> Reference | None:
    """`MAT 2:1`, `1 Cor. 3.4-5`, `Luc 4,1`, `2:1`, or a running number."""
    text = " ".join(text.split())
    if text.isdecimal() and len(text) < 10:
        return line_reference(int(text))
    match = _REFERENCE.fullmatch(text) or _REFERENCE.fullmatch(
        _SPACED_SIGN.sub(r"\1", unicodedata.normalize("NFC", text))
    )
    if not match:
        return None
    book, first = books.book_code(match[1] or ""), int(match[4])
    if match[3] not in ":." and not book:
        return None
    return Reference(book, int(match[2]), first, max(first, int(match[5] or 0)))


def is_known(reference: Reference) -> bool:
    """Whether it names one of the Bible's books."""
    return books.is_known(reference.book)


def line_reference(number: int) -> Reference:
    return Reference("", NO_CHAPTER, number, number)
