"""Which rows and columns of a tableau file are which.

OTSoft leaves the headings of the input, candidate and frequency empty, and has a second header of
short names. maxent.ot names all its columns in one header.
"""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import polars as pl

from phonotax.arrays import Ints
from phonotax.errors import PhonotaxError, Place, counted, listing, quoted, remark
from phonotax.formats.grids import Grid, read_grid
from phonotax.formats.sources import FILE_TYPES, read_file
from phonotax.formats.tables import TableSource, read_table
from phonotax.phonology.table import Table, heading_key

LETTER = r"\(?(?:[A-Za-z]|\d{1,3})[.)]"
# The hand stands before a candidate's letter or after it.
HAND = rf"^({LETTER}\s*)?(?:[☞👉→]|->)\s*"
_ROLES = {
    "input": ("input", "inputs", "ur", "underlying", "underlying_form"),
    "candidate": ("output", "outputs", "candidate", "candidates", "sr", "surface", "surface_form"),
    "frequency": (
        *("frequency", "frequencies", "freq", "count", "counts", "tokens", "observed", "obs"),
        *("winner", "winners", "optimal", "probability", "prob", "proportion", "n"),
    ),
    "faithful": ("is_faithful", "faithful?", "faithful_candidate"),
    "note": ("note", "notes", "comment", "comments", "remark", "remarks", "gloss", "source"),
}
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names}
# What a spreadsheet works out from the violations, by headings without their spaces and signs.
_WORKED_OUT = re.compile(
    r"(e|exp)?(h|harmony|score|penalty)|z|maxent(value|score)?|(ln|log)?(p|prob|probability)"
    r"|(pred|predicted|obs|observed)(p|prob|probability|freq|frequency)?|expected|proportion"
    r"|(ln|log)?likelihood"
)
_MARKS = re.compile(r"[-+−]?[\d.,]*(e[-+]?\d+)?|[*!\s]+")
_WEIGHTS = re.compile(r"weights?:?", re.IGNORECASE)
# OT-Help's lines after the last tableau.
_END = r"(?i)^\[(end of tableaux?|minimal weights?)\]"
_TITLE_ROWS = 30
_EXAMPLE = "input, candidate, frequency, then one column for each constraint"


@dataclass(frozen=True)
class Layout:
    """The candidates' rows as text. `roles` and `constraints` name columns of `table`."""

    table: Table
    roles: dict[str, str]
    constraints: list[str]
    short_names: list[str]
    # The row of weights, if the file has one.
    weights: Table | None = None
    # Whether each row stops before the last constraint's cell.
    cut_short: pl.Series | None = None

    def take(self, rows: Ints) -> Self:
        cut_short = None if self.cut_short is None else self.cut_short.gather(rows)
        return replace(self, table=self.table.take(rows), cut_short=cut_short)


def read_layout(
    source: TableSource,
    is_constraint: Callable[[str], bool],
    encoding: str | None = None,
    sheet: str | None = None,
) -> Layout:
    """`is_constraint` says of the third column's heading that it is no frequency."""
    if isinstance(source, FILE_TYPES):
        return _to_end(_of_grid(read_grid(read_file(source), encoding, sheet), is_constraint))
    table = read_table(source)
    columns = [table.text(name) for name in table.frame.columns]
    headings = [re.sub(r"^Unnamed: \d+$", "", name).strip() for name in table.frame.columns]
    return _to_end(_laid_out(table, Place(table.name), headings, headings, columns, is_constraint))


