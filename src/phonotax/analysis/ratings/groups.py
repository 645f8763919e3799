"""Whether groups of items are rated differently."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from phonotax.analysis.contingency import corrected
from phonotax.analysis.ratings.regression import LeastSquares, t_tests
from phonotax.arrays import Floats, Json
from phonotax.errors import PhonotaxError, quoted

MOST_GROUPS = 60


@dataclass(frozen=True)
class Groups:
    column: str
    means: pl.DataFrame
    # One-way analysis of variance, and the same with the predictors already in the regression.
    test: Json
    beyond_predictors: Json
    # Welch's test for each pair, with Holm's correction for the number of pairs.
    contrasts: pl.DataFrame


def compare_groups(labels: pl.Series, fit: LeastSquares) -> Groups:
    """Items with an empty label are in no group."""
    labelled = (labels != "").to_numpy()
    labels, ratings = labels.filter(labelled), fit.ratings[labelled]
    levels = labels.unique().sort().to_list()
    if not 2 <= len(levels) <= MOST_GROUPS or not np.ptp(ratings):
        raise PhonotaxError(
            f"The column {quoted(labels.name)} makes {len(levels):,} groups of the rated items. "
            f"Name one that makes 2 to {MOST_GROUPS}, and whose items are not all rated alike."
        )
    members = {level: (labels == level).to_numpy() for level in levels}
    samples = [ratings[inside] for inside in members.values()]
    means = pl.DataFrame(
        {
            "group": levels,
            "n": [len(sample) for sample in samples],
            "mean": [sample.mean() for sample in samples],
            "sd": [sample.std(ddof=1) if len(sample) > 1 else np.nan for sample in samples],
        }
    )
    dummies = {f"{labels.name} is {level}": inside * 1.0 for level, inside in members.items()}
    terms = {term: values[labelled] for term, values in fit.terms.items()}
    test, beyond = (
        LeastSquares.of(given | dummies, ratings).against(LeastSquares.of(given, ratings))
        for given in ({}, terms)
    )
    return Groups(labels.name, means.fill_nan(None), test, beyond, _contrasts(means))


def _contrasts(means: pl.DataFrame) -> pl.DataFrame:
    first, second = np.triu_indices(means.height, 1)
    n, mean, sd = (means[name].to_numpy() for name in ("n", "mean", "sd"))
    variances = sd**2 / n
    shares, both = variances**2 / np.maximum(n - 1, 1), variances[first] + variances[second]
    freedom = both**2 / np.where(both > 0, shares[first] + shares[second], np.nan)
    difference = mean[first] - mean[second]
    tests = t_tests(difference, np.sqrt(both), freedom)
    names = {"group": means["group"][first], "minus": means["group"][second]}
    columns = {"difference": difference, "df": freedom, **tests, "p_holm": _holm(tests["p"])}
    return pl.DataFrame(names | columns).fill_nan(None)


def _holm(p: Floats) -> Floats:
    """A pair that has no test is not counted."""
    tested, results = np.isfinite(p), p.copy()
    results[tested] = corrected(p[tested], "holm")
    return results
