"""The matrix products of training, restricted to the (attribute, label) pairs that have weights."""

import numpy as np
from scipy import sparse

from ner.crf.features.attributes import FeatureMatrix
from ner.crf.language import Reals

#: Most attributes occur with one label or two. Taking those pair by pair leaves a dense table small enough to cache.
_FEW = 2


class Pairs:
    """The pairs in one-hot `gold` (tokens, labels). Pair `i` is at `places[i]` in (attributes, labels), flat."""

    def __init__(self, matrix: FeatureMatrix, gold: Reals) -> None:
        self._windows = matrix.windows
        self._labels = size = gold.shape[1]
        stacked = sparse.vstack([matrix.words, matrix.tokens], "csr").tocsc()  # (words and tokens, attributes)
        places = np.flatnonzero((stacked.T @ self._by_row(gold)).ravel() != 0)
        attributes, labels = np.divmod(places, size)
        is_wide = np.bincount(attributes, minlength=stacked.shape[1]) > _FEW
        wide = is_wide[attributes]
        self.places = np.append(places[wide], places[~wide])

        self._wide = stacked[:, np.flatnonzero(is_wide)]
        self._wide_places = (np.cumsum(is_wide) - 1)[attributes[wide]] * size + labels[wide]
        narrow = stacked[:, attributes[~wide]]
        shape = stacked.shape[0] * size, narrow.shape[1]
        kind = np.int32 if shape[0] < 2**31 else np.int64
        cells = narrow.indices.astype(kind) * size + np.repeat(labels[~wide].astype(kind), np.diff(narrow.indptr))
        self._narrow = sparse.csc_array((narrow.data, cells, narrow.indptr), shape)

    def scores(self, weights: Reals) -> Reals:
        """(pairs) → (tokens, labels)"""
        table = np.zeros((self._wide.shape[1], self._labels), np.float32)
        table.ravel()[self._wide_places] = weights[: len(self._wide_places)]
        by_row = self._wide @ table
        by_row += (self._narrow @ weights[len(self._wide_places) :]).reshape(by_row.shape)
        scores: Reals = self._windows @ by_row[: self._windows.shape[1]]
        scores += by_row[self._windows.shape[1] :]
        return scores

    def sums(self, values: Reals) -> Reals:
        """(tokens, labels) → (pairs)"""
        by_row = self._by_row(values)
        return np.append((self._wide.T @ by_row).take(self._wide_places), self._narrow.T @ by_row.ravel())

    def _by_row(self, values: Reals) -> Reals:
        return np.concatenate([self._windows.T @ values, values])
