"""Feature charts: a row for each segment and a column for each feature."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from phonotax import limits
from phonotax.errors import PhonotaxError, listing, quoted, remark
from phonotax.formats.grids import Grid, read_grid
from phonotax.formats.sources import FILE_TYPES, read_file
from phonotax.formats.tables import TableSource, read_table
from phonotax.phonology.chart import BUILT_IN, BUILT_IN_FEATURES, Chart, standard_name
from phonotax.phonology.symbols import composed, decomposed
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


def read_chart(source: TableSource | Chart, encoding: str | None = None) -> Chart:
    """A chart, or a bare list of symbols to keep whole, which get built-in features."""
    if isinstance(source, Chart):
        return source
    grid = _grid(source, encoding)
    if all(sum(map(bool, row)) == 1 for row in grid.rows):
        return _listed(grid)
    grid = _segments_as_rows(_from_header(grid))
    symbols, columns = _columns(grid)
    names = list(columns)
    rows: dict[str, str] = {}
    lines: dict[str, int] = {}
    for number in range(1, len(grid.rows)):
        symbol, signs = _row(grid, number, symbols, columns)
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
    if not any("-" in signs for signs in rows.values()) and any("1" in row for row in grid.rows):
        rows = {symbol: signs.replace("0", "-") for symbol, signs in rows.items()}  # 1 and 0
    return Chart(tuple(names[i] for i in kept), rows, grid.name)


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


def _columns(grid: Grid) -> tuple[int, dict[str, int]]:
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
    symbols = (named or wordy or list(columns))[0]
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


def _row(grid: Grid, number: int, symbols: int, features: dict[str, int]) -> tuple[str, str]:
    row = grid.rows[number]
    symbol = composed(decomposed("".join(row[symbols : symbols + 1])))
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
    return symbol, "".join(_SIGNS[cell.casefold()] for cell in cells.values())
