"""A user's table, with the line that each row came from, for messages."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from phonotax.arrays import Floats, Ints
from phonotax.errors import MissingColumn, PhonotaxError, Place, listing, quoted, remark, suggestion
from phonotax.numerals import NumeralError, read_numbers
from phonotax.phonology.symbols import decomposed


def heading_key(name: str) -> str:
    """What all ways of typing a column's name share."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _label_key(label: str) -> str:
    return decomposed(unicodedata.normalize("NFKC", label)).casefold().removesuffix(".")


class Fault(NamedTuple):
    """Why a row cannot be read. It has no `text` if the fault is not in its transcription."""

    line: int
    text: str | None
    why: str

    def __str__(self) -> str:
        if self.text is None:
            return self.why
        return f"the transcription {quoted(self.text)} cannot be read: {self.why}"


class FormColumn(NamedTuple):
    """Where a published format has its transcriptions, and how it writes them."""

    name: str
    notation: str | None = None
    # A regular expression for what is in a cell but is no part of the transcription.
    asides: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    frame: pl.DataFrame = field(default_factory=pl.DataFrame)
    name: str = "the words"
    lines: Ints | None = None
    # A text file has lines; a sheet, a frame or a list has rows.
    unit: str = "row"
    # Semicolon-separated files come from places that write a decimal comma.
    semicolons: bool = False
    # Nothing but its place says that the first line is a header.
    doubtful_header: bool = False
    form: FormColumn | None = None
    # A workbook's cells with their own types: for each column, those of every row of the sheet.
    cells: Mapping[str, Sequence[Any]] = field(default_factory=dict, repr=False)
    # Rows that have more cells than the header names.
    overfull: tuple[Fault, ...] = ()
    # The share of the rows that may be left out, and those that have been.
    tolerance: float = 0
    omitted: tuple[Fault, ...] = field(default=(), repr=False)
    # False where the user named no column, as in a bare list.
    has_header: bool = True
    # If a rule made the column `label`: its patterns, and any label that only means "not marked".
    rule: tuple[str, ...] = ()
    unlabelled: str | None = None

    def __len__(self) -> int:
        return self.frame.height

    def line(self, row: int) -> int:
        return int(row + 1 if self.lines is None else self.lines[row])

    def place(self, row: int) -> Place:
        return Place(self.name, self.unit, self.line(row))

    def take(self, rows: Ints) -> Self:
        if not self.frame.width:
            return self
        lines = rows + 1 if self.lines is None else self.lines[rows]
        return replace(self, frame=self.frame[rows], lines=lines)

    def find(self, name: str) -> str | None:
        """The column of this name, in any letter case."""
        if name in self.frame.columns:
            return name
        alike = [each for each in self.frame.columns if heading_key(each) == heading_key(name)]
        if len(alike) > 1:
            raise PhonotaxError(
                f"{self.name}: {quoted(name)} could be the column {listing(alike)}. Rename one."
            )
        return alike[0] if alike else None

    def column(self, name: str) -> str:
        found = self.find(name)
        if found is None:
            advice = suggestion(name, self.frame.columns or ["form"])
            raise MissingColumn(f"{self.name} has no column {quoted(name)}. {advice}")
        return found

    def text(self, name: str) -> pl.Series:
        cells = self.frame[self.column(name)]
        if cells.dtype.is_nested() or cells.dtype == pl.Object:
            raise PhonotaxError(f"{self.name}: the column {quoted(name)} holds no plain text.")
        cells = cells.fill_nan(None) if cells.dtype.is_float() else cells
        return cells.cast(pl.String).fill_null("").str.strip_chars()

    def numbers(self, name: str, *, blanks: bool = False, least: float = -np.inf) -> Floats:
        """A column as numbers. With `blanks`, empty and N/A cells are NaN instead of an error."""
        cells = self.text(name)
        try:
            return read_numbers(cells, blanks=blanks, least=least, semicolons=self.semicolons)
        except NumeralError as fault:
            raise PhonotaxError(
                f"{quoted(cells[fault.row])} in the column {quoted(self.column(name))} {fault}",
                place=self.place(fault.row),
            ) from None

    def labels(self, name: str) -> pl.Series:
        """A column of categories. Spellings that differ in case or a full stop are one category."""
        cells = self.text(name).str.normalize("NFC").str.replace_all(r"\s+", " ")
        if (cells == "").any():
            raise PhonotaxError(
                f"the column {quoted(self.column(name))} is empty here. Fill it in, or remove the "
                "row.",
                place=self.place(cells.index_of("") or 0),
            )
        tally = cells.alias("label").value_counts().sort("count", "label", descending=[True, False])
        usual: dict[str, str] = {}
        spellings = {each: usual.setdefault(_label_key(each), each) for each in tally["label"]}
        if others := [f'"{a}" as "{b}"' for a, b in spellings.items() if a != b]:
            remark(f"{self.name}: in the column {quoted(name)}, read {listing(others)}.")
        return cells.replace(spellings)


def ranks(column: pl.Series) -> Ints:
    """Each cell's number, from 0, among the distinct ones in order."""
    return column.rank("dense").to_numpy().astype(np.int64) - 1


def with_new_columns(frame: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """The user's columns as they were, then the new ones, numbered where a name is taken."""
    names = list(frame.columns)
    for name in new.columns:
        free = next(
            n for n in (name, *(f"{name}_{i}" for i in range(2, len(names) + 3))) if n not in names
        )
        if free != name:
            remark(f'The words already have a column "{name}", so the new one is "{free}".')
        names.append(free)
    return frame.hstack(
        [column.alias(n) for column, n in zip(new, names[frame.width :], strict=True)]
    )
