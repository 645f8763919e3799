"""Results as Word and LaTeX documents."""

import shutil
import subprocess

import docx
import polars as pl
import pytest

import phonotax

pytestmark = pytest.mark.filterwarnings("ignore::phonotax.PhonotaxWarning")
WIDE = pl.DataFrame({"form": ["pa"]} | {f"measure_{n}": [n + 0.5] for n in range(30)})


@pytest.fixture(scope="module")
def comparison():
    forms = [a + b + c for a in "ptk" for b in "aiu" for c in ("sa", "su", "ma", "mu", "la", "lu")]
    words = pl.DataFrame({"form": forms, "label": ["x" if "s" in f else "y" for f in forms]})
    return phonotax.compare(words, constraints=["prefer y if [-voice] a"], max_constraints=1)


def test_a_table_comes_with_what_explains_it(comparison, tmp_path):
    paper = docx.Document(phonotax.write_report(comparison, tmp_path / "g.docx"))
    cells = [cell.text for table in paper.tables for row in table.rows for cell in row.cells]
    assert any(cell.endswith("†") for cell in cells)
    assert any("†" in paragraph.text for paragraph in paper.paragraphs)
    assert cells[cells.index("[−voice]") + 1].split() == ["k", "p", "s", "t"]


def test_a_wide_table_is_continued_and_no_number_is_broken(tmp_path):
    paper = docx.Document(phonotax.write_report(WIDE, tmp_path / "wide.docx"))
    page, names = paper.sections[0], []
    for table in paper.tables:
        first, *rest = (cell.text for cell in table.rows[0].cells)
        names += rest
        assert first == "form"
        assert sum(c.width for c in table.columns) <= page.page_width - 2 * page.left_margin
        # A digit of Times is half its size wide, and Word gives a cell 10.8 points of margin.
        assert all(c.width.pt >= 10.8 + 4.5 * len(c.cells[1].text) for c in table.columns)
    assert names == WIDE.columns[1:]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with TIPA")
def test_the_latex_has_every_character_and_fits_its_page(comparison, tmp_path):
    for result in (comparison, WIDE):
        path = phonotax.write_report(result, tmp_path / "paper.tex")
        run = ["pdflatex", "-halt-on-error", "-interaction=batchmode", path.name]
        subprocess.run(run, cwd=tmp_path, capture_output=True, check=True)
        assert "codepoint" not in path.read_text(encoding="utf-8")
        assert "Overfull" not in path.with_suffix(".log").read_text(encoding="latin-1")
