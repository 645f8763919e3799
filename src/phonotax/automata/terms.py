"""Constraints as arrays, and the distribution that a set of them defines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import DTypeLike

from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.boxes import WIDTH, Boxes
from phonotax.automata.distribution import Expectation, StringDistribution, reached_states
from phonotax.automata.machines import Machine
from phonotax.automata.windows import trigram_cells, word_starts
from phonotax.errors import PhonotaxError
from phonotax.phonology.lexicon import Lexicon

MAX_STATES = 512
MAX_BYTES = 600_000_000

# Hundreds of constraints are counted in the same words.
_cells: WeakKeyDictionary[Lexicon, tuple[Ints, Ints, Ints]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Term:
    """One constraint: a stack of padded windows that never overlap, or else a machine."""

    text: str
    counter: Bools | Machine

    @classmethod
    def window(cls, text: str, slots: Bools, tier: Bools) -> Term:
        """`slots` is one padded window, or a stack of them."""
        slots = slots.reshape(-1, WIDTH, len(tier))
        return cls(text, slots if tier.all() else Machine.window(slots, tier))

    def violations(self, words: Lexicon) -> Floats:
        """How often each word violates it."""
        if isinstance(self.counter, Machine):
            return self.counter.run(words)
        if words not in _cells:
            _cells[words] = _distinct_cells(words)
        symbols, kinds, starts = _cells[words]
        first, middle, last = (self.counter[:, at].take(symbols[at], axis=1) for at in range(WIDTH))
        matched = (first & middle & last).any(axis=0)
        if not matched.any():
            return np.zeros(len(words))
        return np.add.reduceat(matched.take(kinds), starts, dtype=np.int16).astype(np.float64)


def _distinct_cells(words: Lexicon) -> tuple[Ints, Ints, Ints]:
    """The symbols of each trigram that occurs, which of those is at each place, and word starts."""
    cells, kinds = np.unique(trigram_cells(words)[0], return_inverse=True)
    symbols = np.array(np.unravel_index(cells, (len(words.inventory) + 1,) * WIDTH))
    return symbols, kinds, word_starts(words)


class Terms:
    """A set of constraints, laid out as one trigram table and one product of machines."""

    def __init__(self, terms: Sequence[Term], symbols: int) -> None:
        self.terms, self.symbols = tuple(terms), symbols
        self._in_table = np.array([not isinstance(t.counter, Machine) for t in terms], np.bool_)
        slots = [term.counter for term in terms if not isinstance(term.counter, Machine)]
        self._windows = np.concatenate([np.zeros((0, WIDTH, symbols), np.bool_), *slots])
        self._by_precision: dict[DTypeLike, Boxes] = {}
        self._owners = np.repeat(np.flatnonzero(self._in_table), [len(each) for each in slots])
        self.machine = Machine.idle(symbols)
        for term in terms:
            if isinstance(term.counter, Machine):
                self.machine = _multiply(self.machine, term.counter, term.text)

    def __len__(self) -> int:
        return len(self.terms)

    def _boxes(self, precision: DTypeLike) -> Boxes:
        if precision not in self._by_precision:
            self._by_precision[precision] = Boxes(self._windows, precision)
        return self._by_precision[precision]

    def check_room(self, longest: int) -> None:
        """Refuses, before anything is allocated, a pass that would not fit in memory."""
        states = len(self.machine)
        if not fits_in_memory(self.machine.next, longest):
            raise PhonotaxError(
                f"Exact sums over {self.symbols - 1} segments, words of up to {longest} segments "
                f"and {states} tier states need over {MAX_BYTES // 10**6} MB. Leave out the "
                "longest words, or use fewer segments, tiers or long patterns."
            )

    def distribution(
        self, weights: Floats, beside: Machine | None = None, *, rough: bool = False
    ) -> StringDistribution:
        """The distribution at these weights. A machine `beside` it counts but costs nothing."""
        machine, on_machine = self.machine, weights[~self._in_table]
        if beside is not None:
            machine = machine * beside
            on_machine = np.concatenate([on_machine, np.zeros(len(beside.at_start))])
        precision = np.dtype(np.float32 if rough else np.float64)
        return StringDistribution(
            self._boxes(precision).table(weights[self._owners].astype(precision)),
            machine,
            on_machine,
            rough=rough,
        )

    def expected(self, expectation: Expectation) -> Floats:
        """Each constraint's expected count."""
        counts = np.zeros(len(self))
        np.add.at(
            counts, self._owners, self._boxes(expectation.trigrams.dtype).sums(expectation.trigrams)
        )
        counts[~self._in_table] = expectation.counters
        return counts


def contexts(arcs: Ints) -> int:
    """How many pairs of a last symbol and a state a machine with these arcs can be in."""
    return int(reached_states(arcs).sum())


def fits_in_memory(arcs: Ints, longest: int) -> bool:
    """A pass keeps two numbers for each position, context and symbol, and copies them once."""
    return bool(32 * contexts(arcs) * arcs.shape[1] * (longest + 3) <= MAX_BYTES)


def pass_cost(arcs: Ints, longest: int) -> float:
    """Multiplications in one forward pass."""
    return float(contexts(arcs) * arcs.shape[1] ** 2 * (longest + 1))


def _multiply(product: Machine, machine: Machine, text: str) -> Machine:
    if len(machine) <= MAX_STATES and len(product := product * machine) <= MAX_STATES:
        return product
    raise PhonotaxError(
        f'With "{text}", the constraints on tiers and the patterns longer than three slots need '
        f"more than {MAX_STATES} states together. Leave out or shorten some of them."
    )
