"""Turns a CRF's span probabilities into the chance of being right, by Platt (1999) scaling.

A CRF is too sure of itself, the more so the less it has seen. So each model carries a record of how such probabilities
fared on documents that had not been learnt, and a curve is fitted to that.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

#: Less likely names are neither recorded nor suggested.
FLOOR = 0.02
#: The record is kept in bins around these log-odds.
BINS = np.arange(-4, 8.5, 0.5)
#: The slope and intercept with no record, and how firmly each is held.
_USUAL, _FIRMNESS = np.array([0.8, -0.1]), np.array([100.0, 30.0])


def _log_odds(chances: NDArray[Any]) -> Doubles:
    clipped: Doubles = np.clip(chances.astype(float), 1e-6, 1 - 1e-6)
    return np.log(clipped) - np.log1p(-clipped)


def _chances(log_odds: NDArray[Any]) -> Doubles:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


@dataclass(frozen=True)
class Calibration:
    """`record` (2, bins) counts the names that were offered, and those that were right."""

    record: Doubles = field(default_factory=lambda: np.zeros((2, len(BINS))))

    def updated(self, probabilities: NDArray[Any], right: NDArray[np.bool_], kept: float = 1) -> "Calibration":
        """With these outcomes added to the share of the record that is `kept`."""
        bins = np.digitize(_log_odds(probabilities), (BINS[1:] + BINS[:-1]) / 2)
        return Calibration(
            kept * self.record + [np.bincount(part, minlength=len(BINS)) for part in (bins, bins[right])]
        )

    def confidences(self, probabilities: NDArray[Any]) -> Doubles:
        slope, intercept = self._line
        return _chances(slope * _log_odds(probabilities) + intercept)

    def least_probability(self, confidence: float) -> float:
        """The probability at which this confidence is reached."""
        slope, intercept = self._line
        return max(FLOOR, float(_chances((_log_odds(np.array(confidence)) - intercept) / slope)))

    @cached_property
    def _line(self) -> tuple[float, float]:
        """Logistic regression by Böhning's (1992) bound on the Hessian, which converges from anywhere."""
        offered, right = self.record
        inputs = np.stack([BINS, np.ones_like(BINS)])
        step = np.linalg.inv((inputs * offered / 4) @ inputs.T + np.diag(_FIRMNESS))
        line = _USUAL
        for _ in range(100):
            line = line - step @ (inputs @ (offered * _chances(line @ inputs) - right) + _FIRMNESS * (line - _USUAL))
        # A likelier name must stay the more confident, whatever the record.
        return max(float(line[0]), 0.1), float(line[1])