def _of_grid(grid: Grid, is_constraint: Callable[[str], bool]) -> Layout:
    opening = grid.top(_TITLE_ROWS)
    top = _header_row(grid, opening)
    if top:
        remark(f"passed over {counted(top, grid.unit)} above the tableaux.", place=grid.name)
    two = top + 1 < len(opening) and _is_second_header(opening[top + 1], opening[top])
    cells = grid.cells.fill_null("")
    full, short = list(cells.row(top)), list(cells.row(top + two))
    # Files that were joined end to end have their headers again.
    again = [
        pl.all_horizontal(map(operator.eq, map(pl.col, cells.columns), header))
        for header in (full, short)
    ]
    kept = np.flatnonzero(~cells.select(pl.any_horizontal(again)).to_series().to_numpy())
    kept = kept[kept > top]
    names = [a or b for a, b in zip(full, short, strict=True)]
    table = Table(pl.DataFrame(), grid.name, grid.lines[kept], grid.unit, grid.separator == ";")
    layout = _laid_out(
        table, grid.place(top), names, short, cells[kept].get_columns(), is_constraint
    )
    last = max(map(names.index, layout.constraints), default=0)
    return _without_weights(replace(layout, cut_short=grid.cells[:, last].is_null().gather(kept)))


def _role(heading: str) -> str | None:
    return _ROLE_OF.get(heading_key(heading).strip(":."))


def _has_names(cells: Sequence[str]) -> bool:
    return any(cells) and not any(_MARKS.fullmatch(cell) for cell in cells if cell)


def _is_header(row: Sequence[str]) -> bool:
    named = {"input", "candidate"} <= set(map(_role, row))
    return named or (not any(row[:2]) and _has_names(row[2:]))


def _header_row(grid: Grid, top: list[list[str]]) -> int:
    for number, row in enumerate(top):
        if _is_header(row):
            return number
        if len(row) > 3 and any(cell.isdigit() for cell in row[2:]) and all(row[1:3]):
            break
    for number, row in enumerate(top):
        if sum(map(bool, row)) > 2:
            if _has_names(row[2:]):
                return number
            break
    raise PhonotaxError(
        f"found no header that names constraints. A tableau file has the columns {_EXAMPLE}, with "
        "tabs, commas or semicolons between them.",
        place=grid.place(0),
    )


def _is_second_header(row: Sequence[str], first: Sequence[str]) -> bool:
    indent = next(number for number, cell in enumerate(first) if cell)
    return _is_header(row) or (indent > 2 and not any(row[:indent]))


def _laid_out(
    table: Table,
    header_place: Place,
    headings: list[str],
    short_names: list[str],
    columns: list[pl.Series],
    is_constraint: Callable[[str], bool],
) -> Layout:
    if not columns or not len(columns[0]):
        raise PhonotaxError(f"{table.name} has a header but no candidates.")
    used = [n for n, column in enumerate(columns) if headings[n] or (column != "").any()]
    places = _role_places(headings, columns, used, is_constraint, header_place)
    notes = [n for n in used if _role(headings[n]) == "note"]
    # R and pandas write row numbers in a first column with no heading.
    numbering = [n for n in used if n < min(places.values()) and not headings[n]]
    rest = [n for n in used if n not in (*places.values(), *notes, *numbering)]
    stated = partial(_is_marked, headings, columns, places, is_constraint)
    rest = _without_results(rest, headings, stated, header_place)
    for n in rest:
        if not headings[n]:
            row = int((columns[n] != "").arg_max() or 0)
            raise PhonotaxError(
                f"{quoted(columns[n][row])} is in column {n + 1}, where the header names no "
                "constraint. Remove the extra cell, or name its constraint.",
                place=table.place(row),
            )
    names = {n: headings[n] or role for role, n in places.items()} | {n: headings[n] for n in rest}
    cells: dict[str, pl.Series] = {}
    for n, name in names.items():
        if name in cells:
            raise PhonotaxError(
                f"two columns are named {quoted(name)}. Rename one.", place=header_place
            )
        cells[name] = columns[n]
    return Layout(
        replace(table, frame=pl.DataFrame(cells)),
        {role: names[n] for role, n in places.items()},
        [headings[n] for n in rest],
        [short_names[n] or headings[n] for n in rest],
    )


