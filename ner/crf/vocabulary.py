"""Turns text into word numbers in bulk, and works out what is asked about each distinct word once."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ner.crf.hashing import Hashes, hashes, runs
from ner.crf.language import Indices, Language, Mask, Word
from ner.spans import Bounds

#: Word 0 stands beyond the ends of a segment.
EDGE = Word("", "", "")
#: A segment of more tokens is decoded in parts, because each token of the longest takes a step of Python.
LONGEST_SEGMENT = 500

KEY: Callable[[Word], str] = attrgetter("key")
STEM: Callable[[Word], str] = attrgetter("stem")
IS_SUFFIX: Callable[[Word], bool] = attrgetter("suffix")


class Encoded(NamedTuple):
    """A run of tokens. Every array has one entry for each."""

    ids: Indices
    starts: Indices
    ends: Indices
    #: Whether the token opens a segment.
    first: Mask
    #: The suffix that follows the token in the text, or 0.
    endings: Indices

    def take(self, which: slice | Mask) -> "Encoded":
        return Encoded._make(column[which] for column in self)


class _Numbering(dict[str, int]):
    """Numbers strings as they are first asked for, and tells `admit` of each."""

    def __init__(self, admit: Callable[[str], None]) -> None:
        self._admit = admit

    def __missing__(self, string: str) -> int:
        self._admit(string)
        self[string] = number = len(self)
        return number


class Vocabulary:
    """The words of a language that have been met. It only grows, so a word's number never changes."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.words = [EDGE]
        self._forms = _Numbering(lambda form: self.words.append(language.word(form)))
        self._forms[""] = 0
        self._chunks = _Numbering(self._split)
        self._chunk_table = array("i")  # (chunks, 3): length, first piece, number of pieces
        self._piece_table = array("i")  # (pieces, 3): start, end, word
        self._columns: dict[object, NDArray[Any]] = {}

    def _split(self, chunk: str) -> None:
        pieces = self.language.split(chunk) if chunk else ()
        first = len(self._piece_table) // 3
        for start, end, form in pieces:
            self._piece_table.extend((start, end, self._forms[form]))
        self._chunk_table.extend((len(chunk), first, len(pieces)))

    def encode(self, texts: Sequence[tuple[str, Sequence[Bounds]]]) -> tuple[Encoded, Indices]:
        """The tokens in the given segments of each text, and the index of each text's first token and of the end."""
        segments = [self.language.prepare(text[start:end]) for text, cuts in texts for start, end in cuts]
        chunks = " ".join(segments).split(" ")
        numbers = np.fromiter(map(self._chunks.__getitem__, chunks), np.intp, len(chunks))
        lengths, first_pieces, sizes = _rows(self._chunk_table, numbers)
        starts, ends, ids = _rows(self._piece_table, runs(first_pieces, sizes))
        shifts = np.repeat(np.cumsum(lengths + 1) - lengths - 1, sizes)

        joined_starts = np.cumsum([0, *(len(segment) + 1 for segment in segments)])
        openers = np.searchsorted(starts + shifts, joined_starts)
        own_starts = np.array([start for _, cuts in texts for start, _ in cuts], np.intp)
        shifts += np.repeat(own_starts - joined_starts[:-1], np.diff(openers))

        suffixes = self.truths(IS_SUFFIX)[ids]
        endings = np.zeros(len(ids), np.int32)
        endings[:-1] = (ids * suffixes)[1:]
        endings[openers[openers > 0] - 1] = 0
        kept = ~suffixes if self.language.suffixes != "separate" else np.ones(len(ids), bool)
        openers = np.append(0, np.cumsum(kept))[openers]
        counts = np.diff(openers)
        first = runs(np.zeros_like(counts), counts) % LONGEST_SEGMENT == 0
        starts, ends = ((offsets + shifts)[kept].astype(np.int32) for offsets in (starts, ends))
        limits = openers[np.cumsum([0, *(len(cuts) for _, cuts in texts)])]
        return Encoded(ids[kept], starts, ends, first, endings[kept]), limits

    def encode_each(self, texts: Sequence[tuple[str, Sequence[Bounds]]]) -> list[Encoded]:
        encoded, limits = self.encode(texts)
        return [Encoded._make(column[a:b].copy() for column in encoded) for a, b in pairwise(limits.tolist())]

    def hashed(self, value: Callable[[Word], str]) -> Hashes:
        """The hash of each word's value."""
        return self._column(value, np.uint64, lambda words: hashes(list(map(value, words))))

    def truths(self, holds: Callable[[Word], bool]) -> Mask:
        return self._column((holds, bool), np.bool_, lambda words: np.fromiter(map(holds, words), bool, len(words)))

    def bags(self, values: Callable[[Word], Iterable[str]]) -> tuple[Indices, Hashes]:
        """Where each word's distinct values end, in the hashes of them all."""

        def sizes(words: Sequence[Word]) -> Indices:
            bags = [dict.fromkeys(filter(None, values(word))) for word in words]
            known = self._columns.get((values, "values"), np.zeros(0, np.uint64))
            self._columns[values, "values"] = np.append(known, hashes(list(chain.from_iterable(bags))))
            return len(known) + np.cumsum(list(map(len, bags)))

        return self._column(values, np.intp, sizes), self._columns.get((values, "values"), np.zeros(0, np.uint64))

    def _column(self, name: object, kind: type, work_out: Callable[[Sequence[Word]], NDArray[Any]]) -> NDArray[Any]:
        column = self._columns.get(name, np.zeros(1, kind))
        if len(column) < len(self.words):
            column = self._columns[name] = np.append(column, work_out(self.words[len(column) :]))
        return column


def _rows(table: "array[int]", numbers: Indices) -> Indices:
    """The three columns of the numbered rows."""
    rows: Indices = np.frombuffer(table, np.int32).reshape(-1, 3).take(numbers, axis=0)
    return rows.T
