"""The words that a user gives: to match, to avoid, or as the real ones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import polars as pl

from phonotax.analysis.measures import featureless
from phonotax.arrays import Ints
from phonotax.errors import Option, PhonotaxError, counted, quoted, remark
from phonotax.formats.lexicons import bundled_lexicons, read_lexicon
from phonotax.formats.reading import WordReading
from phonotax.formats.sources import FILE_TYPES, names_a_file, read_file
from phonotax.formats.tables import LexiconSource, form_column, read_table
from phonotax.formats.words import ReadWords, read_words, word_table
from phonotax.formats.workbooks import is_workbook
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.table import Table
from phonotax.settings import several

# A dot may part syllables, but not before three consonant letters, as in a mistyped `.cvs`.
_LIKE_A_FILE = re.compile(r"\S+\.[b-df-hj-np-tv-xz]{3,4}", re.IGNORECASE)


WordLists = LexiconSource | Sequence[LexiconSource]


@dataclass(frozen=True)
class Given:
    """`rows` has each entry's `name`, `place` and `note`, and its `fault` if it cannot be read."""

    rows: pl.DataFrame
    # The entries that can be read, and the row of each.
    words: Lexicon
    readable: Ints


def read_given(source: WordLists, inventory: Inventory, reading: WordReading) -> Given:
    """Where the language has features, a symbol with none has no known shape, and is a fault."""
    lists = list(_lists(source, inventory, not featureless(inventory), reading))
    if not lists:
        raise PhonotaxError(Option("like"), " has no words to match.")
    rows = pl.concat(frame for _, frame in lists)
    words = lists[0][0].lexicon
    if len(lists) > 1:  # Each list may have added other segments to the inventory.
        forms = pl.concat(each.lexicon.forms for each, _ in lists).to_list()
        words = read_words(forms, inventory, needs_features=False).lexicon
    return Given(rows, words.bare(), np.flatnonzero(rows["fault"].is_null().to_numpy()))


def read_avoided(
    source: WordLists | None, inventory: Inventory, reading: WordReading
) -> Iterator[Lexicon]:
    """An empty cell names nothing to avoid. Any other word must be understood."""
    for words, rows in _lists(source, inventory, False, reading):
        typed = rows["typed"].to_list()
        faults = {row: why for row, why in words.faults.items() if typed[row]}
        replace(words, faults=faults).require_readable()
        if words.faults:
            remark(
                f"passed over {counted(len(words.faults), 'empty cell')}.", place=words.table.name
            )
        yield words.lexicon


def read_real(source: LexiconSource, reading: WordReading) -> Lexicon:
    if isinstance(source, Lexicon) or (isinstance(source, str) and source in bundled_lexicons()):
        return read_lexicon(source)
    table, form = _table(source, reading)
    return read_lexicon(table, form=form, notation=reading.notation)


def _lists(
    source: WordLists | None, inventory: Inventory, needs_features: bool, reading: WordReading
) -> Iterator[tuple[ReadWords, pl.DataFrame]]:
    for piece in _pieces(source):
        table, form = _table(piece, reading)
        words = read_words(
            table,
            inventory,
            reading.shared_with(WordReading, form=form),
            needs_features=needs_features,
        )
        rows = range(len(table))
        columns = {
            "name": table.text(table.find("spelling") or table.find("word") or form),
            "typed": table.text(form),
            "place": [str(table.place(row)) for row in rows],
            "note": [words.notes.get(row) for row in rows],
            "fault": [words.faults.get(row) for row in rows],
        }
        yield words, pl.DataFrame(columns, dict.fromkeys(columns, pl.String))


def _pieces(source: WordLists | None) -> Iterator[LexiconSource]:
    """Tables, and runs of typed words. A string in a list is never a path: the page sends those."""
    if isinstance(source, str) and names_a_file(source):
        yield source
        return
    for typed, pieces in groupby(several(source), key=lambda piece: isinstance(piece, str)):
        run = list(pieces)
        yield from [list(map(_word, run))] if typed else run


def _word(text: str) -> str:
    if names_a_file(text):
        raise PhonotaxError(f"{quoted(text)} names a file, but stands in a list of words.")
    if _LIKE_A_FILE.fullmatch(text):
        raise PhonotaxError(
            f"{quoted(text)} looks like the name of a file, but not of a table that is here. "
            "Check its ending, or if it is a word, put spaces between its segments."
        )
    return text


def _table(source: LexiconSource, reading: WordReading) -> tuple[Table, str]:
    """One set of options serves all the files, so a sheet or a column is for those that have it."""
    form, sheet = reading.form, None
    if isinstance(source, Lexicon):
        return word_table(source, reading), source.rows.find("form") or "form"
    if isinstance(source, FILE_TYPES):
        source = read_file(source)
        sheet = reading.sheet if is_workbook(source) else None
    table = read_table(source, encoding=reading.encoding, sheet=sheet, headings=[form])
    column = form_column(table, form and table.find(form))
    if form and not table.find(form) and table.unit != "word":
        remark(f"{table.name} has no column {quoted(form)}, so {quoted(column)} is read.")
    return table, column
