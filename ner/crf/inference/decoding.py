"""From a batch and a trained CRF to the likely names in it, with their confidences and reasons."""

from collections.abc import Iterable

import numpy as np

from ner.crf.batch import Batch
from ner.crf.features.attributes import Attributes, Features
from ner.crf.features.counts import LEARNT, Sightings, sight
from ner.crf.inference.lattice import Lattice, Packing
from ner.crf.labels import grammar
from ner.crf.language import Indices, Reals
from ner.crf.memory import marked_before
from ner.crf.phrases import Found
from ner.crf.vocabulary import IS_SUFFIX, KEY
from ner.crf.weights import Trained
from ner.messages import Message
from ner.spans import Span, Suggestion
from ner.types import Types

#: Tokens whose best label is likelier than one less this are not in doubt.
_LEAST_DOUBT = 0.05


def emissions(features: Features, trained: Trained, batch: Batch, packing: Packing) -> tuple[Reals, list[Sightings]]:
    """The score of each label for each packed row, and the known names that went into them."""
    counts, weights = trained.counts, trained.weights
    sightings = {seen.name: sight(seen, counts[seen.name], batch) for seen in features.seen if seen.name in counts}
    scores = Attributes(features, batch, counts, sightings).matrix(weights.index, packing).scores(weights.states)
    scores[:, 1:][:, ~weights.met[1:]] = -np.inf
    return scores, list(sightings.values())


class Decoding:
    """What the CRF believes of a batch that is not empty."""

    def __init__(self, features: Features, trained: Trained, batch: Batch) -> None:
        self._batch, self._types, self._calibration = batch, trained.weights.types, trained.calibration
        self._learnt = trained.counts[LEARNT]
        self._packing = packing = Packing(batch.lengths)
        scores, self._sightings = emissions(features, trained, batch, packing)
        starts, ends, follows = grammar(len(self._types))
        scores[packing.opening, ~starts] = -np.inf
        scores[np.ix_(packing.rows[batch.beyond(1)], ~ends)] = -np.inf
        # A suffix is outside a name or in its middle.
        scores[:, 1:][np.ix_(packing.rows[batch.test(IS_SUFFIX)], (starts | ends)[1:])] = -np.inf
        transitions = np.where(follows, trained.weights.transitions, np.float32(-np.inf))
        self.lattice = Lattice(packing, scores, transitions)

    def suggestions(self, threshold: float, types: Types) -> Iterable[tuple[int, Suggestion]]:
        """The names that reach the threshold, which may overlap, each with the number of its text."""
        found, probabilities = self.lattice.names(self._calibration.least_probability(threshold))
        declared = [types.resolve(kind) for kind in self._types]
        by_context = [
            Message("Its spelling and the words around it are like those of other %(type)s names.", type=kind or "")
            for kind in declared
        ]
        rows = zip(
            self._batch.places(found.first, found.stop),
            found.row.tolist(),
            self._calibration.confidences(probabilities).round(3).tolist(),
            self._times_marked(found).tolist(),
            strict=True,
        )
        for (text, start, end), number, chance, times in rows:
            if chance >= threshold and (kind := declared[number]):
                reason = marked_before(kind, times) if times else by_context[number]
                yield text, Suggestion(Span(start, end, kind), chance, reason)

    def uncertainty(self) -> Iterable[tuple[int, str, float]]:
        """For each token in doubt: the number of its text, its key, and how much its label would teach.

        That is the chance that its best label is wrong, over the root of how often its word would then have been
        learnt: one more example of a familiar word changes little.
        """
        batch, marginals, packing = self._batch, self.lattice.marginals, self._packing
        tokens = np.sort(packing.tokens[marginals[:, 0] < 1 - _LEAST_DOUBT])
        chances = 1 - marginals[packing.rows[tokens]].max(axis=1)
        tokens, chances = tokens[chances >= _LEAST_DOUBT], chances[chances >= _LEAST_DOUBT]
        familiar, rows = self._learnt.index.held(batch.hashed(KEY)[batch.local[tokens]])
        chances[familiar] /= np.sqrt(1 + self._learnt.table[rows, 0])
        keys = [batch.words[number].key for number in batch.ids[tokens].tolist()]
        return zip(batch.texts_of(tokens), keys, chances.astype(float).round(3).tolist(), strict=True)

    def _times_marked(self, names: Found) -> Indices:
        """How often each name has its type in the documents that were learnt."""
        times = np.zeros(len(names.first), np.intp)
        for sightings in self._sightings:
            if len(sightings.tallies):
                seen = sightings.found
                nearest = np.searchsorted(seen.first, names.first).clip(max=len(seen.first) - 1)
                same = (seen.first[nearest] == names.first) & (seen.stop[nearest] == names.stop)
                times = np.maximum(times, same * sightings.tallies[nearest, 1 + names.row])
        return times
