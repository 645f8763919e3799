"""Values that are no ratings: codes for a missing answer, and slips of the keyboard."""

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.errors import PhonotaxError, counted, listing, quoted, remark
from phonotax.phonology.table import Table

# What statistics packages and questionnaires write for no answer.
_CODES = [-9, *(sign * n for sign in (-1, 1) for n in (77, 88, 98, 99, 777, 888, 999, 9999))]
# A value is off the scale if it lies this many times the scale's width beyond it.
_FAR = 3
_STRAY_SHARE = 0.05


def check_scale(table: Table, column: str, ratings: Floats) -> None:
    """Refuse a code that is off the scale, and remark on any other value that is. NaN is passed."""
    coded = np.isin(ratings, _CODES)
    usual = ratings[~np.isnan(ratings) & ~coded]
    if not len(usual):
        return
    off_scale = _beyond(ratings, usual.min(), usual.max()) | ((ratings < 0) & (usual.min() >= 0))
    if (codes := coded & off_scale).any():
        raise PhonotaxError(
            f"{_described(table, column, ratings, codes)} That looks like a code for no answer. "
            "Empty those cells, or write NA."
        )
    low = np.quantile(usual, _STRAY_SHARE, method="higher")
    high = np.quantile(usual, 1 - _STRAY_SHARE, method="lower")
    if (strays := _beyond(ratings, low, high)).any():
        remark(f"{_described(table, column, ratings, strays)} All count as ratings.")


def _beyond(ratings: Floats, low: float, high: float) -> Bools:
    reach = _FAR * (high - low) if high > low else np.inf
    return (ratings < low - reach) | (ratings > high + reach)


def _described(table: Table, column: str, ratings: Floats, odd: Bools) -> str:
    values = listing([f"{value:g}" for value in np.unique(ratings[odd])])
    lines = listing([table.line(row) for row in np.flatnonzero(odd).tolist()])
    return (
        f"{table.name}: {quoted(column)} has {values} in {counted(int(odd.sum()), table.unit)} "
        f"({lines}), where the rest run from {np.nanmin(ratings[~odd]):g} to "
        f"{np.nanmax(ratings[~odd]):g}."
    )
