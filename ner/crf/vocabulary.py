"""Encodes text as word numbers in bulk, and computes each feature once for each distinct word."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import chain, count, islice, pairwise
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ner.crf.hashing import Hashes, hashes, row_hashes, runs
from ner.crf.language import LONGEST_AFFIX, Affix, Indices, Language, Mask, Word
from ner.spans import Bounds

#: Word 0 stands beyond the ends of a segment.
EDGE = Word("", "", "")
#: A segment of more tokens is decoded in parts, because each token of the longest takes a step of Python.
LONGEST_SEGMENT = 500

KEY: Callable[[Word], str] = attrgetter("key")
STEM: Callable[[Word], str] = attrgetter("stem")
IS_SUFFIX: Callable[[Word], bool] = attrgetter("suffix")


class EncodedTokens(NamedTuple):
    """A run of tokens. Every array has one entry for each."""

    ids: Indices
    starts: Indices
    ends: Indices
    #: Whether the token opens a segment.
    first: Mask
    #: The suffix that follows the token in the text, or 0.
    endings: Indices

    def take(self, which: Mask | slice) -> "EncodedTokens":
        return EncodedTokens._make(column[which] for column in self)


class _Numbering:
    """Numbers strings as they are first met."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)

    def number(self, strings: Sequence[str]) -> Indices:
        return np.fromiter(map(self._numbers.__getitem__, strings), np.int32, len(strings))

    def since(self, number: int) -> list[str]:
        """The strings with this number or a higher one."""
        return list(islice(reversed(self._numbers), len(self._numbers) - number))[::-1]


class Vocabulary:
    """The words seen so far. It only grows, so a word's number never changes."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.words = [EDGE]
        self._forms, self._chunks = _Numbering(), _Numbering()
        for numbering in (self._forms, self._chunks):
            numbering.number([""])
        self._chunk_table: Indices = np.zeros((1, 3), np.int32)  # length, first piece, number of pieces
        self._piece_table: Indices = np.zeros((0, 3), np.int32)  # start, end, word
        self._columns: dict[object, NDArray[Any]] = {}

    def _split_new_chunks(self) -> None:
        if not (chunks := self._chunks.since(len(self._chunk_table))):
            return
        splits = list(map(self.language.split, chunks))
        pieces = list(chain.from_iterable(splits))
        ids = self._forms.number(list(map(itemgetter(2), pieces)))
        self.words += map(self.language.word, self._forms.since(len(self.words)))
        starts, ends = (np.fromiter(map(itemgetter(column), pieces), np.int32) for column in (0, 1))
        lengths, sizes = (np.fromiter(map(len, column), np.int32) for column in (chunks, splits))
        firsts = len(self._piece_table) + np.cumsum(sizes, dtype=np.int32) - sizes
        self._chunk_table = np.append(self._chunk_table, np.stack([lengths, firsts, sizes], axis=1), axis=0)
        self._piece_table = np.append(self._piece_table, np.stack([starts, ends, ids], axis=1), axis=0)

    def encode(
        self, texts: Sequence[tuple[str, Sequence[Bounds]]], *, prepared: bool = False
    ) -> tuple[EncodedTokens, Indices]:
        """The tokens in the given segments of each text, and the index of each text's first token and of the end."""
        segments = [text[start:end] for text, cuts in texts for start, end in cuts]
        if not prepared:
            segments = list(map(self.language.prepare, segments))
        # A few segments at a time, so that their chunks are numbered and freed while still in the processor's cache.
        blocks = (" ".join(segments[first : first + 100]) for first in range(0, len(segments) or 1, 100))
        numbers = np.concatenate([self._chunks.number(block.split(" ")) for block in blocks])
        self._split_new_chunks()
        lengths, first_pieces, sizes = self._chunk_table.take(numbers, axis=0).T
        starts, ends, ids = self._piece_table.take(runs(first_pieces, sizes), axis=0).T
        shifts = np.repeat(np.cumsum(lengths + 1, dtype=np.int32) - lengths - 1, sizes)

        joined_starts = np.cumsum([0, *(len(segment) + 1 for segment in segments)])
        segment_starts = np.searchsorted(starts + shifts, joined_starts)
        own_starts = np.array([start for _, cuts in texts for start, _ in cuts], np.intp)
        shifts += np.repeat(own_starts - joined_starts[:-1], np.diff(segment_starts))

        suffixes = self.values_of(IS_SUFFIX, np.bool_).take(ids)
        endings = np.zeros(len(ids), np.int32)
        endings[:-1] = (ids * suffixes)[1:]
        endings[segment_starts[segment_starts > 0] - 1] = 0
        encoded = EncodedTokens(ids.copy(), starts + shifts, ends + shifts, np.zeros(len(ids), bool), endings)
        if self.language.suffixes != "separate":
            encoded, segment_starts = encoded.take(~suffixes), np.append(0, np.cumsum(~suffixes))[segment_starts]
        parts = -(-np.diff(segment_starts) // LONGEST_SEGMENT)
        encoded.first[np.repeat(segment_starts[:-1], parts) + LONGEST_SEGMENT * runs(np.zeros_like(parts), parts)] = (
            True
        )
        return encoded, segment_starts[np.cumsum([0, *(len(cuts) for _, cuts in texts)])]

    def encode_each(self, texts: Sequence[tuple[str, Sequence[Bounds]]]) -> list[EncodedTokens]:
        encoded, limits = self.encode(texts)
        return [EncodedTokens._make(column[a:b].copy() for column in encoded) for a, b in pairwise(limits.tolist())]

    def hashed(self, value: Callable[[Word], str]) -> Hashes:
        """The hash of each word's value."""
        if isinstance(value, Affix):
            letters = self._edge_letters(value.last)[:, : value.length]
            return self._column(value, np.uint64, lambda words: row_hashes(letters[-len(words) :]))
        return self._column(value, np.uint64, lambda words: hashes(list(map(value, words))))

    def values_of(self, value: Callable[[Word], int], kind: type) -> NDArray[Any]:
        """Each word's value, in an array of that kind."""
        return self._column((value, kind), kind, lambda words: np.fromiter(map(value, words), kind, len(words)))

    def bags(self, values: Callable[[Word], Collection[str]]) -> tuple[Indices, Hashes]:
        """Where each word's distinct values end, in the hashes of them all."""

        def sizes(words: Sequence[Word]) -> Indices:
            bags = [bag and dict.fromkeys(bag) for bag in map(values, words)]
            known = self._columns.get((values, "values"), np.zeros(0, np.uint64))
            self._columns[values, "values"] = np.append(known, hashes(list(chain.from_iterable(bags))))
            return np.cumsum([len(known), *map(len, bags)])[1:]

        return self._column(values, np.intp, sizes), self._columns.get((values, "values"), np.zeros(0, np.uint64))

    def _edge_letters(self, last: bool) -> NDArray[np.uint32]:
        """(words, LONGEST_AFFIX): the letters of each key, inwards from one end."""

        def cut(words: Sequence[Word]) -> NDArray[np.str_]:
            return np.array([word.key[::-1] for word in words] if last else list(map(KEY, words)), kind)

        kind = f"U{LONGEST_AFFIX}"
        return self._column(("letters", last), kind, cut).view(np.uint32).reshape(-1, LONGEST_AFFIX)

    def _column(
        self, name: object, kind: type | str, compute: Callable[[Sequence[Word]], NDArray[Any]]
    ) -> NDArray[Any]:
        column = self._columns.get(name, np.zeros(1, kind))
        if len(column) < len(self.words):
            column = self._columns[name] = np.append(column, compute(self.words[len(column) :]))
        return column
