"""PCIbex results: a line for each logged event, and comments that name the columns by number.

A comment such as `# 13. form.` names that column for all the lines below it, until another does.
"""

import re
from collections.abc import Collection
from urllib.parse import unquote

import numpy as np
import polars as pl

from phonotax.errors import PhonotaxError, Place, counted, remark
from phonotax.phonology.table import Table, heading_key

_NAMING = re.compile(r"^# (\d+)\. (.+?)\.?\s*$", re.MULTILINE)
# The time of sending has had two names.
_SESSION = (
    *("results_reception_time", "time_results_were_received"),
    "md5_hash_of_participant's_ip_address",
)
# The parameters under which a scale, a selector, a key, a menu or a text box logs its answer.
_ANSWERS = ["Choice", "Selection", "PressedKey", "Selected", "Final"]


def is_pcibex(text: str) -> bool:
    numbers = [number for number, _ in _NAMING.findall(text[:5_000])]
    return numbers[:3] == ["1", "2", "3"] and re.search(r"(?m)^\d{9,},", text) is not None


def read_pcibex(name: str, text: str, wanted: Collection[str | None] = ()) -> Table:
    """The answers. A column that is `wanted` as column_5 gets that name too."""
    names: dict[int, str] = {}
    rows, lines = [], []
    for number, line in enumerate(text.split("\n"), start=1):
        if naming := _NAMING.match(line):
            names[int(naming[1])] = naming[2]
        elif line.strip() and not line.startswith("#"):
            rows.append(_row(line, names, wanted, Place(name, "line", number)))
            lines.append(number)
    columns = dict.fromkeys((column for row in rows for column in row), pl.String)
    table = Table(pl.DataFrame(rows, columns).fill_null(""), name, np.array(lines), "line")
    return _with_sessions(_answers(table))


def _row(
    line: str, names: dict[int, str], wanted: Collection[str | None], place: Place
) -> dict[str, str]:
    """PCIbex writes a comma in a cell as %2C, and NULL or undefined for nothing."""
    row: dict[str, str] = {}
    for number, cell in enumerate(line.split(","), start=1):
        if number not in names:
            raise PhonotaxError(f"no comment above names column {number}.", place=place)
        value = "" if cell.strip() in ("NULL", "undefined") else unquote(cell.strip())
        row[names[number] if names[number] not in row else f"{names[number]} {number}"] = value
        if f"column_{number}" in wanted:
            row[f"column_{number}"] = value
    return row


def _answers(table: Table) -> Table:
    if not table.find("Parameter"):
        return table
    kept = np.flatnonzero(table.text("Parameter").is_in(_ANSWERS).to_numpy())
    if not len(kept):
        raise PhonotaxError(
            "this PCIbex file has no answers. Call .log() on the scale, selector or key.",
            place=table.name,
        )
    remark(
        f"read {counted(len(kept), 'answer')} of PCIbex, and passed over "
        f"{counted(len(table) - len(kept), 'other event')}.",
        place=table.name,
    )
    return table.take(kept)


def _with_sessions(table: Table) -> Table:
    """People who share a computer share an address, so the time of sending is part of the name."""
    session = [name for name in table.frame.columns if heading_key(name) in _SESSION]
    if len(session) < 2 or table.find("participant"):
        return table
    frame = table.frame.with_columns(participant=pl.concat_str(session, separator=" "))
    return Table(frame, table.name, table.lines, table.unit)
