"""A result's tables and text as a Word or LaTeX document, to copy from into a paper."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from phonotax.errors import printable
from phonotax.report.document import Block, Folded, Heading, Key, Listing, Paragraph, cell_texts
from phonotax.report.latex import latex_document, latex_text

PAPER_FORMATS = {"docx": "Word", "tex": "LaTeX"}
_MOST_ROWS = 2_000
# In inches: a line of a landscape page, a wide letter at 9 points, and a cell's two margins.
_LINE, _LETTER, _MARGINS = 9.5, 0.072, 0.19

PaperBlock = Heading | Paragraph | Listing


def paper_blocks(blocks: Iterable[Block]) -> Iterator[PaperBlock]:
    """All but the pictures, with nothing folded away."""
    for block in blocks:
        match block:
            case Heading() | Paragraph():
                yield block
            case Listing(frame=frame):
                yield replace(block, frame=frame.head(_MOST_ROWS), marked=None)
                if frame.height > _MOST_ROWS:
                    yield Paragraph(f"The first {_MOST_ROWS:,} of {frame.height:,} rows.")
            case Key(title, entries):
                columns = {"name": list(entries), "stands for": list(entries.values())}
                yield Listing(pl.DataFrame(columns), title)
            case Folded():
                yield from paper_blocks([Heading(block.title), *block.blocks()])


def paper_bytes(blocks: Sequence[PaperBlock], ending: str) -> bytes:
    return _word(blocks) if ending == "docx" else _latex(blocks).encode()


@dataclass(frozen=True)
class _Column:
    # The heading comes first.
    cells: list[str]
    numeric: bool
    # In inches: with every line broken that can be, and with none.
    narrowest: float
    widest: float


def _column(values: pl.Series, specification: str | None) -> _Column:
    cells = [printable(each) for each in (values.name, *cell_texts(values, specification))]
    # A feature's minus, at which no line may break as it would at a hyphen.
    cells = [re.sub(r"(?<=[\[,])-", "−", cell) if "[" in cell else cell for cell in cells]
    words = (word for cell in cells for word in re.split(r" |(?<=,)(?!\d)", cell))
    narrowest, widest = (max(map(len, texts)) for texts in (words, cells))
    widths = (min(_MARGINS + _LETTER * letters, _LINE) for letters in (narrowest, widest))
    return _Column(cells, values.dtype.is_numeric(), *widths)


def _parts(table: Listing) -> Iterator[list[tuple[_Column, float]]]:
    """Columns with their widths. Those that do not fit go on in another table, after the first."""
    first, *others = (_column(values, table.formats.get(values.name)) for values in table.frame)
    parts = [[first]]
    for column in others:
        if len(parts[-1]) > 1 and sum(c.narrowest for c in (*parts[-1], column)) > _LINE:
            parts.append([first])
        parts[-1].append(column)
    for part in parts:
        least, most = sum(c.narrowest for c in part), sum(c.widest for c in part)
        given = 1 if most <= max(_LINE, least) else max(_LINE - least, 0) / (most - least)
        yield [(c, c.narrowest + given * (c.widest - c.narrowest)) for c in part]


def _rows(table: Listing, columns: Iterable[_Column]) -> Iterator[Sequence[str] | str]:
    """The headings, then each row's cells. The name of a group and a row's note are plain text."""
    head, *rows = zip(*(column.cells for column in columns), strict=True)
    yield head
    notes = table.notes or [""] * len(rows)
    for group, row, note in zip(table.headings, rows, notes, strict=False):
        yield from filter(None, [printable(group), row, note and f"↑ {printable(note)}"])


def _word(blocks: Sequence[PaperBlock]) -> bytes:
    import docx
    from docx.enum.section import WD_ORIENT
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import OxmlElement
    from docx.shared import Inches, Pt

    paper = docx.Document()
    page, font = paper.sections[0], paper.styles["Normal"].font
    page.orientation = WD_ORIENT.LANDSCAPE
    page.page_width, page.page_height = Inches(11), Inches(8.5)
    page.left_margin = page.right_margin = Inches((11 - _LINE) / 2)
    font.name, font.size = "Times New Roman", Pt(9)
    paper.core_properties.author = paper.core_properties.comments = ""
    for block in blocks:
        if text := printable(block.title if isinstance(block, Listing) else block.text):
            line, heads = paper.add_paragraph(), not isinstance(block, Paragraph)
            line.add_run(text).bold = line.paragraph_format.keep_with_next = heads
        if not isinstance(block, Listing):
            continue
        for part in _parts(block):
            grid = paper.add_table(0, len(part), style="Table Grid")
            grid.autofit = False
            for drawn, (_, width) in zip(grid.columns, part, strict=True):
                drawn.width = Inches(width)
            for number, row in enumerate(_rows(block, (column for column, _ in part))):
                cells = grid.add_row().cells
                if isinstance(row, str):
                    cells[0].merge(cells[-1]).paragraphs[0].add_run(row).italic = True
                    continue
                for cell, text, (column, _) in zip(cells, row, part, strict=True):
                    (line := cell.paragraphs[0]).add_run(text).bold = not number
                    line.alignment = WD_ALIGN_PARAGRAPH.RIGHT if column.numeric else None
            # The headings come again on each page.
            grid.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
            paper.add_paragraph()
    paper.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _latex(blocks: Sequence[PaperBlock]) -> str:
    lines = ["\\small\n"]
    for block in blocks:
        if isinstance(block, Listing):
            lines += (_longtable(block, part) for part in _parts(block))
        else:
            text = latex_text(block.text)
            lines.append(
                f"\\subsection*{{{text}}}\n" if isinstance(block, Heading) else f"{text}\n"
            )
    definitions = (
        f"\\usepackage[letterpaper,landscape,textwidth={_LINE + 0.1}in,vmargin=1in]{{geometry}}\n"
        "\\usepackage{array,longtable}\n\\setlength{\\LTleft}{0pt}\n"
    )
    return latex_document("\n".join(lines), definitions)


def _longtable(table: Listing, part: list[tuple[_Column, float]]) -> str:
    def line(row: Sequence[str] | str) -> str:
        if isinstance(row, str):
            whole = f"p{{{sum(width for _, width in part) - _MARGINS:.2f}in}}"
            return f"\\multicolumn{{{len(part)}}}{{{whole}}}{{\\emph{{{latex_text(row)}}}}} \\\\*"
        cells = (re.sub(r",(?=[^\d ])", r",\\allowbreak{}", latex_text(cell)) for cell in row)
        return " & ".join(f"{{{cell}}}" for cell in cells) + " \\\\"

    columns = "".join(
        f">{{\\ragged{'left' if column.numeric else 'right'}\\arraybackslash}}"
        f"p{{{width - _MARGINS:.2f}in}}"
        for column, width in part
    )
    head, *rows = map(line, _rows(table, (column for column, _ in part)))
    top = f"\\hline\n{head} \\hline"
    title = f"\\multicolumn{{{len(part)}}}{{l}}{{\\bfseries {latex_text(table.title)}}} \\\\\n"
    heads = f"{title * bool(table.title)}{top} \\endfirsthead\n{top} \\endhead"
    return "\n".join(
        [f"\\begin{{longtable}}{{{columns}}}", heads, *rows, "\\hline\n\\end{longtable}\n"]
    )
