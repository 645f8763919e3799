"""Feature charts: a row for each segment and a column for each feature."""

from os import PathLike

from phonotax import limits
from phonotax.errors import PhonotaxError, quoted
from phonotax.formats.grids import Grid, read_grid
from phonotax.formats.sources import Upload, read_file
from phonotax.formats.tables import TableSource, read_table
from phonotax.phonology.chart import BUILT_IN, Chart
from phonotax.phonology.symbols import composed, decomposed
from phonotax.table import heading_key

_SIGNS = {
    **dict.fromkeys(("+", "1", "+1", "1.0", "true"), "+"),
    **dict.fromkeys(("-", "−", "–", "—", "-1", "−1", "-1.0", "false"), "-"),
    **dict.fromkeys(("0", "0.0", ""), "0"),
}
# Wilson's learner lists the word edges, and a feature for them. Patterns write `#` instead.
_EDGES = ("<#", "#>", "#")
EDGE_FEATURES = ("wb", "word_boundary")
_CORNERS = ("segment", "segments", "symbol", "symbols", "ipa", "phoneme", "phonemes")


def read_chart(source: TableSource | Chart, encoding: str | None = None) -> Chart:
    """A chart, or a bare list of symbols, which get built-in features where they have them."""
    if isinstance(source, Chart):
        return source
    grid = _grid(source, encoding)
    if all(sum(map(bool, row)) == 1 for row in grid.rows):
        return _listed(grid)
    first = next((i for i, row in enumerate(grid.rows) if _has_values(row)), 0)
    if not first:
        raise PhonotaxError(
            f"{grid.name} is no feature chart. It needs a row of feature names, "
            "then a row for each segment with +, - or 0 under each name."
        )
    left = min(next(i for i, cell in enumerate(row) if cell) for row in grid.rows[first:])
    names = _feature_names(grid, first, left)
    rows: dict[str, str] = {}
    lines: dict[str, int] = {}
    for number in range(first, len(grid.rows)):
        symbol, signs = _row(grid, number, left, names)
        if rows.setdefault(symbol, signs) != signs:
            raise PhonotaxError(
                f"{grid.name}, {grid.unit}s {lines[symbol]} and {grid.lines[number]}: "
                f"{quoted(symbol)} is defined twice, with different values. Remove one row."
            )
        lines.setdefault(symbol, grid.lines[number])
    if len(rows) > limits.INVENTORY or len(names) > limits.FEATURES:
        raise PhonotaxError(
            f"{grid.name} has {len(rows):,} segments and {len(names):,} features. The limits are "
            f"{limits.INVENTORY:,} and {limits.FEATURES}. Keep the rows of this language only."
        )
    kept = [i for i, name in enumerate(names) if name not in EDGE_FEATURES]
    rows = {s: "".join(signs[i] for i in kept) for s, signs in rows.items() if s not in _EDGES}
    return Chart(tuple(names[i] for i in kept), rows, grid.name)


def _grid(source: TableSource, encoding: str | None) -> Grid:
    if isinstance(source, str | PathLike | Upload):
        return read_grid(read_file(source), encoding)
    table = read_table(source)
    columns = [[name, *table.text(name)] for name in table.frame.columns]
    rows = [list(row) for row in zip(*columns, strict=True)]
    return Grid("the chart", rows, list(range(len(rows))), "row")


def _listed(grid: Grid) -> Chart:
    symbols = [composed(decomposed("".join(row))) for row in grid.rows]
    symbols = symbols[heading_key(symbols[0]) in _CORNERS :]
    chart = BUILT_IN.covering(symbols)
    blank = "0" * len(chart.features)
    return Chart(chart.features, {s: chart.rows.get(s, blank) for s in symbols}, grid.name)


def _has_values(row: list[str]) -> bool:
    cells = [cell.casefold() for cell in row if cell]
    return len(cells) > 1 and 2 * sum(cell in _SIGNS for cell in cells[1:]) >= len(cells)


def _feature_names(grid: Grid, first: int, left: int) -> list[str]:
    """The header may leave the corner above the segments empty, or leave it out."""
    header, body = grid.rows[first - 1][left:], grid.rows[first:]
    while not header[-1]:
        header = header[:-1]
    cornerless = header[0] and all(any(row[left + len(header) :]) for row in body)
    names = ["_".join(name.strip("[]±").split()) for name in header[not cornerless :]]
    for number, name in enumerate(names):
        if not name or name in names[:number] or any(mark in name for mark in "[],"):
            raise PhonotaxError(
                f"{grid.place(first - 1)}: feature {number + 1}, {quoted(name)}, needs a name "
                "of its own, with no commas or brackets."
            )
    return names


def _row(grid: Grid, number: int, left: int, names: list[str]) -> tuple[str, str]:
    symbol, *cells = grid.rows[number][left:] or [""]
    while len(cells) > len(names) and not cells[-1]:
        cells.pop()
    if not symbol or len(symbol.split()) > 1:
        raise PhonotaxError(f"{grid.place(number)}: {quoted(symbol)} is not one segment's symbol.")
    if len(cells) != len(names):
        raise PhonotaxError(
            f"{grid.place(number)}: {quoted(symbol)} has {len(cells)} values for {len(names)} "
            "features. Give it +, - or 0 for each."
        )
    for name, cell in zip(names, cells, strict=True):
        if cell.casefold() not in _SIGNS:
            raise PhonotaxError(
                f"{grid.place(number)}: {quoted(symbol)} has {quoted(cell)} for {name}. "
                "Write +, - or 0."
            )
    return composed(decomposed(symbol)), "".join(_SIGNS[cell.casefold()] for cell in cells)
