"""From words to a fitted grammar: grow it, know when to stop, and fit the final weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from phonotax.arrays import Floats, Progress
from phonotax.learning.maxent.catalogue import Tier
from phonotax.learning.maxent.growth import Growth
from phonotax.learning.maxent.selection import ByAccuracy, ByGain
from phonotax.learning.maxent.sources import Sources
from phonotax.learning.maxent.terms import Term, Terms
from phonotax.learning.maxent.weights import Evidence, Fit, evaluate, optimise
from phonotax.learning.maxent.windows import Words

MOST_BY_DEFAULT = 500
LEAST_SAVING = 2e-4  # the share of the held-out words' cost that each constraint must save
_PATIENCE = 3
_FEWEST_HELD_OUT = 10
_FINAL_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Plan:
    """`tiers` starts with the segments. With no `limit`, held-out words say when to stop."""

    tiers: Sequence[Tier]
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
class Outcome:
    fit: Fit
    converged: bool = True
    interrupted: bool = False
    # For each learned constraint, its expected count when it was chosen.
    expected_before: dict[Term, float] = field(default_factory=dict)
    curve: list[Checkpoint] = field(default_factory=list)
    sampled: bool = False
    crowded: bool = False


def learn_terms(
    evidence: Evidence, stated: Terms, start: Floats, plan: Plan, progress: Progress
) -> Outcome:
    """On Ctrl-C, the outcome is the grammar so far."""
    rng = np.random.default_rng(plan.seed)
    split = _split(evidence.words, rng) if plan.limit is None else None
    training, held_out = split or (evidence, None)
    fit = optimise(stated, start, training, plan.sigma, 0.01)[0]
    if plan.limit == 0:
        return Outcome(*optimise(stated, fit.weights, evidence, plan.sigma, _FINAL_TOLERANCE))
    sources = Sources(training, plan.tiers, find_tiers=plan.find_tiers)
    criterion = ByAccuracy() if plan.by_accuracy else ByGain(persistent=plan.limit is not None)
    growth = Growth(fit, training, sources, criterion, plan.sigma, rng)
    outcome = Outcome(growth.fit)
    try:
        if held_out is None:
            _grow_to_limit(growth, plan.limit, outcome, progress)
        else:
            _grow_while_it_generalises(growth, held_out, outcome, progress)
        terms, weights = outcome.fit.terms, outcome.fit.weights
        outcome.fit, outcome.converged = optimise(
            terms, weights, evidence, plan.sigma, _FINAL_TOLERANCE
        )
    except KeyboardInterrupt:
        outcome.fit = evaluate(outcome.fit.terms, outcome.fit.weights, evidence, plan.sigma)
        outcome.interrupted = True
    scale = evidence.total / training.total
    outcome.expected_before = {t: o.pick.expected * scale for t, o in growth.origins.items()}
    outcome.sampled, outcome.crowded = growth.sampled, growth.crowded
    return outcome


def _grow_to_limit(growth: Growth, limit: int | None, outcome: Outcome, progress: Progress) -> None:
    """With no limit, goes on while a constraint gains more than its description costs."""
    while True:
        while growth.advance(limit or MOST_BY_DEFAULT):
            outcome.fit = growth.fit
            outcome.curve.append(_checkpoint(growth, None))
            progress("Learning constraints", growth.learned, limit)
        if limit is None:
            return
        # A constraint that the exact weights leave at zero gives up its place.
        before, outcome.fit = growth.learned, growth.polish(_FINAL_TOLERANCE)
        if growth.learned >= before:
            return


def _grow_while_it_generalises(
    growth: Growth, held_out: Evidence, outcome: Outcome, progress: Progress
) -> None:
    last = _checkpoint(growth, held_out)
    outcome.curve.append(last)
    best, waited = _merit(last), 0
    while waited < _PATIENCE:
        before = growth.fit
        if not growth.advance(MOST_BY_DEFAULT):
            break
        now = _checkpoint(growth, held_out)
        new = growth.sources_of(growth.fit) - growth.sources_of(before)
        if any(source.found for source in new) and _merit(now) >= _merit(last):
            growth.fit = before
            growth.sources.all.remove(new.pop())
            continue
        outcome.curve.append(last := now)
        progress("Learning constraints", growth.learned, None)
        waited += 1
        if _merit(now) < best:
            outcome.fit, best, waited = growth.fit, _merit(now), 0


def _merit(checkpoint: Checkpoint) -> float:
    """Lower is better."""
    return (checkpoint.held_out or 0.0) * math.exp(LEAST_SAVING * checkpoint.constraints)


def _checkpoint(growth: Growth, held_out: Evidence | None) -> Checkpoint:
    fit, log_z = growth.fit, growth.fit.expectation.log_z
    training = -growth.evidence.log_likelihood(fit.terms, fit.weights, log_z)
    training /= growth.evidence.total
    if held_out is None:
        return Checkpoint(growth.learned, training, None)
    if len(held_out.words.length_counts) > len(log_z):
        log_z = fit.terms.chain(fit.weights).log_z(len(held_out.words.length_counts))
    tested = -held_out.log_likelihood(fit.terms, fit.weights, log_z) / held_out.total
    return Checkpoint(growth.learned, training, tested)


def _split(words: Words, rng: np.random.Generator) -> tuple[Evidence, Evidence] | None:
    """Training and held-out words, unless too few. A weight of n is n words to draw from."""
    total = words.weights.sum()
    share = 0.1 if total >= 5000 else 0.2
    if share * total < _FEWEST_HELD_OUT:
        return None
    whole = np.floor(np.minimum(words.weights, 1e15))
    held = rng.binomial(whole.astype(np.int64), share).astype(np.float64)
    held += (words.weights - whole) * (rng.random(len(words)) < share)
    if not held.any():
        return None
    training, held_out = (
        Evidence(words.take(np.flatnonzero(part > 0), part[part > 0]))
        for part in (words.weights - held, held)
    )
    return training, held_out
