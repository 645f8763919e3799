import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phonotax
from phonotax import PhonotaxError
from phonotax.phonology.lexicon import Lexicon

WORDS = ["p a t", "t a p", "p i t", "p a p"]
words = st.lists(st.sampled_from("ptai"), min_size=1, max_size=5).map(" ".join)


def scores(model, forms):
    return model.score(forms)["score"].to_list()


def witten_bell(training, word, order):
    """From the definition, counting afresh for every context."""

    def padded(form):
        return ["#"] * (order - 1) + form.split() + ["#"]

    def chance(context, symbol):
        outcomes = len({s for form in training for s in form.split()}) + 1
        lower = chance(context[1:], symbol) if context else 1 / outcomes
        after = [
            each[at]
            for each in map(padded, training)
            for at in range(order - 1, len(each))
            if each[at - len(context) : at] == context
        ]
        kinds = len(set(after))
        return (after.count(symbol) + kinds * lower) / (len(after) + kinds) if after else lower

    own = padded(word)
    return sum(
        math.log(chance(own[at - order + 1 : at], own[at])) for at in range(order - 1, len(own))
    )


def strings(model, length):
    return Lexicon.of(model.inventory, product(range(len(model.inventory)), repeat=length))


@given(st.lists(words, min_size=1, max_size=8), words, st.integers(1, 5))
def test_witten_bell_agrees_with_its_definition(training, word, order):
    model = phonotax.learn(training, "ngram", order=order)
    assert scores(model, [word]) == pytest.approx([witten_bell(training, word, order)])


def test_unsmoothed_bigrams_give_an_unseen_sequence_a_reason_and_no_score():
    table = phonotax.learn(WORDS, "ngram", order=2, smoothing="none").score(["t a t", "t i p"])
    assert table["score"].to_list() == [pytest.approx(math.log(1 / 54)), None]
    assert "probability 0" in table["note"][1]
    assert "t i" in table["note"][1]


def test_add_one_counts_the_word_edge_as_an_outcome():
    model = phonotax.learn(WORDS, "ngram", order=2, smoothing="add-one")
    assert scores(model, ["t i p"]) == pytest.approx([math.log(2 / 9 * 1 / 8 * 1 / 6 * 3 / 10)])


def test_a_tier_sees_vowel_harmony_across_consonants():
    harmonic = ["p i t i", "t i p i", "p u t u", "t u p u"]
    local, tiered = (phonotax.learn(harmonic, "ngram", order=2, tier=t) for t in ("none", "V"))
    assert scores(local, ["p i p i"]) == pytest.approx(scores(local, ["p i p u"]))
    table = tiered.score(["p i p i", "p i p u"])
    vowels = phonotax.learn(["i i", "i i", "u u", "u u"], "ngram", order=2)
    assert table["on_V"].to_list() == pytest.approx(scores(vowels, ["i i", "i u"]))
    assert table["score"][0] > table["score"][1]
    assert tiered.explain("p i p u").parts[-2].spans == [[1, 3]]


@pytest.mark.parametrize("tier", ["none", "V"])
@pytest.mark.parametrize("smoothing", ["witten-bell", "add-one"])
@pytest.mark.parametrize("order", [1, 2, 4])
def test_words_are_drawn_as_often_as_their_probability_says(order, smoothing, tier):
    model = phonotax.learn(
        ["p a", "a", "p a p"], "ngram", order=order, smoothing=smoothing, tier=tier
    )
    drawn = model.sample(20_000, np.random.default_rng(0))
    counts, mass = Counter(drawn.forms), 0
    for length in range(1, 5):
        every = strings(model, length)
        chances = np.exp(model.log_probability(every))
        assert [counts[f] / len(drawn) for f in every.forms] == pytest.approx(chances, abs=0.012)
        mass += chances.sum()
    assert 1 - mass == pytest.approx((drawn.lengths > 4).mean(), abs=0.012)


def test_probability_is_the_score_among_words_that_are_not_empty():
    model = phonotax.learn(WORDS, "ngram")
    lexicon = model._read(["t a t", "z i", "a"]).lexicon
    empty = math.exp(witten_bell(WORDS, "", 3))
    expected = model._measure(lexicon)["score"] - math.log(1 - empty)
    assert model.log_probability(lexicon) == pytest.approx(expected)


def test_words_of_a_given_length_are_drawn_exactly():
    model = phonotax.learn(WORDS, "ngram")
    drawn, every = model.sample(20_000, np.random.default_rng(1), np.array(2)), strings(model, 2)
    chances, counts = np.exp(model.log_probability(every)), Counter(drawn.forms)
    shares = [counts[form] / len(drawn) for form in every.forms]
    assert shares == pytest.approx(chances / chances.sum(), abs=0.012)
    lengths = np.array([40, 1, 7])
    assert model.sample(3, np.random.default_rng(1), lengths).lengths.tolist() == [40, 1, 7]


def test_an_impossible_length_is_refused():
    model = phonotax.learn(WORDS, "ngram", smoothing="none")
    with pytest.raises(PhonotaxError, match="of 9 segments"):
        model.sample(1, np.random.default_rng(0), np.array([9]))


@pytest.mark.parametrize(
    "settings", [{"order": 0}, {"order": 99}, {"smoothing": "laplace"}, {"tier": "p a"}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(PhonotaxError):
        phonotax.learn(WORDS, "ngram", **settings)
