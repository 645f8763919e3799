import pytest

import phonotax
from phonotax import PhonotaxError

WORDS = ["b l ɪ k", "s f ɪ r", "h ɛ l θ", "n ɪ k", "b æ θ", "p æ l", "k ɪ l", "s ɪ k"]
WITH_PARTS = ["ngram", "positional", "class-bigram", "constituent"]


def scores(model, words, **way):
    return phonotax.score(words, model, **way)["score"].to_list()


@pytest.fixture(scope="module")
def albright_7():
    lines = ["*# b n  weight 2.5", "*l θ #  weight 1.5", "*# s f  weight 1.5"]
    return phonotax.learn(WORDS, constraints=lines, keep_weights=True)


def test_worst_violation_ties_bnick_and_bnalth(albright_7):
    words = ["bnɪk", "bnælθ", "sfælθ", "blɪk"]
    assert scores(albright_7, words, combine="worst") == [-2.5, -2.5, -1.5, 0]
    assert scores(albright_7, words) == [-2.5, -4, -3, 0]


def test_violations_belong_to_the_onset_or_the_rhyme(albright_7):
    assert scores(albright_7, ["bnælθ"], over="onset") == [-2.5]
    assert scores(albright_7, ["bnælθ"], over="rhyme") == [-1.5]
    (part,) = phonotax.explain("bnælθ", albright_7, combine="worst").parts
    assert part.spans == [(-1, 0, 1)]


@pytest.mark.parametrize("kind", WITH_PARTS)
def test_onset_and_rhyme_make_up_the_word(kind):
    model, words = phonotax.learn(WORDS, kind), ["bnɪk", "ælθ", "sf", "sfɪlkæl"]
    halves = zip(*(scores(model, words, over=over) for over in ("onset", "rhyme")), strict=True)
    constant = kind == "positional"
    assert [a + b + constant for a, b in halves] == pytest.approx(scores(model, words))


@pytest.mark.parametrize("kind", WITH_PARTS)
def test_the_worst_part_is_the_lowest_in_the_explanation(kind):
    model, words = phonotax.learn(WORDS, kind), ["bnɪk", "ælθ", "sfɪlkæl"]
    lowest = [min(part.value for part in model.explain(word).parts) for word in words]
    assert scores(model, words, combine="worst") == lowest


def test_the_onset_ignores_the_rhyme_even_when_that_is_impossible():
    model = phonotax.learn(WORDS, "ngram", smoothing="none")
    assert scores(model, ["blɪk", "blæsf"])[1] is None
    first, second = scores(model, ["blɪk", "blæsf"], over="onset")
    assert first == second < 0


def test_a_way_of_scoring_is_saved_with_the_model(tmp_path, command):
    model = phonotax.learn(WORDS, "ngram")
    model.save(tmp_path / "plain.json")
    model.rescored("worst", "rhyme").save(tmp_path / "worst.json")
    chosen = command(
        "score", "bnɪlθ", "--model", "plain.json", "--combine", "worst", "--over", "rhyme"
    )
    assert chosen.rows == command("score", "bnɪlθ", "--model", "worst.json").rows
    assert chosen.rows != command("score", "bnɪlθ", "--model", "plain.json").rows


def test_analogy_has_no_parts():
    with pytest.raises(PhonotaxError, match="as a whole"):
        scores(phonotax.learn(WORDS, "neighbors"), ["bnɪk"], over="onset")
