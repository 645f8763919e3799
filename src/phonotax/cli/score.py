"""phonotax score"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from phonotax.analysis.scoring import score_columns, unscored
from phonotax.cli.options import TableFile, WordOptions, given
from phonotax.cli.output import PLAIN, Output, say
from phonotax.errors import PhonotaxError, counted
from phonotax.formats.lexicons import bundled_lexicons, read_lexicon
from phonotax.models.kinds import DEFAULT_MODEL
from phonotax.models.parts import Combine, Domain
from phonotax.report.document import document
from phonotax.table import with_new_columns

CombineOption = Annotated[Combine, Parameter(help="Add up a word's parts, or take the worst.")]
OverOption = Annotated[
    Domain, Parameter(help="Score the word, what comes before its first vowel, or the rest.")
]


def score(
    *words: Annotated[str, Parameter(help="Transcriptions, or English words by spelling.")],
    file: Annotated[str | None, Parameter(help="A list or table of words.")] = None,
    model: Annotated[tuple[str, ...], Parameter(help="A saved or bundled model; may repeat.")] = (
        DEFAULT_MODEL,
    ),
    combine: CombineOption = "cumulative",
    over: OverOption = "word",
    output: TableFile = None,
    reading: WordOptions | None = None,
    view: Output = PLAIN,
) -> int:
    view.check(output)
    source = chosen_words(words, file)
    own, added = score_columns(source, model, combine=combine, over=over, **given(reading))
    view.show(document(with_new_columns(own, added), "Scores"), output)
    return status(unscored(added))


def chosen_words(words: tuple[str, ...], file: str | None) -> object:
    """The words typed, or the file named."""
    if bool(words) == bool(file):
        raise PhonotaxError("Give either words, as in: phonotax score blɪk, or a list with --file.")
    if file:
        return read_lexicon(file) if file in bundled_lexicons() else Path(file)
    if files := [
        word for word in words if Path(word).suffix[1:].isalpha() and Path(word).is_file()
    ]:
        raise PhonotaxError(f"{files[0]} is a file. To score its words, write --file {files[0]}.")
    return words


def status(reasons: list[str]) -> int:
    """Say why words have no score, and give the exit status."""
    for reason in reasons[:5]:
        say(f"Error: {reason}.")
    if len(reasons) > 5:
        say(f"{counted(len(reasons), 'score')} missing in all; the note column says why.")
    return int(bool(reasons))
