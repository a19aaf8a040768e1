"""How the models did on documents before learning them: the learning curve, and the scores by type."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from ner.evaluation.scores import Score, total
from server.project import Collection
from server.status import RECENT_TRIALS
from server.storage.models import Trial
from server.training.registry import ModelRegistry, pooled_scores

#: Neighbouring models share a point until the curve has no more than about this many.
_POINTS = 16


class Point(NamedTuple):
    #: How many done documents the models had learnt from, on average.
    learnt: int
    #: How many documents they were scored on.
    tried: int
    score: Score


class Scores(NamedTuple):
    """The trials of one kind of document: those that showed suggestions, or those kept free of them."""

    curve: list[Point]
    #: On the documents that were finished last, the commonest type first.
    by_type: dict[str, Score]
    recent: int

    @property
    def overall(self) -> Score:
        return total(self.by_type)


def collection_scores(collection: Collection) -> dict[str, Scores]:
    """Under `assisted` and `blind`, where there are such trials."""
    models = ModelRegistry(collection)
    learnt = {model.version: model.documents for model in models.versions()}
    trials = models.trials()
    kinds = {
        "assisted": [trial for trial in trials if not trial.blind],
        "blind": [trial for trial in trials if trial.blind],
    }
    return {kind: _scores(chosen, learnt) for kind, chosen in kinds.items() if chosen}


def _scores(trials: Sequence[Trial], learnt: Mapping[int, int]) -> Scores:
    # What was suggested before any model counts only until there is something better to show.
    recent = [trial for trial in trials[-RECENT_TRIALS:] if trial.model] or trials[-RECENT_TRIALS:]
    by_type = sorted(pooled_scores(recent).items(), key=lambda item: -item[1].gold)
    return Scores(_curve(trials, learnt), dict(by_type), len(recent))


def _curve(trials: Sequence[Trial], learnt: Mapping[int, int]) -> list[Point]:
    """A document without names, in which none was suggested, has no score and is left out."""
    scored = [(learnt.get(trial.model, 0), total(trial.scores)) for trial in trials if trial.scores]
    scored.sort(key=lambda pair: pair[0])
    # An imported corpus is scored all at once, and must not make the points of later work coarse.
    sizes = [list(group) for _, group in groupby(scored, key=lambda pair: pair[0])]
    step = -(-len(sizes) // _POINTS) or 1
    points = []
    for first in range(0, len(sizes), step):
        pooled = [pair for group in sizes[first : first + step] for pair in group]
        mean = round(sum(size for size, _ in pooled) / len(pooled))
        points.append(Point(mean, len(pooled), sum((score for _, score in pooled), Score())))
    return points
