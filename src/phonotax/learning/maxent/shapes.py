"""Families of constraints that are few enough to rate all at once, by matrix products."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import Enum

import numpy as np

from phonotax.arrays import Floats, Ints
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.projection import COPY, OTHER, Projection, Window
from phonotax.learning.search.climb import Sums
from phonotax.learning.search.slots import ANY, EDGE, OPEN
from phonotax.phonology.chart import PROSODIC, standard_name
from phonotax.phonology.patterns.syntax import BUILT_IN_CLASSES

# Two sounds that "disagree" in one of these are just a consonant and a vowel, or a stress pattern.
_NEVER_AGREED = {"syllabic", "consonantal", "sonorant", "approximant", "vocalic", "consonant"}
_NEVER_AGREED |= {"offglide", "diphthong", "labiodental", "delayed_release", "reduced", "rhotic"}
_NEVER_AGREED |= {"trill", "tap", "fronting", "closing", *PROSODIC}


# Agreement in any other costs one more feature.
_OFTEN_AGREED = {"voice", "nasal", "labial", "anterior", "spread_glottis", "constricted_glottis"}
_OFTEN_AGREED |= {"back", "front", "round", "high", "tense", "palatalized"}


class Anchor(Enum):
    """Where in a word two classes stand."""

    ANYWHERE, START, END = range(3)

    def table(self, trigrams: Floats | Sums) -> Sums:
        """The counts of pairs of symbols that stand there."""
        if self is Anchor.ANYWHERE:
            return np.asarray(trigrams.sum(axis=0), dtype=np.float32)
        pairs = (trigrams[-1] if self is Anchor.START else trigrams[:, :, -1]).astype(np.float32)
        pairs[-1] = 0
        return pairs

    def window(self, first: int, second: int, relation: str = "") -> Window:
        if self is Anchor.END:
            return Window((first, second, EDGE), relation)
        return Window((EDGE if self is Anchor.START else OPEN, first, second), relation)


class Shape(ABC):
    """`costs` has a place for each constraint, in features; it is infinite where there is none."""

    costs: Sums

    def __init__(self, tier: Projection, anchor: Anchor | None, rows: Ints) -> None:
        self.tier, self.anchor, self._rows = tier, anchor, rows
        self._members = tier.classes.members[rows].astype(np.float32)
        self._costs = tier.classes.costs[rows].astype(np.float32)
        self._costs[rows == ANY] = constants.ANY_COST
        self._base = np.float32(constants.ANCHOR_COST * (anchor is not Anchor.ANYWHERE))

    def table(self, trigrams: Floats | Sums) -> Sums:
        return self.anchor.table(trigrams) if self.anchor else np.asarray(trigrams, np.float32)

    @abstractmethod
    def sums(self, table: Sums) -> Sums:
        """Each constraint's count in a `table`."""

    def ceiling(self, observed: Sums) -> Sums | float:
        """The most that each constraint may be said to expect, given a table of observed counts."""
        return np.inf

    @abstractmethod
    def window(self, place: int) -> Window: ...

    def wider(self, place: int) -> Ints:
        """The places of this constraint, and of plain ones that match all that it does."""
        return np.array([place])

    def _with_wider_classes(self, place: int) -> Ints:
        members = self._members
        plain, rows = ~self.tier.classes.complement[self._rows], np.arange(len(members))
        slots = [
            rows[(members >= members[row]).all(axis=1) & (plain | (rows == row))]
            for row in self._at(place)
        ]
        return np.asarray(np.ravel_multi_index(np.ix_(*slots), self.costs.shape)).ravel()

    def _at(self, place: int) -> list[int]:
        return [int(each) for each in np.unravel_index(place, self.costs.shape)]


def cheap(tier: Projection, dearest: float) -> Ints:
    """The rows of a tier's classes that cost no more than this, up to a limit on memory."""
    return ANY + np.flatnonzero(tier.classes.costs[ANY:] <= dearest)[: constants.MOST_OF_TWO]


class TwoSlots(Shape):
    """Two classes. With `edges`, either may be a word edge."""

    anchor: Anchor

    def __init__(self, tier: Projection, anchor: Anchor, rows: Ints, *, edges: bool) -> None:
        super().__init__(tier, anchor, np.r_[EDGE, rows] if edges else rows)
        self.costs = self._costs[:, None] + self._costs + self._base
        negated = tier.classes.complement[self._rows]
        self.costs[negated[:, None] & negated] = np.inf
        if edges and anchor is not Anchor.ANYWHERE:
            self.costs[0] = np.inf

    def sums(self, table: Sums) -> Sums:
        return self._members @ table @ self._members.T

    def wider(self, place: int) -> Ints:
        return self._with_wider_classes(place)

    def window(self, place: int) -> Window:
        return self.anchor.window(*self._rows[self._at(place)].tolist())


