"""phonotax design"""

from typing import Annotated

from cyclopts import Parameter

from phonotax.analysis import generation
from phonotax.cli.options import TableFile, WordOptions, repeatable
from phonotax.cli.output import PLAIN, Output, working
from phonotax.cli.stimuli import Choosing, ModelNames, Seed, chosen, show
from phonotax.models.kinds import DEFAULT_MODEL


def design(
    *constraints: Annotated[
        str, Parameter(help="One pattern for pairs, such as '# b n', or two for a 2x2 set.")
    ],
    model: ModelNames = (DEFAULT_MODEL,),
    n: Annotated[int, Parameter(name=("--number", "-n"), help="How many pairs or sets.")] = 10,
    measure: Annotated[
        tuple[str, ...], repeatable("A measure to report too, such as neighbors")
    ] = (),
    seed: Seed = 0,
    output: TableFile = None,
    choices: Choosing | None = None,
    reading: WordOptions | None = None,
    view: Output = PLAIN,
) -> None:
    view.check(output)
    with working() as progress:
        stimuli = generation.design(
            constraints,
            model,
            n,
            measure=measure,
            seed=seed,
            progress=progress,
            **chosen(choices, reading),
        )
    show(stimuli, view, output)
