"""Giving the translations of existing chapters other sources: as an import would, or as the lead says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ner.documents import Document
from ner.errors import UserError
from ner.formats.labelled import Labelled
from ner.formats.reading import TypedFile
from ner.messages import Message
from ner.parallel import Passage, RepairedText, Verse
from ner.spans import Bounds
from projector.corpus import layouts, pairing
from projector.formats import chapters, editions
from projector.formats.references import VerseText
from projector.versification import reports
from projector.versification.links import Link
from projector.versification.matching import Edition, link_verses
from projector.versification.numbering import chapter_of, verse_reference


class _Row(NamedTuple):
    """A verse as it is to be written. With no translation, it keeps a source at hand."""

    number: str
    source: str
    target: Passage | None = None


class ChapterEditor:
    """The `PairingEditor` of the interleaved layout."""

    def pair_again(
        self, documents: Sequence[Document], sources: Sequence[TypedFile], notes: list[Message]
    ) -> dict[str, RepairedText]:
        """Each folder is one translation. Only documents that are named as chapters take part."""
        folders = defaultdict(list)
        for document in documents:
            if chapter_of(document.name) and not layouts.stem_and_language(document.name)[1]:
                folders[document.name.rpartition("/")[0]].append(document)
        if not folders:
            raise UserError("No document is a chapter with both sides and a name such as MAT-002. Pair them by hand.")
        edition = editions.read_edition(sources, notes) if sources else None
        edition = edition and edition._replace(verses=chapters.distinct_verses(edition.verses))
        return {name: text for members in folders.values() for name, text in _pair_again(members, edition, notes)}

    def shift(self, document: Document, verse: int, source: int, last: int) -> RepairedText:
        verses = pairing.verses([document])
        if not (verses[verse].target and verses[source].source):
            raise UserError("Choose a verse that has a translation, and one that has a source.")
        old = {index: each.source.text for index, each in enumerate(verses) if each.source}
        targets = [index for index in range(verse, last + 1) if verses[index].target]
        moved = dict(zip(targets, (index for index in old if index >= source), strict=False))
        rows, taken = [], set(moved.values())
        for index, each in enumerate(verses):
            own = "" if index in taken else old.get(index, "")
            if index in moved:
                rows += [_Row(layouts.HEADING, own), _Row(each.reference, old[moved[index]], each.target)]
            else:
                rows.append(_Row(each.reference, own, each.target))
        return _write(document, verses, rows)


def _pair_again(
    documents: Sequence[Document], edition: Edition | None, notes: list[Message]
) -> Iterator[tuple[str, RepairedText]]:
    verses = {document.name: pairing.verses([document]) for document in documents}
    sources, targets = (_side(verses, side) for side in (0, 1))
    links = link_verses(edition or Edition(sources, may_be_cut=True), Edition(targets))
    if edition:
        # A book that the files lack keeps its sources.
        books = {verse.reference.book for verse in edition.verses}
        links = [link for link in links if link.targets and link.targets[0].reference.book in books]
    linked = {(verse.file, verse.line): link for link in links for verse in link.targets}
    placed = {(verse.file, verse.line) for link in links if link.targets for verse in link.sources}
    changed = set()
    for document in documents:
        old = verses[document.name]
        rows = [
            row
            for index, verse in enumerate(old)
            for place in [(document.name, index)]
            for row in _rows(verse, linked.get(place), keeps_source=not edition and place not in placed)
        ]
        if _pairs(rows) != _pairs([_Row(each.reference, _text(each.source), each.target) for each in old]):
            try:
                yield document.name, _write(document, old, rows)
                changed.add(document.name)
            except UserError as error:
                notes.append(error.message)
    notes += reports.pairing_notes([link for link in links if link.targets and link.targets[0].file in changed])


def _side(verses: dict[str, list[Verse]], side: int) -> list[VerseText]:
    """Each has its document as its file, and its index there as its line."""
    return [
        VerseText(reference, Labelled(passage.text), name, index)
        for name, listed in verses.items()
        for index, verse in enumerate(listed)
        if (passage := (verse.source, verse.target)[side])
        and (chapter := chapter_of(name))
        and (reference := verse_reference(chapter, verse.reference))
    ]


def _rows(verse: Verse, link: Link | None, keeps_source: bool) -> Iterator[_Row]:
    """What becomes of one verse. With `keeps_source`, its old source has no other place to go."""
    if not link:
        yield _Row(verse.reference, _text(verse.source) if keeps_source or verse.target else "", verse.target)
        return
    yield _Row(layouts.HEADING, _text(verse.source) if keeps_source else "")
    yield _Row(layouts.HEADING, link.texts[0] if link.is_unclear else "")
    yield _Row(verse.reference, "" if link.is_unclear else link.texts[0], verse.target)


def _text(passage: Passage | None) -> str:
    return passage.text if passage else ""


def _pairs(rows: Sequence[_Row]) -> list[list[str]]:
    return [row.source.split() for row in rows if row.target]


def _write(document: Document, verses: Sequence[Verse], rows: Sequence[_Row]) -> RepairedText:
    """The new text is read back, so that no translation can turn into a source unseen."""
    rows = [row for row in rows if row.source or row.target]
    title = layouts.title(document.name, document.text)
    text, starts = layouts.interleave(((row.number, row.source, _text(row.target)) for row in rows), title)
    kept: list[tuple[Bounds, int]] = [
        (row.target.segment[:2], start) for row, (_, start) in zip(rows, starts, strict=True) if row.target
    ]
    found = [segment[:2] for segment in layouts.segments(document.name, text, "") if segment.side == "target"]
    if found != [(start, start + end - first) for (first, end), start in kept]:
        raise UserError(
            "%(document)s was left as it is, since its layout is irregular. Mend what the list of problems says of it.",
            document=document.name,
        )
    places = [(row.source, start) for row, (start, _) in zip(rows, starts, strict=True)]
    for passage in filter(None, (verse.source for verse in verses)):
        holders = sorted((place for place in places if passage.text in place[0]), key=lambda place: len(place[0]))
        if holders:
            source, start = holders[0]
            kept.append((passage.segment[:2], start + source.index(passage.text)))
            if source == passage.text:  # A refrain takes the next place that has its words.
                places.remove(holders[0])
    return RepairedText(text, [((0, len(title)), 0), *kept])
