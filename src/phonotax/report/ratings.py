"""The view of an analysis of ratings."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import polars as pl

from phonotax.analysis.ratings import Ratings
from phonotax.analysis.ratings.correlations import RESAMPLES
from phonotax.analysis.ratings.groups import Groups
from phonotax.arrays import Json
from phonotax.errors import counted
from phonotax.report.document import Block, Document, Heading, Listing, Paragraph, cell_texts
from phonotax.report.scatter import scatter, strips

_MOST_PLOTS = 8
_FORMATS = {"p": "p", "p (Holm)": "p", "t": ".2f", "F": ".2f", "df": ".1f"}
_ESTIMATES = ("weight", "standard error", "low", "high")
_MISSES = 8


def ratings_view(result: Ratings) -> Document:
    weights = result.weights.rename({"low": "weight_low", "high": "weight_high"})
    table = result.correlations.join(
        weights, "predictor", how="full", coalesce=True, maintain_order="left_right"
    )
    if result.ceiling:
        ceiling = pl.DataFrame({"predictor": ["(ceiling)"], "pearson": [result.ceiling.ceiling]})
        table = pl.concat([table, ceiling], how="diagonal")
    return Document("Ratings", lambda: list(_blocks(result)), table, lambda: _data(result))


def _data(result: Ratings) -> Json:
    return {
        "n": len(result.labels),
        "r": result.r,
        "cross_validated_r": result.cross_validated_r,
        "cross_validation": result.cross_validation,
        "ceiling": result.ceiling and asdict(result.ceiling),
        "correlations": result.correlations,
        "weights": result.weights,
        "comparisons": result.comparisons,
        "groups": [vars(groups) for groups in result.groups],
        "items": result.items,
    }


def _blocks(result: Ratings) -> Iterator[Block]:
    yield from _summary(result)
    title = f"Correlations, with 95% intervals from {RESAMPLES:,} resamples of the items"
    yield Listing(_with_intervals(result.correlations), title)
    weights = result.weights.rename({"standard_error": "standard error"})
    yield Listing(
        weights, "Weights in the regression", _formats(weights), page_only=("low", "high")
    )
    if result.comparisons.height > 1:
        yield Listing(_comparisons(result.comparisons), "What each predictor adds", _FORMATS)
    yield from _plots(result)
    yield Listing(_misses(result), "The largest misses")
    for groups in result.groups:
        yield from _groups(result, groups)


def _formats(frame: pl.DataFrame) -> dict[str, str]:
    """Three figures with their final zeros, but more where three would not reach the decimals."""
    return _FORMATS | {
        name: ",.6g" if (frame[name].abs() >= 99.95).any() else "#.3g"
        for name in _ESTIMATES
        if name in frame
    }


def _summary(result: Ratings) -> Iterator[Block]:
    held_out = result.cross_validated_r
    yield Paragraph(
        f"{counted(len(result.labels), 'item')}. The fitted combination has r = {result.r:.3f}"
        + (f", and {held_out:.3f} with {result.cross_validation}." if held_out is not None else ".")
    )
    if ceiling := result.ceiling:
        yield Paragraph(
            f"No model can expect more than r = {ceiling.ceiling:.3f}: random halves of the "
            f"{ceiling.halves} agree at {ceiling.split_half:.3f}, a reliability of "
            f"{ceiling.reliability:.3f}."
        )
    if result.unscored:
        left_out = counted(len(result.unscored), "item")
        yield Paragraph(f"Left out, with no score: {left_out}. {result.unscored[0]}.", caution=True)


def _with_intervals(correlations: pl.DataFrame) -> pl.DataFrame:
    columns = {"predictor": correlations["predictor"]}
    for name, heading, sign in (("pearson", "Pearson", "r"), ("spearman", "Spearman", "ρ")):
        low, high = (cell_texts(correlations[f"{name}_{end}"], ".2f") for end in ("low", "high"))
        columns[heading] = correlations[name]
        columns[f"{sign} between"] = pl.Series(
            [f"{a}, {b}" for a, b in zip(low, high, strict=True)]
        )
    return pl.DataFrame(columns)


def _comparisons(comparisons: pl.DataFrame) -> pl.DataFrame:
    return comparisons.select(
        "added",
        "to",
        pl.col("r_with").alias("r"),
        pl.col("held_out_r_with").alias("held out"),
        pl.col("r_squared_gain").alias("R² gain"),
        pl.col("f").alias("F"),
        pl.format("{}, {}", "df1", "df2").alias("d.f."),
        "p",
    )


def _plots(result: Ratings) -> Iterator[Block]:
    fit, labels = result.fit, result.labels.to_list()
    groups = result.grouping.to_series().to_list() if result.groups else []
    graded = {term: values for term, values in fit.terms.items() if len(np.unique(values)) > 2}
    pearsons = dict(result.correlations.select("predictor", "pearson").rows())
    if len(fit.terms) > 1 or not graded:
        caption = f"Ratings against the fitted combination, r = {result.r:.3f}."
        yield scatter(fit.fitted, fit.ratings, labels, groups, "fitted rating", caption)
    for term in sorted(graded, key=lambda term: -abs(pearsons[term]))[:_MOST_PLOTS]:
        caption = f"Ratings against {term}, r = {pearsons[term]:.3f}."
        yield scatter(graded[term], fit.ratings, labels, groups, term, caption)


def _misses(result: Ratings) -> pl.DataFrame:
    fit = result.fit
    table = pl.DataFrame({"item": result.labels, "rating": fit.ratings, "fitted": fit.fitted})
    return table[np.argsort(-np.abs(fit.ratings - fit.fitted), kind="stable")[:_MISSES]]


def _groups(result: Ratings, groups: Groups) -> Iterator[Block]:
    yield Heading(f"By {groups.column}")
    yield Paragraph(
        f"Between the groups, {_f_test(groups.test)}. "
        f"Beyond what the predictors explain, {_f_test(groups.beyond_predictors)}."
    )
    yield Listing(groups.means)
    contrasts = groups.contrasts.drop("standard_error").rename({"p_holm": "p (Holm)"})
    yield Listing(contrasts, "Each pair, by Welch's test, with 95% intervals", _formats(contrasts))
    members = result.grouping[groups.column].to_list()
    yield strips(result.fit.ratings, result.labels.to_list(), members, groups.column)


def _f_test(test: Json) -> str:
    if test["f"] is None:
        return "there is nothing left to test"
    p = cell_texts(pl.Series([test["p"]]), "p")[0]
    return f"F({test['df1']}, {test['df2']}) = {test['f']:.2f}, p {'= ' * (p[0] != '<')}{p}"
