"""What the verbs that score words share: the words that are typed, and those with no score."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from phonotax.analysis import scoring
from phonotax.cli.output import say
from phonotax.errors import PhonotaxError
from phonotax.formats.sources import names_a_file
from phonotax.models.parts import Combine, Domain

Word = Annotated[str, Parameter(help="Transcriptions, or English words by spelling.")]
WordFile = Annotated[str | None, Parameter(help="A list or table of words.")]
CombineOption = Annotated[Combine, Parameter(help="Add up a word's parts, or take the worst.")]
OverOption = Annotated[
    Domain, Parameter(help="Score the word, what comes before its first vowel, or the rest.")
]


def is_file(argument: str) -> bool:
    """A table's ending makes a file. So does any other ending or a folder, if the file is there."""
    return names_a_file(argument) or (
        Path(argument).stem != argument and os.access(argument, os.R_OK)
    )


def chosen_words(words: tuple[str, ...], file: str | None) -> object:
    """The words typed, or the file named."""
    for name in filter(is_file, words):
        raise PhonotaxError(f"{name} is a file. To score its words, write --file {name}.")
    return scoring.chosen_words(words or None, file)


def status(reasons: Sequence[str]) -> int:
    """Say why rows are empty, and give the exit status."""
    for reason in reasons[:5]:
        say(f"Error: {reason}.")
    if len(reasons) > 5:
        say(f"There are {len(reasons):,} in all; the note column gives each reason.")
    return int(bool(reasons))
