"""The maxent learner against enumeration of every string over four segments."""

from collections import Counter
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import logsumexp, xlogy
from scipy.stats import chisquare

import phonotax
from phonotax.automata.alphabet import Alphabet
from phonotax.automata.windows import trigram_counts
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.constants import FEATURE_NATS, LEAST_PENALTY, PENALTY_SHARE, SLOT_NATS
from phonotax.learning.maxent.projection import Projection, Window
from phonotax.learning.maxent.selection import Accuracy, Gain
from phonotax.learning.maxent.shapes import relations
from phonotax.learning.maxent.shortlist import Shortlist
from phonotax.learning.search.bound import Wanted, best_windows
from phonotax.learning.search.slots import EDGE, OPEN, SlotClasses
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.phonology.chart import Chart
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

CHART = Chart(("syllabic", "high"), {"t": "--", "k": "-+", "a": "+-", "i": "++"})
INVENTORY = Inventory.of(CHART.rows, CHART)
LONGEST = 5
STRINGS = Lexicon.of(
    INVENTORY, [word for n in range(1, LONGEST + 1) for word in product(range(4), repeat=n)]
)
GRAMMARS = {
    "no tier": ["k", "C C", "# V", "[^+high,+syllabic] [] #", "# k #", "V V V"],
    "one tier": ["C C", "on V: [+high] [-high]", "on V: # #", "on V: # a []", "on V: a a a"],
    "three tiers": ["V V", "on V: i a", "on C: k [] k", "on [+high]: [] [] #", "on C: # t"],
    "long patterns": ["t a t a", "i C* a", "# C+ #", "(a | i k) t", "on V: a i a i"],
    "sets with edges": ["{#,[]}", "{#,[]} {#,[]} k", "t {#,a}", "on V: {#,i} {#,i}", "#"],
}


@cache
def violations(text):
    return Pattern.parse(text, INVENTORY).counts(STRINGS)


def enumerated(texts, weights):
    """Each length's log normaliser, and each string's probability given its length."""
    scores = -sum(
        (w * violations(t) for t, w in zip(texts, weights, strict=True)), 0.0 * STRINGS.lengths
    )
    log_z = np.array([logsumexp(scores[STRINGS.lengths == n]) for n in range(1, LONGEST + 1)])
    return log_z, np.exp(scores - log_z[STRINGS.lengths - 1])


def expected_copies(lexicon, texts, weights):
    """How many times a lexicon with these lengths is expected to hold each string."""
    return np.bincount(lexicon.lengths)[STRINGS.lengths] * enumerated(texts, weights)[1]


def language(seed, size=1500):
    """Words with open syllables and height harmony, and how often each string is among them."""
    rng = np.random.default_rng(seed)
    hidden = ["C C", "V V", "C #", "on V: i a", "on V: a i", "on C: k k"]
    chances = enumerated(hidden, rng.uniform(0.5, 3.5, len(hidden)))[1] * STRINGS.lengths
    rows = rng.choice(len(STRINGS), size, p=chances / chances.sum())
    return STRINGS.take(rows), np.bincount(rows, minlength=len(STRINGS))


def stated(texts, weights=None):
    weights = [None] * len(texts) if weights is None else weights
    pairs = zip(texts, weights, strict=True)
    return [Constraint(Pattern.parse(text, INVENTORY), weight=weight) for text, weight in pairs]


@pytest.mark.parametrize("name", GRAMMARS)
def test_normaliser_and_expected_counts_equal_enumeration(name):
    texts, (lexicon, copies) = GRAMMARS[name], language(0)
    weights = np.random.default_rng(1).uniform(-0.5, 3, len(texts)).tolist()
    grammar = phonotax.learn(lexicon, constraints=stated(texts, weights), keep_weights=True)
    matrix = np.array([violations(text) for text in texts])

    assert grammar.log_normalisers(LONGEST)[1:] == pytest.approx(enumerated(texts, weights)[0])
    expected = matrix @ expected_copies(lexicon, texts, weights)
    assert grammar.constraints["expected"].to_list() == pytest.approx(expected, abs=1e-5)
    assert grammar.constraints["observed"].to_list() == (matrix @ copies).tolist()
    assert grammar._measure(STRINGS)["score"] == pytest.approx(-(weights @ matrix))


