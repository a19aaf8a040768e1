"""eBible's text files: a line for every verse of the original numbering, which is blank if it has no translation."""

from functools import cache

from ner.errors import UserError
from ner.formats.labelled import Labelled, lines_of
from ner.formats.reading import InputFile
from projector.formats import references
from projector.formats.references import Reference, VerseText
from projector.versification.schemes import original_scheme

#: Books of the original scheme that have no lines: second Greek versions of others.
_OMITTED = ("JSA", "JDB", "TBS", "SST", "DNT", "BLT")
#: The lines of a whole file, of one that ends with Revelation, and of Genesis.
_ALL, _TO_REVELATION, _GENESIS = 41_899, 31_170, 1533


@cache
def line_references() -> list[Reference]:
    return [
        Reference(book, chapter, verse, verse)
        for (book, chapter), last in original_scheme().last_verses.items()
        if book not in _OMITTED
        for verse in range(1, last + 1)
    ]


def is_ebible(file: InputFile) -> bool:
    """By its number of lines; or, as editors drop blank lines at the end, by a book's worth of them at its start."""
    text = file.text()
    if len(text) < _GENESIS or references.parse(lines_of(text[:60])[0].partition("\t")[0]):
        return False
    lines = lines_of(text)
    count = len(lines) - (not lines[-1])
    return count in (_ALL, _TO_REVELATION) or (_GENESIS < count < _ALL and not any(lines[:_GENESIS]))


def read_file(file: InputFile) -> list[VerseText]:
    lines = lines_of(file.text().rstrip())
    if len(lines) > _ALL:
        raise UserError(
            "%(file)s has more than the %(most)s lines of an eBible file. Check its format.", file=file.label, most=_ALL
        )
    return [
        VerseText(reference, Labelled(text, unlabelled=True), file.label, number)
        for number, (reference, line) in enumerate(zip(line_references(), lines, strict=False), 1)
        if (text := line.strip(" \t"))
    ]
