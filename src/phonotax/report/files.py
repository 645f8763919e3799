"""A result as files for a reader: one page, or its tables or plots for print."""

from pathlib import Path

from phonotax.errors import PhonotaxError
from phonotax.formats.writing import Destination, write_file
from phonotax.report.document import Document, Heading, Listing, Plot
from phonotax.report.papers import PAPER_FORMATS, paper_blocks, paper_bytes

PLOT_FORMATS = ("pdf", "svg", "png")


def report_format(path: Destination) -> str:
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in ("", "html", "htm", *PAPER_FORMATS, *PLOT_FORMATS):
        raise PhonotaxError(
            f"{path} is no name for a report. End it in .html, for its tables in .docx or .tex, "
            "or for its plots in .pdf, .svg or .png."
        )
    return "html" if ending in ("", "htm") else ending


def write_document(shown: Document, path: Destination, command: str) -> dict[Path, str]:
    """The files written, with each plot's caption. The second plot of f.pdf is f-plot2.pdf."""
    if (ending := report_format(path)) == "html":
        from phonotax.report.html import report_page

        return {write_file(path, report_page(shown, command)): ""}
    if ending in PAPER_FORMATS:
        blocks = list(paper_blocks([Heading(shown.title), *shown.blocks()]))
        if not any(isinstance(block, Listing) for block in blocks):
            raise PhonotaxError(f"This result has no table for {path}. End the name in .html.")
        return {write_file(path, paper_bytes(blocks, ending)): ""}
    from phonotax.report.plots import printed

    plots, first = [block for block in shown.blocks() if isinstance(block, Plot)], Path(path)
    if not plots:
        raise PhonotaxError(f"This result has no plot to write to {path}. End the name in .html.")
    names = [first, *(first.with_stem(f"{first.stem}-plot{n + 1}") for n in range(1, len(plots)))]
    return {
        write_file(name, printed(plot.figure, ending)): plot.caption
        for name, plot in zip(names, plots, strict=True)
    }
