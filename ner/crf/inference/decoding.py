"""From a batch and a trained CRF to the likely names in it, with their confidences and reasons."""

from collections.abc import Iterable

import numpy as np

from ner.crf.batch import Batch
from ner.crf.features.attributes import Attributes, Features
from ner.crf.features.counts import TRAINING_WORDS, SeenNameMatches, match_seen_names
from ner.crf.features.phrases import TokenSpans
from ner.crf.hashing import runs
from ner.crf.inference.lattice import Lattice, Packing
from ner.crf.labels import allowed_labels
from ner.crf.language import Indices, Mask, Reals
from ner.crf.memory import marked_before
from ner.crf.vocabulary import IS_SUFFIX, KEY
from ner.crf.weights import TrainedCrf
from ner.messages import Message
from ner.spans import Span, Suggestion
from ner.types import Types

#: A token counts as uncertain if its best label is wrong with at least this probability.
_LEAST_UNCERTAINTY = 0.05


def emission_scores(
    features: Features, trained: TrainedCrf, batch: Batch, packing: Packing
) -> tuple[Reals, list[SeenNameMatches]]:
    """The score of each label for each packed row, and the known names that went into them."""
    counts, weights = trained.counts, trained.weights
    seen_names = {
        seen.name: match_seen_names(seen, counts[seen.name], batch) for seen in features.seen if seen.name in counts
    }
    scores = Attributes(features, batch, counts, seen_names).matrix(weights.index, packing).scores(weights.states)
    scores[:, 1:][:, ~weights.seen_labels[1:]] = -np.inf
    return scores, list(seen_names.values())


class Decoding:
    """The CRF's posterior distribution over a batch, which must not be empty."""

    def __init__(self, features: Features, trained: TrainedCrf, batch: Batch) -> None:
        self._batch, self._types, self._calibration = batch, trained.weights.types, trained.calibration
        self._word_counts = trained.counts[TRAINING_WORDS]
        self._packing = packing = Packing(batch.lengths)
        scores, self._seen_names = emission_scores(features, trained, batch, packing)
        starts, ends, follows = allowed_labels(len(self._types))
        scores[packing.opening, ~starts] = -np.inf
        scores[np.ix_(packing.rows[batch.near_edge(1)], ~ends)] = -np.inf
        # A suffix is outside a name or in its middle.
        scores[:, 1:][np.ix_(packing.rows[batch.word_mask(IS_SUFFIX)], (starts | ends)[1:])] = -np.inf
        transitions = np.where(follows, trained.weights.transitions, np.float32(-np.inf))
        self.lattice = Lattice(packing, scores, transitions)

    def suggestions(self, threshold: float, types: Types, doubt: float = 0) -> Iterable[tuple[int, Suggestion]]:
        """The names that reach the threshold, which may overlap, each with the number of its text.

        Where the language leans on rules, a name that no rule touches loses the share `doubt` of its confidence.
        """
        found, probabilities = self.lattice.names(self._calibration.least_probability(threshold))
        confidences = self._calibration.confidences(probabilities)
        if doubt:
            confidences *= 1 - doubt * self._lacks_rules(found)
        declared = [types.resolve(kind) for kind in self._types]
        by_context = [
            Message("Its spelling and the words around it are like those of other %(type)s names.", type=kind or "")
            for kind in declared
        ]
        rows = zip(
            self._batch.character_spans(found.first, found.stop),
            found.row.tolist(),
            confidences.round(3).tolist(),
            self._times_annotated(found).tolist(),
            strict=True,
        )
        for (text, start, end), number, confidence, times in rows:
            if confidence >= threshold and (kind := declared[number]):
                reason = marked_before(kind, times) if times else by_context[number]
                yield text, Suggestion(Span(start, end, kind), confidence, reason)

    def uncertainty(self) -> Iterable[tuple[int, str, float]]:
        """For each uncertain token: the number of its text, its key, and how informative its label would be.

        That is the probability that its best label is wrong, over the square root of how often its word would then
        occur in the training data: one more example of a familiar word changes little.
        """
        batch, marginals, packing = self._batch, self.lattice.marginals, self._packing
        tokens = np.sort(packing.tokens[marginals[:, 0] < 1 - _LEAST_UNCERTAINTY])
        uncertainties = 1 - marginals[packing.rows[tokens]].max(axis=1)
        tokens, uncertainties = (
            tokens[uncertainties >= _LEAST_UNCERTAINTY],
            uncertainties[uncertainties >= _LEAST_UNCERTAINTY],
        )
        familiar, rows = self._word_counts.index.held(batch.hashed(KEY)[batch.local[tokens]])
        uncertainties[familiar] /= np.sqrt(1 + self._word_counts.table[rows, 0])
        keys = [batch.words[number].key for number in batch.ids[tokens].tolist()]
        return zip(batch.texts_of(tokens), keys, uncertainties.astype(float).round(3).tolist(), strict=True)

    def _lacks_rules(self, names: TokenSpans) -> Mask:
        batch = self._batch
        supported = ~batch.word_mask(batch.vocabulary.language.leans_on_rules)
        for rule in batch.rule_matches:
            supported[runs(rule.first, rule.stop - rule.first)] = True
        before = np.append(0, np.cumsum(supported))
        return np.asarray(before[names.stop] == before[names.first])

    def _times_annotated(self, names: TokenSpans) -> Indices:
        """How often each name has its type in the documents that were learnt."""
        times = np.zeros(len(names.first), np.intp)
        for seen_names in self._seen_names:
            if len(seen_names.frequencies):
                seen = seen_names.found
                nearest = np.searchsorted(seen.first, names.first).clip(max=len(seen.first) - 1)
                same = (seen.first[nearest] == names.first) & (seen.stop[nearest] == names.stop)
                times = np.maximum(times, same * seen_names.frequencies[nearest, 1 + names.row])
        return times
