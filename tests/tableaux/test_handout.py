"""The tableaux of Albright's "From clusters to words", by his numbers."""

import pytest

import phonotax
from phonotax import PhonotaxError

NAMES = ["*[bn", "DEP", "*lθ]", "*[sf"]
RANKING = "*[bn >> DEP >> *lθ], *[sf"
WEIGHTS = dict(zip(NAMES, [2.5, 2, 1.5, 1.5], strict=True))
PROFILES = {
    "bnɪk": {"bnɪk": "1000", "bənɪk": "0100"},
    "bnælθ": {"bnælθ": "1010", "bənælθ": "0110", "bənæləθ": "0200"},
    "sfælθ": {"sfælθ": "0011", "sfæləθ": "0101"},
    "sfɪk": {"sfɪk": "0001", "səfɪk": "0100"},
    "fælθ": {"fælθ": "0010", "fæləθ": "0100"},
}


def handout(inputs, winners=(), leave_out=("bənæləθ",)):
    rows = [
        (form, candidate, int(candidate in winners), *map(int, marks))
        for form in inputs.split()
        for candidate, marks in PROFILES[form].items()
        if candidate not in leave_out
    ]
    return dict(zip(["input", "output", "frequency", *NAMES], zip(*rows, strict=True), strict=True))


def winners(analysis):
    return analysis.candidates.filter("wins")["candidate"].to_list()


def by_form(table, column):
    return dict(table.select("candidate", column).rows())


def test_5_strict_ranking_repairs_bn_and_keeps_sfalth():
    ot = phonotax.tableau(handout("bnɪk bnælθ sfælθ"), "ot", ranking=RANKING)
    assert winners(ot) == ["bənɪk", "bənælθ", "sfælθ"]
    assert ot.candidates["fatal"].to_list() == ["*[bn", None, "*[bn", None, None, "DEP"]
    assert ot.cautions == []


def test_5_demotion_finds_bn_over_dep_over_the_rare_clusters():
    data = handout("bnɪk bnælθ sfælθ sfɪk", ["bənɪk", "bənælθ", "sfælθ", "sfɪk"])
    ot = phonotax.tableau(data, "ot")
    assert ot.ranking == [["*[bn"], ["DEP"], ["*lθ]", "*[sf"]]
    assert ot.ranking_arguments.filter("immediate").select("higher", "lower").rows() == [
        ("*[bn", "DEP"),
        ("DEP", "*lθ]"),
        ("DEP", "*[sf"),
    ]


@pytest.mark.parametrize("sign", [1, -1])
def test_7_summed_weights_give_the_printed_harmonies(sign):
    weights = [sign * weight for weight in WEIGHTS.values()]
    hg = phonotax.tableau(handout("bnɪk bnælθ sfælθ"), "hg", weights=weights)
    assert hg.candidates["harmony"].to_list() == [2.5, 2, 4, 3.5, 3, 3.5]
    assert winners(hg) == ["bənɪk", "bənælθ", "sfælθ"]
    assert by_form(hg.acceptability, "acceptability") == {"bnɪk": -2.5, "bnælθ": -4, "sfælθ": -3}


def test_7_two_rare_clusters_gang_up_on_bn():
    hg = phonotax.tableau(handout("bnɪk bnælθ sfælθ"), "hg", weights=WEIGHTS)
    assert hg.gang_effects.rows() == [
        ("faithful forms", "sfælθ", "sfælθ", "bnɪk", ["*lθ]", "*[sf"], 3, ["*[bn"], 2.5)
    ]


def test_24_and_25_worst_violation_ties_bnick_and_bnalth_but_comparison_does_not():
    table = phonotax.tableau(handout("bnɪk sfɪk bnælθ"), "ot", ranking=RANKING).acceptability
    assert by_form(table, "acceptability") == {"sfɪk": -1, "bnɪk": -3, "bnælθ": -3}
    assert by_form(table, "worst_violation") == {
        "sfɪk": ["*[sf"],
        "bnɪk": ["*[bn"],
        "bnælθ": ["*[bn"],
    }
    assert by_form(table, "strict_place") == {"sfɪk": 1, "bnɪk": 2, "bnælθ": 3}


