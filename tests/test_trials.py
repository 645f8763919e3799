"""Ratings trial by trial, in the designs and the layouts that experiments have."""

import json

import numpy as np
import polars as pl
import pytest

import phonotax
from benchmarks.ratings import FORMS, null_choices, null_trials
from phonotax import PhonotaxError, PhonotaxWarning


def effect(result, term=None):
    effects = result.mixed.effects
    return (effects.filter(term=term) if term else effects).row(0, named=True)


def random_terms(result):
    return result.mixed.variances.select("group", "term").rows()


@pytest.mark.parametrize("response", ["linear", "binary", "ordinal"])
def test_the_responses_choose_the_model_and_the_command_says_so(command, response, tmp_path):
    null_trials("items", response, 0).write_csv(tmp_path / "t.csv")
    outcome = command("ratings", "t.csv", "--predictor", "x", "--json")
    answer = json.loads(outcome.out)
    assert answer["mixed"]["response"] == response
    assert response in outcome.err
    assert {"term", "estimate", "standard_error", "p"} <= set(answer["mixed"]["effects"][0])
    assert {row["p"] for row in answer["weights"] + answer["comparisons"]} == {None}
    piped = command("ratings", "t.csv", "--predictor", "x").rows[0]
    assert float(piped["p"]) == pytest.approx(answer["mixed"]["effects"][0]["p"])


@pytest.mark.parametrize(
    ("design", "groups"),
    [
        ("lists", []),
        ("between", ["item"]),
        ("items", ["participant"]),
        ("within", ["participant", "item"]),
    ],
)
def test_a_term_gets_a_slope_where_it_varies(design, groups):
    trials = null_trials(design, "linear", 0)
    found = phonotax.ratings(trials, predictor="x")
    assert [group for group, term in random_terms(found) if term == "x"] == groups
    assert len(random_terms(phonotax.ratings(trials, predictor="x", slopes="none"))) == 3


def test_a_terms_origin_and_unit_change_no_test():
    trials = null_trials("within", "ordinal", 1)
    plain, moved = (
        effect(phonotax.ratings(t, predictor="x"))
        for t in (trials, trials.with_columns(x=1000 + 50 * pl.col("x")))
    )
    assert moved["p"] == pytest.approx(plain["p"], abs=1e-3)
    assert 50 * moved["estimate"] == pytest.approx(plain["estimate"], abs=1e-3)


def test_a_list_for_each_participant_gives_no_false_effect(cases):
    file = cases / "false_findings" / "between_lists.tsv"
    found = phonotax.ratings(file, predictor="cond", group="cond")
    (groups,) = found.groups
    assert min(effect(found)["p"], groups.test["p"], groups.contrasts["p"][0]) > 0.5
    assert found.held_out_r_squared is None
    assert found.mixed.singular
    assert "singular" in str(found)


def test_intervals_over_items_allow_for_the_participants_of_each_list():
    missed = []
    for seed in range(40):
        trials = null_trials("lists", "linear", seed, people=6, items=12)
        bias = np.random.default_rng(seed).normal(0, 2, 6)[trials["participant"]]
        trials = trials.with_columns(
            pl.col("rating") + bias, x=pl.col("x") + pl.col("form").rank("dense") / 1e3
        )
        row = phonotax.ratings(trials, predictor="x", slopes="none").correlations.row(0, named=True)
        missed.append(row["pearson_low"] * row["pearson_high"] > 0)
    assert sum(missed) <= 5


def test_trial_order_and_age_are_not_averaged_by_item():
    trials = null_trials("items", "linear", 0)
    order = np.random.default_rng(0).permutation(len(trials)) % 24
    trials = trials.with_columns(order=order, age=20 + 3 * pl.col("participant"))
    trials = trials.with_columns(pl.col("rating") - 0.1 * pl.col("order") + 0.1 * pl.col("age"))
    found = phonotax.ratings(trials, predictor=["x", "order", "age"])
    for term, planted in (("order", -0.1), ("age", 0.1)):
        assert effect(found, term)["low"] < planted < effect(found, term)["high"]
        assert effect(found, term)["p"] < 0.001
    assert list(found.model.weights) == ["x"]