@pytest.mark.parametrize("name", GRAMMARS)
def test_weights_are_the_optimum_that_scipy_finds_by_enumeration(name):
    texts, (lexicon, copies) = GRAMMARS[name], language(2)

    def loss(weights):
        return -copies @ np.log(enumerated(texts, weights)[1]) + weights @ weights / (2 * 2.0**2)

    best = minimize(loss, np.ones(len(texts)), bounds=[(0, None)] * len(texts), tol=1e-13)
    grammar = phonotax.learn(lexicon, constraints=stated(texts), sigma=2.0, tokens=True)
    assert loss(grammar.weights) == pytest.approx(best.fun, abs=1e-4)
    assert not grammar.cautions


def test_a_stated_constraints_gain_is_what_a_refit_without_it_loses():
    lexicon, texts = language(2)[0], ["C C", "V V", "C #", "k #", "on V: i a", "[-syllabic] #"]

    def fitted(texts):
        return phonotax.learn(lexicon, constraints=stated(texts), tokens=True)

    whole = fitted(texts)
    for text, rule in zip(texts, whole.rules, strict=True):
        rest = fitted([other for other in texts if other != text])
        lost = whole.training["log_likelihood"] - rest.training["log_likelihood"]
        assert rule.gain == pytest.approx(lost, abs=0.05)
        copies = expected_copies(lexicon, [r.pattern for r in rest.rules], rest.weights)
        assert rule.expected_before == pytest.approx(violations(text) @ copies, rel=0.01)
    assert whole.rules[2].gain < 0.1 < 20 < whole.rules[0].gain


def test_joint_probabilities_sum_to_one_and_no_length_is_impossible():
    lexicon = language(3)[0]
    grammar = phonotax.learn(lexicon.take(lexicon.lengths != 2), max_constraints=8, tier="V")
    chances = np.exp(grammar._measure(STRINGS)["log_probability"])
    by_length = np.exp(grammar.norms.length_probabilities(500))
    assert np.bincount(STRINGS.lengths, chances) == pytest.approx(by_length[: LONGEST + 1])
    assert by_length.sum() == pytest.approx(1)
    assert (by_length[1:] > 0).all()


def every_window(tier):
    """The text and description length of each constraint that the search may propose."""
    classes = tier.classes
    for window in product(range(len(classes)), repeat=3):
        first, middle, last = window
        lone = middle == OPEN and (last == EDGE or tier.name)
        broken = last == OPEN or (first != OPEN and middle in (OPEN, EDGE))
        if not lone and not broken and classes.complement[list(window)].sum() < 2:
            yield (
                tier.term(Window(window)).text,
                sum(FEATURE_NATS * classes.costs[row] + SLOT_NATS for row in window if row != OPEN),
            )
    for shape in relations(tier):
        for place, cost in enumerate(shape.costs.flat):
            window = shape.window(place)
            slots = sum(row != OPEN for row in window.classes)
            yield tier.term(window).text, slots * SLOT_NATS + FEATURE_NATS * cost


@pytest.mark.parametrize(
    ("tiers", "start"),
    [
        ([], []),
        ([], ["C C", "V V", "C #"]),
        (["V"], ["C C", "V V", "C #", "on C: k k"]),
        (["V", "C"], ["C C", "V V", "C #", "on V: i a", "on V: a i"]),
    ],
)
@pytest.mark.parametrize("seed", [4, 5])
def test_the_chosen_tendency_is_the_best_of_all(tiers, start, seed, monkeypatch):
    monkeypatch.setattr(constants, "MOST_BANS", 0)
    lexicon, copies = language(seed)
    before = phonotax.learn(lexicon, constraints=stated(start), tokens=True).weights
    expected = expected_copies(lexicon, start, before)
    segments = Projection.of_segments(Alphabet.of(lexicon))
    searched = [segments, *map(segments.named, tiers)]
    texts, costs = zip(*(each for tier in searched for each in every_window(tier)), strict=True)
    matrix, costs = np.array([violations(text) for text in texts]), np.array(costs)
    o, e = np.minimum(matrix @ copies, matrix @ expected), matrix @ expected + 1e-300
    gains = e - o + xlogy(o, o / e)
    local = np.array([not text.startswith("on ") for text in texts])
    penalty = max(LEAST_PENALTY, PENALTY_SHARE * (gains - LEAST_PENALTY * costs)[local].max())
    best = np.argmax(gains - penalty * costs)

    options = {"constraints": stated(start), "max_constraints": 1, "tier": tiers or "none"}
    chosen = phonotax.learn(lexicon, **options, tokens=True, background="no").rules[-1]
    values, row = gains - penalty * costs, texts.index(chosen.pattern)
    assert values[row] == pytest.approx(values[best], rel=0.02)
    assert chosen.gain == pytest.approx(gains[row], rel=0.05)
    assert chosen.pattern.startswith("on ") == bool(tiers)


