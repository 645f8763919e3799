"""The CMU Pronouncing Dictionary's format, old and new."""

import re

import numpy as np
import polars as pl

from phonotax.formats.variants import variant_numbers
from phonotax.phonology.english import is_arpabet
from phonotax.phonology.table import Table

_ENTRY = re.compile(r"(\S+?)(?:\(\d+\))? +([A-Z][A-Z012 ]*?) *(?:#.*)?")


def read(name: str, text: str) -> Table | None:
    """The columns `spelling`, `form` and `variant` (1, 2, ...), or None for another format."""
    if "\t" in text[:200]:
        return None
    opening = [_ENTRY.fullmatch(line) for _, line in _lines(text[:8_000])]
    entries = [e for e in opening if e and all(map(is_arpabet, e[2].split()))]
    if 2 * sum(not is_arpabet(e[1]) and not re.search("[,;].", e[1][1:]) for e in entries) <= len(
        opening
    ):
        return None
    rows, lines = [], []
    for number, line in _lines(text):
        entry = _ENTRY.fullmatch(line)
        # A line with other symbols keeps its row, to be refused or left out as any other would.
        rows.append(entry.groups() if entry else [*line.split(maxsplit=1), ""][:2])
        lines.append(number)
    frame = pl.DataFrame(rows, schema=["spelling", "form"], orient="row")
    variant = variant_numbers(frame["spelling"])
    return Table(frame.with_columns(variant=variant), name, np.array(lines), "line")


def _lines(text: str) -> list[tuple[int, str]]:
    numbered = enumerate(map(str.strip, text.splitlines()), start=1)
    return [(number, line) for number, line in numbered if line and not line.startswith(";;;")]
