"""A result as a sequence of blocks, which every way of showing it draws from."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import polars as pl

from phonotax.arrays import Json
from phonotax.errors import Wording, worded
from phonotax.formats.model_files import json_ready
from phonotax.models.explanation import Part
from phonotax.phonology.table import Table
from phonotax.report.drawings import Drawing

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    """`caution` sets off what a reader must not miss."""

    text: str
    caution: bool = False


@dataclass(frozen=True)
class Listing:
    """A table. `formats` gives a column's format specification, or `p` for p-values."""

    frame: pl.DataFrame
    title: str = ""
    formats: Mapping[str, str] = field(default_factory=dict)
    # Columns too wide for a terminal. On a page they wrap before the others do.
    page_only: Sequence[str] = ()
    # For each row, a remark, if any, which a page writes under the row.
    notes: Sequence[str] = ()
    # For each row, the group that it is in, if the table has groups.
    groups: Sequence[str] = ()
    # Columns that the page keeps in view while the others scroll sideways.
    pinned: Sequence[str] = ("weight", "score")
    # A row's word, as segments and whether each is matched, for a page to put before the row.
    marked: Callable[[int], Sequence[tuple[str, bool]]] | None = None

    @property
    def headings(self) -> list[str]:
        """For each row, the group that begins with it, or nothing."""
        groups = self.groups or [""] * self.frame.height
        return [now * (now != before) for before, now in pairwise(["", *groups])]


@dataclass(frozen=True)
class Key:
    """Names and what they stand for. A terminal runs them on, to save lines."""

    title: str
    entries: Mapping[str, str]
    page_only: bool = False


@dataclass(frozen=True)
class MarkedWord:
    """A word with each part's matches underlined."""

    segments: Sequence[str]
    parts: Sequence[Part]
    unit: str = ""


@dataclass(frozen=True)
class Plot:
    """A drawing of this size in inches. A terminal leaves it out."""

    drawing: Drawing
    caption: str
    size: tuple[float, float] = (6.4, 3.6)

    @cached_property
    def figure(self) -> "Figure":
        from phonotax.report.plots import drawn

        return drawn(self.drawing.draw, self.size)


@dataclass(frozen=True)
class Drawn:
    """A block that draws itself. `html` must escape the user's text."""

    terminal: Callable[[], "RenderableType"]
    html: Callable[[], str]


@dataclass(frozen=True)
class Folded:
    """Blocks that a page shows on request. A terminal has only the `title` and the `hint`."""

    title: str
    blocks: Callable[[], Sequence["Block"]]
    hint: str


Block = Heading | Paragraph | Listing | Key | MarkedWord | Plot | Drawn | Folded


@dataclass(frozen=True)
class Document:
    """`table` is what a pipe gets, and `data` the whole result, for JSON.

    `blocks` is a function, so that neither pays for what only a reader sees.
    """

    title: str
    blocks: Callable[[], Sequence[Block]]
    table: pl.DataFrame
    data: Callable[[], Json | pl.DataFrame]
    # In a workbook: the name of the table's sheet, if not the title, and the user's rows in it.
    sheet: str = ""
    source: Table | None = None

    def worded(self, wording: Wording) -> "Document":
        """With the options that its paragraphs name as a front end calls them."""

        def blocks() -> list[Block]:
            return [
                replace(each, text=worded(each.text, wording))
                if isinstance(each, Paragraph)
                else each
                for each in self.blocks()
            ]

        return replace(self, blocks=blocks)

    def json(self) -> str:
        return _json_text(self.data()) + "\n"


def _json_text(value: Any, indent: str = "") -> str:
    """One line for each entry of a mapping and each row of a table. NaN and infinity are null."""
    inner = f"{indent} "
    if isinstance(value, pl.DataFrame) and value.height:
        rows = value.write_ndjson().rstrip("\n").replace("\n", f",\n{inner}")
        return f"[\n{inner}{rows}\n{indent}]"
    if isinstance(value, Mapping) and value:
        entries = (
            f"{_json_text(str(key))}: {_json_text(each, inner)}" for key, each in value.items()
        )
        return f"{{\n{inner}" + f",\n{inner}".join(entries) + f"\n{indent}}}"
    finite = json.loads(json.dumps(value, default=json_ready), parse_constant=lambda _: None)
    return json.dumps(finite, ensure_ascii=False)


def table_view(table: pl.DataFrame, title: str = "Words", source: Table | None = None) -> Document:
    return Document(
        title, lambda: [Listing(without_empty(table))], table, lambda: table, source=source
    )


def without_empty(frame: pl.DataFrame) -> pl.DataFrame:
    """Without the columns that have nothing in them."""
    return frame[[c.name for c in frame if c.null_count() < len(c)] or frame.columns]


def unbroken(words: Sequence[str]) -> str | None:
    """Words for one cell, which wraps between them and not between their segments."""
    return ", ".join(word.replace(" ", "\N{NO-BREAK SPACE}") for word in words) or None


def cell_texts(column: pl.Series, specification: str | None = None) -> list[str]:
    """A column as a reader sees it. Numbers get the same decimals all the way down."""
    if column.dtype.is_float() and specification is None:
        sizes = column.abs().filter(column.is_finite() & (column != 0))
        largest = float(sizes.max()) if len(sizes) else 0.0  # type: ignore[arg-type]
        decimals = 0 if largest >= 1000 else 1 if largest >= 100 else 2 if largest >= 10 else 3
        specification = ".2e" if 0 < largest < 0.001 else f",.{decimals}f"
    return [_cell_text(value, specification) for value in column.to_list()]


def _cell_text(value: Any, specification: str | None) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if specification == "p":
        return "<.001" if value < 0.001 else f"{value:.3f}".removeprefix("0")
    return format(value, specification or ("," if isinstance(value, int) else ""))
