"""Morpheme boundaries, where they are kept: a symbol of the word that is no sound."""

import re
from collections.abc import Sequence
from dataclasses import replace

from phonotax.phonology.chart import Chart
from phonotax.phonology.symbols import BOUNDARY_MARKS

BOUNDARY = "+"
BOUNDARY_FEATURE = "boundary"
BOUNDARY_MARK = re.compile(f"([{re.escape(BOUNDARY_MARKS)}])")


def between_sounds(tokens: Sequence[str], syllable_break: str) -> list[str]:
    """Without boundaries at the edges or twice in a row. A syllable break goes after one."""
    kept: list[str] = []
    gap: set[str] = set()
    for token in tokens:
        if token in (BOUNDARY, syllable_break):
            gap.add(token)
        else:
            kept += [mark for mark in (BOUNDARY, syllable_break) if kept and mark in gap]
            kept.append(token)
            gap.clear()
    return kept


def with_boundary(chart: Chart) -> Chart:
    """The chart with a feature for the boundary. It has no other, unless the chart gave it some."""
    if BOUNDARY_FEATURE not in chart.features:
        rows = {symbol: row + "0" for symbol, row in chart.rows.items()}
        chart = replace(chart, features=(*chart.features, BOUNDARY_FEATURE), rows=rows)
    given = zip(chart.features, chart.rows.get(BOUNDARY, "0" * len(chart.features)), strict=True)
    row = "".join("+" if name == BOUNDARY_FEATURE else sign for name, sign in given)
    return replace(chart, rows={**chart.rows, BOUNDARY: row})
