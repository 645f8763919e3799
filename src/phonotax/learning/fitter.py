"""The one weight fitter, for tableaux and for comparative grammars.

    fit = fit_weights(Populations(matches, prefers, counts), Prior(sd=2.0))
    tests = inference.significance(fit)

`choices` holds the data, `descent` the solver; `degeneracy` finds weights that data leave open.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from phonotax.arrays import Bools, Floats
from phonotax.errors import PhonotaxError
from phonotax.learning import degeneracy
from phonotax.learning.choices import Choices, Populations, Tableaux
from phonotax.learning.descent import Descent, Objective, Point, descend

__all__ = ["Fit", "Populations", "Prior", "Tableaux", "fit_weights", "objective"]

SEPARATED_SD = 1000.0  # keeps an infinite weight finite, at a cost of about 1e-5 nats
_LONGEST_STEP = 20.0  # nats of harmony: beyond it the quadratic model says nothing


@dataclass(frozen=True)
class Prior:
    """Gaussian beliefs, for all constraints or one for each. An infinite `sd` is no prior."""

    mean: ArrayLike = 0.0
    sd: ArrayLike = np.inf


@dataclass(frozen=True)
class ChoicePoint(Point):
    """Weights, with the probabilities that they give to the candidates."""

    log_likelihood: float
    probabilities: Floats


@dataclass(frozen=True)
class ChoiceLoss(Objective[ChoicePoint]):
    """-log likelihood + (w - mean)' precision (w - mean) / 2, for lower <= w <= upper."""

    choices: Choices
    mean: Floats
    precision: Floats
    lower: Floats
    upper: Floats

    def minimised(
        self, start: Floats, tolerance: float = 5e-15, nearby: Floats | None = None
    ) -> Descent[ChoicePoint]:
        """The descent from `start`, with a `tolerance` in nats for each observation."""
        return descend(self, start, tolerance * self._total, nearby)

    def at(self, weights: Floats) -> ChoicePoint:
        weights, counts = np.clip(weights, self.lower, self.upper), self.choices.counts
        log_probabilities = self.choices.log_probabilities(weights)
        log_likelihood = float((counts * log_probabilities).sum())
        probabilities = np.exp(log_probabilities)
        pull = self.precision @ (weights - self.mean)
        loss = float((weights - self.mean) @ pull) / 2 - log_likelihood
        gradient = self.choices.tally(counts - self._sizes * probabilities) + pull
        return ChoicePoint(weights, loss, gradient, log_likelihood, probabilities)

    def curvature(self, point: ChoicePoint) -> Floats:
        return self.choices.covariance(point.probabilities, self._sizes) + self.precision

    def shorter(self, direction: Floats, length: float, slope: float, rise: float) -> float:
        swing = float(np.abs(self.choices.harmony(direction)).max())
        return min(length / 2, _LONGEST_STEP / max(swing, 1.0))

    def accepts(self, point: ChoicePoint, trial: ChoicePoint, predicted: float) -> bool:
        """Armijo's rule, allowing for rounding."""
        return trial.loss <= point.loss + 0.1 * predicted + 1e-13 * (abs(point.loss) + self._total)

    @cached_property
    def _sizes(self) -> Floats:
        return self.choices.sizes()

    @cached_property
    def _total(self) -> float:
        return float(self.choices.counts.sum())


@dataclass(frozen=True)
class Fit:
    """Fitted weights, and what is known to be wrong with them.

    `collinear` lists the sets of constraints whose weights can be traded without changing any
    prediction; they get the smallest weights that serve. A set of one never tells candidates apart.
    `separated` marks constraints with no prior whose best weight is infinite.
    `slope` is the largest gradient left, and `log_posterior` the log-likelihood less the
    prior's sum of (w - mean)^2 / (2 sd^2).
    """

    weights: Floats
    log_likelihood: float
    log_posterior: float
    converged: bool
    steps: int
    slope: float
    collinear: tuple[tuple[int, ...], ...]
    separated: Bools
    probabilities: Floats = field(repr=False)
    objective: ChoiceLoss = field(repr=False)


def objective(
    choices: Choices, prior: Prior | None = None, nonnegative: bool = False
) -> ChoiceLoss:
    """The loss that `fit_weights` minimises, for learners that refit often and need no checks."""
    prior, ones = prior or Prior(), np.ones(choices.n_constraints)
    mean, sd = (ones * np.asarray(value, dtype=np.float64) for value in (prior.mean, prior.sd))
    if not (np.isfinite(mean).all() and (sd > 0).all()):
        raise PhonotaxError("A prior needs a finite mean and a standard deviation above zero.")
    lower = ones * (0.0 if nonnegative else -np.inf)
    return ChoiceLoss(
        choices, np.where(np.isinf(sd), 0, mean), np.diag(sd**-2), lower, ones * np.inf
    )


def fit_weights(
    choices: Choices,
    prior: Prior | None = None,
    *,
    nonnegative: bool = False,
    start: ArrayLike | None = None,
) -> Fit:
    """The weights that make the observed choices most probable, given the prior."""
    if not choices.counts.any():
        raise PhonotaxError("Every count is zero, so there is nothing to fit.")
    stated = objective(choices, prior, nonnegative)
    first = stated.mean if start is None else np.asarray(start, dtype=np.float64)
    unshrunk = np.diag(stated.precision) == 0
    gram = degeneracy.spread(choices)
    # Against a bound, the pull to the smallest weights also moves predictions, so it is kept faint.
    idle = degeneracy.null_space(gram, unshrunk)
    pull = SEPARATED_SD**-2 if nonnegative else 1.0
    loss = replace(stated, precision=stated.precision + pull * idle @ idle.T)
    descent = loss.minimised(first)
    separated = degeneracy.separated(
        choices, descent.end.probabilities, gram, unshrunk, nonnegative
    )
    if separated.any():
        loss = replace(loss, precision=loss.precision + np.diag(separated * SEPARATED_SD**-2))
        descent = loss.minimised(descent.end.weights)
    end = stated.at(descent.end.weights)
    return Fit(
        weights=end.weights + 0.0,
        log_likelihood=end.log_likelihood,
        log_posterior=-end.loss,
        converged=descent.converged,
        steps=descent.steps,
        slope=descent.slope,
        collinear=degeneracy.collinear_sets(degeneracy.null_space(gram, np.ones_like(unshrunk))),
        separated=separated,
        probabilities=end.probabilities,
        objective=loss,
    )
