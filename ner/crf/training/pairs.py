"""The products of training, over just the (attribute, label) pairs that have weights."""

import numpy as np
from scipy import sparse

from ner.crf.features.attributes import Matrix
from ner.crf.language import Reals

#: Most attributes occur with one label or two. Taking those pair by pair leaves a dense table small enough to cache.
_FEW = 2


class Pairs:
    """The pairs that occur in `chosen` (tokens, labels). Pair `i` is at `places[i]` in (attributes, labels), flat."""

    def __init__(self, matrix: Matrix, chosen: Reals) -> None:
        self._windows = matrix.windows
        self._labels = size = chosen.shape[1]
        owners = sparse.vstack([matrix.words, matrix.tokens], "csr").tocsc()  # (words and tokens, attributes)
        places = np.flatnonzero((owners.T @ self._by_owner(chosen)).ravel() != 0)
        attributes, labels = np.divmod(places, size)
        is_wide = np.bincount(attributes, minlength=owners.shape[1]) > _FEW
        wide = is_wide[attributes]
        self.places = np.append(places[wide], places[~wide])

        self._wide = owners[:, np.flatnonzero(is_wide)]
        self._wide_places = (np.cumsum(is_wide) - 1)[attributes[wide]] * size + labels[wide]
        narrow = owners[:, attributes[~wide]]
        shape = owners.shape[0] * size, narrow.shape[1]
        kind = np.int32 if shape[0] < 2**31 else np.int64
        cells = narrow.indices.astype(kind) * size + np.repeat(labels[~wide].astype(kind), np.diff(narrow.indptr))
        self._narrow = sparse.csc_array((narrow.data, cells, narrow.indptr), shape)

    def scores(self, weights: Reals) -> Reals:
        """(pairs) → (tokens, labels)"""
        table = np.zeros((self._wide.shape[1], self._labels), np.float32)
        table.ravel()[self._wide_places] = weights[: len(self._wide_places)]
        by_owner = self._wide @ table
        by_owner += (self._narrow @ weights[len(self._wide_places) :]).reshape(by_owner.shape)
        scores: Reals = self._windows @ by_owner[: self._windows.shape[1]]
        scores += by_owner[self._windows.shape[1] :]
        return scores

    def sums(self, values: Reals) -> Reals:
        """(tokens, labels) → (pairs)"""
        by_owner = self._by_owner(values)
        return np.append((self._wide.T @ by_owner).take(self._wide_places), self._narrow.T @ by_owner.ravel())

    def _by_owner(self, values: Reals) -> Reals:
        return np.concatenate([self._windows.T @ values, values])
