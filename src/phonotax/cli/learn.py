"""phonotax learn"""

from typing import Annotated

from cyclopts import Parameter

from phonotax.cli.lexical_options import LexicalOptions
from phonotax.cli.maxent_options import MaxentOptions
from phonotax.cli.options import LexiconOptions, ModelFile, NoWords, given
from phonotax.cli.output import PLAIN, Output, save, say, working
from phonotax.models import kinds


def learn(
    lexicon: Annotated[str, Parameter(help="A word list, or english.")],
    /,
    *,
    kind: Annotated[str, Parameter(help=f"One of: {', '.join(kinds.LEARNED)}.")] = "maxent",
    projections: Annotated[
        str | None, Parameter(help="Take the tiers from a Java learner's file.")
    ] = None,
    output: ModelFile = None,
    no_words: NoWords = False,
    maxent: MaxentOptions | None = None,
    lexical: LexicalOptions | None = None,
    reading: LexiconOptions | None = None,
    view: Output = PLAIN,
) -> None:
    view.check(model=output)
    options = given(reading) | given(maxent) | given(lexical)
    with working(output, no_words) as progress:
        model = kinds.learn(lexicon, kind, projections=projections, progress=progress, **options)
    save(model, output, no_words)
    view.show(model)
    if view.is_piped:
        for caution in getattr(model, "cautions", ()):
            say(f"Note: {caution}")
