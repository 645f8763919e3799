"""Tableaux as a LaTeX document, whose tables can be copied into a paper."""

import math
from collections.abc import Iterator
from itertools import pairwise

from phonotax.analysis.tableaux.results import SideBySide, TableauAnalysis
from phonotax.errors import PhonotaxError
from phonotax.report.document import Paragraph
from phonotax.report.drawings import Diagram
from phonotax.report.latex import latex_document, latex_text
from phonotax.report.tableaux.hasse import hasse_diagram
from phonotax.report.tableaux.marks import (
    THEORIES,
    PrintedRow,
    PrintedTableau,
    printed_tableaux,
    ranking_text,
    tableau_notes,
)

_ROWS_A_PAGE = 30
_DEFINITIONS = r"""\raggedright
\usepackage[margin=1in]{geometry}
\usepackage{graphicx,pifont,colortbl}
\definecolor{shade}{gray}{0.85}
\definecolor{unranked}{gray}{0.7}
\newcolumntype{:}{!{\color{unranked}\vrule}}
\newcommand{\shade}{\cellcolor{shade}}
\newcommand{\wins}{\makebox[1.4em][l]{\ding{43}}}
\newcommand{\missed}{\makebox[1.4em][l]{\ding{55}}}
\newcommand{\loses}{\makebox[1.4em]{}}
% What is too wide shrinks to fit the line.
\newsavebox{\fittedbox}
\newenvironment{fitted}{\par\bigskip\noindent\begin{lrbox}{\fittedbox}}
  {\end{lrbox}\ifdim\wd\fittedbox>\linewidth
   \resizebox{\linewidth}{!}{\usebox{\fittedbox}}\else\usebox{\fittedbox}\fi\par}
\newenvironment{tableau}[1]
  {\begin{fitted}\renewcommand{\arraystretch}{1.25}\setlength{\arrayrulewidth}{0.6pt}%
   \begin{tabular}{#1}}
  {\end{tabular}\end{fitted}}
"""


def as_latex(result: TableauAnalysis | SideBySide) -> str:
    """Every tableau, predicted ones too, in a document that compiles as it is."""
    analyses = result.theories.values() if isinstance(result, SideBySide) else [result]
    if not any(analysis.grammar for analysis in analyses):
        raise PhonotaxError("No grammar gives these winners, so there is no tableau to print.")
    body = "\n".join(part for analysis in analyses for part in _section(analysis))
    return latex_document(body, _DEFINITIONS)


def _section(analysis: TableauAnalysis) -> Iterator[str]:
    yield f"\\section*{{{THEORIES[analysis.theory]}}}\n"
    # The cautions on a maxent fit name options, which mean nothing in a paper.
    texts = [] if analysis.maxent else analysis.cautions
    texts = [ranking_text(analysis) * (analysis.theory == "ot"), *texts]
    yield from (f"{latex_text(text)}\n" for text in texts if text)
    if analysis.entailments:
        hasse = hasse_diagram(analysis.entailments)
        if isinstance(hasse, Paragraph):
            yield f"{hasse.text}\n"
        elif isinstance(hasse.drawing, Diagram):
            yield f"{_picture(hasse.drawing, *hasse.size)}\n{latex_text(hasse.caption)}\n"
    yield from _tableaux(analysis)
    if analysis.predicted:
        yield f"\\subsection*{{{THEORIES[analysis.theory]}: predictions}}\n"
        yield from _tableaux(analysis.predicted)


def _picture(diagram: Diagram, width: float, height: float) -> str:
    """A line is a turned rule, since plain LaTeX draws lines at only a few slopes."""
    placed = [(place, latex_text(label)) for label, place in diagram.names.items()]
    for (x, y), (to_x, to_y) in (step for line in diagram.strokes for step in pairwise(line)):
        rule = f"\\rule{{{math.hypot(to_x - x, to_y - y):.3f}in}}{{0.5pt}}"
        angle = math.degrees(math.atan2(y - to_y, to_x - x))
        placed.append((((x + to_x) / 2, (y + to_y) / 2), f"\\rotatebox{{{angle:.1f}}}{{{rule}}}"))
    return "\n".join(
        [
            "\\begin{fitted}\\setlength{\\unitlength}{1in}%",
            f"\\begin{{picture}}({width:.3f},{height:.3f})",
            *(
                f"\\put({x:.3f},{height - y:.3f}){{\\makebox(0,0){{{drawn}}}}}"
                for (x, y), drawn in placed
            ),
            "\\end{picture}\\end{fitted}",
        ]
    )


def _tableaux(analysis: TableauAnalysis) -> Iterator[str]:
    printed = list(printed_tableaux(analysis))
    for first in printed[:1]:
        notes = [*tableau_notes(analysis), first.key(first.headings)]
        yield from (f"{latex_text(note)}\n" for note in notes if note)
    yield from map(_tableau, printed)


def _tableau(tableau: PrintedTableau) -> str:
    """One that is longer than a page goes on in another table, under the same heading."""
    ranked = "".join(":c" if unranked else "|c" for unranked in tableau.unranked)
    numbers = "|" + "|r" * len(tableau.number_headings) if tableau.number_headings else ""
    names = [tableau.input, *tableau.headings, *tableau.number_headings]
    head = [_line(list(map(latex_text, names)))]
    if tableau.weights:
        head.append(
            _line(["", *map(_number, tableau.weights), *[""] * len(tableau.number_headings)])
        )
    lines = []
    for start in range(0, len(tableau.rows), _ROWS_A_PAGE):
        lines += [
            f"\\begin{{tableau}}{{|l|{ranked}{numbers}|}}",
            "\\hline",
            *head,
            "\\hline\\hline",
        ]
        lines += [f"{_row(row)} \\hline" for row in tableau.rows[start : start + _ROWS_A_PAGE]]
        lines += ["\\end{tableau}\n"]
    return "\n".join(lines)


def _row(row: PrintedRow) -> str:
    hand = "\\wins" if row.wins else "\\missed" if row.missed else "\\loses"
    marks = [
        ("\\shade " if place >= row.shaded_from else "") + _number(mark)
        for place, mark in enumerate(row.marks)
    ]
    label = f"{hand} {row.letter}~{latex_text(row.candidate)}"
    return _line([label, *marks, *map(_number, row.numbers)])


def _number(text: str) -> str:
    return text.replace("-", "$-$")


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + " \\\\"
