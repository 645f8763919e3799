"""phonotax generate"""

from typing import Annotated

from cyclopts import Parameter

from phonotax.analysis import generation
from phonotax.analysis.measures import LEXICAL
from phonotax.cli.options import TableFile, WordOptions, repeatable
from phonotax.cli.output import PLAIN, Output, working
from phonotax.cli.stimuli import Choosing, ModelNames, Seed, chosen, show, words_or_files
from phonotax.cli.words import status
from phonotax.models.kinds import DEFAULT_MODEL


def generate(
    *,
    model: ModelNames = (DEFAULT_MODEL,),
    n: Annotated[
        int, Parameter(name=("--number", "-n"), help="How many words; with --like, for each.")
    ] = 10,
    like: Annotated[tuple[str, ...], repeatable("A word, or a file of words, to match")] = (),
    match: Annotated[
        tuple[str, ...],
        Parameter(help=f"What to match besides shape: score, {', '.join(LEXICAL)}; may repeat."),
    ] = ("score",),
    within: Annotated[
        float | None, Parameter(help="How far off a match may be, in standard deviations.")
    ] = None,
    exact: Annotated[
        bool, Parameter(help="Draw from the model's whole distribution, not only its good words.")
    ] = False,
    repeats: Annotated[
        bool, Parameter(help="With --exact, keep repeats and real words: independent draws.")
    ] = False,
    seed: Seed = 0,
    output: TableFile = None,
    choices: Choosing | None = None,
    reading: WordOptions | None = None,
    view: Output = PLAIN,
) -> int:
    view.check(output)
    with working() as progress:
        stimuli = generation.generate(
            model,
            n,
            like=words_or_files(like),
            match=match,
            within=within,
            exact=exact,
            repeats=repeats,
            seed=seed,
            progress=progress,
            **chosen(choices, reading),
        )
    show(stimuli, view, output)
    return status(stimuli.unmatched)
