"""phonotax batch"""

from typing import Annotated, Literal

from cyclopts import Parameter

from phonotax.analysis import batches
from phonotax.cli.options import Cluster, Jobs, NoWords, pairs
from phonotax.cli.output import PLAIN, Output, say, working
from phonotax.report.document import document


def batch(
    verb: Annotated[Literal["learn", "compare"], Parameter(help="What to do with each lexicon.")],
    /,
    *lexicons: Annotated[str, Parameter(help="Word lists.")],
    output: Annotated[str, Parameter(name=("--output", "-o"), help="The folder for the models.")],
    settings: Annotated[
        tuple[str, ...],
        Parameter(
            name="--set",
            help="OPTION=VALUE of the verb. Repeat an option to try each value.",
            show_default=False,
        ),
    ] = (),
    plan: Annotated[
        str | None, Parameter(help="A table with a lexicon column, and one for each option.")
    ] = None,
    no_words: NoWords = False,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    view: Output = PLAIN,
) -> int:
    view.check()
    grid: dict[str, list[str]] = {}
    for setting in settings:
        for name, value in pairs((setting,), "--set").items():
            grid.setdefault(name, []).append(value)
    with working() as progress:
        summary = batches.batch(
            verb,
            lexicons,
            output=output,
            settings=grid,
            plan=plan,
            words=not no_words,
            jobs=jobs,
            cluster=cluster,
            progress=progress,
        )
    view.show(document(summary, "Batch"))
    failed = summary.filter(status="failed")["note"]
    for note in failed:
        say(f"Error: {note}")
    return int(len(failed) > 0)
