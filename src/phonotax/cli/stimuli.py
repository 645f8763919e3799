"""What `generate` and `design` share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from phonotax.analysis.generation import Stimuli
from phonotax.cli.options import WordOptions, given, repeatable
from phonotax.cli.output import Output, say
from phonotax.cli.words import is_file

ModelNames = Annotated[
    tuple[str, ...],
    Parameter(help="A saved or bundled model. Repeat it for words that each model accepts."),
]
Seed = Annotated[int, Parameter(help="The same seed gives the same words.")]


@Parameter(name="*", group="Choosing words")
@dataclass(frozen=True, kw_only=True)
class Choosing:
    length: Annotated[str | None, Parameter(help="Segments in a word: 5, or 4-6.")] = None
    syllables: Annotated[str | None, Parameter(help="Syllables in a word: 2, or 1-3.")] = None
    require: Annotated[tuple[str, ...], repeatable("A pattern that every word has")] = ()
    ban: Annotated[tuple[str, ...], repeatable("A pattern that no word has")] = ()
    min_score: Annotated[float | None, Parameter(help="The lowest score allowed.")] = None
    max_score: Annotated[float | None, Parameter(help="The highest score allowed.")] = None
    sounds: Annotated[
        str | None, Parameter(help="A population of a comparative --model, such as Latinate.")
    ] = None
    confidence: Annotated[float, Parameter(help="The least probability for --sounds.")] = 0.5
    avoid: Annotated[tuple[str, ...], repeatable("A word, or a file of words, to leave out")] = ()
    lexicon: Annotated[
        str | None, Parameter(help="The real words, for a model that holds none.")
    ] = None


def words_or_files(arguments: tuple[str, ...]) -> list[str | Path] | None:
    return [Path(each) if is_file(each) else each for each in arguments] or None


def chosen(choices: Choosing | None, reading: WordOptions | None) -> dict[str, Any]:
    return (
        given(choices)
        | given(reading)
        | {"avoid": words_or_files(choices.avoid if choices else ())}
    )


def show(stimuli: Stimuli, view: Output, output: str | None) -> None:
    """Where the words go to a pipe or a file, how well the groups match goes to the person."""
    view.show(stimuli, output)
    if stimuli.balance is not None and not view.json and (output or view.is_piped):
        from phonotax.report.generation import balance_view
        from phonotax.report.terminal import as_text

        say(as_text(balance_view(stimuli), width=100))
