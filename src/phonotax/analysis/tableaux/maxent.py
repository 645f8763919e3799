"""Maxent weights for tableaux, their tests, and the comparison of fits."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from phonotax.arrays import Floats, Ints, Json
from phonotax.errors import Message, Option, PhonotaxError, listing
from phonotax.learning import degeneracy, inference
from phonotax.learning.fitter import Fit, Prior, Tableaux, fit_weights
from phonotax.phonology.tableaux import TableauSet, dense_ranks


@dataclass(frozen=True, eq=False)
class Problem:
    """What is fitted. Tableaux with the same violations are pooled, which changes no likelihood.

    They are also sorted, so that the order of a file's rows affects no digit and no fold.
    """

    constraints: tuple[str, ...]
    violations: Floats
    offsets: Ints
    counts: Floats
    # The pooled row of each of the file's candidates.
    rows: Ints
    mu: Floats
    sigma: Floats
    nonnegative: bool

    @classmethod
    def of(cls, tableaux: TableauSet, mu: Floats, sigma: Floats, nonnegative: bool) -> Self:
        profiles = dense_ranks(tableaux.violations)
        order = np.lexsort((tableaux.counts, profiles, tableaux.owners))
        listed = pl.DataFrame({"tableau": tableaux.owners, "profile": profiles[order]})
        shapes = listed.group_by("tableau", maintain_order=True).agg("profile")["profile"]
        _, first, kinds = np.unique(shapes.rank("dense"), return_index=True, return_inverse=True)
        offsets = np.append(0, np.cumsum(np.diff(tableaux.offsets)[first]))
        rows = np.empty_like(order)
        rows[order] = (offsets[kinds] - tableaux.offsets[:-1])[tableaux.owners] + np.arange(
            len(order)
        )
        violations = np.empty((offsets[-1], len(tableaux.constraints)))
        violations[rows] = tableaux.violations
        counts = np.bincount(rows, tableaux.counts).astype(np.float64)
        return cls(tableaux.constraints, violations, offsets, counts, rows, mu, sigma, nonnegative)

    @property
    def has_sample_size(self) -> bool:
        """Fractions are shares or weights, which do not say how many observations there were."""
        return bool(np.allclose(self.counts, self.counts.round(), rtol=0, atol=1e-9))

    def choices(self) -> Tableaux:
        return Tableaux(self.violations, self.offsets, self.counts)

    def fit(self) -> Fit:
        return fit_weights(self.choices(), Prior(self.mu, self.sigma), nonnegative=self.nonnegative)

    def without(self, dropped: Sequence[int]) -> Self:
        kept = np.setdiff1d(np.arange(len(self.constraints)), dropped)
        if not len(kept):
            raise PhonotaxError(Option("without"), " leaves no constraint. Name fewer.")
        return replace(
            self,
            constraints=tuple(self.constraints[n] for n in kept),
            violations=self.violations[:, kept],
            mu=self.mu[kept],
            sigma=self.sigma[kept],
        )


@dataclass(frozen=True, eq=False)
class MaxentFit:
    problem: Problem
    fit: Fit

    @cached_property
    def statistics(self) -> Json:
        """`parameters` counts the weights that the data determine, as the criteria require."""
        every = np.ones(len(self.problem.constraints), dtype=bool)
        idle = degeneracy.null_space(degeneracy.spread(self.fit.objective.choices), every)
        k, n = len(every) - idle.shape[1], float(self.problem.counts.sum())
        deviance = -2 * self.fit.log_likelihood
        criteria = {
            "aic": deviance + 2 * k,
            "aicc": deviance + 2 * k * n / (n - k - 1) if n > k + 1 else None,
            "bic": deviance + k * math.log(n),
        }
        return {
            "log_likelihood": self.fit.log_likelihood,
            "objective": self.fit.log_posterior,
            "parameters": k,
            "observations": n,
            **(criteria if self.problem.has_sample_size else dict.fromkeys(criteria)),
            "converged": self.fit.converged,
        }

    @cached_property
    def tests(self) -> pl.DataFrame:
        """For each constraint. Where a test would mean nothing it is null, and `note` says why."""
        problem = self.problem
        found = inference.significance(self.fit, np.full(len(problem.mu), problem.has_sample_size))
        has_prior = np.isfinite(problem.sigma)
        prior = {"mu": problem.mu, "sigma": problem.sigma} if has_prior.any() else {}
        columns = {
            **{name: np.where(has_prior, values, np.nan) for name, values in prior.items()},
            "standard_error": found.standard_errors,
            "wald_p": found.wald_p,
            "likelihood_ratio": found.likelihood_ratio,
            "likelihood_ratio_p": found.likelihood_ratio_p,
        }
        notes = pl.Series("note", map(self._note, range(len(has_prior))), dtype=pl.String)
        return pl.DataFrame(columns).fill_nan(None).with_columns(notes)

    def _note(self, constraint: int) -> str | None:
        group = next((group for group in self.fit.collinear if constraint in group), ())
        if len(group) == 1:
            return "tells no candidates apart"
        if self.fit.separated[constraint]:
            return "no finite best weight"
        if group:
            return "collinear"
        at_bound = self.problem.nonnegative and self.fit.weights[constraint] == 0
        return "held at zero" if at_bound else None

    @property
    def cautions(self) -> list[str]:
        names, free = self.problem.constraints, np.isinf(self.problem.sigma)
        cautions = [
            f"The data fix only a combination of {listing([names[n] for n in group])}. "
            "Other weights for them give the same probabilities; these are the smallest."
            for group in self.fit.collinear
            if len(group) > 1 and free[list(group)].all()
        ]
        if unbounded := [names[n] for n in np.flatnonzero(self.fit.separated)]:
            cautions.append(
                Message(
                    "The fit would keep improving with ever larger weights for "
                    f"{listing(unbounded)}, "
                    "so their size means little. A prior, such as ",
                    Option("sigma", 10),
                    ", settles it.",
                )
            )
        if not self.problem.has_sample_size:
            cautions.append(
                "The frequencies are not whole numbers, so they give no sample size, and there are "
                "no standard errors, tests or information criteria. To get those, give counts."
            )
        if not self.fit.converged:
            cautions.append(f"The fit did not converge: a slope of {self.fit.slope:.2g} is left.")
        return cautions


def fits_table(fitted: Mapping[str, MaxentFit]) -> pl.DataFrame:
    """Information criteria, and a test of each smaller fit against the first."""
    if len({round(each.statistics["observations"], 6) for each in fitted.values()}) != 1:
        raise PhonotaxError("To be compared, fits must be to the same frequencies.")
    full = next(iter(fitted.values()))
    rows = [
        {"model": name, **each.statistics, **_ratio_test(full, each)}
        for name, each in fitted.items()
    ]
    kinds = dict.fromkeys(("aic", "aicc", "bic", "likelihood_ratio", "p"), pl.Float64)
    table = pl.DataFrame(rows, schema_overrides={**kinds, "df": pl.Int64}).drop(
        "objective", "observations", "converged"
    )
    support = ((pl.col("aic").min() - pl.col("aic")) / 2).exp()
    return table.with_columns(akaike_weight=support / support.sum())


def _ratio_test(full: MaxentFit, smaller: MaxentFit) -> Json:
    freedom = full.statistics["parameters"] - smaller.statistics["parameters"]
    nested = set(smaller.problem.constraints) < set(full.problem.constraints)
    if freedom < 1 or not nested or not full.problem.has_sample_size:
        return {"likelihood_ratio": None, "df": None, "p": None}
    from scipy.special import chdtrc

    ratio = max(2 * (full.fit.log_likelihood - smaller.fit.log_likelihood), 0.0)
    return {"likelihood_ratio": ratio, "df": freedom, "p": float(chdtrc(freedom, ratio))}
