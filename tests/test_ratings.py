import json
import re
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from matplotlib.figure import Figure
from scipy import stats
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.multitest import multipletests

import phonotax
from phonotax import PhonotaxError, PhonotaxWarning
from phonotax.analysis.ratings.correlations import correlations
from phonotax.report.views import document

ONSETS, RHYMES = ["b l", "b n", "p t", "s", "k r", "d l"], ["ɪ k", "æ d", "u", "ɛ m p", "i n"]
CONSTRAINTS = ["stop nasal: *# [-sonorant] [+nasal]", "dl: *# d l"]


@pytest.fixture(scope="module")
def means():
    rng = np.random.default_rng(0)
    forms = [f"{onset} {rhyme}" for onset, rhyme in product(ONSETS, RHYMES)]
    x, bn, dl = rng.normal(size=30), np.arange(30) // 5 == 1, np.arange(30) // 5 == 5
    rating = (4 + 0.5 * x - 1.5 * bn - dl + rng.normal(0, 0.5, 30)).round(1)
    columns = {"x": x, "bn": bn * 1, "dl_": dl * 1, "frame": list("abc") * 10, "rating": rating}
    return pl.DataFrame({"form": forms, **columns})


@pytest.fixture(scope="module")
def result(means):
    return phonotax.ratings(means, constraints=CONSTRAINTS, predictor=["x", "frame"])


def ols(formula, frame):
    return smf.ols(f"rating ~ {formula}", pd.DataFrame(frame.to_dict(as_series=False))).fit()


def simulated_trials(noise):
    rng = np.random.default_rng(1)
    forms = [" ".join(sounds) for sounds in product("ptkbdg", "aiueo", "ptkmnsl")]
    true = rng.normal(size=len(forms))
    rows = [
        (f"s{person}", form, value, value + rng.normal(0, noise))
        for person in range(12)
        for form, value in zip(forms, true, strict=True)
    ]
    return pl.DataFrame(rows, ["subject", "form", "true", "rating"], orient="row")


def test_weights_and_their_tests_agree_with_statsmodels(means, result):
    fit = ols("bn + dl_ + x + frame", means)
    order = ["Intercept", "bn", "dl_", "x", "frame[T.b]", "frame[T.c]"]
    for column, expected in (
        ("weight", fit.params),
        ("standard_error", fit.bse),
        ("p", fit.pvalues),
        ("low", fit.conf_int()[0]),
    ):
        assert result.weights[column].to_list() == pytest.approx(expected[order].tolist())
    assert result.r**2 == pytest.approx(fit.rsquared)


def test_nested_comparisons_agree_with_statsmodels(means, result):
    pairs = [("1", "bn + dl_"), ("bn + dl_", "x"), ("bn + dl_ + x", "frame")]
    pairs += [("x + frame", "bn + dl_"), ("bn + dl_ + frame", "x")]
    for row, (given, added) in zip(result.comparisons.to_dicts(), pairs, strict=True):
        test = anova_lm(ols(given, means), ols(f"{given} + {added}", means)).iloc[1]
        assert (row["f"], row["p"]) == pytest.approx((test["F"], test["Pr(>F)"]))


@pytest.mark.parametrize("folds", [None, "frame"])
def test_held_out_items_are_predicted_by_a_fit_without_them(means, folds):
    found = phonotax.ratings(means, constraints=CONSTRAINTS, predictor="x", folds=folds)
    key = folds or "form"
    expected = [
        ols("bn + dl_ + x", means.filter(pl.col(key) != row[key]))
        .predict(pd.DataFrame([row]))
        .iloc[0]
        for row in means.to_dicts()
    ]
    assert found.items["cross_validated"].to_list() == pytest.approx(expected)
    assert found.cross_validated_r == pytest.approx(stats.pearsonr(expected, means["rating"])[0])
    assert found.cross_validated_r < found.r


def test_correlations_agree_with_scipy_and_intervals_are_no_narrower_than_fishers(means):
    x, y = means["x"].to_numpy().round(1), means["rating"].to_numpy()
    row = correlations({"x": x}, {}, y, np.arange(30), None).row(0, named=True)
    for name, statistic in (("pearson", stats.pearsonr), ("spearman", stats.spearmanr)):
        assert row[name] == pytest.approx(statistic(x, y)[0])
    low, high = stats.pearsonr(x, y).confidence_interval()
    assert low - 0.05 < row["pearson_low"] <= low + 1e-9
    assert high - 1e-9 <= row["pearson_high"] < high + 0.05


@pytest.mark.parametrize("true", [0, 0.7])
def test_intervals_of_correlations_hold_their_level_on_few_items(true):
    rng, covered = np.random.default_rng(0), []
    truths = {"pearson": true, "spearman": 6 / np.pi * np.arcsin(true / 2)}
    for x, noise in rng.normal(size=(500, 2, 15)):
        y = true * x + (1 - true**2) ** 0.5 * noise
        row = correlations({"x": x}, {}, y, np.arange(15), None).row(0, named=True)
        covered.append([row[f"{k}_low"] < v < row[f"{k}_high"] for k, v in truths.items()])
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.03)


