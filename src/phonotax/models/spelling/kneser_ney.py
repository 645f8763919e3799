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
        """The word edge is the symbol after the inventory's."""
        self.inventory, self.edge = words.inventory, len(words.inventory)
        self.symbols, base = words.padded()[0], self.edge + 1
        # The places where an n-gram is to end next, and the longest so far that ends at each place.
        ends, grams = _after_first_edges(words), self.symbols + np.int64(1)
        none = np.zeros(base + 1, dtype=np.int32)
        parts: list[tuple[Ints, ...]] = [(none, none, np.arange(-1, base), none)]
        self._levels, self._indexes = [slice(1, base + 1)], list[Index]()
        while len(self._levels) < order and len(ends):
            last = self.symbols.take(ends)
            index, first = Index(grams.take(ends - 1) * base + last), self._levels[-1].stop
            prefix, suffix = index.keys // base, np.empty(len(index.keys), dtype=np.int32)
            suffix[index.numbers] = grams.take(ends)
            parts.append((prefix, suffix, index.keys - prefix * base, np.bincount(index.numbers)))
            self._levels.append(slice(first, first + len(suffix)))
            self._indexes.append(index)
            grams[ends] = index.numbers + first
            ends = ends[last != self.edge] + 1
        self.prefix, self.suffix, self.last, self._counts = (
            np.concatenate(each, dtype=np.int32) for each in zip(*parts, strict=True)
        )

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
        symbols, offsets = words.padded()
        ends, grams = _after_first_edges(words), symbols + np.int64(1)
        for level, index in zip(self._levels[1:], self._indexes, strict=True):
            found = index.find(grams.take(ends - 1) * (self.edge + 1) + symbols.take(ends))
            ends = ends[found >= 0]
            grams[ends] = found[found >= 0] + level.start
            ends = ends[symbols.take(ends) != self.edge] + 1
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


def _after_first_edges(words: Lexicon) -> Ints:
    """The places in the padded words of all but the edge that begins each."""
    places = np.arange(len(words.segments) + len(words))
    return np.asarray(places + np.repeat(np.arange(1, len(words) + 1), words.lengths + 1))


def as_costs(chances: Floats) -> Ints:
    return np.asarray(np.rint(-NAT * np.log(chances)), dtype=np.int32)
