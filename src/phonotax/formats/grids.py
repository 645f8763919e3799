"""The cells of a delimited text file or an Excel sheet, as text."""

import csv
import io
from dataclasses import dataclass
from pathlib import PurePath

from phonotax.errors import PhonotaxError, listing, quoted, suggestion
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
            if any(row := [cell.strip() for cell in cells]):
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
        if len(used) > 1:
            names = listing([quoted(each.name) for each in used])
            raise PhonotaxError(f"{file.name} has the sheets {names}. Choose one with --sheet.")
        cells = used[0].to_polars().rows() if used else []
    except fastexcel.FastExcelError:
        kind = PurePath(file.name).suffix or "file"
        raise PhonotaxError(
            f"{file.name} is damaged, or this {kind} is no spreadsheet. Save it as .xlsx or .csv."
        ) from None
    rows = {n: [(cell or "").strip() for cell in row] for n, row in enumerate(cells, start=1)}
    filled = {number: row for number, row in rows.items() if any(row)}
    return Grid(file.name, list(filled.values()), list(filled), unit="row")
