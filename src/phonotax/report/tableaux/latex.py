"""Tableaux as a LaTeX document, whose tables can be copied into a paper."""

from collections.abc import Iterator

from phonotax.analysis.tableaux.results import SideBySide, TableauAnalysis
from phonotax.errors import PhonotaxError
from phonotax.report.latex import latex_text, preamble
from phonotax.report.tableaux.marks import THEORIES, PrintedRow, PrintedTableau, printed_tableaux

_ROWS_A_PAGE = 30
_WIDEST_NAMES = 100
_DEFINITIONS = r"""\usepackage{graphicx,pifont,colortbl}
\definecolor{shade}{gray}{0.85}
\definecolor{unranked}{gray}{0.7}
\newcolumntype{:}{!{\color{unranked}\vrule}}
\newcommand{\shade}{\cellcolor{shade}}
\newcommand{\wins}{\makebox[1.4em][l]{\ding{43}}}
\newcommand{\missed}{\makebox[1.4em][l]{\ding{55}}}
\newcommand{\loses}{\makebox[1.4em]{}}
% A tableau that is too wide shrinks to fit the line.
\newsavebox{\tableaubox}
\newenvironment{tableau}[1]
  {\par\bigskip\noindent\begin{lrbox}{\tableaubox}%
   \renewcommand{\arraystretch}{1.25}\setlength{\arrayrulewidth}{0.6pt}\begin{tabular}{#1}}
  {\end{tabular}\end{lrbox}\ifdim\wd\tableaubox>\linewidth
   \resizebox{\linewidth}{!}{\usebox{\tableaubox}}\else\usebox{\tableaubox}\fi\par}
"""


def as_latex(result: TableauAnalysis | SideBySide) -> str:
    """Every tableau, predicted ones too, in a document that compiles as it is."""
    analyses = result.theories.values() if isinstance(result, SideBySide) else [result]
    if not any(analysis.grammar for analysis in analyses):
        raise PhonotaxError("No grammar gives these winners, so there is no tableau to print.")
    body = "\n".join(part for analysis in analyses for part in _section(analysis))
    return (
        f"\\documentclass{{article}}\n{preamble(body)}{_DEFINITIONS}"
        f"\\begin{{document}}\n\n{body}\n\\end{{document}}\n"
    )


def _section(analysis: TableauAnalysis) -> Iterator[str]:
    yield f"\\section*{{{THEORIES[analysis.theory]}}}\n"
    if analysis.grammar is None:
        yield from (f"{latex_text(caution)}\n" for caution in analysis.cautions)
    yield from map(_tableau, printed_tableaux(analysis))
    if analysis.predicted:
        yield f"\\subsection*{{{THEORIES[analysis.theory]}: predictions}}\n"
        yield from map(_tableau, printed_tableaux(analysis.predicted))


def _tableau(tableau: PrintedTableau) -> str:
    """One that is longer than a page goes on in another table, under the same heading."""
    ranked = "".join(":c" if unranked else "|c" for unranked in tableau.unranked)
    numbers = "|" + "|r" * len(tableau.number_headings) if tableau.number_headings else ""
    crowded = len("".join(tableau.constraints)) > _WIDEST_NAMES
    names = tableau.short_names if crowded else tableau.constraints
    head = [_line(list(map(latex_text, [tableau.input, *names, *tableau.number_headings])))]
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
