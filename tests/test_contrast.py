"""The search and the comparative learner, on invented languages whose grammars are known."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from phonotax.learning.contrast import learn_constraints
from phonotax.learning.contrast.penalty import entry_threshold, lasso, score_gain
from phonotax.learning.contrast.shapes import Edges, all_cells
from phonotax.learning.fitter import Populations, Prior, fit_weights
from phonotax.learning.pruning import pruned
from phonotax.learning.search.slots import ANY, EDGE, OPEN
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.transcription import transcribe

CONSONANTS, VOWELS = list("ptkbdmnŋszlr"), list("aeiou")


def invent(words, seed=0):
    random = np.random.default_rng(seed)
    shapes = [
        "".join(random.choice(["CV", "CVC", "V"], random.integers(1, 5))) for _ in range(words)
    ]
    pools = {"C": CONSONANTS, "V": VOWELS}
    forms = [" ".join(random.choice(pools[slot]) for slot in shape) for shape in shapes]
    return transcribe(forms).lexicon


def matches(pattern, lexicon):
    return Pattern.parse(pattern, lexicon.inventory).counts(lexicon)


def labelled(lexicon, *grammar, seed=0):
    """Population 0 has no constraints; each other has one (pattern, weight, default) of its own."""
    merit = [np.zeros(len(lexicon))] + [w * matches(p, lexicon) + d for p, w, d in grammar]
    noise = np.random.default_rng(seed).gumbel(size=(len(lexicon), len(merit)))
    return np.eye(len(merit))[(np.array(merit).T + noise).argmax(axis=1)]


def refit(learned, lexicon, counts):
    others = list(range(1, counts.shape[1]))
    columns = [np.ones(len(lexicon))] * len(others)
    columns += [matches(each.pattern, lexicon) for each in learned]
    prefers = others + [each.prefers for each in learned]
    sd = [np.inf] * len(others) + [each.sd for each in learned]
    return fit_weights(Populations(np.array(columns).T, prefers, counts), Prior(sd=sd))


@pytest.fixture(scope="module")
def lexicon():
    return invent(1200)


@pytest.fixture(scope="module")
def small():
    words = transcribe([*invent(150, seed=1).forms, "s t", "a"]).lexicon
    return words, all_cells(words, Edges())


def random_pattern(frame, random):
    start, stop = random.integers(frame.pivot + 1), random.integers(frame.pivot, len(frame.slots))
    classes = np.full(len(frame.slots), OPEN)
    for place in range(start, stop + 1):
        broad = ANY + min(8, len(frame.slots[place]) - ANY)
        classes[place] = random.integers(ANY, random.choice([broad, len(frame.slots[place])]))
        if place in (start, stop) and place != frame.pivot and random.random() < 0.3:
            classes[place] = EDGE
    return classes


@given(st.integers(0, 10**6))
def test_the_search_counts_a_pattern_as_its_printed_text_does(small, seed):
    words, frames = small
    random = np.random.default_rng(seed)
    for cells in frames:
        classes = random_pattern(cells.frame, random)
        text = cells.frame.text(classes)
        assert cells.counts(classes[None])[0].tolist() == matches(text, words).tolist(), text


@given(st.integers(0, 10**6))
def test_margins_are_the_sums_over_matching_cells(small, seed):
    random = np.random.default_rng(seed)
    cells = small[1][random.integers(len(small[1]))]
    classes, place = random_pattern(cells.frame, random), random.integers(len(cells.symbols))
    sums = (random.normal(size=(2, cells.words, 2)) @ [1, 1j]).astype(np.complex64)
    plain = np.zeros(len(small[0].inventory) + 1, dtype=complex)
    for symbols, word in zip(cells.symbols.T, cells.owners, strict=True):
        slots = zip(cells.frame.slots, classes, symbols, strict=True)
        if all(slot.members[row, symbol] for slot, row, symbol in slots):
            plain[symbols[place]] += sums[1, word]
    first, second = cells.margins(sums, np.array([1]), classes[None], place)[:, 0]
    assert first + 1j * second == pytest.approx(plain, abs=1e-3)


def test_the_climb_widens_a_segment_bigram_to_the_best_of_all_class_bigrams(small):
    words, cells = small[0], small[1][1]
    residual = matches("[+round] [+nasal] #", words) - 0.1
    sums = (residual + 0.1j).astype(np.complex64)[None]
    seeds = cells.seeds(sums[0], score_gain, 3)
    peaks = cells.climb(sums, score_gain, seeds, np.zeros(len(seeds), int), 0.1)
    rows = range(ANY, len(cells.frame.slots[0]))
    every = np.array([(OPEN, OPEN, OPEN, *pair) for pair in itertools.product(rows, rows)])
    counts = cells.counts(every)
    values = score_gain(counts @ residual, 0.1 * counts.sum(1)) - 0.1 * cells.frame.costs(every)
    assert peaks.values.max() == pytest.approx(values.max(), rel=1e-4)


@given(*[st.floats(-50, 50)] * 2, *[st.floats(0, 50)] * 2)
def test_a_union_of_cells_has_no_higher_entry_threshold_than_its_parts(
    a, b, a_variance, b_variance
):
    parts = entry_threshold(a, a_variance) + entry_threshold(b, b_variance)
    assert entry_threshold(a + b, a_variance + b_variance) <= parts + 1e-9


@given(st.integers(0, 10**6))
def test_lasso_and_pruning_agree_with_general_solvers(seed):
    random = np.random.default_rng(seed)
    design, pull, l1 = random.normal(size=(12, 5)), random.normal(size=5) * 4, random.random(5)
    curvature = design.T @ design

    def loss(w):
        return w @ curvature @ w / 2 - pull @ w

    def penalised(w):
        return loss(w) + l1 @ abs(w)

    def without(dropped):
        kept, weights = np.arange(5) != dropped, np.zeros(5)
        weights[kept] = np.linalg.solve(curvature[np.ix_(kept, kept)], pull[kept])
        return weights

    found = lasso(curvature, pull, l1, np.ones(5))
    assert penalised(found) <= minimize(penalised, found, method="Powell").fun + 1e-3
    _, shorter, _ = pruned(curvature, np.linalg.solve(curvature, pull), np.arange(5) > 0, most=3)
    assert shorter == pytest.approx(min(map(without, range(1, 5)), key=loss))


@pytest.mark.parametrize(
    "truth",
    [
        "[+nasal] #",
        "# [-voice,-continuant]",
        "on V: [+round] [+round]",
        "[+high,+syllabic] C* [+sonorant,-syllabic] #",
        "syllables >= 3",
    ],
)
def test_a_planted_constraint_is_found_first_and_with_little_else(lexicon, truth):
    learned = learn_constraints(lexicon, labelled(lexicon, (truth, 5, -2.5)))
    first = learned[0]
    assert (first.prefers, *matches(first.pattern, lexicon)) == (1, *matches(truth, lexicon))
    assert len(learned) <= 6


def test_a_pattern_that_is_really_one_ending_is_written_in_segments():
    forms = [f"{form} h a ɪ t" if n % 4 == 0 else form for n, form in enumerate(invent(600).forms)]
    counts = np.eye(2)[[int(form.endswith("h a ɪ t")) for form in forms]]
    (learned,) = learn_constraints(transcribe(forms).lexicon, counts, max_constraints=1)
    assert learned.pattern in "h a ɪ t #"


def test_labels_given_at_random_teach_next_to_nothing(lexicon):
    counts = np.eye(2)[np.random.default_rng(3).integers(2, size=len(lexicon))]
    fit = refit(learn_constraints(lexicon, counts), lexicon, counts)
    assert fit.probabilities.std() < 0.05


def test_three_strata_each_get_their_own_constraint(lexicon):
    counts = labelled(lexicon, ("[+nasal] #", 5, -2), ("# [+strident]", 5, -2))
    learned = learn_constraints(lexicon, counts, max_constraints=2)
    found = {each.prefers: matches(each.pattern, lexicon).tolist() for each in learned}
    assert found == {
        1: matches("[+nasal] #", lexicon).tolist(),
        2: matches("# [+strident]", lexicon).tolist(),
    }


def test_a_stated_constraint_is_not_learned_again(lexicon):
    counts = labelled(lexicon, ("([+nasal] #) | (# [+strident])", 5, -2.5))
    stated = matches("[+nasal] #", lexicon)[:, None]
    (learned,) = learn_constraints(lexicon, counts, stated, np.array([1]), 1)
    assert matches(learned.pattern, lexicon).tolist() == matches("# [+strident]", lexicon).tolist()


def test_a_stated_size_is_met_with_positive_weights_and_no_twins(lexicon):
    counts = labelled(lexicon, ("[+nasal] #", 3, -1))
    learned = learn_constraints(lexicon, counts, max_constraints=12)
    assert len({tuple(matches(each.pattern, lexicon)) for each in learned}) == 12
    assert (refit(learned, lexicon, counts).weights[1:] > 0).all()


def test_neither_the_order_of_rows_nor_the_unit_of_counts_matters():
    words = invent(300)
    counts = labelled(words, ("[+nasal] #", 4, -2))
    order = np.random.default_rng(0).permutation(len(words))
    plain = learn_constraints(words, counts)
    assert learn_constraints(words.take(order), counts[order]) == plain
    scaled = learn_constraints(words, counts * 1024)
    assert refit(scaled, words, counts * 1024).weights == pytest.approx(
        refit(plain, words, counts).weights
    )


@pytest.mark.parametrize("forms", [["p a", "p a"], ["p", "t"], ["a", "i"], ["p a", "t i", "k u"]])
@pytest.mark.parametrize("size", [None, 3])
def test_a_handful_of_words_gives_a_grammar_that_fits(forms, size):
    words, counts = transcribe(forms).lexicon, np.eye(2)[np.arange(len(forms)) % 2]
    fit = refit(learn_constraints(words, counts, max_constraints=size), words, counts)
    assert fit.converged and fit.log_likelihood >= len(forms) * np.log(0.5) - 1e-9
