"""`transcribe` and `spell`: from spellings to sounds, and back."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, overload

import numpy as np
import polars as pl

from phonotax.analysis.scoring import ListedWords, Scores
from phonotax.errors import Option, PhonotaxError
from phonotax.formats.reading import Transcriptions, WordReading
from phonotax.formats.tables import form_column
from phonotax.formats.words import PandasFrame, read_words, with_measures
from phonotax.models.kinds import ModelSource, load
from phonotax.models.spelling.speller import ENGLISH_SPELLING, Speller
from phonotax.phonology.table import Table, with_new_columns
from phonotax.phonology.transcription import STRESS_ASSUMED
from phonotax.settings import Settings, setting, verb

_GUESS = "a guess"


class WithSpeller(Settings):
    model: ModelSource = setting(
        "A spelling model, or any model that holds its words' spellings.",
        default=ENGLISH_SPELLING,
        kw_only=False,
        bundled="models",
    )

    def speller(self) -> Speller:
        speller = load(self.model)._spellings.speller
        if speller is None:
            raise PhonotaxError(
                'This model holds no spellings. Learn one from a list with a column "spelling", '
                "with ",
                Option("kind", "spelling"),
                ".",
            )
        return speller


class TranscribeSettings(WithSpeller, ListedWords):
    column: str | None = setting("The column of spellings.", default=None, column=True)


class SpellSettings(WithSpeller, ListedWords, Transcriptions):
    """The words are always sounds."""


if TYPE_CHECKING:
    import pandas

    class _TranscribePandas(TranscribeSettings):
        words: PandasFrame = setting("", kw_only=False)

    class _SpellPandas(SpellSettings):
        words: PandasFrame = setting("", kw_only=False)


if TYPE_CHECKING:

    @overload
    @verb(_TranscribePandas)
    def transcribe(settings: TranscribeSettings) -> pandas.DataFrame: ...  # type: ignore[overload-overlap]
    @overload
    @verb(TranscribeSettings)
    def transcribe(settings: TranscribeSettings) -> pl.DataFrame: ...


@verb(TranscribeSettings)
def transcribe(settings: TranscribeSettings) -> pl.DataFrame | pandas.DataFrame:
    """Give the sounds of spellings: as they are known, or else by a guess.

    Returns
    -------
    polars.DataFrame, or pandas.DataFrame if one was given
        Every row and column of the words, then `form`, `confidence`, `runner_up` and `note`.

    Examples
    --------
    >>> phonotax.transcribe(["three", "glump"])["form"].to_list()
    ['TH R IY1', 'G L AH1 M P']
    """
    result = transcribed(settings)
    return with_measures(settings.words, result.words, result.table)


def transcribed(settings: TranscribeSettings) -> Scores:
    """`transcribe`, for a caller that reports the words that cannot be read."""
    speller, table = settings.speller(), settings.listed(settings.column)
    if not table.has_header and table.find("form"):
        table = replace(table, frame=table.frame.rename({"form": "spelling"}))
    spellings = table.text(settings.column or _spelling_column(table))
    new = _chosen(speller.readings(spellings), len(table), "form")
    faults = {row: speller.unreadable(spellings[row]) for row in new["form"].is_null().arg_true()}
    return _result(table, new, {}, faults)


if TYPE_CHECKING:

    @overload
    @verb(_SpellPandas)
    def spell(settings: SpellSettings) -> pandas.DataFrame: ...  # type: ignore[overload-overlap]
    @overload
    @verb(SpellSettings)
    def spell(settings: SpellSettings) -> pl.DataFrame: ...


@verb(SpellSettings)
def spell(settings: SpellSettings) -> pl.DataFrame | pandas.DataFrame:
    """Give the spellings of transcriptions: as they are known, or else by a guess.

    Returns
    -------
    polars.DataFrame, or pandas.DataFrame if one was given
        Every row and column of the words, then `spelling`, `confidence`, `runner_up` and `note`.

    Examples
    --------
    >>> phonotax.spell(["θɹi", "ɡlʌmp"])["spelling"].to_list()
    ['three', 'glump']
    """
    result = spelled(settings)
    return with_measures(settings.words, result.words, result.table)


def spelled(settings: SpellSettings) -> Scores:
    """`spell`, for a caller that reports the words that cannot be spelled."""
    speller, table = settings.speller(), settings.listed(settings.form)
    reading = settings.shared_with(WordReading)
    words = read_words(table, speller.ngrams.inventory, reading, needs_features=False)
    rows = np.flatnonzero(words.readable)
    # A stress that was not marked is left open, which spells better than placing it by rule.
    any_stress = np.isin(rows, [row for row, note in words.notes.items() if STRESS_ASSUMED in note])
    found = speller.spellings(words.lexicon, any_stress)
    found = found.with_columns(word=rows[found["word"].to_numpy()])
    new = _chosen(found, len(table), "spelling")
    notes = {row: note.replace(STRESS_ASSUMED, "").strip("; ") for row, note in words.notes.items()}
    faults = {
        row: words.faults.get(row) or notes.get(row) or "no letters were found for it"
        for row in new["spelling"].is_null().arg_true()
    }
    return _result(table, new, notes, faults)


def _spelling_column(table: Table) -> str:
    if column := table.find("spelling") or table.find("word"):
        return column
    try:
        return form_column(table)
    except PhonotaxError as error:
        advice = 'Name the column of spellings "spelling", or give it with ', Option("column"), "."
        raise PhonotaxError(*advice, place=table.name) from error


def _chosen(candidates: pl.DataFrame, size: int, name: str) -> pl.DataFrame:
    """For each word, its first candidate and its second."""
    text = pl.col("text")
    best = candidates.group_by(pl.col("word").cast(pl.Int64)).agg(
        text.first().alias(name),
        pl.col("confidence").first().round(3),
        runner_up=text.slice(1).first(),
        note=pl.when(~pl.col("known").first()).then(pl.lit(_GUESS)),
    )
    rows = pl.DataFrame({"word": np.arange(size)})
    return rows.join(best, "word", how="left", maintain_order="left").drop("word")


def _result(
    table: Table, new: pl.DataFrame, notes: dict[int, str], faults: dict[int, str]
) -> Scores:
    lacking = {
        row: f"{table.unit} {table.line(row)} has no {new.columns[0]}: {why}"
        for row, why in faults.items()
    }
    said = [
        lacking.get(row) or "; ".join(filter(None, (own, notes.get(row)))) or None
        for row, own in enumerate(new["note"])
    ]
    new = new.with_columns(note=pl.Series(said, dtype=pl.String))
    return Scores(with_new_columns(table.frame, new), tuple(lacking.values()), table)
