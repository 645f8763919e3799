"""From the models, constraints and columns that a user names, to predictors."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import PurePath
from typing import Any

import polars as pl

from phonotax.errors import PhonotaxError, quoted
from phonotax.formats.constraints import read_constraints
from phonotax.formats.lexicons import read_lexicon
from phonotax.formats.sources import Statements
from phonotax.formats.statements import statements_file
from phonotax.models.base import Model
from phonotax.models.predictors import (
    ColumnPredictor,
    ConstraintsPredictor,
    ModelPredictor,
    categories,
)
from phonotax.phonology.chart import BUILT_IN, Chart
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.table import Table
from phonotax.phonology.transcription import transcribe
from phonotax.settings import several

MOST_GROUPS = 60


def distinct(choice: Any) -> list[Any]:
    """One name, or a sequence of them."""
    return list(dict.fromkeys(several(choice)))


def model_predictors(
    models: Mapping[str, Model], combine: Sequence[Any], over: Sequence[Any]
) -> list[ModelPredictor]:
    """Each model, under each way of scoring."""
    ways = list(product(combine or ["cumulative"], over or ["word"]))
    predictors = []
    for (name, model), way in product(models.items(), ways):
        unusual = ", ".join(each for each in way if each not in ("cumulative", "word"))
        predictors.append(
            ModelPredictor(name + f" ({unusual})" * bool(unusual), model.rescored(*way))
        )
    return predictors


def constraints_predictors(
    source: Statements | None, inventory: Inventory, keep_weights: bool, encoding: str | None
) -> list[ConstraintsPredictor]:
    if not source:
        return []
    file = statements_file(source, "constraints")
    name = PurePath(file.name).stem.removeprefix("the ")
    return [
        ConstraintsPredictor.of(name, read_constraints(file, inventory, encoding), keep_weights)
    ]


def is_numeric(table: Table, column: str) -> bool:
    """Whether most cells look like numbers. A slip among those is an error, not a category."""
    cells = filled(table, column)
    return 2 * cells.str.contains(r"^[-+−]?[\d.,\s'’]+([eE][-+]?\d+|%)?$").sum() >= len(cells)


def filled(table: Table, column: str) -> pl.Series:
    cells = table.text(column)
    return cells.filter(~cells.str.to_lowercase().is_in(["", "na", "n/a", "nan"]))


def with_categories(table: Table, columns: Sequence[str]) -> Table:
    """The table with one spelling for each category of these columns."""
    named = dict.fromkeys(map(table.column, columns))
    return replace(table, frame=table.frame.with_columns(categories(table, c) for c in named))


def column_predictor(table: Table, column: str) -> ColumnPredictor:
    name = table.column(column)
    if is_numeric(table, name):
        return ColumnPredictor(name)
    levels = sorted(filled(table, name).unique(), key=str.casefold)
    if not 2 <= len(levels) <= MOST_GROUPS:
        raise PhonotaxError(
            f"the column {quoted(name)} has {len(levels):,} different values, and no numbers. A "
            f"predictor needs numbers, or 2 to {MOST_GROUPS} categories.",
            place=table.name,
        )
    return ColumnPredictor(name, tuple(levels))


def shared_inventory(
    models: Mapping[str, Model], forms: pl.Series, chart: Chart | None, constrained: bool
) -> Inventory:
    """The inventory that the words are read in, and handed on to each model from.

    That is the one that loses least: English in ARPAbet can be had from IPA, and a word without
    stress from one with it, but not the reverse. Constraints may need marks that no model has.
    """
    own = transcribe(forms.to_list(), chart or BUILT_IN).lexicon.inventory
    if chart is not None:
        return own
    inventories = [model.inventory for model in models.values()]
    fullest = max(inventories, key=lambda i: (not i.is_arpabet, *_prosody(i)), default=None)
    # The bundled model has no stress among its segments, but judges it where it is given.
    judged = own.has_stress and any(getattr(model, "stress", None) for model in models.values())
    if fullest is not None and (not (constrained or judged) or _prosody(fullest) >= _prosody(own)):
        return fullest
    if own.is_arpabet or (fullest is not None and fullest.is_arpabet):
        return read_lexicon("english", ignore=() if own.has_stress else ("stress",)).inventory
    return own


def _prosody(inventory: Inventory) -> tuple[bool, bool]:
    return inventory.has_stress, inventory.has_tone
