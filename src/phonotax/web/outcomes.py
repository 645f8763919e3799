"""What the page keeps of a call's result: its HTML, and what its downloads are made from."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import polars as pl
from markupsafe import escape

from phonotax.arrays import Progress
from phonotax.errors import Message, PhonotaxError, PhonotaxWarning, worded
from phonotax.formats.model_files import model_text
from phonotax.formats.sources import Upload
from phonotax.formats.writing import as_excel, as_tsv
from phonotax.models.base import Model
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.phonology.patterns import gloss
from phonotax.phonology.table import Table
from phonotax.report.document import Block, Document, Drawn, Heading, Listing, Paragraph, Plot
from phonotax.report.editing import constraints_text
from phonotax.report.files import PLOT_FORMATS
from phonotax.report.html import fragment, report_page
from phonotax.report.papers import PAPER_FORMATS, PaperBlock, paper_blocks, paper_bytes
from phonotax.report.views import document
from phonotax.web.calls import Call

_TABLEAUX_IN_LATEX = 1_000


@dataclass(frozen=True)
class Outcome:
    """Plain data, since it passes between processes. With an `error`, there is no result."""

    error: str = ""
    remarks: list[str] = field(default_factory=list)
    # The options that the error and the remarks name.
    options: frozenset[str] = frozenset()
    title: str = ""
    html: str = ""
    # By sheet name. The first is the table that the command writes.
    tables: dict[str, pl.DataFrame] = field(default_factory=dict)
    # The user's rows in the first, if they came from a workbook.
    source: Table | None = None
    latex: str = ""
    paper: Sequence[PaperBlock] = ()

    plots: list[Plot] = field(default_factory=list)
    model: Upload | None = None
    holds_words: bool = False
    # The model's file without those words, if it can do without them, and what it then loses.
    wordless: bytes = b""
    wordless_loss: str = ""

    # A grammar's constraints as the lines of a file, and their patterns.
    constraints: str = ""
    patterns: list[str] = field(default_factory=list)

    @property
    def table(self) -> pl.DataFrame:
        return next(iter(self.tables.values()))

    @property
    def downloads(self) -> dict[str, str]:
        """What it can be downloaded as, by the ending of the file's name."""
        own = {"json": "Model"} if self.model else {"tex": "LaTeX"} if self.latex else {}
        return (
            own
            | (PAPER_FORMATS if self.paper else {})
            | {"html": "Report", "xlsx": "Excel", "tsv": "TSV"}
        )

    def has_file(self, ending: str) -> bool:
        wordless = ["no-words.json"] * bool(self.wordless)
        return not self.error and ending in (*self.downloads, *self.plot_downloads, *wordless)

    @property
    def plot_downloads(self) -> dict[str, tuple[int, str]]:
        """Each plot's number from 0 and each format, by the ending of the file's name."""
        pairs = product(range(len(self.plots)), PLOT_FORMATS)
        return {f"plot{number + 1}.{kind}": (number, kind) for number, kind in pairs}

    def download(self, ending: str, command: str) -> bytes:
        if ending in self.plot_downloads:
            from phonotax.report.plots import printed

            number, kind = self.plot_downloads[ending]
            return printed(self.plots[number].figure, kind)
        if self.paper and ending in PAPER_FORMATS:
            return paper_bytes(self.paper, ending)
        if ending == "no-words.json":
            return self.wordless
        if ending == "xlsx":
            return as_excel(self.tables, self.source)
        if ending == "tsv":
            return as_tsv(self.table).encode()
        if ending == "html":
            blocks: list[Block] = [Paragraph(each, caution=True) for each in self.remarks]
            blocks.append(Drawn(terminal=str, html=lambda: self.html))
            shown = Document(self.title, lambda: blocks, self.table, dict)
            return report_page(shown, command).encode()
        return self.model.content if self.model else self.latex.encode()


