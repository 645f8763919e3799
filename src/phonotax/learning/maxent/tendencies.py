"""The second layer of a grammar: tendencies, added for as long as they help on held-out words."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from phonotax.arrays import Progress
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.growth import Growth
from phonotax.learning.maxent.plan import Checkpoint, LearnedTerms, Plan
from phonotax.learning.maxent.selection import ByAccuracy, ByGain
from phonotax.learning.maxent.tiers import TierSearch, TiersToSearch
from phonotax.learning.maxent.weights import LexiconCounts, optimise
from phonotax.phonology.lexicon import Lexicon


def add_tendencies(
    outcome: LearnedTerms,
    evidence: LexiconCounts,
    tiers: TiersToSearch,
    plan: Plan,
    rng: np.random.Generator,
    progress: Progress,
) -> None:
    split = None
    if plan.limit is None:
        # A pass takes as long as the longest word, so the few longest wait for the final fit.
        words, shares = evidence.words, np.cumsum(evidence.words.length_counts) / evidence.total
        usual = words.lengths <= np.searchsorted(shares, constants.SEARCHED_LENGTHS)
        split = _split(words.take(usual), rng, tokens=plan.tokens)
    training, held_out = split or (evidence, None)
    first, prior = outcome.fit, outcome.prior
    tolerance = constants.FIRST_TOLERANCE
    outcome.fit, *_ = optimise(first.terms, first.weights, training, prior, tolerance)
    search = TierSearch(training.words, tiers, plan.given, related=not plan.by_accuracy)
    rule = ByAccuracy() if plan.by_accuracy else ByGain(persistent=plan.limit is not None)
    growth = Growth(outcome.fit, training, search, rule, prior, rng)
    try:
        if held_out is None:
            _grow_to_limit(growth, plan.limit, outcome, progress)
        else:
            _grow_while_it_generalises(growth, held_out, outcome, progress)
    finally:
        scale = evidence.total / training.total
        outcome.expected_before |= {t: o.pick.expected * scale for t, o in growth.origins.items()}
        outcome.sampled, outcome.crowded = growth.sampled, growth.crowded


def _grow_to_limit(
    growth: Growth, limit: int | None, outcome: LearnedTerms, progress: Progress
) -> None:
    """With no limit, goes on while a constraint gains more than its description costs."""
    while True:
        while growth.advance(limit or constants.MOST_BY_DEFAULT):
            outcome.fit = growth.fit
            outcome.curve.append(_checkpoint(growth, None))
            progress("Learning constraints", growth.learned, limit)
        if limit is None:
            return
        # A constraint that the exact weights leave at zero gives up its place.
        before, outcome.fit = growth.learned, growth.refit(constants.FINAL_TOLERANCE)
        if growth.learned >= before:
            return


def _grow_while_it_generalises(
    growth: Growth, held_out: LexiconCounts, outcome: LearnedTerms, progress: Progress
) -> None:
    last = _checkpoint(growth, held_out)
    outcome.curve.append(last)
    # A large lexicon would support hundreds of slight tendencies, which nobody reads or waits for.
    size = max(1.0, growth.evidence.total / constants.SMALL_LEXICON)
    cost = partial(_penalised_cost, saving=constants.LEAST_SAVING * math.sqrt(size))
    best, waited = cost(last), 0
    while waited < constants.PATIENCE:
        before = growth.fit
        if not growth.advance(constants.MOST_BY_DEFAULT):
            break
        now = _checkpoint(growth, held_out)
        new = growth.tiers_of(growth.fit) - growth.tiers_of(before)
        found = {candidate for candidate in new if candidate.found}
        if found and cost(now) >= cost(last):
            growth.fit = before
            growth.tiers.all = [each for each in growth.tiers.all if each not in found]
            continue
        outcome.curve.append(last := now)
        progress("Learning constraints", growth.learned, None)
        waited += 1
        if cost(now) < best:
            outcome.fit, best, waited = growth.fit, cost(now), 0


def _penalised_cost(checkpoint: Checkpoint, saving: float) -> float:
    """The held-out cost, raised for each constraint."""
    return (checkpoint.held_out or 0.0) * math.exp(saving * checkpoint.constraints)


def _checkpoint(growth: Growth, held_out: LexiconCounts | None) -> Checkpoint:
    fit, log_z = growth.fit, growth.fit.expectation.log_z
    training = -growth.evidence.log_likelihood(fit.terms, fit.weights, log_z)
    training /= growth.evidence.total
    if held_out is None:
        return Checkpoint(growth.learned, training, None)
    if len(held_out.words.length_counts) > len(log_z):
        log_z = fit.terms.distribution(fit.weights).log_z(len(held_out.words.length_counts))
    tested = -held_out.log_likelihood(fit.terms, fit.weights, log_z) / held_out.total
    return Checkpoint(growth.learned, training, tested)


def _split(
    words: Lexicon, rng: np.random.Generator, *, tokens: bool
) -> tuple[LexiconCounts, LexiconCounts] | None:
    """Training and held-out words, unless too few. Only tokens of one form may be parted."""
    total = words.weights.sum()
    small = total < constants.SMALL_LEXICON
    share = constants.SMALL_HELD_OUT_SHARE if small else constants.HELD_OUT_SHARE
    if share * total < constants.FEWEST_HELD_OUT:
        return None
    whole = np.floor(np.minimum(words.weights, 1e15)) * tokens
    held = rng.binomial(whole.astype(np.int64), share).astype(np.float64)
    held += (words.weights - whole) * (rng.random(len(words)) < share)
    if not held.any() or (held == words.weights).all():
        return None
    training, held_out = (
        LexiconCounts(replace(words, weights=part).take(part > 0))
        for part in (words.weights - held, held)
    )
    return training, held_out
