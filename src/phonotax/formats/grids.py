"""The cells of a delimited text file or an Excel sheet, as text."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.arrays import Ints
from phonotax.errors import Option, PhonotaxError, Place, listing, quoted, remark
from phonotax.formats.sources import Upload
from phonotax.formats.workbooks import Sheet, is_workbook, read_sheets

_SEPARATORS = "\t,;"
# A row whose first cell opens with a quotation mark but is no quoted cell, as a headword may be.
_STRAY_QUOTE = re.compile(r'(?m)^"(?:[^"\t\n]|"")*+(?:\t[^"\n]*$|"[^\t\n]+\t)')


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows that are not blank, each with its line number. Cells have no padding.

    A row of a text file is as long as it was typed: past its end, `cells` has nulls.
    """

    name: str
    cells: pl.DataFrame
    lines: Ints
    unit: str = "line"
    separator: str = ""
    # The columns of a sheet, blank rows and all, with each cell as its own type.
    typed: Sequence[Sequence[Any]] = ()

    @classmethod
    def of(
        cls,
        name: str,
        rows: Sequence[Sequence[str]] | pl.Series,
        lines: Sequence[int] | None = None,
        unit: str = "line",
        separator: str = "",
    ) -> Self:
        listed = pl.Series(rows, dtype=pl.List(pl.String))
        lengths = listed.list.len().to_numpy()
        width = int(lengths.max(initial=1))
        if width > limits.TABLE_COLUMNS or width * len(listed) > limits.TABLE_CELLS:
            raise PhonotaxError(
                f"{name} has {len(listed):,} rows of up to {width:,} cells. The limits are "
                f"{limits.TABLE_COLUMNS:,} columns and {limits.TABLE_CELLS:,} cells."
            )
        row = pl.col("row").list
        columns = [row.get(n, null_on_oob=True).alias(str(n)) for n in range(width)]
        return cls.of_cells(name, listed.to_frame("row").select(columns), lines, unit, separator)

    @classmethod
    def of_cells(
        cls,
        name: str,
        cells: pl.DataFrame,
        lines: Sequence[int] | None,
        unit: str,
        separator: str = "",
    ) -> Self:
        cells = cells.select(pl.all().str.strip_chars())
        # Text pasted from a chat or a notebook keeps its Markdown fence.
        filled = pl.any_horizontal(pl.all() != "") & ~pl.first().str.starts_with("```")
        kept = cells.select(filled.fill_null(False)).to_series()
        numbers = np.arange(1, len(cells) + 1) if lines is None else np.array(lines, dtype=np.int64)
        return cls(name, cells.filter(kept), numbers[kept.to_numpy()], unit, separator)

    def __len__(self) -> int:
        return len(self.lines)

    def top(self, number: int) -> list[list[str]]:
        return [
            [cell for cell in row if cell is not None] for row in self.cells.head(number).rows()
        ]

    @cached_property
    def rows(self) -> list[list[str]]:
        return self.top(len(self))

    def place(self, row: int) -> Place:
        return Place(self.name, self.unit, int(self.lines[row]))


def read_grid(file: Upload, encoding: str | None = None, sheet: str | None = None) -> Grid:
    grid = _sheet(file, sheet) if is_workbook(file) else _delimited(file.name, file.text(encoding))
    if not len(grid):
        raise PhonotaxError(f"{file.name} is empty.")
    return grid


def _delimited(name: str, text: str) -> Grid:
    text = io.StringIO(text, newline=None).read() if "\r" in text else text
    separator, quoting = _dialect(name, text)
    if separator == "," or name.lower().endswith(".csv"):
        # An apostrophe before a formula's first sign only keeps a spreadsheet from running it.
        text = re.sub(r"""(?m)(^"?|,"?)'(?=[=+@-].)""", r"\1", text) if "'" in text else text
    if not quoting or (separator == "\t" and _STRAY_QUOTE.search(text)):
        typed = pl.Series([text]).str.split("\n").explode()
        return Grid.of(name, typed.str.split(separator), separator=separator)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, lines = [], [1]
    try:
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise PhonotaxError(
            f"a cell cannot be read ({error}). Check its quotation marks.",
            place=Place(name, "line", lines[-1]),
        ) from None
    return Grid.of(name, rows, lines[:-1], separator=separator)


def _dialect(name: str, text: str) -> tuple[str, bool]:
    """The separator, and whether cells may be in double quotes."""
    # Commas and semicolons are common inside cells, but a tab in most lines can only separate.
    opening = text[:20_000].split("\n")
    tabbed = 2 * sum("\t" in line.strip() for line in opening) > len(opening)
    present = ["\t"] if tabbed else [mark for mark in _SEPARATORS if _may_separate(mark, text)]
    if len(present) < 2 and '"' not in text:
        return (present or ["\t"])[0], False
    import clevercsv

    lines = text.split("\n")
    quotations = (line for line in lines[200:] if '"' in line and line.count('"') % 2 == 0)
    sample = "\n".join(line[:2_000] for line in [*lines[:200], *islice(quotations, 20)])
    dialect = clevercsv.Sniffer().detect(sample, delimiters=present or ["\t"])
    if dialect is None:
        raise PhonotaxError("cannot tell what separates its columns. Use tabs.", place=name)
    separator = dialect.delimiter or "\t"
    return separator, '"' in text and (dialect.quotechar == '"' or separator != "\t")


def _may_separate(mark: str, text: str) -> bool:
    """A comma and a space, in a few lines of a list, stand between two ways of saying a word."""
    if mark == "\t" or mark not in text or text.count(mark) > text.count(f"{mark} "):
        return mark in text
    lines = text.split("\n")
    return 2 * sum(mark in line for line in lines) > sum(map(bool, lines))


def _sheet(file: Upload, sheet: str | None) -> Grid:
    """The sheet named, or the only one that holds more than prose."""
    grids = {each.name: _sheet_grid(file.name, each) for each in read_sheets(file, sheet)}
    names = [name for name, grid in grids.items() if not _is_prose(name, grid)] or list(grids)
    if len(names) > 1:
        raise PhonotaxError(
            f"{file.name} has the sheets {listing([*map(quoted, names)])}. Choose one with ",
            Option("sheet"),
            ".",
        )
    if len(grids) > 1:
        remark(
            f"read the sheet {quoted(names[0])}, since the rest hold only notes.", place=file.name
        )
    return grids[names[0]] if names else Grid.of(file.name, [])


def _sheet_grid(name: str, sheet: Sheet) -> Grid:
    return replace(Grid.of_cells(name, sheet.texts, None, "row"), typed=sheet.columns)


def _is_prose(name: str, grid: Grid) -> bool:
    if re.fullmatch(r"read ?me|notes?|about|info|legend|key|metadata", name.strip(), re.IGNORECASE):
        return True
    rows = grid.top(200)
    lone = all(sum(map(bool, row)) == 1 for row in rows)
    return lone and 2 * sum(is_sentence("".join(row)) for row in rows) >= len(rows)


def is_sentence(text: str) -> bool:
    """Whether text has several words, one of them too long to be a segment."""
    return " " in text and re.search(r"[^\W\d]{4}", text) is not None