def test_a_trial_with_no_value_is_left_out_of_the_mixed_model_and_named():
    trials = null_trials("within", "linear", 0)
    with pytest.warns(PhonotaxWarning, match=r'1 trial with nothing in "x" \(row 3\)'):
        found = phonotax.ratings(trials.with_columns(trials["x"].scatter(2, None)), predictor="x")
    assert found.mixed.trials == len(trials) - 1


def test_one_form_in_two_tasks_is_no_more_evidence_than_in_one():
    rng = np.random.default_rng(0)
    once = pl.DataFrame({"form": FORMS[:30], "x": rng.normal(size=30), "rating": rng.random(30)})
    twice = pl.concat(
        once.with_columns(pl.col("rating") + rng.normal(0, 0.01, 30), task=pl.lit(task))
        for task in "ab"
    )
    alone = phonotax.ratings(once, predictor="x")
    found = phonotax.ratings(twice, predictor=["x", "task"], item="task")
    assert found.mixed.levels == {"item": 30}
    assert effect(found, "x")["p"] == pytest.approx(alone.weights["p"][1], abs=0.02)
    low = alone.correlations["pearson_low"][0]
    assert found.correlations["pearson_low"][0] == pytest.approx(low, abs=0.02)


@pytest.mark.parametrize("words", [("No", "Yes"), ("n", "y"), ("FALSE", "TRUE"), (False, True)])
def test_yes_and_no_are_1_and_0(words):
    trials = null_trials("items", "binary", 0).with_columns(pl.col("rating") - 1)
    worded = trials.with_columns(rating=pl.Series(words)[trials["rating"]])
    found, expected = (phonotax.ratings(each, predictor="x") for each in (worded, trials))
    assert found.mixed.effects.equals(expected.mixed.effects)
    assert found.items.equals(expected.items)


def test_a_third_answer_among_yes_and_no_is_refused():
    trials = null_trials("items", "binary", 0)
    answers = pl.Series(["", "no", "yes"])[trials["rating"]].scatter(4, "maybe")
    with pytest.raises(PhonotaxError, match=r'row 5: "maybe".*not yes or no'):
        phonotax.ratings(trials.with_columns(rating=answers), predictor="x")


def test_the_labelled_ends_of_a_scale_are_their_numbers():
    trials = null_trials("items", "ordinal", 0)
    ends = pl.col("rating").cast(str).replace({"1": "1 - impossible", "7": "very good (7)"})
    found = phonotax.ratings(trials.with_columns(ends), predictor="x")
    assert found.items.equals(phonotax.ratings(trials, predictor="x").items)


def test_a_binary_model_needs_two_values():
    with pytest.raises(PhonotaxError, match="take 7 values"):
        phonotax.ratings(null_trials("items", "ordinal", 0), predictor="x", response="binary")


def test_a_term_that_separates_the_answers_keeps_only_its_likelihood_ratio_test():
    trials = null_trials("items", "binary", 0)
    trials = trials.with_columns(rating=pl.when(x=1).then(1).otherwise("rating"))
    found = phonotax.ratings(trials, predictor="x", slopes="none")
    assert (effect(found)["low"], effect(found)["p"] < 0.001) == (None, True)
    assert "separates" in found.mixed.cautions[-1]


def test_a_fit_that_does_not_converge_has_no_tests():
    trials = null_trials("items", "linear", 0).with_columns(rating=pl.col("x") + 0.5)
    found = phonotax.ratings(trials, predictor="x", response="linear")
    assert (found.mixed.converged, effect(found)["p"]) == (False, None)
    assert "did not converge" in str(found)


@pytest.fixture(scope="module")
def choices():
    """The form that ends in s wins most trials in which just one does."""
    trials = null_choices(0)
    ends = [trials[name].str.ends_with("s").to_numpy() for name in ("form", "other")]
    decided = (ends[0] != ends[1]) & (np.random.default_rng(0).random(len(trials)) < 0.6)
    return trials.with_columns(choice=np.where(decided, 1 + ends[1], trials["choice"]))


def chosen(trials, **options):
    return phonotax.ratings(trials, constraints=["*n #"], versus="other", **options)


