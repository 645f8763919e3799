"""Reading the words that a model is to score. A word that cannot be read keeps its row."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath
from typing import Literal, TypedDict, Unpack

import numpy as np
import polars as pl

from phonotax.arrays import Bools
from phonotax.errors import PhonotaxError, listing, quoted
from phonotax.formats.sources import bundled
from phonotax.formats.tables import TableSource, form_column, read_table
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.notations import to_ipa
from phonotax.phonology.transcription import transcribe_for
from phonotax.table import Table

_FILE_ENDINGS = (".tsv", ".csv", ".txt", ".tab", ".dict", ".xlsx", ".xls", ".ods")
_PLAIN_LETTERS = r"^([a-z]|[A-Z][a-z])[a-z'-]*$"
# Letters that English spelling uses, and English IPA does not.
_SPELLED = re.compile(r"[cqyA-Z]|[stpw]h|([a-z])\1|[aeiou][b-df-hj-np-tv-z]e$")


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
    if unknown := sorted(set(reading) - set(WordReading.__annotations__)):
        raise PhonotaxError(f"There is no option {listing(unknown)} here.")
    if isinstance(source, Lexicon):
        rows = source.rows
        frame = source.table.with_columns(source.forms.alias(rows.find("form") or "form"))
        return replace(rows, frame=frame)
    if isinstance(source, str) and PurePath(source).suffix.lower() not in _FILE_ENDINGS:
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
    texts = table.text(form_column(table, reading.get("form")))
    texts = to_ipa(texts, reading.get("notation"))
    read_as = "sounds" if reading.get("notation") else reading.get("read_as", "auto")
    texts, notes, faults = _look_up(texts, inventory, read_as, table.unit != "word")
    try:
        read = transcribe_for(texts, inventory)
    except PhonotaxError as error:
        raise PhonotaxError(f"{table.name}: {error}") from None
    lexicon = replace(read.lexicon, rows=table)
    notes, faults = notes | read.notes, read.faults | faults
    extended = lexicon.inventory
    for place in np.flatnonzero(~extended.attested[lexicon.segments]).tolist():
        row, symbol = int(lexicon.owners[place]), extended.segments[lexicon.segments[place]]
        if needs_features and symbol not in extended.chart.rows:
            faults.setdefault(row, _not_in_chart(symbol, inventory))
        elif (note := f"no training word has {quoted(symbol)}") not in notes.get(row, ""):
            notes[row] = f"{notes[row]}; {note}" if row in notes else note
    readable = np.ones(len(table), dtype=bool)
    readable[list(faults)] = False
    notes |= {
        row: f"{table.unit} {table.line(row)} has no score: {why}" for row, why in faults.items()
    }
    return Words(table, lexicon.take(readable) if faults else lexicon, readable, notes, faults)


@cache
def _not_in_chart(symbol: str, inventory: Inventory) -> str:
    return f"{quoted(symbol)} is not in {inventory.chart.name}. {inventory.nearest(symbol)[:-1]}"


def _look_up(
    texts: pl.Series, inventory: Inventory, read_as: str, column: bool
) -> tuple[pl.Series, dict[int, str], dict[int, str]]:
    """For an English model, the texts with pronunciations for spellings, and notes and faults.

    Plain letters are a spelling if the dictionary has it, but not in a column of transcriptions.
    """
    if read_as not in ("auto", "sounds", "spelling"):
        raise PhonotaxError('read_as must be "auto", "sounds" or "spelling".')
    if read_as == "spelling" and not inventory.is_arpabet:
        raise PhonotaxError("Only an English model, learned from ARPAbet, can read spellings.")
    if read_as == "sounds" or not inventory.is_arpabet:
        return texts, {}, {}
    sure = read_as == "spelling"
    lettered = texts.str.contains("" if sure else _PLAIN_LETTERS)
    if column and not sure and texts.str.contains("[^[:ascii:]]").any():
        lettered &= texts.str.contains("[cqyA-Z]")
    forms, faults = {}, {}
    for row, text in zip(lettered.arg_true(), texts.filter(lettered), strict=True):
        if form := _dictionary().get(text.casefold()):
            forms[row] = form
        elif sure or _SPELLED.search(text):
            faults[row] = (
                f"{quoted(text)} is not in the dictionary. Give its sounds in IPA or "
                "ARPAbet, or if these letters are IPA, use --read-as sounds"
            )
    texts = texts.clone().scatter(list(forms), list(forms.values())) if forms else texts
    return texts, dict.fromkeys(forms, "read as English spelling"), faults


@cache
def _dictionary() -> dict[str, str]:
    lines = bundled("lexicons")["english"].read_text(encoding="utf-8").splitlines()[1:]
    return {spelling: form for spelling, _, form in (line.partition("\t") for line in lines)}
