"""Telling the lead what became of each verse, by its reference."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby

from ner.messages import Message
from projector.formats.references import NO_CHAPTER, Reference, VerseText
from projector.versification.links import Link


def pairing_notes(links: Sequence[Link], name: str = "") -> Iterator[Message]:
    """The verses that were not paired by their numbers. `name` stands in for the book where references name none."""
    if runs := _runs(links, _offset):
        yield Message(
            "Verses that the source numbers differently, and that are re-paired: %(count)s (%(verses)s).",
            count=_count(runs),
            verses=[f"{_name(_targets(run), name)} = {_name(_sources(run), name)}" for run in runs],
        )
    if runs := _runs(links, lambda link: link.is_unclear):
        yield Message(
            "Verses whose source is unclear, so that nothing is projected onto them: %(count)s (%(verses)s). "
            "Pair them by hand on the dashboard, under Verse pairs.",
            count=_count(runs),
            verses=[_name(_targets(run), name) for run in runs],
        )


def gap_notes(links: Sequence[Link], bare_numbers: Sequence[Link], name: str = "") -> Iterator[Message]:
    """The verses that lack a side, and those that were left out for being a bare number."""
    links = [link for link in links if link.targets or not all(verse.is_title for verse in link.sources)]
    if runs := _runs(links, lambda link: not link.targets):
        yield Message(
            "Verses that have no translation, and were left out: %(count)s (%(verses)s).",
            count=_count(runs),
            verses=[_name(_sources(run), name) for run in runs],
        )
    if runs := _runs(links, lambda link: not link.sources):
        yield Message(
            "Verses that have no source, and came in without one: %(count)s (%(verses)s).",
            count=_count(runs),
            verses=[_name(_targets(run), name) for run in runs],
        )
    if bare_numbers:
        yield Message(
            "Verses that are only a number, and were left out: %(count)s (%(verses)s).",
            count=len(bare_numbers),
            verses=[_name(link.targets or link.sources, name) for link in bare_numbers],
        )


def _offset(link: Link) -> Hashable:
    """What re-paired links have in common if one range can name them all."""
    if link.is_unclear or not link.is_renumbered:
        return None
    source, target = link.sources[0].reference, link.targets[0].reference
    return source.chapter, target.chapter, source.first - target.first


def _runs(links: Sequence[Link], key: Callable[[Link], Hashable]) -> list[list[Link]]:
    """The consecutive links of one book that have the same key, unless it is false."""
    return [list(run) for (_, kept), run in groupby(links, key=lambda link: (link.chapter[0], key(link))) if kept]


def _sources(run: Sequence[Link]) -> list[VerseText]:
    return [verse for link in run for verse in link.sources]


def _targets(run: Sequence[Link]) -> list[VerseText]:
    return [verse for link in run for verse in link.targets]


def _count(runs: Sequence[Sequence[Link]]) -> int:
    references = {verse.reference for run in runs for verse in _targets(run) or _sources(run)}
    return sum(reference.last - reference.first + 1 for reference in references)


def _name(verses: Sequence[VerseText], name: str) -> str:
    """`MAT 4:3`, `MAT 5:2-7` or `MRK 1:1-16:20`; for running numbers, `name:12`."""
    references = [verse.reference for verse in verses]
    (book, chapter, first, _), end = min(references), max(references)
    if chapter == NO_CHAPTER:
        return f"{name}:{Reference(book, chapter, first, end.last)}"
    if chapter == end.chapter:
        return str(Reference(book or name, chapter, first, end.last))
    return f"{Reference(book or name, chapter, first, first)}-{end.chapter}:{end.last}"
