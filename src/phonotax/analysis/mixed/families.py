"""The likelihood of a response, given its linear predictor."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from phonotax.arrays import Floats, Ints

Response = Literal["linear", "binary", "ordinal"]


class Local(NamedTuple):
    """The log likelihood, and for each trial its first derivative and minus its second."""

    log_likelihood: float
    scores: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class Normal:
    """Responses of mean 0 and variance 1. The one parameter is the log of the residual SD."""

    responses: Floats

    def start(self) -> tuple[float, Floats, Floats]:
        """A first guess at the intercept, and at the parameters, with the information in each."""
        return 0.0, np.array([-0.3]), np.array([2.0 * len(self.responses)])

    def local(self, predictor: Floats, parameters: Floats) -> Local:
        residuals, weight = self.responses - predictor, np.exp(-2 * parameters[0])
        size = len(residuals)
        total = size * np.log(weight / (2 * np.pi)) - weight * (residuals @ residuals)
        return Local(total / 2, weight * residuals, np.full(size, weight))

    def weight_slopes(self, predictor: Floats, parameters: Floats) -> Floats:
        """The derivative of each trial's weight in its predictor."""
        return np.zeros(len(predictor))

    def gradient(
        self, predictor: Floats, parameters: Floats, by_score: Floats, by_weight: Floats
    ) -> Floats:
        """In the parameters, of: log likelihood + by_score · scores + by_weight · weights."""
        _, scores, weights = self.local(predictor, parameters)
        direct = scores @ scores / weights[0] - len(scores)
        return np.array([direct - 2 * (by_score @ scores + by_weight @ weights)])


@dataclass(frozen=True, eq=False)
class CumulativeLogit:
    """P(response ≤ j) = logistic(threshold j − predictor). With two levels it is a logit model.

    The first threshold is 0, and the parameters are the logs of the gaps between thresholds.
    """

    # Numbered from 0, with none left out.
    responses: Ints

    @cached_property
    def _counts(self) -> Ints:
        return np.bincount(self.responses)

    def start(self) -> tuple[float, Floats, Floats]:
        below = self._counts.cumsum()[:-1]
        thresholds = 1.3 * np.log(below / (len(self.responses) - below))
        return -thresholds[0], np.log(np.diff(thresholds)), self._counts[1:-1].astype(float)

    def _cumulative(self, predictor: Floats, parameters: Floats) -> tuple[Floats, Floats]:
        """The chance of a response up to the one given, and of one below it."""
        odds = np.exp(-np.append(0, np.exp(parameters).cumsum()).clip(max=300))
        scale = np.exp(predictor.clip(-300, 300))
        upper, lower = np.append(odds, 0)[self.responses], np.append(np.inf, odds)[self.responses]
        return 1 / (1 + scale * upper), 1 / (1 + scale * lower)

    def local(self, predictor: Floats, parameters: Floats) -> Local:
        upper, lower = self._cumulative(predictor, parameters)
        # upper − lower = upper × (1 − lower) × (1 − exp(−gap)), and the last has no predictor.
        gaps = self._counts[1:-1] @ np.log(-np.expm1(-np.exp(parameters)))
        total = np.log(np.maximum(upper * (1 - lower), 1e-300)).sum() + gaps
        return Local(total, upper + lower - 1, upper * (1 - upper) + lower * (1 - lower))

    def weight_slopes(self, predictor: Floats, parameters: Floats) -> Floats:
        upper, lower = (p * (1 - p) * (2 * p - 1) for p in self._cumulative(predictor, parameters))
        return upper + lower

    def gradient(
        self, predictor: Floats, parameters: Floats, by_score: Floats, by_weight: Floats
    ) -> Floats:
        upper, lower = self._cumulative(predictor, parameters)
        above, below = (
            np.bincount(self.responses, direct + p * (1 - p) * (by_score + by_weight * (1 - 2 * p)))
            for p, direct in ((upper, 1 - upper), (lower, -lower))
        )
        # Widening a gap moves every threshold after it.
        moved = (above[:-1] + below[1:])[:0:-1].cumsum()[::-1]
        gaps = np.exp(parameters)
        return np.asarray(gaps * (moved + self._counts[1:-1] / np.expm1(gaps.clip(max=300))))


Family = Normal | CumulativeLogit
