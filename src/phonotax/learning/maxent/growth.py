"""One round of learning: search the tiers, drop what no longer pays, add, and refit."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from phonotax.arrays import Floats
from phonotax.learning.maxent.machines import Machine
from phonotax.learning.maxent.pool import Pick, Pool
from phonotax.learning.maxent.selection import Criterion
from phonotax.learning.maxent.sources import Source, Sources
from phonotax.learning.maxent.terms import Term, Terms, fits_in_memory
from phonotax.learning.maxent.tiers import Forecast, work
from phonotax.learning.maxent.weights import Evidence, Fit, optimise, pruned

BATCH_GROWTH = 0.25
_SMALLEST_BATCH = 6
# Multiplications in a forward pass that constraints on found and on given tiers may lead to.
_FOUND_WORK, _GIVEN_WORK = 1e8, 6e8
_FREE_STATES = 12


@dataclass(frozen=True)
class Origin:
    """Where a learned constraint came from, and the counts that it was chosen on."""

    source: Source
    pick: Pick


class Growth:
    """A grammar being learned. Stated constraints stay in it whatever their weight."""

    def __init__(
        self,
        fit: Fit,
        evidence: Evidence,
        sources: Sources,
        criterion: Criterion,
        sigma: float,
        rng: np.random.Generator,
    ) -> None:
        self.fit, self.evidence, self.sources, self.criterion = fit, evidence, sources, criterion
        self._sigma, self._rng = sigma, rng
        self.origins: dict[Term, Origin] = {}
        self.sampled = False  # whether any shortlist came from a sample
        self.crowded = False  # whether a given tier's constraint was refused for its states

    @property
    def learned(self) -> int:
        """How many learned constraints have some weight."""
        weighted = zip(self.fit.terms.terms, self.fit.weights > 0, strict=True)
        return sum(term in self.origins for term, active in weighted if active)

    def sources_of(self, fit: Fit) -> set[Source]:
        return {self.origins[term].source for term in fit.terms.terms if term in self.origins}

    def advance(self, limit: int) -> bool:
        """Improves the grammar within `limit` learned constraints; False if nothing does."""
        forecast = Forecast(self.fit, self.evidence, self._rng)
        search = partial(self._search, forecast)
        if not self.origins:
            self.criterion.calibrate(lambda: search(self.sources.all[0]).best)
        while True:
            contenders = self.sources.contenders(search, forecast, self.sources_of(self.fit))
            for rank, (source, pool) in enumerate(contenders):
                terms, weights = self._survivors(pool.best)
                if (room := limit - sum(term in self.origins for term in terms)) <= 0:
                    return False
                rival = contenders[rank + 1][1].best if rank + 1 < len(contenders) else 0.0
                if added := self._additions(source, pool, terms, room, rival):
                    self._refit(terms, weights, added, self.criterion.tolerance(pool.best))
                    self.sampled |= forecast.is_sampled(source.tier.visible)
                    return True
                source.promise = pool.best / 2
            if not self.criterion.relax():
                return False
            self.sources.wake()

    def polish(self, tolerance: float) -> Fit:
        fit = self.fit
        self.fit = optimise(fit.terms, fit.weights, self.evidence, self._sigma, tolerance)[0]
        return self.fit

    def _search(self, forecast: Forecast, source: Source) -> Pool:
        tier = source.tier
        expected = forecast.trigrams(tier.visible)
        wanted = self.criterion.wanted(source.taken, single_slots=not tier.name)
        return Pool(source.observed, expected, self.criterion.priced(tier.classes), wanted)

    def _survivors(self, best: float) -> tuple[list[Term], Floats]:
        """Trading weak constraints for better ones ends once half of all picks have been lost."""
        fit = self.fit
        learned = np.array([term in self.origins for term in fit.terms.terms], dtype=np.bool_)
        trading = len(self.origins) < 2 * learned.sum() + 10
        bar = self.criterion.worth_keeping(best) if trading else 0.0
        kept, weights = pruned(fit, self.evidence, self._sigma, learned, bar)
        return [term for term, keep in zip(fit.terms.terms, kept, strict=True) if keep], weights

    def _additions(
        self, source: Source, pool: Pool, terms: list[Term], room: int, rival: float
    ) -> list[Term]:
        added: list[Term] = []
        symbols = self.fit.terms.symbols
        machine = Terms(terms if source.tier.name else [], symbols).machine

        def accept(pick: Pick) -> bool:
            nonlocal machine
            term = source.tier.term(pick.window)
            if isinstance(term.counter, Machine):
                states = machine.states_with(term.counter)
                # Every later pass pays for new states, so a found tier has to earn them.
                if source.found and not self.criterion.outweighs(
                    pick.value, rival, states / len(machine)
                ):
                    return False
                if states > max(len(machine), _FREE_STATES) and not self._affordable(
                    states, source
                ):
                    source.taken.add(pick.window)
                    self.crowded |= not source.found
                    return False
                machine = machine * term.counter
            source.taken.add(pick.window)
            self.origins[term] = Origin(source, pick)
            added.append(term)
            return True

        most = min(room, max(_SMALLEST_BATCH, int(BATCH_GROWTH * len(terms))))
        pool.offer(most, self._sigma, accept)
        return added

    def _affordable(self, states: int, source: Source) -> bool:
        size = self.fit.terms.symbols, states, len(self.evidence.words.length_counts)
        return fits_in_memory(*size) and work(*size) <= (
            _FOUND_WORK if source.found else _GIVEN_WORK
        )

    def _refit(
        self, kept: list[Term], weights: Floats, added: list[Term], tolerance: float
    ) -> None:
        picks = [self.origins[term].pick for term in added]
        terms = Terms([*kept, *added], self.fit.terms.symbols)
        start = np.append(weights, [pick.weight for pick in picks])
        self.fit = optimise(terms, start, self.evidence, self._sigma, tolerance)[0]
        self.origins[added[0]].source.handicap = 1
        self.criterion.picked(picks[-1].observed, picks[-1].expected)
