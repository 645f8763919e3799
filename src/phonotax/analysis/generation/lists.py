"""The words that a user gives: to match, to avoid, or as the real ones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import polars as pl

from phonotax.analysis.generation.real_words import KnownWords
from phonotax.analysis.generation.scorers import Scorer
from phonotax.analysis.measures import featureless
from phonotax.arrays import Ints
from phonotax.errors import Option, PhonotaxError, counted, quoted, remark
from phonotax.formats.lexicons import bundled_lexicons, lexicon_from
from phonotax.formats.reading import LexiconReading, Transcriptions, WordReading
from phonotax.formats.sources import FILE_TYPES, names_a_file, read_file
from phonotax.formats.tables import LexiconSource, form_column, names_sounds, read_table
from phonotax.formats.variants import with_variants
from phonotax.formats.words import ReadWords, read_words, word_table
from phonotax.formats.workbooks import is_workbook
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.table import Table
from phonotax.phonology.transcription import transcribe_for
from phonotax.settings import several

# A dot may part syllables, but not before three consonant letters, as in a mistyped `.cvs`.
_LIKE_A_FILE = re.compile(r"\S+\.[b-df-hj-np-tv-xz]{3,4}", re.IGNORECASE)


WordLists = LexiconSource | Sequence[LexiconSource]


@dataclass(frozen=True)
class Given:
    """`rows` has each entry's `name`, `place` and `note`, and its `fault` if it cannot be read."""

    rows: pl.DataFrame
    # The user's other columns.
    columns: pl.DataFrame
    # The entries that can be read, and the row of each.
    words: Lexicon
    readable: Ints

    @property
    def as_real(self) -> KnownWords:
        return KnownWords.of([self.words])


class _List(NamedTuple):
    words: ReadWords
    # The column that the words are in.
    form: str


def read_given(source: WordLists, scorer: Scorer, reading: WordReading) -> Given:
    """Where the language has features, a symbol with none has no known shape, and is a fault."""
    lists = list(_lists(source, scorer, not featureless(scorer.inventory), reading))
    if not lists:
        raise PhonotaxError(Option("like"), " has no words to match.")
    rows, columns = zip(*map(_described, lists), strict=True)
    words = lists[0].words.spelled
    if len(lists) > 1:  # Each list may have added other segments to the inventory.
        forms = pl.concat(each.words.lexicon.forms for each in lists).to_list()
        spellings = pl.concat(each.words.spelled.written for each in lists)
        words = read_words(forms, scorer.inventory, needs_features=False).lexicon.spelled(spellings)
    about = pl.concat(rows)
    others = pl.concat(columns, how="diagonal_relaxed").drop(pl.first())
    return Given(about, others, words, np.flatnonzero(about["fault"].is_null().to_numpy()))


def _described(listed: _List) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows of `Given`, and the user's other columns, after one that keeps their height."""
    words, table, rows = listed.words, listed.words.table, range(len(listed.words.table))
    name = table.find("spelling") or table.find("word") or listed.form
    columns = {
        "name": table.text(name),
        "place": [str(table.place(row)) for row in rows],
        "note": [words.notes.get(row) for row in rows],
        "fault": [words.faults.get(row) for row in rows],
    }
    others = table.frame.with_columns(table.text(name).alias("")).select(
        "", pl.exclude("", name, listed.form)
    )
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.String)), others


def read_avoided(
    source: WordLists | None, scorer: Scorer, reading: WordReading
) -> Iterator[Lexicon]:
    """An empty cell names nothing to avoid. Any other word must be understood."""
    for words, form in _lists(source, scorer, False, reading):
        typed = words.table.text(form)
        faults = {row: why for row, why in words.faults.items() if typed[row]}
        replace(words, faults=faults).require_readable()
        if words.faults:
            remark(
                f"passed over {counted(len(words.faults), 'empty cell')}.", place=words.table.name
            )
        yield words.spelled
        unsure = reading.read_as == "auto" and not names_sounds(words.table, form)
        if unsure and not scorer.inventory.is_arpabet:
            # The words could be sounds or spellings, so they are avoided as both.
            yield words.lexicon.spelled(typed.filter(words.readable))
            if scorer.speller:
                guesses = scorer.speller.readings(typed).unique("word", keep="first")
                yield transcribe_for(guesses["text"], scorer.inventory).lexicon


def read_real(source: LexiconSource, reading: WordReading) -> Lexicon:
    if isinstance(source, Lexicon) or (isinstance(source, str) and source in bundled_lexicons()):
        as_it_is = dict.fromkeys(Transcriptions.declared())
        return lexicon_from(source, reading.shared_with(LexiconReading, **as_it_is))
    table, form = _table(source, reading)
    return lexicon_from(table, reading.shared_with(LexiconReading, form=form))


def _lists(
    source: WordLists | None, scorer: Scorer, needs_features: bool, reading: WordReading
) -> Iterator[_List]:
    for piece in _pieces(source):
        table, form = _table(piece, reading)
        words = read_words(
            with_variants(table, form) if isinstance(piece, FILE_TYPES) else table,
            scorer.inventory,
            reading.shared_with(WordReading, form=form),
            needs_features=needs_features,
            spellings=scorer.spellings,
        )
        yield _List(words, form)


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
