"""Printed tableaux on a terminal and in HTML."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from phonotax.report.document import Drawn
from phonotax.report.tableaux.marks import PrintedRow, PrintedTableau

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult
    from rich.table import Table


def drawn(tableaux: Sequence[PrintedTableau]) -> Drawn:
    return Drawn(lambda: _OnTerminal(tableaux), lambda: _html(tableaux))


def _html(tableaux: Sequence[PrintedTableau]) -> str:
    from phonotax.report.html import environment

    return environment().get_template("tableaux.html").render(tableaux=tableaux)


class _OnTerminal:
    """Where full names are too wide, short ones head the columns, or else numbers with a key."""

    def __init__(self, tableaux: Sequence[PrintedTableau]) -> None:
        self.tableaux = tableaux

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> "RenderResult":
        from phonotax.report.terminal import plain

        first, unbounded = self.tableaux[0], options.update_width(10**6)
        numbers = [str(number) for number in range(1, len(first.constraints) + 1)]
        for headings in (first.constraints, first.short_names, numbers):
            tables = [_table(tableau, headings) for tableau in self.tableaux]
            if all(
                console.measure(t, options=unbounded).maximum <= options.max_width for t in tables
            ):
                break
        else:
            yield plain(
                "The tableaux are too wide for this window. A report or the LaTeX shows them."
            )
            return
        if key := first.key(headings):
            yield plain(key, "dim")
        yield from tables


def _table(tableau: PrintedTableau, headings: Sequence[str]) -> "Table":
    from rich import box
    from rich.cells import cell_len
    from rich.table import Table

    from phonotax.report.terminal import plain

    table = Table(box=box.SQUARE, padding=(0, 0 if len(headings) > 8 else 1))
    table.add_column(plain(tableau.input), overflow="fold")
    widths = []
    for place, name in enumerate(headings):
        lines = [name, *tableau.weights[place : place + 1]]
        widths.append(max(map(cell_len, [*lines, *(row.marks[place] for row in tableau.rows)])))
        table.add_column(plain("\n".join(lines)), justify="center", overflow="fold")
    for name in tableau.number_headings:
        table.add_column(name, justify="right", overflow="fold")
    for row in tableau.rows:
        cells = [
            plain(mark.center(width, "░"), "dim") if place >= row.shaded_from else plain(mark)
            for place, (mark, width) in enumerate(zip(row.marks, widths, strict=True))
        ]
        table.add_row(plain(_label(row), "bold" if row.wins else ""), *cells, *row.numbers)
    return table


def _label(row: PrintedRow) -> str:
    return f"{'☞' if row.wins else '✗' if row.missed else ' '} {row.letter} {row.candidate}"
