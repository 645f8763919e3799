"""phonotax explain"""

from typing import Annotated

from cyclopts import Parameter

from phonotax.analysis import scoring
from phonotax.cli.options import Notation, ReadAs, pairs, repeatable
from phonotax.cli.output import PLAIN, Output
from phonotax.cli.words import CombineOption, OverOption
from phonotax.models.kinds import DEFAULT_MODEL


def explain(
    word: Annotated[str, Parameter(help="A transcription, or an English word by spelling.")],
    /,
    *,
    model: Annotated[str, Parameter(help="A saved or bundled model.")] = DEFAULT_MODEL,
    combine: CombineOption = "cumulative",
    over: OverOption = "word",
    notation: Notation = None,
    read_as: ReadAs = "auto",
    column: Annotated[
        tuple[str, ...], repeatable("NAME=VALUE, for constraints that read a column")
    ] = (),
    view: Output = PLAIN,
) -> None:
    view.check()
    cells = {name: [value] for name, value in pairs(column, "--column").items()}
    source = {**cells, "form": [word]} if cells else word
    view.show(
        scoring.explain(
            source, model, combine=combine, over=over, notation=notation, read_as=read_as
        )
    )
