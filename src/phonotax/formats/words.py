"""Reading the words that a model is to score. A word that cannot be read keeps its row."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, TypedDict, Unpack

import numpy as np

from phonotax.arrays import Bools
from phonotax.errors import PhonotaxError, quoted
from phonotax.formats.english_words import Typed, english_words
from phonotax.formats.sources import names_a_file
from phonotax.formats.tables import TableSource, form_column, read_table
from phonotax.keywords import check_choice, check_column_names, check_known
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.notations import to_ipa
from phonotax.phonology.transcription import transcribe_for
from phonotax.table import Table


class WordReading(TypedDict, total=False):
    """How to read words to score. Every verb that scores words takes these keywords."""

    form: str | None
    notation: Literal["xsampa", "disc"] | None
    read_as: Literal["auto", "sounds", "spelling"]
    encoding: str | None
    sheet: str | None


@dataclass(frozen=True)
class Words:
    """`lexicon` has the rows of `table` that are `readable`. `notes` are by row of `table`."""

    table: Table
    lexicon: Lexicon
    readable: Bools
    notes: dict[int, str]
    # Why each row that is not readable is not.
    faults: dict[int, str]

    def require_readable(self) -> None:
        for row, why in sorted(self.faults.items()):
            raise PhonotaxError(f"{self.table.place(row)}: {why}.")


def word_table(source: TableSource | Lexicon, **reading: Unpack[WordReading]) -> Table:
    """A lone string is a word, unless it ends as the name of a table does."""
    check_known(reading, WordReading.__annotations__)
    check_column_names(form=reading.get("form"))
    if isinstance(source, Lexicon):
        rows = source.rows
        frame = source.table.with_columns(source.forms.alias(rows.find("form") or "form"))
        return replace(rows, frame=frame)
    if isinstance(source, str) and not names_a_file(source):
        source = [source]
    encoding, sheet = reading.get("encoding"), reading.get("sheet")
    return read_table(source, encoding=encoding, sheet=sheet, headings=[reading.get("form")])


def read_words(
    source: TableSource | Lexicon,
    inventory: Inventory,
    *,
    needs_features: bool = True,
    **reading: Unpack[WordReading],
) -> Words:
    """The words over `inventory`, extended by any segments that it lacks."""
    table = word_table(source, **reading)
    typed = _typed(table, inventory, reading)
    try:
        read = transcribe_for(typed.texts, inventory)
    except PhonotaxError as error:
        raise PhonotaxError(f"{table.name}: {error}") from None
    lexicon = replace(read.lexicon, rows=table)
    faults = read.faults | typed.faults
    for row, note in read.notes.items():
        typed.add_note(row, note)
    extended = lexicon.inventory
    for place in np.flatnonzero(~extended.attested[lexicon.segments]).tolist():
        row, symbol = int(lexicon.owners[place]), extended.segments[lexicon.segments[place]]
        if needs_features and symbol not in extended.described:
            faults.setdefault(row, _not_in_chart(symbol, inventory))
        else:
            typed.add_note(row, f"no training word has {quoted(symbol)}")
    readable = np.ones(len(table), dtype=bool)
    readable[list(faults)] = False
    notes = typed.notes | {
        row: f"{table.unit} {table.line(row)} has no score: {why}" for row, why in faults.items()
    }
    return Words(table, lexicon.take(readable) if faults else lexicon, readable, notes, faults)


@cache
def _not_in_chart(symbol: str, inventory: Inventory) -> str:
    sampa = inventory.chart.built_in and len(symbol) == 1 and (symbol.isupper() or symbol in "@{}")
    advice = "For X-SAMPA or DISC, give --notation" if sampa else inventory.nearest(symbol)[:-1]
    return f"{quoted(symbol)} is not in {inventory.chart.name}. {advice}"


def _typed(table: Table, inventory: Inventory, reading: WordReading) -> Typed:
    texts = to_ipa(table.text(form_column(table, reading.get("form"))), reading.get("notation"))
    read_as = reading.get("read_as", "auto")
    check_choice("read_as", read_as, ("auto", "sounds", "spelling"))
    if inventory.is_arpabet:
        read_as = "sounds" if reading.get("notation") else read_as
        return english_words(texts, read_as, column=table.unit != "word")
    if read_as == "spelling":
        raise PhonotaxError("Only an English model, learned from ARPAbet, can read spellings.")
    return Typed(texts)