def test_noise_has_no_held_out_fit_and_fitted_values_no_interval(means):
    noise = means.with_columns(rating=np.random.default_rng(3).normal(size=30))
    found = phonotax.ratings(noise, predictor="x")
    total = np.sum((noise["rating"] - noise["rating"].mean()).to_numpy() ** 2)
    press = ols("x", noise).get_influence().ess_press
    assert found.held_out_r_squared == pytest.approx(1 - press / total)
    assert "no better than the mean" in " ".join(str(found).split())
    assert found.correlations["pearson_low"].is_null().to_list() == [False, True, True]


def test_group_contrasts_agree_with_scipy(means):
    (groups,) = phonotax.ratings(means, predictor="x", group="frame").groups
    a, b, c = (means.filter(frame=level)["rating"].to_numpy() for level in "abc")
    assert groups.test["p"] == pytest.approx(stats.f_oneway(a, b, c).pvalue)
    welch = [stats.ttest_ind(*pair, equal_var=False).pvalue for pair in ((a, b), (a, c), (b, c))]
    assert groups.contrasts["p"].to_list() == pytest.approx(welch)
    assert groups.contrasts["p_holm"].to_list() == pytest.approx(
        multipletests(welch, method="holm")[1]
    )
    beyond = anova_lm(ols("x", means), ols("x + frame", means))["F"][1]
    assert groups.beyond_predictors["f"] == pytest.approx(beyond)


@pytest.mark.parametrize("named", [True, False])
def test_the_true_means_reach_the_ceiling(named):
    trials = simulated_trials(noise=2.5)
    found = phonotax.ratings(trials if named else trials.drop("subject"), predictor="true")
    assert found.items["trials"].to_list() == [12] * 210
    assert found.ceiling.ceiling == pytest.approx((1 + 2.5**2 / 12) ** -0.5, abs=0.04)
    assert found.r == pytest.approx(found.ceiling.ceiling, abs=0.05)


def test_z_scores_remove_each_participants_use_of_the_scale():
    trials = simulated_trials(noise=1)
    stretched = pl.when(subject="s3").then(50 * pl.col("rating") + 9).otherwise("rating")
    plain, changed = (
        phonotax.ratings(each, predictor="true", z_scores=True).r
        for each in (trials, trials.with_columns(rating=stretched))
    )
    assert plain == pytest.approx(changed)


@pytest.mark.parametrize("single_trials", [False, True])
def test_the_order_of_rows_changes_no_figure(means, single_trials):
    table, column = (simulated_trials(1), "true") if single_trials else (means, "x")
    first, second = (
        phonotax.ratings(t, predictor=column, folds=5) for t in (table, table.reverse())
    )
    assert first.correlations.equals(second.correlations)
    assert first.ceiling == second.ceiling
    assert first.items.equals(second.items.reverse())


def test_two_cores_give_the_figures_of_one():
    one, two = (phonotax.ratings(simulated_trials(1), predictor="true", jobs=n) for n in (1, 2))
    assert one.correlations.equals(two.correlations)
    assert one.ceiling == two.ceiling


def test_the_saved_combination_scores_words_as_it_was_fitted(means, tmp_path):
    models = {
        "bigram": phonotax.learn("english", "ngram", order=2),
        "own": phonotax.learn(means, "ngram"),
    }
    found = phonotax.ratings(
        means, models, constraints=CONSTRAINTS, predictor=["x", "frame"], over=["word", "onset"]
    )
    model = phonotax.load(found.save(tmp_path / "combination.json"))
    assert model.score(means)["score"].to_list() == pytest.approx(found.items["fitted"].to_list())
    assert found.items["bigram"].equals(models["bigram"].score(means)["score"])
    parts = model.explain(means[5]).parts
    assert sum(part.value for part in parts) == pytest.approx(found.items["fitted"][5])


def test_a_category_is_the_same_in_any_letter_case(means, result):
    typed = means.with_columns(means["frame"].clone().scatter(0, "A"))
    found = phonotax.ratings(typed, constraints=CONSTRAINTS, predictor=["x", "frame"])
    assert found.weights.equals(result.weights)


def test_stated_weights_make_one_graded_constraint(means):
    lines = ["*# b n  weight 5", "*# d l  weight 2", "final: *V #"]
    found = phonotax.ratings(means, constraints=lines, keep_weights=True)
    assert found.weights.height == 3
    assert found.items["constraints, as weighted"].equals(5 * means["bn"] + 2 * means["dl_"])


def test_collinear_and_constant_terms_are_named_and_left_out(means):
    with pytest.warns(PhonotaxWarning) as remarks:
        found = phonotax.ratings(means, constraints=[*CONSTRAINTS, "never: *# u"], predictor="bn")
    assert '"never"' in str(remarks[0].message)
    assert '"bn"' in str(remarks[1].message)
    assert found.weights["predictor"].to_list() == ["(intercept)", "stop nasal", "dl"]


