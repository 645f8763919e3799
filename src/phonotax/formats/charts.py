"""Feature charts: a row for each segment and a column for each feature."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

import polars as pl

from phonotax import limits
from phonotax.errors import PhonotaxError, counted, listing, quoted, remark
from phonotax.formats.grids import Grid, read_grid
from phonotax.formats.sources import FILE_TYPES, read_file
from phonotax.formats.tables import TableSource, read_table
from phonotax.phonology.chart import BUILT_IN, BUILT_IN_FEATURES, Chart, standard_name
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.symbols import composed, decomposed, key
from phonotax.phonology.table import heading_key

_SIGNS = {
    **dict.fromkeys(("+", "1", "+1", "1.0", "true"), "+"),
    **dict.fromkeys(("-", "−", "–", "—", "-1", "−1", "-1.0", "false"), "-"),
    **dict.fromkeys(("0", "0.0", ""), "0"),
}
# Wilson's learner lists the word edges, and a feature for them. Patterns write `#` instead.
_EDGES = ("<#", "#>", "#")
EDGE_FEATURES = ("wb", "word_boundary")
_CORNERS = ("segment", "segments", "symbol", "symbols", "ipa", "phoneme", "phonemes", "form")
# In the corner of a chart that adds to the built-in one. There a blank cell changes nothing.
ADDING, _BLANK = "built-in", " "


def read_chart(source: TableSource | Chart, encoding: str | None = None) -> Chart:
    """A chart, one that adds to the built-in chart, or a bare list of symbols to keep whole."""
    if isinstance(source, Chart):
        return source
    grid = _grid(source, encoding)
    if all(sum(map(bool, row)) == 1 for row in grid.rows):
        return _listed(grid)
    adds = heading_key(grid.rows[0][0]) == heading_key(ADDING)
    grid = _segments_as_rows(grid if adds else _from_header(grid))
    symbols, columns = _columns(grid, adds)
    if len(columns) > limits.FEATURES:
        raise PhonotaxError(
            f"{grid.name} has {len(columns):,} features, and the limit is {limits.FEATURES}."
        )
    rows, faults = _rows(grid, symbols, columns, adds)
    names = list(columns)
    if adds:
        return replace(
            _added(names, rows), name=f"the built-in chart with {grid.name}", faults=faults
        )
    kept = [i for i, name in enumerate(names) if name not in EDGE_FEATURES]
    rows = {s: "".join(signs[i] for i in kept) for s, signs in rows.items() if s not in _EDGES}
    if not any("-" in signs for signs in rows.values()) and any("1" in row for row in grid.rows):
        rows = {symbol: signs.replace("0", "-") for symbol, signs in rows.items()}  # 1 and 0
    return Chart(tuple(names[i] for i in kept), rows, grid.name, faults=faults)


def chart_table(inventory: Inventory) -> pl.DataFrame:
    """The features of these segments, as a table that `read_chart` reads back."""
    chart = inventory.chart
    # A symbol with no features gets blank cells to fill in.
    signs = [chart.rows[s] if s in inventory.described else None for s in inventory.segments]
    columns = {name: [row and row[at] for row in signs] for at, name in enumerate(chart.features)}
    corner = ADDING if chart.built_in else _CORNERS[0]
    return pl.DataFrame({corner: inventory.segments, **columns}).cast(pl.String)


def _rows(
    grid: Grid, symbols: int, columns: dict[str, int], adds: bool
) -> tuple[dict[str, str], dict[str, PhonotaxError]]:
    """Each symbol's signs, and the faults of the other rows."""
    rows: dict[str, str] = {}
    lines: dict[str, int] = {}
    faults: dict[str, PhonotaxError] = {}
    for number in range(1, len(grid.rows)):
        symbol = composed(decomposed("".join(grid.rows[number][symbols : symbols + 1])))
        try:
            signs = _signs(grid, number, symbol, columns, adds)
            if rows.setdefault(symbol, signs) != signs:
                raise PhonotaxError(
                    f"{grid.name}, {grid.unit}s {lines[symbol]} and {grid.lines[number]}: "
                    f"{quoted(symbol)} is defined twice, with different values. Remove one row."
                )
        except PhonotaxError as fault:
            faults.setdefault(key(symbol), fault)
        lines.setdefault(symbol, grid.lines[number])
    rows = {symbol: signs for symbol, signs in rows.items() if key(symbol) not in faults}
    for first in list(faults.values())[:1]:
        if not rows:
            raise first
        remark(
            f"passed over {counted(len(faults), 'segment')} of the chart, which matters only if a "
            "word has one. The first: ",
            first.message,
        )
    return rows, faults


def _added(names: list[str], rows: dict[str, str]) -> Chart:
    """The built-in features of these symbols, and over them the values that are not blank."""
    base = BUILT_IN.covering(rows)
    columns = [name if (at := base.column(name)) is None else base.features[at] for name in names]
    features = tuple(dict.fromkeys([*base.features, *columns]))
    merged = {}
    for symbol, signs in rows.items():
        own = {name: sign for name, sign in zip(columns, signs, strict=True) if sign != _BLANK}
        known = dict(zip(base.features, base.rows.get(symbol, ""), strict=False)) | own
        merged[symbol] = "".join(known.get(name, "0") for name in features)
    return Chart(features, merged, built_in=True)


