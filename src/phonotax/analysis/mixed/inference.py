"""Estimates, intervals and likelihood-ratio tests, corrected for few participants or items.

In a balanced design with n units and p fixed effects among them, maximum likelihood shrinks a
variance by 1 − p / n, and a likelihood ratio on q terms is n ln(1 + q F / (n − p)), with F exact.
Any design is given the n of Satterthwaite's approximation, and the p / n by which one step toward
restricted maximum likelihood would raise the variance of the estimate.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from phonotax.analysis.distributions import f_tail, t_95
from phonotax.analysis.mixed.families import CumulativeLogit, Normal, Response
from phonotax.analysis.mixed.fitting import information, maximum, maximum_without
from phonotax.analysis.mixed.laplace import Laplace, Likelihood
from phonotax.analysis.mixed.random_effects import Factor, RandomEffects
from phonotax.arrays import Floats, Json

# An SD that is this small, beside that of the residual or of one logit, is taken for 0.
_SINGULAR = 5e-3
# A standard error of this many logits across a term's range means that its estimate is infinite.
_BOUNDLESS = 30
# Past these logs, a residual SD is on its way to 0, and a gap between thresholds to infinity.
_LEAST_RESIDUAL, _WIDEST_GAP = -7, 2.5


@dataclass(frozen=True, eq=False)
class MixedFit:
    """The fit is on standardised terms, and `contrast` speaks of them on their own scales."""

    best: Laplace
    reached: bool
    terms: tuple[str, ...]
    # From the standardised intercept and terms to those on their own scales.
    unscaled: Floats
    # The mean and the SD of a linear response, and else 0 and 1.
    origin: float
    unit: float

    @classmethod
    def of(
        cls,
        response: Response,
        responses: Floats,
        terms: Mapping[str, Floats],
        factors: Sequence[Factor],
    ) -> Self:
        """The terms must vary, and none may be determined by the others."""
        fixed = np.column_stack([np.ones(len(responses)), *terms.values()])
        means, sds = np.r_[0, fixed.mean(axis=0)[1:]], np.r_[1, fixed.std(axis=0)[1:]]
        unscaled = np.diag(1 / sds)
        unscaled[0] -= means / sds
        linear = response == "linear"
        origin, unit = (float(responses.mean()), float(responses.std())) if linear else (0.0, 1.0)
        family = (
            Normal((responses - origin) / unit)
            if linear
            else CumulativeLogit(np.unique(responses, return_inverse=True)[1])
        )
        likelihood = Likelihood(family, (fixed - means) / sds, RandomEffects.of(factors))
        return cls(*maximum(likelihood), tuple(terms), unscaled * unit, origin, unit)

    @property
    def log_likelihood(self) -> float:
        return self.best.log_likelihood - len(self.best.predictor) * float(np.log(self.unit))

    @property
    def aic(self) -> float:
        return 2 * (len(self.best.parameters) - self.log_likelihood)

    @property
    def _is_linear(self) -> bool:
        return isinstance(self.best.likelihood.family, Normal)

    @cached_property
    def _split(self) -> tuple[Floats, Floats, Floats]:
        return self.best.likelihood.split(self.best.parameters)

    @cached_property
    def _covariance(self) -> Floats | None:
        """Of all the parameters. None if the fit is at no maximum."""
        own = self._split[2]
        escaped = own < _LEAST_RESIDUAL if self._is_linear else own > _WIDEST_GAP
        if not self.reached or escaped.any():
            return None
        values, vectors = np.linalg.eigh(information(self.best))
        if values.min() < -0.05:
            return None
        return np.asarray(vectors / np.maximum(np.abs(values), 1e-8) @ vectors.T)

    @property
    def converged(self) -> bool:
        return self._covariance is not None

    def sds(self) -> dict[tuple[str, str], float]:
        """By factor and term, for the terms' values as the factors have them."""
        random, (_, sds, own) = self.best.likelihood.random, self._split
        names = [(f.name, term) for f in (random.first, random.second) for term in f.terms]
        residual = float(np.exp(own[0])) if self._is_linear else 1.0
        sizes = np.where(np.abs(sds) < _SINGULAR * residual, 0, np.abs(sds) * self.unit)
        found = dict(zip(names, sizes.tolist(), strict=True))
        return found | ({("residual", ""): residual * self.unit} if self._is_linear else {})

    def thresholds(self) -> tuple[Floats, Floats]:
        """Of an ordinal model, with their standard errors."""
        coefficients, _, own = self._split
        gaps = np.tri(len(own) + 1, len(own), -1) * np.exp(own)
        slopes = np.zeros((len(gaps), len(self.best.parameters)))
        slopes[:, : len(coefficients)] = -self.unscaled[0]
        slopes[:, slopes.shape[1] - len(own) :] = gaps
        covariance = np.nan if self._covariance is None else slopes @ self._covariance
        errors = np.sqrt(np.sum(covariance * slopes, axis=1))
        return gaps.sum(axis=1) - self.unscaled[0] @ coefficients, errors

    def contrast(self, weights: Floats) -> dict[str, float]:
        """A weighted sum of the intercept and the terms, with a 95% interval and a t test."""
        row, size = weights @ self.unscaled, len(weights)
        estimate = float(row @ self._split[0] + weights[0] * self.origin)
        error = freedom = widened = np.nan
        if self._covariance is not None:
            covariance = self._given_variances if self._is_linear else self._covariance
            error = float(np.sqrt(row @ covariance[:size, :size] @ row))
            reach = np.ptp(self.best.likelihood.fixed, axis=0) @ np.abs(weights * (row != 0))
            if not self._is_linear and error * max(reach, 1) > _BOUNDLESS * np.abs(row).max():
                error = np.nan
            units, freedom = self._units(row[None])
            widened = error * np.sqrt(units / freedom)
        reach = t_95(freedom) * widened
        return {
            "estimate": estimate,
            "standard_error": error,
            "low": estimate - reach,
            "high": estimate + reach,
            "df": freedom,
            "p": f_tail((estimate / widened) ** 2, 1, freedom),
        }

    def test(self, terms: Sequence[str]) -> Json:
        """The likelihood-ratio test of these terms, against the model without them."""
        dropped = [1 + self.terms.index(term) for term in terms]
        test: Json = dict.fromkeys(("chi_squared", "f", "df1", "df2", "p", "aic_without"))
        test["df1"] = len(dropped)
        if not (dropped and self.converged):
            return test
        smaller, reached = maximum_without(self.best, dropped)
        ratio = 2 * (self.best.log_likelihood - smaller.log_likelihood)
        if not reached or ratio < -0.01:
            return test
        ratio = max(ratio, 0)
        units, freedom = self._units(np.eye(len(self.unscaled))[dropped])
        f = float(np.expm1(min(ratio / units, 500))) * freedom / len(dropped)
        p, aic = f_tail(f, len(dropped), freedom), self.aic + ratio - 2 * len(dropped)
        return test | {"chi_squared": ratio, "f": f, "df2": freedom, "p": p, "aic_without": aic}

    @cached_property
    def _given_variances(self) -> Floats:
        """The covariance of the fixed effects, were the variances known."""
        return np.linalg.pinv(self.best.fixed_information, hermitian=True).astype(np.float64)

    @cached_property
    def _derivatives(self) -> Floats:
        """Of that covariance, in each SD and in the log of a linear model's residual SD."""
        best, weighted = self.best, self.best.unabsorbed.T * self.best.local.weights
        losses = []
        for (factor, values, _), sd in zip(
            best.likelihood.random.terms, self._split[1], strict=True
        ):
            totals = np.array([factor.totals(values * column) for column in weighted])
            losses.append(2 * sd * totals @ totals.T)
        if self._is_linear:
            losses.append(2 * weighted @ best.unabsorbed)
        return np.asarray(self._given_variances @ np.array(losses) @ self._given_variances)

    def _units(self, contrasts: Floats) -> tuple[float, float]:
        """The n and the n − p for the test of these contrasts."""
        assert self._covariance is not None
        derivatives, trials = self._derivatives, len(self.best.predictor)
        place = slice(len(self.unscaled), len(self.unscaled) + len(derivatives))
        inverse = np.linalg.pinv(contrasts @ self._given_variances @ contrasts.T)
        own = np.einsum("ij,kji->k", inverse, contrasts @ derivatives @ contrasts.T)
        own /= len(contrasts)
        whole = np.einsum("ij,kji->k", self.best.fixed_information, derivatives)
        leaning = own @ self._covariance[place, place]
        units = float(np.clip(2 / max(leaning @ own, 1e-12), 2, trials))
        return units, float(np.clip(units * (1 - leaning @ whole / 2), 1, units))