class ThreeSlots(Shape):
    """Three simple classes."""

    def __init__(self, tier: Projection, rows: Ints) -> None:
        super().__init__(tier, None, rows)
        costs = self._costs
        self.costs = (
            costs[:, None, None] + costs[:, None] + costs + np.float32(constants.THIRD_COST)
        )

    def sums(self, table: Sums) -> Sums:
        members, size = self._members, len(table)
        by_first = (members @ table.reshape(size, -1)).reshape(-1, size, size)
        return members @ by_first @ members.T

    def wider(self, place: int) -> Ints:
        return self._with_wider_classes(place)

    def window(self, place: int) -> Window:
        first, middle, last = self._rows[self._at(place)].tolist()
        return Window((first, middle, last))


class Copies(Shape):
    """Two segments of one class: copies, or with the relation `OTHER`, any but copies."""

    anchor: Anchor

    def __init__(self, tier: Projection, anchor: Anchor, rows: Ints, relation: str = COPY) -> None:
        super().__init__(tier, anchor, rows)
        kinds = tier.kinds
        self._relation, self._cells = relation, (kinds[:, None] == kinds) == (relation == COPY)
        self.costs = self._costs + self._base + np.float32(constants.RELATION_COST)

    def sums(self, table: Sums) -> Sums:
        return np.asarray((self._members @ (table * self._cells) * self._members).sum(axis=1))

    def window(self, place: int) -> Window:
        return self.anchor.window(int(self._rows[place]), int(self._rows[place]), self._relation)


class Disagreements(Shape):
    """Two segments that differ in a feature, whichever has which value."""

    anchor: Anchor

    def __init__(self, tier: Projection, anchor: Anchor, rows: Ints) -> None:
        names = map(tier.classes.name, rows.tolist())
        bundles = [name[0] == "[" or name in BUILT_IN_CLASSES for name in names]
        singles = tier.classes.members[rows].sum(axis=1) < 2
        super().__init__(tier, anchor, rows[np.array(bundles, dtype=bool) & ~singles])
        self._features = list(agreeing_features(tier))
        values = np.array([tier.own(tier.alphabet.inventory.values(f)) for f in self._features])
        values = values.reshape(-1, 1, self._members.shape[1])
        self._plus, self._minus = self._members * (values > 0), self._members * (values < 0)
        # One class named twice is read once.
        costs = self._costs[:, None] + self._costs * ~np.eye(len(self._costs), dtype=bool)
        unusual = [standard_name(feature) not in _OFTEN_AGREED for feature in self._features]
        order = (np.arange(len(values)) / 1000 + unusual).astype(np.float32)[:, None, None]
        self.costs = costs + order + self._base + np.float32(constants.RELATION_COST)

    def sums(self, table: Sums) -> Sums:
        plus, minus = self._plus, self._minus
        return np.asarray(plus @ table @ minus.swapaxes(1, 2) + minus @ table @ plus.swapaxes(1, 2))

    def ceiling(self, observed: Sums) -> Sums:
        """Disagreement is rare only beside agreement: the four pairings must be unevenly shared.

        Where chance would give mostly one of the two orders, that one is better stated alone.
        """
        sides = self._plus, self._minus
        firsts = [side @ observed for side in sides]
        table = np.array([[first @ side.swapaxes(1, 2) for side in sides] for first in firsts])
        one, other = table.sum(axis=1) * table.sum(axis=0)[::-1] / (table.sum(axis=(0, 1)) + 1e-9)
        even = np.minimum(one, other) >= constants.LEAST_HALF * (one + other)
        return np.asarray((one + other) * even)

    def window(self, place: int) -> Window:
        feature, *classes = self._at(place)
        first, second = self._rows[classes].tolist()
        return self.anchor.window(first, second, self._features[feature])


def agreeing_features(tier: Projection) -> Iterator[str]:
    """Those that have both values on a tier. Of several that divide it alike, the first."""
    inventory, seen = tier.alphabet.inventory, set()
    for feature in inventory.features:
        values = tier.own(inventory.values(feature))
        split = values.max() > 0 > values.min()
        if split and standard_name(feature) not in _NEVER_AGREED and tuple(values) not in seen:
            seen |= {tuple(values), tuple(-values)}
            yield feature


def relations(tier: Projection) -> list[Shape]:
    """Agreement and identity, wherever they are looked for on a tier."""
    anywhere, rows = Anchor.ANYWHERE, cheap(tier, constants.DEAREST_RELATED)
    shapes: list[Shape] = [
        Disagreements(tier, anywhere, rows),
        Copies(tier, anywhere, _with_at_least(3, tier, rows)),
    ]
    if not tier.name:
        shapes.append(Disagreements(tier, Anchor.END, rows))
    elif np.array_equal(tier.members, tier.alphabet.inventory._consonants):
        rows = cheap(tier, constants.DEAREST_BANNED)
        shapes.append(Copies(tier, Anchor.START, _with_at_least(3, tier, rows)))
        shapes.append(Copies(tier, anywhere, _with_at_least(2, tier, rows), OTHER))
    return [shape for shape in shapes if shape.costs.size]


def _with_at_least(segments: int, tier: Projection, rows: Ints) -> Ints:
    """The classes that have so many segments, of which none is a copy of another."""
    kinds = tier.kinds[:, None] == np.unique(tier.kinds)
    return np.asarray(rows[(tier.classes.members[rows] @ kinds).sum(axis=1) >= segments])
