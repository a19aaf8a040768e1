"""From the done documents to a trained CRF: from scratch with CRFsuite, or warm-started from the model in use."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ner.crf.batch import Batch
from ner.crf.corpus import Corpus, EncodedDocument
from ner.crf.features.attributes import Attributes, FeatureMatrix, Features
from ner.crf.features.counts import TRAINING_WORDS, Counts, SeenNameMatches, TextCounts, count_names, count_words
from ner.crf.features.phrases import TokenSpans
from ner.crf.hashing import Index
from ner.crf.inference.calibration import FLOOR, Calibration
from ner.crf.inference.decoding import Decoding
from ner.crf.inference.lattice import Packing
from ner.crf.labels import to_labels
from ner.crf.language import Indices
from ner.crf.training import crfsuite, lbfgs
from ner.crf.training.objective import Objective
from ner.crf.weights import TrainedCrf
from ner.errors import UserError
from ner.messages import Message
from ner.suggester import Progress

#: Evaluations of the objective: after a small change, for a calibration fold, after any change, and for a first model.
_FEWEST, _FOLD, _MOST, _FIRST = 7, 25, 60, 100
#: From so many tokens on, new documents are learnt by themselves, until this share of all have been learnt that way.
_QUICK_FROM, _QUICK_SHARE = 60_000, 0.03
#: Evaluations of the objective in such an update.
_UPDATE = 40
#: Calibration holds out one fold after another, until it has tested this many names.
_FOLDS, _ENOUGH_NAMES = 5, 500


class Trainer:
    """One run of training, on the documents as they now are. `fingerprint` is that of the features and the parent.

    It continues from `previous`, the parent or nothing.
    """

    def __init__(
        self,
        corpus: Corpus,
        features: Features,
        parent: TrainedCrf | None,
        fingerprint: str,
        previous: TrainedCrf | None = None,
    ) -> None:
        self._corpus, self._features, self._parent, self._fingerprint = corpus, features, parent, fingerprint
        self._examples = corpus.examples()
        if not self._examples:
            raise UserError(
                "There is nothing to learn from: no document is done.",
                terminal="Mark some with `brat-assist done`.",
                page=Message("Mark some documents as done first."),
            )
        self._inherited = parent.counts if parent else {}
        self._previous = previous
        self._texts, self._statistics = corpus.count(features.statistics, self._counted_before())

    def run(self, progress: Progress, *, full: bool = False) -> TrainedCrf:
        """In `full`, CRFsuite starts from nothing."""
        examples, parent, previous = self._examples, self._parent, self._previous
        annotated = {kind for entry in examples for _, _, kind in entry.names}
        # Types keep their numbers where they can, because the features of seen names use them.
        kept = [kind for kind in previous.weights.types if kind in annotated] if previous else []
        types = tuple(dict.fromkeys([*(parent.weights.types if parent else ()), *kept, *sorted(annotated)]))
        documents = {entry.document.name: entry.digest for entry in examples}
        continues = previous and previous.fingerprint == self._fingerprint and previous.weights.types == types
        if previous and self._is_similar(previous):
            calibration = self._calibrate_on_new_documents(previous)
        else:
            calibration = self._calibrate_by_cross_validation(
                types, lambda share: progress(Message("Calibrating"), share)
            )

        def report(share: float) -> None:
            progress(Message("Training"), share)

        report(0)
        quick_documents = 0
        if previous and continues and (new := self._few_new_documents(previous, documents)):
            quick_documents = (previous.quick_documents or 0) + len(new)
            objective, counts = self._build_update(previous, new)
            vector = lbfgs.minimise(objective, None, _UPDATE, report)
        else:
            objective, counts = self.build_objective(examples, types)
            if full and not parent:
                vector = crfsuite.minimise(objective, report)
            else:
                del objective.matrix  # Only CRFsuite reads it, and it is a fifth of the memory.
                evaluations = _MOST if previous else _FIRST
                if previous and continues:
                    changes = len(previous.documents.items() ^ documents.items()) + (previous.quick_documents or 0)
                    evaluations = min(_MOST, _FEWEST + 200 * changes // len(examples))
                vector = lbfgs.minimise(objective, previous.weights if previous else None, evaluations, report)
        report(1)
        names = _count_names(examples) + (parent.names if parent else 0)
        learnt = names, self._fingerprint, documents, self._texts, quick_documents
        return TrainedCrf(objective.weights(vector), counts, calibration, *learnt)

    def build_objective(
        self, examples: Sequence[EncodedDocument], types: tuple[str, ...]
    ) -> tuple[Objective, dict[str, Counts]]:
        """The objective of these documents, and the counts that its features rest on.

        Tokens and the values of words are cached, so only array operations are repeated. That keeps every feature true
        to the current counts, and leaves nothing behind of a document that was edited or reopened.
        """
        batch, names = self._corpus.batch(examples), _token_spans(examples, types)
        counts, seen_names = self._count(batch, names, types)
        parent = self._parent.weights if self._parent else None
        arguments = self._encode(batch, names, counts, seen_names)
        return Objective(*arguments, types, self._features.language.l2_penalty, parent), counts

    def _few_new_documents(self, previous: TrainedCrf, documents: Mapping[str, str]) -> list[EncodedDocument]:
        """The documents for a quick update. None if a pass over all is cheap or due, or anything must be unlearnt."""
        if previous.quick_documents is None or not previous.documents.items() <= documents.items():
            return []
        new = [entry for entry in self._examples if entry.document.name not in previous.documents]
        tokens = _count_tokens(self._examples)
        is_few = previous.quick_documents + len(new) <= _QUICK_SHARE * len(self._examples)
        return new if is_few and _count_tokens(new) <= _QUICK_SHARE * tokens and tokens >= _QUICK_FROM else []

    def _build_update(self, previous: TrainedCrf, new: list[EncodedDocument]) -> tuple[Objective, dict[str, Counts]]:
        """The objective of the new documents alone, with the counts of all."""
        types = previous.weights.types
        examples = new + [entry for entry in self._examples if entry.document.name in previous.documents]
        counts, seen_names = self._count(self._corpus.batch(examples), _token_spans(examples, types), types)
        batch = self._corpus.batch(new)
        seen_names = {name: matches.before(len(batch)) for name, matches in seen_names.items()}
        arguments = self._encode(batch, _token_spans(new, types), counts, seen_names)
        return Objective(*arguments, types, self._features.language.l2_penalty, previous.weights, update=True), counts

    def _count(
        self, batch: Batch, names: TokenSpans, types: tuple[str, ...]
    ) -> tuple[dict[str, Counts], dict[str, SeenNameMatches]]:
        counts = {**self._statistics, TRAINING_WORDS: count_words(batch) + self._inherited.get(TRAINING_WORDS)}
        seen_names = {}
        for seen in self._features.seen:
            inherited = self._inherited.get(seen.name)
            counts[seen.name], seen_names[seen.name] = count_names(seen, batch, names, len(types), inherited)
        return counts, seen_names

    def _encode(
        self, batch: Batch, names: TokenSpans, counts: Mapping[str, Counts], seen_names: Mapping[str, SeenNameMatches]
    ) -> tuple[FeatureMatrix, Index, Packing, Indices]:
        """The first arguments of an `Objective`."""
        attributes = Attributes(self._features, batch, counts, seen_names)
        index, packing = attributes.index(), Packing(batch.lengths)
        return attributes.matrix(index, packing), index, packing, to_labels(names, len(batch))

    def _counted_before(self) -> TextCounts:
        """The previous model's statistics, if every text that they count is still there. Otherwise the parent's."""
        previous, texts, counts = self._previous, np.zeros(0, np.uint64), self._inherited
        suits = previous and previous.fingerprint == self._fingerprint
        if suits and previous and previous.texts is not None and self._corpus.has_texts(previous.texts):
            texts, counts = previous.texts, previous.counts
        names = (each.name for each in self._features.statistics)
        return TextCounts(texts, {name: counts[name] for name in names if name in counts})

    def _is_similar(self, previous: TrainedCrf) -> bool:
        """Whether it has the same features and half the documents, so that its calibration suits the next model."""
        return previous.fingerprint == self._fingerprint and 2 * len(previous.documents) >= len(self._examples)

    def _calibrate_on_new_documents(self, previous: TrainedCrf) -> Calibration:
        """Test the previous model on the new documents. Its old outcomes count less, the more documents are new."""
        new = [entry for entry in self._examples if entry.document.name not in previous.documents]
        return self._add_outcomes(previous, new, previous.calibration, decay=(1 - len(new) / len(self._examples)) ** 2)

    def _calibrate_by_cross_validation(self, types: tuple[str, ...], report: Callable[[float], None]) -> Calibration:
        calibration, tested = Calibration(), 0
        for fold in range(min(_FOLDS, len(self._examples))):
            rest = [entry for number, entry in enumerate(self._examples) if number % _FOLDS != fold]
            if not rest or tested >= _ENOUGH_NAMES:
                break
            report(max(fold / _FOLDS, tested / _ENOUGH_NAMES))
            objective, counts = self.build_objective(rest, types)
            fold_model = TrainedCrf(objective.weights(lbfgs.minimise(objective, None, _FOLD, lambda _: None)), counts)
            calibration = self._add_outcomes(fold_model, self._examples[fold::_FOLDS], calibration)
            tested += _count_names(self._examples[fold::_FOLDS])
        return calibration

    def _add_outcomes(
        self, trained: TrainedCrf, unseen: Sequence[EncodedDocument], calibration: Calibration, decay: float = 1
    ) -> Calibration:
        for entries, batch in self._corpus.batches(unseen):
            found, probabilities = Decoding(self._features, trained, batch).lattice.names(FLOOR)
            gold, types = set(_gold_spans(entries)), trained.weights.types
            predicted = zip(found.first.tolist(), found.stop.tolist(), found.row.tolist(), strict=True)
            correct = np.array([(first, stop, types[kind]) in gold for first, stop, kind in predicted], bool)
            calibration, decay = calibration.updated(probabilities, correct, decay), 1
        return calibration


def _gold_spans(entries: Sequence[EncodedDocument]) -> list[tuple[int, int, str]]:
    """The names of the documents, by their tokens in one batch."""
    names, start = [], 0
    for entry in entries:
        names += [(start + first, start + stop, kind) for first, stop, kind in entry.names]
        start += len(entry.tokens.ids)
    return names


def _token_spans(entries: Sequence[EncodedDocument], types: tuple[str, ...]) -> TokenSpans:
    rows = [(first, stop, types.index(kind)) for first, stop, kind in _gold_spans(entries)]
    return TokenSpans._make(np.array(rows, np.intp).reshape(-1, 3).T)


def _count_tokens(entries: Sequence[EncodedDocument]) -> int:
    return sum(len(entry.tokens.ids) for entry in entries)


def _count_names(entries: Sequence[EncodedDocument]) -> int:
    return sum(len(entry.names) for entry in entries)
