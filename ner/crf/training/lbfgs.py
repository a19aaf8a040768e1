"""L-BFGS that makes the most of a few steps from a good start.

SciPy's takes no preconditioner, works in 64 bits and spends longer on its own bookkeeping than the objective takes.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from ner.crf.language import Reals
from ner.crf.training.objective import Objective
from ner.crf.weights import Weights

_HISTORY = 6
#: A token has dozens of attributes that each ask for the whole correction.
_FIRST_STEP = 0.03
#: No weight moves further at once, so no step can overflow.
_LONGEST_STEP = 1.0
#: It stops once a step gains less than this share of the value.
_TOLERANCE = 1e-5


def minimise(objective: Objective, start: Weights | None, evaluations: int, progress: Callable[[float], None]) -> Reals:
    """A vector at least as good as the start, after at most so many evaluations beyond the first."""
    vector = objective.vector(start) if start else np.zeros(objective.size, np.float32)
    value, gradient = objective(vector)
    # Rare and common attributes differ a thousandfold in curvature, which a short history could never discover.
    # Common ones also repeat each other, and the whole diagonal would slow them too much: its root serves both.
    diagonal = np.reciprocal(np.sqrt(objective.curvature()))
    history: deque[tuple[Reals, Reals, float]] = deque(maxlen=_HISTORY)
    direction = np.float32(-_FIRST_STEP) * diagonal * gradient
    for done in range(evaluations):
        progress(done / evaluations)
        direction *= _LONGEST_STEP / max(_LONGEST_STEP, float(direction.max()), -float(direction.min()))
        moved = vector + direction
        new_value, new_gradient = objective(moved)
        if not new_value <= value + 1e-4 * float(gradient @ direction):  # Armijo's condition, which NaN fails too
            direction *= 0.3
            continue
        change = new_gradient - gradient
        if (curvature := float(direction @ change)) > 0:
            history.append((direction, change, curvature))
        converged = value - new_value <= _TOLERANCE * value
        vector, value, gradient = moved, new_value, new_gradient
        if converged or not history:
            break
        direction = _direction(gradient, diagonal, history)
    return vector


def _direction(gradient: Reals, diagonal: Reals, history: deque[tuple[Reals, Reals, float]]) -> Reals:
    """The two-loop recursion: Nocedal and Wright, "Numerical Optimization", algorithm 7.4."""
    direction = np.negative(gradient)
    alphas = []
    for step, change, curvature in reversed(history):
        alphas.append(float(step @ direction) / curvature)
        direction -= alphas[-1] * change
    _, change, curvature = history[-1]
    direction *= diagonal * (curvature / float(change @ (diagonal * change)))
    for (step, change, curvature), alpha in zip(history, reversed(alphas), strict=True):
        direction += (alpha - float(change @ direction) / curvature) * step
    return direction
