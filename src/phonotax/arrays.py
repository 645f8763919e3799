"""Names for the types that pass between layers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Json = dict[str, Any]

# Called during long work with what is being done, the steps finished, and the total if known.
Progress = Callable[[str, int, int | None], None]


def stable_order(keys: Ints) -> Ints:
    """A stable argsort of numbers from 0 up. Sorting with the places packed in is much quicker."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)) >> (63 - bits):
        return np.argsort(keys, kind="stable")
    return np.sort(keys.astype(np.int64) << bits | np.arange(len(keys))) & ((1 << bits) - 1)


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The numbers of each range, one range after another."""
    return np.asarray(np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum()))


def places_in_runs(keys: Ints) -> Ints:
    """For sorted keys, how many equal ones come before each."""
    places = np.arange(len(keys))
    return np.asarray(places - np.maximum.accumulate(places * (np.diff(keys, prepend=-1) != 0)))
