"""The library's function for each verb of the command line.

Two verbs give a bare table, and leave it to the caller to say which words have no score.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import phonotax
from phonotax.analysis.measures import unread
from phonotax.analysis.scoring import scores
from phonotax.arrays import Progress
from phonotax.errors import counted, listing, remark
from phonotax.report.document import Document, Listing, document
from phonotax.report.measures import measures_view


def function_for(verb: str) -> Callable[..., Any]:
    own: dict[str, Callable[..., Any]] = {"score": _score, "measures": _measures}
    name = "load" if verb == "show" else verb.replace("-", "_")
    return own.get(verb) or getattr(phonotax, name)


def _score(**keywords: Any) -> Document:
    result = scores(**keywords)
    _remark_on(list(result.unscored))
    return document(result.table, "Scores")


def _measures(progress: Progress | None, **keywords: Any) -> Document:
    """A page scrolls sideways, so the table stays in one piece."""
    table = phonotax.measures(progress=progress, **keywords)
    _remark_on(unread(table))
    shown = measures_view(table)
    prose = [block for block in shown.blocks() if not isinstance(block, Listing)]
    return replace(shown, blocks=lambda: [*document(table).blocks(), *prose])


def _remark_on(reasons: list[str]) -> None:
    if reasons:
        remark(f"{counted(len(reasons), 'score')} missing: {listing(reasons, 3)}.")
