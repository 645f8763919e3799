"""The view of an observed/expected table: a grid, a heat map, and the cells with their tests."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from phonotax.analysis.cooccurrence import Cooccurrence
from phonotax.arrays import Ints
from phonotax.phonology.english import UNSTRESSED
from phonotax.phonology.symbols import decomposed
from phonotax.report.document import Block, Document, Drawn, Listing, Paragraph, Plot, without_empty
from phonotax.report.drawings import HeatMap, shortened

if TYPE_CHECKING:
    from rich.console import Group

_CORRECTIONS = {
    "holm": "corrected by Holm's method",
    "bonferroni": "corrected by Bonferroni's method",
    "fdr": "corrected for the false discovery rate",
    "none": "not corrected",
}
_MOST_DRAWN = 25
_MOST_LISTED = 60
# Colours stop at a ratio of 4 to 1, either way.
_STRONGEST = 2.0

_FORMATS = {"p": "p", "corrected p": "p"} | dict.fromkeys(
    ("expected", "ratio", "low", "high"), ",.2f"
)


def cooccurrence_view(table: Cooccurrence) -> Document:
    fields = ("rows", "columns", "unit", "total", "confidence", "correction", "cells")
    return Document(
        "Observed over expected",
        lambda: _blocks(table),
        table.cells,
        lambda: {name: getattr(table, name) for name in fields},
    )


def _blocks(table: Cooccurrence) -> list[Block]:
    rows, columns = _commonest(table, _MOST_DRAWN, _MOST_DRAWN)
    size = (
        2.2 + 0.42 * len(columns) + _room(table.rows),
        1.2 + 0.3 * len(rows) + _room(table.columns),
    )
    listed, title = table.cells.drop("row_total", "column_total"), "Every cell"
    listed = listed.with_columns(
        pl.col("row").replace(table.rows, table.printed[0]),
        pl.col("column").replace(table.columns, table.printed[1]),
    )
    if listed.height > _MOST_LISTED:
        listed = listed.sort("p", "row", "column", nulls_last=True).head(_MOST_LISTED)
        title = (
            f"The {_MOST_LISTED} clearest of {table.cells.height:,} cells; the saved table has all"
        )
    in_ipa = {*table.printed[0], *table.printed[1]} - {*table.rows, *table.columns}
    breves = UNSTRESSED in decomposed("".join(in_ipa))
    return [
        Paragraph(
            f"{table.total:,.10g} {table.unit}s in {len(table.rows):,} by {len(table.columns):,} "
            f"cells. {_sides(table)}"
            f"Intervals are at {table.confidence * 100:g}%, each cell on its own. Tests are "
            f"Fisher's, two-sided, {_CORRECTIONS[table.correction]}."
            + " A breve marks an unstressed vowel."
            * breves
        ),
        Drawn(partial(_terminal_grid, table), lambda: ""),
        Plot(_heat_map(table, rows, columns), _caption(table, rows, columns), size),
        Listing(without_empty(listed).rename(lambda name: name.replace("_", " ")), title, _FORMATS),
    ]


def _sides(table: Cooccurrence) -> str:
    if table.unit == "pair":
        return "A row is the first of two successive segments, and a column the second. "
    return "".join(
        f"{side} are the {part} of {'first' if part == 'onsets' else 'last'} syllables. "
        for side, part in zip(("Rows", "Columns"), table.parts, strict=True)
        if part
    )


def _caption(table: Cooccurrence, rows: Ints, columns: Ints) -> str:
    part = len(rows) * len(columns) < table.cells.height
    return (
        f"Observed over expected{', for the commonest rows and columns' if part else ''}. Dark red "
        "is rarer than chance, and blue commoner; * marks a corrected p below "
        f"{1 - table.confidence:.2g}."
    )


def _room(labels: list[str]) -> float:
    return 0.07 * max(len(shortened(label)) for label in labels)


def _commonest(table: Cooccurrence, rows: int, columns: int) -> tuple[Ints, Ints]:
    totals = table.matrix("row_total")[:, 0], table.matrix("column_total")[0]
    first, second = (np.argsort(-each, kind="stable") for each in totals)
    return np.sort(first[:rows]), np.sort(second[:columns])


def _shown(table: Cooccurrence, rows: Ints, columns: Ints) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's text, and its log ratio scaled to lie from -1 to 1."""
    chosen = np.ix_(rows, columns)
    ratios, clear = (
        table.matrix()[chosen],
        table.matrix("corrected_p")[chosen] < 1 - table.confidence,
    )
    numbers = np.char.mod(np.where(ratios < 9.995, "%.2f", "%.0f"), ratios)
    texts = np.where(np.isnan(ratios), "", np.char.add(numbers, np.where(clear, "*", "")))
    return texts, np.log2(np.clip(ratios, 2**-_STRONGEST, 2**_STRONGEST)) / _STRONGEST


def _heat_map(table: Cooccurrence, rows: Ints, columns: Ints) -> HeatMap:
    texts, strengths = _shown(table, rows, columns)
    return HeatMap(
        [table.printed[0][n] for n in rows],
        [table.printed[1][n] for n in columns],
        texts.tolist(),
        np.nan_to_num(strengths).tolist(),
        ["¼ or less", "½", "1", "2", "4 or more"],
    )


def _terminal_grid(table: Cooccurrence) -> "Group":
    from rich.console import Group
    from rich.table import Table

    from phonotax.report.terminal import plain

    rows, columns = _commonest(table, _MOST_DRAWN, 11)
    texts, strengths = _shown(table, rows, columns)
    grid = Table(box=None, padding=(0, 0, 0, 1), pad_edge=False)
    grid.add_column(overflow="fold")
    for number in columns:
        grid.add_column(plain(table.printed[1][number]), overflow="fold", min_width=5)
    for number, cells, values in zip(rows, texts, strengths, strict=True):
        styles = np.select([values <= -0.5, values >= 0.5], ["red", "blue"], "")
        grid.add_row(plain(table.printed[0][number]), *map(plain, cells.tolist(), styles.tolist()))
    return Group(grid, plain(_caption(table, rows, columns), "dim"))
