"""Documents as HTML: a whole report, a part of the page, or a notebook's output."""

from functools import cache
from pathlib import Path

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from phonotax.numerals import NumeralError, read_numbers
from phonotax.report.document import Document, Plot, cell_texts
from phonotax.version import __version__

TEMPLATES = Path(__file__).parent / "templates"
MOST_ROWS = 2_000


def stylesheet() -> str:
    return (TEMPLATES / "report.css").read_text(encoding="utf-8")


def fragment(shown: Document, most_rows: int = MOST_ROWS) -> Markup:
    """The blocks of a result, for a page that has the stylesheet and the class `phonotax`."""
    template = environment().get_template("blocks.html")
    return Markup(template.render(blocks=shown.blocks(), most_rows=most_rows))


def report_page(shown: Document, command: str = "") -> str:
    """A page that needs no other file and no network."""

    return (
        environment()
        .get_template("report.html")
        .render(
            title=shown.title,
            body=fragment(shown),
            style=Markup(stylesheet()),
            command=command,
            version=__version__,
        )
    )


def notebook_cell(shown: Document) -> str:

    cell = Markup('<style>{}</style><div class="phonotax"><h2>{}</h2>{}</div>')
    return cell.format(Markup(stylesheet()), shown.title, fragment(shown, most_rows=120))


def _amounts(column: pl.Series) -> list[float] | None:
    """What a column of numbers sorts by. A user's numbers are text, with either decimal mark."""
    if column.dtype.is_numeric():
        return column.cast(pl.Float64).fill_null(float("nan")).to_list()
    if column.dtype != pl.String or not column.str.contains(r"^[-+−.,]*\d").any():
        return None
    try:
        return [float(each) for each in read_numbers(column.fill_null(""), blanks=True)]
    except NumeralError:
        return None


def _picture(plot: Plot) -> str:
    from phonotax.report.plots import data_url

    return data_url(plot.figure)


@cache
def environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(amounts=_amounts, cell_texts=cell_texts, picture=_picture, zip=zip)
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment
