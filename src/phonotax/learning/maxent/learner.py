"""From words to a fitted grammar: grow it, know when to stop, and fit the final weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from phonotax.arrays import Floats, Progress
from phonotax.automata.terms import Term, Terms
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.growth import Growth
from phonotax.learning.maxent.projection import Projection
from phonotax.learning.maxent.selection import ByAccuracy, ByGain
from phonotax.learning.maxent.tiers import TierSearch
from phonotax.learning.maxent.weights import LexiconCounts, WeightedTerms, evaluate, optimise
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True)
class Plan:
    """`tiers` starts with the segments. With no `limit`, held-out words say when to stop."""

    tiers: Sequence[Projection]
    find_tiers: bool
    limit: int | None
    by_accuracy: bool
    sigma: float
    seed: int


class Checkpoint(NamedTuple):
    constraints: int
    training: float  # nats a word, given its length
    held_out: float | None


@dataclass
class LearnedTerms:
    """The fitted constraints, and how learning went."""

    fit: WeightedTerms
    converged: bool = True
    interrupted: bool = False
    # For each learned constraint, its expected count when it was chosen.
    expected_before: dict[Term, float] = field(default_factory=dict)
    curve: list[Checkpoint] = field(default_factory=list)
    sampled: bool = False
    crowded: bool = False


def learn_terms(
    evidence: LexiconCounts, stated: Terms, start: Floats, plan: Plan, progress: Progress
) -> LearnedTerms:
    """On Ctrl-C, the outcome is the grammar so far."""
    rng = np.random.default_rng(plan.seed)
    split = _split(evidence.words, rng) if plan.limit is None else None
    training, held_out = split or (evidence, None)
    fit = optimise(stated, start, training, plan.sigma, constants.FIRST_TOLERANCE)[0]
    if plan.limit == 0:
        return LearnedTerms(
            *optimise(stated, fit.weights, evidence, plan.sigma, constants.FINAL_TOLERANCE)
        )
    tiers = TierSearch(training, plan.tiers, find_tiers=plan.find_tiers)
    rule = ByAccuracy() if plan.by_accuracy else ByGain(persistent=plan.limit is not None)
    growth = Growth(fit, training, tiers, rule, plan.sigma, rng)
    outcome = LearnedTerms(growth.fit)
    try:
        if held_out is None:
            _grow_to_limit(growth, plan.limit, outcome, progress)
        else:
            _grow_while_it_generalises(growth, held_out, outcome, progress)
        terms, weights = outcome.fit.terms, outcome.fit.weights
        outcome.fit, outcome.converged = optimise(
            terms, weights, evidence, plan.sigma, constants.FINAL_TOLERANCE
        )
    except KeyboardInterrupt:
        outcome.fit = evaluate(outcome.fit.terms, outcome.fit.weights, evidence, plan.sigma)
        outcome.interrupted = True
    scale = evidence.total / training.total
    outcome.expected_before = {t: o.pick.expected * scale for t, o in growth.origins.items()}
    outcome.sampled, outcome.crowded = growth.sampled, growth.crowded
    return outcome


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
    best, waited = _penalised_cost(last), 0
    while waited < constants.PATIENCE:
        before = growth.fit
        if not growth.advance(constants.MOST_BY_DEFAULT):
            break
        now = _checkpoint(growth, held_out)
        new = growth.tiers_of(growth.fit) - growth.tiers_of(before)
        if any(candidate.found for candidate in new) and _penalised_cost(now) >= _penalised_cost(
            last
        ):
            growth.fit = before
            growth.tiers.all.remove(new.pop())
            continue
        outcome.curve.append(last := now)
        progress("Learning constraints", growth.learned, None)
        waited += 1
        if _penalised_cost(now) < best:
            outcome.fit, best, waited = growth.fit, _penalised_cost(now), 0


def _penalised_cost(checkpoint: Checkpoint) -> float:
    """The held-out cost, raised for each constraint."""
    return (checkpoint.held_out or 0.0) * math.exp(constants.LEAST_SAVING * checkpoint.constraints)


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


def _split(words: Lexicon, rng: np.random.Generator) -> tuple[LexiconCounts, LexiconCounts] | None:
    """Training and held-out words, unless too few. A weight of n is n words to draw from."""
    total = words.weights.sum()
    small = total < constants.SMALL_LEXICON
    share = constants.SMALL_HELD_OUT_SHARE if small else constants.HELD_OUT_SHARE
    if share * total < constants.FEWEST_HELD_OUT:
        return None
    whole = np.floor(np.minimum(words.weights, 1e15))
    held = rng.binomial(whole.astype(np.int64), share).astype(np.float64)
    held += (words.weights - whole) * (rng.random(len(words)) < share)
    if not held.any():
        return None
    training, held_out = (
        LexiconCounts(replace(words, weights=part).take(part > 0))
        for part in (words.weights - held, held)
    )
    return training, held_out
