import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import phonotax
from benchmarks.measures import UCI_VALUES
from phonotax import PhonotaxError, PhonotaxWarning

LEXICON = {"form": ["p a t", "t a p", "p i t", "p a p"], "frequency": [20, 1, 3, 2]}


def test_the_uci_calculators_values_are_reproduced(data):
    lexicon = data / "english_lexicon" / "lexicon.tsv"
    row = phonotax.measures(["ER K W AO L B"], lexicon, only="uci").row(0, named=True)
    assert {name: row[name] for name in UCI_VALUES} == pytest.approx(UCI_VALUES, abs=1e-9)


def test_uci_scores_weight_by_log_frequency():
    row = phonotax.measures(["p i"], LEXICON, only="uci", weight="frequency").row(0, named=True)
    words, initial_p, with_i = math.log(120), math.log(120), math.log(3)
    unigrams = (initial_p + math.log(2) + 1) * (with_i + 1) / (3 * words + 4) ** 2
    assert len(row) == 1 + 16 + 2
    assert row["uni_prob_freq_weighted_smoothed"] == pytest.approx(math.log(unigrams))
    assert row["pos_uni_score_freq_weighted"] == pytest.approx(2 + with_i / words)
    assert row["pos_bi_score_smoothed"] == pytest.approx(1 + 2 / (4 + 16))
    assert row["bi_prob"] is None
    assert "bi_prob, bi_prob_freq_weighted: " in row["note"]


def test_frequencies_below_one_are_named(write):
    lexicon = write("low.tsv", "form\tn\np o\t7\nm o\t0.5\ns o\t0\n")
    with pytest.warns(PhonotaxWarning, match=r"2 lines \(3, 4\)"):
        phonotax.measures(["p o"], lexicon, only="uci", weight="n")


@pytest.mark.parametrize(
    ("column", "kind"),
    [
        ("trigram", "ngram"),
        ("class_bigram", "class-bigram"),
        ("constituent", "constituent"),
        ("gnm", "gnm"),
        ("neighbors", "neighbors"),
    ],
)
def test_each_measure_is_the_score_of_its_model(column, kind):
    words = ["t a t", "z a t", "p i p a"]
    table = phonotax.measures(words, LEXICON, weight="frequency", log_weight=True)
    for suffix, reading in (
        ("", {}),
        ("_freq_weighted", {"weight": "frequency", "log_weight": True}),
    ):
        expected = phonotax.learn(LEXICON, kind, **reading).score(words)["score"]
        assert table[column + suffix].to_list() == pytest.approx(expected.to_list())


def test_every_row_and_column_is_kept(command, write):
    words = write("words.tsv", "id\tform\n007\tblɪk\nnan\t\nx\tbl$k\n")
    outcome = command("measures", "--file", words, "--only", "length,neighbors", "--only", "gnm")
    blick, empty, odd = outcome.rows
    assert [row["id"] for row in outcome.rows] == ["007", "nan", "x"]
    assert "brick" in blick["neighbor_words"]
    assert (empty["length"], outcome.status) == ("", 1)
    assert (odd["length"], odd["gnm"]) == ("", "")
    assert '"$" is not in' in odd["note"]


def test_symbols_without_features_still_get_the_other_measures():
    lexicon = ["C1 V1 C2", "C2 V1"]
    with pytest.warns(PhonotaxWarning, match="class_bigram and gnm are left out"):
        assert phonotax.measures(["C1 V1"], lexicon)["neighbors"][0] == 2
    with pytest.raises(PhonotaxError, match="C1"):
        phonotax.measures(["C1 V1"], lexicon, only="gnm")


def test_an_unknown_measure_gets_a_suggestion():
    with pytest.raises(PhonotaxError, match='"trigram"'):
        phonotax.measures(["p a"], LEXICON, only="trigrams")


def test_a_symbol_in_no_chart_is_refused_as_score_refuses_it(command):
    run = command("measures", "blIk", "blɪk", "--only", "trigram")
    assert (run.status, [bool(row["trigram"]) for row in run.rows]) == (1, [False, True])
    assert run.err == command("score", "blIk", "blɪk").err


def test_ignoring_tone_does_not_bring_english_stress_back():
    table = phonotax.measures(["blɪk"], only="trigram", ignore=["tone"])
    assert table["read_as"][0] == "B L IH K"
    assert table.equals(phonotax.measures(["blɪk"], only="trigram"))


def test_advice_on_the_lexicon_names_the_lexicons_option(write):
    lexicon = write("old.txt", "p æ t\n".encode("cp1252"))
    with pytest.raises(PhonotaxError, match='`lexicon_encoding="windows-1252"`'):
        phonotax.measures(["p a"], lexicon)


@pytest.mark.parametrize(
    ("real", "unmarked", "marked", "found"),
    [
        (["ˈpata", "paˈti", "ˈkapa"], "papa", "ˈpapa", [2, 2]),
        (["ˈpata", "kaˈpa"], "papa", "ˈpapa", [2, 1]),
        (["P AE1 T AH0", "K AE0 P AH1"], "P AE P AH", "P AE1 P AH0", [2, 1]),
        (["pá", "tà", "kí"], "ka", "ká", [3, 2]),
    ],
)
def test_a_word_with_no_stress_or_tone_is_measured_without_the_lists(real, unmarked, marked, found):
    with pytest.warns(PhonotaxWarning, match="measured without"):
        tables = [phonotax.measures([unmarked], real, only="neighbors")]
    tables.append(phonotax.measures([marked], real, only="neighbors"))
    assert [table["neighbors"].item() for table in tables] == found


SPELLINGS = st.text("abcd", min_size=1, max_size=7)


@given(st.lists(SPELLINGS, min_size=2, max_size=45, unique=True), st.lists(SPELLINGS, min_size=1))
def test_distances_are_rapidfuzz_s(real, words):
    def table(spellings):
        return {"spelling": spellings, "form": [" ".join(each[::-1]) for each in spellings]}

    only = ["old20", "pld20", "orthographic_neighbors", "coltheart_n"]
    measured = phonotax.measures(table(words), table(real), only=only)
    for word, (old, pld, neighbors, coltheart) in zip(words, measured[only].rows(), strict=True):
        distances = [(Levenshtein.distance(word, each), len(each)) for each in real if each != word]
        assert old == pld == pytest.approx(np.mean([d for d, _ in sorted(distances)[:20]]))
        assert neighbors == sum(distance == 1 for distance, _ in distances)
        assert coltheart == distances.count((1, len(word)))


def test_a_word_without_a_spelling_has_no_measures_of_spelling():
    assert "old20" not in phonotax.measures(["p a"], {"form": ["p i"], "word": ["py"]})
    measured = phonotax.measures({"word": ["blick", "bnɪk"]}, only="letters")
    assert measured["letters"].to_list() == [5, None]
    assert measured["note"][1] == "no letters: the word has no spelling"
    with pytest.raises(phonotax.PhonotaxError, match="real words' spellings"):
        phonotax.measures(["p a"], ["p i"], only="old20")
