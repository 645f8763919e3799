"""Strict ranking and harmonic grammar against brute force."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import phonotax

NAMES = ["A", "B", "C", "D"]
profiles = st.tuples(*[st.integers(0, 2)] * len(NAMES))
# The first candidate of each tableau is its winner, and is faithful.
languages = st.lists(st.lists(profiles, min_size=2, max_size=3), min_size=1, max_size=4)


def columns(language):
    rows = [
        (f"i{t}", f"i{t}{'x' * c}", int(c == 0), *profile)
        for t, tableau in enumerate(language)
        for c, profile in enumerate(tableau)
    ]
    return dict(zip(["input", "output", "frequency", *NAMES], zip(*rows, strict=True), strict=True))


def rankable(pairs):
    return any(
        all([w[c] for c in order] < [loser[c] for c in order] for w, loser in pairs)
        for order in permutations(range(len(NAMES)))
    )


def least_weights(pairs):
    margins = np.array([np.subtract(winner, loser) for winner, loser in pairs]).reshape(-1, 4)
    return linprog(np.ones(4), margins, -np.ones(len(pairs)), bounds=(1, None)).fun


@pytest.mark.parametrize(
    ("theory", "possible"),
    [("ot", rankable), ("hg", lambda pairs: least_weights(pairs) is not None)],
)
@given(languages)
def test_a_grammar_is_found_if_one_exists_and_else_a_smallest_conflict(theory, possible, language):
    analysis = phonotax.tableau(columns(language), theory)
    pairs = [(tableau[0], loser) for tableau in language for loser in tableau[1:]]
    assert (analysis.grammar is not None) == possible(pairs)
    if analysis.grammar:
        assert (analysis.candidates["wins"] == (analysis.candidates["frequency"] > 0)).all()
        return
    named = [
        (language[int(form[1])][0], language[int(form[1])][form.count("x")])
        for form in analysis.conflict["rival"]
    ]
    assert not possible(named)
    assert all(possible(named[:n] + named[n + 1 :]) for n in range(len(named)))


def test_taking_pairs_as_needed_reaches_the_optimum_of_the_whole_program():
    violations = np.random.default_rng(1).integers(0, 9, (900, 3, 4))
    language = [
        sorted(map(tuple, t), key=lambda v: np.dot(v, [1, 1.7, 2.93, 5.111])) for t in violations
    ]
    weights = phonotax.tableau(columns(language), "hg").weights
    pairs = [(tableau[0], loser) for tableau in language for loser in tableau[1:]]
    assert sum(weights.values()) == pytest.approx(least_weights(pairs))


@given(languages, st.permutations(range(4)))
def test_the_winner_is_first_in_dictionary_order_and_a_loser_falls_where_it_differs(
    language, order
):
    ranking = [NAMES[c] for c in order]
    table = phonotax.tableau(columns(language), "ot", ranking=ranking).candidates
    fatal = []
    for tableau in language:
        best = min(tableau, key=lambda v: [v[c] for c in order])
        fatal += [next((NAMES[c] for c in order if v[c] != best[c]), None) for v in tableau]
    assert table["fatal"].to_list() == fatal
    assert table["wins"].to_list() == [name is None for name in fatal]


@given(languages)
def test_gang_effects_are_where_weights_and_ranking_disagree(language):
    weights = [4.1, 3.01, 2.001, 1.0001]
    gangs = phonotax.tableau(columns(language), "hg", weights=weights).gang_effects
    harmony = {v: np.dot(v, weights) for tableau in language for v in tableau}
    upset = [f"i{n}" for n, t in enumerate(language) if min(t) != min(t, key=harmony.get)]
    faithful = [tableau[0] for tableau in language]
    overtaken = [
        f"i{n}"
        for n, form in enumerate(faithful)
        if any(other > form and harmony[other] < harmony[form] for other in faithful)
    ]
    assert gangs.filter(among="rivals")["input"].to_list() == upset
    assert gangs.filter(among="faithful forms")["input"].to_list() == overtaken
    assert (gangs["gang_weight"] > gangs["overcome_weight"]).all()


def test_two_voiced_obstruents_gang_up_to_devoice_a_japanese_geminate(write, command):
    file = write(
        "loans.csv",
        "input,output,Ident,*VoicedGeminate,OCP\n"
        "bobu,☞bobu,,,*\n,bopu,*,,\nwebbu,☞webbu,,*,\n,weppu,*,,\ndoggu,doggu,,*,*\n,☞dokku,*,,\n",
    )
    hg = phonotax.tableau(file, "hg")
    assert hg.weights == {"Ident": 3, "*VoicedGeminate": 2, "OCP": 2}
    gang = hg.gang_effects.select("ranking_prefers", "weights_prefer", "gang", "overcome")
    assert gang.rows() == [("doggu", "dokku", ["*VoicedGeminate", "OCP"], ["Ident"])]
    outcome = command("tableau", file, "--theory", "ot")
    assert [row["rival"] for row in outcome.rows] == ["bopu", "weppu", "doggu"]
    assert "No ranking exists" in outcome.err
    assert "dokku to beat doggu for the input doggu (line 6)" in outcome.err


def test_free_variants_can_tie_by_weight_but_not_by_rank():
    data = {"input": ["a", ""], "output": ["a", "b"], "freq": [1, 1], "A": [2, 0], "B": [0, 1]}
    assert phonotax.tableau(data, "hg").weights == {"A": 1, "B": 2}
    assert phonotax.tableau(data, "ot").conflict["rival_also_wins"].to_list() == [True, True]


def test_a_winner_that_depends_on_unranked_constraints_is_pointed_out():
    data = columns([[(1, 0, 0, 0), (0, 1, 0, 0)], [(0, 0, 1, 0), (0, 1, 0, 0)]])
    (caution,) = phonotax.tableau(data, "ot", ranking="A, B >> C, D").cautions
    assert caution.startswith("The winner for i0 depends on the order")
