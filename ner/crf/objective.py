"""CRFsuite's training objective, in NumPy: the negative log-likelihood plus `penalty` times the squared weights."""

from dataclasses import replace

import numpy as np

from ner.crf.features import Attributes
from ner.crf.labels import label_count
from ner.crf.language import Indices, Reals
from ner.crf.lattice import Lattice, Packing
from ner.crf.weights import Weights


class Objective:
    """A function of one vector: the weight of each (attribute, label) pair that occurs, then of every transition.

    With a `parent`, the vector is the difference from its weights, so the penalty holds the model near the parent.
    """

    def __init__(
        self,
        attributes: Attributes,
        lengths: Indices,
        labels: Indices,
        types: tuple[str, ...],
        penalty: float,
        parent: Weights | None = None,
    ) -> None:
        self.lengths, self.labels, self.penalty = lengths, labels, penalty
        self.packing = Packing(lengths)
        self._parent = parent
        index = attributes.index()
        #: Its rows are packed.
        self.matrix = attributes.matrix(index, self.packing)
        size = label_count(len(types))
        self._gold = np.arange(len(labels)) * size + labels[self.packing.tokens]
        chosen = np.zeros((len(labels), size), np.float32)
        chosen.put(self._gold, 1)
        states = self.matrix.sums(chosen)
        self._places = np.flatnonzero(states.ravel() != 0)
        states.put(self._places, 0)
        follows = np.ones(len(labels), bool)
        follows[np.cumsum(lengths) - lengths] = False
        pairs = (np.roll(labels, 1) * size + labels)[follows]
        self._transitions = np.bincount(pairs, minlength=size**2).reshape(size, size).astype(np.float32)

        met = np.bincount(labels, minlength=size) > 0
        self._blank = Weights(types, index, states, np.zeros((size, size), np.float32), met)
        self._base = parent.carried(types, index) if parent else None
        self._base_scores = self.matrix.scores(self._base.states) if self._base else None
        self._unmet = ~(met | self._base.met) if self._base else ~met
        self._unmet[0] = False
        self.shape = len(index), size
        self.size = len(self._places) + size**2

    def vector(self, weights: Weights) -> Reals:
        """What other weights have for this objective's pairs. The rest, such as an unlearnt word's, are dropped."""
        carried = weights.carried(self._blank.types, self._blank.index)
        vector = self.flat(carried.states, carried.transitions)
        return vector - self.flat(self._base.states, self._base.transitions) if self._base else vector

    def weights(self, vector: Reals) -> Weights:
        own = self._unpacked(vector)
        return own + self._parent if self._parent else replace(own, states=own.states.copy())

    def __call__(self, vector: Reals) -> tuple[float, Reals]:
        """The value and the gradient."""
        weights = self._unpacked(vector)
        scores, transitions = self.matrix.scores(weights.states), weights.transitions
        if self._base and self._base_scores is not None:
            scores += self._base_scores
            transitions = transitions + self._base.transitions
        scores[:, self._unmet] = -np.inf
        gold = scores.take(self._gold).sum(dtype=np.float64) + (transitions * self._transitions).sum(dtype=np.float64)
        lattice = Lattice(self.packing, scores, transitions)
        self._errors = errors = lattice.marginals
        errors.ravel()[self._gold] -= 1
        gradient = self.flat(self.matrix.sums(errors), lattice.transitions() - self._transitions)
        gradient += 2 * self.penalty * vector
        return lattice.log_partition - float(gold) + self.penalty * float(vector @ vector), gradient

    def curvature(self) -> Reals:
        """An estimate of the Hessian's diagonal at the vector last given: how far the labels there are in doubt."""
        doubts = np.abs(self._errors)
        totals = doubts.sum(axis=0)
        pairs = np.minimum(np.minimum.outer(totals, totals), self._transitions + 1)
        return self.flat(self.matrix.sums(doubts), pairs) + np.float32(2 * self.penalty)

    def flat(self, states: Reals, transitions: Reals) -> Reals:
        return np.append(states.take(self._places), transitions)

    def _unpacked(self, vector: Reals) -> Weights:
        """Its states are overwritten by the next call."""
        self._blank.states.ravel()[self._places] = vector[: len(self._places)]
        return replace(self._blank, transitions=vector[len(self._places) :].reshape(self._transitions.shape))
