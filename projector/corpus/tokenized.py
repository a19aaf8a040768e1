"""A document as tokens, and the places where known names occur in it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, compress
from typing import NamedTuple
from zlib import crc32

from ner.documents import Document
from ner.spans import Bounds, Segment, Side, Span, segment_at
from projector.corpus.prefixes import prefix_at
from projector.corpus.vocabulary import END, START, Vocabulary

#: A range of a document's tokens: the first, and the one after the last.
TokenBounds = tuple[int, int]


class AnnotatedSpan(NamedTuple):
    """A human span and its tokens, less a comma at the end. It is `whole` if it cuts off at most a prefix."""

    first: int
    stop: int
    span: Span
    whole: bool


class NameMatcher:
    """Finds names, each given as its folded words with a space between them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_first_word: dict[str, list[tuple[str, list[str]]]] = {}
        for name in sorted(names, key=len, reverse=True):
            words = name.split(" ")
            self._by_first_word.setdefault(words[0], []).append((name, words))

    def find(self, folded: list[str], first: int, stop: int) -> Iterator[tuple[int, int, str]]:
        """Every occurrence in the range, from left to right and longest first. They may overlap."""
        starters = self._by_first_word
        for at in compress(range(first, stop), map(starters.__contains__, folded[first:stop])) if starters else ():
            for name, words in starters[folded[at]]:
                end = at + len(words)
                if end <= stop and folded[at:end] == words:
                    yield at, end, name


class TokenizedDocument:
    """One version of a document, with its tokens. Whatever is costly is computed on first use."""

    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self.document = document
        self._vocabulary = vocabulary
        self.tokens = vocabulary.tokens(document.text)
        self._segment_annotations: dict[Side, dict[TokenBounds, list[AnnotatedSpan]]] = {}
        # A memoryview gives plain integers, quickly, without a list's size.
        self._starts, self._ends = self.tokens[:, START].data, self.tokens[:, END].data

    @cached_property
    def folded(self) -> list[str]:
        return self._vocabulary.folded(self.tokens)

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
    def _annotations(self) -> list[AnnotatedSpan]:
        annotations = []
        for span in sorted(self.document.spans):
            first, stop = self.token_bounds(span)
            whole = self._is_whole(span.bounds, first, stop)
            # A slip of the mouse, such as one letter inside a name, is no name at all.
            if whole or (first < stop and 2 * (span.end - span.start) > self._ends[stop - 1] - self._starts[first]):
                dragged_comma = stop - first > 1 and self.document.text[span.end - 1] in ",;:"
                annotations.append(AnnotatedSpan(first, stop - dragged_comma, span, whole))
        return annotations

    def _is_whole(self, bounds: Bounds, first: int, stop: int) -> bool:
        if first >= stop or bounds[1] != self._ends[stop - 1]:
            return False
        start = self._starts[first]
        return bounds[0] == start or prefix_at(self.document.text, start) == (start, bounds[0])

    @cached_property
    def rejected_tokens(self) -> set[TokenBounds]:
        """The ranges that were rejected, with or without a prefix. Putting a prefix on or off rejects nothing."""
        ranges = ((bounds, self.token_bounds(bounds)) for bounds in self.document.rejected)
        rejected = {tokens for bounds, tokens in ranges if self._is_whole(bounds, *tokens)}
        return rejected and rejected - {annotation[:2] for annotation in self._annotations if annotation.whole}

    @cached_property
    def _annotation_starts(self) -> list[int]:
        return [annotation.first for annotation in self._annotations]

    @cached_property
    def source_is_annotated(self) -> bool:
        """Whether someone seems to have gone through the source: a quarter of its verses, and five, have a span."""
        segment_annotations = self.segment_annotations("source")
        return sum(map(bool, segment_annotations.values())) >= max(5, len(segment_annotations) / 4)

    def annotations(self, first: int, stop: int) -> list[AnnotatedSpan]:
        """The human spans inside a range."""
        starting = self._annotations[
            bisect_left(self._annotation_starts, first) : bisect_left(self._annotation_starts, stop)
        ]
        return starting and [annotation for annotation in starting if annotation.stop <= stop]

    def token_bounds(self, characters: Bounds | Span | Segment) -> TokenBounds:
        """The tokens that these character offsets touch."""
        return bisect_right(self._ends, characters[0]), bisect_left(self._starts, characters[1])

    def bounds(self, first: int, stop: int) -> Bounds:
        """The character offsets of a range of tokens."""
        return self._starts[first], self._ends[stop - 1]

    def word(self, token: int) -> str:
        """A token as it is written."""
        return self.document.text[self._starts[token] : self._ends[token]]

    def is_inner_hyphen(self, token: int) -> bool:
        """Whether the token is a hyphen that joins two parts of a word."""
        return (
            0 < token < len(self.folded) - 1
            and self.folded[token] == "-"
            and self._ends[token - 1] == self._starts[token]
            and self._ends[token] == self._starts[token + 1]
            and self.folded[token + 1].isalpha()
        )

    def name(self, first: int, stop: int) -> str:
        """The key under which the name in these tokens is remembered."""
        return " ".join(self.folded[first:stop])

    def text_at(self, bounds: Bounds | Span) -> str:
        """The text there, on one line."""
        return " ".join(self.document.text[bounds[0] : bounds[1]].split())

    def segment_annotations(self, side: Side) -> dict[TokenBounds, list[AnnotatedSpan]]:
        """The range of each segment on one side, and the human spans in it."""
        if side not in self._segment_annotations:
            ranges = [self.token_bounds(segment) for segment in self.document.segments if segment.side == side]
            self._segment_annotations[side] = {tokens: self.annotations(*tokens) for tokens in ranges}
        return self._segment_annotations[side]

    def rejected_names(self, side: Side) -> Iterator[str]:
        segments = self.document.segments
        for first, stop in self.rejected_tokens:
            index = segment_at(segments, self._starts[first])
            if index is not None and segments[index].side == side:
                yield self.name(first, stop)

    @cached_property
    def _span_reach(self) -> tuple[list[int], list[int]]:
        """Where each human span starts, and how far the spans before each one reach."""
        spans = sorted(self.document.spans)
        return [span.start for span in spans], [0, *accumulate((span.end for span in spans), max)]

    def may_suggest(self, bounds: Bounds) -> bool:
        """Whether nobody has rejected these bounds, and no human span, even a slip, overlaps them."""
        starts, reach = self._span_reach
        rejected = self.document.rejected
        if rejected and (bounds in rejected or self.token_bounds(bounds) in self.rejected_tokens):
            return False
        return reach[bisect_left(starts, bounds[1])] <= bounds[0]
