"""Scoring and explaining with any model, or with several."""

import numpy as np
import polars as pl
import pytest

import phonotax
from phonotax.analysis.scoring import ScoreSettings, scores
from phonotax.errors import MissingColumn

WORDS = ["pa", "pi", "ta", "tipa", "kati", "mata", "pam", "kipam"]


@pytest.fixture(scope="module")
def rated():
    """Ratings that rise by 2 for each step of the column `size`, from 2 to 16."""
    return pl.DataFrame({"form": WORDS, "size": np.arange(1, 9), "rating": 2 * np.arange(1, 9)})


def test_what_every_model_says_of_a_word_is_said_once():
    models = {"one": phonotax.learn(WORDS, "ngram"), "two": phonotax.learn(WORDS[:4], "ngram")}
    result = scores(ScoreSettings(["pa", "", "ma"], models))
    assert result.table.columns == ["form", "score_one", "score_two", "read_as", "note"]
    (reason,) = result.unscored
    assert reason.startswith("word 2 has no score")
    assert result.table["note"].to_list() == [None, reason, 'two: no training word has "m"']


def test_a_word_that_one_model_cannot_score_is_reported_under_its_name():
    result = scores(
        ScoreSettings(["pa", "p$"], {"english": "english", "mine": phonotax.learn(WORDS, "ngram")})
    )
    assert [reason.split(":")[0] for reason in result.unscored] == ["english"]
    assert result.table["score_mine"].is_not_null().all()
    assert result.table.select("read_as_english", "read_as_mine").row(0)[1] == "p a"


def test_a_users_own_note_and_score_columns_hide_no_missing_score():
    result = scores(
        ScoreSettings({"form": ["blɪk", "b$"], "note": [None, "mine"], "score": [None, 1]})
    )
    assert result.unscored == (result.table["note_2"][1],)


def test_a_bundled_lexicon_is_scored_as_a_file_and_its_name_as_a_word():
    assert phonotax.score(file="english").height == len(phonotax.read_lexicon("english"))
    assert phonotax.score("english").height == 1


def test_a_word_too_long_for_a_file_name_is_a_word(command):
    outcome = command("score", "pa" * 150 + ".ta", "blɪk")
    assert len(outcome.rows) == 2


def test_a_prediction_far_outside_the_ratings_has_a_note(rated, tmp_path):
    model = phonotax.load(phonotax.ratings(rated, predictor="size").model.save(tmp_path / "m.json"))
    scored = model.score({"form": ["pa"] * 4, "size": [4, 11, 12, -3]})
    assert scored["score"].to_list() == pytest.approx([8, 22, 24, -6])
    assert scored["note"].str.contains("ratings, 2 to 16").to_list() == [None, None, True, True]
    assert model.explain({"form": ["pa"], "size": [12]}).note == scored["note"][2]


@pytest.mark.parametrize("kind", ["regression", "comparative"])
def test_a_model_that_reads_a_column_says_how_to_give_it(rated, kind):
    if kind == "regression":
        model = phonotax.ratings(rated, predictor="size").model
    else:
        labelled = rated.with_columns(label=pl.Series(list("AABABBAB")))
        model = phonotax.compare(labelled, constraints=["size > 4"])
    needs = f'This {kind} model needs the column "size"'
    with pytest.raises(MissingColumn, match=f"^mine: {needs}.*file or table"):
        phonotax.score("pa", {"english": "english", "mine": model})
    with pytest.raises(MissingColumn, match=f"{needs}.*`column`"):
        phonotax.explain("pa", model)
    with pytest.raises(MissingColumn, match=needs):
        phonotax.generate([phonotax.learn(WORDS, "ngram"), model], n=1)


def test_a_word_below_every_real_one_is_lower_than_all():
    assert "lower than all 2," in phonotax.explain("lbɪk").verdict


@pytest.mark.parametrize("kind", ["maxent", "ngram", "gnm", "wordlikeness"])
def test_a_notebook_shows_a_model_and_its_explanation(kind):
    model = phonotax.learn(WORDS, kind)
    explanation = model.explain("p a t k")
    assert kind in model._repr_html_().partition("<h2>")[2].partition("</h2>")[0]
    cell = explanation._repr_html_()
    assert "<h2>p a t k</h2>" in cell
    assert explanation.verdict in cell
    marked = cell.partition('<table class="marked">')[2].partition("</table>")[0]
    assert marked.count("<tr") == 1 + len(explanation.parts)
