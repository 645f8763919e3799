"""Sums over all strings of each length, by forward-backward.

A state is the last two symbols and the state of one machine, the product of everything else
that the grammar counts. A symbol leaves the machine in few of its states, so only the pairs that
occur are kept, as *contexts*. A step is a batched matrix product with the trigram table, and a move
along the machine's arcs. No step depends on the position, so one pass serves every length.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.machines import Machine

_TINY = 1e-300
# The most harmony and the least mass in single precision, whose subnormal numbers are slow.
_ROUGH = 22.0, 1e-17

_DRAWN_AT_ONCE = 4096  # keeps the rows of a draw in cache


@dataclass(frozen=True)
class Expectation:
    """What a grammar expects of words with given lengths."""

    log_z: Floats  # [length]: the log of the summed exp(-harmony) of all strings
    trigrams: Floats  # [first, middle, last]
    counters: Floats  # one for each of the machine's counters


class _Block(NamedTuple):
    """Symbols with equally many contexts, whose rows are multiplied together."""

    rows: slice
    symbols: Ints

    def of(self, array: Floats) -> Floats:
        """A view of [..., contexts, symbols] as [..., middle symbol, its contexts, symbols]."""
        return array[..., self.rows, :].reshape(
            *array.shape[:-2], len(self.symbols), -1, array.shape[-1]
        )


def reached_states(next_state: Ints) -> Bools:
    """[symbols, states]: where each symbol can leave a machine. The edge stands for the start."""
    reached = np.zeros(next_state.shape[::-1], dtype=np.bool_)
    reached[np.arange(len(reached) - 1), next_state[:, :-1]] = reached[-1, 0] = True
    return reached


def _contexts(next_state: Ints) -> tuple[list[_Block], Ints, Ints]:
    """The blocks, and each context's symbol and state. Spare ones fill a block, and stay empty."""
    reached = reached_states(next_state)
    widths, first_states = reached.sum(axis=1), np.argsort(~reached, axis=1, kind="stable")
    magnitudes = np.ceil(2 * np.log2(widths))
    blocks, symbols = [], []
    states: list[Ints] = []
    for magnitude in np.unique(magnitudes):
        members = np.flatnonzero(magnitudes == magnitude)
        start, width = sum(map(len, states)), widths[members].max()
        blocks.append(_Block(slice(start, start + width * len(members)), members))
        symbols.append(np.repeat(members, width))
        states.append(first_states[members, :width].ravel())
    return blocks, np.concatenate(symbols), np.concatenate(states)


