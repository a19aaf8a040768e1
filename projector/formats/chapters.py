"""Matching two sides by reference, into interleaved chapters."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ner.errors import UserError
from ner.formats.labelled import Labelled, concatenate
from projector.corpus.layouts import interleave, is_number_line
from projector.formats.references import NO_CHAPTER, Reference, VerseText

#: Text with running numbers is cut into documents of this many.
LINES_PER_DOCUMENT = 30
#: Its number, its source and its translation.
NumberedVerse = tuple[str, Labelled, Labelled]
_NOTHING = Labelled("", unlabelled=True)


@dataclass
class Matching:
    #: Each is a whole document with its name.
    chapters: list[Labelled] = field(default_factory=list)
    #: By book, the verses that were left out for lack of a translation, and those that came in without a source.
    source_only: Counter[str] = field(default_factory=Counter)
    target_only: Counter[str] = field(default_factory=Counter)
    #: Verses that are a bare number, which the layout would take for a verse's own.
    bare_numbers: int = 0


def match(source: Iterable[VerseText], target: Iterable[VerseText], name: str) -> Matching:
    """A document for each chapter that has a translation. `name` stands in for the book where references name none.

    Verses that a range on either side covers become one.
    """
    sides = _by_chapter(source), _by_chapter(target)
    matching = Matching()
    for book, chapter in {**sides[1], **sides[0]}:
        verses: list[tuple[Reference, Labelled, Labelled]] = []
        for reference, original, translation in _merge_ranges(*(side.get((book, chapter), []) for side in sides)):
            if is_number_line(original.text) or is_number_line(translation.text):
                matching.bare_numbers += 1
            elif translation.text:
                verses.append((reference, original, translation))
                matching.target_only[book or name] += 0 if original.text else reference.last - reference.first + 1
            else:
                matching.source_only[book or name] += reference.last - reference.first + 1
        if chapter == NO_CHAPTER:
            matching.chapters += _cut_into_documents(verses, name)
        elif verses:
            numbered = [(reference.numbers, source, target) for reference, source, target in verses]
            matching.chapters.append(lay_out(numbered, f"{book or name}-{chapter:03}", f"{book or name} {chapter}"))
    return matching


def lay_out(verses: Sequence[NumberedVerse], name: str, title: str = "") -> Labelled:
    """The interleaved text with the spans of both sides. It is unlabelled if any translation is."""
    text, starts = interleave(
        ((number, _on_one_line(source), _on_one_line(target)) for number, source, target in verses), title
    )
    spans = [
        span.shifted(start)
        for (_, *sides), offsets in zip(verses, starts, strict=True)
        for side, start in zip(sides, offsets, strict=True)
        for span in side.spans
    ]
    silver = any(side.silver for _, *sides in verses for side in sides)
    return Labelled(text, spans, name, silver=silver, unlabelled=any(verse[2].unlabelled for verse in verses))


def _on_one_line(side: Labelled) -> str:
    """On one line, with the same length."""
    text = side.text
    return text if text.isprintable() else "".join(c if c.splitlines() == [c] else " " for c in text)


def _cut_into_documents(verses: Sequence[tuple[Reference, Labelled, Labelled]], name: str) -> Iterator[Labelled]:
    for part, group in groupby(verses, key=lambda verse: max(verse[0].first - 1, 0) // LINES_PER_DOCUMENT):
        # The layout's numbers have three digits at most, and 0 is a heading.
        before = 0 if (part + 1) * LINES_PER_DOCUMENT < 1000 else part * LINES_PER_DOCUMENT
        numbered = [(str(reference.first - before), source, target) for reference, source, target in group]
        yield lay_out(numbered, f"{name}-{part + 1:03}", f"{name}, from line {part * LINES_PER_DOCUMENT + 1}")


def _by_chapter(verses: Iterable[VerseText]) -> dict[tuple[str, int], list[VerseText]]:
    """Without empty verses or exact repeats. A verse may come in parts, but only in a row."""
    chapters: defaultdict[tuple[str, int], list[VerseText]] = defaultdict(list)
    seen: dict[Reference, VerseText] = {}
    previous = None
    for verse in verses:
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
        chapters[verse.reference[:2]].append(verse)
        previous = verse.reference, verse.file
    return chapters


def _merge_ranges(
    source: Sequence[VerseText], target: Sequence[VerseText]
) -> Iterator[tuple[Reference, Labelled, Labelled]]:
    sided = [(verse, side) for side, verses in enumerate((source, target)) for verse in verses]
    groups: list[tuple[Reference, tuple[list[Labelled], list[Labelled]]]] = []
    for (reference, content, _, _), side in sorted(sided, key=lambda pair: pair[0].reference.first):
        if not groups or reference.first > groups[-1][0].last:
            groups.append((reference, ([], [])))
        elif reference.last > groups[-1][0].last:
            groups[-1] = groups[-1][0]._replace(last=reference.last), groups[-1][1]
        groups[-1][1][side].append(content)
    for reference, (originals, translations) in groups:
        yield reference, _join_parts(originals), _join_parts(translations)


def _join_parts(parts: Sequence[Labelled]) -> Labelled:
    return concatenate(parts, " ") if len(parts) > 1 else parts[0] if parts else _NOTHING
