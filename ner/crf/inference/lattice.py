"""Forward–backward over many segments at once.

Rows are packed by step: first token 0 of every segment, longest segment first, then token 1 of those that have one, and
so on. Each step is then one matrix product over adjacent rows. The recursions are the scaled ones of Rabiner (1989),
"A tutorial on hidden Markov models", section V.A.
"""

from itertools import pairwise

import numpy as np

from ner.crf.features.phrases import TokenSpans
from ner.crf.hashing import runs
from ner.crf.labels import BEGIN, INSIDE, LAST, UNIT
from ner.crf.language import Indices, Reals

#: Scores are held within this of the outside label's, so that their exponentials multiply safely in 32 bits.
_RANGE = 35


class Packing:
    """Token `i` is in row `rows[i]`, and row `j` holds token `tokens[j]`."""

    def __init__(self, lengths: Indices) -> None:
        self.lengths = lengths
        widths = np.cumsum(np.bincount(lengths)[:0:-1])[::-1]
        starts = np.append(0, np.cumsum(widths))
        ranks = np.empty(len(lengths), np.intp)
        ranks[np.argsort(-lengths, kind="stable")] = np.arange(len(lengths))
        self.rows = starts[runs(np.zeros_like(lengths), lengths)] + np.repeat(ranks, lengths)
        self.tokens = np.empty_like(self.rows)
        self.tokens[self.rows] = np.arange(len(self.rows))
        self.opening = slice(0, len(lengths))
        #: For each later step, the rows that lead into it and its own.
        self.steps = [
            (slice(before, before + stop - start), slice(start, stop))
            for (before, start), (_, stop) in pairwise(pairwise(starts.tolist()))
        ]


class Lattice:
    """The distribution over labellings, from packed `scores` (rows, labels), which it consumes, and `transitions`."""

    def __init__(self, packing: Packing, scores: Reals, transitions: Reals) -> None:
        self._packing = packing
        self._transition_factors = factors = np.exp(transitions)
        outside = scores[:, :1].copy()
        scores -= outside
        self._emissions = emissions = np.exp(np.clip(scores, -_RANGE, _RANGE, out=scores), out=scores)
        self._forward = forward = np.empty_like(emissions)
        self._backward = backward = np.ones_like(emissions)
        scales = np.empty((len(emissions), 1), np.float32)
        ones = np.ones((len(factors), 1), np.float32)
        for before, rows in [(None, packing.opening), *packing.steps]:
            here = forward[rows]
            if before:
                np.matmul(forward[before], factors, out=here)
                here *= emissions[rows]
            else:
                here[:] = emissions[rows]
            here /= np.matmul(here, ones, out=scales[rows])
        emissions /= scales
        reverse = factors.T.copy()
        for before, rows in reversed(packing.steps):
            np.matmul(emissions[rows] * backward[rows], reverse, out=backward[before])
        self.log_partition = float(np.log(scales).sum(dtype=np.float64) + outside.sum(dtype=np.float64))
        #: (rows, labels)
        self.marginals: Reals = forward * backward

    def transitions(self) -> Reals:
        """The expected number of each transition."""
        total = np.zeros_like(self._transition_factors)
        for before, rows in self._packing.steps:
            total += self._forward[before].T @ (self._emissions[rows] * self._backward[rows])
        return total * self._transition_factors

    def names(self, floor: float) -> tuple[TokenSpans, Reals]:
        """Every span of tokens that is exactly one name of a type with a probability of at least `floor`.

        Each `row` is the number of the type. The scores must forbid a segment to end inside a name.
        """
        packing, factors = self._packing, self._transition_factors
        rows = np.flatnonzero(self.marginals[:, 0] <= 1 - floor)
        likely = self.marginals[rows]
        which, kinds = np.nonzero(likely[:, UNIT::4] >= floor)
        first = packing.tokens[rows[which]]
        parts, probabilities = [TokenSpans(first, first + 1, kinds)], [likely[which, 4 * kinds + UNIT]]

        which, kinds = np.nonzero(likely[:, BEGIN::4] >= floor)
        first, label = packing.tokens[rows[which]], 4 * kinds + BEGIN
        prefix = self._forward[rows[which], label]
        continues = np.append(packing.rows >= packing.opening.stop, False)
        while len(first):
            stop = first + len(parts) + 1
            rows, last, inside = packing.rows[stop - 1], 4 * kinds + LAST, 4 * kinds + INSIDE
            ended = prefix * factors[label, last] * self._emissions[rows, last] * self._backward[rows, last]
            parts.append(TokenSpans(first, stop, kinds).take(ended >= floor))
            probabilities.append(ended[ended >= floor])
            prefix = prefix * factors[label, inside] * self._emissions[rows, inside]
            alive = (prefix * self._backward[rows, inside] >= floor) & continues[stop]
            first, kinds, label, prefix = first[alive], kinds[alive], inside[alive], prefix[alive]
        return TokenSpans.join(parts), np.concatenate(probabilities)
