"""What may fill one slot of a pattern, and what each choice costs to state."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phonotax.arrays import Bools, Floats, Ints
from phonotax.phonology.classes import natural_classes
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns.syntax import BUILT_IN_CLASSES, segment_text

OPEN, EDGE, ANY = 0, 1, 2

_NARROWNESS = 1e-3  # nats: only enough to break ties towards the more general class


@dataclass(frozen=True, eq=False)
class SlotClasses:
    """Row OPEN is an unused slot, EDGE is `#`, ANY the widest class; the rest follow by cost.

    `members` is [classes, segments + 1], with the word edge last. `costs` are description lengths
    in nats: a class costs about the log of the number of classes that are no harder to state.
    """

    members: Bools
    costs: Floats
    complement: Bools
    name: Callable[[int], str]

    def __len__(self) -> int:
        return len(self.costs)

    @cached_property
    def columns(self) -> NDArray[np.float32]:
        """The matrix that turns sums by symbol into sums by class."""
        return np.ascontiguousarray(self.members.T, dtype=np.float32)

    @cached_property
    def singletons(self) -> Ints:
        """For each symbol, the narrowest class that holds it."""
        sizes = self.members.sum(axis=1, keepdims=True)
        return np.asarray(np.where(self.members, sizes, sizes.max() + 1).argmin(axis=0))

    def take(self, rows: Ints) -> Self:
        return replace(
            self,
            members=self.members[rows],
            costs=self.costs[rows],
            complement=self.complement[rows],
            name=lambda row: self.name(int(rows[row])),
        )

    def inside(self, segments: Bools) -> Self:
        """Only the classes that lie within these segments, for a slot that can hold no others."""
        rows = ANY + np.flatnonzero(~(self.members[ANY:, :-1] & ~segments).any(axis=1))
        widest = rows[self.members[rows].sum(axis=1).argmax()]
        return self.take(np.r_[OPEN, EDGE, widest, rows[rows != widest]])


def slot_classes(
    inventory: Inventory, within: Bools | None = None, complements: bool = False
) -> SlotClasses:
    """The natural classes and single segments of a tier that differ on the attested segments."""
    classes = natural_classes(inventory, within, complements)
    alone = np.flatnonzero(classes.within & inventory.attested)
    members = np.vstack([classes.members, np.eye(len(inventory), dtype=bool)[alone]])
    complement = np.r_[classes.complements, np.zeros(len(alone), dtype=bool)]
    features = classes.costs + classes.complements
    costs = np.log(np.cumsum(np.bincount(features)))[features] + np.log1p(features)
    costs = 1 + np.r_[costs, np.full(len(alone), np.log(2 * max(len(alone), 1)))]
    costs += _NARROWNESS * (1 - members.mean(axis=1))
    rows = distinct(members & inventory.attested, costs)

    def name(row: int) -> str:
        if row < ANY:
            return ("", "#")[row]
        if (index := int(rows[row - ANY])) < len(classes):
            return _shorthand(classes.name(index), inventory)
        symbol = inventory.segments[alone[index - len(classes)]]
        return segment_text(symbol, exact=len(inventory.family(symbol)) > 1)

    edge = np.arange(len(inventory) + 1) == len(inventory)
    return SlotClasses(
        np.vstack([np.ones_like(edge), edge, np.pad(members[rows], ((0, 0), (0, 1)))]),
        np.r_[0.0, 1.0, costs[rows]],
        np.r_[False, False, complement[rows]],
        name,
    )


def built_in_class(name: str, inventory: Inventory) -> str:
    """The vowels or all the rest: `V` or `C`, spelled out where the letter means another thing."""
    differs = inventory.family(name) or (name == "C" and inventory._has_offglides)
    return f"[{BUILT_IN_CLASSES[name]}syllabic]" if differs else name


def _shorthand(bundle: str, inventory: Inventory) -> str:
    letters = {f"[{sign}syllabic]": name for name, sign in BUILT_IN_CLASSES.items()}
    return built_in_class(letters[bundle], inventory) if bundle in letters else bundle


def distinct(members: Bools, costs: Floats) -> Ints:
    """The shortest row for each set of members, shortest first, without the empty set."""
    order = np.argsort(costs, kind="stable")
    first = np.unique(np.packbits(members[order], axis=1), axis=0, return_index=True)[1]
    rows = order[np.sort(first)]
    return np.asarray(rows[members[rows].any(axis=1) | (rows == 0)])
