"""A log-linear choice among each mention's candidates and none of them, and a consistent set of such choices."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from projector.evidence import Candidates
from projector.tally import Flags, Floats, Ints

Weights = Mapping[str, float]


class Examples(NamedTuple):
    """Mentions that people have decided. `right` (M, K + 1) holds the choices they left open, the last being none."""

    features: Floats
    possible: Flags
    right: Flags
    names: list[str]


@cache
def shipped_weights() -> Weights:
    """The weights that `benchmarks.projection_weights` fits."""
    weights: Weights = json.loads(files("projector").joinpath("weights.json").read_text("utf-8"))
    return weights


def chances(candidates: Candidates, weights: Weights) -> Floats:
    """(M, K + 1): the chance of each candidate and, last, of none."""
    return _softmax(candidates.features, candidates.possible, _vector(weights, candidates.names))


def choose(candidates: Candidates, chance: Floats, verse: Ints) -> tuple[Ints, Floats]:
    """Each mention's candidate and its chance. In each verse the surest choose first, and the rest make room."""
    chance, choice = chance.copy(), np.zeros(len(verse), np.intp)
    waiting = np.arange(len(verse))
    while len(waiting):
        waiting = waiting[np.lexsort((waiting, -chance[waiting, :-1].max(axis=1).round(4), verse[waiting]))]
        leads = np.diff(verse[waiting], prepend=-1) != 0
        choice[waiting[leads]] = chance[waiting[leads], :-1].argmax(axis=1)
        leader = waiting[leads][leads.cumsum() - 1][~leads, None]
        waiting, taken = waiting[~leads], (leader, choice[leader])
        clash = (candidates.first[waiting] < candidates.after[taken]) & (
            candidates.first[taken] < candidates.after[waiting]
        )
        chance[waiting, :-1] *= 1 - clash * np.minimum(2 * chance[taken], 0.9999)
        chance[waiting] /= chance[waiting].sum(axis=1, keepdims=True)
    return choice, chance[np.arange(len(verse)), choice]


def fit(examples: Sequence[Examples], prior: Weights, stiffness: float) -> Weights:
    """The likeliest weights under a Gaussian around `prior`, whose precision is `stiffness`."""
    from scipy.optimize import minimize

    names = examples[0].names
    features = np.concatenate([part.features for part in examples])
    possible = np.concatenate([part.possible for part in examples])
    right = np.concatenate([part.right for part in examples])
    start = _vector(prior, names).astype(np.float64)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chance = _softmax(features, possible, weights.astype(np.float32))
        likelihood = (chance * right).sum(axis=1, keepdims=True) + 1e-12
        gradient = (chance - chance * right / likelihood)[:, :-1].ravel() @ features.reshape(-1, len(names))
        moved = weights - start
        return stiffness / 2 * moved @ moved - np.log(likelihood).sum(dtype=np.float64), stiffness * moved + gradient

    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150, "ftol": 1e-6}).x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))


def _vector(weights: Weights, names: list[str]) -> Floats:
    return np.array([weights.get(name, 0) for name in names], np.float32)


def _softmax(features: Floats, possible: Flags, weights: Floats) -> Floats:
    scores = np.zeros((len(features), features.shape[1] + 1), np.float32)
    scores[:, :-1] = np.where(possible, (features.reshape(-1, len(weights)) @ weights).reshape(possible.shape), -60)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chance: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chance
