"""A document as tokens, and the places where known names occur in it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, compress
from typing import NamedTuple
from zlib import crc32

from ner.documents import Document
from ner.spans import Bounds, Segment, Side, Span, segment_at
from projector.words import END, START, Vocabulary

#: A range of a document's tokens: the first, and the one after the last.
Range = tuple[int, int]


class Mark(NamedTuple):
    """A human span and its tokens, less a comma at the end. It is `whole` if it cuts no word."""

    first: int
    after: int
    span: Span
    whole: bool


class Finder:
    """Finds names, each given as its words' shapes with a space between them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_first_word: dict[str, list[tuple[str, list[str]]]] = {}
        for name in sorted(names, key=len, reverse=True):
            words = name.split(" ")
            self._by_first_word.setdefault(words[0], []).append((name, words))

    def find(self, shapes: list[str], first: int, after: int) -> Iterator[tuple[int, int, str]]:
        """Every occurrence in the range, from left to right and longest first. They may overlap."""
        starters = self._by_first_word
        for at in compress(range(first, after), map(starters.__contains__, shapes[first:after])) if starters else ():
            for name, words in starters[shapes[at]]:
                end = at + len(words)
                if end <= after and shapes[at:end] == words:
                    yield at, end, name


class Reading:
    """One state of a document. Whatever is costly is worked out when first asked for."""

    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self.document = document
        self._vocabulary = vocabulary
        self.tokens = vocabulary.tokens(document.text)
        self._passages: dict[Side, dict[Range, list[Mark]]] = {}
        # A memoryview gives plain integers, quickly, without a list's size.
        self._starts, self._ends = self.tokens[:, START].data, self.tokens[:, END].data

    @cached_property
    def shapes(self) -> list[str]:
        return self._vocabulary.shapes(self.tokens)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.shapes)

    @cached_property
    def text_checksum(self) -> int:
        """It covers which sides the text has, since the settings say which file of a pair is the source."""
        document = self.document
        sides = sorted({segment.side for segment in document.segments})
        return crc32(f"{document.name}\n{sides}\n{document.text}".encode(errors="replace"))

    @cached_property
    def decisions_checksum(self) -> int:
        document = self.document
        return crc32(ascii((document.name, [*map(tuple, document.spans)], sorted(document.rejected))).encode())

    @cached_property
    def _marks(self) -> list[Mark]:
        marks = []
        for span in sorted(self.document.spans):
            first, after = self.range(span)
            # A slip of the mouse, such as one letter inside a name, is no name at all.
            if first < after and 2 * (span.end - span.start) > self._ends[after - 1] - self._starts[first]:
                whole = self.bounds(first, after) == span.bounds
                dragged_comma = after - first > 1 and self.document.text[span.end - 1] in ",;:"
                marks.append(Mark(first, after - dragged_comma, span, whole))
        return marks

    @cached_property
    def _mark_firsts(self) -> list[int]:
        return [mark.first for mark in self._marks]

    @cached_property
    def source_is_annotated(self) -> bool:
        """Whether someone seems to have gone through the source: a quarter of its verses, and five, have a span."""
        passages = self.passages("source")
        return sum(map(bool, passages.values())) >= max(5, len(passages) / 4)

    def marks(self, first: int, after: int) -> list[Mark]:
        """The human spans inside a range."""
        starting = self._marks[bisect_left(self._mark_firsts, first) : bisect_left(self._mark_firsts, after)]
        return starting and [mark for mark in starting if mark.after <= after]

    def range(self, stretch: Bounds | Span | Segment) -> Range:
        return bisect_right(self._ends, stretch[0]), bisect_left(self._starts, stretch[1])

    def bounds(self, first: int, after: int) -> Bounds:
        return self._starts[first], self._ends[after - 1]

    def name(self, first: int, after: int) -> str:
        return " ".join(self.shapes[first:after])

    def wording(self, bounds: Bounds | Span) -> str:
        """The text there, on one line."""
        return " ".join(self.document.text[bounds[0] : bounds[1]].split())

    def passages(self, side: Side) -> dict[Range, list[Mark]]:
        """The range of each segment on one side, and the human spans in it."""
        if side not in self._passages:
            ranges = [self.range(segment) for segment in self.document.segments if segment.side == side]
            self._passages[side] = {tokens: self.marks(*tokens) for tokens in ranges}
        return self._passages[side]

    def rejected_names(self, side: Side) -> Iterator[str]:
        segments = self.document.segments
        for bounds in self.document.rejected:
            first, after = self.range(bounds)
            index = segment_at(segments, bounds[0])
            if (
                first < after
                and self.bounds(first, after) == bounds
                and index is not None
                and segments[index].side == side
            ):
                yield self.name(first, after)

    @cached_property
    def _span_reach(self) -> tuple[list[int], list[int]]:
        """Where each human span starts, and how far the spans before each one reach."""
        spans = sorted(self.document.spans)
        return [span.start for span in spans], [0, *accumulate((span.end for span in spans), max)]

    def may_offer(self, bounds: Bounds) -> bool:
        """Whether nobody has rejected these bounds, and no human span, even a slip, overlaps them."""
        starts, reach = self._span_reach
        return bounds not in self.document.rejected and reach[bisect_left(starts, bounds[1])] <= bounds[0]
