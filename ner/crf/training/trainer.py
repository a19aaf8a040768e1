"""From the done documents to a trained CRF: afresh with CRFsuite, or onward from the model in use."""

from collections.abc import Callable, Sequence

import numpy as np

from ner.crf.corpus import Corpus, Entry
from ner.crf.features.attributes import Attributes, Features
from ner.crf.features.counts import LEARNT, Counts, count_habit, count_names, count_words
from ner.crf.inference.calibration import FLOOR, Calibration
from ner.crf.inference.decoding import Decoding
from ner.crf.inference.lattice import Packing
from ner.crf.labels import labels_of
from ner.crf.phrases import Found
from ner.crf.training import crfsuite, lbfgs
from ner.crf.training.objective import Objective
from ner.crf.weights import Trained
from ner.errors import UserError
from ner.messages import Message
from ner.suggester import Progress

#: Evaluations of the objective: after a small change, to calibrate, after any change, and for a first model.
_FEWEST, _TRIAL, _MOST, _FIRST = 7, 25, 60, 100
#: Calibration holds out one fold after another, until it has tried this many names.
_FOLDS, _ENOUGH_NAMES = 5, 500


class Training:
    """One run of training, on the documents as they now are. `fingerprint` is that of the features and the parent."""

    def __init__(self, corpus: Corpus, features: Features, parent: Trained | None, fingerprint: str) -> None:
        self._corpus, self._features, self._parent, self._fingerprint = corpus, features, parent, fingerprint
        self._lessons = corpus.lessons()
        if not self._lessons:
            raise UserError(
                "There is nothing to learn from: no document is done.",
                terminal="Mark some with `brat-assist done`.",
                page=Message("Mark some documents as done first."),
            )
        self._inherited = parent.counts if parent else {}
        everything = corpus.batches(corpus.entries.values()) if features.habits else ()
        tallies = [[count_habit(habit, batch) for habit in features.habits] for _, batch in everything]
        self._habits = {
            habit.name: Counts.total(parts) + self._inherited.get(habit.name)
            for habit, parts in zip(features.habits, zip(*tallies, strict=True), strict=True)
        }

    def run(self, previous: Trained | None, progress: Progress, *, full: bool = False) -> Trained:
        """Continue from `previous`, the parent or nothing. In `full`, CRFsuite starts from nothing."""
        lessons, parent = self._lessons, self._parent
        marked = {kind for entry in lessons for _, _, kind in entry.names}
        # Types keep their numbers where they can, because the features of seen names use them.
        kept = [kind for kind in previous.weights.types if kind in marked] if previous else []
        types = tuple(dict.fromkeys([*(parent.weights.types if parent else ()), *kept, *sorted(marked)]))
        documents = {entry.document.name: entry.digest for entry in lessons}
        evaluations = _MOST if previous else _FIRST
        if previous and previous.fingerprint == self._fingerprint and previous.weights.types == types:
            changes = len(previous.documents.items() ^ documents.items())
            evaluations = min(_MOST, _FEWEST + 200 * changes // len(lessons))
        if previous and self._is_close(previous):
            calibration = self._tried_on_news(previous)
        else:
            calibration = self._cross_validated(types, lambda share: progress(Message("Calibrating"), share))

        def report(share: float) -> None:
            progress(Message("Training"), share)

        report(0)
        objective, counts = self.pose(lessons, types)
        if full and not parent:
            vector = crfsuite.minimise(objective, report)
        else:
            vector = lbfgs.minimise(objective, previous.weights if previous else None, evaluations, report)
        report(1)
        names = _names_in(lessons) + (parent.names if parent else 0)
        return Trained(objective.weights(vector), counts, calibration, names, self._fingerprint, documents)

    def pose(self, lessons: Sequence[Entry], types: tuple[str, ...]) -> tuple[Objective, dict[str, Counts]]:
        """The objective of these documents, and the counts that its features rest on.

        Tokens and the values of words are cached, so only array operations are repeated. That keeps every feature true
        to the current counts, and leaves nothing behind of a document that was edited or reopened.
        """
        batch = self._corpus.batch(lessons)
        rows = [(first, stop, types.index(kind)) for first, stop, kind in _gold(lessons)]
        names = Found._make(np.array(rows, np.intp).reshape(-1, 3).T)
        counts, sightings = self._habits | {LEARNT: count_words(batch) + self._inherited.get(LEARNT)}, {}
        for seen in self._features.seen:
            inherited = self._inherited.get(seen.name)
            counts[seen.name], sightings[seen.name] = count_names(seen, batch, names, len(types), inherited)
        attributes = Attributes(self._features, batch, counts, sightings)
        index, packing = attributes.index(), Packing(batch.lengths)
        matrix = attributes.matrix(index, packing)
        del attributes  # The largest thing in memory.
        labels, parent = labels_of(names, len(batch)), self._parent.weights if self._parent else None
        return Objective(matrix, index, packing, labels, types, self._features.language.penalty, parent), counts

    def _is_close(self, previous: Trained) -> bool:
        """Whether it has the same features and half the documents, so that its record speaks for the next model."""
        return previous.fingerprint == self._fingerprint and 2 * len(previous.documents) >= len(self._lessons)

    def _tried_on_news(self, previous: Trained) -> Calibration:
        """New documents test the model before it learns them. The record fades as the model outgrows it."""
        news = [entry for entry in self._lessons if entry.document.name not in previous.documents]
        return self._tried(previous, news, previous.calibration, kept=(1 - len(news) / len(self._lessons)) ** 2)

    def _cross_validated(self, types: tuple[str, ...], report: Callable[[float], None]) -> Calibration:
        calibration, tried = Calibration(), 0
        for fold in range(min(_FOLDS, len(self._lessons))):
            rest = [entry for number, entry in enumerate(self._lessons) if number % _FOLDS != fold]
            if not rest or tried >= _ENOUGH_NAMES:
                break
            report(max(fold / _FOLDS, tried / _ENOUGH_NAMES))
            objective, counts = self.pose(rest, types)
            trial = Trained(objective.weights(lbfgs.minimise(objective, None, _TRIAL, lambda _: None)), counts)
            calibration = self._tried(trial, self._lessons[fold::_FOLDS], calibration)
            tried += _names_in(self._lessons[fold::_FOLDS])
        return calibration

    def _tried(self, trained: Trained, unseen: Sequence[Entry], record: Calibration, kept: float = 1) -> Calibration:
        for entries, batch in self._corpus.batches(unseen):
            found, probabilities = Decoding(self._features, trained, batch).lattice.names(FLOOR)
            gold, types = set(_gold(entries)), trained.weights.types
            offered = zip(found.first.tolist(), found.stop.tolist(), found.row.tolist(), strict=True)
            right = np.array([(first, stop, types[kind]) in gold for first, stop, kind in offered], bool)
            record, kept = record.updated(probabilities, right, kept), 1
        return record


def _gold(entries: Sequence[Entry]) -> list[tuple[int, int, str]]:
    """The names of the documents, by their tokens in one batch."""
    names, start = [], 0
    for entry in entries:
        names += [(start + first, start + stop, kind) for first, stop, kind in entry.names]
        start += len(entry.tokens.ids)
    return names


def _names_in(entries: Sequence[Entry]) -> int:
    return sum(len(entry.names) for entry in entries)
