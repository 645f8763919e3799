"""phonotax compare and phonotax strata"""

from typing import Annotated

from cyclopts import Parameter

import phonotax
from phonotax.arrays import Json
from phonotax.cli.messages import caution, say
from phonotax.cli.output import PLAIN, ModelFile, NoWords, Output, save, working
from phonotax.formats.writing import write_table
from phonotax.report.models import model_view

PredictionsFile = Annotated[
    str | None, Parameter(help="Save every word's probabilities as a table.")
]


def compare(
    keywords: Json,
    *,
    output: ModelFile = None,
    predictions: PredictionsFile = None,
    no_words: NoWords = False,
    view: Output = PLAIN,
) -> None:
    view.check(predictions, model=output)
    with working() as progress:
        model = phonotax.compare(**keywords, progress=progress)
    save(model, output, no_words)
    if predictions and model.predictions:
        write_table(predictions, model.predictions.table, "Every word")
    view.show(model_view(model))
    if view.is_piped:
        caution(getattr(model, "cautions", ()))
        for tested, figures in model.performance.items():
            say(f"{tested}: " + ", ".join(f"{name} {value:.4f}" for name, value in figures.items()))


def strata(
    keywords: Json,
    *,
    output: ModelFile = None,
    predictions: PredictionsFile = None,
    no_words: NoWords = False,
    view: Output = PLAIN,
) -> None:
    view.check(predictions, model=output)
    with working() as progress:
        model = phonotax.strata(**keywords, progress=progress)
    save(model, output, no_words)
    if predictions and model.words is not None:
        write_table(predictions, model.words, "Every word")
    view.show(model_view(model))
    if view.is_piped:
        say(f"Strata: {', '.join(model.populations)}.")