def random_search(seed, symbols, choices):
    rng = np.random.default_rng(seed)
    members = np.pad(rng.random((choices, symbols - 1)) < 0.5, ((2, 0), (0, 1)))
    members[2:, rng.integers(symbols - 1)] |= ~members[2:].any(axis=1)
    members[OPEN] = members[EDGE, -1] = True
    costs, complement = np.r_[0, 1, rng.uniform(1, 4, choices)], rng.random(choices + 2) < 0.3
    complement[:2] = False
    expected = rng.gamma(1, 60, (symbols,) * 3) + 0.01
    observed = rng.poisson(expected * rng.gamma(0.6, 1.5, expected.shape))
    return np.stack([observed, expected], dtype=np.float32), SlotClasses(
        members, costs, complement, str
    )


def all_values(cells, classes, wanted):
    m, costs, complement = classes.members.astype(np.float32), classes.costs, classes.complement
    sums = np.einsum("sabc,ia,jb,kc->sijk", cells, m, m, m, optimize=True)
    values = wanted.statistic(*sums) - wanted.penalty * sum(np.ix_(costs, costs, costs))
    values[sum(np.ix_(*[complement.astype(int)] * 3)) > 1] = -np.inf
    values[:, :, OPEN] = values[EDGE:, [OPEN, EDGE]] = values[OPEN, OPEN, EDGE] = -np.inf
    return values


@given(
    seed=st.integers(0, 10**6),
    symbols=st.integers(2, 7),
    choices=st.integers(1, 30),
    statistic=st.sampled_from([Gain(), Accuracy(0.01), Accuracy(0.3)]),
    share=st.sampled_from([0.5, 1.0]),
)
def test_branch_and_bound_misses_nothing(seed, symbols, choices, statistic, share):
    cells, classes = random_search(seed, symbols, choices)
    wanted = Wanted(statistic, 0.5, share=share, taken=set())
    values = all_values(cells, classes, wanted)
    for _ in range(2):
        windows, found = best_windows(cells, classes, wanted)
        assert found.max(initial=0) == pytest.approx(max(values.max(), 0), abs=0.05)
        assert found == pytest.approx(values[tuple(windows.T)], abs=0.05)
        winner = np.unravel_index(values.argmax(), values.shape)
        wanted.taken.add(winner)
        values[winner] = -np.inf


def test_classes_beyond_the_exhaustive_ones_are_reached_by_climbing():
    classes, rng = random_search(7, 7, 40)[1], np.random.default_rng(0)
    lexicons = (
        Lexicon.of_lengths(Inventory.of("ptkaiu"), rng.choice(6, 8000, p=chances), np.full(2000, 4))
        for chances in rng.dirichlet(np.ones(6), 2)
    )
    cells = np.array([trigram_counts(words) for words in lexicons])
    values = all_values(cells, classes, Wanted(Gain(), 0.5))
    rule = SimpleNamespace(with_costs=lambda classes: classes, exhaustive=12)
    wanted = Wanted(Gain(), 0.5, share=0.5)
    found = Shortlist(SimpleNamespace(classes=classes), cells, [], rule, wanted, ())
    assert values[:12, :12, :12].max() < found.best == pytest.approx(values.max(), abs=0.05)


@pytest.mark.parametrize("name", ["no tier", "three tiers", "long patterns"])
def test_samples_follow_the_grammar(name):
    texts = GRAMMARS[name]
    weights = np.linspace(0.4, 1.2, len(texts))
    grammar = MaxentGrammar.of(stated(texts, weights.tolist()), INVENTORY)
    lengths = np.tile([2, 4], 60_000)
    words = grammar.sample(len(lengths), np.random.default_rng(0), lengths)
    assert (words.lengths == lengths).all()
    drawn, possible = Counter(words.forms), np.isin(STRINGS.lengths, (2, 4))
    counts = [drawn[form] for form in STRINGS.forms.filter(possible)]
    chances = enumerated(texts, weights)[1][possible]
    assert chisquare(counts, 60_000 * chances).pvalue > 0.001


def test_a_pattern_that_cannot_be_summed_over_is_refused_by_name():
    with pytest.raises(phonotax.PhonotaxError, match="form is pa"):
        phonotax.learn(language(0)[0], constraints=["form is pa"])
