"""The view of an analysis of ratings."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import polars as pl

from phonotax.analysis.ratings import Ratings
from phonotax.analysis.ratings.groups import Groups
from phonotax.analysis.ratings.study import FITTED, HELD_OUT
from phonotax.arrays import Floats, Json
from phonotax.errors import counted, quoted
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.pronouncing import compact, in_ipa
from phonotax.report.document import (
    Block,
    Document,
    Heading,
    Listing,
    Paragraph,
    Plot,
    cell_texts,
    without_empty,
)
from phonotax.report.drawings import Scatter, Strips
from phonotax.report.mixed import FORMATS, estimate_formats, mixed_blocks

# What the font has: Latin, the IPA with its marks, Greek and Cyrillic.
_PRINTABLE = r"^[\u0020-\u052f\u1d00-\u206f]*$"
_MOST_PLOTS = 8
_MISSES = 8


def ratings_view(result: Ratings) -> Document:
    """A pipe gets a row for each term. With trials, its tests are those of the mixed model."""
    parts = [result.weights.rename({"low": "weight_low", "high": "weight_high"})]
    if result.mixed:
        effects = result.mixed.effects.rename({"term": "predictor"})
        parts = [result.weights.select("predictor", "weight", "beta"), effects]
    if result.fit.terms:
        squares = [result.r**2, result.held_out_r_squared]
        parts.append(pl.DataFrame({"predictor": [FITTED, HELD_OUT], "r_squared": squares}))
    table = result.correlations
    for part in parts:
        table = table.join(part, "predictor", "full", coalesce=True, maintain_order="left_right")
    if result.ceiling:
        ceiling = pl.DataFrame({"predictor": ["(ceiling)"], "pearson": [result.ceiling.ceiling]})
        table = pl.concat([table, ceiling], how="diagonal")
    return Document("Ratings", lambda: list(_blocks(result)), table, lambda: _data(result))


def _data(result: Ratings) -> Json:
    mixed = result.mixed
    return {
        "n": len(result.words),
        "held_out_r_squared": result.held_out_r_squared,
        "r": result.r,
        "cross_validated_r": result.cross_validated_r,
        "cross_validation": result.cross_validation,
        "ceiling": result.ceiling and asdict(result.ceiling),
        "mixed": mixed and vars(mixed),
        "correlations": result.correlations,
        "weights": result.weights,
        "comparisons": result.comparisons,
        "baselines": result.baselines,
        "groups": [{k: v for k, v in vars(each).items() if k != "cells"} for each in result.groups],
        "items": result.items,
    }


def _blocks(result: Ratings) -> Iterator[Block]:
    yield from _summary(result)
    if result.mixed:
        yield from mixed_blocks(result.mixed)
    if result.fit.terms:
        yield from _over_items(result)
    for groups in result.groups:
        yield from _groups(result, groups)


def _over_items(result: Ratings) -> Iterator[Block]:
    if result.mixed:
        yield Heading("The item means")
    alone = result.correlations.filter(~pl.col("predictor").is_in([FITTED, HELD_OUT]))
    yield Listing(_with_intervals(alone), "Correlations, with 95% intervals", FORMATS)
    weights = without_empty(result.weights.rename({"standard_error": "standard error"}))
    formats = estimate_formats(weights)
    yield Listing(weights, "Weights in the regression", formats, page_only=("low", "high"))
    if result.comparisons.height > 1:
        comparisons = _comparisons(result.comparisons)
        shown = comparisons.drop("F", "d.f.", "p") if result.mixed else comparisons
        yield Listing(shown, "What each predictor adds", FORMATS)
    yield from _plots(result)
    yield Listing(_misses(result), "The largest misses")


def _summary(result: Ratings) -> Iterator[Block]:
    items, held_out = counted(len(result.words), "item"), result.held_out_r_squared
    if held_out is None:
        yield Paragraph(f"{items}. No predictor describes them, so there are no correlations.")
    else:
        verdict = ", so the predictors do no better than the mean" * (held_out <= 0)
        yield Paragraph(
            f"{items}. With {result.cross_validation}, R² = {held_out:.3f}{verdict}. Fitted to "
            f"them all, R² = {result.r**2:.3f} and r = {result.r:.3f}."
        )
    if (ceiling := result.ceiling) and held_out is not None:
        agree = f"random halves of the {ceiling.halves} agree at {ceiling.split_half:.3f}"
        yield Paragraph(
            f"No model can expect more than r = {ceiling.ceiling:.3f}: {agree}, a reliability of "
            f"{ceiling.reliability:.3f}."
            if ceiling.reliability
            else f"The differences among the items are not reliable: {agree}."
        )
    if result.baselines:
        pairs = [f"{quoted(level)} in {name}" for name, level in result.baselines.items()]
        yield Paragraph(f"Categories are compared with {', and with '.join(pairs)}.")
    if result.unscored:
        left_out = counted(len(result.unscored), "item")
        yield Paragraph(f"Left out, with no score: {left_out}. {result.unscored[0]}.", caution=True)


def _with_intervals(correlations: pl.DataFrame) -> pl.DataFrame:
    columns = {"predictor": correlations["predictor"]}
    for name, heading, sign in (("pearson", "Pearson", "r"), ("spearman", "Spearman", "ρ")):
        low, high = (cell_texts(correlations[f"{name}_{end}"], "z.2f") for end in ("low", "high"))
        columns[heading] = correlations[name]
        columns[f"{sign} between"] = pl.Series(
            [f"{a}, {b}" if a else None for a, b in zip(low, high, strict=True)]
        )
    return without_empty(pl.DataFrame(columns))


def _comparisons(comparisons: pl.DataFrame) -> pl.DataFrame:
    return comparisons.select(
        "added",
        "to",
        pl.col("r_with").alias("r"),
        pl.col("held_out_r_squared_with").alias("held-out R²"),
        pl.col("r_squared_gain").alias("R² gain"),
        pl.col("f").alias("F"),
        pl.format("{}, {}", "df1", "df2").alias("d.f."),
        "p",
    )


def _plots(result: Ratings) -> Iterator[Block]:
    fit, labels = result.fit, _word_labels(result.words)
    groups = []
    if result.groups and (cells := result.groups[0].cells)["item"].is_unique().all():
        named = dict(cells.select("item", "group").rows())
        groups = [named.get(item, "") for item in range(len(labels))]
    graded = {term: values for term, values in fit.terms.items() if len(np.unique(values)) > 2}
    pearsons = dict(result.correlations.select("predictor", "pearson").rows())

    def against(values: Floats, name: str, caption: str) -> Plot:
        points = Scatter(values.tolist(), fit.ratings.tolist(), labels, groups, name)
        return Plot(points, caption, (7.0, 5.0))

    if len(fit.terms) > 1 or not graded:
        caption = f"Ratings against the fitted combination, r = {result.r:.3f}."
        yield against(fit.fitted, "fitted rating", caption)
    for term in sorted(graded, key=lambda term: -abs(pearsons[term]))[:_MOST_PLOTS]:
        yield against(graded[term], term, f"Ratings against {term}, r = {pearsons[term]:.3f}.")


def _word_labels(words: Lexicon) -> list[str]:
    """Each word's spelling if it has one that prints, or else its sounds, with English in IPA."""
    inventory = words.inventory
    forms = in_ipa(words) if inventory.is_arpabet else words.forms
    sounds = pl.Series([compact(form, inventory) for form in forms])
    spelled = (words.names != words.forms) & words.names.str.contains(_PRINTABLE)
    return words.names.zip_with(spelled, sounds).to_list()


