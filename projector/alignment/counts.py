"""Counts kept under 64-bit hashes, which mean the same in every process and need no vocabulary."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ner.crf.hashing import Hashes, Index
from projector.arrays import Arrays, Floats


@dataclass(frozen=True)
class HashCounts:
    """`counts` ends with an extra 0, which is the count of every key that is not among the sorted `keys`."""

    keys: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))
    counts: Floats = field(default_factory=lambda: np.zeros(1, np.float32))

    @classmethod
    def of(cls, occurrences: Iterable[Hashes], least: int = 1) -> "HashCounts":
        keys, counts = np.unique(np.concatenate([np.zeros(0, np.uint64), *occurrences]), return_counts=True)
        return cls(keys[counts >= least], np.append(counts[counts >= least], 0).astype(np.float32))

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)

    def __getitem__(self, keys: Hashes) -> Floats:
        return self.counts.take(self._index.find(keys.ravel())).reshape(keys.shape)

    def arrays(self, name: str) -> Arrays:
        return {f"{name}.keys": self.keys, f"{name}.counts": self.counts}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "HashCounts":
        return cls(arrays[f"{name}.keys"], arrays[f"{name}.counts"])
