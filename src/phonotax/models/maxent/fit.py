"""Learning a maxent grammar from a lexicon: run the learner, and write up what it found."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from phonotax import limits
from phonotax.arrays import Floats, Json, Progress
from phonotax.automata.alphabet import MAX_SEGMENTS, Alphabet
from phonotax.automata.terms import Term
from phonotax.errors import Interrupted, PhonotaxError, counted, quoted, remark
from phonotax.learning.maxent.constants import MOST_BY_DEFAULT
from phonotax.learning.maxent.learner import learn_terms
from phonotax.learning.maxent.plan import LearnedTerms, Plan
from phonotax.learning.maxent.projection import Projection
from phonotax.learning.maxent.selection import gain
from phonotax.learning.maxent.weights import LexiconCounts
from phonotax.models.lexical import example_words
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.models.maxent.norms import Norms
from phonotax.models.maxent.pairs import with_pairs
from phonotax.models.maxent.rules import BAN, TENDENCY, Rule
from phonotax.models.settings import MaxentSettings
from phonotax.models.stated import remark_on_refitting, remark_on_sums, stated_constraints
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.omissions import without_rare_segments

_HEAVIEST = 100  # beyond this, products of exp(-weight) leave the range of floats
_COUNTS = ("gain", "observed", "expected", "expected_before")
_EXAMPLES, _EXCEPTIONS = 5, 20
_RECORDED = [n for n, each in MaxentSettings.declared().items() if not each.is_file]


def fit_grammar(
    lexicon: Lexicon,
    settings: MaxentSettings,
    progress: Progress | None = None,
    *,
    pairs: bool = True,
) -> MaxentGrammar:
    """Without `pairs`, its constraints get no nonce words, which only a reader needs."""
    lexicon = without_rare_segments(lexicon, MAX_SEGMENTS, limits.NATURAL_CLASSES)
    stated = _stated(lexicon, settings)
    onsets = not lexicon.inventory.vowels[lexicon.segments].any()
    tokens = settings.tokens or onsets
    lexicon, unit = _counted_words(lexicon, tokens=tokens)
    alphabet = Alphabet.of(lexicon).checked()
    patterns = [each.pattern for each in stated if each.pattern]
    plan = _plan(settings, alphabet, stated, onsets=onsets)
    evidence = LexiconCounts(alphabet.encode(replace(lexicon, weights=lexicon.weights * unit)))
    start = np.array([each.weight or 0.0 for each in stated], dtype=np.float64)
    outcome = learn_terms(evidence, patterns, start, plan, progress or (lambda *_: None))
    terms, rules, harmonies = _rules(outcome, stated, evidence, lexicon, unit, plan)
    norms = Norms.of(lexicon.lengths, harmonies, evidence.words.weights)
    grammar = MaxentGrammar(
        inventory=lexicon.inventory,
        rules=rules,
        alphabet=alphabet.included,
        unseen_penalty=0.0 if settings.keep_weights else _unseen_penalty(lexicon),
        background=_background(outcome, lexicon.inventory) if plan.background else None,
        words=lexicon,
        norms=norms,
        settings={name: getattr(settings, name) for name in _RECORDED}
        | {"tier": settings.tiers("auto"), "tokens": tokens},
        training=_training(outcome, evidence, norms) | {"stated": len(stated)},
        cautions=tuple(_cautions(outcome, plan, rules)),
    )
    grammar = grammar._with_rules(list(map(Rule.described, rules, grammar.patterns)))
    if outcome.interrupted:
        raise Interrupted(grammar)
    return with_pairs(grammar, terms, lexicon) if pairs else grammar


def _plan(
    settings: MaxentSettings, alphabet: Alphabet, stated: Sequence[Constraint], *, onsets: bool
) -> Plan:
    """A background would leave a stated constraint on one class with nothing to weigh.

    In a list of `onsets` or other parts of words, a rare segment is itself a finding.
    """
    tiers, by_accuracy = settings.tiers("auto"), settings.selection == "2008"
    segments = Projection.of_segments(alphabet, every_class=by_accuracy)
    lone = any(each.pattern and len(each.pattern.slots or ()) == 1 for each in stated)
    usual = settings.limit != 0 and not by_accuracy and not lone and not onsets
    return Plan(
        segments,
        [segments.named(name) for name in tiers if name not in ("auto", "none")],
        earlier_bans=[each.ban for each in stated],
        find_tiers="auto" in tiers,
        limit=settings.limit,
        by_accuracy=by_accuracy,
        background=usual if settings.background == "auto" else settings.background == "yes",
        bans_only=settings.bans_only,
        keep_weights=settings.keep_weights,
        tokens=settings.tokens or onsets,
        resamples=settings.resamples,
        sigma=settings.sigma,
        seed=settings.seed,
    )


def _stated(lexicon: Lexicon, settings: MaxentSettings) -> list[Constraint]:
    if settings.constraints is None:
        return []
    stated = stated_constraints(settings.constraints, lexicon.inventory)
    for each in stated:
        if each.prefers or each.pattern is None:
            fault = (
                "prefers a population, which is for `compare`. "
                "Here a constraint is a pattern to avoid, such as *# [+nasal] []"
            )
        elif settings.keep_weights and each.weight is None:
            fault = "has no weight to keep"
        elif settings.keep_weights and abs(each.weight or 0) > _HEAVIEST:
            fault = f"has the weight {each.weight:g}. Keep it within ±{_HEAVIEST}"
        else:
            continue
        raise PhonotaxError(f"{quoted(each.label)} {fault}.", place=each.place)
    remark_on_sums(stated, lexicon)
    if not settings.keep_weights:
        remark_on_refitting(stated, learns=settings.limit != 0)
    return [replace(c, pattern=c.pattern and c.pattern.over(lexicon.inventory)) for c in stated]


def _counted_words(lexicon: Lexicon, *, tokens: bool) -> tuple[Lexicon, float]:
    """Distinct words in sorted order, and how much evidence one unit of their weights is.

    Unless they are `tokens`, weights only say which forms matter more. The lightest is then 1, and
    all together are as much evidence as there are forms.
    """
    lexicon = lexicon.bare().merged()
    if not (lexicon.weights > 0).all():
        lexicon = lexicon.take(lexicon.weights > 0)
    if not len(lexicon):
        raise PhonotaxError("There are no words with a weight above 0 to learn from.")
    if not tokens:
        weights = lexicon.weights / lexicon.weights.min()
        return replace(lexicon, weights=weights), float(1 / weights.mean())
    if (mean := lexicon.weights.mean()) < 0.1:
        remark(f"Weights count words, but these average {mean:.2g}. They were scaled to average 1.")
        lexicon = replace(lexicon, weights=lexicon.weights / mean)
    return lexicon, 1.0


def _background(outcome: LearnedTerms, inventory: Inventory) -> Floats:
    pairs = zip(outcome.fit.terms.terms, outcome.fit.weights.tolist(), strict=True)
    weights = {term.text: weight for term, weight in pairs if term in outcome.prior.background}
    return np.array([weights.get(symbol, 0.0) for symbol in inventory.segments]).round(6)


def _unseen_penalty(lexicon: Lexicon) -> float:
    """An unseen segment is about as likely as one that a single word has."""
    return round(float(np.log(len(lexicon.segments) + 1)), 6)


def _rules(
    outcome: LearnedTerms,
    stated: Sequence[Constraint],
    evidence: LexiconCounts,
    lexicon: Lexicon,
    unit: float,
    plan: Plan,
) -> tuple[list[Term], tuple[Rule, ...], Floats]:
    """The listed constraints with their counts and examples, and the harmony of each real word."""
    fit, terms, rules, harmonies = outcome.fit, [], [], np.zeros(len(lexicon))
    observed = evidence.observed(fit.terms)
    before = np.array([outcome.expected_before.get(term, 0.0) for term in fit.terms.terms])
    gains = gain(observed, before)
    gains[: len(stated)] = list(outcome.gains.values())
    counts = np.column_stack([gains, *(np.array([observed, fit.expected, before]) / unit)])
    weights = fit.weights if plan.keep_weights else fit.weights.round(6)
    for number, (term, weight) in enumerate(zip(fit.terms.terms, weights.tolist(), strict=True)):
        given = stated[number] if number < len(stated) else None
        if term in outcome.prior.background or not (given or weight):
            continue
        learned, ban = (given.learned, given.ban) if given else (True, term in outcome.prior.bans)
        violations = term.violations(evidence.words)
        harmonies += weight * violations
        breakers = violations > 0
        terms.append(term)
        rules.append(
            Rule(
                term.text,
                weight,
                given.name if given else "",
                **dict(zip(_COUNTS, counts[number].round(6).tolist(), strict=True)),
                words=int(breakers.sum()),
                examples=example_words(lexicon, breakers, _EXCEPTIONS if ban else _EXAMPLES),
                learned=learned,
                role=BAN if ban else TENDENCY if learned and not plan.by_accuracy else "",
                stability=outcome.stabilities.get(term),
            )
        )
    return terms, tuple(rules), harmonies


def _training(outcome: LearnedTerms, evidence: LexiconCounts, norms: Norms) -> Json:
    fit, counts = outcome.fit, norms.length_counts
    given_lengths = evidence.log_likelihood(fit.terms, fit.weights, fit.expectation.log_z)
    of_lengths = float(counts[1:] @ norms.length_probabilities(len(counts) - 1)[1:])
    return {
        "words": len(evidence.words),
        "total_weight": evidence.total,
        "log_likelihood": round(given_lengths + of_lengths, 4),
        "log_likelihood_given_lengths": round(given_lengths, 4),
        "interrupted": outcome.interrupted,
        "shortlist_sampled": outcome.sampled,
        "curve": [
            {name: value and round(value, 4) for name, value in point._asdict().items()}
            for point in outcome.curve
        ],
    }


def _cautions(outcome: LearnedTerms, plan: Plan, rules: Sequence[Rule]) -> Iterator[str]:
    learned = len(rules) - len(plan.earlier_bans)
    if outcome.interrupted:
        yield "Learning was interrupted. This is the grammar so far, with approximate weights."
    elif not outcome.converged:
        slope = np.abs(outcome.fit.gradient[outcome.fit.weights != 0]).max(initial=0)
        yield f"The fit did not converge: a gradient of {slope:.2g} remains."
    elif plan.limit and learned < plan.limit and not plan.bans_only:
        yield f"Only {counted(learned, 'constraint')} of {plan.limit} gained anything."
    elif plan.limit is None and learned >= 0.98 * MOST_BY_DEFAULT:
        yield (
            f"Learning stopped at its default limit of {MOST_BY_DEFAULT} constraints. "
            "A number of constraints to learn may be higher."
        )
    for number, rule in enumerate(rules, start=1):
        if not rule.learned and not outcome.expected_before[outcome.fit.terms.terms[number - 1]]:
            yield (
                f"Constraint {number} (*{rule.pattern}) can match no string of these segments that "
                "is as short as a real word, so its weight says nothing. Check the pattern."
            )
    if (
        plan.limit is None
        and not plan.bans_only
        and all(point.held_out is None for point in outcome.curve)
    ):
        yield "There are too few words to hold any out, so nothing here was tested on unseen words."
    if outcome.crowded:
        yield (
            "Some constraints on tiers were passed over, to keep the sum over all strings exact. "
            "Naming fewer tiers leaves more room for each."
        )