def is_worked_out(heading: str) -> bool:
    return bool(_WORKED_OUT.fullmatch(re.sub(r"[\s_.^()−-]", "", heading).casefold()))


def _without_results(
    rest: list[int], headings: list[str], is_marked: Callable[[int], bool], header_place: Place
) -> list[int]:
    """Harmonies and probabilities are no constraints. Among A, B and C, though, H is one."""
    results = [n for n in rest if is_worked_out(headings[n]) and not is_marked(n)]
    kept = [n for n in rest if n not in results]
    if not results or (len(kept) > 6 and all(len(headings[n]) == 1 for n in rest)):
        return rest
    names = [headings[n] for n in results]
    remark(
        f"passed over {listing(list(map(quoted, names)))}, as worked out from the violations. If "
        f"one is a constraint, rename it, as in *{names[0]}.",
        place=header_place,
    )
    return kept


def _is_marked(
    headings: list[str],
    columns: list[pl.Series],
    places: dict[str, int],
    is_constraint: Callable[[str], bool],
    n: int,
) -> bool:
    """Whether a column is surely a constraint: it has a star, a weight or a place in a grammar."""
    label = columns[places["input"]][0] + columns[places["candidate"]][0]
    has_weight = _WEIGHTS.fullmatch(label) and columns[n][0]
    has_star = headings[n][0] == "*" or columns[n].str.starts_with("*").any()
    return bool(has_weight or has_star or is_constraint(headings[n]))


def _role_places(
    headings: list[str],
    columns: list[pl.Series],
    used: list[int],
    is_constraint: Callable[[str], bool],
    header_place: Place,
) -> dict[str, int]:
    """The columns that are no constraints: by their headings, or else the first three."""
    as_in_otsoft = not any(headings[n] for n in used[:2])
    places: dict[str, int] = {}
    for n in used:
        role = _role(headings[n])
        if role and role != "note" and (not as_in_otsoft or role == "faithful" or n in used[:3]):
            places.setdefault(role, n)
    others = [n for n in used if n not in places.values() and _role(headings[n]) != "note"]
    for role in ("input", "candidate"):
        if role not in places:
            if not others or others[0] > places.get("frequency", len(headings)):
                raise PhonotaxError(f"a tableau needs the columns {_EXAMPLE}.", place=header_place)
            places[role] = others.pop(0)
    third = places["candidate"] + 1
    if "frequency" in places or third not in others:
        return places
    if heading := headings[third]:
        has_hands = columns[places["candidate"]].str.contains(HAND).any()
        if as_in_otsoft or has_hands or _is_marked(headings, columns, places, is_constraint, third):
            return places
        remark(
            f"took the third column, {quoted(heading)}, for the frequencies.", place=header_place
        )
    return places | {"frequency": third}


def _without_weights(layout: Layout) -> Layout:
    """A first row labelled `weight` is no candidate."""
    table = layout.table
    labels = [table.frame[name][0] for name in layout.roles.values()]
    if not _WEIGHTS.fullmatch("".join(labels)) or len(table) < 2:
        return layout
    return replace(layout.take(np.arange(1, len(table))), weights=table.take(np.arange(1)))


def _to_end(layout: Layout) -> Layout:
    """Up to OT-Help's end marker. Its least weight for harmonic grammar is ours too if it is 1."""
    table = layout.table
    end = table.frame[layout.roles["input"]].str.contains(_END).index_of(True)
    if end is None:
        return layout
    if end == 0:
        raise PhonotaxError(f"{table.name} has a header but no candidates.")
    rest = [" ".join(filter(None, row)) for row in table.frame[end:].rows()]
    if unread := [n for n, text in enumerate(rest) if not re.match(rf"{_END}( 1(\.0*)?)*$", text)]:
        remark(
            f"passed over {counted(len(unread), table.unit)} after the end of the tableaux, from "
            f"{quoted(rest[unread[0]])} on.",
            place=table.place(end + unread[0]),
        )
    return layout.take(np.arange(end))
