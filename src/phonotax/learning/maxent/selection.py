"""What makes a constraint worth adding: its gain, or the rule of Hayes and Wilson (2008)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from phonotax.learning.maxent import constants
from phonotax.learning.search.bound import Triple, Wanted
from phonotax.learning.search.climb import Sums
from phonotax.learning.search.slots import OPEN, SlotClasses

Real = TypeVar("Real", bound=np.floating)

_ACCURATE = 1000.0  # outweighs every cost of length and generality


def gain(observed: NDArray[Real], expected: NDArray[Real]) -> NDArray[Real]:
    """The rise in log likelihood from one more constraint, if its violations were Poisson."""
    observed = np.minimum(observed, expected)
    nats: NDArray[Real] = observed / (expected + 1e-30)
    nats += 1e-30
    np.log(nats, out=nats)
    nats *= observed
    nats += expected - observed
    return nats


class Gain:
    """Ranks by gain, which is convex and homogeneous, and so never grows by merging cells."""

    def __call__(self, observed: Sums, expected: Sums) -> Sums:
        return gain(observed, expected)

    def slack(self, observed: Sums, expected: Sums) -> Sums:
        """(E - O)² / (E + O): at least the gain, within 6% of it, and free of logarithms."""
        excess = expected - observed
        np.maximum(excess, np.zeros_like(excess), out=excess)
        excess *= excess
        excess /= expected + observed
        return excess

    def ceiling(self, slack: Sums) -> Sums:
        return slack


@dataclass(frozen=True)
class Accuracy:
    """Passes a constraint if an upper confidence limit on its O/E is below a level."""

    level: float

    def __call__(self, observed: Sums, expected: Sums) -> Sums:
        ratio = np.minimum((observed + 0.5) / (expected + 1), 1)
        limit = ratio + constants.CONFIDENCE_Z * np.sqrt(ratio * (1 - ratio) / (expected + 1e-12))
        return np.where(limit < self.level, np.float32(_ACCURATE), np.float32(-np.inf))

    def slack(self, observed: Sums, expected: Sums) -> Sums:
        return np.asarray(np.maximum(self.level * expected - observed, 0), dtype=np.float32)

    def ceiling(self, slack: Sums) -> Sums:
        """Passing needs level * E - O > 1: the limit adds more than that to O."""
        return np.where(slack > 1, np.float32(_ACCURATE), np.float32(-np.inf))


class SelectionRule(ABC):
    """How windows are ranked, and how that changes as a grammar grows."""

    # Among so many of the simplest classes, the search finds the best window of all.
    exhaustive = constants.EXHAUSTIVE_CLASSES
    # A round takes windows that are worth this share of its best.
    share = constants.BATCH_SHARE

    @abstractmethod
    def wanted(self, taken: Collection[Triple], *, single_slots: bool) -> Wanted: ...

    @abstractmethod
    def relax(self) -> bool:
        """Lowers the standard when nothing meets it; False if it can go no lower."""

    @abstractmethod
    def with_costs(self, classes: SlotClasses) -> SlotClasses:
        """The classes, with what each costs in a slot."""

    def calibrate(self, best: Callable[[], float]) -> None:  # noqa: B027
        """Before the first pick; `best` runs a trial search."""

    def picked(self, observed: float, expected: float) -> None:  # noqa: B027
        """After each round, with the counts of its last pick."""

    def tolerance(self, best: float) -> float:
        """How near to their optimum, in nats, the weights must be before the next search."""
        return constants.ACCURACY_TOLERANCE

    def worth_keeping(self, best: float) -> float:
        """The nats that an old constraint must be worth, with a new one of value `best` at hand."""
        return 0.0

    def outweighs(self, value: float, runner_up: float, growth: float) -> bool:
        """Whether a window is worth multiplying the automaton's states by `growth`."""
        return True


class ByGain(SelectionRule):
    """The highest gain, less a penalty for each nat that it takes to state the constraint.

    The penalty keeps pace with the gains, so that a feature which adds under 1% or so is left out
    however large the lexicon. If `persistent`, it is waived once no gain exceeds it.
    """

    def __init__(self, *, persistent: bool) -> None:
        self._persistent = persistent
        self._least = self.penalty = constants.LEAST_PENALTY

    def wanted(self, taken: Collection[Triple], *, single_slots: bool) -> Wanted:
        return Wanted(Gain(), self.penalty, constants.LEAST_VALUE, self.share, taken, single_slots)

    def relax(self) -> bool:
        if self._persistent and self.penalty == self._least:
            self._least = constants.WAIVED_PENALTY
        self.penalty, before = self._least, self.penalty
        return self.penalty < before

    def with_costs(self, classes: SlotClasses) -> SlotClasses:
        costs = constants.SLOT_NATS + constants.FEATURE_NATS * classes.costs
        costs[OPEN] = 0
        return replace(classes, costs=costs)

    def calibrate(self, best: Callable[[], float]) -> None:
        self.penalty = max(self._least, constants.PENALTY_SHARE * best())

    def picked(self, observed: float, expected: float) -> None:
        last = gain(np.array([observed]), np.array([expected]))[0]
        self.penalty = max(self._least, constants.PENALTY_SHARE * float(last))

    def tolerance(self, best: float) -> float:
        return constants.FIT_SHARE * best

    def worth_keeping(self, best: float) -> float:
        return constants.DROP_SHARE * best

    def outweighs(self, value: float, runner_up: float, growth: float) -> bool:
        return bool(value >= constants.BATCH_SHARE * runner_up * growth)


class ByAccuracy(SelectionRule):
    """At each level of O/E in turn, the shortest windows first, and then the most general."""

    exhaustive = constants.EXHAUSTIVE_BY_ACCURACY
    share = 1 - 1.5 / _ACCURATE  # windows of one length, and of similar generality

    def __init__(self) -> None:
        self._levels = list(constants.ACCURACY_SCHEDULE)

    def wanted(self, taken: Collection[Triple], *, single_slots: bool) -> Wanted:
        return Wanted(Accuracy(self._levels[0]), 1, 0, self.share, taken, single_slots)

    def relax(self) -> bool:
        self._levels, before = self._levels[1:] or self._levels, self._levels
        return len(self._levels) < len(before)

    def with_costs(self, classes: SlotClasses) -> SlotClasses:
        """Generality is the number of n-grams covered. Features only break ties."""
        costs = 100 - np.log(np.maximum(classes.members.sum(axis=1), 1)) + 1e-3 * classes.costs
        costs[OPEN] = 0
        return replace(classes, costs=costs)


def first_weight(observed: float, expected: float, sigma: float) -> float:
    """Solves E exp(-w) = O + w / sigma², the optimum if violations were Poisson."""
    weight = 1.0
    for _ in range(6):
        pull = observed + weight / sigma**2
        error = np.log(max(expected, 1e-12) / pull) - weight
        weight = max(weight + error / (1 + 1 / (pull * sigma**2)), 1e-6)
    return float(weight)
