"""A result's tables as a Word or LaTeX document, from which they can be copied into a paper."""

import io
from collections.abc import Iterator, Sequence

from phonotax.errors import printable
from phonotax.report.document import Listing, cell_texts
from phonotax.report.latex import latex_text, preamble

PAPER_FORMATS = {"docx": "Word", "tex": "LaTeX"}
_WRAPPED = 18  # a column of text wraps if a cell has more characters than this


def paper_bytes(tables: Sequence[Listing], ending: str) -> bytes:
    return _word(tables) if ending == "docx" else _latex(tables).encode()


def _rows(table: Listing) -> Iterator[list[str] | str]:
    """The cells of each row, after the heading of any group that begins there."""
    columns = [cell_texts(column, table.formats.get(column.name)) for column in table.frame]
    for heading, row in zip(table.headings, zip(*columns, strict=True), strict=True):
        yield from [heading] if heading else ()
        yield list(map(printable, row))


def _shares(table: Listing) -> list[float]:
    """Each column's share of the width. Long text gets more, but not in proportion."""
    sizes = []
    for column in table.frame:
        cells = [*cell_texts(column, table.formats.get(column.name)), *column.name.split()]
        longest = max(map(len, cells), default=0)
        sizes.append(2.0 + (longest if longest <= _WRAPPED else (_WRAPPED * longest) ** 0.5))
    return [size / sum(sizes) for size in sizes]


def _word(tables: Sequence[Listing]) -> bytes:
    import docx
    from docx.enum.section import WD_ORIENT
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Inches, Pt

    paper = docx.Document()
    page, font = paper.sections[0], paper.styles["Normal"].font
    page.orientation, page.page_width, page.page_height = (
        WD_ORIENT.LANDSCAPE,
        Inches(11),
        Inches(8.5),
    )
    page.left_margin = page.right_margin = Inches(1)
    font.name, font.size = "Times New Roman", Pt(10)
    paper.core_properties.author = paper.core_properties.comments = ""
    for table in tables:
        paper.add_paragraph().add_run(printable(table.title)).bold = True
        grid = paper.add_table(0, table.frame.width, style="Table Grid")
        grid.autofit = False
        for column, share in zip(grid.columns, _shares(table), strict=True):
            column.width = Inches(9 * share)
        for number, row in enumerate([table.frame.columns, *_rows(table)]):
            cells = grid.add_row().cells
            if isinstance(row, str):
                cells[0].merge(cells[-1]).paragraphs[0].add_run(row).italic = True
                continue
            for cell, text, values in zip(cells, row, table.frame, strict=True):
                cell.paragraphs[0].add_run(printable(text)).bold = not number
                if values.dtype.is_numeric():
                    cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT
        paper.add_paragraph()
    paper.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _latex(tables: Sequence[Listing]) -> str:
    body = "\n".join(line for table in tables for line in _longtable(table))
    return (
        "\\documentclass{article}\n\\usepackage[landscape,margin=2cm]{geometry}\n"
        f"\\usepackage{{array,longtable}}\n{preamble(body)}"
        f"\\begin{{document}}\n\\small\n\n{body}\n\\end{{document}}\n"
    )


def _longtable(table: Listing) -> Iterator[str]:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(f"{{{latex_text(cell)}}}" for cell in cells) + " \\\\"

    columns = "".join(
        f">{{\\ragged{'left' if column.dtype.is_numeric() else 'right'}\\arraybackslash}}"
        f"p{{\\dimexpr{share:.3f}\\linewidth-2\\tabcolsep}}"
        for column, share in zip(table.frame, _shares(table), strict=True)
    )
    yield f"\\begin{{longtable}}{{{columns}}}"
    head = f"\\hline\n{line(table.frame.columns)} \\hline"
    yield f"\\caption{{{latex_text(table.title)}}} \\\\\n{head} \\endfirsthead\n{head} \\endhead"
    for row in _rows(table):
        if isinstance(row, str):
            yield f"\\multicolumn{{{table.frame.width}}}{{l}}{{\\emph{{{latex_text(row)}}}}} \\\\*"
        else:
            yield line(row)
    yield "\\hline\n\\end{longtable}\n"
