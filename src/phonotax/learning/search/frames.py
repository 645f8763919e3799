"""The shapes that a pattern may take, and the text of a pattern in one of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonotax.arrays import Bools, Floats, Ints
from phonotax.learning.search.slots import ANY, OPEN, SlotClasses


@dataclass(frozen=True, eq=False)
class Frame:
    """A row of slots. A pattern fills the `pivot` and any unbroken run of slots on each side of it.

    `before` and `after` are fixed text, such as a tier or an edge. `gaps[i]` stands between slot
    `i` and the next, if both are filled. `cost` is the frame's own description length, in nats.
    """

    slots: tuple[SlotClasses, ...]
    pivot: int
    before: str = ""
    after: str = ""
    gaps: tuple[str, ...] = ()
    cost: float = 0.0

    def text(self, classes: Ints | tuple[int, ...]) -> str:
        """The pattern that puts these classes in the slots."""
        parts = [self.before]
        for place in (filled := [place for place, row in enumerate(classes) if row != OPEN]):
            parts.append(self.slots[place].name(int(classes[place])))
            parts.append(self.gaps[place] if self.gaps and place != filled[-1] else "")
        return " ".join(filter(None, [*parts, self.after]))

    def costs(self, patterns: Ints) -> Floats:
        """The description length of each row of classes."""
        return np.asarray(self._costs[np.arange(len(self.slots)), patterns].sum(axis=1) + self.cost)

    def has_complement(self, patterns: Ints) -> Bools:
        flags = [slot.complement[patterns[:, i]] for i, slot in enumerate(self.slots)]
        return np.asarray(np.any(flags, axis=0))

    def reaching(self, patterns: Ints, place: int) -> Ints:
        """The patterns with slot `place` emptied, and the slots on the way to it filled."""
        reached = patterns.copy()
        way = reached[:, min(place, self.pivot) : max(place, self.pivot) + 1]
        way[way == OPEN] = ANY
        reached[:, place] = OPEN
        return reached

    def is_inner(self, patterns: Ints, place: int) -> Bools:
        """Whether slot `place` must hold a segment: it is the pivot, or has filled ones beyond."""
        beyond = patterns[:, :place] if place < self.pivot else patterns[:, place + 1 :]
        return np.asarray((beyond != OPEN).any(axis=1) | (place == self.pivot))

    @cached_property
    def _costs(self) -> Floats:
        most = max(map(len, self.slots))
        return np.array([np.pad(slot.costs, (0, most - len(slot))) for slot in self.slots])
