"""Encodes text as word numbers in bulk, and computes each feature once for each distinct word."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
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
_MOST_STREAMED_WORDS = 300_000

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


def _own(part: NDArray[Any]) -> NDArray[Any]:
    """A copy, which takes no memory if it is all zeros."""
    return part.copy() if part.any() else np.broadcast_to(part.dtype.type(0), part.shape)


def _sharing_strings(word: Word) -> Word:
    """Most words are their own key, and many their own stem."""
    if word.key == word.form:
        word.key = word.form
    if word.stem == word.key:
        word.stem = word.key
    return word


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
        #: Values of words, and which of them are computed yet.
        self._columns: dict[object, tuple[NDArray[Any], Mask]] = {}
        self._bags: defaultdict[object, Hashes] = defaultdict(lambda: np.zeros(0, np.uint64))

    def bounded(self) -> "Vocabulary":
        """Itself, or an empty one if it has grown large. That keeps a stream of text from filling the memory."""
        return self if len(self.words) <= _MOST_STREAMED_WORDS else Vocabulary(self.language)

    def _split_new_chunks(self) -> None:
        if not (chunks := self._chunks.since(len(self._chunk_table))):
            return
        splits = list(map(self.language.split, chunks))
        pieces = list(chain.from_iterable(splits))
        ids = self._forms.number(list(map(itemgetter(2), pieces)))
        self.words += map(_sharing_strings, map(self.language.word, self._forms.since(len(self.words))))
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
        return [EncodedTokens._make(_own(column[a:b]) for column in encoded) for a, b in pairwise(limits.tolist())]

    def hashed(self, value: Callable[[Word], str], needed: Indices | None = None) -> Hashes:
        """The hash of the value of each word, or of each of the `needed` ones, which must be distinct."""
        if isinstance(value, Affix):
            return row_hashes(self._edge_letters(value.last, needed)[:, : value.length])
        return self._column(value, np.uint64, lambda new: hashes(list(map(value, self._words_at(new)))), needed)

    def values_of(self, value: Callable[[Word], int], kind: type, needed: Indices | None = None) -> NDArray[Any]:
        """Each word's value, in an array of that kind. `needed` is as for `hashed`."""
        return self._column((value, kind), kind, lambda new: np.fromiter(map(value, self._words_at(new)), kind), needed)

    def bags(self, values: Callable[[Word], Collection[str]], numbers: Indices) -> tuple[Indices, Hashes]:
        """How many distinct values each of these distinct words has, and the hashes of them all."""

        def store(new: Indices) -> Indices:
            bags = [bag and dict.fromkeys(bag) for bag in map(values, self._words_at(new))]
            stored = self._bags[values]
            self._bags[values] = np.append(stored, hashes(list(chain.from_iterable(bags))))
            sizes = np.fromiter(map(len, bags), np.intp)
            return np.stack([len(stored) + np.cumsum(sizes) - sizes, sizes], axis=1)

        starts, sizes = self._column(values, "2i4", store, numbers).T
        return sizes, self._bags[values].take(runs(starts, sizes))

    def _edge_letters(self, last: bool, needed: Indices | None) -> NDArray[np.uint32]:
        """(words, LONGEST_AFFIX): the letters of each key, inwards from one end."""

        def cut(new: Indices) -> NDArray[np.str_]:
            words = self._words_at(new)
            return np.array([word.key[::-1] for word in words] if last else list(map(KEY, words)), kind)

        kind = f"U{LONGEST_AFFIX}"
        return self._column(("letters", last), kind, cut, needed).view(np.uint32).reshape(-1, LONGEST_AFFIX)

    def _words_at(self, numbers: Indices) -> Iterator[Word]:
        return map(self.words.__getitem__, numbers.tolist())

    def _column(
        self, name: object, kind: type | str, compute: Callable[[Indices], NDArray[Any]], needed: Indices | None
    ) -> NDArray[Any]:
        """A value for each word or each needed word, computed when it is first needed. That of `EDGE` is zero."""
        column, known = self._columns.get(name) or (np.zeros(1, kind), np.ones(1, bool))
        if len(column) < (size := len(self.words)):
            # With room for more words. A column of zeros is never written, and so takes no memory.
            old, column = column, np.zeros(size + size // 16, kind)
            known = np.append(known, np.zeros(len(column) - len(old), bool))
            _set_unless_zero(column, np.arange(len(old)), old)
            self._columns[name] = column, known
        if len(new := np.flatnonzero(~known[:size]) if needed is None else needed[~known.take(needed)]):
            _set_unless_zero(column, new, compute(new))
            known[new] = True
        return column[:size] if needed is None else column.take(needed, axis=0)


def _set_unless_zero(column: NDArray[Any], places: Indices, values: NDArray[Any]) -> None:
    if values.tobytes().strip(b"\0"):
        column[places] = values
