"""The `ratings` verb."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from phonotax.analysis.ratings import sources
from phonotax.analysis.ratings.items import RATING_NAMES, rated_items
from phonotax.analysis.ratings.resampling import Resampler
from phonotax.analysis.ratings.scored import Scored, item_values
from phonotax.analysis.ratings.sources import distinct
from phonotax.analysis.ratings.study import Ratings, fold_column, study
from phonotax.analysis.scoring import Models, named_models
from phonotax.arrays import Bools
from phonotax.errors import Option, PhonotaxError, listing, quoted, remark
from phonotax.formats.charts import read_chart
from phonotax.formats.reading import Features, Selection, WordReading
from phonotax.formats.sources import Statements
from phonotax.formats.tables import TableSource, form_column, read_table
from phonotax.formats.words import read_words
from phonotax.models.kinds import DEFAULT_MODEL
from phonotax.models.parts import Combine, Domain
from phonotax.models.predictors import Predictor
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.notations import to_ipa
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.table import Table
from phonotax.settings import Parallel, Seeded, setting, several, verb


class RatingPredictors(Features, title="Predictors (with none, the bundled English model)"):
    constraints: Statements | None = setting(
        "A constraints file, or markedness. Each is a predictor.",
        default=None,
        bundled="constraints",
    )
    predictor: str | Sequence[str] = setting(
        "A column of numbers or categories.", default=(), repeats=True, column=True
    )
    keep_weights: bool = setting(
        "Make one term of the constraints that state a weight.", default=False
    )
    combine: Combine | Sequence[Combine] = setting(
        "Add up each model's parts, or take the worst.", default=(), repeats=True
    )
    over: Domain | Sequence[Domain] = setting("What each model scores.", default=(), repeats=True)


class RatingsSettings(RatingPredictors, Selection, WordReading, Seeded, Parallel):
    source: TableSource = setting("A table of item means, or of single trials.", kw_only=False)
    model: Models = setting(
        "A saved or bundled model.", default=(), kw_only=False, repeats=True, bundled="models"
    )
    rating: str | None = setting("The column of ratings.", default=None, column=True)
    participant: str | None = setting("The column of participants.", default=None, column=True)
    item: str | Sequence[str] = setting(
        "A column that tells items of one form apart.", default=(), repeats=True, column=True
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


@verb(RatingsSettings)
def ratings(settings: RatingsSettings) -> Ratings:
    """Find how well models, constraints and columns explain ratings, alone and together.

    Rows are trials if there is a participant column or most forms recur, and else item means.

    Returns
    -------
    Ratings
        The correlations, the regression, and every item with its predictions.

    Examples
    --------
    >>> rated = {"form": ["blɪk", "bwɪk", "bnɪk", "lbɪk"], "rating": [5.8, 3.1, 2.3, 1.3]}
    >>> phonotax.ratings(rated).r > 0.9
    True
    """
    constraints, predictor, encoding = settings.constraints, settings.predictor, settings.encoding
    headings = [settings.form, settings.rating, *RATING_NAMES]
    table = read_table(settings.source, encoding=encoding, sheet=settings.sheet, headings=headings)
    form = form_column(table, settings.form)
    reading, progress = settings.shared_with(WordReading, form=form), settings.progress
    models = named_models(settings.model or (() if constraints or predictor else DEFAULT_MODEL))
    forms = to_ipa(table.text(form).unique().sort(), settings.notation)
    chart = None if settings.features is None else read_chart(settings.features, encoding)
    inventory = sources.shared_inventory(models, forms, chart, bool(constraints))
    grouping = [table.column(name) for name in distinct(settings.group)]
    by_column = several(fold_column(settings.folds, table))
    labelled = [name for name in distinct(predictor) if not sources.is_numeric(table, name)]
    table = sources.with_categories(table, [*grouping, *by_column, *labelled])
    columns = [sources.column_predictor(table, name) for name in distinct(predictor)]
    predictors: list[Predictor] = [
        *sources.constraints_predictors(constraints, inventory, settings.keep_weights, encoding),
        *sources.model_predictors(models, distinct(settings.combine), distinct(settings.over)),
        *columns,
    ]
    items = rated_items(
        table,
        _chosen(table, settings.where, inventory, reading),
        keys=[form, *map(table.column, distinct(settings.item))],
        averaged=[column.name for column in columns if not column.levels],
        constant=[*grouping, *by_column, *(column.name for column in columns)],
        rating=settings.rating,
        participant=settings.participant,
        z_scores=settings.z_scores,
    )
    words = read_words(items.table, inventory, reading, needs_features=False)
    values = []
    for done, each in enumerate(predictors):
        if progress:
            progress(f"Scoring with {each.name}", done, len(predictors))
        values.append(item_values(each, words))
    scored = Scored(items, words, inventory, tuple(predictors), tuple(values))
    if scored.readings:
        remark(
            f"{listing(scored.readings, 3)}. ",
            "The table of items shows each reading.",
            place=table.name,
        )
    resampler = Resampler(settings.seed, settings.jobs, settings.cluster, progress)
    return study(scored, grouping, settings.folds, resampler)


def _chosen(table: Table, where: str | None, inventory: Inventory, reading: WordReading) -> Bools:
    """A row that cannot be read stays, so that it is reported."""
    chosen = np.ones(len(table), dtype=bool)
    if where:
        words = read_words(table, inventory, reading, needs_features=False)
        matches = Pattern.parse(where, inventory, place=Option("where")).counts(words.lexicon) > 0
        if not matches.any():
            raise PhonotaxError(f"no row matches {quoted(where)}.", place=table.name)
        chosen[words.readable] = matches
    return chosen
