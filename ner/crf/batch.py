"""The tokens of many texts, end to end, so that NumPy does the work of each token."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ner.crf.hashing import Hashes, runs
from ner.crf.language import Gazetteer, Guesses, Indices, Mask, Matches, Word
from ner.crf.phrases import NameList
from ner.crf.vocabulary import KEY, STEM, Encoded, Vocabulary

#: Decoding takes about 500 bytes a token.
_LARGEST = 150_000


class Batch:
    """Implements `Tokens`. Text `i` has the tokens from `limits[i]` up to `limits[i + 1]`."""

    def __init__(
        self, vocabulary: Vocabulary, lists: dict[Gazetteer, NameList], encoded: Encoded, limits: Indices
    ) -> None:
        self.vocabulary = vocabulary
        self.words = vocabulary.words
        self.ids, self.starts, self.ends, self.first, self.endings = self._encoded = encoded
        self.limits = limits
        self._lists = lists
        self._matches: dict[Gazetteer, Matches] = {}
        self._beyond: dict[int, Indices] = {}
        present = np.zeros(len(self.words), bool)
        present[0] = present[self.ids] = True
        #: The words of this batch, the edge first. Token `i` is word `distinct[local[i]]`.
        self.distinct = np.flatnonzero(present)
        self.local: Indices = (np.cumsum(present, dtype=np.int32) - 1).take(self.ids)

    @classmethod
    def join(cls, vocabulary: Vocabulary, lists: dict[Gazetteer, NameList], texts: Sequence[Encoded]) -> "Batch":
        limits = np.cumsum([0, *(len(text.ids) for text in texts)])
        return cls(vocabulary, lists, Encoded._make(map(np.concatenate, zip(*texts, strict=True))), limits)

    def parts(self) -> Iterator["Batch"]:
        """Itself, or if a text is huge, runs of whole segments. Each has the same texts, some of them empty."""
        if len(self) <= _LARGEST:
            yield from [self] if len(self) else []
            return
        cuts = self.openers[np.searchsorted(self.openers, np.arange(0, len(self), _LARGEST), "right") - 1]
        for first, stop in pairwise([*cuts.tolist(), len(self)]):
            limits = self.limits.clip(first, stop) - first
            yield Batch(self.vocabulary, self._lists, self._encoded.take(slice(first, stop)), limits)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def openers(self) -> Indices:
        """The first token of each segment."""
        return np.flatnonzero(self.first)

    @cached_property
    def lengths(self) -> Indices:
        return np.diff(self.openers, append=len(self))

    @cached_property
    def glued(self) -> Mask:
        return np.asarray(~self.first & (self.starts == np.roll(self.ends, 1)))

    @cached_property
    def suffixed(self) -> Mask:
        return self.endings > 0

    @cached_property
    def guesses(self) -> list[Guesses]:
        return [guesses for guesses in self.vocabulary.language.guess(self) if len(guesses.first)]

    def test(self, holds: Callable[[Word], bool]) -> Mask:
        return self.vocabulary.answers(holds, np.bool_).take(self.ids)

    def number(self, value: Callable[[Word], int]) -> Indices:
        return self.vocabulary.answers(value, np.int8).take(self.ids)

    def hashed(self, value: Callable[[Word], str]) -> Hashes:
        """The hash of the value of each of the `distinct` words."""
        return self.vocabulary.hashed(value).take(self.distinct)

    def texts_of(self, tokens: Indices) -> list[int]:
        """The number of the text that holds each of these tokens."""
        return list((np.searchsorted(self.limits, tokens, "right") - 1).tolist())

    def places(self, first: Indices, stop: Indices) -> Iterator[tuple[int, int, int]]:
        """For each stretch of tokens: the number of its text, and its start and end there."""
        return zip(self.texts_of(first), self.starts[first].tolist(), self.ends[stop - 1].tolist(), strict=True)

    def beyond(self, offset: int) -> Indices:
        """The tokens from which this offset leads out of the segment."""
        if offset not in self._beyond:
            counts = np.minimum(self.lengths, abs(offset))
            self._beyond[offset] = runs(self.openers if offset < 0 else self.openers + self.lengths - counts, counts)
        return self._beyond[offset]

    def shifted(self, values: NDArray[Any], offset: int) -> NDArray[Any]:
        moved = np.roll(values, -offset)
        moved[self.beyond(offset)] = 0
        return moved

    def matches(self, gazetteer: Gazetteer) -> Matches:
        if gazetteer not in self._lists:
            self._lists[gazetteer] = NameList(self.vocabulary.language, gazetteer.entries)
        if gazetteer not in self._matches:
            stems = self.hashed(STEM) if gazetteer.inflected else None
            self._matches[gazetteer] = self._lists[gazetteer].matches(self.hashed(KEY), stems, self.local, self.first)
        return self._matches[gazetteer]
