"""A grid as a table: where it begins, and whether its first row is a header or a word."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from phonotax.errors import PhonotaxError, counted, quoted, remark
from phonotax.formats.grids import Grid, is_sentence
from phonotax.phonology.composition import ipa_features
from phonotax.phonology.conventions import is_segment
from phonotax.phonology.table import Fault, Table, heading_key

_TITLE_ROWS = 30
# Short symbols between spaces; or slashes around a word, or letters peculiar to the IPA.
_SPACED = r"^[^\s\d]\S{0,2}(\s+\S{1,4})+$"
_TRANSCRIBED = rf"{_SPACED}|^/[^A-Z]+/$|[ɐ-ʯːˈˌ˥-˩\u0361]"


def tabled(grid: Grid, usual: set[str], asked: set[str]) -> Table:
    """A header is known by the `usual` headings, or by those that the caller has `asked` for."""
    top, headings = grid.top(200), usual | asked
    first, named = _first_row(top, headings)
    keys = set(map(heading_key, top[first]))
    if named and (len(keys) == 1 < len(top[first]) or headings.isdisjoint(keys)):
        named = not are_numbered(asked) and not _is_like_the_rest(grid.cells[first:])
    if first:
        skipped = f"{counted(first, grid.unit)} above the table"
        remark(f"passed over {skipped}, from {quoted(' '.join(top[0]).strip())}.", place=grid.name)
    header = top[first] if named else []
    body, lines = grid.cells[first + named :].fill_null(""), grid.lines[first + named :]
    if len(header) > 1:  # Files that were joined end to end repeat their header.
        differs = pl.any_horizontal(pl.nth(n) != name for n, name in enumerate(header))
        kept = body.select(differs).to_series()
        body, lines = body.filter(kept), lines[kept.to_numpy()]
    if not len(body):
        raise PhonotaxError(f"{grid.name} has a header but no rows.")
    columns: dict[str, pl.Series] = {}
    overfull: dict[int, Fault] = {}
    cells = {}
    for number, column in enumerate(body, start=1):
        name, filled = "".join(header[number - 1 : number]), (column != "").arg_true()
        if name in columns:
            raise PhonotaxError(
                f"two columns are named {quoted(name)}. Rename one.", place=grid.place(first)
            )
        if named and number > len(header):
            for row in set(filled) - overfull.keys():
                why = (
                    f"{quoted(column[row])} is in column {number}, but the header names only "
                    f"{len(header)}. Remove the extra separator, or quote the cell"
                )
                overfull[row] = Fault(int(lines[row]), None, why)
        elif name or len(filled):
            columns[name or f"column_{number}"] = column
            if grid.typed:
                cells[name or f"column_{number}"] = grid.typed[number - 1]
    table = Table(pl.DataFrame(columns), grid.name, lines, grid.unit, grid.separator == ";")
    table = replace(table, cells=cells, overfull=tuple(sorted(overfull.values())))
    if not named:
        return _with_form_named(replace(table, has_header=False), asked)
    numeric = any(is_numeric(column) for column in table.frame)
    return replace(
        table, doubtful_header=not numeric and headings.isdisjoint(map(heading_key, header))
    )


def is_numeric(column: pl.Series) -> bool:
    return 2 * column.head(1_000).cast(pl.Float64, strict=False).count() >= min(len(column), 1_000)


def _with_form_named(table: Table, asked: set[str]) -> Table:
    """With no header, the transcriptions are the column that looks far the most like them."""
    wordy = [column.name for column in table.frame if not is_numeric(column)]
    shares = sorted((share_transcribed(table.frame[name]), name) for name in wordy)
    clear = len(shares) == 1 or (len(shares) > 1 and shares[-1][0] > 1.2 * shares[-2][0] + 0.1)
    if table.frame.width > 1:
        remark(f"{table.name} has no header, so its columns are known by number, as column_1.")
    if not clear or (found := shares[-1][1]) in asked:
        return table
    cells = {"form" if name == found else name: each for name, each in table.cells.items()}
    return replace(table, frame=table.frame.rename({found: "form"}), cells=cells)


def _is_like_the_rest(cells: pl.DataFrame) -> bool:
    """Whether a first row with no known heading is shown to be data by the rows below it."""
    first, rest = [cell or "" for cell in cells.row(0)], cells[1:].fill_null("")
    rest = rest.filter(pl.any_horizontal(pl.nth(n) != cell for n, cell in enumerate(first)))
    columns = [(cell, below) for cell, below in zip(first, rest, strict=True) if cell]
    if not len(rest) or any(is_numeric(below) for _, below in columns):
        return False
    twice = [cell.casefold() for cell, _ in columns]

    def is_word(cell: str, below: pl.Series) -> bool:
        if share_transcribed(below) <= 0.5:
            return len(set(twice)) == 1 < len(twice) or bool(
                (below == cell).sum() >= max(2, len(below) / 50)
            )
        piece = below.str.contains(rf"(^| ){pl.escape_regex(cell)}( |$)").any()
        sound = is_segment(cell) and "complex" not in (ipa_features(cell) or {})
        sound |= cell.islower() and not set("æðøœçħŋθβχ").isdisjoint(cell)
        spaced = share_transcribed(below, _SPACED) > 0.5
        return sound or (piece and spaced) or twice.count(cell.casefold()) > 1

    return any(is_word(*column) for column in columns)


def _first_row(rows: list[list[str]], headings: set[str]) -> tuple[int, bool]:
    """Where the table begins, below any title, and whether that row names the columns."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    top = rows[:_TITLE_ROWS]
    for number, row in enumerate(top):
        keys = set(map(heading_key, row))
        # At the very top, a wide table may have years or participants' numbers among its headings.
        names = [cell for cell in row if number or len(row) < 3 or not cell.isdigit()]
        if headings.isdisjoint(keys) or len(keys) == 1 < usual or _is_data(names):
            continue
        # Far down a list, "item" is a word: only titles, and no two rows of data, top a header.
        above = [each for each in top[:number] if not each[0].startswith("#")]
        data = sum(sum(map(bool, each)) >= usual and _is_data(each) for each in above)
        titled = data < 2 if usual > 1 else all(is_sentence(" ".join(each)) for each in above)
        if titled and filled[number] >= usual - (usual > 2):
            return number, True
    first = next(number for number, count in enumerate(filled) if count >= min(usual, 2))
    while usual == 1 and first + 1 < len(top) and _is_title("".join(top[first])):
        first += 1
    return first, usual > 1 and not _is_data(rows[first])


def _is_title(text: str) -> bool:
    """A comment, or words of which the first is capitalised, as no transcription is."""
    return is_sentence(text) and re.match(r"#|//|[A-Z][a-z]", text) is not None


def _is_data(row: Sequence[str]) -> bool:
    """Whether a row has a number or a transcription, which no header does."""
    return any(re.search(rf"{_TRANSCRIBED}|^-?\d[\d.,]*$", cell) for cell in row)


def are_numbered(headings: set[str]) -> bool:
    """To ask for a column by its number says that there is no header."""
    return any(re.fullmatch(r"column_\d+", name) for name in headings)


def share_transcribed(cells: pl.Series, sign: str = "") -> float:
    if cells.dtype != pl.String or not len(cells):
        return 0
    some = cells.gather_every(len(cells) // 1_000 + 1).fill_null("")
    return float(some.str.contains(sign or _TRANSCRIBED).sum() / len(some))
