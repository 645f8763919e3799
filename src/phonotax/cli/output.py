"""Where a verb's result goes: the terminal, a pipe, JSON, a report, a table or a model file."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from phonotax.cli.messages import say, typed
from phonotax.commands import as_flag, command_text
from phonotax.errors import Interrupted, PhonotaxError
from phonotax.formats.model_files import check_replaceable
from phonotax.formats.sources import names_a_file
from phonotax.formats.writing import as_tsv, check_ending, unused_name, write_table
from phonotax.report.document import Document
from phonotax.report.files import report_format, write_document

if TYPE_CHECKING:
    from phonotax.arrays import Progress
    from phonotax.models.base import Model


ModelFile = Annotated[
    str | None, Parameter(name=("--output", "-o"), help="Save the model in this JSON file.")
]

TableFile = Annotated[
    str | None, Parameter(name=("--output", "-o"), help="Save the table: .tsv, .csv or .xlsx.")
]

NoWords = Annotated[bool, Parameter(help="Leave the training words out of the saved model.")]


def is_file(argument: str) -> bool:
    """A table's ending makes a file. So does any other ending or a folder, if the file is there."""
    return names_a_file(argument) or (
        Path(argument).stem != argument and os.access(argument, os.R_OK)
    )


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Output:
    json: Annotated[bool, Parameter(help="Print the whole result as JSON.")] = False
    report: Annotated[
        str | None,
        Parameter(
            help="Write a page (.html), its tables (.docx, .tex) or its plots (.pdf, .svg, .png)."
        ),
    ] = None

    @property
    def is_piped(self) -> bool:
        """TTY_COMPATIBLE=1, Rich's convention, asks for the terminal's view in a pipe."""
        return not (self.json or sys.stdout.isatty() or os.environ.get("TTY_COMPATIBLE") == "1")

    def check(self, *tables: str | None, model: str | None = None) -> None:
        """Before any work: each file to be written is well named, and is not one of the inputs."""
        named = [("report", self.report), ("model", model), *(("table", name) for name in tables)]
        for kind, name in ((kind, name) for kind, name in named if name):
            path = Path(name).expanduser()
            if path.is_dir() or not path.parent.is_dir():
                problem = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
                raise PhonotaxError(f"{name} cannot be written: {problem}.")
            twice = sum(_names(argument, path) for argument in typed.get()[1:]) > 1
            if twice and (path.is_file() or path.suffix):
                raise PhonotaxError(
                    f"{name} is named twice, and would be overwritten. Choose another name."
                )
            check_ending(name, kind)
        if model:
            check_replaceable(model)
        report_format(self.report or "")

    def show(self, shown: Document, table_file: str | None = None) -> None:
        """A readable view on a terminal, and plain TSV in a pipe. A table file replaces both."""
        shown = shown.worded(as_flag)
        if self.report:
            written = write_document(shown, self.report, command_text(typed.get()))
            for path, caption in written.items():
                say(
                    f"Wrote {path}: {caption}" if caption else f"Wrote the report to {self.report}."
                )
        if table_file:
            write_table(table_file, shown.table, shown.sheet or shown.title, shown.source)
            say(f"Wrote {shown.table.height:,} rows to {table_file}.")
        if self.json:
            sys.stdout.write(shown.json())
        elif table_file:
            return
        elif not self.is_piped:
            from phonotax.report.terminal import show

            show(shown)
        else:
            for start in range(0, max(shown.table.height, 1), 100_000):
                text = as_tsv(shown.table.slice(start, 100_000), header=not start)
                sys.stdout.write(text)


PLAIN = Output()


def _names(argument: str, path: Path) -> bool:
    """Whether an argument names a file: by itself, after -o, or after an equals sign."""
    ways = {
        argument,
        argument.removeprefix("-o"),
        argument.partition("=")[2],
        argument.rpartition("=")[2],
    }
    # Unlike pathlib, os.path takes an argument that is too long to be a file's name.
    for way in (os.path.expanduser(way) for way in ways if way and "\0" not in way):  # noqa: PTH111
        both = os.path.exists(way) and path.exists()  # noqa: PTH110
        if path.samefile(way) if both else os.path.realpath(way) == os.path.realpath(path):
            return True
    return False


def save(model: "Model", path: str | Path | None, no_words: bool = False) -> None:
    if path is None:
        return
    model.save(path, words=not no_words)
    words = " It holds training words, with any spellings; --no-words leaves them out."
    say(f"Saved the model to {path}.{words if model.holds_words and not no_words else ''}")


@contextmanager
def working(path: str | None = None, no_words: bool = False) -> Iterator["Progress | None"]:
    """A progress bar on a terminal. After Ctrl-C, the grammar so far is saved under a new name."""
    try:
        with _progress_bar() as progress:
            yield progress
    except Interrupted as stop:
        wanted = Path(path or "grammar.json")
        say("Interrupted.")
        save(stop.model, unused_name(wanted.with_stem(f"{wanted.stem}-partial")), no_words)
        raise


@contextmanager
def _progress_bar() -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=4
    ) as bar:
        task = bar.add_task("Reading", total=None)

        def advance(doing: str, done: int, total: int | None) -> None:
            bar.tasks[0].total = total
            bar.update(task, description=doing, completed=done)

        yield advance
