"""The constraints that may become bans, and what each is worth."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from phonotax.arrays import Bools, Ints
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.constants import Exceptions
from phonotax.learning.maxent.gaps import Ban, TierGaps
from phonotax.learning.maxent.projection import Projection
from phonotax.learning.maxent.shapes import (
    Anchor,
    Copies,
    Disagreements,
    Shape,
    ThreeSlots,
    TwoSlots,
    cheap,
    relations,
)
from phonotax.learning.maxent.tiers_tried import TriedTiers
from phonotax.learning.search.climb import Sums
from phonotax.learning.search.slots import ANY


class BanCandidates:
    """The constraints of one shape on one tier, and the best of them."""

    def __init__(
        self, shape: Shape, exceptions: Exceptions, gaps: TierGaps, total: float, tier_cost: float
    ) -> None:
        self.shape, self.gaps, self._exceptions, self._total = shape, gaps, exceptions, total
        table, costs = shape.table(gaps.observed), shape.costs + tier_cost
        self._observed, self._ceiling = shape.sums(table), shape.ceiling(table)
        self._charge = self._charged(self._observed, exceptions)
        self._least = constants.LEAST_BAN + constants.LEAST_BAN_PER_FEATURE * costs
        self._discount = np.exp(-constants.ORDER_DISCOUNT * costs)
        self.value, self.fresh = np.inf, False

    def _charged(self, observed: Sums, exceptions: Exceptions) -> Sums:
        most = max(exceptions.share * self._total, constants.FREE_EXCEPTIONS)
        return np.where(observed > most, np.inf, observed / np.float32(exceptions.ratio))

    def _expected(self) -> Sums:
        expected = self.gaps.expected(self.shape, skeletal=self._exceptions is constants.SKELETAL)
        return np.minimum(expected, self._ceiling)

    def rate(self) -> None:
        worth = self._expected() - self._charge
        values = np.where(worth >= self._least, worth, 0) * self._discount
        self._place, self.fresh = int(values.argmax()), True
        self.value = float(values.flat[self._place]) - constants.LEAST_BAN_SHARE * self._total

    def take(self) -> Ban:
        """The best one, widened if a class that is not much dearer covers more.

        A wider one may have more exceptions, if no one sequence among them is common. Else a law
        would come out in pieces, cut around whichever exceptions these words happen to have.
        """
        wider, exceptions = self.shape.wider(self._place), self._exceptions
        wider = wider[np.isfinite(self._least.flat[wider])]
        charge = self._charge.flat[wider]
        if exceptions is constants.PLAIN:
            common = self.shape.table(self.gaps.observed) > constants.COMMON_SHARE * self._total
            scattered = self.shape.sums(common.astype(np.float32)).flat[wider] == 0
            charge[scattered] = self._charged(
                self._observed.flat[wider[scattered]], constants.WIDENED
            )
        expected = self._expected()
        worth = expected.flat[wider] - charge
        worth *= np.exp(-constants.WIDENING_DISCOUNT * self.shape.costs.flat[wider])
        place = int(wider[worth.argmax()])
        self._least.flat[place], self.fresh = np.inf, False
        pattern = self.shape.tier.pattern(self.shape.window(place))
        return Ban(self.shape.tier, pattern, float(expected.flat[place]))


def candidates(gaps: TierGaps, tiers: TriedTiers, total: float) -> Iterator[BanCandidates]:
    """Clusters and stress patterns are about word edges; harmony is not."""
    tier, major = gaps.tier, gaps.tier in tiers.major
    cost = constants.TIER_COSTS[not major] if tier.name else 0.0
    of = partial(BanCandidates, gaps=gaps, total=total, tier_cost=cost)
    whole_tier = tier, Anchor.ANYWHERE, np.array([ANY])
    if tier.name:
        yield of(Disagreements(*whole_tier), constants.HARMONY)
    if tier in tiers.harmonic:
        return
    for shape in relations(tier) if major else [Copies(*whole_tier)]:
        yield of(shape, constants.RELATED if tier.name else constants.PLAIN)
    edges = not tier.name or bool(tier.alphabet.inventory.vowels[tier.members].all())

    def sequences(rows: Ints) -> Iterator[Shape]:
        yield TwoSlots(tier, Anchor.ANYWHERE, rows, edges=edges)
        if major:
            yield TwoSlots(tier, Anchor.START, rows, edges=edges)
        if major and edges:
            yield TwoSlots(tier, Anchor.END, rows, edges=False)
            simple = rows[tier.classes.costs[rows] <= constants.DEAREST_OF_THREE]
            simple = simple if tier.name else simple[~_is_prosodic(tier, simple)]
            yield ThreeSlots(tier, simple[: constants.MOST_OF_THREE])

    rows = cheap(tier, constants.DEAREST_BANNED if major else constants.DEAREST_ON_MINOR)
    yield from (of(shape, constants.PLAIN) for shape in sequences(rows))
    if not tier.name:
        whole = (tier.classes.members[rows, :, None] == gaps.blocks).all(axis=1).any(axis=1)
        skeleton = rows[whole | (rows == ANY)]
        yield from (of(shape, constants.SKELETAL) for shape in sequences(skeleton))


def _is_prosodic(tier: Projection, rows: Ints) -> Bools:
    """Whether each class goes by stress or tone, which on the segments stand in for places."""
    kinds, members = tier.kinds, tier.classes.members[rows]
    return np.asarray((members @ (kinds[:, None] == kinds) & ~members).any(axis=1))
