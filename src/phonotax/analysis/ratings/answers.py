"""Answers as numbers: ratings, yes and no, and choices between two forms."""

from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.analysis.mixed.families import Response
from phonotax.analysis.ratings.layouts import RATING_NAMES
from phonotax.analysis.ratings.sources import filled, is_numeric
from phonotax.arrays import Floats
from phonotax.errors import Option, PhonotaxError, listing, quoted
from phonotax.phonology.table import Table

_YES_NO = (
    *(("yes", "no"), ("y", "n"), ("true", "false"), ("good", "bad"), ("accept", "reject")),
    *(("acceptable", "unacceptable"), ("possible", "impossible"), ("word", "nonword")),
    *(("ja", "nein"), ("oui", "non"), ("sí", "no"), ("sì", "no"), ("si", "no")),
)
_FIRST_SECOND = (("1", "2"), ("first", "second"), ("left", "right"), ("a", "b"))
# A point of a scale with its label: 7 - very good, or very good (7).
_LABELLED = r"^(-?\d+)\s*[-–—:=(.]?\s*\p{L}{2}.*$|^\p{L}\D*\((-?\d+)\)$"
# A scale with more points is taken for continuous, and may not be fitted as ordinal.
_USUAL_POINTS, _MOST_POINTS = 11, 25


def rating_column(table: Table, rating: str | None) -> str:
    for found in [table.column(rating)] if rating else filter(None, map(table.find, RATING_NAMES)):
        return found
    raise PhonotaxError(
        f'{table.name} has no column "rating". Say which of {listing(table.frame.columns, 20)} '
        "holds the ratings, with ",
        Option("rating"),
        ".",
    )


def read_answers(table: Table, column: str) -> Floats:
    """Yes is 1 and no is 0. An empty cell is NaN."""
    if not is_numeric(table, column):
        cells = table.text(column).str.to_lowercase()
        given = filled(table, column).str.to_lowercase()
        pair = max(_YES_NO, key=lambda pair: given.is_in(pair).sum())
        if given.is_in(pair).sum() > 0.9 * len(given):
            return _either(table, column, cells == pair[0], cells == pair[1], " or ".join(pair))
        if not given.str.contains(r"\d").any():
            words = listing([quoted(word) for word in given.unique().sort()], 5)
            raise PhonotaxError(
                f"{quoted(column)} has no numbers, but {words}. "
                "Write ratings as numbers, or as yes and no. For a choice between two forms, name "
                "the column of the second with ",
                Option("versus"),
                ".",
                place=table.name,
            )
    points = table.text(column).str.replace(_LABELLED, "${1}${2}")
    return replace(table, frame=points.to_frame()).numbers(column, blanks=True)


def read_choices(table: Table, column: str, form: str, versus: str) -> Floats:
    """For the rows of `both_forms`: 1 where the row's own form was chosen, and else 0."""
    cells, own, other = (
        table.text(name).str.normalize("NFC").str.replace_all(r"\s+", "")
        for name in (column, form, versus)
    )
    named, lower = (cells == own) | (cells == other), cells.str.to_lowercase()
    pairs = [*_FIRST_SECOND, (form.lower().replace(" ", ""), versus.lower().replace(" ", ""))]
    pair = max(pairs, key=lambda pair: lower.is_in(pair).sum())
    expected = "one of the two forms, or 1 for the first and 2 for the second"
    if named.sum() >= lower.is_in(pair).sum():
        return _either(table, column, cells == own, cells == other, expected)
    firsts = _either(table, column, lower == pair[0], lower == pair[1], expected)
    return np.where(np.arange(len(table)) < len(table) // 2, firsts, 1 - firsts)


def _either(table: Table, column: str, one: pl.Series, zero: pl.Series, expected: str) -> Floats:
    cells = table.text(column)
    if (odd := ~(one | zero) & cells.is_in(filled(table, column).implode())).any():
        row = odd.index_of(True) or 0
        raise PhonotaxError(
            f"{quoted(cells[row])} in the column {quoted(column)} is not {expected}. Correct it.",
            place=table.place(row),
        )
    return np.where((one | zero).to_numpy(), one.to_numpy(), np.nan)


def response_kind(responses: Floats, asked: Response | None) -> tuple[Response, str]:
    """The kind of model for these responses, and the reason for it."""
    values = np.unique(responses)
    described = (
        f"the responses take {len(values):,} values, from {values[0]:.4g} to {values[-1]:.4g}"
    )
    most = {"binary": 2, "ordinal": _MOST_POINTS}.get(asked or "", len(values))
    if len(values) > most:
        raise PhonotaxError(
            Option("response", asked), f" is for {most} values at most, but {described}."
        )
    if asked:
        return asked, "as was asked"
    whole = (values == values.round()).all() and len(values) <= _USUAL_POINTS
    return "binary" if len(values) == 2 else "ordinal" if whole else "linear", f"since {described}"
