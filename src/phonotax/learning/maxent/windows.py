"""Constraints of up to three slots, and the trigram tables that they sum over.

Symbols are the segments and, last, the word edge. A word is read as `# # w1 ... wn #`, so one
trigram (a *cell*) ends at each segment and one at the final edge. A shorter window leaves its
first slots open to every symbol, which lets one table serve all three lengths.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from phonotax.arrays import Bools, Floats, Ints

WIDTH = 3


@dataclass(frozen=True)
class Words:
    """Weighted words, as segment numbers in one flat array."""

    segments: NDArray[np.integer]
    offsets: Ints
    weights: Floats
    edge: int

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def length_counts(self) -> Floats:
        """The total weight of the words of each length, from 0 up."""
        return np.bincount(self.lengths, self.weights).astype(np.float64)

    @cached_property
    def _closed(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """All symbols with an edge after each word, and the word that each belongs to."""
        symbols = np.insert(self.segments.astype(np.int32), self.offsets[1:], self.edge)
        return symbols, np.repeat(np.arange(len(self), dtype=np.int32), self.lengths + 1)

    def take(self, rows: Ints, weights: Floats | None = None) -> Words:
        """Some of the words, with their own weights or new ones."""
        lengths = self.lengths[rows]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        places = np.repeat(self.offsets[rows] - offsets[:-1], lengths) + np.arange(offsets[-1])
        weights = self.weights[rows] if weights is None else weights
        return Words(self.segments[places], offsets, weights, self.edge)

    def part(self, start: int, size: int) -> Words:
        offsets = self.offsets[start : start + size + 1]
        segments = self.segments[offsets[0] : offsets[-1]]
        return Words(segments, offsets - offsets[0], self.weights[start : start + size], self.edge)

    def cells(self, tier: Bools) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Each trigram on a tier, as a flat index into that tier's table, and its word."""
        last, word = self._closed
        size = int(tier.sum())
        if size < len(tier):
            visible = np.flatnonzero(tier[last])
            last, word = (np.cumsum(tier, dtype=np.int32) - 1)[last[visible]], word[visible]
        middle = np.roll(last, 1)
        first = np.where(middle == size - 1, middle, np.roll(last, 2))
        return (first * size + middle) * size + last, word

    @cached_property
    def plain_cells(self) -> tuple[NDArray[np.int32], Ints]:
        """Each trigram of segments, and where each word's trigrams start."""
        everything = np.ones(self.edge + 1, dtype=np.bool_)
        return self.cells(everything)[0], self.offsets[:-1] + np.arange(len(self))

    def trigrams(self, tier: Bools) -> Floats:
        """The weighted count of each trigram on a tier, as [first, middle, last]."""
        cells, word = self.cells(tier)
        size = int(tier.sum())
        counts = np.bincount(cells, self.weights[word], minlength=size**WIDTH)
        return counts.astype(np.float64, copy=False).reshape(size, size, size)


def pad(window: Bools) -> Bools | None:
    """A window as three slots that count the same over cells, or None if there are none such."""
    if len(window) > WIDTH or (len(window) == 1 and window[0, -1]):
        return None  # no cell ends at the first edge, which a lone edge slot would match
    slots = np.ones((WIDTH, window.shape[1]), dtype=np.bool_)
    slots[WIDTH - len(window) :] = window
    if len(window) == WIDTH:
        slots[1, -1] = False  # the doubled first edge is padding, not part of the word
    return slots


def cover(slots: Bools) -> Bools:
    """Which cells a window matches."""
    return np.asarray(slots[0][:, None, None] & (slots[1][:, None] & slots[2]))


class Boxes:
    """Many windows at once. Each is a box in the table: a product of three sets of symbols."""

    def __init__(self, slots: Bools, dtype: type[np.floating] = np.float64) -> None:
        """`slots` is [windows, 3, symbols]."""
        self._size = size = slots.shape[2]
        self._short = np.asarray(slots[:, 0].all(axis=1))
        self._long = ~self._short
        first, middle, last = slots.astype(dtype).transpose(1, 0, 2)
        self._middle, self._last = middle[self._short], last[self._short]
        self._first = first[self._long]
        pairs = middle[self._long, :, None] * last[self._long, None, :]
        self._pairs = pairs.reshape(-1, size * size)

    def table(self, weights: Floats) -> Floats:
        """For each cell, the summed weights of the windows that match it."""
        table = (self._first.T * weights[self._long]) @ self._pairs
        table += ((self._middle.T * weights[self._short]) @ self._last).ravel()
        return np.asarray(table).reshape(self._size, self._size, self._size)

    def sums(self, table: NDArray[np.floating]) -> Floats:
        """For each window, the sum of the cells that it matches."""
        sums = np.empty(len(self._short))
        flat = table.reshape(self._size, -1)
        sums[self._long] = np.einsum("ka,ka->k", self._pairs @ flat.T, self._first)
        sums[self._short] = np.einsum("kc,kc->k", self._middle @ table.sum(axis=0), self._last)
        return sums
