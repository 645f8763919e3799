"""phonotax generate"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from phonotax.analysis import generation
from phonotax.cli.options import TableFile, given
from phonotax.cli.output import PLAIN, Output, say, working
from phonotax.models.kinds import DEFAULT_MODEL

_TABLES = (".tsv", ".csv", ".txt", ".xlsx")
ModelNames = Annotated[
    tuple[str, ...],
    Parameter(help="A saved or bundled model. Repeat it for words that each model accepts."),
]
Seed = Annotated[int, Parameter(help="The same seed gives the same words.")]


def _repeatable(text: str) -> Parameter:
    return Parameter(help=f"{text}; may repeat.", show_default=False)


@Parameter(name="*", group="Choosing words")
@dataclass(frozen=True, kw_only=True)
class Choosing:
    length: Annotated[str | None, Parameter(help="Segments in a word: 5, or 4-6.")] = None
    syllables: Annotated[str | None, Parameter(help="Syllables in a word: 2, or 1-3.")] = None
    require: Annotated[tuple[str, ...], _repeatable("A pattern that every word has")] = ()
    ban: Annotated[tuple[str, ...], _repeatable("A pattern that no word has")] = ()
    min_score: Annotated[float | None, Parameter(help="The lowest score allowed.")] = None
    max_score: Annotated[float | None, Parameter(help="The highest score allowed.")] = None
    sounds: Annotated[
        str | None, Parameter(help="A population of a comparative --model, such as Latinate.")
    ] = None
    confidence: Annotated[float, Parameter(help="The least probability for --sounds.")] = 0.5
    avoid: Annotated[tuple[str, ...], _repeatable("A word, or a file of words, to leave out")] = ()
    lexicon: Annotated[
        str | None, Parameter(help="The real words, for a model that holds none.")
    ] = None


def generate(
    *,
    model: ModelNames = (DEFAULT_MODEL,),
    n: Annotated[
        int, Parameter(name=("--number", "-n"), help="How many words; with --like, for each.")
    ] = 10,
    like: Annotated[tuple[str, ...], _repeatable("A word, or a file of words, to match")] = (),
    match: Annotated[
        tuple[str, ...],
        Parameter(
            help="What to match besides length and shape: score, neighbors, trigram, "
            "class_bigram, constituent or gnm; may repeat."
        ),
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
    view: Output = PLAIN,
) -> None:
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
            **chosen(choices),
        )
    show(stimuli, view, output)


def words_or_files(arguments: tuple[str, ...]) -> list[str | Path] | None:
    """An argument is a file if it has a table's ending, or is a path to one. Else it is a word."""

    def is_file(text: str) -> bool:
        path = Path(text)
        return path.suffix.lower() in _TABLES or (path.stem != text and os.access(text, os.F_OK))

    return [Path(each) if is_file(each) else each for each in arguments] or None


def chosen(choices: Choosing | None) -> dict[str, Any]:
    return given(choices) | {"avoid": words_or_files(choices.avoid if choices else ())}


def show(stimuli: generation.Stimuli, view: Output, output: str | None) -> None:
    """Where the words go to a pipe or a file, how well the groups match goes to the person."""
    view.show(stimuli, output)
    if stimuli.balance is not None and not view.json and (output or view.is_piped):
        from phonotax.report.generation import balance_view
        from phonotax.report.terminal import as_text

        say(as_text(balance_view(stimuli), width=100))
