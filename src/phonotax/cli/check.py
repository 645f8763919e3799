"""phonotax check"""

from typing import Annotated

from cyclopts import Parameter

from phonotax.analysis import checking
from phonotax.cli.options import LexiconOptions, TableFile, given
from phonotax.cli.output import PLAIN, Output


def check(
    lexicon: Annotated[str, Parameter(help="A word list, english or english-latinate.")],
    /,
    *,
    output: TableFile = None,
    reading: LexiconOptions | None = None,
    view: Output = PLAIN,
) -> None:
    view.check(output)
    view.show(checking.check(lexicon, **given(reading)), output)
