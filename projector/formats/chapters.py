"""Matching two sides by reference, into interleaved chapters."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ner.errors import UserError
from ner.formats.labelled import Labelled, concatenate
from projector.corpus.layouts import HEADING, interleave
from projector.formats.references import NO_CHAPTER, Reference, VerseText
from projector.versification.links import Link

#: Text with running numbers is cut into documents of this many.
LINES_PER_DOCUMENT = 30
#: In eBible's files, it stands for a verse whose text is in the one before.
RANGE_MARK = "<range>"
#: Its number, its source and its translation.
NumberedVerse = tuple[str, Labelled, Labelled]
_Verse = tuple[Reference, Labelled, Labelled]
_NOTHING = Labelled("", unlabelled=True)


def build_chapters(links: Iterable[Link], name: str) -> list[Labelled]:
    """A document for each chapter of the translation, in its own numbering. `name` stands in for a missing book.

    A source that only may belong to a verse stands before it, under the number of a heading.
    """
    chapters: defaultdict[tuple[str, int], list[_Verse]] = defaultdict(list)
    for link in links:
        for chapter, group in groupby(link.targets, key=lambda verse: verse.reference[:2]):
            targets, source = list(group), join_parts(link.sources)
            reference = targets[0].reference
            if len(targets) > 1:
                reference = reference._replace(last=max(verse.reference.last for verse in targets))
            if link.is_unclear:
                chapters[chapter].append((reference, source, _NOTHING))
            chapters[chapter].append((reference, _NOTHING if link.is_unclear else source, join_parts(targets)))
    documents: list[Labelled] = []
    for (book, number), verses in chapters.items():
        verses.sort(key=lambda verse: verse[0].first)
        if number == NO_CHAPTER:
            documents += _cut_into_documents(verses, name)
        else:
            numbered = [(each.numbers if target.text else HEADING, source, target) for each, source, target in verses]
            documents.append(lay_out(numbered, f"{book or name}-{number:03}", f"{book or name} {number}"))
    return documents


def lay_out(verses: Sequence[NumberedVerse], name: str, title: str = "") -> Labelled:
    """The interleaved text with the spans of both sides. It is unlabelled if any translation is."""
    text, starts = interleave(
        ((number, _on_one_line(source), _on_one_line(target)) for number, source, target in verses), title
    )
    placed = [
        each for (_, *sides), offsets in zip(verses, starts, strict=True) for each in zip(sides, offsets, strict=True)
    ]
    spans = [span.shifted(start) for side, start in placed for span in side.spans]
    records = [record._replace(start=record.start + start) for side, start in placed for record in side.records]
    silver = any(side.silver for _, *sides in verses for side in sides)
    return Labelled(
        text, spans, name, records=records, silver=silver, unlabelled=any(verse[2].unlabelled for verse in verses)
    )


def _on_one_line(side: Labelled) -> str:
    """On one line, with the same length."""
    text = side.text
    return text if text.isprintable() else "".join(c if c.splitlines() == [c] else " " for c in text)


def _cut_into_documents(verses: Sequence[_Verse], name: str) -> Iterator[Labelled]:
    for part, group in groupby(verses, key=lambda verse: max(verse[0].first - 1, 0) // LINES_PER_DOCUMENT):
        # The layout's numbers have three digits at most, and 0 is a heading.
        before = 0 if (part + 1) * LINES_PER_DOCUMENT < 1000 else part * LINES_PER_DOCUMENT
        numbered = [
            (each._replace(first=each.first - before, last=each.last - before).numbers, source, target)
            for each, source, target in group
        ]
        yield lay_out(numbered, f"{name}-{part + 1:03}", f"{name}, from line {part * LINES_PER_DOCUMENT + 1}")


def distinct_verses(verses: Iterable[VerseText]) -> list[VerseText]:
    """Without empty verses or exact repeats. A verse may come in parts, but only in a row."""
    found: list[VerseText] = []
    seen: dict[Reference, VerseText] = {}
    previous = None
    for verse in join_ranges(verses):
        if not verse.content.text.strip():
            continue
        earlier = seen.setdefault(verse.reference, verse)
        if earlier is not verse and earlier.content.text == verse.content.text:
            continue
        if earlier is not verse and previous != (verse.reference, verse.file):
            raise UserError(
                "%(file)s, line %(line)d, has %(reference)s again, with other words than %(earlier_file)s, "
                "line %(earlier_line)d. Mend the number, or import one version at a time.",
                file=verse.file,
                line=verse.line,
                reference=str(verse.reference),
                earlier_file=earlier.file,
                earlier_line=earlier.line,
            )
        found.append(verse)
        previous = verse.reference, verse.file
    return found


def join_ranges(verses: Iterable[VerseText]) -> list[VerseText]:
    """With each `<range>` made a part of the verse before it."""
    joined: list[VerseText] = []
    for verse in verses:
        if verse.content.text != RANGE_MARK:
            joined.append(verse)
        elif joined and joined[-1].reference[:2] == verse.reference[:2]:
            joined[-1] = joined[-1]._replace(reference=joined[-1].reference._replace(last=verse.reference.last))
    return joined


def join_parts(parts: Sequence[VerseText]) -> Labelled:
    if len(parts) > 1:
        return concatenate((part.content for part in parts), " ")
    return parts[0].content if parts else _NOTHING
