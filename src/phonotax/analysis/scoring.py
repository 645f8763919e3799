"""Scoring and explaining words with one model or several."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import PurePath
from typing import Unpack

import polars as pl

from phonotax.errors import PhonotaxError
from phonotax.formats.sources import Upload
from phonotax.formats.tables import TableSource
from phonotax.formats.words import WordReading, word_table
from phonotax.models.base import Model
from phonotax.models.explanation import Explanation
from phonotax.models.kinds import DEFAULT_MODEL, ModelSource, load
from phonotax.models.parts import Combine, Domain
from phonotax.table import with_new_columns

Models = ModelSource | Sequence[ModelSource] | Mapping[str, ModelSource]


def named_models(models: Models) -> dict[str, Model]:
    """Each model under its key, or its file's name, or else its kind."""
    if isinstance(models, Mapping):
        return {name: load(model) for name, model in models.items()}
    named: dict[str, Model] = {}
    for source in [models] if isinstance(models, Model | str | PathLike | Upload) else models:
        if isinstance(source, Model):
            name = source.kind
        else:
            name = PurePath(source.name if isinstance(source, Upload) else source).stem
        named[f"{name}_{len(named) + 1}" if name in named else name] = load(source)
    return named


def score(
    words: TableSource,
    model: Models = DEFAULT_MODEL,
    *,
    combine: Combine = "cumulative",
    over: Domain = "word",
    **reading: Unpack[WordReading],
) -> pl.DataFrame:
    """Every row and column of `words`, and the model's columns after them.

    With several models, each column ends in its model's name, as in `score_english`. A model
    that has parts can `combine` them by the `worst`, and score `over` the `onset` or the `rhyme`.
    """
    return with_new_columns(*score_columns(words, model, combine=combine, over=over, **reading))


def score_columns(
    words: TableSource,
    model: Models = DEFAULT_MODEL,
    *,
    combine: Combine = "cumulative",
    over: Domain = "word",
    **reading: Unpack[WordReading],
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The user's columns, and apart from them, the models'."""
    models = named_models(model)
    if not models:
        raise PhonotaxError("Give at least one model.")
    table = word_table(words, **reading)
    added = [
        column.alias(f"{column.name}_{name}" if len(models) > 1 else column.name)
        for name, each in models.items()
        for column in each.rescored(combine, over).columns(each.read(table, **reading))
    ]
    return table.frame, pl.DataFrame(added)


def unscored(added: pl.DataFrame) -> list[str]:
    """The note of every word that some model gave no score."""
    notes: list[str] = []
    first = added.to_series()
    for column, following in zip(added, [*added.get_columns()[1:], first], strict=True):
        if column.name.split("_")[0] == "note":
            notes += column.filter(first.is_null()).fill_null("a word has no score").to_list()
            first = following
    return notes


def explain(
    word: TableSource,
    model: ModelSource = DEFAULT_MODEL,
    *,
    combine: Combine = "cumulative",
    over: Domain = "word",
    **reading: Unpack[WordReading],
) -> Explanation:
    """Why a model scores a word as it does."""
    explanation: Explanation = load(model).rescored(combine, over).explain(word, **reading)
    return explanation
