"""Reading the words that a model is to score. A word that cannot be read keeps its row."""

import re
import sys
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import polars as pl

from phonotax.arrays import Bools
from phonotax.errors import PhonotaxError, quoted, remark
from phonotax.formats.ambiguities import lost_boundaries
from phonotax.formats.english_words import follow_conventions, remark_on_spellings
from phonotax.formats.reading import WordReading
from phonotax.formats.recoding import as_sounds
from phonotax.formats.sources import FILE_TYPES, names_a_file
from phonotax.formats.tables import AnyFrame, LexiconSource, form_column, names_sounds, read_table
from phonotax.formats.typed import SpellingReader, Typed
from phonotax.formats.variants import with_variants
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.segmentation import OTHER_NOTATIONS
from phonotax.phonology.table import Table
from phonotax.phonology.transcription import transcribe_for

if TYPE_CHECKING:
    import pandas

AS_SOUNDS = WordReading(read_as="sounds")


@dataclass(frozen=True)
class ReadWords:
    """`lexicon` has the rows of `table` that are `readable`. `notes` are by row of `table`."""

    table: Table
    lexicon: Lexicon
    readable: Bools
    notes: dict[int, str]
    # Why each row that is not readable is not.
    faults: dict[int, str]
    # The words that were given as spellings, by row.
    spellings: dict[int, str]

    @property
    def spelled(self) -> Lexicon:
        """`lexicon` with only its spellings: as they were given, or else from their column."""
        if not self.spellings:
            return self.lexicon.bare()
        rows = np.flatnonzero(self.readable).tolist()
        texts = map(self.spellings.get, rows, self.lexicon.written)
        return self.lexicon.spelled(pl.Series(list(texts), dtype=pl.String))

    def require_readable(self) -> None:
        for row, why in sorted(self.faults.items()):
            raise PhonotaxError(f"{why}.", place=self.table.place(row))


def word_table(source: LexiconSource, reading: WordReading) -> Table:
    """A lone string is a word, unless it ends as the name of a table does."""

    if isinstance(source, Lexicon):
        rows = source.rows
        frame = source.table.with_columns(source.forms.alias(rows.find("form") or "form"))
        return replace(rows, frame=frame, has_header=True)
    if isinstance(source, str) and not names_a_file(source):
        source = [source]
    encoding, sheet = reading.encoding, reading.sheet
    table = read_table(source, encoding=encoding, sheet=sheet, headings=[reading.form])
    is_file = isinstance(source, FILE_TYPES)
    return with_variants(table, form_column(table, reading.form)) if is_file else table


def read_words(
    source: LexiconSource,
    inventory: Inventory,
    reading: WordReading = AS_SOUNDS,
    *,
    needs_features: bool = True,
    spellings: SpellingReader | None = None,
) -> ReadWords:
    """The words over `inventory`, extended by any segments that it lacks.

    Without a reader of `spellings`, every word is sounds.
    """
    table = word_table(source, reading)
    typed = _typed(table, inventory, reading, spellings)
    try:
        read = transcribe_for(typed.texts, inventory)
    except PhonotaxError as error:
        raise PhonotaxError(error.message, place=table.name) from None
    lexicon = replace(read.lexicon, rows=table)
    faults = read.faults | typed.faults
    for row, note in read.notes.items():
        typed.add_note(row, note)
    for row in np.flatnonzero(lost_boundaries(typed.texts, lexicon)).tolist():
        typed.add_note(row, "its morpheme boundaries were left off, as the model has none")
    extended = lexicon.inventory
    for place in np.flatnonzero(~extended.attested[lexicon.segments]).tolist():
        row, symbol = int(lexicon.owners[place]), extended.segments[lexicon.segments[place]]
        if needs_features and symbol not in extended.described:
            faults.setdefault(row, _not_in_chart(symbol, inventory))
            if inventory.chart.built_in and re.fullmatch("[A-Z@{}]", symbol):
                remark(OTHER_NOTATIONS)
        else:
            typed.add_note(row, f"no training word has {quoted(symbol)}")
    readable = np.ones(len(table), dtype=bool)
    readable[list(faults)] = False
    notes = typed.notes | {
        row: f"{table.unit} {table.line(row)} has no score: {why}" for row, why in faults.items()
    }
    lexicon = lexicon.take(readable) if faults else lexicon
    return ReadWords(table, lexicon, readable, notes, faults, typed.spellings)


def read_again(words: Table, inventory: Inventory, reading: WordReading) -> Lexicon:
    """Transcriptions that have been read once, over another inventory, with nothing to remark."""
    return transcribe_for(_typed(words, inventory, reading, None).texts, inventory).lexicon


@cache
def _not_in_chart(symbol: str, inventory: Inventory) -> str:
    return f"{quoted(symbol)} is not in {inventory.chart.name}. {inventory.nearest(symbol)[:-1]}"


def _typed(
    table: Table, inventory: Inventory, reading: WordReading, spellings: SpellingReader | None
) -> Typed:
    column, read_as = form_column(table, reading.form), reading.read_as
    typed = Typed(as_sounds(table, column, reading, inventory.segments))
    if reading.rewrites and not names_sounds(table, column):
        typed.spellings = dict(enumerate(table.text(column)))
    if spellings and read_as != "sounds" and not (reading.notation or reading.rewrites):
        if read_as == "spelling" or not names_sounds(table, column):
            spellings(typed, read_as == "spelling")
        elif inventory.is_arpabet:
            remark_on_spellings(typed, table.name, column)
    if inventory.is_arpabet:
        follow_conventions(typed)
        if column in (table.find("spelling"), table.find("word")):  # Its IPA is no spelling.
            typed.spellings = dict.fromkeys(range(len(table)), "") | typed.spellings
    return typed


class PandasFrame(AnyFrame, Protocol):
    """What tells a pandas frame from others, for a type checker."""

    @property
    def iloc(self) -> Any: ...


def with_measures(
    source: object, words: Table, table: pl.DataFrame
) -> "pl.DataFrame | pandas.DataFrame":
    """`table` is the `words` and new columns. A pandas `source` gets those, and keeps its index."""
    if "pandas" not in sys.modules:
        return table
    import pandas

    if not isinstance(source, pandas.DataFrame):
        return table
    new = table.drop(words.frame.columns)
    return source.assign(
        **{c.name: c.to_numpy() if c.dtype.is_numeric() else c.to_list() for c in new}
    )
