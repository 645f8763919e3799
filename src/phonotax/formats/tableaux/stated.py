"""What a user states about the constraints of tableaux: weights, priors and rankings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

import numpy as np
import polars as pl

from phonotax.arrays import Floats
from phonotax.errors import Option, PhonotaxError, Where, counted, listing, quoted
from phonotax.formats.grids import read_grid
from phonotax.formats.sources import FILE_TYPES, File, names_a_file, read_file
from phonotax.formats.tables import TableSource, read_table
from phonotax.numerals import read_number
from phonotax.phonology.table import Table, heading_key
from phonotax.phonology.tableaux import TableauSet

# One number for all constraints, one each in the file's order, or numbers by name.
# As text: "2", "2.5, 2, 1.5" or "Max=2, NoCoda=1".
Values = float | str | Sequence[float] | Mapping[str, float] | Floats
# Constraints by name: a list, or text with commas between the names.
Names = str | Sequence[str]
# "A >> B, C", or a list of strata from the top.
Ranking = str | Sequence[Names]
Strata = tuple[tuple[int, ...], ...]

_FIRST_HEADINGS = ("constraint", "constraints", "name")
_VARIANCE = ("sigma2", "sigma^2", "sigma²", "sigma_squared", "variance")


def _is_table(values: object) -> bool:
    """Text with an equals sign is never a path, so a form can pass on what was typed into it."""
    assigns = isinstance(values, str) and "=" in values
    return (names_a_file(values) and not assigns) or hasattr(values, "columns")


def read_values(values: Values, tableaux: TableauSet, option: Option) -> Floats:
    """A number for each constraint, NaN for any that is not named."""
    if _is_table(values):
        raise PhonotaxError(
            option, " takes numbers. A table of mu and sigma goes with ", Option("prior"), "."
        )
    if isinstance(values, str):
        named = re.findall(r"[\s,;]*(.+?)\s*=\s*([^\s,;=]+)(?=[\s,;]|$)", values)
        if not named or not values.rstrip(" ,;").endswith(named[-1][1]):
            return _in_order(re.split(r"[,;]\s*|\s+", values.strip()), tableaux, option)
        return _by_name([(name, value, option) for name, value in named], tableaux)
    if isinstance(values, Mapping):
        return _by_name([(name, value, option) for name, value in values.items()], tableaux)
    return _in_order(np.ravel(values).tolist(), tableaux, option)


def _in_order(values: Sequence[object], tableaux: TableauSet, option: Option) -> Floats:
    numbers = np.array([read_number(value, option) for value in values])
    if len(numbers) not in (1, len(tableaux.constraints)):
        raise PhonotaxError(
            option,
            f" has {counted(len(numbers), 'number')}, for the constraints "
            f"{listing(tableaux.constraints)}. Give one for each, or write NAME=NUMBER.",
        )
    return np.resize(numbers, len(tableaux.constraints))


def _by_name(entries: Iterable[tuple[str, object, Where]], tableaux: TableauSet) -> Floats:
    numbers = np.full(len(tableaux.constraints), np.nan)
    for name, value, place in entries:
        constraint = tableaux.number(name, place)
        if not np.isnan(numbers[constraint]):
            raise PhonotaxError(f"{quoted(name)} is named twice. Remove one.", place=place)
        numbers[constraint] = read_number(value, place)
    return numbers


def read_weights(weights: Values | File, tableaux: TableauSet, encoding: str | None) -> Floats:
    """As `read_values`, or from a table of constraints and weights: a file or a data frame."""
    if _is_table(weights):
        table = _constraint_table(cast(TableSource, weights), ("constraint", "weight"), encoding)
        return _column(table, "weight", tableaux)
    return read_values(cast(Values, weights), tableaux, Option("weights"))


def read_prior(
    source: TableSource, tableaux: TableauSet, encoding: str | None = None
) -> tuple[Floats, Floats]:
    """Each constraint's mu and sigma, from maxent.ot's table or OTSoft's, which has no header."""
    table = _constraint_table(source, ("constraint", "mu", "sigma"), encoding)
    means = _column(table, table.find("mean") or "mu", tableaux)
    if variance := next(filter(None, map(table.find, _VARIANCE)), None):
        return means, np.sqrt(_column(table, variance, tableaux, least=0))
    return means, _column(table, table.find("sd") or "sigma", tableaux, least=0)


def _constraint_table(source: TableSource, headings: Sequence[str], encoding: str | None) -> Table:
    """A table with a header, or else with exactly these columns."""
    if isinstance(source, FILE_TYPES):
        source = read_file(source)
        grid = read_grid(source, encoding)
        if not any(heading_key(cell) in _FIRST_HEADINGS for row in grid.rows for cell in row):
            for number, row in enumerate(grid.rows):
                if not all(row[: len(headings)]) or sum(map(bool, row)) != len(headings):
                    raise PhonotaxError(
                        f"expected the cells {listing(headings)}.", place=grid.place(number)
                    )
            cells = [row[: len(headings)] for row in grid.rows]
            frame = pl.DataFrame(cells, schema=list(headings), orient="row")
            return Table(frame, grid.name, np.array(grid.lines), grid.unit, grid.separator == ";")
    return read_table(source, encoding=encoding, headings=_FIRST_HEADINGS)


def _column(table: Table, column: str, tableaux: TableauSet, least: float = -np.inf) -> Floats:
    names = table.text(next(filter(None, map(table.find, _FIRST_HEADINGS)), "constraint"))
    numbers = table.numbers(column, least=least)
    return _by_name(zip(names, numbers, map(table.place, range(len(table))), strict=True), tableaux)


def read_names(names: Names, tableaux: TableauSet, option: Option) -> tuple[int, ...]:
    """A comma separates two names, unless it is part of one, as in `Agree(back,local)`."""
    if not isinstance(names, str):
        return tuple(n for name in names for n in read_names(name, tableaux, option))
    pieces, numbers = names.split(","), []
    while pieces:
        spans = range(len(pieces), 0, -1)
        size = next(
            (n for n in spans if tableaux.find(",".join(pieces[:n]).strip()) is not None), 1
        )
        numbers.append(tableaux.number(",".join(pieces[:size]).strip(), option))
        pieces = pieces[size:]
    return tuple(numbers)


def _strata(ranking: str, tableaux: TableauSet) -> list[str]:
    """A single `>` ranks too, unless it is part of a name, as in `*V>C`."""
    names = [name for name in (*tableaux.constraints, *tableaux.short_names) if ">" in name]
    kept = [re.escape(name) for name in sorted(names, key=len, reverse=True)]
    signs = re.finditer("|".join([*kept, "([>≫»]+)"]), ranking, re.IGNORECASE)
    cuts = [0, *(end for sign in signs if sign[1] for end in sign.span()), len(ranking)]
    return [ranking[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def read_ranking(ranking: Ranking, tableaux: TableauSet) -> Strata:
    """Strata from the top. `columns` ranks the constraints as they stand, from left to right."""
    if ranking == "columns":
        return tuple((number,) for number in range(len(tableaux.constraints)))
    parts = _strata(ranking, tableaux) if isinstance(ranking, str) else ranking
    strata = tuple(read_names(part, tableaux, Option("ranking")) for part in parts)
    ranked = [number for stratum in strata for number in stratum]
    for number, name in enumerate(tableaux.constraints):
        if ranked.count(number) != 1:
            problem = "is named twice" if number in ranked else "is missing"
            raise PhonotaxError(
                Option("ranking"),
                f': {quoted(name)} {problem}. Name each constraint once, as in "A >> B, C".',
            )
    return strata
