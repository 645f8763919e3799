"""Which tiers to search for tendencies, and in which round."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from phonotax.arrays import Floats
from phonotax.automata.windows import trigram_counts
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.gaps import Survey, TierGaps
from phonotax.learning.maxent.projection import Projection, Window
from phonotax.learning.maxent.selection import gain
from phonotax.learning.maxent.shapes import Anchor, Disagreements, Shape, TwoSlots, cheap, relations
from phonotax.learning.maxent.shortlist import Shortlist
from phonotax.learning.search.slots import ANY
from phonotax.phonology.lexicon import Lexicon


@dataclass(eq=False)
class CandidateTier:
    """A tier under search."""

    tier: Projection
    observed: Floats
    found: bool  # by the learner, rather than given
    shapes: list[Shape]  # of agreement and identity
    # The value of its best window when last searched. It is skipped until that could win a round.
    last_value: float = np.inf
    taken: set[Window] = field(default_factory=set)


class TierSearch:
    """The segments first, and then the tiers."""

    def __init__(
        self,
        words: Lexicon,
        tiers: Sequence[Projection],
        given: Collection[Projection],
        *,
        related: bool,
    ) -> None:
        self.all = [
            CandidateTier(
                tier,
                trigram_counts(words, tier.visible),
                found=bool(tier.name) and tier not in given,
                shapes=relations(tier) if related else [],
            )
            for tier in tiers
        ]

    def shortlists(
        self, search: Callable[[CandidateTier], Shortlist], used: Collection[CandidateTier]
    ) -> list[tuple[CandidateTier, Shortlist]]:
        """The tiers that were searched and have something to offer, the best first."""
        offers, best = [], -np.inf
        for each in sorted(self.all, key=lambda each: -each.last_value):
            if each.last_value >= best:
                shortlist = search(each)
                each.last_value = max(shortlist.best, 0)
                bar = constants.NEW_TIER_NATS if each.found and each not in used else -np.inf
                if shortlist.best > bar:
                    offers.append((each, shortlist))
                    best = max(best, shortlist.best)
        return sorted(offers, key=lambda offer: -offer[1].best)

    def reset(self) -> None:
        """Has every tier searched again, since old values do not hold under a relaxed rule."""
        for candidate in self.all:
            candidate.last_value = np.inf


def promising_tiers(survey: Survey, used: Collection[Projection]) -> list[Projection]:
    """The major tiers, those `used` by bans, and the few others that depart most from chance."""
    tiers = survey.tiers
    others = [tier for tier in (*tiers.harmonic, *tiers.minor) if tier not in used]
    gains = {tier: _best_gain(survey.gaps[tier], tier in tiers.harmonic) for tier in others}
    best = sorted(others, key=lambda tier: -gains[tier])[: constants.MOST_FOUND_TIERS]
    found = [tier for tier in best if gains[tier] > constants.NEW_TIER_NATS]
    return list(dict.fromkeys([*tiers.major, *used, *found]))


def _best_gain(gaps: TierGaps, harmonic: bool) -> float:
    """Harmony counts for more than another pair, which the larger tiers can mostly express."""
    tier, anywhere = gaps.tier, Anchor.ANYWHERE
    shapes: dict[Shape, float] = {Disagreements(tier, anywhere, np.array([ANY])): 1}
    if not harmonic:
        pairs = TwoSlots(tier, anywhere, cheap(tier, constants.DEAREST_ON_MINOR), edges=False)
        shapes[pairs] = constants.PAIR_SHARE
    best = 0.0
    for shape, share in shapes.items():
        table = shape.table(gaps.observed)
        expected = np.minimum(gaps.unexplained(shape), shape.ceiling(table))
        best = max(best, share * float(gain(shape.sums(table), expected).max(initial=0)))
    return best
