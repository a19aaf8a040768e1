"""Linking the verses of two sides by their numbers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from projector.formats.references import VerseText
from projector.versification.numbering import Numbering, original_verses
from projector.versification.schemes import ChapterId, VerseId

#: A verse's first and last place in some numbering, its side (0 for the source), and the verse.
_Placed = tuple[VerseId, VerseId, int, VerseText]


class Link(NamedTuple):
    """Source verses and their translation. Either may be missing."""

    sources: list[VerseText]
    targets: list[VerseText]
    #: In the original numbering.
    chapter: ChapterId
    #: Whether the text leaves it in doubt that these belong together.
    is_unclear: bool = False

    @property
    def is_pair(self) -> bool:
        return bool(self.sources and self.targets)

    @property
    def is_renumbered(self) -> bool:
        """Whether its two sides have different numbers."""
        if len(self.sources) == len(self.targets) == 1:  # A range may take in a number that the other side omits.
            return self.sources[0].reference[:3] != self.targets[0].reference[:3]
        return self.is_pair and _extent(self.sources) != _extent(self.targets)

    @property
    def texts(self) -> tuple[str, str]:
        return _text(self.sources), _text(self.targets)


def _text(verses: Sequence[VerseText]) -> str:
    return verses[0].content.text if len(verses) == 1 else " ".join(verse.content.text for verse in verses)


def _extent(verses: Sequence[VerseText]) -> tuple[object, ...]:
    return *verses[0].reference[:3], verses[-1].reference.chapter, verses[-1].reference.last


def link_by_number(
    sides: Sequence[Sequence[VerseText]], numberings: Sequence[Mapping[ChapterId, Numbering]]
) -> list[Link]:
    """In the order of the original numbering. Verses that overlap there, as with a range, are in one link."""
    placed = []
    for side, (verses, numbering) in enumerate(zip(sides, numberings, strict=True)):
        renumbered = {chapter: scheme for chapter, (scheme, _) in numbering.items() if chapter in scheme.renumbered}
        for verse in verses:
            if scheme := renumbered.get(verse.reference[:2]):
                originals = original_verses(verse.reference, scheme)
                # A range across a passage that the original has elsewhere must not take in all that lies between.
                near = [each for each in originals if each[:2] <= (originals[0][0], originals[0][1] + 1)]
                placed.append((near[0], near[-1], side, verse))
            else:
                placed.append(_as_numbered(side, verse))
    links = []
    for link in _overlapping(placed):
        if len(link.sources) > 1 and len(link.targets) > 1 and not link.is_renumbered:
            # Both sides split a verse of the original alike.
            parts = _overlapping(_as_numbered(side, verse) for side, verses in enumerate(link[:2]) for verse in verses)
            links += [part._replace(chapter=link.chapter) for part in parts]
        else:
            links.append(link)
    return links


def _as_numbered(side: int, verse: VerseText) -> _Placed:
    book, chapter, first, last = verse.reference
    return (book, chapter, first), (book, chapter, last), side, verse


def _overlapping(placed: Iterable[_Placed]) -> Iterator[Link]:
    link, reach = None, ("", 0, 0)
    for first, last, side, verse in sorted(placed, key=itemgetter(0)):
        if not link or first > reach:
            if link:
                yield link
            link, reach = Link([], [], first[:2]), last
        reach = max(reach, last)
        (link.targets if side else link.sources).append(verse)
    if link:
        yield link
