"""Rejection sampling, until there are enough words.

Words are drawn in rounds and tested. When few pass, the proposal distribution is conditioned on the
tightest test; or, if that is a score, it is tilted by the cross-entropy method; or the next, wider
proposal is tried. Effort is counted in draws, never in seconds, so a seed always gives the same
outcome.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from phonotax.analysis.generation.conditions import Condition
from phonotax.analysis.generation.distribution import WordDistribution
from phonotax.analysis.generation.proposals import NgramSampler, Proposal, Proposals
from phonotax.arrays import Bools, Floats, Progress
from phonotax.errors import Message, Option, PhonotaxError, counted
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.pronouncing import stressless

_SMALLEST_ROUND, _TILTING_ROUND, _LARGEST_ROUND = 200, 2_000, 10_000
# Below this share of passing words, something is changed; below the next, the proposal is given up.
_LOW_RATE, _LEAST_RATE = 0.05, 0.001
_FIRST_GUESS = 0.7
_TILTING_STEPS, _ELITE_SHARE, _FEWEST_GRADED = 12, 0.1, 50


@dataclass(frozen=True)
class _Round:
    drawn: int
    passed: Lexicon
    # The share of the words that it was tried on which passed each condition. None is "new".
    rates: dict[Condition | None, float]
    # The words that reached the graded conditions, and how far each was from passing them all.
    graded: Lexicon
    misses: Floats

    @property
    def rate(self) -> float:
        return len(self.passed) / self.drawn

    def is_too_slow(self, needed: int) -> bool:
        """Whether it would take too many more rounds like this one."""
        return len(self.passed) * (10 if self.rate < _LEAST_RATE else 200) < needed


class RejectionSampler:
    """Distinct new words that meet `conditions`, and are not among the stressless forms `taken`."""

    _proposal: Proposal
    _conditioned_on: list[Condition]
    _steps: int
    _rate: float

    def __init__(
        self,
        proposals: Proposals,
        conditions: Sequence[Condition],
        rng: np.random.Generator,
        *,
        slots: Bools | None = None,
        taken: set[str] | None = None,
        repeats: bool = False,
    ) -> None:
        self._proposals, self._conditions, self._rng = proposals, conditions, rng
        self._slots, self._repeats = slots, repeats
        self._default_conditions = proposals.request.scorers.main.default_conditions
        self._asked = [each for each in conditions if each not in self._default_conditions]
        self._taken: set[str] = set() if taken is None else taken
        self._given: set[str] = set()
        self._proposal_number = 0
        self._start(proposals.first)

    def take(self, wanted: int, least: int, progress: Progress | None = None) -> Lexicon:
        """`wanted` words if they come easily, and at any rate `least`."""
        inventory, parts, found = self._proposals.request.scorers.inventory, [], 0
        while found < wanted:
            size = int(
                np.clip(1.2 * (wanted - found) / self._rate, _SMALLEST_ROUND, _LARGEST_ROUND)
            )
            tried = self._round(size)
            parts.append(tried.passed.take(np.arange(min(len(tried.passed), wanted - found))))
            found += len(parts[-1])
            self._given.update(() if self._repeats else stressless(parts[-1]))
            self._rate = max(tried.rate, 1 / size)
            if progress:
                progress("Drawing words", found, wanted)
            if tried.rate >= _LOW_RATE or found == wanted:
                continue
            if self._condition(tried) or self._tilt(tried):
                self._rate = max(self._rate, (wanted - found) / _TILTING_ROUND)
            elif found >= least:
                break
            elif size == _LARGEST_ROUND and tried.is_too_slow(least - found) and not self._widen():
                raise too_tight(tried.rates, self._asked, Lexicon.joined(inventory, parts), least)
        return Lexicon.joined(inventory, parts)

    def _round(self, size: int) -> _Round:
        words = self._proposal.draw(size, self._rng, self._slots)
        plain = [each for each in self._conditions if each.miss is None]
        passes = np.array([each.holds(words) for each in plain], dtype=bool).reshape(-1, size)
        rates: dict[Condition | None, float] = dict(zip(plain, passes.mean(axis=1), strict=True))
        words = words.take(np.flatnonzero(passes.all(axis=0)))
        if len(words) and not self._repeats:
            fresh = self._fresh(words)
            words, rates[None] = words.take(fresh), float(fresh.mean())
        misses = np.zeros(len(words))
        for each in self._conditions:
            if each.miss and len(words):
                miss = np.maximum(each.miss(words), 0)
                rates[each] = float((miss == 0).mean())
                misses += miss / (np.median(miss[miss > 0]).clip(max=1e9) if miss.any() else 1)
        return _Round(size, words.take(misses == 0), rates, words, misses)

    def _fresh(self, words: Lexicon) -> Bools:
        forms, first = stressless(words).to_list(), np.zeros(len(words), dtype=bool)
        places = dict(zip(reversed(forms), reversed(range(len(forms))), strict=True))
        first[[at for f, at in places.items() if f not in self._given and f not in self._taken]] = 1
        return first & self._proposals.request.is_new(words)

    def _condition(self, tried: _Round) -> bool:
        """Conditions the proposal on the tightest test that has a machine, and room for it."""
        loose = [c for c in self._conditions if c.acceptors and c not in self._conditioned_on]
        for condition in sorted(loose, key=lambda each: tried.rates[each]):
            if tried.rates[condition] > 0.9 or isinstance(self._proposal, NgramSampler):
                break
            self._conditioned_on.append(condition)
            proposal = _given(self._proposal, condition)
            if proposal is None and not self._proposals.exact:
                proposal = _given(self._proposal.without_tiers(), condition)
            if proposal is not None and proposal.is_empty:
                raise impossible(
                    condition, [*self._asked, *self._conditioned_on], self._default_conditions
                )
            if proposal is not None:
                self._proposal = proposal
                return True
        return False

    def _tilt(self, tried: _Round) -> bool:
        """Tilts the proposal toward the words that came nearest to the graded conditions."""
        if self._proposals.exact or isinstance(self._proposal, NgramSampler):
            return False
        few = len(tried.graded) < _FEWEST_GRADED
        if few or self._steps == _TILTING_STEPS or (tried.misses == 0).mean() > _ELITE_SHARE:
            return False
        best = np.argsort(tried.misses, kind="stable")[: int(_ELITE_SHARE * len(tried.misses))]
        self._proposal = self._proposal.towards(tried.graded.take(best), tried.graded)
        self._steps += 1
        return True

    def _widen(self) -> bool:
        proposal = self._proposals.get(self._proposal_number + 1)
        if proposal is not None:
            self._proposal_number += 1
            self._start(proposal)
        return proposal is not None

    def _start(self, proposal: Proposal) -> None:
        if isinstance(proposal, WordDistribution) and proposal.is_empty:
            raise impossible(self._proposals.request.on_form[-1], (), self._default_conditions)
        self._proposal, self._conditioned_on, self._steps, self._rate = (
            proposal,
            [],
            0,
            1.0 if self._repeats else _FIRST_GUESS,
        )


def _given(proposal: WordDistribution, condition: Condition) -> WordDistribution | None:
    for acceptor in condition.acceptors:
        if (narrower := proposal.given(acceptor)) is None:
            return None
        proposal = narrower
    return proposal


class Shortfall(PhonotaxError):
    """Too few words meet the conditions. `words` are those that were found, if any."""

    def __init__(self, why: str, words: Lexicon | None = None, wanted: int = 0) -> None:
        found = "" if words is None else f"Found {len(words):,} of {counted(wanted, 'word')}. "
        super().__init__(found, why)
        self.why, self.words = why, words


def impossible(
    last: Condition, others: Sequence[Condition], default_conditions: Sequence[Condition]
) -> Shortfall:
    """No string at all meets `last` together with the `others`."""
    involved = [each for each in dict.fromkeys([*others, last]) if each.miss is None]
    names = " and also ".join(each.name for each in involved)
    advice = f"Loosen {'one of these conditions' if len(involved) > 1 else 'that condition'}."
    if own := [each.name for each in involved if each in default_conditions]:
        advice = Message(
            f"Good words {' and '.join(own)}. Ask for something else, or use ", Option("exact"), "."
        )
    return Shortfall(Message(f"No word of this model can {names}. ", advice))


def too_tight(
    rates: Mapping[Condition | None, float], asked: Sequence[Condition], found: Lexicon, wanted: int
) -> Shortfall:
    """`rates` has the share of words that met each condition; that of None is for being new."""
    tightest = min(rates, key=rates.__getitem__)
    others = " and ".join(each.name for each in asked if each is not tightest)
    if tightest is None:
        why = (
            f"There are hardly any more new words{f' that {others}' if others else ''}: the rest "
            "are real words or repeats. Ask for fewer, or allow more."
        )
    else:
        among = f", among those that {others}" if others else ""
        why = f"Hardly any words {tightest.name}{among}. Loosen that condition."
    return Shortfall(why, found, wanted)
