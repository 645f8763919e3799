"""phonotax observed-expected"""

from typing import Annotated, Literal

from cyclopts import Parameter

from phonotax.analysis import cooccurrence
from phonotax.analysis.contingency import Correction
from phonotax.cli.options import LexiconOptions, TableFile, given
from phonotax.cli.output import PLAIN, Output


def observed_expected(
    lexicon: Annotated[str, Parameter(help="A file, english or english-latinate.")] = "english",
    /,
    *,
    rows: Annotated[
        tuple[str, ...],
        Parameter(
            help="A pattern or a file of them (may repeat); or onsets, nuclei, codas, rhymes.",
            show_default=False,
        ),
    ] = (),
    columns: Annotated[
        tuple[str, ...],
        Parameter(help="Likewise. With neither, the table is onsets by codas.", show_default=False),
    ] = (),
    tier: Annotated[
        str | None,
        Parameter(help="Count pairs of neighbours on this tier, such as C; rows are then classes."),
    ] = None,
    least: Annotated[int, Parameter(help="Leave out rows and columns with fewer matches.")] = 0,
    among: Annotated[
        Literal["table", "all"],
        Parameter(help="Reckon chance among what falls in the table, or among all."),
    ] = "table",
    correction: Annotated[Correction, Parameter(help="For the many comparisons.")] = "holm",
    confidence: Annotated[float, Parameter(help="The level of the intervals.")] = 0.95,
    output: TableFile = None,
    reading: LexiconOptions | None = None,
    view: Output = PLAIN,
) -> None:
    view.check(output)
    table = cooccurrence.observed_expected(
        lexicon,
        rows,
        columns,
        tier=tier,
        least=least,
        among=among,
        correction=correction,
        confidence=confidence,
        **given(reading),
    )
    view.show(table, output)
