"""Counts kept under 64-bit hashes, which mean the same in every process and need no vocabulary."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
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


def positions(known: Keys, wanted: Keys) -> Ints:
    """Where each wanted key is among the sorted known ones, or `len(known)` if it is not."""
    if not len(known):
        return np.zeros(wanted.shape, np.intp)
    at = np.searchsorted(known, wanted)
    return np.where(known.take(at, mode="clip") == wanted, at, len(known))


@dataclass(frozen=True)
class Tally:
    """`counts` ends with an extra 0, which is the count of every key that is not among the sorted `keys`."""

    keys: Keys = field(default_factory=lambda: np.zeros(0, np.uint64))
    counts: Floats = field(default_factory=lambda: np.zeros(1, np.float32))

    @classmethod
    def of(cls, occurrences: Iterable[Keys], least: int = 1) -> "Tally":
        keys, counts = np.unique(np.concatenate([np.zeros(0, np.uint64), *occurrences]), return_counts=True)
        return cls(keys[counts >= least], np.append(counts[counts >= least], 0).astype(np.float32))

    def __getitem__(self, keys: Keys) -> Floats:
        return self.counts[positions(self.keys, keys)]

    def arrays(self, name: str) -> Arrays:
        return {f"{name}.keys": self.keys, f"{name}.counts": self.counts}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "Tally":
        return cls(arrays[f"{name}.keys"], arrays[f"{name}.counts"])
