"""Constraints of up to three slots, as sums over a table of trigrams.

A shorter window leaves its first slots open to every symbol, which lets one table serve all three
lengths.
"""

import numpy as np
from numpy.typing import DTypeLike, NDArray

from phonotax.arrays import Bools, Floats

WIDTH = 3


def pad(window: Bools) -> Bools | None:
    """A window, or a stack, as three slots that count the same over cells; None if none would."""
    length = window.shape[-2]
    if length > WIDTH or (length == 1 and window[..., -1].any()):
        return None  # no cell ends at the first edge, which a lone edge slot would match
    slots = np.ones((*window.shape[:-2], WIDTH, window.shape[-1]), dtype=np.bool_)
    slots[..., WIDTH - length :, :] = window
    if length == WIDTH:
        slots[..., 1, -1] = False  # the doubled first edge is padding, not part of the word
    return slots


def cover(slots: Bools) -> Bools:
    """Which cells a window matches, or any of a stack of windows."""
    if slots.ndim == 2:
        return np.asarray(slots[0][:, None, None] & (slots[1][:, None] & slots[2]))
    cells = cover(slots[0])
    for window in slots[1:]:
        cells[window[0]] |= window[1][:, None] & window[2]
    return cells


class Boxes:
    """Many windows at once. Each is a box in the table: a product of three sets of symbols."""

    def __init__(self, slots: Bools, dtype: DTypeLike = np.float64) -> None:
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
