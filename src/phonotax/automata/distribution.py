"""Sums over all strings of each length, by forward-backward.

A state is the last two symbols and the state of one machine, the product of everything else
that the grammar counts. A step is two batched matrix products, one with the trigram table and
one with the machine's arcs. No step depends on the position, so one pass serves every length.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.machines import Machine

_TINY = 1e-300
_DRAWN_AT_ONCE = 4096  # keeps the rows of a draw in cache


@dataclass(frozen=True)
class Expectation:
    """What a grammar expects of words with given lengths."""

    log_z: Floats  # [length]: the log of the summed exp(-harmony) of all strings
    trigrams: Floats  # [first, middle, last]
    counters: Floats  # one for each of the machine's counters


class StringDistribution:
    """The distribution over strings that a table of harmonies and a weighted machine define."""

    def __init__(self, harmonies: Floats, machine: Machine, weights: Floats) -> None:
        self.harmonies, self.machine, self.weights = harmonies, machine, weights
        self._constant = float(machine.at_start @ weights)
        self._size, self._states = len(harmonies), len(machine)
        self._cells = np.exp(-harmonies).transpose(1, 0, 2)  # [middle, first, last]
        self._passage = np.exp(-(machine.hits @ weights))  # [state, symbol]
        self._arcs = np.zeros((self._size, self._states, self._states))  # [symbol, from, to]
        state, symbol = np.indices(machine.next.shape)
        self._arcs[symbol, state, machine.next] = self._passage

    def log_z(self, longest: int) -> Floats:
        """The log normaliser of each length from 0 to `longest`."""
        shape = (self._size, self._size, self._states)
        mass, moved = np.zeros(shape), np.empty(shape)
        mass[-1, -1, 0] = 1
        steps = [self._step(mass, moved, mass) for _ in range(longest + 1)]
        return self._normalisers(*np.transpose(steps))

    def expect(self, length_counts: Floats) -> Expectation:
        """Expected counts in a lexicon with that many words of each length."""
        size, steps = self._size, len(length_counts)
        # Time is the third axis, so that the sum over positions is one matrix product.
        mass = np.empty((size, size, steps + 1, self._states))  # [middle, first, time, state]
        moved = np.empty((size, size, steps, self._states))  # [middle, last, time, state]
        mass[:, :, 0] = 0
        mass[-1, -1, 0, 0] = 1
        ended, scale = np.transpose(
            [self._step(mass[:, :, t], moved[:, :, t], mass[:, :, t + 1]) for t in range(steps)]
        )
        arcs = np.zeros((size, self._states))
        rest = np.zeros((size, size, self._states))  # [last, middle, state]
        for t in reversed(range(steps)):
            rest /= scale[t]
            rest[-1] = length_counts[t] / ended[t]
            ahead = self._pull(rest).transpose(1, 0, 2)
            if self.machine.at_start.size:
                arcs += np.einsum("bcq,bcq->cq", moved[:, :, t], ahead)
            moved[:, :, t] = ahead
            rest = self._cells @ ahead
        before = mass[:, :, :steps].reshape(size, size, -1)
        trigrams = np.empty((size, size, size))
        by_middle = trigrams.transpose(1, 0, 2)
        np.matmul(before, moved.reshape(size, size, -1).transpose(0, 2, 1), out=by_middle)
        by_middle *= self._cells
        counters = np.tensordot(arcs.T, self.machine.hits)
        counters += self.machine.at_start * length_counts.sum()
        return Expectation(self._normalisers(ended, scale), trigrams, counters)

    def sample(self, lengths: Ints, rng: np.random.Generator, slots: Bools | None = None) -> Ints:
        """The segments of one exact draw from P(word | length) for each length, end to end.

        `slots` is [length, symbols]: what may stand at each place, in words all of that length.
        """
        edge = self._size - 1
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        segments = np.empty(offsets[-1], dtype=np.int32)
        first, middle = np.full((2, len(lengths)), edge)
        state = np.zeros(len(lengths), dtype=np.int64)
        cells = np.ascontiguousarray(self._cells).reshape(-1, self._size)
        futures = self._futures(int(lengths.max(initial=0)), slots)
        running_sum = np.tri(self._size)
        for left in reversed(range(1, len(futures))):
            going = np.flatnonzero(lengths >= left)
            for start in range(0, len(going), _DRAWN_AT_ONCE):
                rows = going[start : start + _DRAWN_AT_ONCE]
                b, q = middle[rows], state[rows]
                odds = cells.take(b * self._size + first[rows], axis=0)
                odds *= futures[left].take(b * self._states + q, axis=0)
                below = running_sum @ odds.T
                drawn = (below < (1 - rng.random(len(rows))) * below[-1]).sum(axis=0)
                drawn = np.minimum(drawn, edge - 1)
                segments[offsets[rows + 1] - left] = drawn
                first[rows], middle[rows], state[rows] = b, drawn, self.machine.next[q, drawn]
        return segments

    def _futures(self, longest: int, slots: Bools | None) -> list[Floats]:
        """By segments left to draw: the mass of all endings, as [(middle, state), last]."""
        rest = np.zeros((self._size, self._size, self._states))
        rest[-1] = 1
        futures = []
        for left in range(longest + 1):
            if left and slots is not None:
                rest[~slots[-left]] = 0
            ahead = self._pull(rest)
            futures.append(ahead.transpose(1, 2, 0).reshape(-1, self._size).copy())
            rest = self._cells @ ahead.transpose(1, 0, 2)
            rest[-1] = 0
            rest /= max(rest.max(), _TINY)
        return futures

    def _step(self, mass: Floats, moved: Floats, after: Floats) -> tuple[float, float]:
        """Reads one more symbol. Returns the mass that ended and the scale of what goes on."""
        np.matmul(self._cells.transpose(0, 2, 1), mass, out=moved)
        if self._states == 1:
            arrived = moved.transpose(1, 0, 2) * self._arcs
        else:
            arrived = moved.transpose(1, 0, 2) @ self._arcs
        ended, scale = max(arrived[-1].sum(), _TINY), max(arrived[:-1].sum(), _TINY)
        arrived[-1] = 0
        np.multiply(arrived, 1 / scale, out=after)
        return ended, scale

    def _pull(self, rest: Floats) -> Floats:
        """Carries the mass of the endings back over the machine's arcs."""
        return rest * self._arcs if self._states == 1 else rest @ self._arcs.transpose(0, 2, 1)

    def _normalisers(self, ended: Floats, scale: Floats) -> Floats:
        log_scale = np.log(scale)
        return np.asarray(np.log(ended) + np.cumsum(log_scale) - log_scale - self._constant)
