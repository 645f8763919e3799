"""The tiers under search, and which of them to search in a round."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.learning.maxent.catalogue import Tier
from phonotax.learning.maxent.pool import Pool
from phonotax.learning.maxent.tiers import Forecast, Scout
from phonotax.learning.maxent.weights import Evidence
from phonotax.learning.search.bound import Triple

MAX_FOUND_TIERS = 4
NEW_TIER_LEAD = 1.5  # how far a scouted tier's first constraint must outdo every other
NEW_TIER_NATS = 8  # and what it must be worth: among dozens of tiers, chance offers a few nats
_SCOUTED_AT_ONCE = 2


@dataclass(eq=False)
class Source:
    """A tier under search."""

    tier: Tier
    observed: Floats
    found: bool  # by the learner, rather than given
    handicap: float = 1.0
    # The value of its best window when last searched. It rests until that could win a round.
    promise: float = np.inf
    taken: set[Triple] = field(default_factory=set)


class Sources:
    """The segments, the given tiers and, if asked for, the vowels and what the scout suggests."""

    def __init__(self, evidence: Evidence, tiers: Sequence[Tier], *, find_tiers: bool) -> None:
        self._evidence, self._scout, self._scouted_at = evidence, None, np.inf
        self._known: set[bytes] = set()
        self.all: list[Source] = []
        for tier in tiers:
            self._add(tier, found=False)
        if find_tiers:
            alphabet = tiers[0].alphabet
            self._scout = Scout(
                evidence, tiers[0].classes, alphabet.inventory.vowels[alphabet.included]
            )
            if (vowels := alphabet.visible(alphabet.inventory.vowels))[:-1].any():
                self._add(tiers[0].subtier(vowels), found=True)

    def _add(
        self, tier: Tier, *, found: bool, handicap: float = 1, promise: float = np.inf
    ) -> None:
        if (key := tier.visible.tobytes()) not in self._known:
            self._known.add(key)
            observed = self._evidence.words.trigrams(tier.visible)
            self.all.append(Source(tier, observed, found, handicap, promise))

    def contenders(
        self, search: Callable[[Source], Pool], forecast: Forecast, used: Collection[Source]
    ) -> list[tuple[Source, Pool]]:
        """The tiers that were searched and have something to offer, the best first."""
        pools = {self.all[0]: search(self.all[0])}
        best = pools[self.all[0]].best
        self._scout_if_due(best, forecast, used)
        # A new tier has to outdo what the others offer now, which may be more than they promised.
        challenged = any(
            each.handicap > 1 and each.promise >= each.handicap * best for each in self.all
        )
        for source in sorted(self.all[1:], key=lambda each: (each.handicap, -each.promise)):
            if source.promise >= source.handicap * best or (challenged and source.handicap == 1):
                pool = search(source)
                source.promise = max(pool.best, 0) if source.found else np.inf
                if pool.best >= NEW_TIER_NATS or source in used or not source.found:
                    pools[source], best = pool, max(best, pool.best / source.handicap)
        offers = [(source, pool) for source, pool in pools.items() if pool.best > -np.inf]
        return sorted(offers, key=lambda offer: -offer[1].best / offer[0].handicap)

    def wake(self) -> None:
        """Forgets what the tiers promised, when values are about to change their meaning."""
        for source in self.all:
            source.promise = np.inf
        self._scouted_at = np.inf

    def _scout_if_due(self, best: float, forecast: Forecast, used: Collection[Source]) -> None:
        """Scouts whenever the best gain on the segments has halved."""
        if self._scout is None or best >= self._scouted_at / 2:
            return
        self._scouted_at = best
        for idle in [each for each in self.all if each.handicap > 1 and each not in used]:
            self.all.remove(idle)
            self._known.remove(idle.tier.visible.tobytes())
        room = min(_SCOUTED_AT_ONCE, MAX_FOUND_TIERS - sum(each.found for each in self.all))
        if room > 0:
            for promise, visible in self._new(self._scout.ranked(forecast))[:room]:
                tier = self.all[0].tier.subtier(visible)
                self._add(tier, found=True, handicap=NEW_TIER_LEAD, promise=promise)

    def _new(self, ranked: list[tuple[float, Bools]]) -> list[tuple[float, Bools]]:
        return [each for each in ranked if each[1].tobytes() not in self._known]
