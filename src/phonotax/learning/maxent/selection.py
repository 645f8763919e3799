"""What makes a constraint worth adding: its gain, or the rule of Hayes and Wilson (2008)."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from phonotax.learning.search.climb import Sums
from phonotax.learning.search.slots import OPEN, SlotClasses

Real = TypeVar("Real", bound=np.floating)

ACCURACY_SCHEDULE = (0.001, 0.01, 0.1, 0.2, 0.3)
_Z = 1.96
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
        limit = ratio + _Z * np.sqrt(ratio * (1 - ratio) / (expected + 1e-12))
        return np.where(limit < self.level, np.float32(_ACCURATE), np.float32(-np.inf))

    def slack(self, observed: Sums, expected: Sums) -> Sums:
        return np.asarray(np.maximum(self.level * expected - observed, 0), dtype=np.float32)

    def ceiling(self, slack: Sums) -> Sums:
        """Passing needs level * E - O > 1: the limit adds more than that to O."""
        return np.where(slack > 1, np.float32(_ACCURATE), np.float32(-np.inf))


def by_generality(classes: SlotClasses) -> SlotClasses:
    """With costs that put shorter windows first, and then those that cover more n-grams."""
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
