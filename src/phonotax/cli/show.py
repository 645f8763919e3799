"""phonotax show"""

from typing import Annotated

from cyclopts import Parameter

from phonotax.cli.options import TableFile
from phonotax.cli.output import PLAIN, Output
from phonotax.models.kinds import load


def show(
    model: Annotated[str, Parameter(help="A saved or bundled model.")],
    /,
    *,
    output: TableFile = None,
    view: Output = PLAIN,
) -> None:
    view.check(output)
    view.show(load(model), output)
