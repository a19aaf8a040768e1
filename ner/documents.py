"""A document as a suggester sees it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ner.spans import Bounds, Segment, Side, Span, segment_at


@dataclass(frozen=True, slots=True)
class Document:
    """A text and what people have decided about it. It never holds a pending suggestion."""

    #: The path inside the collection, with `/` and without `.txt`.
    name: str
    #: Exactly as stored: with any byte-order mark and carriage returns.
    text: str
    #: In text order. Segments that an annotator is unsure of are left out.
    segments: tuple[Segment, ...]
    #: Human annotations that align with the text, on either side, trimmed by the task. Spans may nest, or cut a word.
    spans: tuple[Span, ...] = ()
    #: Bounds that a person rejected, whatever the type. None of them has a human span.
    rejected: frozenset[Bounds] = frozenset()
    #: Whether a person has said that the target side holds no further name.
    done: bool = False

    def on(self, side: Side, spans: Iterable[Span]) -> list[Span]:
        """Those of the spans that start in a segment of that side."""
        places = ((span, segment_at(self.segments, span.start)) for span in spans)
        return [span for span, index in places if index is not None and self.segments[index].side == side]

    def without_target_decisions(self) -> "Document":
        """The document without any decision on its target side."""
        return replace(self, spans=tuple(self.on("source", self.spans)), rejected=frozenset(), done=False)
