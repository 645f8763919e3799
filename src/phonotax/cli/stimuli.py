"""phonotax generate and design"""

from collections.abc import Callable
from pathlib import Path

import phonotax
from phonotax.analysis.generation.stimuli import Stimuli
from phonotax.arrays import Json
from phonotax.cli.messages import say, status
from phonotax.cli.output import PLAIN, Output, TableFile, is_file, working
from phonotax.report.generation import balance_view, stimuli_view


def generate(keywords: Json, *, output: TableFile = None, view: Output = PLAIN) -> int:
    return _made(phonotax.generate, keywords, output, view)


def design(keywords: Json, *, output: TableFile = None, view: Output = PLAIN) -> int:
    return _made(phonotax.design, {"constraints": [], **keywords}, output, view)


def _made(verb: Callable[..., Stimuli], keywords: Json, output: str | None, view: Output) -> int:
    """Where the words go to a pipe or a file, how well the groups match goes to the person."""
    view.check(output)
    for name in keywords.keys() & {"like", "avoid"}:
        keywords[name] = [Path(each) if is_file(each) else each for each in keywords[name]]
    with working() as progress:
        stimuli = verb(**keywords, progress=progress)
    view.show(stimuli_view(stimuli), output)
    if stimuli.balance is not None and not view.json and (output or view.is_piped):
        from phonotax.report.terminal import as_text

        say(as_text(balance_view(stimuli), width=100))
    return status(stimuli.unmatched)
