"""Numbers as people type them, with a decimal point or a decimal comma."""

import numpy as np
import polars as pl

from phonotax.arrays import Floats
from phonotax.errors import PhonotaxError, Where, quoted

MISSING = ["", "na", "n/a", "nan", "null", "none", "#n/a", "-", "."]


class NumeralError(ValueError):
    """A cell that is no usable number. The message completes a sentence about that cell."""

    def __init__(self, row: int, message: str) -> None:
        super().__init__(message)
        self.row = int(row)


def read_numbers(
    cells: pl.Series, *, blanks: bool = False, least: float = -np.inf, semicolons: bool = False
) -> Floats:
    """The cells under the one convention that fits them all. `1,250` alone fits two: an error."""
    numbers = cells.cast(pl.Float64, strict=False).to_numpy()
    # Counts that run into the hundreds, and then seem to stop, may go on as 1.207.
    whole = numbers[np.nan_to_num(numbers) == numbers.round()]
    counts = len(numbers) / 2 < len(whole) < len(numbers) and 200 < whole.max() < 1000
    if semicolons or counts or not np.isfinite(numbers).all():
        numbers = _by_convention(cells, blanks, semicolons or counts)
    if (numbers < least).any():
        raise NumeralError(int(np.argmax(numbers < least)), f"is below {least:g}. Correct it.")
    return np.array(numbers, dtype=np.float64)


def read_number(value: object, place: Where) -> float:
    """One number that is typed by itself, as a weight is. It may be infinite."""
    try:
        number = float(str(value).replace("−", "-"))
    except ValueError:
        number = np.nan
    if np.isnan(number):
        raise PhonotaxError(f"{quoted(str(value))} is no number. Write one like 1.5.", place=place)
    return number


def _by_convention(cells: pl.Series, blanks: bool, doubtful: bool) -> Floats:
    missing = cells.str.to_lowercase().is_in(MISSING).to_numpy()
    if missing.any() and not blanks:
        raise NumeralError(int(missing.argmax()), "is no number. Fill it in, or remove the row.")
    point, comma = _reading(cells, ".", ","), _reading(cells, ",", ".")
    faults = [~np.isfinite(reading) & ~missing for reading in (point, comma)]
    if faults[0].any() and faults[1].any():
        neither = faults[0] & faults[1]
        if neither.any():
            raise NumeralError(int(neither.argmax()), "is no number. Correct it.")
        rarer = min(faults, key=np.count_nonzero)
        raise NumeralError(int(rarer.argmax()), "has another decimal mark than the rest. Use one.")
    if faults[0].any() or faults[1].any():
        return comma if faults[0].any() else point
    differs = (point != comma) & ~missing
    if differs.any() and (doubtful or cells.str.contains(",").any()):
        row = int(differs.argmax())
        raise NumeralError(
            row,
            f"could be {point[row]:g} or {comma[row]:g}. Write it with no thousands mark, "
            "or with more or fewer than three decimals.",
        )
    return point


def _reading(cells: pl.Series, decimal: str, thousands: str) -> Floats:
    grouping = rf"[{thousands}\s'’]"
    whole = rf"(\d*|[1-9]\d{{0,2}}({grouping}\d{{3}})+)"
    text = cells.str.normalize("NFKC").str.replace("[−–]", "-").str.replace(r"\s*%$", "e-2")
    fits = text.str.contains(rf"^[+-]?{whole}([{decimal}]\d*)?([eE][+-]?\d+)?$").to_numpy()
    plain = text.str.replace_all(grouping, "").str.replace(decimal, ".", literal=True)
    return np.where(fits, plain.cast(pl.Float64, strict=False).to_numpy(), np.nan)
