"""Counts kept under 64-bit hashes, which mean the same in every process and need no vocabulary."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Floats = NDArray[np.float32]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Arrays = Mapping[str, NDArray[Any]]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hashes(strings: Iterable[str]) -> Keys:
    digests = b"".join([blake2b(string.encode(errors="replace"), digest_size=8).digest() for string in strings])
    return np.frombuffer(digests, "<u8")


def joined(first: Keys, second: Keys) -> Keys:
    """The key of an ordered pair. A first key of 0 stands for nothing."""
    return (first ^ (first >> np.uint64(29))) * _MULTIPLIER + second


class Index:
    """Finds keys among sorted ones. Hashes are spread evenly, so a key's top bits lead almost straight to it."""

    def __init__(self, keys: Keys) -> None:
        bits = len(keys).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        self._keys = np.append(keys, ~np.uint64(0))
        sizes = np.bincount((keys >> self._shift).astype(np.intp), minlength=1 << bits)
        self._firsts = (sizes.cumsum() - sizes).astype(np.int32)

    def __getitem__(self, wanted: Keys) -> Ints:
        """Each key's place, or the number of keys if it is not among them."""
        flat = wanted.ravel()
        at = self._firsts.take((flat >> self._shift).view(np.intp)).astype(np.intp)
        found = self._keys.take(at)
        short = np.flatnonzero(found < flat)
        while len(short):
            at[short] += 1
            found[short] = self._keys.take(at[short])
            short = short[found[short] < flat[short]]
        return np.where(found == flat, at, len(self._keys) - 1).reshape(wanted.shape)


@dataclass(frozen=True)
class Tally:
    """`counts` ends with an extra 0, which is the count of every key that is not among the sorted `keys`."""

    keys: Keys = field(default_factory=lambda: np.zeros(0, np.uint64))
    counts: Floats = field(default_factory=lambda: np.zeros(1, np.float32))

    @classmethod
    def of(cls, occurrences: Iterable[Keys], least: int = 1) -> "Tally":
        keys, counts = np.unique(np.concatenate([np.zeros(0, np.uint64), *occurrences]), return_counts=True)
        return cls(keys[counts >= least], np.append(counts[counts >= least], 0).astype(np.float32))

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)

    def __getitem__(self, keys: Keys) -> Floats:
        return self.counts.take(self._index[keys])

    def arrays(self, name: str) -> Arrays:
        return {f"{name}.keys": self.keys, f"{name}.counts": self.counts}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "Tally":
        return cls(arrays[f"{name}.keys"], arrays[f"{name}.counts"])
