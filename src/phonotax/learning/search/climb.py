"""From seed patterns to good ones: give each slot in turn the best class, until none changes.

With the other slots fixed, a class's two sums are sums over its symbols, so one matrix product
rates every class. All seeds move together, and those that meet go on as one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from phonotax.arrays import Floats, Ints
from phonotax.learning.search.frames import Frame
from phonotax.learning.search.slots import ANY

Sums = NDArray[np.float32]
Statistic = Callable[[Sums, Sums], Sums]

_VALUES_AT_ONCE = 100_000  # keeps a block of ratings in cache


class MarginSums(Protocol):
    def __call__(self, tables: Ints, patterns: Ints, place: int, /) -> Sums:
        """The two sums [2, patterns, symbols] over matching cells, by the symbol at `place`."""


@dataclass(frozen=True)
class Peaks:
    """Patterns, each with the table of sums that it was judged on and its gain less its penalty."""

    tables: Ints
    patterns: Ints
    values: Floats


def climb(
    frame: Frame,
    margins: MarginSums,
    statistic: Statistic,
    seeds: Ints,
    tables: Ints,
    penalty: float,
    sweeps: int = 3,
) -> Peaks:
    """Climb from each seed, on its own table of sums, at a `penalty` a nat of description."""
    peaks = Peaks(tables, seeds, np.full(len(seeds), -np.inf))
    places = sorted(range(len(frame.slots)), key=lambda place: abs(place - frame.pivot))
    calm = np.zeros(len(seeds), dtype=np.int64)
    for place in places * sweeps:
        moving = np.flatnonzero(calm < len(places))
        if not len(moving):
            break
        step = best_in_slot(
            frame, margins, statistic, peaks.patterns[moving], peaks.tables[moving], penalty, place
        )
        better = step.values > peaks.values[moving] + 1e-4
        patterns, values = peaks.patterns.copy(), peaks.values
        patterns[moving[better]], values[moving[better]] = (
            step.patterns[better],
            step.values[better],
        )
        calm[moving] = np.where(better, 1, calm[moving] + 1)
        kept = distinct_rows(np.column_stack([peaks.tables, patterns]))
        peaks, calm = Peaks(peaks.tables[kept], patterns[kept], values[kept]), calm[kept]
    return peaks


def best_in_slot(
    frame: Frame,
    margins: MarginSums,
    statistic: Statistic,
    patterns: Ints,
    tables: Ints,
    penalty: float,
    place: int,
) -> Peaks:
    """Each pattern with the best class at `place`. It may hold only one complement."""
    slot, patterns = frame.slots[place], frame.reaching(patterns, place)
    sums = margins(tables, patterns, place)
    inner, negated = frame.is_inner(patterns, place), frame.has_complement(patterns)
    penalties = (penalty * slot.costs).astype(np.float32)
    penalties = np.stack([penalties, np.where(slot.complement, np.inf, penalties)])
    values = -penalty * frame.costs(patterns)
    size = max(1, _VALUES_AT_ONCE // len(slot))
    for block in (slice(start, start + size) for start in range(0, len(patterns), size)):
        rated = statistic(*(sums[:, block] @ slot.columns))
        rated -= penalties[negated[block].astype(np.intp)]
        rated[inner[block], :ANY] = -np.inf
        patterns[block, place] = best = rated.argmax(axis=1)
        values[block] += rated[np.arange(len(best)), best]
    return Peaks(tables, patterns, values)


def distinct_rows(rows: Ints) -> Ints:
    """The place of the first of each distinct row."""
    order = np.lexsort(rows.T)
    fresh = np.ones(len(rows), dtype=bool)
    fresh[1:] = (rows[order[1:]] != rows[order[:-1]]).any(axis=1)
    return order[fresh]
