"""phonotax measures"""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter

from phonotax.analysis import measures as measuring
from phonotax.cli.options import (
    Distinct,
    Encoding,
    Form,
    Ignore,
    Notation,
    Sheet,
    TableFile,
    WordOptions,
    given,
)
from phonotax.cli.output import PLAIN, Output, working
from phonotax.cli.words import Word, WordFile, chosen_words, status
from phonotax.report.measures import measures_view


@Parameter(name="*", group="Reading the lexicon")
@dataclass(frozen=True, kw_only=True)
class AgainstOptions:
    lexicon_form: Form = None
    lexicon_notation: Notation = None
    lexicon_encoding: Encoding = None
    lexicon_sheet: Sheet = None
    features: Annotated[str | None, Parameter(help="A feature chart.")] = None
    weight: Annotated[
        str | None, Parameter(help="Its column of frequencies; adds the weighted measures.")
    ] = None
    log_weight: Annotated[bool, Parameter(help="Use ln(1 + weight), except for uci.")] = False
    distinct: Distinct = "rows"
    ignore: Ignore = ()


def measures(
    *words: Word,
    file: WordFile = None,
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
    return status(measuring.unread(table))
