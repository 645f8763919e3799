"""Entailed rankings against every permutation, and their Hasse diagram."""

import re
from itertools import combinations, permutations

import numpy as np
import pytest

import phonotax
from phonotax.report.document import Plot
from phonotax.report.html import report_page
from phonotax.report.tableaux.hasse import hasse_diagram
from phonotax.report.views import document

NAMES = "ABCDEF"
# For each ranking, each constraint's place from the top.
PLACES = np.array(list(permutations(range(len(NAMES)))))
DEVOICING = """input,candidate,frequency,*VoicedCoda,*Voice,Ident
bad,bat,1,0,1,1
,bad,0,1,2,0
ba,ba,1,0,1,0
,pa,0,0,0,1
"""


def learned(margins, names=NAMES):
    """A tableau for each row of margins, whose loser is `l` and the row's number."""
    violations = np.stack([np.maximum(-margins, 0), np.maximum(margins, 0)], axis=1)
    rows = range(len(margins))
    data = {
        "input": [f"i{n}" for n in rows for _ in "wl"],
        "candidate": [f"{kind}{n}" for n in rows for kind in "wl"],
        "frequency": [1, 0] * len(margins),
    }
    columns = violations.reshape(-1, len(names)).T.tolist()
    return phonotax.tableau(data | dict(zip(names, columns, strict=True)), "ot")


def rankable_margins(seed, rows, columns):
    random = np.random.default_rng(seed)
    margins = random.integers(-2, 3, (rows, columns)) * (random.random((rows, columns)) < 0.6)
    margins = margins[margins.any(axis=1)]
    margins *= np.sign(margins[np.arange(len(margins)), (margins != 0).argmax(axis=1)])[:, None]
    return random.permutation(margins, axis=1)


def allowed(margins):
    """For each ranking, whether the highest constraint to decide each pair prefers its winner."""
    deciding = np.where(margins != 0, PLACES[:, None], 99).argmin(axis=2)
    return (margins[np.arange(len(margins)), deciding] > 0).all(axis=1)


def above(higher, lower):
    return PLACES[:, NAMES.index(higher)] < PLACES[:, NAMES.index(lower)]


def test_the_arguments_are_what_holds_in_every_permutation_and_each_proof_proves():
    joint = disjunctive = 0
    for seed in range(120):
        margins = rankable_margins(seed, 2 + seed % 9, len(NAMES))
        analysis, possible = learned(margins), allowed(margins)
        truth = {pair for pair in permutations(NAMES, 2) if above(*pair)[possible].all()}
        assert sorted(analysis.ranking_arguments["higher", "lower"].rows()) == sorted(truth)
        stated = np.ones(len(PLACES), dtype=bool)
        for row in analysis.ranking_arguments.iter_rows(named=True):
            higher, lower, holds = row["higher"], row["lower"], above(row["higher"], row["lower"])
            between = [name for name in NAMES if {(higher, name), (name, lower)} <= truth]
            assert row["immediate"] == (not between)
            stated &= holds
            if row["through"]:
                assert row["through"] in between
                continue
            cited = list(map(int, re.findall(r"l(\d+)", row["rival"] or row["pairs_together"])))
            assert holds[allowed(margins[cited])].all()
            for fewer in combinations(cited, len(cited) - 1):
                assert not holds[allowed(margins[list(fewer)])].all()
            joint += len(cited) > 1
        for one_of, lower in analysis.disjunctions["one_of", "lower"].rows():
            assert len(one_of) > 1
            stated &= np.any([above(higher, lower) for higher in one_of], axis=0)
            disjunctive += 1
        # The two tables together allow the very rankings that the data do.
        assert (stated == possible).all()
    assert min(joint, disjunctive) > 20


def test_two_pairs_together_rank_voiced_coda_over_ident(write):
    analysis = phonotax.tableau(write("devoicing.csv", DEVOICING), "ot")
    assert analysis.ranking_arguments["higher", "lower", "pairs_together", "through"].rows() == [
        ("*VoicedCoda", "Ident", "bat over bad (line 3); ba over pa (line 5)", None),
        ("*VoicedCoda", "*Voice", None, "Ident"),
        ("Ident", "*Voice", None, None),
    ]
    assert "*VoicedCoda ≫ Ident ≫ *Voice" in str(analysis)
    assert "Hasse diagram. Each" in report_page(document(analysis))


@pytest.mark.parametrize("seed", range(3))
def test_the_diagram_has_a_line_down_for_each_immediate_ranking_and_no_names_overlap(seed):
    names = [f"Constraint{'W' * (n % 4)}{n}" for n in range(10)]
    analysis = learned(rankable_margins(seed, 40, 10), names)
    (axes,) = hasse_diagram(analysis.entailments).figure.axes
    places = {text.get_text(): text.get_position() for text in axes.texts}

    def nearest(point):
        return min(places, key=lambda name: np.hypot(*(point - places[name])))

    lines = [line.get_xydata() for line in axes.lines]
    immediate = analysis.ranking_arguments.filter("immediate")["higher", "lower"].rows()
    assert sorted((nearest(line[0]), nearest(line[-1])) for line in lines) == sorted(immediate)
    assert all((np.diff(line[:, 1]) > 0).all() for line in lines)
    boxes = [text.get_window_extent() for text in axes.texts]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


@pytest.mark.parametrize("margins", [[[1, 1, -1]], [[1, 0, 0]]])
def test_with_no_entailed_ranking_there_is_no_diagram(margins):
    analysis = learned(np.array(margins), "ABC")
    assert not isinstance(hasse_diagram(analysis.entailments), Plot)
    assert ("A or B ≫ C" in str(analysis)) == (margins[0][2] < 0)
