"""A segment with its translation, as a task pairs them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ner.documents import Document
from ner.messages import Message
from ner.spans import Bounds, Segment, Span

if TYPE_CHECKING:
    from ner.formats.reading import TypedFile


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
    #: Whether a list already says what it is, so that it needs an answer only where the list is wrong.
    is_listed: bool


class RepairedText(NamedTuple):
    """A document's text with other sources. Its translations are as they were."""

    text: str
    #: Each stretch of the old text that is still there, and where it now starts.
    kept: Sequence[tuple[Bounds, int]]

    def map_bounds(self, bounds: Bounds) -> Bounds | None:
        shifts = (new - start for (start, end), new in self.kept if start <= bounds[0] and bounds[1] <= end)
        return next(((bounds[0] + shift, bounds[1] + shift) for shift in shifts), None)


class PairingEditor(Protocol):
    """Gives the translations of interleaved documents other sources. It writes nothing."""

    def pair_again(
        self, documents: Sequence[Document], sources: "Sequence[TypedFile]", notes: list[Message]
    ) -> dict[str, RepairedText]:
        """The documents that change when paired as an import would, with their own sources or those of these files."""

    def shift(self, document: Document, verse: int, source: int, last: int) -> RepairedText:
        """Give a verse the source of another, and go on in step to the `last`. All count its `Task.verses` from 0."""
