"""The cells of Excel and OpenDocument workbooks, each with its own type and its full value."""

import io
import re
from datetime import date, datetime, time, timedelta
from operator import itemgetter
from typing import Any, NamedTuple

import polars as pl

from phonotax import limits
from phonotax.errors import PhonotaxError, counted, quoted, remark, suggestion
from phonotax.formats.sources import Upload

# Every Excel or OpenDocument file is a zip archive or an OLE container.
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# In the properties of a workbook that phonotax writes. Its first sheet is the result.
SIGNATURE = "Written by phonotax"
_FORMULA = re.compile(
    rb"<c( [^>]*)><f(?: [^>]*)?(?:/>|(?<!/)>([^<]*)</f>)(?:<v ?/>|<v>([^<]*)</v>)?</c>"
)
_DATE_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
EXCEL_ROWS = 1_048_575


class ErrorCell(str):
    """A cell that holds an error, such as #DIV/0!."""


class Sheet(NamedTuple):
    name: str
    columns: list[list[Any]]
    texts: pl.DataFrame


def is_workbook(file: Upload) -> bool:
    return file.content.startswith((_ZIP, _OLE))


def sheet_names(file: Upload) -> list[str]:
    """The sheets to choose from. Any other file, or a damaged one, has none."""
    from python_calamine import CalamineError, CalamineWorkbook

    if not is_workbook(file):
        return []
    try:
        return list(CalamineWorkbook.from_filelike(io.BytesIO(file.content)).sheet_names)
    except CalamineError:
        return []


def read_sheets(file: Upload, sheet: str | None = None) -> list[Sheet]:
    """The sheet named, or else the visible ones that are not empty."""
    import zlib
    from zipfile import BadZipFile

    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        content, ours = _inspected(file) if file.content.startswith(_ZIP) else (file.content, False)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if sheet is not None and sheet not in book.sheet_names:
            advice = suggestion(sheet, book.sheet_names)
            raise PhonotaxError(f"{file.name} has no sheet {quoted(sheet)}. {advice}")
        names = [
            each.name
            for each in book.sheets_metadata
            if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
        ]
        if ours and sheet is None and len(names) > 1:
            remark(f"read the first sheet, {quoted(names[0])}.", place=file.name)
        chosen = [sheet] if sheet else names[:1] if ours else names
        loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in chosen)
        sheets = [_sheet(file.name, each) for each in loaded]
    except (CalamineError, BadZipFile, zlib.error):
        raise PhonotaxError(
            f"{file.name} is damaged, or is no spreadsheet. Save it again as .xlsx or .csv."
        ) from None
    return [each for each in sheets if each.columns]


def _sheet(file: str, sheet: Any) -> Sheet:
    from python_calamine import CellError

    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > limits.TABLE_CELLS:
        raise PhonotaxError(f"{file} has a sheet of over {limits.TABLE_CELLS:,} cells, the limit.")
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    columns, texts = [], {}
    for number in range(sheet.start[1], len(rows[0])) if rows else ():
        cells = written = list(map(itemgetter(number), rows))
        if CellError in (kinds := set(map(type, cells))):
            cells = [ErrorCell(cell.value) if type(cell) is CellError else cell for cell in cells]
        if kinds - {str, float}:
            written = list(map(cell_text, cells))
        elif float in kinds:  # Only here are equal cells alike, for True is equal to 1.
            written = list(map({cell: cell_text(cell) for cell in set(cells)}.get, cells))
        columns.append(cells)
        texts[str(number)] = pl.Series(written, dtype=pl.String)
    return Sheet(sheet.name, columns, pl.DataFrame(texts))


def cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def _inspected(file: Upload) -> tuple[bytes, bool]:
    """The workbook unpacked, with its uncalculated formulas as text; and if phonotax wrote it."""
    from zipfile import ZipFile

    with ZipFile(io.BytesIO(file.content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.TABLE_BYTES:
            raise PhonotaxError(
                f"The workbook unpacks to over {limits.TABLE_BYTES // 10**6} MB. Save it as .csv."
            )
        parts = {name: archive.read(name) for name in archive.namelist()}
    ours = SIGNATURE.encode() in parts.get("docProps/core.xml", b"")
    sheets = [name for name in parts if "/worksheets/" in name and re.search(b"f[ >]", parts[name])]
    formulas = [found for name in sheets for found in _FORMULA.finditer(parts[name])]
    # Libraries that cannot calculate store no value, or else 0 for all and ask Excel to do it.
    deferred = b'fullCalcOnLoad="1"' in parts.get("xl/workbook.xml", b"")
    zero = b"0" if deferred and all(found[3] in (None, b"", b"0") for found in formulas) else None

    def is_uncalculated(found: re.Match[bytes]) -> bool:
        return found[3] in (None, b"", zero) and b't="str"' not in found[1]

    def as_text(found: re.Match[bytes]) -> bytes:
        plain = re.sub(rb' t="\w+"', b"", found[1])
        text = b'<c%b t="str"><v>=%b</v></c>' % (plain, found[2] or b"")
        return text if is_uncalculated(found) else found[0]

    if count := sum(map(is_uncalculated, formulas)):
        remark(
            f"the workbook stores no value for {counted(count, 'formula')}, read as text instead. "
            "To calculate them, open it in a spreadsheet program and save it.",
            place=file.name,
        )
        parts |= {name: _FORMULA.sub(as_text, parts[name]) for name in sheets}
    with ZipFile(patched := io.BytesIO(), "w") as copy:
        for name, part in parts.items():
            copy.writestr(name, part)
    return patched.getvalue(), ours


class _Exact(float):
    """XlsxWriter formats a number to 16 digits, and some need 17."""

    def __format__(self, _: str) -> str:
        return cell_text(float(self))


def workbook_bytes(sheets: list[tuple[str, dict[str, list[Any]]]]) -> bytes:
    """A workbook of named sheets, each with its columns of cells. Text is never a formula."""
    import xlsxwriter

    buffer = io.BytesIO()
    options = {"in_memory": True, "nan_inf_to_errors": True, "remove_timezone": True}
    with xlsxwriter.Workbook(buffer, options) as book:
        book.set_properties({"comments": SIGNATURE})
        bold = book.add_format({"bold": True})
        formats = {kind: book.add_format({"num_format": f}) for kind, f in _DATE_FORMATS.items()}
        for name, columns in sheets:
            sheet = book.add_worksheet(_sheet_name(name, [s.name for s in book.worksheets()]))
            for number, (heading, cells) in enumerate(columns.items()):
                sheet.write_string(0, number, heading, bold)
                for row, cell in enumerate(cells, start=1):
                    if isinstance(cell, ErrorCell) and re.fullmatch(r"#[A-Z/0]+[!?]?", cell):
                        sheet.write_formula(row, number, f"={cell}", None, str(cell))
                    elif isinstance(cell, float):
                        sheet.write_number(row, number, _Exact(cell))
                    elif type(cell) in formats:
                        sheet.write_datetime(row, number, cell, formats[type(cell)])
                    elif isinstance(cell, int):
                        sheet.write(row, number, cell)
                    elif cell is not None and cell != "":
                        sheet.write_string(row, number, str(cell))
            sheet.freeze_panes(1, 0)
            sheet.autofit()
            for number, cells in enumerate(columns.values()):
                if any(type(cell) is datetime for cell in cells):
                    sheet.set_column(number, number, 20)
    return buffer.getvalue()


def _sheet_name(title: str, taken: list[str]) -> str:
    """Excel wants short names that differ in more than letter case, and few signs in them."""
    name = re.sub(r"[^\w ,-]", "", title)[:26].strip() or "Table"
    return f"{name} {len(taken) + 1}" if name.lower() in map(str.lower, taken) else name
