"""The `ratings` verb."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np

from phonotax.analysis.ratings import sources
from phonotax.analysis.ratings.items import RATING_NAMES, rated_items
from phonotax.analysis.ratings.resampling import Resampler
from phonotax.analysis.ratings.scored import Scored, item_values
from phonotax.analysis.ratings.sources import distinct
from phonotax.analysis.ratings.study import Ratings, fold_column, study
from phonotax.analysis.scoring import Models, named_models
from phonotax.arrays import Bools, Progress
from phonotax.errors import PhonotaxError, listing, quoted, remark
from phonotax.formats.charts import read_chart
from phonotax.formats.sources import Statements
from phonotax.formats.tables import TableSource, form_column, read_table
from phonotax.formats.words import WordReading, read_words
from phonotax.keywords import check_column_names, several
from phonotax.models.kinds import DEFAULT_MODEL
from phonotax.models.parts import Combine, Domain
from phonotax.models.predictors import Predictor
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.notations import to_ipa
from phonotax.phonology.patterns import Pattern
from phonotax.table import Table


def ratings(
    source: TableSource,
    model: Models = (),
    *,
    constraints: Statements | None = None,
    predictor: str | Sequence[str] = (),
    keep_weights: bool = False,
    combine: Combine | Sequence[Combine] = (),
    over: Domain | Sequence[Domain] = (),
    rating: str | None = None,
    participant: str | None = None,
    item: str | Sequence[str] = (),
    z_scores: bool = False,
    group: str | Sequence[str] = (),
    where: str | None = None,
    features: TableSource | None = None,
    folds: int | str | None = None,
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
    **reading: Unpack[WordReading],
) -> Ratings:
    """How well models, `constraints` and `predictor` columns explain ratings, alone and together.

    With none of them named, the predictor is the bundled English model. Rows are item means, or
    trials if there is a participant column or most forms recur.
    """
    check_column_names(
        predictor=predictor, rating=rating, participant=participant, item=item, group=group
    )
    resampler = Resampler(seed, jobs, cluster, progress)
    headings = [reading.get("form"), rating, *RATING_NAMES]
    encoding, sheet = reading.get("encoding"), reading.get("sheet")
    table = read_table(source, encoding=encoding, sheet=sheet, headings=headings)
    form = reading["form"] = form_column(table, reading.get("form"))
    models = named_models(model or (() if constraints or predictor else DEFAULT_MODEL))
    forms = to_ipa(table.text(form).unique().sort(), reading.get("notation"))
    chart = None if features is None else read_chart(features, encoding)
    inventory = sources.shared_inventory(models, forms, chart, bool(constraints))
    grouping = [table.column(name) for name in distinct(group)]
    by_column = several(fold_column(folds, table))
    labelled = [name for name in distinct(predictor) if not sources.is_numeric(table, name)]
    table = sources.with_categories(table, [*grouping, *by_column, *labelled])
    columns = [sources.column_predictor(table, name) for name in distinct(predictor)]
    predictors: list[Predictor] = [
        *sources.constraints_predictors(constraints, inventory, keep_weights, encoding),
        *sources.model_predictors(models, distinct(combine), distinct(over)),
        *columns,
    ]
    items = rated_items(
        table,
        _chosen(table, where, inventory, reading),
        keys=[form, *map(table.column, distinct(item))],
        averaged=[column.name for column in columns if not column.levels],
        constant=[*grouping, *by_column, *(column.name for column in columns)],
        rating=rating,
        participant=participant,
        z_scores=z_scores,
    )
    words = read_words(items.table, inventory, needs_features=False, **reading)
    values = []
    for done, each in enumerate(predictors):
        if progress:
            progress(f"Scoring with {each.name}", done, len(predictors))
        values.append(item_values(each, words))
    scored = Scored(items, words, inventory, tuple(predictors), tuple(values))
    if scored.readings:
        remark(f"{table.name}: {listing(scored.readings, 3)}. --predictions shows each reading.")
    return study(scored, grouping, folds, resampler)


def _chosen(table: Table, where: str | None, inventory: Inventory, reading: WordReading) -> Bools:
    """A row that cannot be read stays, so that it is reported."""
    chosen = np.ones(len(table), dtype=bool)
    if where:
        words = read_words(table, inventory, needs_features=False, **reading)
        matches = Pattern.parse(where, inventory, place="--where").counts(words.lexicon) > 0
        if not matches.any():
            raise PhonotaxError(f"{table.name}: no row matches {quoted(where)}.")
        chosen[words.readable] = matches
    return chosen
