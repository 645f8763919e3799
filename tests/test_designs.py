"""Matched words, minimal pairs and 2x2 sets."""

import re
from collections import Counter

import numpy as np
import polars as pl
import pytest

import phonotax
from phonotax import PhonotaxError, PhonotaxWarning

GIVEN = ["cat", "frustration", "table", "window", "strength", "dog", "animal", "believe"]


def shape(form):
    return [segment[-1] if segment[-1].isdigit() else "C" for segment in form.split()]


def differences(first, second):
    return [i for i, (a, b) in enumerate(zip(first.split(), second.split(), strict=True)) if a != b]


def items(stimuli):
    return [
        dict(zip(i["group"], i["form"], strict=True)) for i in stimuli.words.partition_by("item")
    ]


@pytest.fixture(scope="module")
def matched():
    return phonotax.generate(like=GIVEN, n=6)


def test_matches_have_the_length_shape_and_stress_of_their_word(matched):
    words = matched.words
    assert words["like"].to_list() == [word for word in GIVEN for _ in range(6)]
    assert words["form"].n_unique() == 48
    assert all(shape(new) == shape(old) for new, old in words["form", "like_form"].rows())


def test_matches_are_nearer_in_score_than_words_of_the_same_shape(matched):
    def distance(words):
        given = phonotax.score(words["like_form"])["score"]
        return (words["score"] - given).abs().mean()

    unmatched = phonotax.generate(like=GIVEN, n=6, match="length")
    assert distance(matched.words) < distance(unmatched.words) / 2


def test_the_table_of_matching_has_the_groups_means(matched):
    stressed = matched.words["like_form"].unique()
    given, new = phonotax.score(stressed)["score"].to_numpy(), matched.words["score"].to_numpy()
    rows = matched.balance.filter(measure="score")
    assert rows["mean"].to_list() == pytest.approx([given.mean(), new.mean()])
    pooled = np.sqrt((given.var() + new.var()) / 2)
    assert rows["difference"].to_list() == [
        None,
        pytest.approx((new.mean() - given.mean()) / pooled),
    ]


def test_the_order_of_the_given_words_changes_no_match(matched):
    backward = phonotax.generate(like=GIVEN[::-1], n=6)
    assert backward.words.sort("form").equals(matched.words.sort("form"))


def test_matching_on_neighbours():
    words = phonotax.generate(like=["table", "drum"], n=4, match="neighbors", within=0.3).words
    counted = phonotax.measures(words["form"], only="neighbors")["neighbors"]
    assert words["neighbors"].to_list() == counted.to_list()
    assert (counted - words["like_neighbors"]).abs().max() <= 1


