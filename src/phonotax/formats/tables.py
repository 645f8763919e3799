"""Tables with named columns, from files, data frames and lists."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

import polars as pl

from phonotax.errors import Option, PhonotaxError, Place, counted, listing, quoted, remark
from phonotax.formats import aligners, cldf, cmudict, lexique, toolbox
from phonotax.formats.grids import Grid, is_sentence, read_grid
from phonotax.formats.sources import FILE_TYPES, File, Upload, read_file
from phonotax.formats.workbooks import is_workbook
from phonotax.phonology.composition import ipa_features
from phonotax.phonology.conventions import is_segment
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.notations import to_ipa
from phonotax.phonology.table import Fault, Table, heading_key


class AnyFrame(Protocol):
    """A data frame of Polars, pandas or any library that Narwhals knows."""

    @property
    def columns(self) -> Any: ...


# A path, a bundled name, a data frame, a dict of columns or a list of words.
TableSource = File | Table | AnyFrame | Mapping[str, Any] | Iterable[str | None]
LexiconSource = TableSource | Lexicon


# Names of a column of transcriptions, the surest first.
_FORM_NAMES = (
    ("form",),
    (
        *("transcription", "ipa", "pronunciation", "pron", "phonemes", "phones", "phon"),
        *("segments", "arpabet", "sampa", "phonetic", "phonemic", "phonology", "forms"),
    ),
    (
        *("word", "words", "nonword", "nonwords", "nonce", "pseudoword", "stimulus", "stimuli"),
        *("item", "items", "stem", "spelling"),
    ),
)
_HEADINGS = {name for names in _FORM_NAMES for name in names}
_TITLE_ROWS = 30
# The formats that are no tables. Each reader gives None for text of another format.
_READERS = (toolbox.read, cmudict.read, aligners.read)


def read_table(
    source: TableSource,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    headings: Iterable[str | None] = (),
    overfull: bool = False,
) -> Table:
    """A file's cells all stay text. `headings` are names that help to find the header row.

    A row with more cells than the header is refused, unless the caller sees to the `overfull`.
    """
    if isinstance(source, Table):
        return source
    if isinstance(source, FILE_TYPES):
        named = {heading_key(name) for name in headings if name}
        table = _of_file(read_file(source, "lexicons"), encoding, sheet, named)
    else:
        table = _in_memory(source)
    for fault in () if overfull else table.overfull:
        raise PhonotaxError(f"{fault}.", place=Place(table.name, table.unit, fault.line))
    return lexique.recognised(cldf.recognised(table))


def _of_file(file: Upload, encoding: str | None, sheet: str | None, named: set[str]) -> Table:
    if not is_workbook(file):
        text = file.text(encoding)
        for read in _READERS:
            # A caller that asks for a column by its number takes the file for a plain table.
            if not _are_numbered(named) and (entries := read(file.name, text)):
                return entries
    return _tabled(_joined(read_grid(file, encoding, sheet)), named)


def _joined(grid: Grid) -> Grid:
    """A list whose segments are parted by tabs or commas has a cell for each."""
    cells = [cell for row in grid.top(50) for cell in row if cell]
    if grid.cells.width < 3 or 10 * sum(map(is_segment, cells)) < 9 * len(cells):
        return grid
    words = grid.cells.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True))
    return Grid.of_cells(grid.name, words, grid.lines.tolist(), grid.unit)


def _are_numbered(headings: set[str]) -> bool:
    return any(re.fullmatch(r"column_\d+", name) for name in headings)


def transcriptions(
    table: Table, column: str, notation: str | None, known: Collection[str] = ()
) -> pl.Series:
    """A column's words in the IPA, unless they are in the `known` symbols of a chart or a model."""
    texts, own = table.text(column), table.form
    if not own or own.name != column:
        return to_ipa(texts, notation)
    if own.notation and notation not in (None, own.notation):
        remark(
            f"{quoted(column)} seems to be in another notation. To read it so, give ",
            Option("notation", own.notation),
            ".",
            place=table.name,
        )
    elif own.notation and not notation and all(map(is_segment, known)):
        notation = own.notation
        remark(f"read {quoted(column)} as the codes of {notation.title()}.", place=table.name)
    return to_ipa(texts.str.replace_all(own.asides, " ") if own.asides else texts, notation)


