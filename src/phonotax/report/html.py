"""Documents as HTML: a whole report, a part of the page, or a notebook's output."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from phonotax.formats.writing import Destination, write_file
from phonotax.report.document import Plot, Showable, cell_texts, document
from phonotax.version import __version__

TEMPLATES = Path(__file__).parent / "templates"
MOST_ROWS = 2_000


def stylesheet() -> str:
    return (TEMPLATES / "report.css").read_text(encoding="utf-8")


def fragment(result: Showable, most_rows: int = MOST_ROWS) -> Markup:
    """The blocks of a result, for a page that has the stylesheet and the class `phonotax`."""
    template = environment().get_template("blocks.html")
    return Markup(template.render(blocks=document(result).blocks(), most_rows=most_rows))


def report_page(result: Showable, command: str = "") -> str:
    """A page that needs no other file and no network."""
    shown = document(result)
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


def write_report(result: Showable, path: Destination, command: str = "") -> Path:
    """Write any result of phonotax as a self-contained page."""
    return write_file(path, report_page(result, command))


def notebook_cell(result: Showable) -> str:
    shown = document(result)
    cell = Markup('<style>{}</style><div class="phonotax"><h2>{}</h2>{}</div>')
    return cell.format(Markup(stylesheet()), shown.title, fragment(shown, most_rows=120))


def _picture(plot: Plot) -> str:
    from phonotax.report.plots import data_url

    return data_url(plot)


@cache
def environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(cell_texts=cell_texts, picture=_picture, zip=zip)
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment
