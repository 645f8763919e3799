"""Which tiers to search in a round, and finding new ones."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.automata.windows import trigram_counts
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.expected import ExpectedTrigrams
from phonotax.learning.maxent.projection import Projection
from phonotax.learning.maxent.selection import gain
from phonotax.learning.maxent.shortlist import Shortlist
from phonotax.learning.maxent.weights import LexiconCounts
from phonotax.learning.search.bound import Triple
from phonotax.learning.search.slots import ANY, EDGE, SlotClasses


@dataclass(eq=False)
class CandidateTier:
    """A tier under search."""

    tier: Projection
    observed: Floats
    found: bool  # by the learner, rather than given
    # The factor by which its best window must outdo those of other tiers.
    required_lead: float = 1.0
    # The value of its best window when last searched. It is skipped until that could win a round.
    last_value: float = np.inf
    taken: set[Triple] = field(default_factory=set)

    def may_beat(self, value: float) -> bool:
        return self.last_value >= self.required_lead * value


class TierSearch:
    """The segments, the given tiers and, if asked for, the vowels and the best-ranked others."""

    def __init__(
        self, evidence: LexiconCounts, tiers: Sequence[Projection], *, find_tiers: bool
    ) -> None:
        self._evidence, self._ranker, self._ranked_at = evidence, None, np.inf
        self._known: set[bytes] = set()
        self.all: list[CandidateTier] = []
        for tier in tiers:
            self._add(tier, found=False)
        if find_tiers:
            alphabet = tiers[0].alphabet
            self._ranker = TierRanker(
                evidence, tiers[0].classes, alphabet.inventory.vowels[alphabet.included]
            )
            if (vowels := alphabet.visible(alphabet.inventory.vowels))[:-1].any():
                self._add(tiers[0].subtier(vowels), found=True)

    def _add(
        self, tier: Projection, *, found: bool, required_lead: float = 1, last_value: float = np.inf
    ) -> None:
        if (key := tier.visible.tobytes()) not in self._known:
            self._known.add(key)
            observed = trigram_counts(self._evidence.words, tier.visible)
            self.all.append(CandidateTier(tier, observed, found, required_lead, last_value))

    def shortlists(
        self,
        search: Callable[[CandidateTier], Shortlist],
        expected: ExpectedTrigrams,
        used: Collection[CandidateTier],
    ) -> list[tuple[CandidateTier, Shortlist]]:
        """The tiers that were searched and have something to offer, the best first."""
        shortlists = {self.all[0]: search(self.all[0])}
        best = shortlists[self.all[0]].best
        self._add_tiers_if_due(best, expected, used)
        # A new tier has to outdo what the others offer now, which may have grown.
        challenged = any(each.required_lead > 1 and each.may_beat(best) for each in self.all)
        for each in sorted(self.all[1:], key=lambda each: (each.required_lead, -each.last_value)):
            if each.may_beat(best) or (challenged and each.required_lead == 1):
                shortlist = search(each)
                each.last_value = max(shortlist.best, 0) if each.found else np.inf
                if shortlist.best >= constants.NEW_TIER_NATS or each in used or not each.found:
                    shortlists[each] = shortlist
                    best = max(best, shortlist.best / each.required_lead)
        offers = [
            (candidate, shortlist)
            for candidate, shortlist in shortlists.items()
            if shortlist.best > -np.inf
        ]
        return sorted(offers, key=lambda offer: -offer[1].best / offer[0].required_lead)

    def reset(self) -> None:
        """Has every tier searched again, since old values do not hold under a relaxed rule."""
        for candidate in self.all:
            candidate.last_value = np.inf
        self._ranked_at = np.inf

    def _add_tiers_if_due(
        self, best: float, expected: ExpectedTrigrams, used: Collection[CandidateTier]
    ) -> None:
        """Ranks new tiers whenever the best gain on the segments has halved."""
        if self._ranker is None or best >= self._ranked_at / 2:
            return
        self._ranked_at = best
        for idle in [each for each in self.all if each.required_lead > 1 and each not in used]:
            self.all.remove(idle)
            self._known.remove(idle.tier.visible.tobytes())
        room = min(
            constants.NEW_TIERS_AT_ONCE,
            constants.MAX_FOUND_TIERS - sum(each.found for each in self.all),
        )
        if room > 0:
            for last_value, visible in self._new(self._ranker.ranked(expected))[:room]:
                tier = self.all[0].tier.subtier(visible)
                self._add(
                    tier, found=True, required_lead=constants.NEW_TIER_LEAD, last_value=last_value
                )

    def _new(self, ranked: list[tuple[float, Bools]]) -> list[tuple[float, Bools]]:
        return [each for each in ranked if each[1].tobytes() not in self._known]


class TierRanker:
    """Ranks possible tiers by the best constraint of two slots on each.

    The candidates are the vowels, the consonants, the simplest natural classes, and,
    after Gouskova and Gallagher (2020), the smallest class that holds X and Y wherever `X [] Y`
    is rarer than expected. The classes most like the best of those are tried too.
    """

    def __init__(self, evidence: LexiconCounts, classes: SlotClasses, vowels: Bools) -> None:
        self._evidence = evidence
        self._classes = classes.members[ANY:][~classes.complement[ANY:]]  # the simplest first
        self._simple = classes.members[EDGE : constants.SIMPLEST_CLASSES]
        by_vowels = np.append(vowels, False), np.append(~vowels, False)
        several = self._classes[self._classes.sum(axis=1) > 1]
        self._always = [*by_vowels, *several[: constants.SIMPLEST_TIERS]]
        self._observed: dict[bytes, Floats] = {}

    def ranked(self, expected: ExpectedTrigrams) -> list[tuple[float, Bools]]:
        """Tiers, edge included, with the best gain on each; the best first."""
        gains: dict[bytes, tuple[float, Bools]] = {}

        def rank(candidates: Iterable[Bools]) -> list[tuple[float, Bools]]:
            for tier in (np.append(row[:-1], True) for row in candidates if row.any()):
                if tier.tobytes() not in gains and not tier.all():
                    gains[tier.tobytes()] = self._best_gain(tier, expected), tier
            return sorted(gains.values(), key=lambda pair: -pair[0])

        leaders = rank([*self._always, *self._suggested(expected)])[: constants.REFINED_TIERS]
        return rank(row for _, tier in leaders for row in self._nearest(tier))

    def _nearest(self, tier: Bools) -> Bools:
        likeness = (self._classes & tier).sum(axis=1) / (self._classes | tier).sum(axis=1)
        return self._classes[np.argsort(-likeness, kind="stable")[: constants.SIMILAR_TIERS]]

    def _suggested(self, expected: ExpectedTrigrams) -> list[Bools]:
        everything = np.ones(self._classes.shape[1], dtype=np.bool_)
        simple = self._classes[: constants.SIMPLEST_CLASSES]
        gains = _pair_gains(
            self._evidence.trigrams[:, :-1].sum(axis=1),
            expected.trigrams(everything)[:, :-1].sum(axis=1),
            simple,
        )
        firsts = np.argsort(-gains.max(axis=1), kind="stable")[: constants.SKIP_PAIRS]
        sizes = self._classes.sum(axis=1)
        suggested = []
        for both in simple[firsts] | simple[gains.argmax(axis=1)[firsts]]:
            holding = np.flatnonzero(self._classes[:, both].all(axis=1))
            if len(holding):
                suggested.append(self._classes[holding[sizes[holding].argmin()]])
        return suggested

    def _best_gain(self, tier: Bools, expected: ExpectedTrigrams) -> float:
        key = tier.tobytes()
        if key not in self._observed:
            self._observed[key] = trigram_counts(self._evidence.words, tier).sum(axis=0)
        sampled = trigram_counts(expected.sample, tier).sum(axis=0)
        return float(_pair_gains(self._observed[key], sampled, self._simple[:, tier]).max())


def _pair_gains(observed: Floats, expected: Floats, classes: Bools) -> Floats:
    members = classes.astype(np.float64)
    return gain(members @ observed @ members.T, members @ expected @ members.T)
