"""phonotax search"""

from typing import Annotated

from cyclopts import Parameter

from phonotax.analysis import searching
from phonotax.cli.options import LexiconOptions, TableFile, given
from phonotax.cli.output import PLAIN, Output
from phonotax.report.searching import summary_view


def search(
    pattern: Annotated[str, Parameter(help="A pattern, such as '# s [+nasal]'.")],
    /,
    *,
    lexicon: Annotated[str, Parameter(help="A file, english or english-latinate.")] = "english",
    by: Annotated[str | None, Parameter(help="The column of populations to count by.")] = None,
    summary: Annotated[bool, Parameter(help="Give only the counts and shares.")] = False,
    output: TableFile = None,
    reading: LexiconOptions | None = None,
    view: Output = PLAIN,
) -> None:
    view.check(output)
    matches = searching.search(pattern, lexicon, by=by, **given(reading))
    view.show(summary_view(matches) if summary else matches, output)
