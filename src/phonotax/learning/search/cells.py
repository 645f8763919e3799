"""The n-grams of a word list in one frame: which symbols fill the slots, in which word."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from phonotax.arrays import Ints
from phonotax.learning.search.climb import Peaks, Statistic, Sums, climb
from phonotax.learning.search.frames import Frame
from phonotax.learning.search.slots import EDGE, OPEN

# Each word's two sums [tables, words] travel as one complex number, so one addition serves both.
WordSums = NDArray[np.complex64]

_LONGEST_SEED = 4


class Cells:
    """`symbols[place, cell]` fills that slot in word `owners[cell]`; edges pad a word's ends."""

    def __init__(self, frame: Frame, symbols: Ints, owners: Ints, words: int) -> None:
        self.frame, self.words = frame, words
        self.symbols, self.owners = symbols.astype(np.uint16), owners.astype(np.uint32)
        size = frame.slots[0].members.shape[1]
        self.members = np.zeros((len(symbols), max(map(len, frame.slots)), size), dtype=bool)
        for place, slot in enumerate(frame.slots):
            self.members[place, : len(slot)] = slot.members
        # The extra place has symbol 0 in every cell, and so marks the bits that are in use.
        self.bits = np.array([_bits(row, size) for row in (*self.symbols, 0 * self.symbols[0])])

    def counts(self, patterns: Ints) -> NDArray[np.uint8]:
        """How often each pattern matches in each word."""
        from phonotax.learning.search.kernels import add_counts

        counts = np.zeros((len(patterns), self.words), dtype=np.uint8)
        add_counts(self.bits, self.members, _plain(patterns), self.owners, counts)
        return counts

    def margins(self, sums: WordSums, tables: Ints, patterns: Ints, place: int) -> Sums:
        """The two sums [2, patterns, symbols] over matching cells, by the symbol at `place`."""
        from phonotax.learning.search.kernels import add_margins

        out = np.zeros((len(patterns), self.bits.shape[1]), dtype=np.complex64)
        matching = self.bits, self.members, _plain(patterns), self.owners
        add_margins(*matching, self.symbols[place], sums, _plain(tables), out)
        return np.stack([out.real, out.imag])

    def seeds(self, sums: WordSums, statistic: Statistic, most: int) -> Ints:
        """The best n-grams of plain segments of each shape, judged by one table of sums."""
        by_cell = sums[self.owners]
        first, second = by_cell.real.astype(np.float64), by_cell.imag.astype(np.float64)
        best = []
        for numbers, patterns in self._ngrams:
            totals = (np.bincount(numbers, part).astype(np.float32) for part in (first, second))
            values = statistic(*totals)[: len(patterns)]
            best.append(patterns[np.argpartition(-values, min(most, len(values)) - 1)[:most]])
        return np.vstack(best)

    def climb(
        self, sums: WordSums, statistic: Statistic, seeds: Ints, tables: Ints, penalty: float
    ) -> Peaks:
        def margins(tables: Ints, patterns: Ints, place: int) -> Sums:
            return self.margins(sums, tables, patterns, place)

        return climb(self.frame, margins, statistic, seeds, tables, penalty)

    @cached_property
    def _ngrams(self) -> list[tuple[Ints, Ints]]:
        """For each run of slots around the pivot, each cell's n-gram and each n-gram's pattern."""
        width, pivot = len(self.symbols), self.frame.pivot
        found: list[tuple[Ints, Ints]] = []
        for start in range(pivot + 1):
            for stop in range(pivot + 1, min(width, start + _LONGEST_SEED) + 1):
                shape = (self.bits.shape[1],) * (stop - start)
                codes = np.ravel_multi_index(tuple(self.symbols[start:stop]), shape)
                codes, numbers = np.unique(codes, return_inverse=True)
                patterns = np.full((len(codes), width), OPEN)
                for place, symbols in enumerate(np.unravel_index(codes, shape), start):
                    patterns[:, place] = self.frame.slots[place].singletons[symbols]
                _clear_padding(patterns, pivot)
                found.append((numbers, patterns))
        return found


def _clear_padding(patterns: Ints, pivot: int) -> None:
    """Empty the slots that lie beyond a word edge."""
    for outward in (patterns[:, pivot:], patterns[:, pivot::-1]):
        outward[:, 1:][np.logical_or.accumulate(outward == EDGE, axis=1)[:, :-1]] = OPEN


def _bits(symbols: Ints, size: int) -> NDArray[np.uint64]:
    present = np.zeros((size, -(-len(symbols) // 64) * 64), dtype=bool)
    present[symbols, np.arange(len(symbols))] = True
    return np.packbits(present, axis=1, bitorder="little").view("<u8")


def _plain(numbers: Ints) -> Ints:
    """One type and layout, so that each kernel is compiled once."""
    return np.ascontiguousarray(numbers, dtype=np.int64)
