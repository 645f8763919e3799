"""One round of learning: search the tiers, drop weak constraints, add, and refit."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from phonotax.arrays import Floats
from phonotax.automata.machines import Machine
from phonotax.automata.terms import Term, Terms
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.expected import ExpectedTrigrams
from phonotax.learning.maxent.prior import WeightPrior
from phonotax.learning.maxent.selection import SelectionRule
from phonotax.learning.maxent.shortlist import Pick, Shortlist
from phonotax.learning.maxent.states import affordable
from phonotax.learning.maxent.tiers import CandidateTier, TierSearch
from phonotax.learning.maxent.weights import LexiconCounts, WeightedTerms, optimise, pruned


@dataclass(frozen=True)
class Origin:
    """Where a learned constraint came from, and the counts that it was chosen on."""

    candidate: CandidateTier
    pick: Pick


class Growth:
    """A grammar being learned. Stated constraints stay in it whatever their weight."""

    def __init__(
        self,
        fit: WeightedTerms,
        evidence: LexiconCounts,
        tiers: TierSearch,
        rule: SelectionRule,
        prior: WeightPrior,
        rng: np.random.Generator,
    ) -> None:
        self.fit, self.evidence, self.tiers, self.rule = fit, evidence, tiers, rule
        self._prior, self._rng = prior, rng
        self.origins: dict[Term, Origin] = {}
        self._best = np.inf  # the value of the last round's best constraint
        self.sampled = False  # whether any shortlist came from a sample
        self.crowded = False  # whether a given tier's constraint was refused for its states

    @property
    def learned(self) -> int:
        """How many learned constraints have some weight, the bans among them."""
        weighted = zip(self.fit.terms.terms, self.fit.weights > 0, strict=True)
        return len(self._prior.bans) + sum(t in self.origins for t, active in weighted if active)

    def tiers_of(self, fit: WeightedTerms) -> set[CandidateTier]:
        return {self.origins[term].candidate for term in fit.terms.terms if term in self.origins}

    def advance(self, limit: int) -> bool:
        """Improves the grammar within `limit` learned constraints; False if nothing does."""
        expected = ExpectedTrigrams(self.fit, self.evidence, self._rng, self._best)
        search = partial(self._search, expected)
        if not self.origins:
            self.rule.calibrate(lambda: search(self.tiers.all[0]).best)
        while True:
            offers = self.tiers.shortlists(search, self.tiers_of(self.fit), self.rule.share)
            if offers:
                sure = max((found.best for each, found in offers if not each.found), default=0.0)
                terms, weights = self._without_weak(sure)
                if (room := limit - len(self._prior.bans) - len(self.origins.keys() & terms)) <= 0:
                    return False
                if added := self._additions(offers, terms, room, sure):
                    picks = [self.origins[term] for term in added]
                    self._best = picks[0].pick.value
                    self._add_and_refit(terms, weights, added, self.rule.tolerance(self._best))
                    self.sampled |= any(
                        expected.is_sampled(o.candidate.tier.visible) for o in picks
                    )
                    return True
            if not self.rule.relax():
                return False
            self.tiers.reset()

    def refit(self, tolerance: float) -> WeightedTerms:
        fit = self.fit
        self.fit = optimise(fit.terms, fit.weights, self.evidence, self._prior, tolerance)[0]
        return self.fit

    def _search(self, expected: ExpectedTrigrams, candidate: CandidateTier) -> Shortlist:
        tier = candidate.tier
        taken = [window.classes for window in candidate.taken if not window.relation]
        wanted = self.rule.wanted(taken, single_slots=not (tier.name or self._prior.background))
        counts = candidate.observed, expected.trigrams(tier.visible)
        return Shortlist(
            tier,
            counts,
            candidate.shapes,
            self.rule,
            wanted,
            candidate.taken,
            triples=candidate.triples,
        )

    def _without_weak(self, best: float) -> tuple[list[Term], Floats]:
        """Trading weak constraints for better ones ends once half of all picks have been lost."""
        fit = self.fit
        learned = np.array([term in self.origins for term in fit.terms.terms], dtype=np.bool_)
        trading = len(self.origins) < 2 * learned.sum() + 10
        threshold = self.rule.worth_keeping(best) if trading else 0.0
        kept, weights = pruned(fit, self.evidence, self._prior, learned, threshold)
        return [term for term, keep in zip(fit.terms.terms, kept, strict=True) if keep], weights

    def _additions(
        self,
        offers: list[tuple[CandidateTier, Shortlist]],
        terms: list[Term],
        room: int,
        rival: float,
    ) -> list[Term]:
        """From the best tier that has something to add, and from others that come near it."""
        added: list[Term] = []
        texts = {term.text for term in terms}
        machine = Terms(terms, self.fit.terms.symbols).machine

        def accept(candidate: CandidateTier, pick: Pick) -> bool:
            nonlocal machine
            if pick.window in candidate.taken:
                return False
            if (term := candidate.terms.get(pick.window)) is None:
                term = candidate.terms[pick.window] = candidate.tier.term(pick.window)
            if isinstance(term.counter, Machine):
                arcs = machine.arcs_with(term.counter)
                # New states slow every later pass, so a found tier must gain in proportion.
                growth = len(arcs) / len(machine)
                if candidate.found and not self.rule.outweighs(pick.value, rival, growth):
                    return False
                crowding = candidate.yields and growth > 1 and len(arcs) > constants.YIELDED_STATES
                words = self.evidence.words
                if crowding or not affordable(machine, arcs, words, given=not candidate.found):
                    candidate.taken.add(pick.window)
                    self.crowded |= not candidate.found
                    return False
            candidate.taken.add(pick.window)
            if term.text in texts:
                return False
            machine = machine * term.counter if isinstance(term.counter, Machine) else machine
            self.origins[term] = Origin(candidate, pick)
            added.append(term)
            return True

        most = min(room, max(constants.SMALLEST_BATCH, int(constants.BATCH_GROWTH * self.learned)))
        for candidate, shortlist in offers:
            before = len(added)
            bar = self.rule.share * self.origins[added[0]].pick.value if added else -np.inf
            shortlist.offer(most - before, bar, self._prior.sigma, partial(accept, candidate))
            if len(added) == before and candidate.tier.name and shortlist.best >= bar:
                candidate.last_value = shortlist.best / constants.REFUSED_DELAY
        return added

    def _add_and_refit(
        self, kept: list[Term], weights: Floats, added: list[Term], tolerance: float
    ) -> None:
        picks = [self.origins[term].pick for term in added]
        terms = Terms([*kept, *added], self.fit.terms.symbols)
        start = np.append(weights, [pick.weight for pick in picks])
        self.fit = optimise(terms, start, self.evidence, self._prior, tolerance)[0]
        self.rule.picked(picks[-1].observed, picks[-1].expected)