def _grid(source: TableSource, encoding: str | None) -> Grid:
    if isinstance(source, FILE_TYPES):
        return read_grid(read_file(source), encoding)
    table = read_table(source)
    columns = [[name, *table.text(name)] for name in table.frame.columns]
    rows = [list(row) for row in zip(*columns, strict=True)]
    return Grid.of("the chart", rows, range(len(rows)), "row")


def _listed(grid: Grid) -> Chart:
    symbols = [composed(decomposed("".join(row))) for row in grid.rows]
    symbols = symbols[heading_key(symbols[0]) in _CORNERS :]
    chart = BUILT_IN.covering(symbols)
    blank = "0" * len(chart.features)
    return Chart(chart.features, {s: chart.rows.get(s, blank) for s in symbols}, built_in=True)


def _has_values(cells: Sequence[str]) -> bool:
    """Whether a row or a column, apart from its name, is mostly feature values."""
    filled = [cell.casefold() for cell in cells if cell]
    return len(filled) > 1 and 2 * sum(cell in _SIGNS for cell in filled) >= len(filled) - 1


def _from_header(grid: Grid) -> Grid:
    """Without any title. A header may leave out the corner above the segments."""
    first = next((i for i, row in enumerate(grid.rows) if _has_values(row)), 0)
    # In a chart of plus signs and blanks, a segment's row may have its symbol alone.
    while first > 1 and sum(map(bool, grid.rows[first - 1])) == 1 < sum(
        map(bool, grid.rows[first - 2])
    ):
        first -= 1
    if not first:
        raise PhonotaxError(
            f"{grid.name} is no feature chart. It needs a row of feature names, "
            "then a row for each segment with +, - or 0 under each name."
        )
    header, body = grid.rows[first - 1], grid.rows[first:]
    width = max(i for i, cell in enumerate(header) if cell) + 1
    if header[0] and all(row[width:] and row[width] and row[width] in _SIGNS for row in body):
        header = ["", *header]
    return Grid.of(grid.name, [header, *body], grid.lines[first - 1 :].tolist(), grid.unit)


def _segments_as_rows(grid: Grid) -> Grid:
    """Textbooks print a column for each segment, and a row for each feature."""

    def features(cells: Iterable[str]) -> int:
        return sum(standard_name(cell.strip("[]±")) in BUILT_IN_FEATURES for cell in cells)

    if features(row[0] for row in grid.rows) <= max(1, features(grid.rows[0])):
        return grid
    columns = [list(column) for column in zip_longest(*grid.rows, fillvalue="") if any(column)]
    return Grid.of(grid.name, columns, unit="column")


def _columns(grid: Grid, adds: bool) -> tuple[int, dict[str, int]]:
    """Where the symbols are, and where each feature is. Columns of remarks are passed over."""
    columns = {
        at: cells for at, cells in enumerate(zip_longest(*grid.rows, fillvalue="")) if any(cells)
    }
    wordy = [
        at
        for at, (_, *cells) in columns.items()
        if any(cells) and not _has_values(["name", *cells])
    ]
    named = [at for at, cells in columns.items() if heading_key(cells[0]) in _CORNERS]
    symbols = 0 if adds else (named or wordy or list(columns))[0]
    if remarks := [quoted(columns[at][0]) for at in wordy if at != symbols and columns[at][0]]:
        remark(
            f"passed over {listing(remarks)}, where there are no feature values.", place=grid.name
        )
    features: dict[str, int] = {}
    for at, (heading, *cells) in columns.items():
        name = "_".join(heading.strip("[]±").split())
        if at == symbols or (at in wordy and heading):
            continue
        if not name:
            row = next(number for number, cell in enumerate(cells, start=1) if cell)
            raise PhonotaxError(
                f"the value in column {at + 1} is under no feature's name.", place=grid.place(row)
            )
        if name in features or any(mark in name for mark in "[],"):
            raise PhonotaxError(
                f"the feature {quoted(name)} needs a name of its own, with no commas or brackets.",
                place=grid.place(0),
            )
        features[name] = at
    return symbols, features


def _signs(grid: Grid, number: int, symbol: str, features: dict[str, int], adds: bool) -> str:
    row = grid.rows[number] + [""] * adds * len(features)
    if len(symbol.split()) != 1:
        raise PhonotaxError(
            f"{quoted(symbol)} is not one segment's symbol.", place=grid.place(number)
        )
    cells = {name: row[at] for name, at in features.items() if at < len(row)}
    if len(cells) < len(features):
        raise PhonotaxError(
            f"{quoted(symbol)} has {len(cells)} values for {len(features)} features. Give it +, - "
            "or 0 for each.",
            place=grid.place(number),
        )
    for name, cell in cells.items():
        if cell.casefold() not in _SIGNS:
            raise PhonotaxError(
                f"{quoted(symbol)} has {quoted(cell)} for {name}. Write +, - or 0.",
                place=grid.place(number),
            )
    return "".join(_SIGNS[c.casefold()] if c or not adds else _BLANK for c in cells.values())
