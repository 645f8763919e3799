"""Scoring and explaining words with one model or several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePath
from typing import Self, Unpack

import polars as pl

from phonotax.errors import PhonotaxError
from phonotax.formats.lexicons import bundled_lexicons, read_lexicon
from phonotax.formats.sources import File, Upload
from phonotax.formats.tables import TableSource
from phonotax.formats.words import WordReading, word_table
from phonotax.models.base import Model
from phonotax.models.explanation import Explanation
from phonotax.models.kinds import DEFAULT_MODEL, ModelSource, load
from phonotax.models.parts import Combine, Domain
from phonotax.table import Table, with_new_columns

Models = ModelSource | Sequence[ModelSource] | Mapping[str, ModelSource]
_REASON = pl.col("note").fill_null("a word has no score")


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


@dataclass(frozen=True)
class Scores:
    """The user's rows with the models' columns, and the reason for each score that is missing."""

    table: pl.DataFrame
    unscored: tuple[str, ...]

    @classmethod
    def of(cls, words: Table, by_model: Mapping[str, pl.DataFrame]) -> Self:
        """From each model's `columns`. What all the models have to say is said once."""
        first, *others = by_model.values()
        alike = all(each["read_as"].equals(first["read_as"]) for each in others)
        added = [
            column.alias(f"{column.name}_{name}" if others else column.name)
            for name, columns in by_model.items()
            for column in columns.drop("note", *["read_as"] * alike)
        ]
        notes = _one_note({name: each["note"] for name, each in by_model.items()})
        reasons = _one_note(
            {
                name: each.select(pl.when(pl.first().is_null()).then(_REASON)).to_series()
                for name, each in by_model.items()
            }
        )
        new = pl.DataFrame([*added, *[first["read_as"]] * alike, notes])
        return cls(with_new_columns(words.frame, new), tuple(reasons.drop_nulls()))


def _one_note(by_model: Mapping[str, pl.Series]) -> pl.Series:
    """Each row's notes together. One that not all the models make is put after their names."""
    if len(by_model) == 1:
        return next(iter(by_model.values()))

    def joined(notes: Sequence[str | None]) -> str | None:
        if len(set(notes)) == 1:
            return notes[0]
        makers: dict[str, list[str]] = {}
        for name, note in zip(by_model, notes, strict=True):
            if note:
                makers.setdefault(note, []).append(name)
        return "; ".join(f"{', '.join(names)}: {note}" for note, names in makers.items())

    rows = zip(*(notes.to_list() for notes in by_model.values()), strict=True)
    return pl.Series("note", list(map(joined, rows)), dtype=pl.String)


def chosen_words(words: TableSource | None, file: File | None) -> TableSource:
    """The words given, or those of a file or a bundled lexicon, whose name may be a word too."""
    if (words is None) == (file is None):
        raise PhonotaxError("Give either words, such as blɪk, or a list of them with --file.")
    if not isinstance(file, str):
        return words if file is None else file
    return read_lexicon(file) if file in bundled_lexicons() else Path(file)


def score(
    words: TableSource | None = None,
    model: Models = DEFAULT_MODEL,
    *,
    file: File | None = None,
    combine: Combine = "cumulative",
    over: Domain = "word",
    **reading: Unpack[WordReading],
) -> pl.DataFrame:
    """Every row and column of `words` or of a `file`, and the model's columns after them.

    With several models, each score ends in its model's name, as in `score_english`. A model
    that has parts can `combine` them by the `worst`, and score `over` the `onset` or the `rhyme`.
    """
    return scores(words, model, file=file, combine=combine, over=over, **reading).table


def scores(
    words: TableSource | None = None,
    model: Models = DEFAULT_MODEL,
    *,
    file: File | None = None,
    combine: Combine = "cumulative",
    over: Domain = "word",
    **reading: Unpack[WordReading],
) -> Scores:
    """`score`, for a caller that reports the words that have none."""
    source, models = chosen_words(words, file), named_models(model)
    if not models:
        raise PhonotaxError("Give at least one model.")
    table, by_model = word_table(source, **reading), {}
    for name, each in models.items():
        try:
            by_model[name] = each.rescored(combine, over).columns(each.read(table, **reading))
        except PhonotaxError as error:
            if len(models) == 1:
                raise
            raise type(error)(f"{name}: {error}") from None
    return Scores.of(table, by_model)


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
