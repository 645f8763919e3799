"""Observed/expected tables against counts by hand, SciPy and statsmodels."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

import phonotax
from phonotax import PhonotaxError, PhonotaxWarning
from phonotax.analysis import contingency
from phonotax.report.html import report_page
from phonotax.report.views import document

WORDS = ["pat", "pap", "tap", "tak", "stap", "kapt", "a", "tapika", "pst"]


def observed(table):
    return {
        (row, column): n for row, column, n in table.cells["row", "column", "observed"].rows() if n
    }


@given(st.tuples(*[st.integers(0, 40) | st.integers(0, 5000)] * 4).filter(any))
def test_fishers_test_is_scipys(cells):
    a, b, c, d = cells
    truth = stats.fisher_exact([[a, b], [c, d]]).pvalue
    assert contingency.fisher_p(a, a + b, a + c, sum(cells)) == pytest.approx(truth, 1e-6, 1e-200)


@pytest.mark.parametrize(
    "cells", [(7, 23, 80, 60), (0, 12, 30, 40), (25, 5, 100, 900), (9, 0, 4, 20)]
)
def test_the_limits_are_near_the_exact_conditional_ones(cells):
    a, b, c, d = cells
    odds = stats.contingency.odds_ratio([[a, b], [c, d]]).confidence_interval()
    means = [
        stats.nchypergeom_fisher(sum(cells), a + b, a + c, limit).mean()
        if 0 < limit < np.inf
        else a
        for limit in odds
    ]
    limits = contingency.count_limits(*np.array([[a], [a + b], [a + c]], float), sum(cells), 0.95)
    assert np.ravel(limits) == pytest.approx(means, abs=0.5)


@pytest.mark.parametrize(
    ("ours", "theirs"), [("holm",) * 2, ("bonferroni",) * 2, ("fdr", "fdr_bh")]
)
def test_the_corrections_are_those_of_statsmodels(ours, theirs):
    p = np.random.default_rng(0).uniform(size=30).round(2) ** 3
    assert contingency.corrected(p, ours) == pytest.approx(multipletests(p, method=theirs)[1])


def test_the_false_discovery_rate_is_scipys():
    p = np.random.default_rng(0).random(60).round(2) ** 3
    assert contingency.corrected(p, "fdr") == pytest.approx(stats.false_discovery_control(p))


def test_onsets_by_codas_takes_the_edges_of_each_word_with_a_vowel():
    table = phonotax.observed_expected(WORDS)
    assert table.rows == ["t", "p", "k", "s t", "∅"]
    cells = phonotax.observed_expected(WORDS * 9, correction="bonferroni").cells
    assert cells["corrected_p"].min() == pytest.approx(25 * cells["p"].min())
    pairs = ["p,t", "p,p", "t,p", "t,k", "s t,p", "k,p t", "∅,∅", "t,∅"]
    assert observed(table) == {tuple(pair.split(",")): 1 for pair in pairs}
    assert table.matrix("expected") == pytest.approx(
        stats.contingency.expected_freq(table.matrix("observed"))
    )
    assert phonotax.observed_expected(WORDS, least=2).rows == ["t", "p"]


@given(st.lists(st.text("ptkai", min_size=1, max_size=6), max_size=12))
def test_pairs_on_a_tier_skip_vowels_and_stay_within_words(words):
    words = [*words, "patik"]
    table = phonotax.observed_expected(list(map(" ".join, words)), tier="C")
    assert observed(table) == Counter(
        p for word in words for p in pairwise(re.sub("[ai]", "", word))
    )


def test_a_word_counts_under_each_pattern_that_it_matches():
    rows, columns = ["initial p: # p", "any p"], ["t #", "k #"]
    within = phonotax.observed_expected(WORDS, rows, columns)
    everywhere = phonotax.observed_expected(WORDS, rows, columns, among="all")
    assert (
        observed(within) == observed(everywhere) == {("initial p", "t #"): 2, ("any p", "t #"): 3}
    )
    assert (within.total, everywhere.total) == (3, 9)
    assert within.cells["ratio"].to_list() == [1, None, 1, None]
    assert everywhere.matrix()[0, 0] == pytest.approx(2 / (3 * 3 / 9))


def test_41_lc_codas_are_rare_after_sc_onsets_in_english_monosyllables(command):
    onsets = {"single": "[BGWMSPT]", "sC": "S [PTWN]"}
    codas = {"l": "L", "lC": "L [A-Z]+"}
    forms = phonotax.read_lexicon("english").forms
    truth = [
        forms.str.contains(rf"^{onset} [A-Z]+\d {coda}$").sum()
        for onset in onsets.values()
        for coda in codas.values()
    ]
    outcome = command(
        *("observed-expected", "english", "--where", "syllables = 1"),
        *("--rows", "# {B,G,W,M,S,P,T} [+syllabic]", "--rows", "# S {P,T,W,N} [+syllabic]"),
        *("--columns", "[+syllabic] L #", "--columns", "[+syllabic] L C #"),
    )
    assert [int(row["observed"]) for row in outcome.rows] == truth
    assert float(outcome.rows[3]["ratio"]) < 1
    p = stats.fisher_exact(np.reshape(truth, (2, 2))).pvalue
    assert float(outcome.rows[3]["p"]) == pytest.approx(p)
    # The four cells of a two-by-two table are one test.
    assert float(outcome.rows[3]["corrected_p"]) == pytest.approx(p)


def test_fractional_weights_get_ratios_but_no_tests():
    words = {"form": ["pat", "tap", "pap"], "share": [0.5, 0.25, 0.25]}
    with pytest.warns(PhonotaxWarning, match="no tests or intervals"):
        table = phonotax.observed_expected(words, weight="share")
    assert table.matrix()[0].tolist() == pytest.approx([2 / 3, 4 / 3])
    assert table.cells["p"].null_count() == 4
    assert "0.67" in str(table)


def test_the_report_has_a_heat_map_and_keeps_names_as_text(write):
    rows = write("rows.txt", '"<i>$x": {p}\nother: {t,k}\n')
    page = report_page(document(phonotax.observed_expected(WORDS, rows, tier="C")))
    assert '<figure class="heat">' in page
    assert "&lt;i&gt;$x" in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": "p a", "tier": "C"}, "is not one class of segments"),
        ({"rows": "# s", "columns": "k #"}, "No word .* matches both"),
        ({"rows": ["p", "p"]}, "comes twice"),
        ({"rows": "codas"}, "codas by codas would compare a part of each word with itself"),
        ({"rows": "rhymes", "columns": "nuclei"}, "with itself"),
        ({"rows": "nuclei", "tier": "C"}, "has no nuclei"),
        ({"rows": "nuclei", "columns": "nuclei", "where": "syllables = 1"}, "has two vowels"),
        ({"least": 99}, "Lower `least`"),
        ({"confidence": 95}, "above 0 and below 1"),
    ],
)
def test_a_table_that_cannot_be_made_says_why(options, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.observed_expected(WORDS, **options)


LONG = ["p i t", "p i: t", "t i p", "t a: p", "p a p"]


def test_a_name_before_a_word_edge_is_no_long_vowel():
    table = phonotax.observed_expected(LONG, ["i: # C i", "a: # C a"], ["t #", "p #"])
    assert observed(table) == {("i", "t #"): 1, ("i", "p #"): 1, ("a", "p #"): 1}


def test_a_long_vowel_that_could_be_a_name_is_pointed_out():
    with pytest.warns(PhonotaxWarning, match='write "i": C'):
        table = phonotax.observed_expected(LONG, "i: C", ["t #"])
    assert table.cells["observed"].to_list() == [1]


def test_each_empty_row_has_its_reason():
    with pytest.warns(PhonotaxWarning) as notes:
        phonotax.observed_expected(LONG, ["# p", "# t", "# i"], "t #")
    assert [str(note.message).split(",")[0] for note in notes] == [
        'No word matches "# i"',
        'No word that matches "# t" matches any column',
    ]


@pytest.mark.parametrize("options", [{"rows": "[+labial]", "columns": "a"}, {"tier": "C"}])
def test_features_are_not_counted_where_a_symbol_has_none(options):
    with pytest.raises(PhonotaxError, match="KP"):
        phonotax.observed_expected(["p a t", "KP a t"], **options)


def test_a_file_of_patterns_is_known_by_its_ending(write):
    table = phonotax.observed_expected(LONG, str(write("rows.txt", "labial: # p\n")), "t #")
    assert observed(table) == {("labial", "t #"): 2}


@pytest.mark.parametrize("tier", [None, "V", "[]"])
def test_nuclei_by_nuclei_counts_successive_vowels(tier):
    words = ["talo", "satama", "on", "pst", "kesä", "tuli"] if tier != "[]" else ["tuo", "kaikua"]
    table = phonotax.observed_expected(words, "nuclei", "nuclei", tier=tier)
    runs = re.split("[^aeiouä]", " ".join(words)) if tier == "[]" else words
    assert table.unit == "pair"
    assert observed(table) == Counter(
        pair for run in runs for pair in pairwise(re.findall("[aeiouä]", run))
    )


def test_vowels_drawn_at_random_show_no_harmony():
    random, tables = np.random.default_rng(0), []
    for _ in range(40):
        sizes = random.integers(1, 5, 300)
        vowels = (random.choice(list("aiu"), size, p=[0.5, 0.3, 0.2]) for size in sizes)
        words = [" ".join(f"t {vowel}" for vowel in each) for each in vowels]
        tables.append(phonotax.observed_expected(words, "nuclei", "nuclei").cells)
    assert np.mean([(cells["p"] < 0.05).mean() for cells in tables]) < 0.07
    assert sum((cells["corrected_p"] < 0.05).any() for cells in tables) <= 5


def test_a_vowel_that_only_ends_pairs_is_not_said_to_be_in_none():
    with pytest.warns(PhonotaxWarning) as notes:
        table = phonotax.observed_expected(["isä", "kesä", "tuli", "ute"], "nuclei", "nuclei")
    assert observed(table)["i", "ä"] == 1
    assert [str(note.message) for note in notes] == [
        'No pair begins with "ä", so such a row has no ratios.',
        'No pair ends with "u", so such a column has no ratios.',
    ]


def test_a_pattern_against_itself_has_no_test():
    with pytest.warns(PhonotaxWarning, match='with itself has no test: "p"'):
        table = phonotax.observed_expected(WORDS, ["p", "x: # t"], ["p", "x: k #"])
    assert table.cells["p"].is_null().to_list() == [True, False, False, False]