def outcome_of(call: Call, progress: Progress | None = None) -> Outcome:
    """Warnings are caught for the whole process, so only one thread at a time may be here."""
    told: list[Message] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", PhonotaxWarning)
        try:
            outcome = _presented(call.run(progress), call)
        except PhonotaxError as error:
            outcome, told = Outcome(error=worded(error.message, call.wording)), [error.message]
        except MemoryError:
            outcome = Outcome(error="This needs more memory than there is. Use fewer words.")
    notes = [each.message.message for each in caught if isinstance(each.message, PhonotaxWarning)]
    remarks = dict.fromkeys(worded(note, call.wording) for note in notes)
    return replace(
        outcome,
        remarks=[each for each in remarks if escape(each) not in outcome.html],
        options=frozenset(option.name for each in (*told, *notes) for option in each.options),
    )


def _presented(result: Any, call: Call) -> Outcome:
    shown = (result if isinstance(result, Document) else document(result)).worded(call.wording)
    blocks = shown.blocks()
    html = str(fragment(replace(shown, blocks=lambda: blocks)))
    plots = [replace(each) for each in blocks if isinstance(each, Plot)]  # without their figures
    source = shown.source if shown.source and shown.source.cells else None
    outcome = Outcome(
        title=shown.title,
        html=html,
        tables=_sheets(shown, blocks),
        source=source,
        plots=plots,
        paper=list(paper_blocks([Heading(shown.title), *blocks])),
    )
    if call.verb == "tableau":
        return _with_tableaux(outcome, result)
    if call.verb == "ratings":
        outcome.tables["Every item"], result = result.items, result.model
    return _with_model(outcome, result, call) if isinstance(result, Model) else outcome


def _sheets(shown: Document, blocks: Sequence[Block]) -> dict[str, pl.DataFrame]:
    sheets = {shown.sheet or shown.title: shown.table}
    for number, block in enumerate(blocks):
        if isinstance(block, Listing) and not block.frame.equals(shown.table):
            name = block.title or "Table"
            sheets[f"{name} {number}" if name in sheets else name] = block.frame
    return sheets


def _with_tableaux(outcome: Outcome, result: Any) -> Outcome:
    """Its view cuts long tables short, so the sheets are the whole ones. Its LaTeX is its own."""
    from phonotax.analysis.tableaux.results import TABLES, SideBySide
    from phonotax.report.tableaux.latex import as_latex

    several = isinstance(result, SideBySide)
    analyses = list(result.theories.values()) if several else [result]
    tables = {next(iter(outcome.tables)): outcome.table} | {
        f"{each.theory} {name}" if several else name: table
        for each in analyses
        for name in TABLES
        if (table := getattr(each, name)) is not None
    }
    printable = any(a.grammar and len(a.tableaux) <= _TABLEAUX_IN_LATEX for a in analyses)
    return replace(outcome, tables=tables, paper=(), latex=as_latex(result) if printable else "")


def _with_model(outcome: Outcome, model: Model, call: Call) -> Outcome:
    name = call.output or (call.files[0].name if call.files else f"{call.keywords['source']}.json")
    if predictions := getattr(model, "predictions", None):
        outcome.tables["Every word"] = predictions.table
    patterns = outcome.table.get_column("pattern", default=pl.Series()).drop_nulls()
    # Strata come with the comparative grammar that tells them apart.
    preferences = getattr(getattr(model, "grammar", model), "preferences", ())
    if model.holds_words:
        with suppress(PhonotaxError), warnings.catch_warnings(record=True) as caught:
            wordless = model_text(model._saved(words=False)).encode()
            loss = " ".join(str(each.message) for each in caught)
            outcome = replace(outcome, wordless=wordless, wordless_loss=loss)
    return replace(
        outcome,
        model=Upload(name, model_text(model._saved()).encode()),
        holds_words=model.holds_words,
        constraints=constraints_text(model),
        patterns=[
            *patterns,
            *(map(gloss.shown, model.patterns) if isinstance(model, MaxentGrammar) else ()),
            *(gloss.shown(c.pattern) for c in preferences if c.pattern),
        ],
    )
