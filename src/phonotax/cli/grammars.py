"""phonotax learn, show and convert"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import phonotax
from phonotax.arrays import Json
from phonotax.cli.messages import caution, say
from phonotax.cli.output import PLAIN, ModelFile, NoWords, Output, TableFile, save, working
from phonotax.commands import flags
from phonotax.errors import PhonotaxError, listing
from phonotax.report.models import model_view


def learn(
    keywords: Json, *, output: ModelFile = None, no_words: NoWords = False, view: Output = PLAIN
) -> None:
    view.check(model=output)
    with working(output, no_words) as progress:
        model = phonotax.learn(**keywords, progress=progress)
    save(model, output, no_words)
    view.show(model_view(model))
    caution(getattr(model, "cautions", ()) if view.is_piped else ())


def show(keywords: Json, *, output: TableFile = None, view: Output = PLAIN) -> None:
    view.check(output)
    view.show(model_view(phonotax.load(**keywords)), output)


def convert(
    keywords: Json,
    *,
    output: Annotated[
        str,
        Parameter(
            name=flags("output"),
            help="MODEL.json to import. To write a saved grammar in the 2008 layout, a new folder.",
        ),
    ],
    test: Annotated[str | None, Parameter(help="Words to score into blickTestResults.txt.")] = None,
) -> None:
    if output.lower().endswith(".json"):
        if test:
            raise PhonotaxError("--test goes with writing the 2008 layout. Give a folder after -o.")
        PLAIN.check(model=output)
        save(phonotax.import_grammar(**keywords), output)
    elif len(keywords) > 1:
        raise PhonotaxError("To import a grammar, give a name that ends in .json after -o.")
    else:
        written = phonotax.export_grammar(
            keywords["grammar"], output, words=Path(test) if test else None
        )
        say(f"Wrote {listing(written)}.")