def form_column(table: Table, form: str | None = None) -> str:
    """The column of transcriptions: the one named, or `form`, or the only candidate."""
    if form is not None:
        return table.column(form)
    if table.form and table.form.name in table.frame.columns:
        return table.form.name
    columns = table.frame.columns
    # phonotax's own output has each word again, as it was read.
    own = [c for c in columns if not c.startswith("read_as")]
    sure, likely, possible = ([c for c in columns if heading_key(c) in n] for n in _FORM_NAMES)
    found = sure or likely or [c for c in own if _looks_transcribed(table, c)] or possible
    if len(found) != 1 and "read_as" in columns:
        return "read_as"
    if (
        sure
        and likely
        and not _looks_transcribed(table, sure[0])
        and _looks_transcribed(table, likely[0])
    ):
        remark(
            f"read the column {quoted(sure[0])}. To read {quoted(likely[0])}, give ",
            Option("form"),
            ".",
            place=table.name,
        )
    if table.doubtful_header and len(found) == 1 and _could_be_word(table, found[0]):
        raise PhonotaxError(
            f"{quoted(found[0])}, at the top, could be a word or a heading. If it is a heading, "
            "give ",
            Option("form", found[0]),
            ". If the file has no header, give ",
            Option("form", f"column_{columns.index(found[0]) + 1}"),
            ".",
            place=table.name,
        )
    if len(found or columns) == 1:
        return (found or columns)[0]
    raise PhonotaxError(
        f'{table.name} has no column "form". Say which of {listing(found or columns, 20)} holds '
        "the transcriptions, with ",
        Option("form"),
        ".",
    )


def _could_be_word(table: Table, heading: str) -> bool:
    cells = table.frame[heading]
    usual = all(cells.str.contains(character, literal=True).any() for character in heading)
    return usual or (heading.isalpha() and heading.islower())


def _looks_transcribed(table: Table, column: str) -> bool:
    return _share_transcribed(table.frame[column]) > 0.5


def _share_transcribed(cells: pl.Series, sign: str = "") -> float:
    if cells.dtype != pl.String or not len(cells):
        return 0
    some = cells.gather_every(len(cells) // 1_000 + 1).fill_null("")
    return float(some.str.contains(sign or _TRANSCRIBED).sum() / len(some))


# Short symbols between spaces; or slashes around a word, or letters peculiar to the IPA.
_SPACED = r"^[^\s\d]\S{0,2}(\s+\S{1,4})+$"
_TRANSCRIBED = rf"{_SPACED}|^(\S+\s+)+\S(\s+\S)+$|^/.+/$|[ɐ-ʯːˈˌ˥-˩\u0361]"


def _in_memory(source: Any) -> Table:
    if hasattr(source, "columns"):
        return Table(_polars(source), "the data frame")
    if isinstance(source, Mapping):
        return Table(pl.DataFrame(dict(source), strict=False), "the columns")
    if not isinstance(source, Iterable):
        raise PhonotaxError(f"Expected a path, a data frame or a list of words, not {source!r}.")
    # A pandas series has NaN for an empty cell.
    words = [
        "" if word is None or (isinstance(word, float) and word != word) else word
        for word in source
    ]
    for number, word in enumerate(words, start=1):
        if not isinstance(word, str) or re.search("[\ud800-\udfff]", word):
            raise PhonotaxError(
                f"Word {number}, {word!r}, is not text. Give each word as a string."
            )
    return Table(pl.DataFrame({"form": words}, schema={"form": pl.String}), "the list", unit="word")


def _polars(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.lazy().collect()
    import narwhals

    index = getattr(frame, "index", None)
    if index is not None and (any(index.names) or index.dtype.kind not in "iu"):
        frame = frame.reset_index(drop=set(index.names) <= set(frame.columns))

    # Column by column, since converting a whole pandas frame needs PyArrow.
    columns = {}
    for column in narwhals.from_native(frame, eager_only=True).iter_columns():
        cells = zip(column.to_list(), column.is_null().to_list(), strict=True)
        columns[str(column.name)] = [None if missing else cell for cell, missing in cells]
    return pl.DataFrame(columns, strict=False)


def _tabled(grid: Grid, asked: set[str]) -> Table:
    top, headings = grid.top(200), _HEADINGS | asked
    first, named = _first_row(top, headings)
    keys = set(map(heading_key, top[first]))
    if named and (len(keys) == 1 < len(top[first]) or headings.isdisjoint(keys)):
        named = not _are_numbered(asked) and not _is_like_the_rest(grid.cells[first:])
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
        return _with_form_named(table, asked)
    numeric = any(_is_numeric(column) for column in table.frame)
    return replace(
        table, doubtful_header=not numeric and headings.isdisjoint(map(heading_key, header))
    )


def _is_numeric(column: pl.Series) -> bool:
    return 2 * column.head(1_000).cast(pl.Float64, strict=False).count() >= min(len(column), 1_000)


def _with_form_named(table: Table, asked: set[str]) -> Table:
    """With no header, the transcriptions are the column that looks far the most like them."""
    wordy = [column.name for column in table.frame if not _is_numeric(column)]
    shares = sorted((_share_transcribed(table.frame[name]), name) for name in wordy)
    clear = len(shares) == 1 or (len(shares) > 1 and shares[-1][0] > 1.2 * shares[-2][0] + 0.1)
    if table.frame.width > 1:
        numbers = [name for name in table.frame.columns if name not in wordy]
        advice = (
            (" To weight words by their numbers, give ", Option("weight", numbers[0]), ".")
            if numbers
            else ()
        )
        remark(f"{table.name} has no header, so its columns are known by number.", *advice)
    if not clear or (found := shares[-1][1]) in asked:
        return table
    cells = {"form" if name == found else name: each for name, each in table.cells.items()}
    return replace(table, frame=table.frame.rename({found: "form"}), cells=cells)


def _is_like_the_rest(cells: pl.DataFrame) -> bool:
    """Whether a first row with no known heading is shown to be data by the rows below it."""
    first, rest = [cell or "" for cell in cells.row(0)], cells[1:].fill_null("")
    rest = rest.filter(pl.any_horizontal(pl.nth(n) != cell for n, cell in enumerate(first)))
    columns = [(cell, below) for cell, below in zip(first, rest, strict=True) if cell]
    if not len(rest) or any(_is_numeric(below) for _, below in columns):
        return False
    twice = [cell.casefold() for cell, _ in columns]

    def is_word(cell: str, below: pl.Series) -> bool:
        if _share_transcribed(below) <= 0.5:
            return len(set(twice)) == 1 < len(twice) or bool(
                (below == cell).sum() >= max(2, len(below) / 50)
            )
        piece = below.str.contains(rf"(^| ){pl.escape_regex(cell)}( |$)").any()
        sound = is_segment(cell) and "complex" not in (ipa_features(cell) or {})
        sound |= cell.islower() and not set("æðøœçħŋθβχ").isdisjoint(cell)
        spaced = _share_transcribed(below, _SPACED) > 0.5
        return sound or (piece and spaced) or twice.count(cell.casefold()) > 1

    return any(is_word(*column) for column in columns)


def _first_row(rows: list[list[str]], headings: set[str]) -> tuple[int, bool]:
    """Where the table begins, below any title, and whether that row names the columns."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    top = rows[:_TITLE_ROWS]
    for number, row in enumerate(top):
        keys = set(map(heading_key, row))
        if headings.isdisjoint(keys) or len(keys) == 1 < usual or _is_data(row):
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