class StringDistribution:
    """The distribution over strings that a table of harmonies and a weighted machine define.

    Arrays of mass are [contexts, the symbol before the context's], or once a step has been taken
    through the table, [contexts, the symbol after it].

    A `rough` one works in single precision, at twice the speed. It is for searching only.
    """

    def __init__(
        self, harmonies: Floats, machine: Machine, weights: Floats, *, rough: bool = False
    ) -> None:
        self._type = np.float32 if rough else np.float64
        self._heaviest, self._least = _ROUGH if rough else (np.inf, 0.0)
        self.harmonies, self.machine, self.weights = harmonies, machine, weights
        self._constant, self._size = float(machine.at_start @ weights), len(harmonies)
        self._blocks, self._symbols, self._states = _contexts(machine.next)
        by_middle = harmonies.transpose(1, 0, 2)
        self._cells = [self._odds(by_middle[block.symbols]) for block in self._blocks]
        numbers = np.zeros((self._size, len(machine)), dtype=np.int64)
        numbers[self._symbols, self._states] = np.arange(len(self._states))
        self._start = int(numbers[-1, 0])
        # For each context and next symbol: the context reached, and the arc's share of the mass.
        self._reached = numbers[np.arange(self._size), machine.next[self._states]]
        self._targets = self._reached * self._size + self._symbols[:, None]
        self._arcs = self._odds(machine.hits @ weights)[self._states]
        self._closing = self._arcs[:, -1].copy()
        self._arcs[:, -1] = 0

    def log_z(self, longest: int) -> Floats:
        """The log normaliser of each length from 0 to `longest`."""
        mass, moved = np.zeros((2, *self._arcs.shape), self._type)
        mass[self._start, -1] = 1
        steps = [self._step(mass, moved, mass) for _ in range(longest + 1)]
        return self._normalisers(*np.transpose(steps))

    def expect(self, length_counts: Floats) -> Expectation:
        """Expected counts in a lexicon with that many words of each length."""
        size, steps = self._size, len(length_counts)
        mass, moved = np.empty((2, steps + 1, *self._arcs.shape), self._type)
        mass[0] = 0
        mass[0, self._start, -1] = 1
        ended, scale = np.transpose(
            [self._step(mass[t], moved[t], mass[t + 1]) for t in range(steps)]
        )
        arcs, rest = np.zeros((2, *self._arcs.shape), self._type)
        for t in reversed(range(steps)):
            ahead = rest.take(self._targets)
            ahead *= self._arcs
            ahead *= self._type(1 / scale[t])
            ahead[:, -1] = self._closing * (length_counts[t] / ended[t])
            if self.machine.at_start.size:
                arcs += moved[t] * ahead
            moved[t] = ahead
            self._back(ahead, rest)
        trigrams = np.empty((size, size, size), self._type)
        for block, cells in zip(self._blocks, self._cells, strict=True):
            # With time and contexts on one axis, the sum over both is one matrix product.
            before, after = (
                block.of(each[:steps]).swapaxes(0, 1).reshape(len(cells), -1, size)
                for each in (mass, moved)
            )
            trigrams.swapaxes(0, 1)[block.symbols] = before.swapaxes(1, 2) @ after * cells
        places = self._states[:, None] * size + np.arange(size)
        by_state = np.bincount(places.ravel(), arcs.ravel(), self.machine.next.size)
        counters = by_state @ self.machine.hits.reshape(len(by_state), -1)
        counters += self.machine.at_start * length_counts.sum()
        return Expectation(self._normalisers(ended, scale), trigrams, counters)

    def sample(self, lengths: Ints, rng: np.random.Generator, slots: Bools | None = None) -> Ints:
        """The segments of one exact draw from P(word | length) for each length, end to end.

        `slots` is [length, symbols]: what may stand at each place, in words all of that length.
        """
        edge = self._size - 1
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        segments = np.empty(offsets[-1], dtype=np.int32)
        first, context = np.full(len(lengths), edge), np.full(len(lengths), self._start)
        cells = np.concatenate(self._cells).reshape(-1, self._size)
        tables = np.argsort(np.concatenate([block.symbols for block in self._blocks])) * self._size
        futures = self._futures(int(lengths.max(initial=0)), slots)
        running_sum = np.tri(self._size, dtype=self._type)
        for left in reversed(range(1, len(futures))):
            going = np.flatnonzero(lengths >= left)
            for start in range(0, len(going), _DRAWN_AT_ONCE):
                rows = going[start : start + _DRAWN_AT_ONCE]
                here = context[rows]
                middle = self._symbols[here]
                odds = cells.take(tables[middle] + first[rows], axis=0)
                odds *= futures[left].take(here, axis=0)
                below = running_sum @ odds.T
                drawn = (below < (1 - rng.random(len(rows))) * below[-1]).sum(axis=0)
                drawn = np.minimum(drawn, edge - 1)
                segments[offsets[rows + 1] - left] = drawn
                first[rows], context[rows] = middle, self._reached[here, drawn]
        return segments

    def _odds(self, harmonies: Floats) -> Floats:
        return np.asarray(np.exp(-np.minimum(harmonies, self._heaviest), dtype=self._type))

    def _futures(self, longest: int, slots: Bools | None) -> list[Floats]:
        """By segments left to draw: the mass of all endings, as [contexts, next symbol]."""
        ahead, rest = np.zeros((2, *self._arcs.shape), self._type)
        ahead[:, -1] = self._closing
        futures = [ahead]
        for left in range(1, longest + 1):
            self._back(futures[-1], rest)
            ahead = rest.take(self._targets) * self._arcs
            if slots is not None:
                ahead *= slots[-left]
            futures.append(ahead / (ahead.max() or 1))
        return futures

    def _step(self, mass: Floats, moved: Floats, after: Floats) -> tuple[float, float]:
        """Reads one more symbol. Returns the mass that ended and the scale of what goes on."""
        for block, cells in zip(self._blocks, self._cells, strict=True):
            np.matmul(block.of(mass), cells, out=block.of(moved))
        arrived = np.bincount(self._targets.ravel(), (moved * self._arcs).ravel(), mass.size)
        ended, scale = max(float(moved[:, -1] @ self._closing), _TINY), max(arrived.sum(), _TINY)
        np.multiply(arrived.reshape(mass.shape), 1 / scale, out=after, casting="same_kind")
        if self._least:
            after += self._least
        return ended, scale

    def _back(self, ahead: Floats, rest: Floats) -> None:
        """Carries the mass of the endings back through the table."""
        if self._least:
            ahead += self._least
        for block, cells in zip(self._blocks, self._cells, strict=True):
            np.matmul(block.of(ahead), cells.swapaxes(1, 2), out=block.of(rest))

    def _normalisers(self, ended: Floats, scale: Floats) -> Floats:
        log_scale = np.log(scale)
        return np.asarray(np.log(ended) + np.cumsum(log_scale) - log_scale - self._constant)