def test_a_real_word_is_not_its_own_analogy():
    words = phonotax.generate(like="table", n=1, match="gnm").words
    with_itself = phonotax.measures(["table"], only="gnm")["gnm"][0]
    assert words["like_gnm"][0] == pytest.approx(with_itself - 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"like": "like.cvs"}, "looks like the name of a file"),
        ({"like": "like.csv"}, "no such file"),
        ({"like": ["like.csv"]}, "stands in a list of words"),
        ({"like": "cat", "require": "# s t r"}, 'shape of "cat"'),
        ({"like": "cat", "within": 1e-9}, "within 1e-09 standard deviations"),
        ({"like": "cat", "match": "nieghbors"}, 'Did you mean "neighbors"'),
        ({"like": "q@q"}, "is not in the built-in chart"),
        ({"like": "cat", "exact": True}, "`exact` cannot go with `like`"),
        ({"match": "neighbors"}, "needs `like`"),
    ],
)
def test_a_word_that_cannot_be_matched_is_named(options, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.generate(**options)


def test_a_word_with_too_few_matches_keeps_a_row_and_the_rest_are_matched(command, write):
    write("like.csv", "item,word\n1,cat\n2,\n3,eye\n4,q@q\n")
    run = command("generate", "--like", "like.csv", "--form", "word", "-n", 20)
    made = Counter(row["like"] for row in run.rows if row["form"])
    empty = [row for row in run.rows if not row["form"]]
    assert (run.status, made["cat"], [row["like"] for row in empty]) == (1, 20, ["", "eye", "q@q"])
    assert re.match(f"found {made['eye']} of 20 matches.*shape of", empty[1]["note"])
    assert empty[1]["like_form"] == "AY1"
    assert "like.csv, line 5: no matches" in run.err


def test_matches_with_gaps_can_be_avoided_next_time():
    first = phonotax.generate(like=["cat", ""], n=5)
    with pytest.warns(PhonotaxWarning, match="1 empty cell"):
        second = phonotax.generate(like="cat", n=5, avoid=first.words)
    assert len(first) == 5
    assert set(second.words["form"]).isdisjoint(first.words["form"])


def test_a_word_that_the_model_rules_out_keeps_its_row():
    model = phonotax.learn(
        ["p a t", "t a p", "p i t", "t i k", "k a p"], "ngram", order=2, smoothing="none"
    )
    stimuli = phonotax.generate(model, 1, like=["a a", "p a t"])
    assert stimuli.words["form"].is_null().to_list() == [True, False]
    assert "rules out" in stimuli.unmatched[0]


@pytest.mark.parametrize("like", [["window"], ["window", "window"]])
def test_one_given_word_has_no_spread_to_measure_a_difference_by(like):
    balance = phonotax.generate(like=like, n=3).balance.filter(group="new")
    assert balance["difference"].to_list() == [0, 0, None]


def test_blick_and_bnick_differ_in_one_segment():
    pairs = items(phonotax.design("# b n", n=12, syllables=1))
    assert len({form for pair in pairs for form in pair.values()}) == 24
    for pair in pairs:
        assert pair["violation"].startswith("B N ")
        assert differences(pair["control"], pair["violation"]) in ([0], [1])
        assert shape(pair["control"]) == shape(pair["violation"])
    assert phonotax.score([pair["control"] for pair in pairs])["score"].min() > 4


def test_bnalth_has_both_violations_and_each_is_undone_the_same_way_twice():
    stimuli = phonotax.design(["# b n", "l θ #"], n=8)
    for item in items(stimuli):
        found = {g: (f.startswith("B N "), f.endswith(" L TH")) for g, f in item.items()}
        assert found == {"neither": (0, 0), "A": (1, 0), "B": (0, 1), "both": (1, 1)}
        assert len(differences(item["neither"], item["both"])) == 2
        assert differences(item["neither"], item["A"]) == differences(item["B"], item["both"])
    assert stimuli.balance.filter(measure="length")["mean"].n_unique() == 1


def test_a_pair_violates_the_grammars_other_constraints_alike():
    syllables = [f"{c} {v}" for c in "ptkmns" for v in "aiu"]
    real = [f"{a} {b}" for a in syllables for b in syllables if (a[-1], b[-1]) != ("i", "u")][::2]
    rules = ["Harmony: *on V: i u", "*C C", "*V V", "*C #", "*# V", "*on V: a u", "*on V: i i"]
    grammar = phonotax.learn(real, constraints=rules)
    words = phonotax.design("Harmony", grammar, n=6).words
    control, violation = (words.filter(group=g)["score"] for g in ("control", "violation"))
    assert (control - violation).to_list() == pytest.approx([grammar.weights[0]] * 6)
    assert not set(words["form"]) & set(real)


def test_a_band_of_scores_holds_of_the_control():
    words = phonotax.design("# p w", n=5, min_score=5).words
    assert words.filter(pl.col("group") == "control")["score"].min() >= 5


@pytest.mark.parametrize(
    ("constraints", "options", "message"),
    [
        (["# b n", "# p w"], {}, 'No word .*"# b n".*"# p w"'),
        (["# b n", "b n"], {}, "can be undone alone"),
        (["# b n", "# b n"], {}, "are the same"),
        (["# b n"], {"min_score": 9}, "Found 0 of 10 items.* score at least 9"),
        (["#", "b", "n"], {}, "in quotes"),
    ],
)
def test_a_design_that_cannot_be_made_says_why(constraints, options, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.design(constraints, **options)


def test_piped_words_stay_apart_from_the_table_of_matching(command, write):
    write("given.csv", "spelling,form\n<b>,B AE1 T\n=1+1,T EY1 B AH0 L\n")
    run = command(
        "generate", "--like", "given.csv", "--like", "dɹʌm", "-n", 2, "--report", "r.html"
    )
    assert [row["like"] for row in run.rows] == ["<b>", "<b>", "=1+1", "=1+1", "dɹʌm", "dɹʌm"]
    assert re.search(r"length +4.00 \(0.82\) +4.00 \(0.82\)", run.err)


def test_the_design_command_labels_items_and_groups(command):
    run = command("design", "# b n", "-n", 2, "--measure", "neighbors")
    assert list(run.rows[0]) == ["form", "score", "ipa", "spelling", "item", "group", "neighbors"]
    assert [row["group"] for row in run.rows] == ["control", "violation"] * 2
    assert "How well the groups match" in run.err
