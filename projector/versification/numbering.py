"""Which scheme each chapter of an edition follows, judged by the number of its last verse."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ner.documents import Document
from projector.corpus.layouts import HEADING, stem_and_language
from projector.formats import references
from projector.formats.references import Reference
from projector.versification.schemes import ChapterId, Scheme, VerseId, original_scheme, standard_schemes

#: The last verse of each chapter that an edition has.
Shape = Mapping[ChapterId, int]
#: A `.vrs` file with this many chapters describes a whole scheme, and not an edition's departures from one.
_WHOLE_SCHEME = 250
#: Too little to outweigh one chapter's length, even over all the Psalms.
_PREFERENCE = 0.001
_CHAPTER_NAME = re.compile(r"(?:.*/)?([^/]+)-(\d{3})")


class Numbering(NamedTuple):
    scheme: Scheme
    #: Whether the chapter's length rules out the schemes that number it otherwise.
    is_certain: bool


def shape_of(verses: Iterable[Reference]) -> Shape:
    shape: dict[ChapterId, int] = {}
    for book, chapter, _, last in verses:
        if last >= shape.get((book, chapter), 0):
            shape[book, chapter] = last
    return shape


def number_chapters(shape: Shape, other_side: Shape, vrs: tuple[str, str] | None = None) -> dict[ChapterId, Numbering]:
    """The scheme of each chapter. `vrs` is the text and the label of the edition's own versification file.

    Where several fit, that file decides, or else the rest of the book, of the edition, and of the other side.
    """
    schemes = sorted(standard_schemes(), key=lambda scheme: (_misfit(scheme, shape), _misfit(scheme, other_side)))
    declared = []
    if vrs:
        is_whole = len(Scheme().amended(*vrs).last_verses) >= _WHOLE_SCHEME
        declared = [(original_scheme() if is_whole else schemes[0]).amended(*vrs)]
    books: defaultdict[str, dict[ChapterId, int]] = defaultdict(dict)
    for chapter, last in shape.items():
        books[chapter[0]][chapter] = last
    return {
        chapter: numbering
        for book, chapters in books.items()
        for chapter, numbering in _number_book(book, chapters, [*declared, *_by_fit(schemes, chapters)])
    }


def _by_fit(schemes: Sequence[Scheme], shape: Shape) -> list[Scheme]:
    return sorted(schemes, key=lambda scheme: _misfit(scheme, shape))


def _misfit(scheme: Scheme, shape: Shape) -> int:
    return sum(_chapter_misfit(scheme, chapter, last) for chapter, last in shape.items())


def _chapter_misfit(scheme: Scheme, chapter: ChapterId, last: int) -> int:
    """A chapter may be unfinished, so one that is too short says less against a scheme than one that is too long."""
    expected = scheme.last_verses.get(chapter, 0)
    return 0 if last == expected else 1 if last < expected else 2


def _number_book(book: str, shape: Shape, schemes: Sequence[Scheme]) -> Iterator[tuple[ChapterId, Numbering]]:
    """The sequence of schemes that fits best, by the Viterbi algorithm. Earlier schemes are preferred."""
    paths: dict[Scheme, tuple[float, tuple[Scheme, ...]]] = dict.fromkeys(schemes, (0.0, ()))
    chapters, previous = sorted(shape), 0
    for chapter in chapters:
        passed = {(book, number) for number in range(previous, chapter[1])}
        free = [scheme for scheme in schemes if not passed or not passed <= scheme.joined_to_next]
        best = min((paths[scheme] for scheme in free), key=lambda path: path[0], default=(0.0, ()))
        for rank, scheme in enumerate(schemes):
            cost, path = best if scheme in free else paths[scheme]
            paths[scheme] = (
                cost + _chapter_misfit(scheme, chapter, shape[chapter]) + rank * _PREFERENCE,
                (*path, scheme),
            )
        previous = chapter[1]
    for chapter, scheme in zip(chapters, min(paths.values(), key=lambda path: path[0])[1], strict=True):
        misfit = _chapter_misfit(scheme, chapter, shape[chapter])
        rivals = (other for other in schemes if other.renumbered.get(chapter) != scheme.renumbered.get(chapter))
        yield (
            chapter,
            Numbering(scheme, all(_chapter_misfit(each, chapter, shape[chapter]) > misfit for each in rivals)),
        )


def original_verses(reference: Reference, scheme: Scheme) -> list[VerseId]:
    book, chapter, first, last = reference
    return sorted({each for verse in range(first, last + 1) for each in scheme.original((book, chapter, verse))})


def chapter_of(document: str) -> ChapterId | None:
    """The chapter that a document is named after, as in `PSA-003`."""
    name = _CHAPTER_NAME.fullmatch(stem_and_language(document)[0])
    return (name[1], int(name[2])) if name else None


def verse_reference(chapter: ChapterId, numbers: str) -> Reference | None:
    """The reference of a chapter's segment, unless that is a heading or has no verse number."""
    parsed = references.parse(f"1:{numbers}")
    return parsed._replace(book=chapter[0], chapter=chapter[1]) if parsed and numbers != HEADING else None


def original_references(document: Document) -> dict[str, list[str]]:
    """For each `Segment.reference` of a Bible chapter, its verses in the original numbering, such as `PSA 51:3`.

    The chapter alone tells its scheme. If it is unfinished, or as long in two schemes, the original one is assumed.
    """
    chapter = chapter_of(document.name)
    if not chapter or not any(chapter in scheme.last_verses for scheme in standard_schemes()):
        return {}
    numbers = {segment.reference for segment in document.segments}
    verses = {each: reference for each in numbers if (reference := verse_reference(chapter, each))}
    scheme = _by_fit(standard_schemes(), shape_of(verses.values()))[0]
    return {
        each: ["{} {}:{}".format(*verse) for verse in original_verses(reference, scheme)]
        for each, reference in verses.items()
    }
