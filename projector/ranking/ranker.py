"""A log-linear choice among each mention's candidates and none of them, and a consistent set of such choices."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from projector.arrays import Flags, Floats, Ints
from projector.ranking.features import Candidates

Weights = Mapping[str, float]


class Examples(NamedTuple):
    """Mentions that people have decided. `correct` (M, K + 1) flags the choices that may be right; the last is none."""

    features: Floats
    possible: Flags
    correct: Flags
    names: list[str]


@cache
def shipped_weights() -> Weights:
    """The weights that `benchmarks.projection_weights` fits."""
    weights: Weights = json.loads(files("projector.ranking").joinpath("weights.json").read_text("utf-8"))
    return weights


def candidate_probabilities(candidates: Candidates, weights: Weights) -> Floats:
    """(M, K + 1): the probability of each candidate and, last, of none."""
    return _softmax(candidates.features, candidates.possible, _vector(weights, candidates.names))


def choose(candidates: Candidates, probability: Floats, verse: Ints) -> tuple[Ints, Floats]:
    """Each mention's candidate and its probability. In each verse the most confident choose first.

    The candidates that overlap a choice then lose probability.
    """
    probability, choice = probability.copy(), np.zeros(len(verse), np.intp)
    waiting = np.arange(len(verse))
    while len(waiting):
        waiting = waiting[np.lexsort((waiting, -probability[waiting, :-1].max(axis=1).round(4), verse[waiting]))]
        leads = np.diff(verse[waiting], prepend=-1) != 0
        choice[waiting[leads]] = probability[waiting[leads], :-1].argmax(axis=1)
        leader = waiting[leads][leads.cumsum() - 1][~leads, None]
        waiting, taken = waiting[~leads], (leader, choice[leader])
        clash = (candidates.first[waiting] < candidates.stop[taken]) & (
            candidates.first[taken] < candidates.stop[waiting]
        )
        probability[waiting, :-1] *= 1 - clash * np.minimum(2 * probability[taken], 0.9999)
        probability[waiting] /= probability[waiting].sum(axis=1, keepdims=True)
    return choice, probability[np.arange(len(verse)), choice]


def fit(examples: Sequence[Examples], prior: Weights, l2_penalty: float) -> Weights:
    """The maximum-likelihood weights, with an L2 penalty on their distance from `prior`."""
    from scipy.optimize import minimize

    names = examples[0].names
    features = np.concatenate([part.features for part in examples])
    possible = np.concatenate([part.possible for part in examples])
    correct = np.concatenate([part.correct for part in examples])
    start = _vector(prior, names).astype(np.float64)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        probability = _softmax(features, possible, weights.astype(np.float32))
        likelihood = (probability * correct).sum(axis=1, keepdims=True) + 1e-12
        gradient = (probability - probability * correct / likelihood)[:, :-1].ravel() @ features.reshape(-1, len(names))
        moved = weights - start
        return l2_penalty / 2 * moved @ moved - np.log(likelihood).sum(dtype=np.float64), l2_penalty * moved + gradient

    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150, "ftol": 1e-6}).x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))


def _vector(weights: Weights, names: list[str]) -> Floats:
    return np.array([weights.get(name, 0) for name in names], np.float32)


def _softmax(features: Floats, possible: Flags, weights: Floats) -> Floats:
    scores = np.zeros((len(features), features.shape[1] + 1), np.float32)
    scores[:, :-1] = np.where(possible, (features.reshape(-1, len(weights)) @ weights).reshape(possible.shape), -60)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    probability: Floats = odds / odds.sum(axis=1, keepdims=True)
    return probability
