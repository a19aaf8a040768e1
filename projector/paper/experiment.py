"""The experiment behind Tables 5 and 6: cross-validate on the source side, and test each fold on the target side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from projector.paper.measure import OTHER, score_words
from projector.paper.network import PADDING, Indices, Networks
from projector.paper.signatures import Frequency, Normalisation, Signatures, signatures

#: Phrases of (word, label), without punctuation.
Labelled = Sequence[Sequence[tuple[str, str]]]
SPLITS = ("train", "validation", "projection")
#: Eight phrases give the recurrent network about as many steps an epoch as 32 word types give the other.
WORDS_IN_BATCH, PHRASES_IN_BATCH = 32, 8


class System(NamedTuple):
    frequency: Frequency
    normalisation: Normalisation
    recurrent: bool = False


class _Examples(NamedTuple):
    signatures: csr_array
    words: Indices
    labels: Indices

    def select(self, examples: Indices) -> "_Examples":
        """For each run, its own examples."""
        return _Examples(self.signatures, self.words[examples], self.labels[examples])


def cross_validate(
    source: Labelled,
    target: Labelled,
    system: System,
    *,
    carry_over: bool,
    runs: int = 10,
    folds: int = 10,
    epochs: int = 10,
    device: str = "cpu",
) -> NDArray[np.float64]:
    """Precision, recall and F1, each a mean over the folds: (runs, `SPLITS`, 3). No target label is trained on.

    With `carry_over` a fold starts from the weights of the one before, so from the second on it has seen its validation
    set.
    """
    classes = sorted({OTHER} | {label for phrase in (*source, *target) for _, label in phrase})
    source_words, target_words = ([[word for word, _ in phrase] for phrase in side] for side in (source, target))
    sides = signatures(source_words, target_words, system.frequency, system.normalisation)
    known, unknown = (
        _examples(phrases, side, classes, system.recurrent)
        for phrases, side in zip((source, target), sides, strict=True)
    )
    projection = unknown.select(np.tile(np.arange(len(unknown.words)), (runs, 1)))
    order = np.random.default_rng(0).permuted(np.tile(np.arange(len(known.words)), (runs, 1)), axis=1)
    parts = np.array_split(order, folds, axis=1)
    results = []
    networks = None
    for fold, part in enumerate(parts):
        train, validation = (
            known.select(np.sort(np.hstack(parts[:fold] + parts[fold + 1 :]))),
            known.select(np.sort(part)),
        )
        if networks is None or not carry_over:
            networks = Networks(
                len(source), len(classes), runs=runs, recurrent=system.recurrent, seed=fold + 1, device=device
            )
        _fit(networks, train, validation, epochs, PHRASES_IN_BATCH if system.recurrent else WORDS_IN_BATCH)
        results.append([_measures(networks, split, classes) for split in (train, validation, projection)])
    by_split: NDArray[np.float64] = np.mean(results, axis=0)
    return by_split.swapaxes(0, 1)


def _examples(phrases: Labelled, side: Signatures, classes: list[str], recurrent: bool) -> _Examples:
    """The phrases, or else the vocabulary, in which a word has the label of its first occurrence."""
    if not recurrent:
        first_labels = dict(reversed([pair for phrase in phrases for pair in phrase]))
        phrases = [[(word, first_labels[word])] for word in side.rows]
    cells = np.full((len(phrases), max(map(len, phrases)), 2), PADDING)
    for index, phrase in enumerate(phrases):
        for place, (word, label) in enumerate(phrase):
            cells[index, place] = side.rows[word], classes.index(label)
    return _Examples(side.matrix, cells[..., 0], cells[..., 1])


def _fit(networks: Networks, train: _Examples, validation: _Examples, epochs: int, batch_size: int) -> None:
    """A run stops when its validation loss is the same after two epochs in a row."""
    labels, previous = train.labels.copy(), np.nan
    for _ in range(epochs):
        networks.train_epoch(train.signatures, train.words, labels, batch_size)
        scores = networks.log_probabilities(validation.signatures, validation.words)
        of_label = np.take_along_axis(scores, validation.labels[..., None], axis=3)[..., 0]
        loss = -of_label.mean(axis=(1, 2), where=validation.labels != PADDING)
        labels[loss == previous] = PADDING
        previous = loss


def _measures(networks: Networks, examples: _Examples, classes: list[str]) -> list[tuple[float, float, float]]:
    names = np.array(classes)
    predictions = networks.log_probabilities(examples.signatures, examples.words).argmax(axis=3)
    scores = (
        score_words(zip(words[real].tolist(), names[gold[real]].tolist(), names[predicted[real]].tolist(), strict=True))
        for words, gold, predicted, real in zip(*examples[1:], predictions, examples.words != PADDING, strict=True)
    )
    return [(score.precision, score.recall, score.f1) for score in scores]
