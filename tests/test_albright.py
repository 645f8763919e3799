"""The claims of "From clusters to words" that hold with the bundled lexicon."""

import pytest

import phonotax
from scripts import albright


@pytest.fixture(scope="module")
def models():
    return albright.models()


@pytest.fixture
def analyse(data, models):
    ratings = data / "en_albright2007" / "ratings.tsv"
    return lambda predictors, where=albright.UNATTESTED: albright.analysis(
        ratings, models, predictors, where
    )


def test_only_cumulative_scoring_prefers_mlit_to_mlozh(models):
    table = albright.pairs(models)
    assert (table["cumulative"] > 0).all()
    assert table["worst part"][0] == 0


def test_rhymes_matter_beyond_markedness_and_analogy_adds_little(analyse):
    assert analyse("stars + onsets").r < analyse("stars + word").r
    assert analyse("stars + word").r == pytest.approx(0.772, abs=0.03)
    assert analyse("stars + word + analogy").comparisons["p"][2] > 0.05


def test_two_rare_margins_are_rated_like_one_illegal_one(analyse):
    test = analyse("stars + word", albright.GANGING).groups[0].test
    assert (round(test["f"], 2), test["df2"], round(test["p"], 2)) == (1.99, 38, 0.17)


@pytest.mark.parametrize("choice", ["uniform", "corpus"])
def test_class_bigrams_put_an_unseen_segment_below_any_seen_one(choice):
    model = phonotax.learn("english", "class-bigram", ignore="stress", choice=choice)
    *unseen, bick, zhick = model.score(["ǃɪk", "ʘɪk", "xɪk", "bɪk", "ʒɪk"])["score"]
    assert max(unseen) < zhick < bick
