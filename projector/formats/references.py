"""References to verses, as files spell them."""

import re
from functools import lru_cache
from typing import NamedTuple

from ner.formats.labelled import Labelled

_BOOKS = """
    GEN Genesis, EXO Exodus, LEV Leviticus, NUM Numbers, DEU Deuteronomy, JOS Joshua, JDG Judges, RUT Ruth,
    1SA 1Samuel, 2SA 2Samuel, 1KI 1Kings 1Kgs, 2KI 2Kings 2Kgs, 1CH 1Chronicles, 2CH 2Chronicles, EZR Ezra,
    NEH Nehemiah, EST Esther, JOB Job, PSA Psalms, PRO Proverbs, ECC Ecclesiastes, SNG SongofSongs SongofSolomon,
    ISA Isaiah, JER Jeremiah, LAM Lamentations, EZK Ezekiel, DAN Daniel, HOS Hosea, JOL Joel, AMO Amos, OBA Obadiah,
    JON Jonah, MIC Micah, NAM Nahum, HAB Habakkuk, ZEP Zephaniah, HAG Haggai, ZEC Zechariah, MAL Malachi,
    MAT Matthew Mt, MRK Mark Mk, LUK Luke Lk, JHN John Jn, ACT Acts, ROM Romans, 1CO 1Corinthians, 2CO 2Corinthians,
    GAL Galatians, EPH Ephesians, PHP Philippians Phil, COL Colossians, 1TH 1Thessalonians, 2TH 2Thessalonians,
    1TI 1Timothy, 2TI 2Timothy, TIT Titus, PHM Philemon Phlm, HEB Hebrews, JAS James, 1PE 1Peter, 2PE 2Peter,
    1JN 1John, 2JN 2John, 3JN 3John, JUD Jude, REV Revelation
"""
#: The USFM code of each book, by that code and by its English names.
_CODES = {name.upper(): names[0] for book in _BOOKS.split(",") if (names := book.split()) for name in names}
_ORDINALS = {"I": "1", "II": "2", "III": "3"}
#: A verse or a range of them.
NUMBERS = r"(\d{1,3})[a-f]?(?:[\u200f ]?[-–,] ?(\d{1,3})[a-f]?)?"
_REFERENCE = re.compile(rf"(?:((?:[1-4]\.? ?)?[^\W\d_][^\d:\t]{{0,40}}?)[ ._]*)?(\d{{1,3}}) ?[:.] ?{NUMBERS}")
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


def parse(text: str) -> Reference | None:
    """`MAT 2:1`, `1 Cor. 3.4-5`, `2:1`, or a running number."""
    text = " ".join(text.split())
    if text.isdecimal() and len(text) < 10:
        return line_reference(int(text))
    if not (match := _REFERENCE.fullmatch(text)):
        return None
    return Reference(book_code(match[1] or ""), int(match[2]), int(match[3]), max(int(match[3]), int(match[4] or 0)))


def is_known(reference: Reference) -> bool:
    """Whether it names one of the Bible's books."""
    return reference.book in _CODES


def line_reference(number: int) -> Reference:
    return Reference("", NO_CHAPTER, number, number)


@lru_cache(1024)
def book_code(name: str) -> str:
    """The code of the book that the name or its abbreviation can only mean, or else the name in capitals."""
    first, *rest = name.upper().replace(".", " ").replace("_", " ").split() or [""]
    key = "".join((_ORDINALS.get(first, first) if rest else first, *rest))
    candidates = {code for known, code in _CODES.items() if len(key) > 1 and known.startswith(key)}
    return _CODES.get(key) or (candidates.pop() if len(candidates) == 1 else key)
