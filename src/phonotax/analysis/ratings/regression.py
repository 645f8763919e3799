"""Least squares, with its tests and its predictions for items that it has not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
import polars as pl

from phonotax.analysis.distributions import f_tail, t_95
from phonotax.analysis.ratings.correlations import pearson
from phonotax.arrays import Floats, Ints, Json

_TOLERANCE = 1e-7


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """`terms` leaves out any that never varies, or that those before it determine."""

    terms: dict[str, Floats]
    ratings: Floats
    # Orthonormal columns that span the intercept and the terms.
    basis: Floats

    @classmethod
    def of(cls, terms: Mapping[str, Floats], ratings: Floats) -> Self:
        basis, kept = np.full((len(ratings), 1), len(ratings) ** -0.5), {}
        for name, values in terms.items():
            centred = values - values.mean()
            rest = centred - basis @ (centred @ basis)
            rest -= basis @ (rest @ basis)  # Once more, for what rounding left.
            size = np.linalg.norm(rest)
            if np.ptp(values) and size > _TOLERANCE * np.linalg.norm(centred):
                basis, kept[name] = np.column_stack([basis, rest / size]), values
        return cls(kept, ratings, basis)

    @cached_property
    def fitted(self) -> Floats:
        if not self.terms:
            return np.full(len(self.ratings), self.ratings.mean())
        return np.asarray(np.sum(self._design * self.coefficients, axis=1))

    @cached_property
    def coefficients(self) -> Floats:
        """The intercept, then each term's weight."""
        return self._solver @ self.ratings

    @property
    def freedom(self) -> int:
        return len(self.ratings) - 1 - len(self.terms)

    @property
    def error(self) -> float:
        return float(np.sum((self.ratings - self.fitted) ** 2))

    @property
    def r_squared(self) -> float:
        return max(self.explained(self.fitted), 0) if self.terms else 0.0

    def explained(self, predicted: Floats) -> float:
        """R² of any predictions: below 0 if they are worse than the mean."""
        return float(1 - np.mean((self.ratings - predicted) ** 2) / self.ratings.var())

    @cached_property
    def _design(self) -> Floats:
        return np.column_stack([np.ones(len(self.ratings)), *self.terms.values()])

    @cached_property
    def _solver(self) -> Floats:
        return np.linalg.solve(self.basis.T @ self._design, self.basis.T).astype(np.float64)

    def weights(self) -> pl.DataFrame:
        """`beta` is the weight in standard deviations of the term and of the ratings."""
        errors = np.sqrt(self.error / self.freedom * (self._solver**2).sum(axis=1))
        betas = self.coefficients * self._design.std(axis=0) / self.ratings.std()
        tests = t_tests(self.coefficients, errors, self.freedom)
        columns = {"weight": self.coefficients, "beta": np.append(np.nan, betas[1:]), **tests}
        return pl.DataFrame({"predictor": ["(intercept)", *self.terms], **columns}).fill_nan(None)

    def held_out(self, folds: Ints) -> Floats:
        """Each item as predicted by a fit to the other folds.

        A term that varies only in the fold left out is unknown to that fit, and counts for nothing.
        """
        leverages = (self.basis**2).sum(axis=1)
        if np.bincount(folds).max() == 1 and leverages.max() < 0.999:
            return np.asarray(self.ratings - (self.ratings - self.fitted) / (1 - leverages))
        design = self._design[:, 1:]
        design = (design - design.mean(axis=0)) / design.std(axis=0)
        ratings = self.ratings - self.ratings.mean()
        squares, products = design.T @ design, design.T @ ratings
        ridge = np.eye(len(products)) * 1e-10 * len(ratings)
        predicted, order = np.empty(len(ratings)), np.argsort(folds, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(folds[order])) + 1):
            x, y, others = design[rows], ratings[rows], len(ratings) - len(rows)
            centre, mean = -x.sum(axis=0) / others, -y.sum() / others
            weights = np.linalg.solve(
                squares - x.T @ x - others * np.outer(centre, centre) + ridge,
                products - x.T @ y - others * mean * centre,
            )
            predicted[rows] = mean + (x - centre) @ weights
        return predicted + float(self.ratings.mean())

    def against(self, smaller: Self) -> Json:
        """The F test of what this fit adds to one nested in it."""
        added = len(self.terms) - len(smaller.terms)
        gain = max(self.r_squared - smaller.r_squared, 0) if added else 0.0
        test = {"r_squared_gain": gain, "f": None, "df1": added, "df2": self.freedom, "p": None}
        if added and self.freedom and self.error:
            f = max(smaller.error - self.error, 0) / added / (self.error / self.freedom)
            test |= {"f": f, "p": f_tail(f, added, self.freedom)}
        return test


def t_tests(estimates: Floats, errors: Floats, freedom: Floats | int) -> dict[str, Floats]:
    """95% intervals and two-sided tests against 0. With no error there is no test."""
    t, freedom = np.broadcast_arrays(estimates / np.where(errors > 0, errors, np.nan), freedom)
    reach = np.array([t_95(df) for df in freedom.tolist()]) * errors
    return {
        "standard_error": errors,
        "low": estimates - reach,
        "high": estimates + reach,
        "t": t,
        "p": np.array(
            [f_tail(f, 1, df) for f, df in zip((t**2).tolist(), freedom.tolist(), strict=True)]
        ),
    }


def nested(
    blocks: Mapping[str, Mapping[str, Floats]], ratings: Floats, folds: Ints
) -> pl.DataFrame:
    """Each predictor added to those named before it, and then each added to all the others."""

    @cache
    def fit(*names: str) -> tuple[LeastSquares, Json]:
        terms = {t: values for name in names for t, values in blocks[name].items()}
        found = LeastSquares.of(terms, ratings)
        held_out = found.held_out(folds) if found.terms else ratings
        figures = {
            "r": found.r_squared**0.5,
            "held_out_r": float(pearson(held_out, ratings)),
            "held_out_r_squared": found.explained(held_out),
        }
        return found, figures if found.terms else dict.fromkeys(figures)

    def comparison(name: str, others: Sequence[str]) -> Json:
        row: Json = {"added": name, "to": " + ".join(others) or "(intercept)"}
        smaller, larger = fit(*others), fit(*(each for each in blocks if each in (*others, name)))
        for when, (_, figures) in (("without", smaller), ("with", larger)):
            row |= {f"{figure}_{when}": value for figure, value in figures.items()}
        return row | larger[0].against(smaller[0])

    names = list(blocks)
    rows = [comparison(name, names[:at]) for at, name in enumerate(names)]
    rows += [comparison(name, [other for other in names if other != name]) for name in names[:-1]]
    return pl.DataFrame(rows).cast({pl.Null: pl.Float64}).fill_nan(None)
