"""phonotax tableau"""

from typing import Annotated

from cyclopts import Parameter

import phonotax
from phonotax.arrays import Json
from phonotax.cli.messages import caution, say
from phonotax.cli.output import PLAIN, Output, TableFile, working
from phonotax.formats.writing import write_file
from phonotax.report.tableaux.views import tableau_view


def tableau(
    keywords: Json,
    *,
    table: Annotated[
        str | None,
        Parameter(help="Give one table: constraints, candidates, acceptability, gang-effects..."),
    ] = None,
    latex: Annotated[str | None, Parameter(help="Write the tableaux as a LaTeX document.")] = None,
    output: TableFile = None,
    view: Output = PLAIN,
) -> None:
    view.check(output, latex)
    with working() as progress:
        result = phonotax.tableau(**keywords, progress=progress)
    caution(result.cautions if view.is_piped or table or output else ())
    view.show(tableau_view(result, table), output)
    if latex:
        from phonotax.report.tableaux.latex import as_latex

        write_file(latex, as_latex(result))
        say(f"Wrote the tableaux to {latex}.")
