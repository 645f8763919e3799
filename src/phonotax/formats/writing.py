"""Writing files whole or not at all, and tables in which text stays text."""

import os
import secrets
import shutil
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from phonotax.errors import PhonotaxError
from phonotax.formats.workbooks import EXCEL_ROWS, cell_text, workbook_bytes
from phonotax.numerals import MISSING
from phonotax.phonology.table import Table

Destination = str | PathLike[str]
_ENDINGS = {
    "model": (".json",),
    "report": (".html", ".htm", ".docx", ".pdf", ".svg", ".png"),
    "table": (".tsv", ".csv", ".xlsx", ".xls", ".ods"),
}
# Not 007 or 1.10, which may be codes.
_NUMBER = r"^-?(0|[1-9]\d{0,8})(\.\d{0,20}[1-9])?([eE][-+]\d\d)?$"


def write_file(destination: Destination, content: bytes | str) -> Path:
    """Write beside the destination, then rename, so that a killed run leaves the old file whole."""
    path = Path(destination).expanduser()
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    data = content.encode("utf-8") if isinstance(content, str) else content
    try:
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(data)
            return path
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PhonotaxError(f"{destination} cannot be written: {error.strerror}.") from None
    return path


def check_ending(destination: Destination, kind: str) -> None:
    """A slip such as `learn -o words.csv` must not replace a table with a model."""
    ending = Path(destination).suffix.lower()
    if any(ending in endings for name, endings in _ENDINGS.items() if name != kind):
        raise PhonotaxError(
            f"{destination} is no name for a {kind}. End it in {_ENDINGS[kind][0]}."
        )


def make_folder(destination: Destination) -> Path:
    folder = Path(destination).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PhonotaxError(f"The folder {destination} cannot be made: {error.strerror}.") from None
    return folder


def unused_name(path: Path) -> Path:
    """The path itself, or if a file is there, the first free one with a number added."""
    number, free = 1, path
    while free.exists():
        number += 1
        free = path.with_stem(f"{path.stem}-{number}")
    return free


def write_table(
    destination: Destination, table: pl.DataFrame, sheet: str = "Words", source: Table | None = None
) -> Path:
    """As Excel, CSV or else TSV, by the ending of the name."""
    check_ending(destination, "table")
    ending = Path(destination).suffix.lower()
    if ending in (".xls", ".ods"):
        raise PhonotaxError(
            f"{destination} cannot be written. For a workbook, end the name in .xlsx."
        )
    if ending == ".xlsx":
        return write_file(destination, as_excel({sheet: table}, source))
    return write_file(destination, as_csv(table) if ending == ".csv" else as_tsv(table))


def as_tsv(table: pl.DataFrame, header: bool = True) -> str:
    """Numbers in full. A cell is quoted only where a reader would otherwise misread it."""

    def guarded(text: pl.Expr) -> pl.Expr:
        in_quotes = '"' + text.str.replace_all('"', '""', literal=True) + '"'
        return pl.when(text.str.contains('^"|[\t\r\n]')).then(in_quotes).otherwise(text)

    flat = _flat(table)
    names = pl.select(guarded(pl.lit(pl.Series(flat.columns, dtype=pl.String)))).to_series()
    body = flat.with_columns(guarded(pl.col(pl.String)).name.keep())
    rows = body.write_csv(separator="\t", quote_style="never", include_header=False)
    return "\t".join(names) + "\n" + rows if header else rows


def as_csv(table: pl.DataFrame) -> str:
    """For a spreadsheet: a byte-order mark, and an apostrophe before text that it would run."""

    def inert(text: pl.Expr) -> pl.Expr:
        runs = text.str.contains(r"^[=+\-@\t\r].") & text.cast(pl.Float64, strict=False).is_null()
        return pl.when(runs).then("'" + text).otherwise(text)

    flat = _flat(table).with_columns(inert(pl.col(pl.String)).name.keep())
    flat.columns = pl.select(inert(pl.lit(pl.Series(flat.columns)))).to_series().to_list()
    return flat.write_csv(include_bom=True)


def as_excel(sheets: Mapping[str, pl.DataFrame], source: Table | None = None) -> bytes:
    """The first sheet may have the rows of `source`, whose cells go back as they came."""
    if any(table.height > EXCEL_ROWS for table in sheets.values()):
        raise PhonotaxError(f"Excel holds {EXCEL_ROWS:,} rows at most. Write a .tsv file.")
    return workbook_bytes(
        [
            (name, {c.name: _cells(c, None if number else source) for c in _flat(table)})
            for number, (name, table) in enumerate(sheets.items())
        ]
    )


def _cells(column: pl.Series, source: Table | None) -> list[Any]:
    """Text that was read from a text file goes back as numbers if that changes no value or code."""
    texts = column.to_list()
    if column.dtype != pl.String:
        return column.cast(pl.Float64).to_list() if column.dtype.is_decimal() else texts
    if source and len(source) == len(texts) and (own := source.cells.get(column.name)):
        cells = (own[source.line(row) - 1] for row in range(len(texts)))
        return [
            c if cell_text(c).strip() == text else text
            for c, text in zip(cells, texts, strict=True)
        ]
    numeric = column.str.contains(_NUMBER).fill_null(False)
    if not (numeric | column.fill_null("").str.to_lowercase().is_in(MISSING)).all():
        return texts
    return [
        float(text) if is_number else text for text, is_number in zip(texts, numeric, strict=True)
    ]


def _flat(table: pl.DataFrame) -> pl.DataFrame:
    """Lists as text, with commas between their items."""
    lists = [c.cast(pl.List(pl.String)).list.join(", ") for c in table if c.dtype == pl.List]
    return table.with_columns(lists)
