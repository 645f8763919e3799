"""A table with a row for each rating, from the layouts that experiments are saved in."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.errors import Option, PhonotaxError, counted, listing, quoted, remark
from phonotax.formats.grids import Grid, read_grid
from phonotax.formats.pcibex import is_pcibex, read_pcibex
from phonotax.formats.reading import Transcriptions
from phonotax.formats.sources import FILE_TYPES, read_file
from phonotax.formats.surveys import read_wide
from phonotax.formats.tables import TableSource, form_column, read_table
from phonotax.formats.workbooks import is_workbook
from phonotax.phonology.table import Table, heading_key

RATING_NAMES = (
    *("rating", "ratings", "mean_rating", "response", "acceptability", "wordlikeness"),
    *("judgment", "judgement", "mean", "answer", "choice", "chosen", "value"),
)


def read_ratings(
    source: TableSource, reading: Transcriptions, rating: str | None, participant: str | None
) -> Table:
    """A table that has a column of words or of ratings is long, and any other may be wide."""
    encoding, headings = reading.encoding, [reading.form, rating, participant, *RATING_NAMES]
    long = {"form", "word", *(heading_key(n) for n in (reading.form, rating, *RATING_NAMES) if n)}
    grid = None
    if isinstance(source, FILE_TYPES):
        source = file = read_file(source, "lexicons")
        text = "" if is_workbook(file) else file.text(encoding)
        if is_pcibex(text):
            return _with_forms(read_pcibex(file.name, text, headings), reading.form)
        if long.isdisjoint(map(heading_key, re.split(r'["\t,;]', text.partition("\n")[0]))):
            grid = read_grid(file, encoding, reading.sheet)
    else:
        source = read_table(source)
        if long.isdisjoint(map(heading_key, names := source.frame.columns)):
            rows = [names, *zip(*map(source.text, names), strict=True)]
            grid = Grid.of(source.name, rows, range(len(rows)), source.unit)
    if grid and long.isdisjoint(map(heading_key, grid.top(1)[0])) and (wide := read_wide(grid)):
        return wide
    return read_table(source, encoding=encoding, sheet=reading.sheet, headings=headings)


def _with_forms(answers: Table, form: str | None) -> Table:
    """Consent forms and questionnaires are logged among the trials, and have no word."""
    if form is None and not answers.find("form"):
        raise PhonotaxError(
            'this PCIbex file logs no column "form". Say which of '
            f"{listing(answers.frame.columns, 30)} holds the transcriptions, with ",
            Option("form"),
            '. If none does, add .log("form", row.form) to the trial.',
            place=answers.name,
        )
    worded = np.flatnonzero((answers.text(form_column(answers, form)) != "").to_numpy())
    if left := len(answers) - len(worded):
        remark(f"left out {counted(left, 'answer')} to trials with no word.", place=answers.name)
    return answers.take(worded)


def check_one_question(table: Table) -> None:
    """PCIbex logs the answers of all a trial's elements in one column."""
    number = table.find("Order number of item") or table.find("Item number")
    if not (number and table.find("PennElementName") and table.find("participant")):
        return
    trial = [table.column("participant"), number]
    asked = table.frame.select(*trial, table.column("PennElementName")).unique()
    if asked.select(trial).n_unique() < len(asked):
        names = table.text("PennElementName").unique(maintain_order=True).to_list()
        raise PhonotaxError(
            f"a trial has several answers, from the elements {listing([*map(quoted, names)])}. "
            "Choose one, as with ",
            Option("where", f"PennElementName is {names[0]}"),
            ".",
            place=table.name,
        )


def both_forms(table: Table, form: str, versus: str) -> Table:
    """A forced choice as two rows: the table, and below it the table with its forms swapped."""
    first, second = table.text(form), table.text(versus)
    if (same := first == second).any():
        raise PhonotaxError(
            "the two forms are the same. Remove such trials.",
            place=table.place(same.index_of(True) or 0),
        )
    twice = table.take(np.tile(np.arange(len(table)), 2))
    frame = twice.frame.with_columns(pl.concat([first, second]), pl.concat([second, first]))
    # A spelling belongs to one of the two, and would be taken for that of both.
    spellings = {table.find("spelling"), table.find("word")} - {form, versus, None}
    return replace(twice, frame=frame.drop(map(str, spellings)))
