"""The cells of a delimited text file or an Excel sheet, as text."""

import csv
import io
import re
from dataclasses import dataclass

from phonotax.errors import PhonotaxError, listing, quoted, remark, suggestion
from phonotax.formats.sources import Upload

_SEPARATORS = "\t,;"
# Every Excel or OpenDocument file is a zip archive or an OLE container.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Grid:
    """Rows that are not blank, each with its line number. Cells have no padding.

    A row of a text file is as long as it was typed, so rows may differ in length.
    """

    name: str
    rows: list[list[str]]
    lines: list[int]
    unit: str = "line"
    separator: str = ""

    def place(self, row: int) -> str:
        return f"{self.name}, {self.unit} {self.lines[row]}"


def is_workbook(file: Upload) -> bool:
    return file.content.startswith(_WORKBOOK_SIGNATURES)


def read_grid(file: Upload, encoding: str | None = None, sheet: str | None = None) -> Grid:
    grid = _sheet(file, sheet) if is_workbook(file) else _delimited(file.name, file.text(encoding))
    if not grid.rows:
        raise PhonotaxError(f"{file.name} is empty.")
    return grid


def _delimited(name: str, text: str) -> Grid:
    separator, quote = _dialect(name, text)
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows, lines, line = [], [], 1
    try:
        for cells in reader:
            # Text pasted from a chat or a notebook keeps its Markdown fence.
            if any(row := [cell.strip() for cell in cells]) and not row[0].startswith("```"):
                rows.append(row)
                lines.append(line)
            line = reader.line_num + 1
    except csv.Error as error:
        raise PhonotaxError(
            f"{name}, line {line}: a cell cannot be read ({error}). Check its quotation marks."
        ) from None
    return Grid(name, rows, lines, separator=separator)


def _dialect(name: str, text: str) -> tuple[str, bool]:
    """The separator, and whether cells may be in double quotes."""
    present = [mark for mark in _SEPARATORS if mark in text]
    if len(present) < 2 and '"' not in text:
        return (present or ["\t"])[0], False
    import clevercsv

    lines = io.StringIO(text, newline=None).readlines()
    sample = "".join(
        lines[:200]
        + [line for line in lines[200:] if line.count('"') % 2 == 0 and '"' in line][:20]
    )
    dialect = clevercsv.Sniffer().detect(sample, delimiters=present or ["\t"])
    if dialect is None:
        raise PhonotaxError(f"{name}: cannot tell what separates its columns. Use tabs.")
    separator = dialect.delimiter or "\t"
    return separator, dialect.quotechar == '"' or separator != "\t"


def _sheet(file: Upload, sheet: str | None) -> Grid:
    """The sheet named, or the only one that holds more than prose."""
    import fastexcel

    try:
        book = fastexcel.read_excel(file.content)
        if sheet is not None and sheet not in book.sheet_names:
            advice = suggestion(sheet, book.sheet_names)
            raise PhonotaxError(f"{file.name} has no sheet {quoted(sheet)}. {advice}")
        loaded = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in ([sheet] if sheet else book.sheet_names)
        ]
        used = [each for each in loaded if each.height and (sheet or each.visible == "visible")]
        grids = {each.name: _sheet_grid(file.name, each.to_polars().rows()) for each in used}
    except fastexcel.FastExcelError:
        raise PhonotaxError(
            f"{file.name} is damaged, or is no spreadsheet. Save it again as .xlsx or .csv."
        ) from None
    names = [name for name, grid in grids.items() if not _is_prose(name, grid)] or list(grids)
    if len(names) > 1:
        raise PhonotaxError(
            f"{file.name} has the sheets {listing([*map(quoted, names)])}. Choose one with --sheet."
        )
    if len(grids) > 1:
        remark(f"{file.name}: read the sheet {quoted(names[0])}, since the rest hold only notes.")
    return grids[names[0]] if names else Grid(file.name, [], [])


def _sheet_grid(name: str, cells: list[tuple[str | None, ...]]) -> Grid:
    rows = {n: [(cell or "").strip() for cell in row] for n, row in enumerate(cells, start=1)}
    filled = {number: row for number, row in rows.items() if any(row)}
    return Grid(name, list(filled.values()), list(filled), unit="row")


def _is_prose(name: str, grid: Grid) -> bool:
    if re.fullmatch(r"read ?me|notes?|about|info|legend|key|metadata", name.strip(), re.IGNORECASE):
        return True
    lone = all(sum(map(bool, row)) == 1 for row in grid.rows)
    return lone and 2 * sum(is_sentence("".join(row)) for row in grid.rows) >= len(grid.rows)


def is_sentence(text: str) -> bool:
    """Whether text has several words, one of them too long to be a segment."""
    return " " in text and re.search(r"[^\W\d]{4}", text) is not None
