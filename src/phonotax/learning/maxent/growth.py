"""One round of learning: search the tiers, drop what no longer pays, add, and refit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from phonotax.arrays import Floats
from phonotax.learning.maxent.catalogue import Tier
from phonotax.learning.maxent.machines import Machine
from phonotax.learning.maxent.pool import Pick, Pool
from phonotax.learning.maxent.selection import (
    ACCURACY_SCHEDULE,
    Accuracy,
    Gain,
    by_generality,
)
from phonotax.learning.maxent.terms import MAX_BYTES, Term, Terms
from phonotax.learning.maxent.tiers import Forecast, Scout, work
from phonotax.learning.maxent.weights import Evidence, Fit, curvature, optimise
from phonotax.learning.search.bound import Triple, Wanted

CHARGE = 0.5  # nats of gain for each nat of a constraint's description
BATCH_SHARE = 0.5  # a round adds constraints down to this share of its best
DROP_SHARE = 0.3  # and drops those worth less than this share of it
BATCH_GROWTH = 0.25
FIT_SHARE = 0.1
MAX_FOUND_TIERS = 3
_FOUND_WORK, _GIVEN_WORK = 1e8, 6e8
_LEAST_GAIN = 0.01
_TIE_BREAK = 1e-3


@dataclass(eq=False)
class Source:
    """A tier under search."""

    tier: Tier
    observed: Floats
    found: bool = False  # by the learner, rather than given
    promise: float = np.inf  # the value of its best window when last searched
    taken: set[Triple] = field(default_factory=set)


@dataclass(frozen=True)
class Origin:
    """Where a learned constraint came from, and the counts that it was chosen on."""

    source: Source
    pick: Pick


class Growth:
    """A grammar being learned. Stated constraints stay in it whatever their weight."""

    def __init__(
        self,
        evidence: Evidence,
        stated: Terms,
        start: Floats,
        tiers: Sequence[Tier],
        *,
        find_tiers: bool,
        by_accuracy: bool,
        sigma: float,
        rng: np.random.Generator,
    ) -> None:
        """`tiers` starts with the segments themselves."""
        self.evidence, self.sigma, self._rng = evidence, sigma, rng
        self.sources = [Source(tier, evidence.words.trigrams(tier.visible)) for tier in tiers]
        self.origins: dict[Term, Origin] = {}
        self.fit = optimise(stated, start, evidence, sigma, 0.01)[0]
        self.sampled = False
        self.crowded_out = 0
        self.charge = CHARGE
        self._tried = -1
        self._levels = list(ACCURACY_SCHEDULE) if by_accuracy else []
        self._scout = None
        if find_tiers:
            vowels = tiers[0].alphabet.inventory.vowels[tiers[0].alphabet.included]
            self._scout = Scout(evidence, tiers[0].classes, vowels)
        self._scouted_at = np.inf
        self._barred: set[bytes] = set()

    def advance(self, limit: int) -> bool:
        """Improves the grammar within `limit` learned constraints; False if nothing does."""
        forecast = Forecast(self.fit, self.evidence, self._rng)
        while True:
            source, pool = self._best_source(forecast)
            self.sampled |= forecast.sampled
            if pool.best == -np.inf:
                if len(self._levels) <= 1:
                    return False
                self._levels.pop(0)
                for each in self.sources:
                    each.promise = np.inf
                continue
            terms, weights = self._survivors(pool.best)
            room = limit - sum(term in self.origins for term in terms)
            if room <= 0:
                return False
            if added := self._additions(source, pool, terms, room):
                break
            source.promise = -np.inf
        terms += added
        start = np.append(weights, [self.origins[term].pick.weight for term in added])
        tolerance = 0.05 if self._levels else FIT_SHARE * pool.best
        symbols = self.fit.terms.symbols
        self.fit = optimise(Terms(terms, symbols), start, self.evidence, self.sigma, tolerance)[0]
        return True

    @property
    def learned(self) -> int:
        """How many learned constraints have some weight."""
        weighted = zip(self.fit.terms.terms, self.fit.weights > 0, strict=True)
        return sum(term in self.origins for term, active in weighted if active)

    def polish(self, tolerance: float) -> Fit:
        self.fit = optimise(self.fit.terms, self.fit.weights, self.evidence, self.sigma, tolerance)[
            0
        ]
        return self.fit

    def try_harder(self) -> bool:
        """Lowers the charge for complexity to a tie-break; False if that has stopped helping."""
        tried, self._tried = self._tried, len(self.origins)
        if not self.fit.weights.all() and tried != self._tried:
            return True
        self.charge, before = _TIE_BREAK, self.charge
        return before > _TIE_BREAK

    def new_tier(self, before: Fit) -> Source | None:
        """The found tier that got its first constraints since that fit, if any."""
        source = self.origins[self.fit.terms.terms[-1]].source
        known = (self.origins[term].source for term in before.terms.terms if term in self.origins)
        return source if source.found and source not in known else None

    def retract(self, source: Source, fit: Fit) -> None:
        """Goes back to an earlier fit, and searches that tier no more."""
        self.fit = fit
        self.sources.remove(source)
        self._barred.add(source.tier.visible.tobytes())

    def _best_source(self, forecast: Forecast) -> tuple[Source, Pool]:
        """Given tiers are searched each round; found ones when their last result could win."""
        best = self.sources[0], self._search(self.sources[0], forecast, 0)
        self._local = best[1].best
        self._look_for_tiers(forecast)
        for source in sorted(self.sources[1:], key=lambda source: -source.promise):
            if source.promise > (best[1].best if source.found else -np.inf):
                pool = self._search(source, forecast, best[1].best)
                if pool.best > best[1].best:
                    best = source, pool
        return best

    def _search(self, source: Source, forecast: Forecast, rival: float) -> Pool:
        classes, tier = source.tier.classes, source.tier
        wanted = Wanted(Gain(), self.charge, _LEAST_GAIN, BATCH_SHARE, source.taken, not tier.name)
        if self._levels:
            classes = by_generality(classes)
            wanted = replace(wanted, statistic=Accuracy(self._levels[0]), charge=1, share=0.998)
        pool = Pool(source.observed, forecast.trigrams(tier.visible), classes, wanted)
        source.promise = pool.best
        return pool

    def _look_for_tiers(self, forecast: Forecast) -> None:
        """Scouts whenever the gains on the segments have fallen by two thirds."""
        if self._scout is None or self._local >= self._scouted_at / 3:
            return
        self._scouted_at = max(self._local, 0) or -np.inf
        used = {self.origins[t].source for t in self.fit.terms.terms if t in self.origins}
        self.sources = [source for source in self.sources if not source.found or source in used]
        room = MAX_FOUND_TIERS - sum(source.found for source in self.sources)
        known = self._barred | {source.tier.visible.tobytes() for source in self.sources}
        ranked = self._scout.ranked(forecast) if room > 0 else []
        for promise, visible in [each for each in ranked if each[1].tobytes() not in known][:room]:
            tier, observed = (
                self.sources[0].tier.subtier(visible),
                self.evidence.words.trigrams(visible),
            )
            self.sources.append(Source(tier, observed, True, np.inf if self._levels else promise))

    def _survivors(self, best: float) -> tuple[list[Term], Floats]:
        """The constraints still worth keeping, and weights that make up for the others."""
        fit = self.fit
        weights = fit.weights.copy()
        learned = np.array([term in self.origins for term in fit.terms.terms], dtype=np.bool_)
        kept = ~learned | (weights > 0)
        if learned.any() and not self._levels and len(self.origins) < 2 * learned.sum() + 10:
            hessian = curvature(fit, self.evidence.dispersion(fit.terms), self.sigma)
            inverse = np.linalg.inv(hessian[kept][:, kept])
            rows = np.flatnonzero(kept)
            while (open_to_drop := (learned & kept)[rows]).any():
                size = np.minimum(np.abs(weights[rows]), 50)
                worth = (np.expm1(size) - size) / np.maximum(np.diag(inverse), 1e-30)
                least = np.where(open_to_drop, worth, np.inf).argmin()
                if worth[least] >= DROP_SHARE * best:
                    break
                column = inverse[:, least] / inverse[least, least]
                weights[rows] -= column * weights[rows[least]]
                inverse -= np.outer(column, inverse[least])
                kept[rows[least]] = False
        terms = [term for term, keep in zip(fit.terms.terms, kept, strict=True) if keep]
        return terms, np.maximum(weights[kept], 0)

    def _additions(self, source: Source, pool: Pool, terms: list[Term], room: int) -> list[Term]:
        added: list[Term] = []
        machine = Terms(terms, self.fit.terms.symbols).machine if source.tier.name else None

        def accept(pick: Pick) -> bool:
            nonlocal machine
            term = source.tier.term(pick.window)
            if machine and isinstance(term.counter, Machine):
                states = machine.states_with(term.counter)
                if states > len(machine) and not self._affordable(states, source):
                    source.taken.add(pick.window)
                    self.crowded_out += 1
                    return False
                if (
                    source.found
                    and not self._levels
                    and pick.value < self._local * states / len(machine)
                ):
                    return False
                machine = machine * term.counter
            source.taken.add(pick.window)
            self.origins[term] = Origin(source, pick)
            added.append(term)
            return True

        most = min(room, max(6, int(BATCH_GROWTH * len(terms))))
        pool.picks(most, self.sigma, accept)
        return added

    def _affordable(self, states: int, source: Source) -> bool:
        symbols, longest = self.fit.terms.symbols, len(self.evidence.words.length_counts)
        if 16 * symbols**2 * states * (longest + 2) > MAX_BYTES:
            return False
        return states <= 8 or work(symbols, states, longest) <= (
            _FOUND_WORK if source.found else _GIVEN_WORK
        )
