import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import phonotax
from benchmarks import baselines
from phonotax import PhonotaxError

CHART = ["p - + - 0", "b - + + 0", "t - - - 0", "a + - + -", "i + - + +"]
ROWS = [row.split() for row in CHART]
FEATURES = dict(
    zip(
        ["segment", "syllabic", "labial", "voice", "high"],
        map(list, zip(*ROWS, strict=True)),
        strict=True,
    )
)
lists = st.lists(
    st.lists(st.sampled_from("pbtai"), min_size=1, max_size=6), min_size=1, max_size=25
)
HOMOPHONES = {
    "spelling": ["pare", "pear", "tare", "tare", "tear", "tear"],
    "form": ["p e r", "p e r", "t e r", "t e r", "t e r", "t i r"],
    "frequency": [4, 6, 3, 3, 2, 5],
}


def forms(words):
    return [" ".join(word) for word in words]


@given(lists, lists)
def test_neighbours_are_one_edit_away(real, nonce):
    table = phonotax.learn(forms(real), "neighbors").score(forms(nonce))
    assert table["neighbors"].to_list() == baselines.neighbor_counts(real, nonce)
    assert table["in_lexicon"].to_list() == [word in real for word in nonce]


@pytest.mark.parametrize(("distinct", "count"), [("rows", 5), ("entries", 4), ("forms", 2)])
def test_homophones_count_by_the_stated_rule(distinct, count):
    table = phonotax.learn(HOMOPHONES, "neighbors", distinct=distinct).score(["k e r"])
    names = "pare/pear, tare/tear" if distinct == "forms" else "pare, pear, tare, tear"
    assert table["score", "neighbor_words"].row(0) == (count, names)


def test_a_word_is_no_neighbour_of_its_homophones():
    model = phonotax.learn(HOMOPHONES, "neighbors", distinct="forms", weight="frequency")
    assert model.score(["p e r"])["score", "neighbors", "neighbor_words"].row(0) == (
        8,
        1,
        "tare/tear",
    )
    assert "homophones" in model.explain("p e r").verdict


@given(lists, lists, st.sampled_from([(5.75, 0.7), (1.0, 0.3)]))
def test_gnm_agrees_with_plain_alignment(real, nonce, settings):
    sensitivity, indel = settings
    model = phonotax.learn(
        forms(real), "gnm", features=FEATURES, sensitivity=sensitivity, indel_cost=indel
    )
    expected = baselines.gnm_scores(real, nonce, ROWS, sensitivity, indel)
    assert model.score(forms(nonce))["score"].to_list() == pytest.approx(expected, rel=1e-10, abs=0)


def test_the_longest_word_has_a_finite_log_support():
    table = phonotax.learn(["p a"], "gnm").score([" ".join(["p a"] * 100)])
    assert table["log_score"][0] == pytest.approx(-5.75 * 0.7 * 198)


def test_a_new_segment_is_not_the_same_as_its_nearest():
    same, other = phonotax.learn(["k a", "t i"], "gnm").score(["k a", "x a"])["score"]
    assert same > 1 > other > math.exp(-5.75)


def test_gnm_refuses_a_sensitivity_of_zero():
    with pytest.raises(PhonotaxError, match="above 0"):
        phonotax.learn(["p a"], "gnm", sensitivity=0)


@pytest.mark.parametrize("kind", ["neighbors", "gnm", "ngram"])
def test_a_model_that_keeps_its_words_keeps_their_spellings(kind, tmp_path):
    path = phonotax.learn(HOMOPHONES, kind).save(tmp_path / "model.json")
    names = phonotax.load(path)._training_words().names
    assert set("/".join(names).split("/")) == {"pare", "pear", "tare", "tear"}


def test_spellings_are_left_out_with_the_words(tmp_path):
    path = phonotax.learn(HOMOPHONES, "ngram").save(tmp_path / "model.json", words=False)
    assert "pear" not in path.read_text(encoding="utf-8")
