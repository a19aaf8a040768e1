"""From the done documents to a trained CRF: afresh with CRFsuite, or onward from the model in use."""

import numpy as np

from ner.crf import crfsuite, lbfgs
from ner.crf.corpus import Corpus, Entry
from ner.crf.counts import Counts, count_habit, count_names
from ner.crf.features import Attributes, Features
from ner.crf.labels import labels_of
from ner.crf.objective import Objective
from ner.crf.phrases import Found
from ner.crf.weights import Trained
from ner.errors import UserError
from ner.suggester import Progress

#: Evaluations of the objective after a small change, and after any change.
_FEWEST, _MOST = 8, 60


def pose(
    corpus: Corpus, features: Features, types: tuple[str, ...], parent: Trained | None
) -> tuple[Objective, dict[str, Counts]]:
    """The objective of the done documents as they now are, and the counts that its features rest on.

    Tokens and the values of words are cached, so only array operations are repeated. That keeps every feature true to
    the current counts, and leaves nothing behind of a document that was edited or reopened.
    """
    inherited = parent.counts if parent else {}
    everything = corpus.batches(corpus.entries.values()) if features.habits else ()
    tallies = [[count_habit(habit, batch) for habit in features.habits] for _, batch in everything]
    counts = {
        habit.name: Counts.total(parts) + inherited.get(habit.name)
        for habit, parts in zip(features.habits, zip(*tallies, strict=True), strict=True)
    }
    lessons = corpus.lessons()
    batch = corpus.batch(lessons)
    numbers = {name: number for number, name in enumerate(types)}
    rows = [
        (start + first, start + stop, numbers[kind])
        for entry, start in zip(lessons, batch.limits.tolist(), strict=False)
        for first, stop, kind in entry.names
    ]
    names = Found._make(np.array(rows, np.intp).reshape(-1, 3).T)
    sightings = {}
    for seen in features.seen:
        counts[seen.name], sightings[seen.name] = count_names(seen, batch, names, len(types), inherited.get(seen.name))
    attributes = Attributes(features, batch, counts, sightings)
    labels = labels_of(names, len(batch))
    penalty = features.language.penalty
    return Objective(attributes, batch.lengths, labels, types, penalty, parent.weights if parent else None), counts


def train(
    corpus: Corpus,
    features: Features,
    fingerprint: str,
    parent: Trained | None,
    previous: Trained | None,
    progress: Progress,
) -> Trained:
    """Continue from `previous`, or else from `parent`, or else have CRFsuite start from nothing."""
    lessons = corpus.lessons()
    if not lessons:
        raise UserError(
            "There is nothing to learn from, because no document is done. Mark some with `brat-assist done`."
        )
    progress("Working out features", 0)
    marked = {kind for entry in lessons for _, _, kind in entry.names}
    # Types keep their numbers where they can, because the features of seen names use them.
    kept = [kind for kind in previous.weights.types if kind in marked] if previous else []
    types = tuple(dict.fromkeys([*(parent.weights.types if parent else ()), *kept, *sorted(marked)]))
    objective, counts = pose(corpus, features, types, parent)

    def report(share: float) -> None:
        progress("Training", share)

    if previous:
        alike = previous.fingerprint == fingerprint and previous.weights.types == types
        evaluations = _evaluations(lessons, previous) if alike else _MOST
        vector = lbfgs.minimise(objective, objective.vector(previous.weights), evaluations, report)
    elif parent:
        vector = lbfgs.minimise(objective, np.zeros(objective.size, np.float32), _MOST, report)
    else:
        vector = crfsuite.minimise(objective, report)
    report(1)
    names = sum(len(entry.names) for entry in lessons) + (parent.names if parent else 0)
    documents = {entry.document.name: entry.digest for entry in lessons}
    return Trained(objective.weights(vector), counts, names, fingerprint, documents)


def _evaluations(lessons: list[Entry], previous: Trained) -> int:
    """More, the more of the documents have come, changed or gone."""
    changed = previous.documents.items() ^ {(entry.document.name, entry.digest) for entry in lessons}
    return min(_MOST, _FEWEST + 200 * len(changed) // len(lessons))
