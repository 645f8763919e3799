"""The view of each type of result."""

from functools import singledispatch
from pathlib import Path

import polars as pl

from phonotax.formats.writing import Destination
from phonotax.presentable import Presentable
from phonotax.report import checking, cooccurrence, generation, models, ratings, searching
from phonotax.report.document import Document
from phonotax.report.explanation import explanation_view
from phonotax.report.files import write_document
from phonotax.report.tableaux.views import tableau_view
from phonotax.report.words import words_view


@singledispatch
def document(result: object) -> Document:
    raise TypeError(f"A {type(result).__name__} is no result of phonotax.")


# Each registers for the type of its first parameter.
for view in (
    words_view,
    explanation_view,
    models.model_view,
    checking.checked_view,
    searching.matches_view,
    cooccurrence.cooccurrence_view,
    generation.stimuli_view,
    ratings.ratings_view,
    tableau_view,
):
    document.register(view)


def rendered(result: Presentable, as_html: bool) -> str:
    if as_html:
        from phonotax.report.html import notebook_cell

        return notebook_cell(document(result))
    from phonotax.report.terminal import as_text

    return as_text(document(result))


def write_report(result: Presentable | pl.DataFrame, path: Destination, command: str = "") -> Path:
    """Write any result as a page that needs no other file and no network, or a part of it.

    Parameters
    ----------
    result : Model, another result of a verb, or polars.DataFrame
        What to show.
    path : str or PathLike
        The file to write: .html for the page, .docx or .tex for its tables, or .pdf, .svg or .png
        for its plots. The second plot of fig.pdf is fig-plot2.pdf.
    command : str, default ''
        How to repeat the result, to print on the page.

    Returns
    -------
    Path
        The first file that was written.

    Examples
    --------
    >>> phonotax.write_report(phonotax.explain("bnɪk"), "bnick.html").name
    'bnick.html'
    """
    return next(iter(write_document(document(result), path, command)))
