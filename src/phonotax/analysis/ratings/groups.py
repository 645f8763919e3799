"""Whether groups of items, trials or participants are rated differently."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from phonotax.analysis.contingency import corrected
from phonotax.analysis.ratings.design import Design
from phonotax.analysis.ratings.regression import LeastSquares, t_tests
from phonotax.analysis.ratings.sources import MOST_GROUPS
from phonotax.arrays import Floats, Json
from phonotax.errors import PhonotaxError, quoted
from phonotax.models.predictors import categories


@dataclass(frozen=True)
class Groups:
    column: str
    means: pl.DataFrame
    # Whether the groups differ, and the same with the predictors already in the model.
    test: Json
    beyond_predictors: Json
    # A test of each pair, with Holm's correction for the number of pairs.
    contrasts: pl.DataFrame
    # The mean `rating` of each `item` in each `group` that it is in.
    cells: pl.DataFrame


def groups_of_items(labels: pl.Series, fit: LeastSquares) -> Groups:
    """By analysis of variance and Welch's tests. Items with an empty label are in no group."""
    labelled = (labels != "").to_numpy()
    cells = pl.DataFrame({"item": np.arange(len(labels)), "group": labels, "rating": fit.ratings})
    cells, ratings = cells.filter(labelled), fit.ratings[labelled]
    means = _means(labels.name, cells)
    dummies = _dummies(labels.filter(labelled), means)
    terms = {term: values[labelled] for term, values in fit.terms.items()}
    test, beyond = (
        LeastSquares.of(given | dummies, ratings).against(LeastSquares.of(given, ratings))
        for given in ({}, terms)
    )
    first, second = np.triu_indices(means.height, 1)
    n, mean, sd = (means[name].to_numpy() for name in ("n", "mean", "sd"))
    variances = sd**2 / n
    shares, both = variances**2 / np.maximum(n - 1, 1), variances[first] + variances[second]
    freedom = both**2 / np.where(both > 0, shares[first] + shares[second], np.nan)
    difference = mean[first] - mean[second]
    tests = {"difference": difference, "df": freedom, **t_tests(difference, both**0.5, freedom)}
    return Groups(labels.name, means, test, beyond, _pairs(means, pl.DataFrame(tests)), cells)


def groups_of_trials(column: str, design: Design, terms: Mapping[str, Floats]) -> Groups:
    """By mixed models, with the groups alone and with the other `terms`."""
    labels = categories(design.trials.table, column)
    labelled = (labels != "").to_numpy()
    design, labels = design.take(labelled), labels.filter(labelled)
    trials = design.trials
    cells = pl.DataFrame({"item": trials.items, "group": labels, "rating": trials.ratings})
    cells = cells.group_by("item", "group", maintain_order=True).mean()
    means = _means(column, cells)
    dummies = _dummies(labels, means)
    alone = design.fit(dummies)
    both = design.independent({t: values[labelled] for t, values in terms.items()} | dummies)
    added = [term for term in both if term in dummies]
    beyond = design.fit(both).test(added) if added else alone.test([])
    coding = np.diag([0.0] + [1.0] * len(dummies))
    pairs = zip(*np.triu_indices(means.height, 1), strict=True)
    tests = pl.DataFrame(
        [alone.contrast(coding[first] - coding[second]) for first, second in pairs]
    )
    contrasts = _pairs(means, tests.rename({"estimate": "difference"}))
    return Groups(column, means, alone.test(list(dummies)), beyond, contrasts, cells)


def _means(column: str, cells: pl.DataFrame) -> pl.DataFrame:
    rating = pl.col("rating")
    means = cells.group_by("group").agg(n=pl.len().cast(int), mean=rating.mean(), sd=rating.std())
    if not 2 <= means.height <= MOST_GROUPS or cells["rating"].n_unique() == 1:
        raise PhonotaxError(
            f"The column {quoted(column)} makes {means.height:,} groups of the rated items. "
            f"Name one that makes 2 to {MOST_GROUPS}, and whose items are not all rated alike."
        )
    return means.sort("group")


def _dummies(labels: pl.Series, means: pl.DataFrame) -> dict[str, Floats]:
    return {f"{labels.name} is {g}": (labels == g).to_numpy() * 1.0 for g in means["group"][1:]}


def _pairs(means: pl.DataFrame, tests: pl.DataFrame) -> pl.DataFrame:
    """A pair that has no test is not counted in the correction."""
    first, second = np.triu_indices(means.height, 1)
    names = pl.DataFrame({"group": means["group"][first], "minus": means["group"][second]})
    holm = tests["p"].to_numpy().copy()
    holm[np.isfinite(holm)] = corrected(holm[np.isfinite(holm)], "holm")
    return names.hstack(tests).with_columns(p_holm=holm).fill_nan(None)
