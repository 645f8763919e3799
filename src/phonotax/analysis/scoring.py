"""Scoring and explaining words with one model or several."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Self, overload

import polars as pl

from phonotax.errors import Option, PhonotaxError
from phonotax.formats.lexicons import bundled_lexicons, read_lexicon
from phonotax.formats.reading import FileReading, WordReading
from phonotax.formats.sources import File, Upload
from phonotax.formats.tables import LexiconSource
from phonotax.formats.words import PandasFrame, with_measures, word_table
from phonotax.models.base import Model, OneWord
from phonotax.models.explanation import Explanation
from phonotax.models.kinds import DEFAULT_MODEL, ModelSource, load
from phonotax.models.parts import Rescoring
from phonotax.phonology.table import Table, with_new_columns
from phonotax.settings import setting, verb

if TYPE_CHECKING:
    import pandas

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
    words: Table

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
        return cls(with_new_columns(words.frame, new), tuple(reasons.drop_nulls()), words)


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


class ListedWords(FileReading):
    words: LexiconSource | None = setting(
        "Transcriptions or spellings, or a table of them.",
        default=None,
        kw_only=False,
        repeats=True,
    )
    file: File | None = setting("A list or table of words.", default=None)

    def listed(self, column: str | None) -> Table:
        """The words given, or those of a file or a bundled lexicon, with the column to look for."""
        source: LexiconSource | None = self.words if self.file is None else self.file
        if source is None or (self.words is not None and self.file is not None):
            raise PhonotaxError(
                "Give either words, such as blick, or a list of them with ", Option("file"), "."
            )
        if isinstance(self.file, str):
            source = read_lexicon(self.file) if self.file in bundled_lexicons() else Path(self.file)
        return word_table(source, self.shared_with(WordReading, form=column))


class GivenWords(ListedWords, WordReading):
    def table(self) -> Table:
        return self.listed(self.form)


class ScoreSettings(GivenWords, Rescoring):
    model: Models = setting(
        "A saved or bundled model. With several, each score ends in its model's name.",
        default=DEFAULT_MODEL,
        kw_only=False,
        repeats=True,
        bundled="models",
    )


if TYPE_CHECKING:

    class _OfPandas(ScoreSettings):
        words: PandasFrame = setting("", kw_only=False)


if TYPE_CHECKING:

    @overload
    @verb(_OfPandas)
    def score(settings: ScoreSettings) -> pandas.DataFrame: ...  # type: ignore[overload-overlap]
    @overload
    @verb(ScoreSettings)
    def score(settings: ScoreSettings) -> pl.DataFrame: ...


@verb(ScoreSettings)
def score(settings: ScoreSettings) -> pl.DataFrame | pandas.DataFrame:
    """Score words with one model or several.

    Returns
    -------
    polars.DataFrame, or pandas.DataFrame if one was given
        Every row and column of the words, then the model's columns, `read_as` and `note`.

    Examples
    --------
    >>> good, bad = phonotax.score(["blɪk", "bnɪk"])["score"]
    >>> good > bad
    True
    """
    result = scores(settings)
    return with_measures(settings.words, result.words, result.table)


def scores(settings: ScoreSettings) -> Scores:
    """`score`, for a caller that reports the words that have none."""
    models = named_models(settings.model)
    if not models:
        raise PhonotaxError("Give at least one model.")
    table, by_model = settings.table(), {}
    for name, each in models.items():
        try:
            by_model[name] = each.rescored(settings.combine, settings.over)._columns(
                each._read(table, settings)
            )
        except PhonotaxError as error:
            if len(models) == 1:
                raise
            raise type(error)(f"{name}: ", error.message) from None
    return Scores.of(table, by_model)


class ExplainSettings(OneWord, Rescoring):
    model: ModelSource = setting(
        "A saved or bundled model.", default=DEFAULT_MODEL, kw_only=False, bundled="models"
    )


@verb(ExplainSettings)
def explain(settings: ExplainSettings) -> Explanation:
    """Show why a model scores a word as it does.

    Returns
    -------
    Explanation
        The `parts` of the score, each with the segments that it matched.

    Examples
    --------
    >>> phonotax.explain("frustration", "hayes2014").verdict
    'p(Latinate) = 0.958, p(Native) = 0.042'
    """
    return load(settings.model).rescored(settings.combine, settings.over)._explained(settings)
