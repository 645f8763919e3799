"""Matching in time linear in the word: Glushkov's automaton, made deterministic on demand."""

from collections.abc import Iterator

import numpy as np

from phonotax.arrays import Bools, Ints
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import syntax
from phonotax.phonology.patterns.names import members, visible


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield (lowest := mask & -mask).bit_length() - 1
        mask ^= lowest


class Positions:
    """The slots of an expression, and which may come first, come last and follow which.

    A set of slots is the bits of an integer. Symbols are the segments, the word edge, and the
    syllable edge, in that order.
    """

    def __init__(
        self, expression: syntax.Expression | None, inventory: Inventory, *, backward: bool = False
    ) -> None:
        self.matching = [0] * (len(inventory) + 2)
        self.follow: list[int] = []
        self._inventory, self._backward = inventory, backward
        self.first, self.last, _ = self._build(expression) if expression else (0, 0, False)

    def _build(self, node: syntax.Expression) -> tuple[int, int, bool]:
        """A node's first slots, its last slots, and whether it may match nothing."""
        if isinstance(node, syntax.Repeat):
            first, last, optional = self._build(node.item)
            if node.operator != "?":
                self._link(last, first)
            return first, last, optional or node.operator != "+"
        if isinstance(node, syntax.Choice):
            firsts, lasts, optionals = zip(*map(self._build, node.items), strict=True)
            return sum(firsts), sum(lasts), any(optionals)
        if isinstance(node, syntax.Chain):
            first, last, optional = 0, 0, True
            for item in node.items[:: -1 if self._backward else 1]:
                starts, ends, skippable = self._build(item)
                self._link(last, starts)
                first |= starts if optional else 0
                last = ends | last if skippable else ends
                optional &= skippable
            return first, last, optional
        slot = 1 << len(self.follow)
        self.follow.append(0)
        edge = isinstance(node, syntax.SyllableEdge)
        for symbol in np.flatnonzero(np.append(members(node, self._inventory), edge)):
            self.matching[symbol] |= slot
        return slot, slot, False

    def _link(self, sources: int, targets: int) -> None:
        for source in bits(sources):
            self.follow[source] |= targets

    def advance(self, active: int, symbol: int, *, may_start: bool = True) -> int:
        return (self.successors(active) | (self.first if may_start else 0)) & self.matching[symbol]

    def successors(self, active: int) -> int:
        reachable = 0
        for slot in bits(active):
            reachable |= self.follow[slot]
        return reachable


class Matcher:
    """Finds where matches end. States are built when a word first reaches them."""

    def __init__(
        self, sounds: syntax.Sounds, inventory: Inventory, *, backward: bool = False
    ) -> None:
        """Read `backward`, it finds where the `unless before` context begins instead."""
        body, context = (sounds.not_before, None) if backward else (sounds.body, sounds.not_after)
        self.body = Positions(body, inventory, backward=backward)
        self.context = Positions(context, inventory)
        self.visible = np.ones(len(inventory) + 2, dtype=bool)
        self.visible[:-2] = visible(sounds, inventory)
        self.syllable_edge = len(inventory) + 1
        # Symbols that the pattern does not tell apart share a column of the table.
        traits = list(
            zip(self.body.matching, self.context.matching, self.visible.tolist(), strict=True)
        )
        self._symbols = [
            *dict(zip(traits[:-1], range(len(traits)), strict=False)).values(),
            len(traits) - 1,
        ]
        columns = {traits[symbol]: column for column, symbol in enumerate(self._symbols[:-1])}
        self.columns = np.array([*(columns[trait] for trait in traits[:-1]), len(columns)])
        self._states = [(0, 0, False)]
        self._numbers = {self._states[0]: 0}
        self._table = np.full((16, len(self._symbols)), -1, dtype=np.int32)

    def following(self, state: tuple[int, int, bool], symbol: int) -> tuple[int, int, bool]:
        """A state is the active slots of the body and of the context, and whether a match ended."""
        body, context, _ = state
        if not self.visible[symbol]:
            return body, context, False
        new_body = self.body.advance(body, symbol, may_start=not context & self.context.last)
        new_context = self.context.advance(context, symbol)
        hit = bool(new_body & self.body.last)
        if symbol == self.syllable_edge:  # A pattern may pass over one.
            return new_body | body, new_context | context, hit
        return new_body, new_context, hit

    def _step(self, states: Ints, columns: Ints) -> Ints:
        reached = self._table[states, columns]
        if reached.min(initial=0) >= 0:
            return reached
        width = len(self._symbols)
        for cell in np.unique((states * width + columns)[reached < 0]).tolist():
            state = self.following(self._states[cell // width], self._symbols[cell % width])
            if state not in self._numbers:
                self._numbers[state] = len(self._states)
                self._states.append(state)
            if len(self._states) > len(self._table):
                self._table = np.vstack([self._table, np.full_like(self._table, -1)])
            self._table[cell // width, cell % width] = self._numbers[state]
        return self._table[states, columns]

    def run(self, tokens: Ints, offsets: Ints) -> Ints:
        """The state after each token. All words advance together, one position at a time."""
        columns = self.columns[tokens]
        reached = np.zeros(len(tokens), dtype=np.int32)
        places, ends = offsets[:-1], offsets[1:]
        states: Ints = np.zeros(len(places), dtype=np.int32)
        while len(places):
            reached[places] = states = self._step(states, columns[places])
            places = places + 1
            if not (going := places < ends).all():
                places, ends, states = places[going], ends[going], states[going]
        return reached

    @property
    def hits(self) -> Bools:
        """For each state so far, whether a match ends on entering it."""
        return np.array([hit for _, _, hit in self._states])

    @property
    def matched(self) -> Bools:
        """For each state so far, whether a match ends there but for what may be passed over."""
        return np.array([bool(body & self.body.last) for body, _, _ in self._states])
