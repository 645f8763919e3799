"""All the statistics of one set of ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from phonotax.analysis.ratings.ceiling import Ceiling, ceiling
from phonotax.analysis.ratings.correlations import correlations
from phonotax.analysis.ratings.groups import Groups, compare_groups
from phonotax.analysis.ratings.regression import LeastSquares, nested
from phonotax.analysis.ratings.resampling import Resampler
from phonotax.analysis.ratings.scored import Scored
from phonotax.analysis.validation import fold_numbers
from phonotax.arrays import Floats, Ints
from phonotax.errors import Option, PhonotaxError, counted, listing, quoted, remark
from phonotax.formats.writing import Destination
from phonotax.models.regression import RegressionModel
from phonotax.phonology.table import Table
from phonotax.presentable import Presentable

FITTED, HELD_OUT = "(fitted)", "(cross-validated)"
_MOST_FOLDS = 1_000_000


@dataclass(frozen=True, repr=False)
class Ratings(Presentable):
    """`items` has every item, in the order of the input. The statistics use those with no gap."""

    items: pl.DataFrame
    correlations: pl.DataFrame
    weights: pl.DataFrame
    comparisons: pl.DataFrame
    r: float
    cross_validated_r: float | None
    cross_validation: str
    ceiling: Ceiling | None
    groups: tuple[Groups, ...]
    model: RegressionModel
    # Why each item that is left out of the statistics has no prediction.
    unscored: tuple[str, ...]
    # For the plots: the names and the groups of the items used, and the regression on them.
    labels: pl.Series
    grouping: pl.DataFrame
    fit: LeastSquares

    def save(self, path: Destination, words: bool = True) -> Path:
        """Save the fitted combination, which scores new words as any model does."""
        return self.model.save(path, words)


def study(
    scored: Scored, grouping: Sequence[str], folds: int | str | None, resampler: Resampler
) -> Ratings:
    rated, lexicon = scored.ratings, scored.lexicon
    terms = {term: column for block in scored.blocks.values() for term, column in block.items()}
    fit = _fit(terms, rated)
    numbers, cross_validation = _folds(folds, lexicon.rows, lexicon.form_numbers, resampler.seed)
    held_out = fit.held_out(numbers)
    varying = {term: column for term, column in terms.items() if np.ptp(column)}
    correlated = correlations(varying | {FITTED: fit.fitted, HELD_OUT: held_out}, rated, resampler)
    trials = scored.items.trials.of_items(scored.used) if scored.items.trials else None
    groups = pl.DataFrame([lexicon.rows.text(column) for column in grouping])
    intercept, *weights = fit.coefficients.tolist()
    by_term = dict(zip(fit.terms, weights, strict=True))
    return Ratings(
        items=scored.table(
            fitted=fit.fitted, cross_validated=held_out, residual=rated - fit.fitted
        ),
        correlations=correlated,
        weights=fit.weights(),
        comparisons=nested(scored.blocks, rated, numbers),
        r=fit.r_squared**0.5,
        cross_validated_r=correlated["pearson"][-1],
        cross_validation=cross_validation,
        ceiling=ceiling(trials, resampler) if trials else None,
        groups=tuple(compare_groups(column, fit) for column in groups),
        model=RegressionModel(
            scored.inventory,
            scored.predictors,
            intercept,
            by_term,
            (float(rated.min()), float(rated.max())),
        ),
        unscored=tuple(scored.reasons.values()),
        labels=lexicon.names,
        grouping=groups,
        fit=fit,
    )


def _fit(terms: dict[str, Floats], ratings: Floats) -> LeastSquares:
    fit = LeastSquares.of(terms, ratings)
    constant = [quoted(term) for term, column in terms.items() if not np.ptp(column)]
    if not fit.terms:
        raise PhonotaxError(f"No predictor varies among these items: {listing(constant)}.")
    if fit.freedom < 1:
        raise PhonotaxError(
            f"{counted(len(ratings), 'item')} cannot test {counted(len(terms), 'term')} and an "
            "intercept. Use fewer predictors, or ",
            Option("keep_weights"),
            " to make one of the constraints.",
        )
    if constant:
        remark(f"The same for every item, and so left out: {listing(constant)}.")
    if implied := [quoted(t) for t, c in terms.items() if np.ptp(c) and t not in fit.terms]:
        remark(f"Determined by the terms before, and so given no weight: {listing(implied)}.")
    return fit


def _folds(folds: int | str | None, table: Table, forms: Ints, seed: int) -> tuple[Ints, str]:
    """Each item's fold, and the scheme in words. Items of one form are held out together."""
    if folds is None:
        if not np.ptp(forms):
            raise PhonotaxError("Cross-validation needs 2 forms or more, and these items have one.")
        return forms, "each form held out in turn"
    numbers = fold_numbers(forms, folds, seed, table, most=_MOST_FOLDS)
    if column := fold_column(folds, table):
        return numbers, f"each value of {column} held out in turn"
    return numbers, f"{folds} random folds"


def fold_column(folds: int | str | None, table: Table) -> str | None:
    named = isinstance(folds, str) and not folds.removeprefix("-").isdecimal()
    return table.column(str(folds)) if named else None
