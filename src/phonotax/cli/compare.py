"""phonotax compare"""

from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter

from phonotax.analysis import comparing
from phonotax.cli.options import (
    Cluster,
    Jobs,
    LexiconOptions,
    ModelFile,
    NoWords,
    given,
    pairs,
    repeatable,
)
from phonotax.cli.output import PLAIN, Output, save, say, working
from phonotax.formats.sources import read_file
from phonotax.formats.writing import write_table


@Parameter(name="*", group="The comparison")
@dataclass(frozen=True, kw_only=True)
class Comparison:
    label: Annotated[str | None, Parameter(help="The column of populations; label by default.")] = (
        None
    )
    counts: Annotated[
        str | None, Parameter(help="COL,COL...: a count or share for each population.")
    ] = None
    tokens: Annotated[bool, Parameter(help="With --counts, a row weighs its total, not 1.")] = False
    max_constraints: Annotated[
        int | Literal["auto"] | None,
        Parameter(
            help="Learn this many constraints, or with auto, as many as help.", show_choices=False
        ),
    ] = None
    keep_weights: Annotated[bool, Parameter(help="Use the weights in the constraints file.")] = (
        False
    )
    sigma: Annotated[
        float | None, Parameter(help="Shrink stated weights by a Gaussian prior this wide.")
    ] = None
    method: Annotated[
        Literal["direct", "absolute"],
        Parameter(help="One comparative grammar, or a model for each population."),
    ] = "direct"
    kind: Annotated[
        str | None, Parameter(help="The kind of absolute model; maxent by default.")
    ] = None
    prior: Annotated[
        Literal["equal", "size"], Parameter(help="The populations' prior, for --method absolute.")
    ] = "equal"
    folds: Annotated[str, Parameter(help="Cross-validate: a number of folds, or their column.")] = (
        "0"
    )
    seed: Annotated[int, Parameter(help="Decides which words are held out.")] = 0
    jobs: Jobs = 1
    cluster: Cluster = None


def compare(
    lexicon: Annotated[str, Parameter(help="A labelled word list, or english-latinate.")],
    /,
    *,
    comparison: Comparison | None = None,
    constraints: Annotated[
        tuple[str, ...],
        repeatable("A constraints file, hayes2014 or latinate-prefixes", group="The comparison"),
    ] = (),
    side: Annotated[
        tuple[str, ...],
        repeatable("POPULATION=KIND or POPULATION=MODEL.json", group="The comparison"),
    ] = (),
    output: ModelFile = None,
    predictions: Annotated[
        str | None, Parameter(help="Save every word's probabilities as a table.")
    ] = None,
    no_words: NoWords = False,
    reading: LexiconOptions | None = None,
    view: Output = PLAIN,
) -> None:
    view.check(predictions, model=output)
    options = given(comparison) | given(reading)
    options["constraints"] = [read_file(name, "constraints") for name in constraints] or None
    with working() as progress:
        model = comparing.compare(
            lexicon, sides=pairs(side, "--side"), progress=progress, **options
        )
    save(model, output, no_words)
    if predictions:
        write_table(predictions, model.predictions.table)
    view.show(model)
    if view.is_piped:
        for caution in getattr(model, "cautions", ()):
            say(f"Note: {caution}")
        for tested, figures in model.performance.items():
            say(f"{tested}: " + ", ".join(f"{name} {value:.4f}" for name, value in figures.items()))
