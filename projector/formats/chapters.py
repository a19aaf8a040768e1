"""Matching two sides by reference, into interleaved chapters."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ner.errors import UserError
from ner.formats.labelled import Labelled, joined
from projector.corpus.layouts import interleave, is_number_line
from projector.formats.references import NO_CHAPTER, Entry, Reference

#: Text with running numbers is cut into documents of this many.
PART = 30
#: Its number, its source and its translation.
Verse = tuple[str, Labelled, Labelled]
_NOTHING = Labelled("", raw=True)


@dataclass
class Matching:
    #: Each is a whole document with its name.
    chapters: list[Labelled] = field(default_factory=list)
    #: By book, the verses that were left out for lack of a translation, and those that came in without a source.
    source_only: Counter[str] = field(default_factory=Counter)
    target_only: Counter[str] = field(default_factory=Counter)
    #: Verses that are a bare number, which the layout would take for a verse's own.
    bare_numbers: int = 0


def match(source: Iterable[Entry], target: Iterable[Entry], name: str) -> Matching:
    """A document for each chapter that has a translation. `name` stands in for the book where references name none.

    Verses that a range on either side covers become one.
    """
    sides = _by_chapter(source), _by_chapter(target)
    matching = Matching()
    for book, chapter in {**sides[1], **sides[0]}:
        verses: list[tuple[Reference, Labelled, Labelled]] = []
        for reference, original, translation in _merged(*(side.get((book, chapter), []) for side in sides)):
            if is_number_line(original.text) or is_number_line(translation.text):
                matching.bare_numbers += 1
            elif translation.text:
                verses.append((reference, original, translation))
                matching.target_only[book or name] += 0 if original.text else reference.last - reference.first + 1
            else:
                matching.source_only[book or name] += reference.last - reference.first + 1
        if chapter == NO_CHAPTER:
            matching.chapters += _parts(verses, name)
        elif verses:
            numbered = [(reference.numbers, one, other) for reference, one, other in verses]
            matching.chapters.append(document(numbered, f"{book or name}-{chapter:03}", f"{book or name} {chapter}"))
    return matching


def document(verses: Sequence[Verse], name: str, title: str = "") -> Labelled:
    """The interleaved text with the spans of both sides. It is raw if any translation is."""
    text, starts = interleave(((number, _flat(one), _flat(other)) for number, one, other in verses), title)
    spans = [
        span.shifted(start)
        for (_, *sides), offsets in zip(verses, starts, strict=True)
        for side, start in zip(sides, offsets, strict=True)
        for span in side.spans
    ]
    silver = any(side.silver for _, *sides in verses for side in sides)
    return Labelled(text, spans, name, silver=silver, raw=any(verse[2].raw for verse in verses))


def _flat(side: Labelled) -> str:
    """On one line, with the same length."""
    text = side.text
    return text if text.isprintable() else "".join(c if c.splitlines() == [c] else " " for c in text)


def _parts(verses: Sequence[tuple[Reference, Labelled, Labelled]], name: str) -> Iterator[Labelled]:
    for part, group in groupby(verses, key=lambda verse: max(verse[0].first - 1, 0) // PART):
        # The layout's numbers have three digits at most, and 0 is a heading.
        before = 0 if (part + 1) * PART < 1000 else part * PART
        numbered = [(str(reference.first - before), one, other) for reference, one, other in group]
        yield document(numbered, f"{name}-{part + 1:03}", f"{name}, from line {part * PART + 1}")


def _by_chapter(entries: Iterable[Entry]) -> dict[tuple[str, int], list[Entry]]:
    """Without empty verses or exact repeats. A verse may come in parts, but only in a row."""
    chapters: defaultdict[tuple[str, int], list[Entry]] = defaultdict(list)
    seen: dict[Reference, Entry] = {}
    previous = None
    for entry in entries:
        if not entry.content.text.strip():
            continue
        earlier = seen.setdefault(entry.reference, entry)
        if earlier is not entry and earlier.content.text == entry.content.text:
            continue
        if earlier is not entry and previous != (entry.reference, entry.file):
            raise UserError(
                f"{entry.file}, line {entry.line}, has {entry.reference} again, with other words than "
                f"{earlier.file}, line {earlier.line}. Mend the number, or import one version at a time."
            )
        chapters[entry.reference[:2]].append(entry)
        previous = entry.reference, entry.file
    return chapters


def _merged(source: Sequence[Entry], target: Sequence[Entry]) -> Iterator[tuple[Reference, Labelled, Labelled]]:
    sided = [(entry, side) for side, entries in enumerate((source, target)) for entry in entries]
    groups: list[tuple[Reference, tuple[list[Labelled], list[Labelled]]]] = []
    for (reference, content, _, _), side in sorted(sided, key=lambda pair: pair[0].reference.first):
        if not groups or reference.first > groups[-1][0].last:
            groups.append((reference, ([], [])))
        elif reference.last > groups[-1][0].last:
            groups[-1] = groups[-1][0]._replace(last=reference.last), groups[-1][1]
        groups[-1][1][side].append(content)
    for reference, (originals, translations) in groups:
        yield reference, _whole(originals), _whole(translations)


def _whole(parts: Sequence[Labelled]) -> Labelled:
    return joined(parts, " ") if len(parts) > 1 else parts[0] if parts else _NOTHING
