"""Tableaux as phonologists print them."""

import re
import shutil
import subprocess

import pytest

import phonotax
from phonotax.report.html import report_page
from phonotax.report.latex import latex_text
from phonotax.report.tableaux.latex import as_latex
from phonotax.report.tableaux.marks import fatal_stars, printed_tableaux
from phonotax.report.terminal import as_text
from phonotax.report.views import document

CODAS = {
    "input": ["tat", "", ""],
    "output": ["tat", "ta", "<b>[red]\\stop"],
    "frequency": [1, 0, 0],
    "NoCoda": [1, 0, 0],
    "Max": [0, 1, 3],
    "*t_#&$": [2, 1, 0],
}
IPA = "pbtdʈɖcɟkɡqɢʔ mɱnɳɲŋɴ ʙrʀɾɽ ɸβfvθðszʃʒʂʐçʝxɣχʁħʕhɦ ɬɮ ʋɹɻjɰ lɭʎʟɫ ʘǀǃǂǁɓɗʄɠʛ ʍɥʜʢʡɕʑɺɧ "
VOWELS = "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝ ˈˌːˑ t͡ʃʼ kʷʰ ɛ̃́ í n̩ l̥ t̪ a̰ ˥˩ C₂ σ μ ∅ ʤ"


def ranked(data=CODAS):
    return phonotax.tableau(data, "ot", ranking="columns")


def test_the_hand_the_fatal_marks_and_the_shading():
    (tableau,) = printed_tableaux(ranked())
    assert [(row.wins, row.missed, row.marks, row.shaded_from) for row in tableau.rows] == [
        (False, True, ["*!", "", "**"], 1),
        (True, False, ["", "*", "*"], 2),
        (False, False, ["", "**!*", ""], 2),
    ]


@pytest.mark.parametrize(
    ("count", "tolerated", "marks"), [(2, 0, "*!*"), (2, 1, "**!"), (9, 1, "9!"), (0.5, 0, "0.5!")]
)
def test_the_mark_follows_the_first_unshared_violation(count, tolerated, marks):
    assert fatal_stars(count, tolerated) == marks


def test_a_terminal_and_a_page_show_text_as_text():
    text, page = str(ranked()), report_page(document(ranked()))
    assert "☞ b. ta" in text
    assert "c. <b>[red]\\stop" in text
    assert "&lt;b&gt;[red]" in page
    assert "<b>" not in page
    assert page.count('<td class="shaded">') == 4


def test_a_narrow_terminal_numbers_the_constraints():
    wide = CODAS | {"Align(Stem, Right, Syllable, Right), gradiently": [0, 1, 2]}
    assert "4 = Align(Stem, Right," in " ".join(as_text(document(ranked(wide)), width=60).split())
    assert "too wide" in as_text(document(ranked(wide)), width=30)


def test_latex_prints_special_characters_and_runs_none():
    assert latex_text("\\x{%}") == r"{\ttfamily\char92}x{\ttfamily\char123}\%{\ttfamily\char125}"
    assert "codepoint" not in latex_text(IPA + VOWELS)
    assert "tipa" not in as_latex(ranked())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX (pdflatex) is not installed")
def test_the_latex_compiles_with_all_of_the_ipa(command, write, tmp_path):
    forms = [*(IPA + VOWELS).split(), "^^5c~", "[a]--``", "中", *"abcdefgh"]
    rows = [f"\t{form}\t0\t{n}\t1\n" for n, form in enumerate(forms, start=1)]
    file = write("ipa.txt", "\t\t\t*[t_#&$\tMax-μ\nθɪŋ\tθɪŋ\t1\t0\t1\n" + "".join(rows))
    outcome = command(
        "tableau", file, "--theory", "all", "--weights", "2, 1.5", "--latex", "ipa.tex"
    )
    assert "will print 中 by code point" in outcome.err
    arguments = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "ipa.tex"]
    run = subprocess.run(arguments, cwd=tmp_path, capture_output=True, check=False)
    log = (tmp_path / "ipa.log").read_text(encoding="latin-1")
    assert run.returncode == 0, log[-1500:]
    assert "Missing character" not in log
    assert "Overfull" not in log


TIED = {
    "input": ["a", "", "b", ""],
    "output": ["a1", "a2", "b1", "b2"],
    "frequency": [1, 1, 1, 0],
    "A": [1, 0, 0, 0],
    "B": [0, 1, 0, 1],
}


def test_a_tie_that_the_fit_only_nears_is_a_tie():
    analysis = phonotax.tableau(TIED)
    assert analysis.candidates["wins"].to_list() == [True, True, True, False]
    assert analysis.ranking == [["A", "B"]]
    assert "✗" not in str(analysis)
    assert "\\missed a" not in as_latex(analysis)
    assert "\\missed b" not in as_latex(analysis)


def test_maxent_misses_only_where_it_prefers_a_rarer_candidate():
    assert not phonotax.tableau(TIED, sigma=1).missed.any()
    assert phonotax.tableau(TIED | {"frequency": [1, 1, 0, 1]}, weights=[1, 2]).missed.tolist() == [
        *(False, False, False, True)
    ]


def test_latex_names_each_theory_and_says_why_one_has_no_tableaux():
    _, ot, hg, maxent = as_latex(phonotax.tableau(TIED, "all")).split("\\section*")
    assert ot.startswith("{Strict ranking}\n\nNo ranking exists.")
    assert hg.startswith("{Harmonic grammar}\n\n\\begin{tableau}")
    assert maxent.startswith("{Maxent}\n\n\\begin{tableau}")


def test_latex_has_the_hasse_diagram_and_marks_what_was_never_observed():
    latex = as_latex(phonotax.tableau(TIED | {"frequency": [0, 1, 0, 0]}, "ot"))
    heights = {name: float(y) for y, name in re.findall(r",([\d.]+)\).*\(0,0\){(\w)}", latex)}
    assert heights["A"] > heights["B"]
    assert "\\rotatebox{-90.0}" in latex
    assert re.findall(r"^(/.*?) &", latex, re.MULTILINE) == ["/a/", "/b/ (never observed)"]


def test_short_names_have_a_key_on_a_page_and_in_latex(write):
    name = "Align" * 30
    rows = f"\t\t\t{name}\tMax\n\t\t\tAl\tMax\nta\tta\t1\t0\t0\n\tt\t0\t1\t1\n"
    analysis = ranked(write("long.txt", rows))
    assert f"Al = {name}" in as_latex(analysis)
    assert f"Al = {name}" in report_page(document(analysis))


@pytest.mark.parametrize("theory", ["maxent", "hg"])
def test_a_ranking_does_not_overrule_the_theory_chosen(theory):
    with pytest.raises(phonotax.PhonotaxError, match="`ranking` is for"):
        phonotax.tableau(TIED, theory, ranking="A >> B")
