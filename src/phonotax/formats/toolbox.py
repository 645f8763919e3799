"""Toolbox and FieldWorks lexicons in the standard format: a backslash and a field on each line."""

import re

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.errors import Option, PhonotaxError, remark
from phonotax.phonology.table import Table

_FIELD = re.compile(r"\\(\S+)\s*(.*)")


def read(name: str, text: str) -> Table | None:
    """A row for each record and a column for each marker, or None for another format.

    The headword is the column `form`, unless most records have a pronunciation in `ph`.
    """
    if not re.match(r"\s*\\(_sh|lx)\s", text):
        return None
    records, lines = _records(text)
    markers = list(dict.fromkeys(marker for record in records for marker in record))
    if not records:
        raise PhonotaxError(f"{name} is a Toolbox file with no records.")
    if len(markers) > limits.TABLE_COLUMNS or len(markers) * len(records) > limits.TABLE_CELLS:
        raise PhonotaxError(f"{name} has {len(markers):,} kinds of field, which is too many.")
    frame = pl.DataFrame({each: [record.get(each, "") for record in records] for each in markers})
    pronounced = sum(bool(record.get("ph")) for record in records)
    form = "ph" if 2 * pronounced > len(records) else markers[0]
    if pronounced and form != "ph":
        remark(
            f"read the headwords, since only {pronounced:,} of {len(records):,} records have a "
            "pronunciation. To read those, give ",
            Option("form", "ph"),
            " and ",
            Option("where", 'ph matches "."'),
            ".",
            place=name,
        )
    names = {markers[0]: "spelling"} | {form: "form"}
    frame = frame.rename({old: new for old, new in names.items() if new not in markers})
    return Table(frame, name, np.array(lines), "line")


def _records(text: str) -> tuple[list[dict[str, str]], list[int]]:
    """A field may go on over several lines. Repeats of it are joined with semicolons."""
    records: list[dict[str, str]] = []
    lines, marker, head = [], "", "lx" if re.search(r"(?m)^\\lx\s", text) else ""
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if field := _FIELD.fullmatch(line):
            marker, line = field.groups()
            head = head or ("" if marker.startswith("_") else marker)
            if marker == head:
                records.append({})
                lines.append(number)
        if records and (line or field):
            parts = (records[-1].get(marker), line)
            records[-1][marker] = ("; " if field else " ").join(filter(None, parts))
    return records, lines
