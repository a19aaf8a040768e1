"""Turns a CRF's span probabilities into confidences, by Platt (1999) scaling.

A CRF is overconfident, the more so the less it has seen. So each model stores a histogram of how often its predictions
were correct on held-out documents, and a logistic curve is fitted to that.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

#: Less likely names are neither recorded nor suggested.
FLOOR = 0.02
#: The histogram's bins are centred on these log-odds.
BINS = np.arange(-4, 8.5, 0.5)
#: The Gaussian prior on the slope and the intercept: its mean and its precision.
_PRIOR_MEAN, _PRIOR_PRECISION = np.array([0.8, -0.1]), np.array([100.0, 30.0])


def _log_odds(probabilities: NDArray[Any]) -> Doubles:
    clipped: Doubles = np.clip(probabilities.astype(float), 1e-6, 1 - 1e-6)
    return np.log(clipped) - np.log1p(-clipped)


def _sigmoid(log_odds: NDArray[Any]) -> Doubles:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


@dataclass(frozen=True)
class Calibration:
    """`histogram` (2, bins) counts the names that were predicted, and those that were correct."""

    histogram: Doubles = field(default_factory=lambda: np.zeros((2, len(BINS))))

    def updated(self, probabilities: NDArray[Any], correct: NDArray[np.bool_], decay: float = 1) -> "Calibration":
        """Multiply the histogram by `decay`, and add these outcomes."""
        bins = np.digitize(_log_odds(probabilities), (BINS[1:] + BINS[:-1]) / 2)
        return Calibration(
            decay * self.histogram + [np.bincount(part, minlength=len(BINS)) for part in (bins, bins[correct])]
        )

    def confidences(self, probabilities: NDArray[Any]) -> Doubles:
        slope, intercept = self._line
        return _sigmoid(slope * _log_odds(probabilities) + intercept)

    def least_probability(self, confidence: float) -> float:
        """The probability at which this confidence is reached."""
        slope, intercept = self._line
        return max(FLOOR, float(_sigmoid((_log_odds(np.array(confidence)) - intercept) / slope)))

    @cached_property
    def _line(self) -> tuple[float, float]:
        """Logistic regression by Böhning's (1992) bound on the Hessian, which converges from anywhere."""
        predicted, correct = self.histogram
        inputs = np.stack([BINS, np.ones_like(BINS)])
        step = np.linalg.inv((inputs * predicted / 4) @ inputs.T + np.diag(_PRIOR_PRECISION))
        line = _PRIOR_MEAN
        for _ in range(100):
            line = line - step @ (
                inputs @ (predicted * _sigmoid(line @ inputs) - correct) + _PRIOR_PRECISION * (line - _PRIOR_MEAN)
            )
        # A likelier name must stay the more confident, whatever the histogram says.
        return max(float(line[0]), 0.1), float(line[1])
