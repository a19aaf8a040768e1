"""Features are identified by 64-bit hashes, so that whole arrays of them are combined and looked up at once.

The hashes are part of the model format: they are the same on every machine and must not change.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ner.crf.language import Indices

#: 0 stands for no value.
Hashes = NDArray[np.uint64]


def scramble(numbers: NDArray[Any]) -> Hashes:
    """The finaliser of SplitMix64: one to one, and 0 stays 0."""
    bits = numbers.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    return bits


def chain(before: Hashes, after: Hashes) -> Hashes:
    """The hash of one value followed by another. Where nothing is before it, a value keeps its hash."""
    return before * np.uint64(0x9E3779B97F4A7C15) + after


def runs(starts: Indices, lengths: Indices) -> Indices:
    """The ranges with these starts and lengths, end to end."""
    ends = np.cumsum(lengths)
    shifts: Indices = np.repeat(starts - ends + lengths, lengths)
    return shifts + np.arange(len(shifts))


def hashes(strings: Sequence[str]) -> Hashes:
    """Each string's hash, from the sum of its letters, each times a random factor for its place."""
    lengths = np.fromiter(map(len, strings), np.intp, len(strings))
    letters = np.frombuffer("".join(strings).encode("utf-32-le", "surrogatepass"), "<u4")
    sums = np.zeros(len(letters) + 1, np.uint64)
    np.cumsum(_factors(lengths.max(initial=0)).take(runs(np.zeros_like(lengths), lengths)) * letters, out=sums[1:])
    ends = np.cumsum(lengths)
    return scramble(sums[ends] - sums[ends - lengths])


def row_hashes(letters: NDArray[np.uint32]) -> Hashes:
    """The same for strings that are rows of code points, padded with zeros."""
    return scramble(letters @ _factors(letters.shape[1]))


def _factors(places: int) -> Hashes:
    return scramble(np.arange(1, places + 1))


@cache
def hash_of(name: str) -> np.uint64:
    return np.uint64(hashes([name])[0])


def distinct(keys: Hashes) -> Hashes:
    """As `np.unique`, whose hash table is several times slower than sorting."""
    ordered = np.sort(keys)
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])


class Index:
    """Numbers the distinct hashes that it is given, in ascending order."""

    def __init__(self, keys: Hashes) -> None:
        padded = np.append(keys, np.uint64(2**64 - 1))
        self._padded = padded if (padded[:-1] < padded[1:]).all() else distinct(padded)
        del padded
        self.keys = self._padded[:-1]
        # Hashes are uniform, so their top bits say where to start looking: several times quicker than bisection.
        bits = len(self._padded).bit_length()
        self._shift = np.uint64(64 - bits)
        self._starts = np.zeros((1 << bits) + 1, np.int32)
        np.add.at(self._starts[1:], (self.keys >> self._shift).view(np.int64), np.int32(1))
        np.cumsum(self._starts, out=self._starts)

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: Hashes) -> Indices:
        """The number of each key, or -1."""
        places, there = self._seek(keys)
        places[there != keys] = -1
        return places

    def held(self, keys: Hashes) -> tuple[Indices, Indices]:
        """Which of the keys it holds, and their numbers."""
        places, there = self._seek(keys)
        which = np.flatnonzero(there == keys)
        return which, places.take(which)

    def _seek(self, keys: Hashes) -> tuple[Indices, Hashes]:
        """The number and the value of the first hash that is not below each key."""
        places = self._starts.take((keys >> self._shift).view(np.int64))
        there = self._padded.take(places)
        early = np.flatnonzero(there < keys)
        while len(early):
            places[early] = later = places[early] + 1
            there[early] = found = self._padded.take(later)
            early = early[found < keys[early]]
        return places, there
