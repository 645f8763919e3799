"""The `ratings` verb."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import numpy as np
import polars as pl

from phonotax.analysis.mixed.families import Response
from phonotax.analysis.ratings import sources
from phonotax.analysis.ratings.answers import rating_column, read_answers, read_choices
from phonotax.analysis.ratings.design import Design
from phonotax.analysis.ratings.items import Items, rated_items
from phonotax.analysis.ratings.layouts import (
    both_forms,
    check_one_question,
    read_ratings,
)
from phonotax.analysis.ratings.scored import Scored, item_values
from phonotax.analysis.ratings.sources import distinct
from phonotax.analysis.ratings.study import Ratings, study
from phonotax.analysis.scoring import Models, named_models
from phonotax.analysis.validation import fold_column
from phonotax.arrays import Bools
from phonotax.errors import Option, PhonotaxError, quoted, remark
from phonotax.formats.charts import read_chart
from phonotax.formats.reading import Features, Selection, WordReading
from phonotax.formats.recoding import as_sounds
from phonotax.formats.sources import Statements
from phonotax.formats.surveys import participant_column
from phonotax.formats.tables import TableSource, form_column
from phonotax.formats.words import ReadWords, read_words
from phonotax.models.kinds import DEFAULT_MODEL
from phonotax.models.parts import Combine, Domain
from phonotax.models.predictors import Predictor
from phonotax.models.spelling.reading import Spellings
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.patterns.membership import remark_on_classes
from phonotax.phonology.table import Table
from phonotax.settings import Parallel, Seeded, setting, several, verb


class RatingPredictors(Features, title="Predictors (with none, the bundled English model)"):
    constraints: Statements | None = setting(
        "A constraints file, or markedness. Each is a predictor.",
        default=None,
        bundled="constraints",
    )
    predictor: str | Sequence[str] = setting(
        "A column of numbers or categories, for items, trials or participants.",
        default=(),
        repeats=True,
        column=True,
    )
    keep_weights: bool = setting(
        "Make one term of the constraints that state a weight.", default=False
    )
    combine: Combine | Sequence[Combine] = setting(
        "Add up each model's parts, or take the worst.", default=(), repeats=True
    )
    over: Domain | Sequence[Domain] = setting("What each model scores.", default=(), repeats=True)


class RatingsSettings(RatingPredictors, Selection, WordReading, Seeded, Parallel):
    source: TableSource = setting(
        "A table of item means or of single trials, or a survey's export.", kw_only=False
    )
    model: Models = setting(
        "A saved or bundled model.", default=(), kw_only=False, repeats=True, bundled="models"
    )
    rating: str | None = setting("The column of ratings.", default=None, column=True)
    participant: str | None = setting("The column of participants.", default=None, column=True)
    item: str | Sequence[str] = setting(
        "A column that tells items of one form apart.", default=(), repeats=True, column=True
    )
    versus: str | None = setting(
        "In a forced choice, the column of the second form.", default=None, column=True
    )
    response: Response | None = setting(
        "The kind of mixed model. By default the responses decide.", default=None
    )
    slopes: Literal["all", "none"] = setting(
        "Random slopes: all that the design allows, or none.", default="all"
    )
    z_scores: bool = setting("Standardise each participant's ratings.", default=False)
    group: str | Sequence[str] = setting(
        "A column of groups to contrast.", default=(), repeats=True, column=True
    )
    folds: int | str | None = setting(
        "A number of folds, or their column. By default each form is held out alone.",
        default=None,
        column=True,
    )

    def check(self) -> None:
        super().check()
        if self.versus and self.z_scores:
            raise PhonotaxError(Option("z_scores"), " is for ratings, not ", Option("versus"), ".")


@verb(RatingsSettings)
def ratings(settings: RatingsSettings) -> Ratings:
    """Find how well models, constraints and columns explain ratings, alone and together.

    Rows are trials if there is a participant column or most forms recur, and else item means.
    Trials get a mixed model.

    Returns
    -------
    Ratings
        The correlations, the regression, the mixed model, and every item with its predictions.

    Examples
    --------
    >>> rated = {"form": ["blɪk", "bwɪk", "bnɪk", "lbɪk"], "rating": [5.8, 3.1, 2.3, 1.3]}
    >>> phonotax.ratings(rated).r > 0.9
    True
    """
    constraints, predictor, encoding = settings.constraints, settings.predictor, settings.encoding
    table = read_ratings(settings.source, settings, settings.rating, settings.participant)
    form = form_column(table, settings.form)
    if settings.versus:
        table = both_forms(table, form, table.column(settings.versus))
    reading, progress = settings.shared_with(WordReading, form=form), settings.progress
    models = named_models(settings.model or (() if constraints or predictor else DEFAULT_MODEL))
    forms = as_sounds(table, form, settings).unique().sort()
    chart = None if settings.features is None else read_chart(settings.features, encoding)
    inventory = sources.shared_inventory(models, forms, chart, bool(constraints))
    same = (model._spellings for model in models.values() if model.inventory is inventory)
    read = partial(
        read_words,
        inventory=inventory,
        reading=reading,
        needs_features=False,
        spellings=next(same, Spellings(inventory, None)),
    )
    grouping = [table.column(name) for name in distinct(settings.group)]
    by_column = [table.column(name) for name in several(fold_column(settings.folds))]
    labelled = [name for name in distinct(predictor) if not sources.is_numeric(table, name)]
    table = sources.with_categories(table, [*grouping, *by_column, *labelled])
    columns = [sources.column_predictor(table, name) for name in distinct(predictor)]
    items = _items(table, form, _chosen(table, settings, inventory, read), settings)
    if by_column and not items.are_described_by(by_column[0]):
        raise PhonotaxError(
            f"{quoted(by_column[0])} describes trials or participants, but ",
            Option("folds"),
            " holds out items. Name a column that has one value for each item.",
            place=table.name,
        )
    of_trials = [c for c in columns if settings.versus or not items.are_described_by(c.name)]
    predictors: list[Predictor] = [
        *sources.constraints_predictors(constraints, inventory, settings.keep_weights, encoding),
        *sources.model_predictors(models, distinct(settings.combine), distinct(settings.over)),
        *(column for column in columns if column not in of_trials),
    ]
    if twice := {each.name for each in predictors} & {each.name for each in of_trials}:
        raise PhonotaxError(f"Two predictors are named {quoted(min(twice))}. Rename one.")
    words = read(items.table)
    values = []
    for done, each in enumerate(predictors):
        if progress:
            progress(f"Scoring with {each.name}", done, len(predictors))
        values.append(item_values(each, words))
    scored = Scored(items, words, inventory, tuple(predictors), tuple(values))
    if scored.readings:
        remark(
            *(f"{each}. " for each in scored.readings[:3]),
            "The table of items shows each reading.",
            place=table.name,
        )
    design = Design.of(scored, settings.response, settings.slopes == "all")
    if settings.response and design is None:
        raise PhonotaxError(
            Option("response"),
            " is for single trials, and these rows are one for each item. If they are trials, "
            "name the column for ",
            Option("participant"),
            ".",
            place=table.name,
        )
    if progress and design:
        progress("Fitting the mixed model", 0, None)
    return study(scored, design, of_trials, grouping, settings.folds, settings.seed, settings)


def _items(table: Table, form: str, chosen: Bools, settings: RatingsSettings) -> Items:
    """Other rows than those chosen count only toward a participant's z-scores."""
    check_one_question(table.take(np.flatnonzero(chosen)))
    if not settings.z_scores:
        table, chosen = table.take(np.flatnonzero(chosen)), chosen[chosen]
    column, named = rating_column(table, settings.rating), settings.participant
    person = table.column(named) if named else participant_column(table)
    if settings.versus:
        answers = read_choices(table, column, form, table.column(settings.versus))
    else:
        answers = read_answers(table, column)
    keys = [form, *map(table.column, distinct(settings.item))]
    rated = pl.Series(column, answers)
    return rated_items(table, chosen, keys, rated, person, settings.z_scores, bool(settings.versus))


def _chosen(
    table: Table,
    settings: RatingsSettings,
    inventory: Inventory,
    read: Callable[[Table], ReadWords],
) -> Bools:
    """A row that cannot be read stays, so that it is reported. A choice needs both to match."""
    chosen = np.ones(len(table), dtype=bool)
    if where := settings.where:
        words = read(table)
        pattern = Pattern.parse(where, inventory, place=Option("where"))
        remark_on_classes([pattern], words.lexicon.inventory, Option("where"))
        chosen[words.readable] = pattern.counts(words.lexicon) > 0
        if settings.versus:
            chosen &= np.roll(chosen, len(table) // 2)
        if not chosen[words.readable].any():
            raise PhonotaxError(f"no row matches {quoted(where)}.", place=table.name)
    return chosen
