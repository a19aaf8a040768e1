"""Spans of a document's exact text, with offsets in code points."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ner.messages import Message

Bounds = tuple[int, int]
Side = Literal["source", "target"]


class Span(NamedTuple):
    """A name and its type."""

    start: int
    end: int
    type: str

    @property
    def bounds(self) -> Bounds:
        return self.start, self.end

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by, self.type)


class Segment(NamedTuple):
    """One side of a verse, or a sentence. Text in one language has only a target side."""

    start: int
    end: int
    side: Side = "target"
    reference: str = ""


class Source(NamedTuple):
    """The span that a suggestion was projected from, and the document that holds it."""

    document: str
    span: Span


class Suggestion(NamedTuple):
    """A span that nobody has reviewed, the probability that it is correct, and a reason for the annotator."""

    span: Span
    confidence: float
    reason: Message
    source: Source | None = None


def overlap(one: Bounds | Span | Segment, other: Bounds | Span | Segment) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def stripped(text: str, span: Span) -> Span:
    """The span without the white space that a mouse drags in at either end. It may come out empty."""
    name = text[span.start : span.end]
    start = span.start + len(name) - len(name.lstrip())
    return Span(start, start + len(name.strip()), span.type)


def segment_at(segments: Sequence[Segment], offset: int) -> int | None:
    """The index of the segment that holds the offset, among segments in text order."""
    index = bisect_right(segments, offset, key=lambda segment: segment.start) - 1
    return index if index >= 0 and offset < segments[index].end else None


def by_segment(segments: Sequence[Segment], spans: Iterable[Span]) -> list[list[Span]]:
    """For each segment, the spans that start in it, in text order."""
    grouped: list[list[Span]] = [[] for _ in segments]
    for span in sorted(spans):
        if (index := segment_at(segments, span.start)) is not None:
            grouped[index].append(span)
    return grouped