def test_35_temb_is_the_more_acceptable_and_glackt_the_grammatical_one(write):
    file = write(
        "35.csv",
        "input,candidate,*mb],*[gl,*kt],Max\nweights,,2.5,1.5,1.5,2\n"
        "/tɛmb/,[tɛmb],*,,,\n,[tɛm],,,,*\n/glækt/,[glækt],,*,*,\n,[glæk],,*,,*\n",
    )
    hg, maxent = phonotax.tableau(file, "hg"), phonotax.tableau(file)
    assert hg.candidates["harmony"].to_list() == [2.5, 2, 3, 3.5]
    assert hg.acceptability.select("acceptability", "grammaticality", "winner").rows() == [
        (-2.5, 0, "[tɛm]"),
        (-3, 1, "[glækt]"),
    ]
    assert maxent.acceptability["grammaticality"].to_list() == pytest.approx(
        [0.37754, 0.62246], 1e-4
    )


def test_40_the_second_epenthesis_is_fatal():
    ot = phonotax.tableau(handout("bnɪk bnælθ", leave_out=()), "ot", ranking=RANKING)
    assert winners(ot) == ["bənɪk", "bənælθ"]
    assert "**!" in next(line for line in str(ot).splitlines() if "c. bənæləθ" in line)


@pytest.mark.parametrize("theory", ["ot", "hg"])
def test_40_no_grammar_bans_only_the_doubly_marked_form(theory):
    analysis = phonotax.tableau(handout("bnɪk sfɪk bnælθ", ["bnɪk", "sfɪk", "bənælθ"]), theory)
    assert analysis.grammar is None
    assert analysis.conflict.select("winner", "rival").rows() == [
        ("bnɪk", "bənɪk"),
        ("bənælθ", "bnælθ"),
    ]


@pytest.mark.parametrize("dep", [1, 1.4, 1.6, 2, 2.9, 3.1])
def test_41_split_sums_ban_only_the_doubly_marked_form_exactly_in_the_window(dep):
    data, weights = handout("sfɪk fælθ sfælθ"), WEIGHTS | {"DEP": dep}
    summed = phonotax.tableau(data, "hg", weights=weights, faithfulness="DEP")
    split = phonotax.tableau(data, "hg", weights=weights, faithfulness="DEP", split_additive=True)
    pair = summed.doubly_marked.filter(markedness_1="*lθ]", markedness_2="*[sf")
    assert (winners(split) == ["sfɪk", "fælθ", "sfæləθ"]) == (3 > dep > 1.5)
    assert pair["condition_holds"].item() == (3 > dep > 1.5)
    assert summed.acceptability["wins_if_split"].to_list() == [
        form in winners(split) for form in ("sfɪk", "fælθ", "sfælθ")
    ]


def test_patterns_count_the_handouts_markedness_violations():
    typed = handout("bnɪk bnælθ sfælθ")
    patterns = [
        '"*[bn": # b n  weight 2.5',
        '"*lθ]": l θ #  weight 1.5',
        '"*[sf": # s f  weight 1.5',
    ]
    only_dep = {name: typed[name] for name in ("input", "output", "frequency", "DEP")}
    hg = phonotax.tableau(only_dep, "hg", constraints=patterns, weights="DEP=2")
    assert hg.candidates["harmony"].to_list() == [2.5, 2, 4, 3.5, 3, 3.5]
    with pytest.raises(PhonotaxError, match=r"row 2: .* is 0 here, but its pattern .* counts 1"):
        phonotax.tableau(typed, "hg", constraints=['"*[bn": # b'])


def test_the_theories_side_by_side_agree_on_the_winners():
    table = phonotax.tableau(handout("bnɪk sfælθ"), "all", weights=WEIGHTS).table()
    assert table["ot"].to_list() == table["hg"].to_list() == [0, 1, 1, 0]
    assert table["maxent"].round(2).to_list() == [0.38, 0.62, 0.62, 0.38]
