"""phonotax ratings"""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter

from phonotax.analysis.ratings import verb
from phonotax.cli.options import Cluster, Jobs, NoWords, WordOptions, given, repeatable
from phonotax.cli.output import PLAIN, Output, save, say, working
from phonotax.cli.words import status
from phonotax.formats.writing import write_table
from phonotax.models.parts import Combine, Domain


@Parameter(name="*", group="Predictors (with none, the bundled English model)")
@dataclass(frozen=True, kw_only=True)
class PredictorOptions:
    model: Annotated[tuple[str, ...], repeatable("A saved or bundled model")] = ()
    constraints: Annotated[str | None, Parameter(help="A constraints file, or markedness.")] = None
    predictor: Annotated[tuple[str, ...], repeatable("A column of numbers or categories")] = ()
    keep_weights: Annotated[
        bool, Parameter(help="Make one term of the constraints that state a weight.")
    ] = False
    combine: Annotated[
        tuple[Combine, ...], repeatable("Add up each model's parts, or take the worst")
    ] = ()
    over: Annotated[tuple[Domain, ...], repeatable("What each model scores")] = ()
    features: Annotated[str | None, Parameter(help="A feature chart for the constraints.")] = None


@Parameter(name="*", group="The experiment")
@dataclass(frozen=True, kw_only=True)
class ExperimentOptions:
    rating: Annotated[str | None, Parameter(help="The column of ratings.")] = None
    participant: Annotated[str | None, Parameter(help="The column of participants.")] = None
    item: Annotated[tuple[str, ...], repeatable("A column that tells items of one form apart")] = ()
    z_scores: Annotated[bool, Parameter(help="Standardise each participant's ratings.")] = False
    group: Annotated[tuple[str, ...], repeatable("A column of groups to contrast")] = ()
    where: Annotated[str | None, Parameter(help="Keep the rows that match this pattern.")] = None
    folds: Annotated[
        str | None, Parameter(help="A number or a column; unless set, each form is held out alone.")
    ] = None
    seed: Annotated[int, Parameter(help="For the resamples, the halves and the folds.")] = 0


def ratings(
    file: Annotated[str, Parameter(name="RATINGS", help="A table of item means or single trials.")],
    /,
    *,
    output: Annotated[
        str | None,
        Parameter(name=("--output", "-o"), help="Save the fitted combination as a model."),
    ] = None,
    no_words: NoWords = False,
    predictions: Annotated[
        str | None, Parameter(help="Save every item with its predictions: .tsv, .csv or .xlsx.")
    ] = None,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    predictors: PredictorOptions | None = None,
    experiment: ExperimentOptions | None = None,
    reading: WordOptions | None = None,
    view: Output = PLAIN,
) -> int:
    view.check(predictions, model=output)
    options = given(predictors) | given(experiment) | given(reading)
    with working() as progress:
        result = verb.ratings(file, jobs=jobs, cluster=cluster, progress=progress, **options)
    save(result.model, output, no_words)
    if predictions:
        write_table(predictions, result.items)
        say(f"Wrote the items to {predictions}.")
    view.show(result)
    return status(result.unscored)
