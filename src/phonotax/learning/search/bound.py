"""The best window of up to three slots, out of all of them, by branch and bound.

The input is two dense trigram tables, observed and expected. A statistic supplies a *slack* for
each cell such that no union of cells is worth more than its summed slack allows. Filling one
slot and then two merges cells and so tightens that bound, and few pairs of slots are left whose
third slot needs trying. A window shorter than three leaves its first slots OPEN.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np

from phonotax.arrays import Bools, Ints
from phonotax.learning.search.climb import Sums
from phonotax.learning.search.slots import EDGE, OPEN, SlotClasses

Triple = tuple[int, int, int]

_FIRSTS_AT_ONCE = 8  # these keep a block's arrays in cache
_CELLS_AT_ONCE = 40_000
_PAIRS_AT_ONCE = 4096


class Bounded(Protocol):
    """A statistic of observed and expected counts, with a bound on it."""

    def __call__(self, observed: Sums, expected: Sums, /) -> Sums: ...

    def slack(self, observed: Sums, expected: Sums) -> Sums:
        """Non-negative, and never larger for a union of cells than summed over them."""

    def ceiling(self, slack: Sums) -> Sums:
        """The highest value that cells with this much slack in all can have."""


@dataclass(frozen=True)
class Wanted:
    """A window's value is its statistic, less `penalty` for each nat of its description."""

    statistic: Bounded
    penalty: float
    floor: float = 0.0  # every window found is worth more than this
    share: float = 1.0  # and at least this share of the best
    taken: Collection[Triple] = ()
    single_slots: bool = True


def best_windows(cells: Sums, classes: SlotClasses, wanted: Wanted) -> tuple[Ints, Sums]:
    """Windows as rows of three classes, and their values, in no order.

    `cells` is [observed or expected, first, middle, last]. The best window that is not taken is
    among them. The rest are a varied selection of good ones.
    """
    search = _Search(cells, classes, wanted)
    everything = np.arange(len(classes))
    search.finish(everything if wanted.single_slots else everything[EDGE:])
    bounds = search.pair_bounds()
    # The most promising partner of each class gives variety, and a high bar for the rest.
    promising = np.zeros(bounds.shape, dtype=np.bool_)
    promising[everything, bounds.argmax(axis=1)] = True
    promising[bounds.argmax(axis=0), everything] = True
    search.finish(np.flatnonzero(promising & (bounds > search.bar)))
    bounds[promising] = -np.inf
    search.exhaust(bounds)
    windows, values = np.concatenate(search.windows), np.concatenate(search.values)
    good = (values > wanted.floor) & (values >= search.bar)
    return windows[good], values[good]


