"""The matrix products of training, restricted to the (attribute, label) pairs that have weights."""

import numpy as np
from scipy import sparse

from ner.crf.features.attributes import FeatureMatrix
from ner.crf.inference.states import places_of
from ner.crf.language import Indices, Reals
from ner.runtime.cores import both

#: Most attributes occur with one label or two. Taking those pair by pair leaves a dense table small enough to cache.
_FEW = 2


class Pairs:
    """The pairs that occur, given each row's `gold` label. Pair `i` is at `places[i]` in (attributes, labels), flat.

    Each product is made in two parts at once, none of which share a sum, so the result is that of one thread.
    """

    def __init__(self, matrix: FeatureMatrix, gold: Indices, size: int) -> None:
        windows, self._labels = matrix.windows, size
        self._words = windows.shape[1]
        self._token_halves = windows[: len(gold) // 2], windows[len(gold) // 2 :]
        self._word_halves = windows[:, : self._words // 2].T, windows[:, self._words // 2 :].T
        stacked = sparse.vstack([matrix.words, matrix.tokens], "csr").tocsc()  # (words and tokens, attributes)
        pointers = np.arange(len(gold) + 1, dtype=np.int32)
        one_hot = sparse.csr_array((np.ones(len(gold), np.float32), gold.astype(np.int32), pointers), (len(gold), size))
        places = np.sort(places_of(stacked.T @ sparse.vstack([(windows.T @ one_hot).tocsr(), one_hot], "csr")))
        attributes, labels = (places // size).astype(np.int32), (places % size).astype(np.int32)
        is_wide = np.bincount(attributes, minlength=stacked.shape[1]) > _FEW
        wide = is_wide[attributes]
        self.places = np.append(places[wide], places[~wide])
        del places

        self._wide = stacked[:, np.flatnonzero(is_wide)]
        self._wide_places = (np.cumsum(is_wide) - 1)[attributes[wide]] * size + labels[wide]
        narrow = stacked[:, attributes[~wide]]
        shape = stacked.shape[0] * size, narrow.shape[1]
        del stacked
        cells = narrow.indices.astype(np.int32 if shape[0] < 2**31 else np.int64, copy=False)
        cells *= size
        cells += np.repeat(labels[~wide], np.diff(narrow.indptr))
        self._narrow = sparse.csc_array((narrow.data, cells, narrow.indptr), shape)

    def scores(self, weights: Reals) -> Reals:
        """(pairs) → (tokens, labels)"""
        table = np.zeros((self._wide.shape[1], self._labels), np.float32)
        table.ravel()[self._wide_places] = weights[: len(self._wide_places)]
        by_row, narrow = both(lambda: self._wide @ table, lambda: self._narrow @ weights[len(self._wide_places) :])
        by_row += narrow.reshape(by_row.shape)
        del narrow
        (first, second), of_words = self._token_halves, by_row[: self._words]
        scores: Reals = np.concatenate(both(lambda: first @ of_words, lambda: second @ of_words))
        scores += by_row[self._words :]
        return scores

    def sums(self, values: Reals) -> Reals:
        """(tokens, labels) → (pairs)"""
        first, second = self._word_halves
        by_row = np.concatenate([*both(lambda: first @ values, lambda: second @ values), values])
        return np.append(
            *both(lambda: (self._wide.T @ by_row).take(self._wide_places), lambda: self._narrow.T @ by_row.ravel())
        )
