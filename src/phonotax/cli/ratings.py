"""phonotax ratings"""

from typing import Annotated

from cyclopts import Parameter

import phonotax
from phonotax.arrays import Json
from phonotax.cli.messages import caution, say, status
from phonotax.cli.output import PLAIN, ModelFile, NoWords, Output, save, working
from phonotax.formats.writing import write_table
from phonotax.report.mixed import model_sentence
from phonotax.report.ratings import ratings_view


def ratings(
    keywords: Json,
    *,
    output: ModelFile = None,
    no_words: NoWords = False,
    predictions: Annotated[
        str | None, Parameter(help="Save every item with its predictions: .tsv, .csv or .xlsx.")
    ] = None,
    view: Output = PLAIN,
) -> int:
    view.check(predictions, model=output)
    with working() as progress:
        result = phonotax.ratings(**keywords, progress=progress)
    save(result.model, output, no_words)
    if predictions:
        write_table(predictions, result.items, "Every item")
        say(f"Wrote the items to {predictions}.")
    view.show(ratings_view(result))
    if result.mixed and (view.is_piped or view.json):
        caution([model_sentence(result.mixed), *result.mixed.cautions])
    return status(result.unscored)
