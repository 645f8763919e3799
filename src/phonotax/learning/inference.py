"""Standard errors, Wald tests and likelihood-ratio tests for fitted weights.

With a prior, both tests use the penalised likelihood. NaN stands for a meaningless test,
and the fit says why: the constraint is collinear, separated, or held at zero by non-negativity.

Where observations are weighted or related, each variance is multiplied, and each likelihood ratio
divided, by that weight's design effect (Rao and Scott 1984).
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.learning.fitter import Fit


@dataclass(frozen=True)
class Significance:
    """For each constraint, the evidence that its weight is not zero."""

    standard_errors: Floats
    wald_p: Floats
    likelihood_ratio: Floats
    likelihood_ratio_p: Floats


def significance(
    fit: Fit, tested: Bools | None = None, score_variance: Floats | None = None
) -> Significance:
    """Both tests for the `tested` constraints, or all. The likelihood ratio costs one refit each.

    `score_variance` is the covariance of the log-likelihood's gradient, if the counts are not
    independent observations.
    """
    tested = np.ones(len(fit.weights), dtype=np.bool_) if tested is None else tested
    effects = 1.0 if score_variance is None else _design_effects(fit, score_variance)
    errors = np.where(tested, standard_errors(fit), np.nan) * np.sqrt(effects)
    ratios = likelihood_ratios(fit, tested) / effects
    return Significance(
        errors, chi_squared_p((fit.weights / errors) ** 2), ratios, chi_squared_p(ratios)
    )


def _design_effects(fit: Fit, score_variance: Floats) -> Floats:
    """Each weight's sandwich variance, over the variance that independent observations give."""
    inverse = np.linalg.pinv(fit.objective.curvature(fit.objective.at(fit.weights)), hermitian=True)
    sandwich = ((inverse @ (score_variance + fit.objective.precision)) * inverse).sum(axis=1)
    return np.asarray(sandwich / np.diag(inverse))


def standard_errors(fit: Fit) -> Floats:
    """From the curvature at the optimum, with any weight that is at its bound held there."""
    free = fit.weights > fit.objective.lower
    curvature = fit.objective.curvature(fit.objective.at(fit.weights))[np.ix_(free, free)]
    scale = np.sqrt(np.maximum(np.diag(curvature), 1e-100))
    values, vectors = np.linalg.eigh(curvature / np.outer(scale, scale))
    errors = np.full(len(free), np.nan)
    errors[free] = np.sqrt(vectors**2 @ (1 / np.maximum(values, 1e-15))) / scale
    errors[_collinear(fit) | fit.separated] = np.nan
    return errors


def likelihood_ratios(fit: Fit, tested: Bools | bool = True) -> Floats:
    """Twice the log-likelihood lost by dropping each constraint and refitting the others."""
    full = fit.objective.at(fit.weights)
    curvature = fit.objective.curvature(full)
    ratios = np.full(len(fit.weights), np.nan)
    for dropped in np.flatnonzero(tested & ~_collinear(fit)):
        lower, upper = fit.objective.lower.copy(), fit.objective.upper.copy()
        mean = fit.objective.mean.copy()
        lower[dropped] = upper[dropped] = mean[dropped] = 0.0
        without = replace(fit.objective, mean=mean, lower=lower, upper=upper)
        reduced = without.minimised(fit.weights, tolerance=5e-11, nearby=curvature).end
        ratios[dropped] = max(2 * (reduced.loss - full.loss), 0.0)
    return ratios


def chi_squared_p(statistics: Floats) -> Floats:
    """The upper tail of chi-squared with one degree of freedom."""
    return np.array([math.erfc(math.sqrt(value / 2)) for value in statistics])


def _collinear(fit: Fit) -> Bools:
    members = np.zeros(len(fit.weights), dtype=np.bool_)
    members[[member for group in fit.collinear for member in group]] = True
    return members
