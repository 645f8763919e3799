"""From words to a fitted grammar: grow it, know when to stop, and fit the final weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from phonotax.arrays import Floats, Progress
from phonotax.automata.terms import Term, Terms
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.bans import find_bans
from phonotax.learning.maxent.gaps import Ban, Survey
from phonotax.learning.maxent.growth import Growth
from phonotax.learning.maxent.prior import WeightPrior
from phonotax.learning.maxent.projection import Projection
from phonotax.learning.maxent.selection import ByAccuracy, ByGain, first_weight
from phonotax.learning.maxent.stability import stabilities
from phonotax.learning.maxent.tiers import TierSearch, harmonies, promising_tiers
from phonotax.learning.maxent.tiers_tried import TriedTiers
from phonotax.learning.maxent.weights import (
    LexiconCounts,
    WeightedTerms,
    evaluate,
    optimise,
    polished,
)
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern


@dataclass(frozen=True)
class Plan:
    """With no `limit`, held-out words say when to stop. With `tokens`, a weight is a count."""

    segments: Projection
    given: Sequence[Projection]
    find_tiers: bool
    limit: int | None
    by_accuracy: bool
    background: bool
    bans_only: bool
    keep_weights: bool
    tokens: bool
    resamples: int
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
    prior: WeightPrior
    converged: bool = True
    interrupted: bool = False
    # For each learned constraint, its expected count when it was chosen.
    expected_before: dict[Term, float] = field(default_factory=dict)
    stabilities: dict[Term, float] = field(default_factory=dict)
    curve: list[Checkpoint] = field(default_factory=list)
    sampled: bool = False
    crowded: bool = False


def learn_terms(
    evidence: LexiconCounts,
    patterns: Sequence[Pattern],
    start: Floats,
    plan: Plan,
    progress: Progress,
) -> LearnedTerms:
    """The stated constraints come first in the outcome. On Ctrl-C, it is the grammar so far."""
    rng, words = np.random.default_rng(plan.seed), evidence.words
    stated = [Ban(plan.segments.of_pattern(pattern), pattern) for pattern in patterns]
    start = start if plan.keep_weights else start.clip(0, constants.HEAVIEST_START)
    forms = words if plan.tokens else replace(words, weights=np.ones(len(words)))
    survey = None if plan.limit == 0 else _survey(forms, plan)
    bans = _bans(survey, stated, plan) if survey else []
    lenient = survey and plan.limit is None and not (plan.bans_only or plan.by_accuracy)
    seeds = harmonies(survey, [*stated, *bans]) if survey and lenient else []
    outcome = _first_layer(evidence, stated, start, bans, seeds, plan)

    def bans_of(sample: Lexicon) -> list[Ban]:
        return _bans(_survey(sample, plan), stated, plan)

    if plan.keep_weights:
        return replace(outcome, fit=evaluate(outcome.fit.terms, start, evidence, outcome.prior))
    try:
        progress("Learning constraints", len(bans), plan.limit)
        if plan.resamples:
            outcome.stabilities = stabilities(
                bans, forms, bans_of, plan.resamples, plan.seed, progress
            )
        if survey and not plan.bans_only and plan.limit != len(bans):
            tiers = promising_tiers(survey, [ban.tier for ban in (*bans, *seeds)])
            _add_tendencies(outcome, evidence, tiers, plan, rng, progress)
        terms, weights = outcome.fit.terms, outcome.fit.weights
        outcome.fit, outcome.converged = polished(terms, weights, evidence, outcome.prior)
    except KeyboardInterrupt:
        outcome.fit = evaluate(outcome.fit.terms, outcome.fit.weights, evidence, outcome.prior)
        outcome.interrupted = True
    return outcome


def _survey(words: Lexicon, plan: Plan) -> Survey:
    return Survey(words, TriedTiers.of(plan.segments, plan.given, words, find=plan.find_tiers))


def _bans(survey: Survey, stated: Sequence[Ban], plan: Plan) -> list[Ban]:
    most = min(constants.MOST_BANS, plan.limit or constants.MOST_BANS)
    return [] if plan.by_accuracy else find_bans(survey, stated, most)


def _first_layer(
    evidence: LexiconCounts,
    stated: Sequence[Ban],
    start: Floats,
    bans: Sequence[Ban],
    seeds: Sequence[Ban],
    plan: Plan,
) -> LearnedTerms:
    """All that is settled before tendencies are searched for, at a first guess of its weights."""
    background = _background(evidence) if plan.background else {}
    listed = [each.term for each in (*stated, *bans, *seeds)]
    terms = Terms([*listed, *background], plan.segments.alphabet.symbols)
    terms.check_room(len(evidence.words.length_counts) - 1)
    prior = WeightPrior(plan.sigma, background, frozenset(ban.term for ban in bans))
    chance = evaluate(
        terms,
        np.r_[np.zeros(len(listed)), [*background.values()]],
        evidence,
        prior,
        rough=not stated,
    )
    counts = np.column_stack([evidence.observed(terms), chance.expected])[len(stated) : len(listed)]
    guesses = [
        first_weight(*each)
        for each in np.c_[counts, prior.precisions(terms)[len(stated) : len(listed)] ** -0.5]
    ]
    weights = np.r_[start, guesses, [*background.values()]]
    before = dict(zip(listed, chance.expected.tolist(), strict=False))
    before |= {ban.term: ban.expected for ban in (*bans, *seeds)}
    return LearnedTerms(replace(chance, weights=weights), prior, expected_before=before)


def _background(evidence: LexiconCounts) -> dict[Term, float]:
    """A term for each attested segment but the commonest, weighted to give it its frequency."""
    counts = evidence.trigrams.sum(axis=(0, 1))[:-1]
    everything, symbols = np.ones(len(counts) + 1, dtype=bool), evidence.words.inventory.segments
    return {
        Term.window(
            symbols[number],
            np.array([everything, everything, np.arange(len(everything)) == number]),
            everything,
        ): float(np.log(counts.max() / counts[number]))
        for number in np.flatnonzero(counts)
        if number != counts.argmax()
    }


def _add_tendencies(
    outcome: LearnedTerms,
    evidence: LexiconCounts,
    tiers: Sequence[Projection],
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
    outcome.fit = optimise(first.terms, first.weights, training, prior, constants.FIRST_TOLERANCE)[
        0
    ]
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