def _misses(result: Ratings) -> pl.DataFrame:
    fit = result.fit
    table = pl.DataFrame(
        {"item": _word_labels(result.words), "rating": fit.ratings, "fitted": fit.fitted}
    )
    return table[np.argsort(-np.abs(fit.ratings - fit.fitted), kind="stable")[:_MISSES]]


def _groups(result: Ratings, groups: Groups) -> Iterator[Block]:
    yield Heading(f"By {groups.column}")
    yield Paragraph(
        f"Between the groups, {_test(groups.test)}. "
        f"Beyond what the predictors explain, {_test(groups.beyond_predictors)}."
    )
    yield Listing(groups.means, "Of the item means")
    contrasts = groups.contrasts.drop("standard_error").rename({"p_holm": "p (Holm)"})
    how = "on the scale of the mixed model" if result.mixed else "by Welch's test"
    yield Listing(contrasts, f"Each pair, {how}, with 95% intervals", estimate_formats(contrasts))
    cells, labels = groups.cells, _word_labels(result.words)
    named = [labels[item] for item in cells["item"]]
    strips = Strips(cells["rating"].to_list(), named, cells["group"].to_list(), groups.column)
    yield Plot(strips, f"Ratings by {groups.column}. A line marks each group's mean.", (7.0, 4.5))


def _test(test: Json) -> str:
    if test["f"] is None:
        return "there is no test" if test["df1"] else "there is nothing left to test"
    p = cell_texts(pl.Series([test["p"]]), "p")[0]
    p = f"p < {p[1:]}" if p.startswith("<") else f"p = {p}"
    if "chi_squared" in test:
        return f"χ²({test['df1']}) = {test['chi_squared']:.2f}, {p}"
    return f"F({test['df1']}, {test['df2']}) = {test['f']:.2f}, {p}"
