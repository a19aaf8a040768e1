"""The tokens of many texts, concatenated, so that NumPy does the per-token work."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ner.crf.features.phrases import GazetteerIndex
from ner.crf.hashing import Hashes, runs
from ner.crf.language import Gazetteer, Indices, Mask, Matches, RuleMatches, Word
from ner.crf.vocabulary import KEY, STEM, EncodedTokens, Vocabulary

#: Decoding takes about 500 bytes a token.
_LARGEST = 150_000


class Batch:
    """Implements `Tokens`. Text `i` has the tokens from `limits[i]` up to `limits[i + 1]`."""

    def __init__(
        self, vocabulary: Vocabulary, lists: dict[Gazetteer, GazetteerIndex], encoded: EncodedTokens, limits: Indices
    ) -> None:
        self.vocabulary = vocabulary
        self.words = vocabulary.words
        self.ids, self.starts, self.ends, self.first, self.endings = self._encoded = encoded
        self.limits = limits
        self._lists = lists
        self._matches: dict[Gazetteer, Matches] = {}
        self._near_edge: dict[int, Indices] = {}
        present = np.zeros(len(self.words), bool)
        present[0] = present[self.ids] = True
        #: The words of this batch, starting with `EDGE`. Token `i` is word `distinct[local[i]]`.
        self.distinct = np.flatnonzero(present)
        self.local: Indices = (np.cumsum(present, dtype=np.int32) - 1).take(self.ids)

    @classmethod
    def join(
        cls, vocabulary: Vocabulary, lists: dict[Gazetteer, GazetteerIndex], texts: Sequence[EncodedTokens]
    ) -> "Batch":
        limits = np.cumsum([0, *(len(text.ids) for text in texts)])
        return cls(vocabulary, lists, EncodedTokens._make(map(np.concatenate, zip(*texts, strict=True))), limits)

    def parts(self) -> Iterator["Batch"]:
        """The batch itself, or if it is huge, runs of whole segments. Each part has all the texts, some empty."""
        if len(self) <= _LARGEST:
            yield from [self] if len(self) else []
            return
        cuts = self.segment_starts[np.searchsorted(self.segment_starts, np.arange(0, len(self), _LARGEST), "right") - 1]
        for first, stop in pairwise([*cuts.tolist(), len(self)]):
            limits = self.limits.clip(first, stop) - first
            yield Batch(self.vocabulary, self._lists, self._encoded.take(slice(first, stop)), limits)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def segment_starts(self) -> Indices:
        """The first token of each segment."""
        return np.flatnonzero(self.first)

    @cached_property
    def lengths(self) -> Indices:
        return np.diff(self.segment_starts, append=len(self))

    @cached_property
    def no_space_before(self) -> Mask:
        return np.asarray(~self.first & (self.starts == np.roll(self.ends, 1)))

    @cached_property
    def suffixed(self) -> Mask:
        return self.endings > 0

    @cached_property
    def rule_matches(self) -> list[RuleMatches]:
        return [rule_matches for rule_matches in self.vocabulary.language.match_rules(self) if len(rule_matches.first)]

    def word_mask(self, holds: Callable[[Word], bool]) -> Mask:
        return self.vocabulary.values_of(holds, np.bool_, self.distinct).take(self.local)

    def word_codes(self, value: Callable[[Word], int]) -> Indices:
        return self.vocabulary.values_of(value, np.int32, self.distinct).take(self.local)

    def hashed(self, value: Callable[[Word], str]) -> Hashes:
        """The hash of the value of each of the `distinct` words."""
        return self.vocabulary.hashed(value, self.distinct)

    def texts_of(self, tokens: Indices) -> list[int]:
        """The number of the text that holds each of these tokens."""
        return list((np.searchsorted(self.limits, tokens, "right") - 1).tolist())

    def character_spans(self, first: Indices, stop: Indices) -> Iterator[tuple[int, int, int]]:
        """For each span of tokens: the number of its text, and its start and end there."""
        return zip(self.texts_of(first), self.starts[first].tolist(), self.ends[stop - 1].tolist(), strict=True)

    def near_edge(self, offset: int) -> Indices:
        """The tokens from which this offset leads out of the segment."""
        if offset not in self._near_edge:
            counts = np.minimum(self.lengths, abs(offset))
            self._near_edge[offset] = runs(
                self.segment_starts if offset < 0 else self.segment_starts + self.lengths - counts, counts
            )
        return self._near_edge[offset]

    def shifted(self, values: NDArray[Any], offset: int) -> NDArray[Any]:
        moved = np.roll(values, -offset)
        moved[self.near_edge(offset)] = 0
        return moved

    def matches(self, gazetteer: Gazetteer) -> Matches:
        if gazetteer not in self._lists:
            self._lists[gazetteer] = GazetteerIndex(self.vocabulary.language, gazetteer.entries)
        if gazetteer not in self._matches:
            stems = self.hashed(STEM) if gazetteer.inflected else None
            self._matches[gazetteer] = self._lists[gazetteer].matches(self.hashed(KEY), stems, self.local, self.first)
        return self._matches[gazetteer]