def test_a_word_with_no_score_keeps_its_row(command, write):
    rows = ["form,rating", "blɪk,6", "b$k,2", "bnɪk,2", "stɪn,6.5", "ptɪk,", "lbɪk,1.2"]
    outcome = command("ratings", write("r.csv", "\n".join(rows)), "--json")
    answer = json.loads(outcome.out)
    assert (outcome.status, answer["n"]) == (1, 4)
    assert answer["correlations"][0]["predictor"] == "english"
    assert "line 3" in answer["items"][1]["note"]
    assert 'nothing in "rating" (6)' in outcome.err


def test_the_report_has_plots_and_keeps_text_as_text(command, means, tmp_path):
    table = means.with_columns(spelling=pl.lit("$<b>^"), frame="<i>" + pl.col("frame"))
    table.write_csv(tmp_path / "r.csv")
    outcome = command(
        "ratings", "r.csv", "--predictor", "x", "--group", "frame", "--report", "r.html"
    )
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert (outcome.status, page.count("data:image/svg")) == (0, 2)
    assert "<b>" not in page
    assert "<i>" not in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rating": "frame"}, "no number"),
        ({"response": "ordinal"}, "single trials"),
        ({"where": "x > 99"}, "no row matches"),
        ({"where": "# b l ɪ"}, "3 or more"),
        ({"predictor": "bn", "where": "bn = 1"}, "No predictor varies"),
        ({"predictor": "form"}, "cannot test"),
        ({"folds": 1}, "at least 2"),
        ({"z_scores": True}, "participant"),
    ],
)
def test_what_cannot_be_analysed_is_refused(means, options, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.ratings(means, **({"predictor": "x"} | options))


def test_the_polish_ceiling_is_the_published_one(data):
    trials = data / "pl_jarosz_rysling2017" / "trials.tsv"
    found = phonotax.ratings(
        trials, constraints="markedness", features=trials.with_name("features.tsv")
    )
    assert found.ceiling.ceiling == pytest.approx(0.995, abs=0.002)


def on_a_scale(means, odd):
    ratings = [odd if row in (3, 20) else 1 + row % 7 for row in range(30)]
    return means.with_columns(rating=pl.Series(ratings))


@pytest.mark.parametrize("code", [-99, -9, 99, 999])
def test_a_code_for_no_answer_is_refused_with_its_rows(means, code):
    with pytest.raises(PhonotaxError, match=rf"{code} in 2 rows \(4, 21\).* from 1 to 7"):
        phonotax.ratings(on_a_scale(means, code), predictor="x")


def test_a_slip_far_off_the_scale_is_remarked_on(means):
    with pytest.warns(PhonotaxWarning, match=r"55 in 1 row \(4\)"):
        phonotax.ratings(on_a_scale(means, 55).head(20), predictor="x")


def test_99_is_a_rating_on_a_scale_to_100(means):
    percents = on_a_scale(means, 9).with_columns(pl.col("rating") * 11)
    assert phonotax.ratings(percents, predictor="x").items["rating"].max() == 99


def test_participants_are_not_held_out_as_items():
    with pytest.raises(PhonotaxError, match="describes trials or participants"):
        phonotax.ratings(simulated_trials(1), predictor="true", folds="subject")


@pytest.mark.parametrize("folds", [1000, "-3", 1])
def test_folds_that_cannot_be_made_are_refused(means, folds):
    with pytest.raises(
        PhonotaxError, match=f"30 distinct forms cannot be split into {int(folds):,}"
    ):
        phonotax.ratings(means, predictor="x", folds=folds)


def test_predictions_say_how_each_word_was_read():
    table = {"word": ["pit", "B L IH K", "B N IH K", "table", ""], "rating": [6, 5, 2, 7, 1]}
    with pytest.warns(PhonotaxWarning, match=r"2 items \(row 1, 4\): read as English spelling"):
        items = phonotax.ratings(table).items
    assert items["read_as"].to_list() == ["P IH T", "B L IH K", "B N IH K", "T EY B AH L", None]
    assert items["note"][0] == "read as English spelling"


def test_constraints_and_chart_are_read_in_the_named_encoding(write):
    def old(name, text):
        return write(name, text.encode("cp1252"))

    table = old("r.csv", "form,rating\np æ,1\nt æ,2\np a,5\nt a,6\n")
    chart = old("f.csv", "segment,syllabic,back\np,-,-\nt,-,+\næ,+,-\na,+,+\n")
    result = phonotax.ratings(
        table, constraints=old("c.txt", "*æ\n"), features=chart, encoding="windows-1252"
    )
    assert result.weights["weight"].to_list() == pytest.approx([5.5, -4])


def test_large_weights_and_long_names_are_shown_whole_or_marked(means):
    name = "a group with a name that is much too long"
    table = means.with_columns(rating=150 + pl.col("x"), frame=pl.col("frame").replace("a", name))
    result = phonotax.ratings(table, predictor="x", group="frame")
    assert re.search(r"\(intercept\) +150 ", str(result))
    figure = Figure()
    document(result).blocks()[-1].drawing.draw(figure)
    assert figure.axes[0].get_xticklabels()[0].get_text() == "a group with a name that is m…"
