"""Finite-state machines, which count what a table of trigrams cannot see, and their product."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from phonotax.arrays import Bools, Floats, Ints
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True)
class Machine:
    """Reads a word's segments and its final edge from state 0, counting several things at once."""

    next: Ints  # [states, symbols]
    hits: Floats  # [states, symbols, counters]
    at_start: Floats  # [counters]: what the first edge already counted

    def __len__(self) -> int:
        return len(self.next)

    @classmethod
    def idle(cls, symbols: int) -> Machine:
        """The machine that counts nothing."""
        return cls(np.zeros((1, symbols), np.int64), np.zeros((1, symbols, 0)), np.zeros(0))

    @classmethod
    def counter(
        cls, next_state: Ints, hits: Bools | Ints | Floats, start: int, at_start: float
    ) -> Machine:
        """The smallest machine that counts the same as the one given."""
        kept, next_state = _reachable(next_state, start)
        counts = hits[kept].astype(np.float64)
        block = _ranks(counts)
        while (finer := _ranks(np.column_stack([block, block[next_state]]))).max() > block.max():
            block = finer
        first = np.unique(block, return_index=True)[1]
        return cls(block[next_state[first]], counts[first, :, None], np.array([float(at_start)]))

    @classmethod
    def acceptor(cls, next_state: Ints, accepts: Bools, start: int = 0) -> Machine:
        """Counts 1 for a word whose segments lead to a state that does not accept."""
        next_state = np.pad(next_state, ((0, 0), (0, 1)))
        rejects = np.zeros(next_state.shape, dtype=np.bool_)
        rejects[:, -1] = ~accepts
        return cls.counter(next_state, rejects, start, 0)

    @classmethod
    def window(cls, slots: Bools, tier: Bools) -> Machine:
        """Counts a padded window on a tier, or a stack of them.

        A state says which windows have matched one slot, and which have matched two.
        """
        first, middle, last = slots.reshape(-1, 3, len(tier)).transpose(1, 2, 0)
        kind = _ranks(first)
        examples = np.unique(kind, return_index=True)[1]
        twos = (first[examples, None] & middle).reshape(-1, first.shape[1])  # [(kind, symbol)]
        entered = _ranks(np.column_stack([np.tile(kind, len(examples)), _ranks(twos)]))
        ways_in = np.unique(entered, return_index=True)[1]
        entered = entered.reshape(len(examples), -1)
        next_state = np.where(
            tier, entered[kind[ways_in % len(tier)]], np.arange(len(ways_in))[:, None]
        )
        hits = twos[ways_in].astype(np.float32) @ last.T.astype(np.float32) > 0
        return cls.counter(next_state, hits & tier, int(entered[kind[-1], -1]), 0)

    @classmethod
    def trigrams(cls, tier: Bools) -> Machine:
        """One counter for each trigram on a tier, in the order of that tier's table."""
        size, rank = int(tier.sum()), np.cumsum(tier) - 1
        state = np.arange(size * size)[:, None]
        cell = state * size + rank
        kept, next_state = _reachable(np.where(tier, cell % size**2, state), size * size - 1)
        hits = (cell[kept, :, None] == np.arange(size**3)) & tier[:, None]
        return cls(next_state, hits.astype(np.float64), np.zeros(size**3))

    def over(self, symbols: Bools) -> Machine:
        """The first counter, for words of only these symbols, which are numbered afresh."""
        if symbols.all():
            return self
        return self.counter(self.next[:, symbols], self.hits[:, symbols, 0], 0, self.at_start[0])

    def run(self, words: Lexicon) -> Floats:
        """What the first counter counts in each word."""
        state, counts = np.zeros(len(words), np.int64), np.full(len(words), self.at_start[0])
        going = np.arange(len(words))
        for place in range(words.lengths.max(initial=0)):
            going = going[words.lengths[going] > place]
            arc = state[going], words.segments[words.offsets[going] + place]
            counts[going] += self.hits[:, :, 0][arc]
            state[going] = self.next[arc]
        return np.asarray(counts + self.hits[state, -1, 0])

    def __mul__(self, other: Machine) -> Machine:
        """Both machines side by side, with only the pairs of states that some word reaches."""
        kept, next_state = self._pairs(other)
        mine, theirs = np.divmod(kept, len(other))
        hits = np.concatenate([self.hits[mine], other.hits[theirs]], axis=2)
        return Machine(next_state, hits, np.concatenate([self.at_start, other.at_start]))

    def arcs_with(self, other: Machine) -> Ints:
        """The `next` of the product, without building its counters."""
        return self._pairs(other)[1]

    def _pairs(self, other: Machine) -> tuple[Ints, Ints]:
        pairs = self.next[:, None] * len(other) + other.next
        return _reachable(pairs.reshape(-1, pairs.shape[2]), 0)


def _reachable(next_state: Ints, start: int) -> tuple[Ints, Ints]:
    """The states that segments lead to from the start, and their transitions, renumbered."""
    number = np.full(len(next_state), -1)
    frontier, count = np.array([start]), 0
    while len(frontier):
        number[frontier] = count + np.arange(len(frontier))
        count += len(frontier)
        seen = np.zeros(len(next_state), dtype=np.bool_)
        seen[next_state[frontier, :-1]] = True
        frontier = np.flatnonzero(seen & (number < 0))
    kept = np.argsort(number)[-count:]
    renumbered = number[next_state[kept]]
    renumbered[:, -1] = 0  # nothing follows the final edge
    return kept, renumbered


def _ranks(rows: Floats | Ints | Bools) -> Ints:
    """Equal rows get equal numbers, in order of first appearance."""
    seen: dict[bytes, int] = {}
    return np.array([seen.setdefault(row.tobytes(), len(seen)) for row in rows])
