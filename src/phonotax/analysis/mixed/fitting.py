"""The maximum of the likelihood, by BFGS from the expected information."""

import numpy as np

from phonotax.analysis.mixed.laplace import Laplace, Likelihood
from phonotax.arrays import Bools, Floats

_MOST_STEPS = 200
# What the log likelihood is expected to gain from one more step, twice over.
_CONVERGED, _NEARLY = 1e-6, 1e-3
_DIFFERENCE = 1e-4


def maximum(likelihood: Likelihood) -> tuple[Laplace, bool]:
    """The fit, and whether it converged."""
    intercept, own, _ = likelihood.family.start()
    factors = likelihood.random.first, likelihood.random.second
    sds = [0.2 if term else 0.6 for factor in factors for term in range(len(factor.terms))]
    start = np.concatenate([[intercept], np.zeros(likelihood.fixed.shape[1] - 1), sds, own])
    point = likelihood.at(start, np.zeros(likelihood.random.width))
    return _ascend(point, np.ones(len(start), bool))


def maximum_without(fit: Laplace, dropped: list[int]) -> tuple[Laplace, bool]:
    """The same with these fixed effects held at 0. The random effects stay as they are."""
    free = ~np.isin(np.arange(len(fit.parameters)), dropped)
    step, known = np.where(free, 0, -fit.parameters), fit.fixed_information
    kept = np.flatnonzero(free[: len(known)])
    step[kept] = -np.linalg.lstsq(known[np.ix_(kept, kept)], known[kept] @ step[: len(known)])[0]
    return _ascend(fit.moved(step), free)


def information(fit: Laplace) -> Floats:
    """Minus the Hessian, by differences of the gradient."""
    steps = np.eye(len(fit.parameters)) * _DIFFERENCE
    rows = np.array([fit.gradient - fit.moved(step).gradient for step in steps]) / _DIFFERENCE
    return np.asarray((rows + rows.T) / 2)


def _rough_information(point: Laplace) -> Floats:
    likelihood, known = point.likelihood, point.fixed_information
    sds, weights = likelihood.split(point.parameters)[1], point.local.weights
    by_level = [np.bincount(f.levels, weights * row**2) for f, row, _ in likelihood.random.terms]
    of_sds = [np.sum(1.5 * a / (1 + sd**2 * a)) for a, sd in zip(by_level, sds, strict=True)]
    rough = np.diag(np.concatenate([np.zeros(len(known)), of_sds, likelihood.family.start()[2]]))
    rough[: len(known), : len(known)] = known
    return np.asarray(rough + 1e-6 * np.eye(len(rough)))


def _ascend(point: Laplace, free: Bools) -> tuple[Laplace, bool]:
    """An SD needs no bound, since only its square counts."""
    far = True
    for _ in range(_MOST_STEPS):
        if far:
            inverse = np.linalg.inv(_rough_information(point)[np.ix_(free, free)])
        slope, step = point.gradient[free], np.zeros(len(free))
        step[free] = inverse @ slope
        gain = float(slope @ step[free])
        if gain < _CONVERGED:
            return point, True
        longest = np.abs(step).max()
        far, step = longest > 1, step / max(longest, 1)
        while not (found := point.moved(step)).log_likelihood > point.log_likelihood:
            step = step / 3
            if not np.abs(step).max() > 1e-7:
                return point, gain < _NEARLY
        moved, change = step[free], slope - found.gradient[free]
        if (curvature := moved @ change) > 0:
            mix = np.eye(len(moved)) - np.outer(moved, change) / curvature
            inverse = mix @ inverse @ mix.T + np.outer(moved, moved) / curvature
        else:
            inverse = 2 * inverse
        point = found
    return point, False
