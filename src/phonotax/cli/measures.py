"""phonotax measures"""

from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter

from phonotax.analysis import measures as measuring
from phonotax.cli.options import Notation, TableFile, WordOptions, given
from phonotax.cli.output import PLAIN, Output, working
from phonotax.cli.score import chosen_words, status
from phonotax.report.measures import measures_view


@Parameter(name="*", group="Reading the lexicon")
@dataclass(frozen=True, kw_only=True)
class AgainstOptions:
    lexicon_form: Annotated[str | None, Parameter(help="Its column of transcriptions.")] = None
    lexicon_notation: Notation = None
    lexicon_encoding: Annotated[str | None, Parameter(help="Its encoding, if not UTF-8.")] = None
    lexicon_sheet: Annotated[str | None, Parameter(help="Its sheet of a workbook.")] = None
    features: Annotated[str | None, Parameter(help="A feature chart.")] = None
    weight: Annotated[
        str | None, Parameter(help="Its column of frequencies; adds the weighted measures.")
    ] = None
    log_weight: Annotated[bool, Parameter(help="Use ln(1 + weight), except for uci.")] = False
    distinct: Annotated[
        Literal["rows", "entries", "forms"],
        Parameter(help="Count every row, identical rows once, or homophones once."),
    ] = "rows"
    ignore: Annotated[
        tuple[Literal["stress", "tone"], ...],
        Parameter(help="Marks to leave off; may repeat.", show_default=False),
    ] = ()


def measures(
    *words: Annotated[str, Parameter(help="Transcriptions, or English words by spelling.")],
    file: Annotated[str | None, Parameter(help="A list or table of words.")] = None,
    lexicon: Annotated[str, Parameter(help="The real words: a file, or english.")] = "english",
    only: Annotated[
        tuple[str, ...],
        Parameter(help=f"Some of: {', '.join(measuring.MEASURES)}.", show_default=False),
    ] = (),
    output: TableFile = None,
    against: AgainstOptions | None = None,
    reading: WordOptions | None = None,
    view: Output = PLAIN,
) -> int:
    view.check(output)
    source, options = chosen_words(words, file), given(against) | given(reading)
    with working() as progress:
        table = measuring.measures(source, lexicon, only=only, progress=progress, **options)
    view.show(measures_view(table), output)
    read_as, notes = table.get_columns()[-2:]
    return status(notes.filter(read_as.is_null()).to_list())
