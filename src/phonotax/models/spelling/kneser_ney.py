"""Long n-grams with interpolated Kneser-Ney smoothing (Chen and Goodman 1999), as an automaton.

Every n-gram of the training words has a number: 0 is the empty one, and shorter ones come first.
An n-gram is also a state, reached from its `prefix` by its `last` symbol, and left for its `suffix`
by backing off. Costs are whole thousandths of a nat, so that no sum depends on its order.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from phonotax.arrays import Floats, Ints
from phonotax.models.counts import Index
from phonotax.phonology.lexicon import Lexicon

NAT = 1000
# What is taken from a count of 0, of 1, of 2, and of more.
DISCOUNTS = np.array([0, 0.8, 1.2, 1.5], dtype=np.float32)


class Costs(NamedTuple):
    """By n-gram: the cost of its outcome given its context, and of backing off from it."""

    outcome: Ints
    backoff: Ints


class KneserNey:
    def __init__(self, words: Lexicon, order: int) -> None:
        """The word edge is the symbol after the inventory's.

        An n-gram's key has a digit from 1 up for each symbol. So with over 1,000 symbols, where
        long n-grams hardly recur anyway, the order is cut to what a key can hold.
        """
        self.inventory, self.edge, self.words = words.inventory, len(words.inventory), words
        self._bits = (self.edge + 1).bit_length()
        self._order = min(order, 63 // self._bits)
        keys, counts = np.unique(self._longest(words)[0], return_counts=True)
        parts: list[tuple[Ints, ...]] = []
        # The n-grams of each length are those that begin words, and the ends of longer ones.
        for size in range(self._order - 1, 0, -1):
            longer, index = keys >= 1 << self._bits * size, Index(self._cut(keys, size))
            parts.insert(0, (keys[longer], counts[longer], index.keys, index.numbers[longer]))
            keys, counts = index.keys, np.bincount(index.numbers, counts).astype(np.int32)
        none = np.zeros(self.edge + 2, dtype=np.int32)
        self._keys = np.concatenate([np.arange(len(none)), *(part[0] for part in parts)])
        self._counts = np.concatenate([none, *(part[1] for part in parts)], dtype=np.int32)
        number = self._keys.searchsorted
        suffixes = (number(ends).take(places) for _, _, ends, places in parts)
        self.suffix = np.concatenate([none, *suffixes], dtype=np.int32)
        self.prefix = number(self._keys >> self._bits).astype(np.int32)
        self.last = self._cut(self._keys, 1).astype(np.int32) - 1
        starts = number(1 << self._bits * np.arange(self._order)).tolist()
        self._levels = list(map(slice, starts, [*starts[1:], len(self._keys)]))

    def _cut(self, keys: Ints, size: int) -> Ints:
        """The keys of the last `size` symbols."""
        return keys & (1 << self._bits * size) - 1

    def _longest(self, words: Lexicon) -> tuple[Ints, Ints]:
        """The key of the longest n-gram that ends at each padded symbol, and the words' offsets."""
        symbols, offsets = words.padded()
        symbols += 1
        keys = np.zeros(len(symbols), dtype=np.int64)
        for back in reversed(range(self._order)):
            keys <<= self._bits
            keys[back:] |= symbols[: max(len(keys) - back, 0)]
        for size in range(1, self._order):
            places = offsets[:-1][words.lengths + 2 >= size] + size - 1
            keys[places] = self._cut(keys[places], size)
        return keys, offsets

    @cached_property
    def left_to_right(self) -> Costs:
        return self._smoothed(self.prefix, self.suffix)

    @cached_property
    def right_to_left(self) -> Ints:
        """Summed over the longest n-gram that ends at each symbol, this is a word's cost.

        Each n-gram in a word replaces what backing off would have cost, and is a context in turn.
        """
        costs, backoffs = self._smoothed(self.suffix, self.prefix)
        changes = costs - costs.take(self.prefix) - backoffs.take(self.suffix) + backoffs
        changes[0], changes[self._levels[0]] = 0, (costs + backoffs)[self._levels[0]]
        for level in self._levels[1:]:
            changes[level] += changes.take(self.suffix[level])
        return np.asarray(changes)

    def costs_from_right(self, words: Lexicon) -> Ints:
        keys, offsets = self._longest(words)
        grams, unknown = np.empty(len(keys), dtype=np.int32), np.arange(len(keys))
        for size in range(self._order, 0, -1):
            wanted = self._cut(keys.take(unknown), size)
            grams[unknown] = found = self._keys.searchsorted(wanted)
            unknown = unknown[self._keys.take(found, mode="clip") != wanted]
        grams[offsets[:-1]] = 0
        return np.diff(np.append(0, np.cumsum(self.right_to_left.take(grams)))[offsets])

    def _smoothed(self, context: Ints, shorter: Ints) -> Costs:
        size = len(context)
        # An n-gram counts once for each symbol that extends it, unless none can.
        extensions = np.bincount(shorter[1:], minlength=size)
        counts = np.where(extensions > 0, extensions, self._counts)
        counts[0] = 0
        discounts = DISCOUNTS.take(counts, mode="clip")
        totals = np.bincount(context, counts, size).astype(np.float32)
        unseen = totals == 0
        totals += unseen
        spared = np.bincount(context, discounts, size).astype(np.float32) / totals + unseen
        chances = (counts.astype(np.float32) - discounts) / totals.take(context)
        chances[0] = 1 / (self.edge + 1)
        for level in self._levels:
            chances[level] += spared.take(context[level]) * chances.take(shorter[level])
        return Costs(as_costs(chances), as_costs(spared))


def as_costs(chances: Floats) -> Ints:
    return np.asarray(np.rint(-NAT * np.log(chances)), dtype=np.int32)
