"""CRFsuite's training objective, in NumPy: the negative log-likelihood plus `l2_penalty` times the squared weights."""

import numpy as np

from ner.crf.features.attributes import FeatureMatrix
from ner.crf.hashing import Index
from ner.crf.inference.lattice import Lattice, Packing
from ner.crf.inference.states import States
from ner.crf.labels import label_count
from ner.crf.language import Indices, Reals
from ner.crf.training.pairs import Pairs
from ner.crf.weights import MOST_OCCURRENCES, Weights

#: In an update, an attribute that has occurred this often has four times the penalty of a new one.
_RARE = 20


class Objective:
    """A function of one vector: the weight of each (attribute, label) pair that occurs, then of every transition.

    The matrix has the rows of `packing` and the columns of `index`; `labels` are in text order. With a `parent`, the
    vector is the difference from its weights, so the penalty holds the model near the parent.

    In an `update`, the parent's training data is not at hand. A penalty that grows with how often an attribute occurs
    there stands in for it, as in a diagonal Laplace approximation, so only the weights of rare attributes move much.
    """

    def __init__(
        self,
        matrix: FeatureMatrix,
        index: Index,
        packing: Packing,
        labels: Indices,
        types: tuple[str, ...],
        l2_penalty: float,
        parent: Weights | None,
        *,
        update: bool = False,
    ) -> None:
        self.matrix, self.packing, self.labels, self.l2_penalty = matrix, packing, labels, l2_penalty
        self._index, self._types, self._parent = index, types, parent
        size = label_count(len(types))
        self.shape = len(index), size
        self._gold = np.arange(len(labels)) * size + labels[packing.tokens]
        self._pairs = Pairs(matrix, labels[packing.tokens], size)
        self.size = len(self._pairs.places) + size**2
        label_pairs = (np.roll(labels, 1) * size + labels)[packing.rows >= packing.opening.stop]
        self._transitions = np.bincount(label_pairs, minlength=size**2).reshape(size, size).astype(np.float32)
        self._seen_labels = np.bincount(labels, minlength=size) > 0
        self._seen_labels[0] = True
        #: The parent's vector, and its scores, which include pairs that do not occur here.
        self._base = np.zeros(self.size, np.float32)
        self._base_scores: Reals | None = None
        self._occurrences = np.minimum(matrix.occurrences(), MOST_OCCURRENCES).astype(np.uint8)
        self._penalties: Reals | np.float32 = np.float32(l2_penalty)
        if parent:
            base = parent.reindexed(types, index)
            self._base, self._base_scores = self.flatten(base.states, base.transitions), matrix.scores(base.states)
            self._seen_labels |= base.seen_labels
            if update:
                counts = np.append(base.occurrences[self._pairs.places // size], np.full(size**2, MOST_OCCURRENCES))
                self._penalties = (l2_penalty * (1 + counts / _RARE) ** 2).astype(np.float32)

    def flatten(self, states: Reals | States, transitions: Reals) -> Reals:
        return np.append(states.take(self._pairs.places), transitions)

    def vector(self, weights: Weights) -> Reals:
        """What other weights have for this objective's pairs. The rest, such as an unlearnt word's, are dropped."""
        reindexed = weights.reindexed(self._types, self._index)
        return self.flatten(reindexed.states, reindexed.transitions) - self._base

    def weights(self, vector: Reals) -> Weights:
        of_pairs, transitions = self._split(vector)
        states = States.of(self.shape, self._pairs.places, of_pairs)
        own = Weights(self._types, self._index, states, transitions, self._seen_labels, self._occurrences)
        return own + self._parent if self._parent else own

    def __call__(self, vector: Reals) -> tuple[float, Reals]:
        """The value and the gradient."""
        of_pairs, transitions = self._split(vector)
        self._errors = np.zeros(0, np.float32)  # Frees the last ones.
        scores, transitions = self._pairs.scores(of_pairs), transitions + self._split(self._base)[1]
        if self._base_scores is not None:
            scores += self._base_scores
        scores[:, ~self._seen_labels] = -np.inf
        gold = scores.take(self._gold).sum(dtype=np.float64) + (transitions * self._transitions).sum(dtype=np.float64)
        lattice = Lattice(self.packing, scores, transitions)
        self._errors = errors = lattice.marginals
        errors.ravel()[self._gold] -= 1
        log_partition, transition_errors = lattice.log_partition, lattice.transitions() - self._transitions
        del lattice, scores
        gradient = np.append(self._pairs.sums(errors), transition_errors)
        shrinkage = 2 * self._penalties * vector
        gradient += shrinkage
        return log_partition - float(gold) + float(shrinkage @ vector) / 2, gradient

    def curvature(self) -> Reals:
        """An estimate of the Hessian's diagonal at the vector last given: the uncertainty of the labels there."""
        uncertainty = np.abs(self._errors)
        totals = uncertainty.sum(axis=0)
        label_pairs = np.minimum(np.minimum.outer(totals, totals), self._transitions + 1)
        return np.append(self._pairs.sums(uncertainty), label_pairs) + 2 * self._penalties

    def _split(self, vector: Reals) -> tuple[Reals, Reals]:
        pairs = len(self._pairs.places)
        return vector[:pairs], vector[pairs:].reshape(self._transitions.shape)
