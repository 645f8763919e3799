"""Documents on a terminal. All text is data: Rich's markup and emoji stay off."""

import io
from collections.abc import Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from phonotax.errors import printable
from phonotax.report.document import (
    Block,
    Document,
    Drawn,
    Folded,
    Heading,
    Key,
    Listing,
    MarkedWord,
    Paragraph,
    cell_texts,
)

MOST_ROWS = 300


def plain(text: str, style: str = "") -> Text:
    """Text that cannot steer the terminal."""
    return Text(printable(text), style=style)


def show(shown: Document, console: Console | None = None) -> None:
    console = console or Console(markup=False, emoji=False, highlight=False)

    console.print(plain(shown.title, "bold"))
    for block in shown.blocks():
        for renderable in _renderables(block):
            console.print()
            console.print(renderable)


def as_text(shown: Document, width: int = 120) -> str:
    buffer = io.StringIO()
    show(shown, Console(file=buffer, width=width, color_system=None, force_jupyter=False))
    return "\n".join(line.rstrip() for line in buffer.getvalue().splitlines())


def _renderables(block: Block) -> Iterator[RenderableType]:
    if isinstance(block, Heading):
        yield plain(block.text, "bold")
    elif isinstance(block, Paragraph):
        yield plain(block.text, "yellow" if block.caution else "")
    elif isinstance(block, Listing):
        yield _table(block)
        if block.frame.height > MOST_ROWS:
            rest = block.frame.height - MOST_ROWS
            yield plain(
                f"… and {rest:,} more rows. To get them all, pipe the output or save it.", "dim"
            )
    elif isinstance(block, Key) and not block.page_only:
        entries = (plain(f"{name} ", "bold") + plain(text) for name, text in block.entries.items())
        yield plain(f"{block.title}\n", "bold") + Text(";  ").join(entries)
    elif isinstance(block, MarkedWord):
        yield _marked(block)
    elif isinstance(block, Drawn):
        yield block.terminal()
    elif isinstance(block, Folded):
        yield plain(f"{block.title}: {block.hint}", "dim")


def _table(listing: Listing) -> Table:
    frame = listing.frame.drop(listing.page_only, strict=False).head(MOST_ROWS)
    title = plain(listing.title, "bold") if listing.title else None
    table = Table(
        title=title,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        min_width=len(listing.title),
        collapse_padding=True,
    )
    columns = [cell_texts(column, listing.formats.get(column.name)) for column in frame]
    for column, cells in zip(frame, columns, strict=True):
        numeric = column.dtype.is_numeric()
        # A heading may wrap at its spaces, but a number is never cut.
        least = max(map(len, [*cells, *column.name.split(), ""])) if numeric else None
        justify = "right" if numeric else "left"
        table.add_column(plain(column.name), justify=justify, overflow="fold", width=least)  # type: ignore[arg-type]
    for heading, row in zip(listing.headings, zip(*columns, strict=True), strict=False):
        if heading:
            first = next(place for place, c in enumerate(frame) if not c.dtype.is_numeric())
            table.add_row(*[""] * first, plain(heading, "bold underline"))
        table.add_row(*map(plain, row))
    return table


def _marked(word: MarkedWord) -> Table:
    symbols = ["#", *word.segments, "#"]
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(justify="right", no_wrap=True)
    grid.add_column(overflow="fold")
    grid.add_column(overflow="fold")
    grid.add_row(plain(" ".join(symbols), "bold"), plain(word.unit if word.parts else "", "dim"))
    for part in word.parts:
        marked = {at + 1 for span in part.spans for at in span}
        joined = {at + 1 for span in part.spans for at in span if at + 1 in span}
        line = "".join(
            ("─" if at in marked else " ") * cell_len(symbol) + ("─" if at in joined else " ")
            for at, symbol in enumerate(symbols)
        )
        value = f"{part.value:.2f}"
        grid.add_row(
            plain(line[:-1], "cyan"),
            value,
            plain(part.label or part.name),
            plain(part.remark, "dim"),
        )
    return grid
