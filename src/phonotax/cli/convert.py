"""phonotax convert"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from phonotax.cli.output import PLAIN, save, say
from phonotax.errors import PhonotaxError, listing
from phonotax.models.maxent.exchange import export_grammar, import_grammar


def convert(
    grammar: Annotated[
        str, Parameter(help="A Java learner's grammar.txt, or a saved maxent grammar.")
    ],
    /,
    *,
    output: Annotated[
        str,
        Parameter(
            name=("--output", "-o"),
            help="MODEL.json to import; a new folder to write the 2008 layout.",
        ),
    ],
    features: Annotated[
        str | None, Parameter(help="The chart, unless it lies beside the grammar.")
    ] = None,
    projections: Annotated[
        str | None, Parameter(help="The projections, unless they lie beside it.")
    ] = None,
    lexicon: Annotated[
        str | None, Parameter(help="The learning data, to get probabilities too.")
    ] = None,
    encoding: Annotated[
        str | None, Parameter(help="The encoding of files that are not UTF-8.")
    ] = None,
    test: Annotated[str | None, Parameter(help="Words to score into blickTestResults.txt.")] = None,
) -> None:
    if output.lower().endswith(".json"):
        if test:
            raise PhonotaxError("--test goes with writing the 2008 layout. Give a folder after -o.")
        PLAIN.check(model=output)
        files = {"features": features, "projections": projections, "lexicon": lexicon}
        save(import_grammar(grammar, encoding=encoding, **files), output)
    elif features or projections or lexicon or encoding:
        raise PhonotaxError("To import a grammar, give a name that ends in .json after -o.")
    else:
        say(
            f"Wrote {listing(export_grammar(grammar, output, words=Path(test) if test else None))}."
        )
