"""Plots as files for print."""

import json
from typing import get_args

import pytest
from matplotlib.colors import to_rgb

import phonotax
from phonotax.report.document import Plot
from phonotax.report.drawings import Drawing, SortedProbabilities
from phonotax.report.plots import printed
from phonotax.report.views import document
from phonotax.web.packing import Packer, unpack
from phonotax.web.project import Project

RATED = {
    "form": ["B L IH K", "B N IH K", "SH R AH T", "TH W EH P", "L B IH K", "S T IH N"],
    "rating": [6, 2, 5, 3.5, 1, 6.5],
    "kind": list("ababba"),
}


def figures(result):
    return [block.figure for block in document(result).blocks() if isinstance(block, Plot)]


@pytest.mark.parametrize(
    ("ending", "start"), [("pdf", b"%PDF"), ("PNG", b"\x89PNG"), ("svg", b"<?xml")]
)
def test_each_plot_is_a_file_of_the_kind_named(tmp_path, ending, start):
    first = phonotax.write_report(phonotax.ratings(RATED, group="kind"), tmp_path / f"f.{ending}")
    assert sorted(tmp_path.iterdir()) == [tmp_path / f"f-plot2.{ending}", first]
    assert all(path.read_bytes().startswith(start) for path in tmp_path.iterdir())
    assert b"/Type3" not in first.read_bytes()


@pytest.mark.parametrize(
    ("name", "message"), [("f.pdf", "no plot"), ("f.odt", "no name for a report")]
)
def test_no_page_is_written_under_another_ending(command, tmp_path, name, message):
    outcome = command("score", "blɪk", "--report", name)
    assert (outcome.status, list(tmp_path.iterdir())) == (2, [])
    assert message in outcome.err


def test_words_are_named_by_a_spelling_that_prints_or_in_ipa():
    spelled = RATED | {"spelling": ["blick", "", "シュ", "thwep", "", ""]}
    names = {text.get_text() for text in figures(phonotax.ratings(spelled))[0].axes[0].texts}
    assert names == {"blick", "bnɪk", "ʃɹʌt", "thwep", "lbɪk", "stɪn"}


def test_groups_differ_in_more_than_colour():
    *_, first, second = figures(phonotax.ratings(RATED, group="kind"))[0].axes[0].collections
    assert len(first.get_paths()[0]) != len(second.get_paths()[0])
    curves = SortedProbabilities({name: [0, 1] for name in "abcd"}, "", "")
    lines = Plot(curves, "").figure.axes[0].lines
    assert len({line.get_linestyle() for line in lines[:4]}) == 4


def test_a_heat_map_is_in_ipa_and_grows_lighter_with_the_ratio():
    axes = figures(phonotax.observed_expected(["SH IH P", "TH IH NG", "V AE N"]))[0].axes[0]
    assert {label.get_text() for label in axes.get_yticklabels()} == {"ʃ", "θ", "v"}
    colours = [to_rgb(axes.collections[0].cmap(step / 8)) for step in range(9)]
    greys = [0.3 * red + 0.59 * green + 0.11 * blue for red, green, blue in colours]
    assert greys == sorted(greys)


def test_every_kind_of_plot_prints_the_same_from_a_project(tmp_path, write):
    words = phonotax.read_lexicon("english", where="syllables = 1").take(range(0, 2000, 5))
    tableau = write("t.tsv", "input\tcandidate\tfrequency\tA\tB\nx\ty\t1\t0\t1\nx\tz\t0\t1\t0\n")
    results = (
        phonotax.ratings(RATED, group="kind"),
        phonotax.observed_expected(words),
        phonotax.learn(words),
        phonotax.compare("english-latinate", constraints="hayes2014"),
        phonotax.tableau(tableau, theory="ot"),
    )
    plots = [b for each in results for b in document(each).blocks() if isinstance(b, Plot)]
    assert {type(plot.drawing) for plot in plots} == set(get_args(Drawing))
    (folder := tmp_path / "project").mkdir()
    project = Project(folder)
    for plot in plots:
        kept = unpack(json.loads(json.dumps(Packer(project).pack(plot), allow_nan=False)), project)
        assert printed(kept.figure, "svg") == printed(plot.figure, "svg")
