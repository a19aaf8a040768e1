"""The weights of (attribute, label) pairs, in a fifth of the memory of a full table."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ner.crf.language import Indices, Reals

_ROWS_AT_ONCE = 200_000


@dataclass(frozen=True)
class States:
    """An (attributes, labels) matrix whose row `i` is `factors[i] * table[rows[i]]`.

    Most attributes have a weight for one label only. They share the rows of an identity matrix, so products come out
    exactly as with the full table.
    """

    rows: Indices
    factors: Reals
    table: Reals

    @staticmethod
    def of(shape: tuple[int, int], places: Indices, weights: Reals) -> "States":
        """From the weights at distinct `places` of the flattened matrix."""
        size = shape[1]
        attributes, labels = np.divmod(places.astype(_index_type(shape), copy=False), size)
        is_wide = np.bincount(attributes, minlength=shape[0]) > 1
        rows, factors = np.zeros(shape[0], np.int32), np.zeros(shape[0], np.float32)
        rows[attributes], factors[attributes] = labels, weights
        wide, pairs = np.flatnonzero(is_wide), np.flatnonzero(is_wide[attributes])
        rows[wide], factors[wide] = size + np.arange(len(wide)), 1
        table = np.eye(size + len(wide), size, dtype=np.float32)
        table[rows[attributes[pairs]], labels[pairs]] = weights[pairs]
        return States(rows, factors, table)

    def __add__(self, other: "States") -> "States":
        rows = np.where(other.factors != 0, other.rows + len(self.table), self.rows)
        factors = self.factors + other.factors
        shared = np.flatnonzero((self.factors != 0) & (other.factors != 0))
        one, two = (each.table[each.rows[shared]] * each.factors[shared, None] for each in (self, other))
        rows[shared], factors[shared] = len(self.table) + len(other.table) + np.arange(len(shared)), 1
        return States(rows, factors, np.concatenate([self.table, other.table, one + two]))

    def flattened(self) -> tuple[Indices, Reals]:
        """What `of` takes: the places of the weights that are not zero, in order, and those weights."""
        table, size = sparse.csr_array(self.table), self.table.shape[1]
        places, weights, kind = [], [], _index_type((len(self.rows), size))
        for first in range(0, len(self.rows), _ROWS_AT_ONCE):
            part = table[self.rows[first : first + _ROWS_AT_ONCE]]
            part.data *= np.repeat(self.factors[first : first + _ROWS_AT_ONCE], np.diff(part.indptr))
            part.eliminate_zeros()
            places.append(places_of(part).astype(kind) + first * size)
            weights.append(part.data)
        return np.concatenate(places), np.concatenate(weights)

    def take(self, places: Indices) -> Reals:
        """The weights at these places of the flattened matrix."""
        size = self.table.shape[1]
        attributes = places // size
        weights: Reals = self.table.take(places + (self.rows.take(attributes) - attributes) * size)
        weights *= self.factors.take(attributes)
        return weights

    def reindexed(self, attributes: Indices, labels: Indices) -> "States":
        """These rows and columns. One of -1 is all zeros."""
        is_relabelled = not np.array_equal(labels, np.arange(self.table.shape[1]))
        table = np.ascontiguousarray(self.table[:, labels] * (labels >= 0)) if is_relabelled else self.table
        return States(self.rows.take(attributes), self.factors.take(attributes) * (attributes >= 0), table)

    def scores(self, counts: sparse.csr_array) -> Reals:
        """(anything, attributes) → (anything, labels)"""
        values = counts.data * self.factors.take(counts.indices), self.rows.take(counts.indices), counts.indptr
        scores: Reals = sparse.csr_array(values, (counts.shape[0], len(self.table))) @ self.table
        return scores


def places_of(matrix: sparse.csr_array) -> Indices:
    """Where each stored value stands in the flattened matrix."""
    starts = np.arange(matrix.shape[0], dtype=_index_type(matrix.shape)) * matrix.shape[1]
    places: Indices = np.repeat(starts, np.diff(matrix.indptr))
    places += matrix.indices
    return places


def _index_type(shape: tuple[int, int]) -> type:
    return np.int32 if shape[0] * shape[1] < 2**31 else np.int64