def test_a_forced_choice_is_modelled_by_the_difference_between_its_forms(choices):
    found = chosen(choices)
    assert (found.mixed.trials, found.mixed.levels) == (480, {"participant": 16, "item": 24})
    assert effect(found)["high"] < 0
    won = pl.when(choice=1).then("form").otherwise("other")
    form, rating, trials = found.items.select("form", "choice", "trials").row(0)
    assert rating * trials == pytest.approx((choices.select(won).to_series() == form).sum())
    assert chosen(choices.with_columns(choice=won)).mixed.effects.equals(found.mixed.effects)
    swapped = choices.with_columns(form="other", other="form", choice=3 - pl.col("choice"))
    assert effect(chosen(swapped))["estimate"] == pytest.approx(effect(found)["estimate"], abs=1e-3)


def test_a_choice_of_0_or_1_is_ambiguous(choices):
    with pytest.raises(PhonotaxError, match="1 for the first and 2 for the second"):
        chosen(choices.with_columns(pl.col("choice") - 1))


@pytest.mark.parametrize(
    "arguments",
    [
        ["wide.csv"],
        ["commented.csv"],
        ["commented.csv", "--form=column_5", "--rating=column_4", "--participant=column_2"],
    ],
)
def test_exports_give_what_the_clean_table_does(cases, command, arguments):
    folder = cases / "survey_exports"
    outcome = command("ratings", folder / arguments[0], *arguments[1:])
    assert (outcome.status, outcome.out) == (0, command("ratings", folder / "clean.tsv").out)


ANSWERS = ["6,2,7,1", "5,3,6,", "7,2,5,2"]
MEANS = {"blɪk": 6, "bnɪk": 7 / 3, "stin": 6, "ptɛp": 1.5}


def survey(template):
    return ",".join(template.format(form) for form in MEANS)


@pytest.mark.parametrize(
    "template", ["{}", "How good is it? [{}]", "Rate each word. - {}", "Could /{}/ be a word?"]
)
def test_a_wide_table_is_read_by_the_words_in_its_headings(write, template):
    rows = [f"2025-01-0{n},{20 + n},{n * 100},{answers}" for n, answers in enumerate(ANSWERS, 1)]
    text = "\n".join([f"Timestamp,What is your age?,seconds,{survey(template)}", *rows])
    with pytest.warns(PhonotaxWarning, match="3 participants.*4 items"):
        found = phonotax.ratings(write("wide.csv", text))
    assert dict(found.items.select("form", "rating").rows()) == pytest.approx(MEANS)


def test_spelled_headings_are_read_as_spellings(write):
    rows = [f"{number},{answers}" for number, answers in enumerate(ANSWERS)]
    found = phonotax.ratings(write("w.csv", "\n".join(["id,blick,shrub,thick,chop", *rows])))
    assert found.items["read_as"].to_list()[1:] == ["SH R AH B", "TH IH K", "CH AA P"]


def test_a_long_table_with_odd_headings_is_not_taken_for_wide():
    trials = null_trials("items", "ordinal", 0).rename({"form": "token", "rating": "resp"})
    trials = trials.with_columns(rt=1, block=2)
    assert phonotax.ratings(trials, rating="resp", predictor="x").mixed.trials == len(trials)
    with pytest.raises(PhonotaxError, match="holds the ratings"):
        phonotax.ratings(trials, predictor="x")


def qualtrics(questions):
    rows = [f"R_{n},anonymous,{answers}" for n, answers in enumerate(ANSWERS)]
    top = ["ResponseId,DistributionChannel,Q1,Q2,Q3,Q4", f"Response ID,Channel,{questions}"]
    return "\n".join([*top, "R_9,preview,1,1,1,7", *rows])


def test_previews_in_qualtrics_are_no_participants(write):
    with pytest.warns(PhonotaxWarning, match="Left out 1 preview"):
        found = phonotax.ratings(write("q.csv", qualtrics(survey("{}"))))
    assert dict(found.items.select("form", "rating").rows()) == pytest.approx(MEANS)


def test_a_survey_that_does_not_give_its_words_is_told_how_to(write):
    with pytest.raises(PhonotaxError, match=r"Qualtrics.*second row"):
        phonotax.ratings(write("q.csv", qualtrics(",".join(["How good is this?"] * 4))))
    with pytest.raises(PhonotaxError, match=r"wide table.*top row"):
        phonotax.ratings(write("w.csv", "\n".join(["Q1,Q2,Q3,Q4", *ANSWERS])))


def test_a_scale_in_words_is_not_taken_for_yes_and_no():
    answers = {"form": FORMS[:4], "rating": ["good", "bad", "good", "very bad"]}
    with pytest.raises(PhonotaxError, match="Write ratings as numbers"):
        phonotax.ratings(answers)


