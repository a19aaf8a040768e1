"""Which documents and segments an export may hold, and an account of what stays out."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from ner.documents import Document
from ner.errors import UserError
from ner.formats.labelled import Labelled, Pair
from ner.formats.records import Record
from ner.messages import Message
from ner.spans import Segment, Span, overlap, segment_at, stripped
from ner.suggester import Progress
from ner.task import Task
from server.documents import gold, scanning
from server.documents.locking import lock_document
from server.documents.state import DocumentState
from server.exporting.imported import ImportedRecords
from server.project import Collection

UNSURE = Message("segments with a span flagged as unsure")
_OVERRUN = Message("segments with a span that runs out of them")
_ONE_SIDED = Message("verses that lack a side")


@dataclass(frozen=True)
class SelectedDocument:
    """A document to export. In `silver` data its pending suggestions count as spans."""

    id: int
    state: DocumentState
    silver: bool
    #: What it was imported from, in text order.
    records: Sequence[Record] = ()

    @cached_property
    def document(self) -> Document:
        """With all its segments, and trimmed spans."""
        state, annotations = self.state, self.state.annotations
        pending = (line for key, line in annotations.pending.items() if self.silver and key not in state.misaligned)
        spans = state.spans + [span for line in pending for span in line.spans(state.text)]
        document = state.task.document(state.name, state.text, spans, segments=state.segments)
        if untrimmed := self._untrimmed:
            return replace(document, spans=tuple(sorted(untrimmed.get(span, span) for span in document.spans)))
        return document

    @cached_property
    def _untrimmed(self) -> dict[Span, Span]:
        """The spans that still stand as they were imported, by what the task would trim them to."""
        state = self.state
        imported = {span.shifted(record.start).bounds for record in self.records for span in record.spans}
        drawn = (span for line in state.annotations.human.values() for span in line.spans(state.text))
        trimmed = {state.task.trim(state.text, span): span for span in drawn if span.bounds in imported}
        return {name: span for name, span in trimmed.items() if name != span}

    @cached_property
    def done(self) -> bool:
        return gold.exclusion(self.state) is None

    @cached_property
    def span_segments(self) -> list[int | None]:
        """For each span, the segment that it starts in."""
        return [segment_at(self.state.segments, span.start) for span in self.document.spans]

    @cached_property
    def units(self) -> list[Segment]:
        """The segments, with those joined that a name or an imported sentence of tokens runs across."""
        segments, joined = self.state.segments, set[int]()
        tokenised = (self._extent(record) for record in self.records if record.tokens)
        for span in (*self.document.spans, *tokenised):
            if (first := segment_at(segments, span.start)) is not None and span.end > segments[first].end:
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
        """The ID in the `.ann` of each span of `document`. Of equal spans, a human one counts."""
        state, annotations = self.state, self.state.annotations
        lines = (*annotations.pending.values(), *annotations.human.values())
        ids = {state.task.trim(state.text, span): line.id for line in lines for span in line.spans(state.text)}
        return ids | {span: ids[name] for name, span in self._untrimmed.items()}

    def count_trimmed(self) -> int:
        """How many human spans come out shorter than they were drawn, white space aside."""
        text, kept = self.state.text, set(self.document.spans)
        lines = (line for key, line in self.state.annotations.human.items() if key not in self.state.annotations.unsure)
        drawn = (stripped(text, span) for line in lines for span in line.spans(text))
        return sum(span.start < span.end and span not in kept for span in drawn)

    def _extent(self, record: Record) -> Span:
        return stripped(self.state.text, Span(record.start, record.end, ""))

    def _records_in(self, segment: Segment) -> Sequence[Record]:
        first = bisect_right(self.records, segment.start, key=lambda record: record.end)
        return self.records[first : bisect_left(self.records, segment.end, key=lambda record: record.start)]

    def whole_records(self, sentences: Sequence[Labelled]) -> Iterator[Labelled]:
        """These sentences of the document, with each imported record in one piece if all of it is among them."""
        sizes = Counter(found[0].key for unit in self.units if len(found := self._records_in(unit)) == 1)
        records = {record.key: record for record in self.records}
        for keys, group in groupby(sentences, key=lambda each: [record.key for record in each.records]):
            parts, whole = list(group), None
            if len(keys) == 1 and len(parts) == sizes[keys[0]]:
                record = records[keys[0]]
                segment = Segment(record.start, record.end, reference=parts[0].reference)
                is_cut = len(parts[0].text) != record.length
                whole = self.labelled(segment, Counter(), silver=parts[0].silver) if is_cut else None
            yield from [whole] if whole else parts

    def is_unsure(self, segment: Segment) -> bool:
        return bool(self._unsure_spans) and any(overlap(segment, span) for span in self._unsure_spans)

    def _spans_in(self, segment: Segment) -> list[Span] | None:
        """Counted from its start. None if a span lies only partly inside, so that it could not be labelled truly."""
        spans, (first, after, *_) = self.document.spans, segment
        inside = []
        for start, end, kind in spans[bisect_left(spans, (first - self._longest_span,)) : bisect_left(spans, (after,))]:
            if first <= start and end <= after:
                inside.append(Span(start - first, end - first, kind))
            elif end > first:
                return None
        return inside

    def labelled(self, segment: Segment, left_out: Counter[Message], *, silver: bool) -> Labelled | None:
        """The segment, unless it must stay out. It has LF line ends, unless it was imported as a record."""
        if (spans := self._spans_in(segment)) is None or self.is_unsure(segment):
            left_out[_OVERRUN if spans is None else UNSURE] += 1
            return None
        text, stored = self.state.text[segment.start : segment.end], [span.shifted(segment.start) for span in spans]
        records = [record._replace(start=record.start - segment.start) for record in self._records_in(segment)]
        if "\r\n" in text and not records:
            spans = [Span(a - text.count("\r\n", 0, a), b - text.count("\r\n", 0, b), kind) for a, b, kind in spans]
            text = text.replace("\r\n", "\n")
        return Labelled(text, spans, self.state.name, segment.reference, silver, stored=stored, records=records)

    @cached_property
    def _unsure_spans(self) -> list[Span]:
        annotations = self.state.annotations
        return [annotations.entities[key].span for key in annotations.unsure if key in annotations.entities]

    @cached_property
    def _longest_span(self) -> int:
        return max((end - start for start, end, _ in self.document.spans), default=0)


@dataclass
class Selection:
    """The documents to export, by name. The source files of their pairs are among them."""

    task: Task
    documents: dict[str, SelectedDocument] = field(default_factory=dict)
    #: The documents that should have been among them, and why they are not.
    skipped: dict[str, Message] = field(default_factory=dict)
    #: How many of each kind of thing stayed out.
    left_out: Counter[Message] = field(default_factory=Counter)

    def sorted_left_out(self) -> list[tuple[Message, int]]:
        """In the order of their English."""
        return sorted((+self.left_out).items(), key=lambda item: str(item[0]))

    def targets(self) -> Iterator[Labelled]:
        """Imported documents come in the order of their file, and the others by name."""
        imported = iter(
            sorted((each for each in self.documents.values() if each.records), key=lambda each: each.records[0].key)
        )
        for selected in (next(imported) if each.records else each for each in self.documents.values()):
            for segment in selected.units:
                if segment.side == "target" and (
                    sentence := selected.labelled(segment, self.left_out, silver=not selected.done)
                ):
                    yield sentence

    def whole_records(self, sentences: Sequence[Labelled]) -> Iterator[Labelled]:
        for name, group in groupby(sentences, key=lambda each: each.document):
            selected = self.documents[name]
            yield from selected.whole_records(list(group))

    def pairs(self) -> Iterator[Pair]:
        """The verses that have both sides.

        `done` speaks of the translation alone. A source verse counts as reviewed once somebody has annotated that side
        of its document, no suggestion in it is pending, and it has a name if its translation has one.
        """
        pending_spans = {name: _pending_sources(selected.state) for name, selected in self.documents.items()}
        annotated = {name for name, selected in self.documents.items() if _has_human_source(selected.state)}
        for reference, source, target in self.task.verses(selected.document for selected in self.documents.values()):
            if not (source and target):
                self.left_out[_ONE_SIDED] += 1
                continue
            first, second = self.documents[source.document.name], self.documents[target.document.name]
            translation = second.labelled(target.segment, self.left_out, silver=not second.done)
            if translation and (original := first.labelled(source.segment, self.left_out, silver=True)):
                pending = any(overlap(span, source.segment) for span in pending_spans[original.document])
                named = original.spans or not translation.spans
                reviewed = second.done and original.document in annotated and named and not pending
                yield Pair(original._replace(silver=not reviewed), translation._replace(reference=reference))


def select(collection: Collection, *, silver: bool, progress: Progress) -> Selection:
    """The gold documents as they are now, or for `silver` data all whose spans fit their text."""
    scanned = scanning.scan(collection)
    rows = collection.documents()
    wanted = {row.name for row in rows if row.reviewable and (silver or row.exclusion is None)}
    group_of = collection.task.document_group
    groups = set(map(group_of, wanted))
    selection, records = Selection(collection.task), ImportedRecords(collection)
    for index, row in enumerate(rows):
        progress(Message("reading"), index / len(rows))
        is_source_file = not row.reviewable and group_of(row.name) in groups
        if row.exclusion == "not_done" and row.name not in wanted and not is_source_file:
            continue
        try:
            state = scanned.states.get(row.name) or _read(collection, row.name)
        except UserError as error:
            selection.skipped[row.name] = error.message
            continue
        why = gold.exclusion(state) if state.is_aligned else "misplaced"
        if why in gold.EXPLANATIONS and (why == "misplaced" or not silver):
            selection.skipped[row.name] = gold.EXPLANATIONS[why]
        elif is_source_file or (row.reviewable and (silver or why is None)):
            selection.documents[row.name] = SelectedDocument(row.id, state, silver, records.of(state))
    return selection


def _read(collection: Collection, name: str) -> DocumentState:
    with lock_document(collection, name) as locked:
        return locked.state


def _pending_sources(state: DocumentState) -> list[Span]:
    return [state.annotations.pending[key].span for key in state.pending_on("source")]


def _has_human_source(state: DocumentState) -> bool:
    return any(state.side(line) == "source" for line in state.annotations.human.values())
