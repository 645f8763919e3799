"""phonotax score"""

from typing import Annotated

from cyclopts import Parameter

from phonotax.analysis.scoring import scores
from phonotax.cli.options import TableFile, WordOptions, given
from phonotax.cli.output import PLAIN, Output
from phonotax.cli.words import CombineOption, OverOption, Word, WordFile, chosen_words, status
from phonotax.models.kinds import DEFAULT_MODEL
from phonotax.report.document import document


def score(
    *words: Word,
    file: WordFile = None,
    model: Annotated[tuple[str, ...], Parameter(help="A saved or bundled model; may repeat.")] = (
        DEFAULT_MODEL,
    ),
    combine: CombineOption = "cumulative",
    over: OverOption = "word",
    output: TableFile = None,
    reading: WordOptions | None = None,
    view: Output = PLAIN,
) -> int:
    view.check(output)
    source = chosen_words(words, file)
    result = scores(source, model, combine=combine, over=over, **given(reading))
    view.show(document(result.table, "Scores"), output)
    return status(result.unscored)
