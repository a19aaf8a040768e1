"""A segment with its translation, as a task pairs them."""

from typing import NamedTuple

from ner.documents import Document
from ner.spans import Segment, Span


class Passage(NamedTuple):
    """One side of a verse. Where the other side has a range such as `3-4`, its segment runs over all those verses."""

    document: Document
    segment: Segment

    @property
    def text(self) -> str:
        return self.document.text[self.segment.start : self.segment.end]

    @property
    def spans(self) -> list[Span]:
        """The human spans that lie inside it, in the document's offsets."""
        start, end = self.segment[:2]
        return [span for span in self.document.spans if start <= span.start and span.end <= end]


class Verse(NamedTuple):
    """A source and its translation. One of them may be missing."""

    reference: str
    source: Passage | None
    target: Passage | None


class UntypedName(NamedTuple):
    """A name in the source that has no type yet, how often it occurs, and where it first does."""

    name: str
    count: int  # type: ignore[assignment]
    document: str
    reference: str
    start: int
    end: int
