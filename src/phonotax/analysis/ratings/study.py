"""All the statistics of one set of ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from phonotax.analysis.ratings.ceiling import Ceiling, ceiling
from phonotax.analysis.ratings.correlations import correlations
from phonotax.analysis.ratings.design import Design
from phonotax.analysis.ratings.groups import Groups, groups_of_items, groups_of_trials
from phonotax.analysis.ratings.mixed_model import Blocks, MixedModel, mixed_model
from phonotax.analysis.ratings.regression import LeastSquares, nested
from phonotax.analysis.ratings.scored import Scored
from phonotax.analysis.validation import fold_column, fold_numbers
from phonotax.arrays import Floats, Ints
from phonotax.errors import Option, PhonotaxError, counted, listing, quoted, remark
from phonotax.formats.writing import Destination
from phonotax.models.predictors import ColumnPredictor
from phonotax.models.regression import RegressionModel
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.table import Table
from phonotax.presentable import Presentable
from phonotax.settings import Parallel

FITTED, HELD_OUT = "(fitted)", "(cross-validated)"
_MOST_FOLDS = 1_000_000
# These take the items for independent, which those of one participant or one form are not.
_ITEM_TESTS = ("standard_error", "low", "high", "t", "f", "p")


@dataclass(frozen=True, repr=False)
class Ratings(Presentable):
    """`items` has every item, in the order of the input. The statistics use those with no gap.

    Where there are trials, `mixed` has the tests, and `weights` and `comparisons` have none.
    """

    items: pl.DataFrame
    correlations: pl.DataFrame
    weights: pl.DataFrame
    comparisons: pl.DataFrame
    r: float
    held_out_r_squared: float | None
    cross_validated_r: float | None
    cross_validation: str
    mixed: MixedModel | None
    ceiling: Ceiling | None
    groups: tuple[Groups, ...]
    # For each predictor of categories, the one that the others are compared with.
    baselines: dict[str, str]
    model: RegressionModel
    # Why each item that is left out of the statistics has no prediction.
    unscored: tuple[str, ...]
    # For the plots: the items used, and the regression on them.
    words: Lexicon
    fit: LeastSquares

    @property
    def labels(self) -> pl.Series:
        """The items used, by their spellings where they have them."""
        return self.words.names

    def save(self, path: Destination, words: bool = True) -> Path:
        """Save the fitted combination, which scores new words as any model does."""
        return self.model.save(path, words)


def study(
    scored: Scored,
    design: Design | None,
    of_trials: Sequence[ColumnPredictor],
    grouping: Sequence[str],
    folds: int | str | None,
    seed: int,
    parallel: Parallel,
) -> Ratings:
    """The predictors `of_trials` describe no item, and are in the mixed model alone."""
    rated, lexicon, terms = scored.ratings, scored.lexicon, _terms(scored.blocks)
    fit = LeastSquares.of(terms, rated)
    if design is None:
        _check_terms(terms | {each.name: np.zeros(1) for each in of_trials}, fit.terms)
    if fit.freedom < 1:
        raise PhonotaxError(
            f"{counted(len(rated), 'item')} cannot test {counted(len(terms), 'term')} and an "
            "intercept. Use fewer predictors, or ",
            Option("keep_weights"),
            " to make one of the constraints.",
        )
    numbers, cross_validation = _folds(folds, lexicon.rows, lexicon.form_numbers, seed)
    held_out = fit.held_out(numbers)
    correlated = correlations(
        {term: column for term, column in terms.items() if np.ptp(column)},
        {FITTED: fit.fitted, HELD_OUT: held_out} if fit.terms else {},
        rated,
        lexicon.form_numbers,
        scored.trials,
    )
    weights, comparisons = fit.weights(), nested(scored.blocks, rated, numbers)
    if design:
        mixed, groups = _of_trials(scored, design, of_trials, grouping)
        untested = pl.selectors.by_name(_ITEM_TESTS, require_all=False) * None
        weights, comparisons = weights.with_columns(untested), comparisons.with_columns(untested)
    else:
        mixed, groups = None, [groups_of_items(lexicon.rows.text(name), fit) for name in grouping]
    intercept, *by_term = fit.coefficients.tolist()
    return Ratings(
        items=scored.table(
            fitted=fit.fitted, cross_validated=held_out, residual=rated - fit.fitted
        ),
        correlations=correlated,
        weights=weights,
        comparisons=comparisons,
        r=fit.r_squared**0.5,
        held_out_r_squared=fit.explained(held_out) if fit.terms else None,
        cross_validated_r=correlated["pearson"][-1] if fit.terms else None,
        cross_validation=cross_validation,
        mixed=mixed,
        ceiling=ceiling(scored.trials, seed, parallel) if scored.trials else None,
        groups=tuple(groups),
        baselines={
            each.name: each.levels[0]
            for each in (*scored.predictors, *of_trials)
            if isinstance(each, ColumnPredictor) and each.levels
        },
        model=RegressionModel(
            scored.inventory,
            scored.predictors,
            intercept,
            dict(zip(fit.terms, by_term, strict=True)),
            (float(rated.min()), float(rated.max())),
        ),
        unscored=tuple(scored.reasons.values()),
        words=lexicon,
        fit=fit,
    )


def _terms(blocks: Blocks) -> dict[str, Floats]:
    return {term: column for block in blocks.values() for term, column in block.items()}


def _of_trials(
    scored: Scored, design: Design, columns: Sequence[ColumnPredictor], grouping: Sequence[str]
) -> tuple[MixedModel, list[Groups]]:
    for column in columns:
        table, reasons = design.trials.table, column.of_rows(design.trials.table).reasons
        if reasons:
            lines = listing(sorted(map(table.line, reasons)))
            remark(
                f"the mixed model leaves out {counted(len(reasons), 'trial')} with nothing in "
                f"{quoted(column.name)} ({table.unit} {lines}).",
                place=table.name,
            )
            design = design.take(~np.isin(np.arange(len(table)), list(reasons)))
    blocks = {
        name: {term: design.by_trial(values) for term, values in block.items()}
        for name, block in scored.blocks.items()
    } | {column.name: column.of_rows(design.trials.table).terms for column in columns}
    terms = design.independent(_terms(blocks)) if len(design.trials.items) else {}
    _check_terms(_terms(blocks), terms)
    groups = [groups_of_trials(column, design, terms) for column in grouping]
    return mixed_model(design, blocks, terms), groups


def _check_terms(terms: Mapping[str, Floats], kept: Mapping[str, Floats]) -> None:
    constant = [term for term, column in terms.items() if not (column != column[:1]).any()]
    if not kept:
        raise PhonotaxError(f"No predictor varies among these items: {_listed(constant)}.")
    if constant:
        remark(f"The same for every item, and so left out: {_listed(constant)}.")
    if implied := [term for term in terms if term not in constant and term not in kept]:
        remark(f"Determined by the terms before, and so given no weight: {_listed(implied)}.")


def _listed(terms: Sequence[str]) -> str:
    return listing([quoted(term) for term in terms])


def _folds(folds: int | str | None, table: Table, forms: Ints, seed: int) -> tuple[Ints, str]:
    """Each item's fold, and the scheme in words. Items of one form are held out together."""
    if folds is None:
        if not np.ptp(forms):
            raise PhonotaxError("Cross-validation needs 2 forms or more, and these items have one.")
        return forms, "each form held out in turn"
    numbers = fold_numbers(forms, folds, seed, table, most=_MOST_FOLDS)
    if column := fold_column(folds):
        return numbers, f"each value of {column} held out in turn"
    return numbers, f"{folds} random folds"