class _Search:
    """A pair of first and middle slots is the number first * classes + middle."""

    def __init__(self, cells: Sums, classes: SlotClasses, wanted: Wanted) -> None:
        self.cells, self.classes, self.wanted = cells, classes, wanted
        self.members = classes.members.astype(np.float32)
        self.count, self.size = count, size = self.members.shape
        self.by_first = (self.members @ cells.reshape(2, size, -1)).reshape(2, count, size, size)
        self.costs = (wanted.penalty * classes.costs).astype(np.float32)
        taken = np.array([(OPEN, OPEN, EDGE), *wanted.taken])
        first, middle, self.taken_lasts = taken[(taken < count).all(axis=1)].T
        self.taken_pairs = first * count + middle
        self.best = wanted.floor
        self.windows: list[Ints] = []
        self.values: list[Sums] = []

    @property
    def bar(self) -> float:
        """What a window must be worth to be reported."""
        return max(self.wanted.floor, self.wanted.share * self.best)

    def pair_bounds(self) -> Sums:
        """For each first and middle slot of a three-slot window, the most that it can be worth."""
        ceiling, complement = self.wanted.statistic.ceiling, self.classes.complement
        slack = self._row_slack(self.by_first) @ self.members.T
        by_middle = self._row_slack(self.members @ self.cells)
        bounds = ceiling(np.minimum(slack, self.members @ by_middle, out=slack))
        costs = (self.costs + self.costs[EDGE:].min())[:, None] + self.costs
        costs[OPEN] = costs[:, [OPEN, EDGE]] = np.inf
        costs[complement[:, None] & complement] = np.inf
        bounds -= costs
        alive = bounds > self.bar
        # Firsts with as many live partners tend to have the same ones, so they share a block.
        partners = alive.sum(axis=1)
        order = np.lexsort((partners, complement))
        order = order[partners[order] > 0]
        tighter = np.zeros_like(bounds)
        for start in range(0, len(order), _FIRSTS_AT_ONCE):
            firsts = order[start : start + _FIRSTS_AT_ONCE]
            middles = np.flatnonzero(alive[firsts].any(axis=0))
            sums = self.members[middles] @ self.by_first[:, firsts]
            tighter[firsts[:, None], middles] = self._row_slack(sums)
        return np.where(alive, ceiling(tighter) - costs, bounds)

    def _row_slack(self, sums: Sums) -> Sums:
        """The slack of [2, rows, columns, last], summed over the last symbol."""
        ones = np.ones(self.size, dtype=np.float32)
        step = max(1, _CELLS_AT_ONCE // sums[0, 0].size)
        blocks = (sums[:, start : start + step] for start in range(0, sums.shape[1], step))
        return np.concatenate([self.wanted.statistic.slack(*block) @ ones for block in blocks])

    def exhaust(self, bounds: Sums) -> None:
        """Finishes every pair that could still beat the best window, highest bounds first."""
        pairs = np.flatnonzero(bounds > self.best)
        limits = bounds.ravel()[pairs]
        order = np.argsort(-limits)
        for start in range(0, len(order), _PAIRS_AT_ONCE):
            rows = order[start : start + _PAIRS_AT_ONCE]
            self.finish(np.sort(pairs[rows[limits[rows] > self.best]]))

    def finish(self, pairs: Ints) -> None:
        """Records the best last slot of each of these pairs, which are in ascending order."""
        complement = self.classes.complement
        negated = complement[pairs // self.count] | complement[pairs % self.count]
        filled = np.arange(self.count) != OPEN
        for group, allowed in ((pairs[~negated], filled), (pairs[negated], filled & ~complement)):
            if len(group):
                self._finish_with(group, allowed)

    def _finish_with(self, pairs: Ints, allowed: Bools) -> None:
        firsts, middles = np.divmod(pairs, self.count)
        sums = self._sums_by_last(firsts, middles)
        columns, costs = self.classes.columns.compress(allowed, axis=1), self.costs[allowed]
        taken_row = np.minimum(np.searchsorted(pairs, self.taken_pairs), len(pairs) - 1)
        taken_row[(pairs[taken_row] != self.taken_pairs) | ~allowed[self.taken_lasts]] = -1
        taken_column = np.cumsum(allowed)[self.taken_lasts] - 1
        lasts, best = np.empty_like(pairs), np.empty(len(pairs), dtype=np.float32)
        step = max(1, _CELLS_AT_ONCE // len(costs))
        for start in range(0, len(pairs), step):
            block = slice(start, start + step)
            values = self.wanted.statistic(*(sums[:, block] @ columns))
            values -= costs
            old = (taken_row >= start) & (taken_row < block.stop)
            values[taken_row[old] - start, taken_column[old]] = -np.inf
            lasts[block] = values.argmax(axis=1)
            best[block] = values[np.arange(len(values)), lasts[block]]
        best -= self.costs[firsts] + self.costs[middles]
        self.windows.append(np.column_stack([firsts, middles, np.flatnonzero(allowed)[lasts]]))
        self.values.append(best)
        self.best = max(self.best, float(best.max()))

    def _sums_by_last(self, firsts: Ints, middles: Ints) -> Sums:
        """[2, pairs, last symbol], with one product for each run of equal firsts."""
        sums = np.empty((2, len(firsts), self.size), dtype=np.float32)
        members = self.members[middles]
        cuts = [0, *(np.flatnonzero(np.diff(firsts)) + 1).tolist(), len(firsts)]
        for start, end in pairwise(cuts):
            np.matmul(members[start:end], self.by_first[:, firsts[start]], out=sums[:, start:end])
        return sums
