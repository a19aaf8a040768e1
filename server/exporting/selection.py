"""Which documents and segments an export may hold, and an account of what stays out."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ner.documents import Document
from ner.errors import UserError
from ner.formats.labelled import Labelled, Pair
from ner.spans import Segment, Span, overlap, segment_at
from ner.suggester import Progress
from ner.task import Task
from server.documents import gold, scanning
from server.documents.locking import lock_document
from server.documents.state import DocumentState
from server.project import Collection

UNSURE = "segments with a span flagged as unsure"
_OVERRUN = "segments with a span that runs out of them"


@dataclass(frozen=True)
class Chosen:
    """A document to export. In `silver` data its pending suggestions count as spans."""

    id: int
    state: DocumentState
    silver: bool

    @cached_property
    def document(self) -> Document:
        """With all its segments, and trimmed spans."""
        state, marks = self.state, self.state.annotations
        offered = (line for key, line in marks.pending.items() if self.silver and key not in state.misaligned)
        spans = state.spans + [span for line in offered for span in line.spans(state.text)]
        return state.task.document(state.name, state.text, spans, segments=state.segments)

    @cached_property
    def done(self) -> bool:
        return gold.exclusion(self.state) is None

    @cached_property
    def homes(self) -> list[int | None]:
        """For each span, the segment that it starts in."""
        return [segment_at(self.state.segments, span.start) for span in self.document.spans]

    @cached_property
    def units(self) -> list[Segment]:
        """The segments, with those joined that a name runs across."""
        segments, joined = self.state.segments, set[int]()
        for span, first in zip(self.document.spans, self.homes, strict=True):
            if first is not None and span.end > segments[first].end:
                joined.update(range(first + 1, (segment_at(segments, span.end - 1) or 0) + 1))
        units: list[Segment] = []
        for index, segment in enumerate(segments):
            if index in joined and units[-1].side == segment.side:
                units[-1] = units[-1]._replace(end=segment.end)
            else:
                units.append(segment)
        return units

    @cached_property
    def entity_ids(self) -> dict[Span, str]:
        """The ID in the `.ann` of each span of `document`. Of twins, a human one counts."""
        state, marks = self.state, self.state.annotations
        lines = (*marks.pending.values(), *marks.human.values())
        return {state.task.trim(state.text, span): line.id for line in lines for span in line.spans(state.text)}

    def is_unsure(self, segment: Segment) -> bool:
        return bool(self._doubted) and any(overlap(segment, span) for span in self._doubted)

    def _spans_in(self, segment: Segment) -> list[Span] | None:
        """Counted from its start. None if a span lies only partly inside, so that it could not be labelled truly."""
        spans, (first, after, *_) = self.document.spans, segment
        inside = []
        for start, end, kind in spans[bisect_left(spans, (first - self._longest,)) : bisect_left(spans, (after,))]:
            if first <= start and end <= after:
                inside.append(Span(start - first, end - first, kind))
            elif end > first:
                return None
        return inside

    def labelled(self, segment: Segment, left_out: Counter[str], *, silver: bool) -> Labelled | None:
        """The segment with LF line ends, unless it must stay out."""
        if (spans := self._spans_in(segment)) is None or self.is_unsure(segment):
            left_out[_OVERRUN if spans is None else UNSURE] += 1
            return None
        text, stored = self.state.text[segment.start : segment.end], [span.shifted(segment.start) for span in spans]
        if "\r\n" in text:
            spans = [Span(a - text.count("\r\n", 0, a), b - text.count("\r\n", 0, b), kind) for a, b, kind in spans]
        return Labelled(text.replace("\r\n", "\n"), spans, self.state.name, segment.reference, silver, stored=stored)

    @cached_property
    def _doubted(self) -> list[Span]:
        marks = self.state.annotations
        return [marks.entities[key].span for key in marks.unsure if key in marks.entities]

    @cached_property
    def _longest(self) -> int:
        return max((end - start for start, end, _ in self.document.spans), default=0)


@dataclass
class Selection:
    """The documents to export, by name. The source files of their pairs are among them."""

    task: Task
    documents: dict[str, Chosen] = field(default_factory=dict)
    #: The documents that should have been among them, and why they are not.
    skipped: dict[str, str] = field(default_factory=dict)
    #: How many of each kind of thing stayed out.
    left_out: Counter[str] = field(default_factory=Counter)

    def targets(self) -> Iterator[Labelled]:
        for chosen in self.documents.values():
            for segment in chosen.units:
                if segment.side == "target" and (
                    sentence := chosen.labelled(segment, self.left_out, silver=not chosen.done)
                ):
                    yield sentence

    def pairs(self) -> Iterator[Pair]:
        """The verses that have both sides.

        `done` speaks of the translation alone. A source verse counts as reviewed once somebody has worked on that side
        of its document, no suggestion in it is pending, and it has a name if its translation has one.
        """
        waiting = {name: _pending_sources(chosen.state) for name, chosen in self.documents.items()}
        worked = {name for name, chosen in self.documents.items() if _has_human_source(chosen.state)}
        for reference, source, target in self.task.verses(chosen.document for chosen in self.documents.values()):
            if not (source and target):
                self.left_out["verses that lack a side"] += 1
                continue
            first, second = self.documents[source.document.name], self.documents[target.document.name]
            translation = second.labelled(target.segment, self.left_out, silver=not second.done)
            if translation and (original := first.labelled(source.segment, self.left_out, silver=True)):
                pending = any(overlap(span, source.segment) for span in waiting[original.document])
                named = original.spans or not translation.spans
                reviewed = second.done and original.document in worked and named and not pending
                yield Pair(original._replace(silver=not reviewed), translation._replace(reference=reference))


def select(collection: Collection, *, silver: bool, progress: Progress) -> Selection:
    """The gold documents as they are now, or for `silver` data all whose spans fit their text."""
    fresh = scanning.scan(collection)
    entries = collection.documents()
    wanted = {entry.name for entry in entries if entry.reviewable and (silver or entry.exclusion is None)}
    family = collection.task.document_group
    families = set(map(family, wanted))
    selection = Selection(collection.task)
    for index, entry in enumerate(entries):
        progress("reading", index / len(entries))
        is_partner = not entry.reviewable and family(entry.name) in families
        if entry.exclusion == "not_done" and entry.name not in wanted and not is_partner:
            continue
        try:
            state = fresh.states.get(entry.name) or _read(collection, entry.name)
        except UserError as error:
            selection.skipped[entry.name] = str(error)
            continue
        why = gold.exclusion(state) if state.is_aligned else "misplaced"
        if why in gold.EXPLANATIONS and (why == "misplaced" or not silver):
            selection.skipped[entry.name] = gold.EXPLANATIONS[why]
        elif is_partner or (entry.reviewable and (silver or why is None)):
            selection.documents[entry.name] = Chosen(entry.id, state, silver)
    return selection


def _read(collection: Collection, name: str) -> DocumentState:
    with lock_document(collection, name) as locked:
        return locked.state


def _pending_sources(state: DocumentState) -> list[Span]:
    return [state.annotations.pending[key].span for key in state.pending_on("source")]


def _has_human_source(state: DocumentState) -> bool:
    return any(state.side(line) == "source" for line in state.annotations.human.values())
