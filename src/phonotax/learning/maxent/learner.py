"""From words to a fitted grammar: the bans, then the tendencies, then the final weights."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from phonotax.arrays import Floats, Progress
from phonotax.automata.terms import Term, Terms
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.bans import find_bans
from phonotax.learning.maxent.contributions import contributions
from phonotax.learning.maxent.gaps import Ban, Survey
from phonotax.learning.maxent.plan import LearnedTerms, Plan
from phonotax.learning.maxent.prior import WeightPrior
from phonotax.learning.maxent.selection import first_weight
from phonotax.learning.maxent.stability import stabilities
from phonotax.learning.maxent.tendencies import add_tendencies
from phonotax.learning.maxent.tiers import TiersToSearch, harmonies, promising_tiers
from phonotax.learning.maxent.tiers_tried import TriedTiers
from phonotax.learning.maxent.weights import LexiconCounts, evaluate, polished
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern


def learn_terms(
    evidence: LexiconCounts,
    stated: Sequence[Pattern],
    start: Floats,
    plan: Plan,
    progress: Progress,
) -> LearnedTerms:
    """The stated constraints come first in the outcome. On Ctrl-C, it is the grammar so far."""
    start = start if plan.keep_weights else start.clip(0, constants.HEAVIEST_START)
    outcome, tiers = _surveyed(evidence, stated, start, plan, progress)
    if plan.keep_weights:
        outcome.fit = evaluate(outcome.fit.terms, start, evidence, outcome.prior)
        return _with_contributions(outcome, len(stated), evidence, refit=False)
    try:
        progress("Learning constraints", len(outcome.prior.bans), plan.limit)
        if tiers:
            rng = np.random.default_rng(plan.seed)
            add_tendencies(outcome, evidence, tiers, plan, rng, progress)
        terms, weights = outcome.fit.terms, outcome.fit.weights
        outcome.fit, outcome.converged = polished(terms, weights, evidence, outcome.prior)
    except KeyboardInterrupt:
        outcome.fit = evaluate(outcome.fit.terms, outcome.fit.weights, evidence, outcome.prior)
        outcome.interrupted = True
    return _with_contributions(outcome, len(stated), evidence, refit=not outcome.interrupted)


def _surveyed(
    evidence: LexiconCounts,
    patterns: Sequence[Pattern],
    start: Floats,
    plan: Plan,
    progress: Progress,
) -> tuple[LearnedTerms, TiersToSearch | None]:
    """The first layer, and the tiers on which to seek tendencies, if any are wanted."""
    words = evidence.words
    stated = [Ban(plan.segments.of_pattern(pattern), pattern) for pattern in patterns]
    if plan.limit == 0:
        return _first_layer(evidence, stated, start, [], [], plan), None
    forms = words if plan.tokens else replace(words, weights=np.ones(len(words)))
    survey = _survey(forms, plan)
    bans = _bans(survey, stated, plan)
    more = not plan.bans_only and plan.limit != len(bans)
    lenient = more and plan.limit is None and not plan.by_accuracy
    seeds = harmonies(survey, [*stated, *bans]) if lenient else []
    outcome = _first_layer(evidence, stated, start, bans, seeds, plan)

    def bans_of(sample: Lexicon) -> list[Ban]:
        return _bans(_survey(sample, plan), stated, plan)

    if plan.resamples:
        outcome.stabilities = stabilities(bans, forms, bans_of, plan.resamples, plan.seed, progress)
    return outcome, promising_tiers(survey, bans, seeds) if more else None


def _with_contributions(
    outcome: LearnedTerms, stated: int, evidence: LexiconCounts, *, refit: bool
) -> LearnedTerms:
    expected, gains = contributions(outcome.fit, stated, evidence, outcome.prior, refit=refit)
    terms = outcome.fit.terms.terms[:stated]
    outcome.expected_before |= zip(terms, expected.tolist(), strict=True)
    outcome.gains = dict(zip(terms, gains.tolist(), strict=True))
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
    earlier = frozenset(ban.term for ban in compress(stated, plan.earlier_bans))
    prior = WeightPrior(plan.sigma, background, frozenset(ban.term for ban in bans), earlier)
    chance = evaluate(
        terms, np.r_[np.zeros(len(listed)), [*background.values()]], evidence, prior, rough=True
    )
    counts = np.column_stack([evidence.observed(terms), chance.expected])[len(stated) : len(listed)]
    guesses = [
        first_weight(*each)
        for each in np.c_[counts, prior.precisions(terms)[len(stated) : len(listed)] ** -0.5]
    ]
    weights = np.r_[start, guesses, [*background.values()]]
    before = {ban.term: ban.expected for ban in (*bans, *seeds)}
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