def pcibex(elements):
    names = ["Results reception time", "MD5 hash of participant's IP address"]
    names += ["Order number of item", "PennElementName", "Parameter", "Value", "Comments"]
    lines = []
    for person, answers in enumerate(ANSWERS):
        lines += ["#", *(f"# {number}. {name}." for number, name in enumerate(names, 1))]
        lines += [
            f"170000000{person},abc,0,consent,Choice,yes,NULL",
            "# 7. form.",
            "# 8. Comments.",
        ]
        for item, (form, answer) in enumerate(zip(MEANS, answers.split(","), strict=True), 1):
            events = ["0,_Trial_,Start", *(f"{name},Choice,{answer or 'NA'}" for name in elements)]
            lines += [f"170000000{person},abc,{item},{event},{form},NULL" for event in events]
    return "\n".join(lines)


def test_pcibex_participants_who_share_an_address_stay_apart(write):
    found = phonotax.ratings(write("results.csv", pcibex(["scale"])))
    assert dict(found.items.select("form", "Value").rows()) == pytest.approx(MEANS)
    assert found.mixed.levels == {"participant": 3, "item": 4}


def test_two_questions_in_one_pcibex_trial_are_not_pooled(write):
    file = write("results.csv", pcibex(["scale", "confidence"]))
    with pytest.raises(PhonotaxError, match="PennElementName is scale"):
        phonotax.ratings(file)
    assert phonotax.ratings(file, where="PennElementName is scale").mixed.trials == 11


def _three_raters():
    forms = ["blick", "bnick", "stin", "ptep", "freg"]
    ratings = [[6, 2, 5, 1, 4], [7, 4, 7, 2, 6], [4, 1, 5, 2, 3]]
    return forms, ratings


@pytest.mark.parametrize("heading", ["SubjectID", "participant_nr", "workerid", "PROLIFIC_PID"])
def test_the_usual_headings_name_the_participants(heading):
    forms, ratings = _three_raters()
    trials = {"word": forms * 3, "rating": np.ravel(ratings), "x": [0, 1, 0, 1, 1] * 3}
    people = np.repeat(["a", "b", "c"], 5)
    named = phonotax.ratings(trials | {heading: people}, predictor="x", response="linear").mixed
    assert named.levels == {"participant": 3, "item": 5}
    unnamed = phonotax.ratings(trials | {"who": people}, predictor="x", response="linear").mixed
    assert "No column names the participants" in unnamed.cautions[0]


def test_spelled_items_are_found_in_questions_that_differ_only_in_them():
    forms, ratings = _three_raters()
    columns = zip(forms, zip(*ratings, strict=True), strict=True)
    survey = {f"How good is {form} as a word?": list(each) for form, each in columns}
    with pytest.warns(phonotax.PhonotaxWarning):
        items = phonotax.ratings({"Timestamp": ["a", "b", "c"], **survey}).items
    assert items["word"].to_list() == forms
    assert items["rating"].to_list() == pytest.approx(np.mean(ratings, axis=0))


def test_an_older_pcibex_file_has_its_participants(tmp_path):
    names = ["Time results were received", "MD5 hash of participant's IP address", "Item number"]
    lines = [f"# {n}. {name}." for n, name in enumerate([*names, "Value", "form"], 1)]
    for person, given in enumerate(_three_raters()[1]):
        forms = ["blɪk", "bnɪk", "stɪn", "ptɛp", "fɹɛɡ"]
        lines += [f"160339090{person},abc,{n},{given[n]},{forms[n]}" for n in range(5)]
    (tmp_path / "results.csv").write_text("\n".join(lines), encoding="utf-8")
    assert phonotax.ratings(tmp_path / "results.csv").mixed.levels["participant"] == 3


def test_the_baseline_is_named_and_is_first_in_any_letter_case():
    forms = ["pa", "ti", "ku", "mo", "se", "la"]
    rated = {"form": forms, "rating": [1.5, 2, 3, 4, 6, 5.5], "kind": ["new", "Old"] * 3}
    result = phonotax.ratings(rated, predictor="kind")
    assert result.weights["predictor"].to_list() == ["(intercept)", "kind = Old"]
    assert 'compared with "new" in kind' in str(result)
