"""The spans that no longer fit their text, as the lead sees them, and mending or dropping one that cannot follow."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from brat_plugin import standoff
from brat_plugin.standoff import Line
from ner.errors import UserError
from ner.messages import Message
from ner.spans import Bounds, Span
from server.annotation.stepping import take_step
from server.annotation.text_edits import with_moved_lines, without_linked
from server.documents.locking import LockedDocument
from server.documents.recorded import recorded_state
from server.documents.records import Action
from server.documents.state import DocumentState
from server.project import Collection
from server.quality.quotes import Quote, quote
from server.quality.repair import find_misalignments
from server.storage.documents import DocumentRow
from server.storage.texts import digest

_MAX_LISTED, _MAX_CANDIDATES = 10, 4
#: How alike, from 0 to 100, words must be to be offered as a span's new place.
_LEAST_LIKENESS = 60


class Stranded(NamedTuple):
    """A span whose new place is unknown."""

    line: Line
    #: Where it stood, as far as the earlier text is known.
    quote: Quote
    candidates: dict[Bounds, Quote]


class Misplaced(NamedTuple):
    """What is out of place in one document."""

    document: str
    digest: str
    cause: Message
    #: How many spans a repair moves, and how many it cannot.
    movable: int
    immovable: int
    #: The first of the latter.
    stranded: list[Stranded]
    #: The numbers of the lines in the `.ann` that this speaks of.
    lines: set[int]


def misplaced_spans(collection: Collection, row: DocumentRow) -> Misplaced | None:
    """From the ledger alone. None if every span is in place."""
    if (state := recorded_state(collection, row.name)) is None or not state.misaligned_human:
        return None
    texts = cache(lambda: collection.ledger.texts.of(row.id))
    found, entities = find_misalignments(state, texts), state.annotations.entities
    left = [entities[key] for key, each in found.items() if not each.repaired]
    words = _free_words(state, [each.repaired for each in found.values() if each.repaired]) if left else []
    stranded = [
        Stranded(line, _old_quote(line, texts()), _candidates(line, state.text, words)) for line in left[:_MAX_LISTED]
    ]
    numbers = {
        number
        for number, line in enumerate(state.annotations.lines, 1)
        if line.id in found and entities[line.id] is line
    }
    first = next(iter(found.values()))
    cause = Message("The text of this document was edited.")
    if first.is_miscounted or (len(texts()) == 1 and not first.repaired):
        cause = Message("Some spans of this document are not on their words: %(cause)s.", cause=first.cause)
    return Misplaced(row.name, digest(state.text), cause, len(found) - len(left), len(left), stranded, numbers)


def mend(
    collection: Collection, document: str, entity: str, place: Bounds | str | None, text_digest: str, author: str
) -> Action:
    """Put a span that fits nowhere at these bounds, or on the nearest of these words, or drop it if there is no place.

    `text_digest` is that of the text which the lead saw.
    """

    def change(locked: LockedDocument) -> None:
        state = locked.state
        if entity not in state.misaligned_human or text_digest != locked.record.digest:
            raise UserError("%(document)s has changed since this page was opened. Look again.", document=document)
        line = state.annotations.entities[entity]
        if place is None:
            locked.write(without_linked(state.annotations, {entity}), step.action)
            return
        start, end = _nearest(state, place, line) if isinstance(place, str) else place
        if not 0 <= start < end <= len(state.text) or not state.text[start:end].strip():
            raise UserError("Choose where the name stands now, or type its words.")
        annotations, suggestions = with_moved_lines(
            state, {line: standoff.text_bound(entity, Span(start, end, line.type), state.text)}
        )
        locked.write(annotations, step.action, suggestions=suggestions)

    description = Message("dropping a span") if place is None else Message("mending a span")
    with take_step(collection, author, description, cause="repair", document=document) as step:
        step.change(document, change)
    return step.action


def _nearest(state: DocumentState, words: str, line: Line) -> Bounds:
    """The place of these words that is nearest to where the span stood, among those that no human span has."""
    if not words.strip():
        return 0, 0
    taken = {span.bounds for span in state.spans}
    places = {match.span() for match in re.finditer(re.escape(words.strip()), state.text)} - taken
    if not places:
        raise UserError(
            "“%(words)s” stands nowhere unmarked in %(document)s. Copy the words from the text.",
            words=words[:80],
            document=state.name,
        )
    return min(places, key=lambda bounds: abs(bounds[0] - line.span.start))


def _old_quote(line: Line, texts: Sequence[str]) -> Quote:
    return next((quote(text, *line.span.bounds) for text in texts if line.fits(text)), Quote("", line.tail[:80], ""))


def _free_words(state: DocumentState, repaired: Sequence[Line]) -> list[Bounds]:
    """The tokens that no human span covers, once those that can be moved are."""
    covered = {offset for span in (*state.spans, *(line.span for line in repaired)) for offset in range(*span.bounds)}
    return [
        (segment.start + start, segment.start + end)
        for segment in state.segments
        for start, end in state.task.tokens(state.text[segment.start : segment.end])
        if segment.start + start not in covered
    ]


def _candidates(line: Line, text: str, words: Sequence[Bounds]) -> dict[Bounds, Quote]:
    """The runs of words that are most like the span's own, and of those the nearest."""
    length = len(line.tail.split()) or 1
    runs = [(first[0], last[1]) for first, last in zip(words, words[length - 1 :], strict=False)]
    runs.sort(key=lambda bounds: abs(bounds[0] - line.span.start))
    names = [text[start:end] for start, end in runs]
    found = process.extract(line.tail, names, scorer=fuzz.ratio, limit=_MAX_CANDIDATES, score_cutoff=_LEAST_LIKENESS)
    return {runs[index]: quote(text, *runs[index]) for _, _, index in found}
