"""Names for the types that pass between layers, and small operations on arrays."""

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


def dealt(groups: Ints, parts: int, seed: "int | list[int] | np.random.Generator") -> Ints:
    """Each row's part, when its group, numbered from 0, is dealt into one of so many at random."""
    return np.random.default_rng(seed).permutation(int(groups.max()) + 1)[groups] % parts


def kish_scale(weights: Floats) -> float:
    """The factor that makes weights sum to Kish's effective sample size, whatever their unit."""
    return float(weights.sum() / (weights @ weights))


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The numbers of each range, one range after another."""
    return np.asarray(np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum()))


def places_in_runs(keys: Ints) -> Ints:
    """For sorted keys, how many equal ones come before each."""
    places = np.arange(len(keys))
    return np.asarray(places - np.maximum.accumulate(places * (np.diff(keys, prepend=-1) != 0)))
