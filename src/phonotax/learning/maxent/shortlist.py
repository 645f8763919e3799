"""One search of a tier, and the several constraints that it yields."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from phonotax.arrays import Floats, Ints
from phonotax.automata.boxes import WIDTH, Boxes
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.projection import Projection, Window
from phonotax.learning.maxent.selection import SelectionRule, first_weight
from phonotax.learning.maxent.shapes import Anchor, Shape
from phonotax.learning.search.bound import Wanted, best_windows
from phonotax.learning.search.climb import Sums, climb
from phonotax.learning.search.frames import Frame
from phonotax.learning.search.slots import EDGE, OPEN

_RESCORED_AT_ONCE = 48


@dataclass(frozen=True)
class Pick:
    """A chosen window, and the counts that it was chosen on."""

    window: Window
    observed: float
    expected: float
    value: float
    weight: float  # a first guess


class _Best:
    """The best constraint of one shape, on a table that changes."""

    def __init__(
        self, shape: Shape, cells: Sums, wanted: Wanted, taken: Collection[Window]
    ) -> None:
        self._shape, self._cells, self._wanted, self._taken = shape, cells, wanted, taken
        table = shape.table(cells[0])
        nats = constants.SLOT_NATS * (2 if shape.anchor is Anchor.ANYWHERE else 3)
        self._observed = shape.sums(table)
        self._costs = wanted.penalty * (nats + constants.FEATURE_NATS * shape.costs)
        self._costs[np.broadcast_to(shape.ceiling(table) == 0, self._costs.shape)] = np.inf
        self.rate()

    def rate(self) -> None:
        self._expected = self._shape.sums(self._shape.table(self._cells[1]))
        values = self._wanted.statistic(self._observed, self._expected) - self._costs
        while values.flat[place := int(values.argmax())] > self._wanted.floor:
            if self._shape.window(place) not in self._taken:
                self._place, self.value, self.fresh = place, float(values.flat[place]), True
                return
            values.flat[place] = -np.inf
        self.value, self.fresh = -np.inf, True

    def take(self) -> tuple[Window, float, float, float]:
        place = self._place
        self._costs.flat[place], self.fresh = np.inf, False
        counts = float(self._observed.flat[place]), float(self._expected.flat[place])
        return self._shape.window(place), *counts, self.value


class Shortlist:
    """The windows that a search finds, rescored as one after another is added.

    The search is exhaustive over the simplest classes. If there are more, its results then climb
    through all of them.
    """

    def __init__(
        self,
        tier: Projection,
        counts: tuple[Floats, Floats],
        shapes: Sequence[Shape],
        rule: SelectionRule,
        wanted: Wanted,
        taken: Collection[Window],
        *,
        triples: bool = True,
    ) -> None:
        classes = rule.with_costs(tier.classes)
        self._tier, self._classes, self._wanted = tier, classes, wanted
        self._cells = np.stack(counts, dtype=np.float32)
        self._cells[1] += 1e-12  # keeps 0/0 out of ratios
        simplest = classes.take(np.arange(min(len(classes), rule.exhaustive)))
        windows: Ints = np.zeros((0, WIDTH), np.int64)
        values: Sums | Floats = np.zeros(0)
        if triples:
            windows, values = _varied(*best_windows(self._cells, simplest, wanted))
        if len(simplest) < len(classes) and len(windows):
            peaks, heights = self._climbed(windows)
            windows, values = _varied(np.vstack([peaks, windows]), np.r_[heights, values])
        self._windows, self._values = windows, values.astype(np.float64)
        self._shapes = [_Best(shape, self._cells, wanted, taken) for shape in shapes]
        self.best = max([self._values.max(initial=-np.inf), *(r.value for r in self._shapes)])
        # What the best may be worth later, when the penalty has fallen.
        self.upper_bound = max(self.best, 0) + wanted.penalty * WIDTH * constants.SLOT_NATS
        self._counts = np.full((2, len(windows)), np.nan, dtype=np.float32)
        self._fresh = np.zeros(len(windows), dtype=np.bool_)

    def offer(self, most: int, bar: float, sigma: float, accept: Callable[[Pick], bool]) -> None:
        """Offers windows worth `bar` and their share of the best, until `most` are accepted."""
        self._bar = max(bar, self._wanted.share * self.best)
        accepted = refused = 0
        while accepted < most and refused < constants.MOST_REFUSALS:
            if (found := self._next(refine=accepted > 0)) is None:
                return
            window, observed, expected, value = found
            pick = Pick(window, observed, expected, value, first_weight(observed, expected, sigma))
            if accept(pick):
                accepted += 1
                self._discount(pick)
            else:
                refused += 1

    def _next(self, *, refine: bool) -> tuple[Window, float, float, float] | None:
        """The best window that is left, with its observed and expected counts and its value."""
        row = self._best_row()
        bar = self._bar if row is None else self._values[row]
        for each in self._shapes:
            if each.value >= bar and not each.fresh:
                each.rate()
        shape = max(self._shapes, key=lambda each: each.value, default=None)
        if shape and shape.value >= bar:
            return shape.take()
        if row is None:
            return None
        if refine:
            self._refine(row)
        observed, expected = map(float, self._counts[:, row])
        first, middle, last = map(int, self._windows[row])
        value, self._values[row] = self._values[row], -np.inf
        return Window((first, middle, last)), observed, expected, value

    def _refine(self, row: int) -> None:
        """Refits a window's classes to the table as it now stands."""
        peaks, heights = self._climbed(self._windows[[row]])
        if len(peaks) and heights[0] > self._values[row] + 1e-3:
            self._windows[row], self._counts[:, row] = peaks[0], np.nan
            self._rescore(np.array([row]))

    def _best_row(self) -> int | None:
        """Values only fall, by and large, so only the highest need rescoring."""
        threshold = self._bar
        while len(self._values) and self._values[row := int(self._values.argmax())] >= threshold:
            if self._fresh[row]:
                return row
            stale = np.flatnonzero(~self._fresh & (self._values >= threshold))
            order = np.argsort(-self._values[stale], kind="stable")
            self._rescore(stale[order[:_RESCORED_AT_ONCE]])
        return None

    def _rescore(self, rows: Ints) -> None:
        windows, wanted = self._windows[rows], self._wanted
        boxes = Boxes(self._classes.members[windows], np.float32)
        if np.isnan(self._counts[0, rows]).any():
            self._counts[0, rows] = boxes.sums(self._cells[0])
        self._counts[1, rows] = boxes.sums(self._cells[1])
        costs = wanted.penalty * self._classes.costs[windows].sum(axis=1)
        self._values[rows] = wanted.statistic(*self._counts[:, rows]) - costs
        self._fresh[rows] = True

    def _discount(self, pick: Pick) -> None:
        """Thins the cells that a new constraint matches, and the cells that overlap those."""
        cells, ones = self._cells[1], np.ones(self._cells.shape[1], dtype=np.float32)
        ends, starts = cells.sum(axis=0) + 1e-20, cells @ ones + 1e-20
        matched = self._tier.cells(pick.window)
        cells *= 1 + np.float32(np.expm1(-min(pick.weight, 12))) * matched
        as_start, as_end = cells.sum(axis=0) / ends, cells @ ones / starts
        as_start[:, -1] = as_end[-1] = 1  # no cell overlaps across a word edge
        cells *= as_start[:, :, None]
        cells *= as_end
        cells *= ends.sum() / cells.sum()
        self._fresh[:] = False
        for each in self._shapes:
            each.fresh = False

    def _climbed(self, windows: Ints) -> tuple[Ints, Floats]:
        """Climbs from windows spread down the ranking. A climb keeps a segment in the middle."""
        wanted = self._wanted
        seeds = windows[:: -(-len(windows) // constants.CLIMB_SEEDS)].copy()
        early = seeds[:, 1] <= EDGE
        seeds[early] = np.roll(seeds[early], -1, axis=1)
        seeds = seeds[seeds[:, 1] != EDGE]
        frame, tables = Frame((self._classes,) * WIDTH, pivot=1), np.zeros(len(seeds), np.int64)
        peaks = climb(frame, self._margins, wanted.statistic, seeds, tables, wanted.penalty)
        found = peaks.patterns.copy()
        short = found[:, -1] == OPEN
        found[short] = np.roll(found[short], 1, axis=1)
        new = np.array([tuple(row) not in wanted.taken for row in found.tolist()], dtype=np.bool_)
        new &= (peaks.values > wanted.floor) & (wanted.single_slots | (found[:, 1] != OPEN))
        return found[new], peaks.values[new]

    def _margins(self, _: Ints, patterns: Ints, place: int, /) -> Sums:
        first, middle, last = self._classes.columns.T[patterns.T]
        size = first.shape[1]
        if place == 0:
            rest = last @ self._cells.reshape(2, -1, size).swapaxes(1, 2)
        else:
            rest = first @ self._cells.reshape(2, size, -1)
        rest = rest.reshape(2, -1, size, size)
        if place == WIDTH - 1:
            return np.asarray((middle[:, None] @ rest)[:, :, 0])
        return np.asarray((rest @ (last if place else middle)[:, :, None])[..., 0])


def _varied(windows: Ints, values: Sums | Floats) -> tuple[Ints, Sums | Floats]:
    """Best first, those windows that are the best with one of their classes in its slot."""
    order = np.argsort(-values, kind="stable")
    leaders = np.zeros(len(order), dtype=np.bool_)
    for slot in windows[order].T:
        leaders[np.unique(slot, return_index=True)[1]] = True
    return windows[order[leaders]], values[order[leaders]]
