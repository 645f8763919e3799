"""Tables with named columns, from files, data frames and lists."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

import polars as pl

from phonotax.errors import Option, PhonotaxError, Place, counted, listing, quoted, remark
from phonotax.formats import cmudict
from phonotax.formats.grids import Grid, is_sentence, is_workbook, read_grid
from phonotax.formats.sources import FILE_TYPES, File, read_file
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.table import Table, heading_key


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


def read_table(
    source: TableSource,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    headings: Iterable[str | None] = (),
) -> Table:
    """A file's cells all stay text. `headings` are names that help to find the header row."""
    if isinstance(source, Table):
        return source
    if not isinstance(source, FILE_TYPES):
        return _in_memory(source)
    file = read_file(source, "lexicons")
    if not is_workbook(file) and (entries := cmudict.read(file.name, file.text(encoding))):
        return entries
    grid = read_grid(file, encoding, sheet)
    return _tabled(grid, _HEADINGS | {heading_key(name) for name in headings if name})


def form_column(table: Table, form: str | None = None) -> str:
    """The column of transcriptions: the one named, or `form`, or the only candidate."""
    if form is not None:
        return table.column(form)
    columns = table.frame.columns
    sure, likely, possible = ([c for c in columns if heading_key(c) in n] for n in _FORM_NAMES)
    found = sure or likely or [c for c in columns if _looks_transcribed(table, c)] or possible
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
    if table.doubtful_header and len(found) == 1 and re.fullmatch("[a-z]+", found[0]):
        raise PhonotaxError(
            f"{quoted(found[0])}, at the top, could be a word or a heading. If it is a heading, "
            "give ",
            Option("form", found[0]),
            '. If not, put "form" above it.',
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


def _looks_transcribed(table: Table, column: str) -> bool:
    """Whether most cells are short symbols between spaces, or have letters peculiar to the IPA."""
    if table.frame[column].dtype != pl.String:
        return False
    cells = table.frame[column].head(1_000).fill_null("")
    return 2 * cells.str.contains(_TRANSCRIBED).sum() > len(cells)


_TRANSCRIBED = r"^[^\s\d]\S{0,2}(\s+\S{1,4})+$|[ɐ-ʯːˈ]"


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


def _tabled(grid: Grid, headings: set[str]) -> Table:
    top = grid.top(200)
    first, named = _first_row(top, headings)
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
    for number, column in enumerate(body, start=1):
        name, filled = "".join(header[number - 1 : number]), (column != "").arg_true()
        if named and number > len(header) and len(filled):
            raise PhonotaxError(
                f"{quoted(column[filled[0]])} is in "
                f"column {number}, but the header names only {len(header)}. "
                "Remove the extra separator, or quote the cell.",
                place=Place(grid.name, grid.unit, int(lines[filled[0]])),
            )
        if name in columns:
            raise PhonotaxError(
                f"two columns are named {quoted(name)}. Rename one.", place=grid.place(first)
            )
        if name or len(filled):
            columns[name or f"column_{number}"] = column
    table = Table(pl.DataFrame(columns), grid.name, lines, grid.unit, grid.separator == ";")
    if not named:
        return _with_form_named(table)
    numeric = any(_is_numeric(column) for column in table.frame)
    return replace(
        table, doubtful_header=not numeric and headings.isdisjoint(map(heading_key, header))
    )


def _is_numeric(column: pl.Series) -> bool:
    return 2 * column.head(1_000).cast(pl.Float64, strict=False).count() >= min(len(column), 1_000)


def _with_form_named(table: Table) -> Table:
    """With no header, as the Java learners take it: a word, then perhaps a count or a label."""
    wordy = [column.name for column in table.frame if not _is_numeric(column)]
    found = wordy if len(wordy) == 1 else [c for c in wordy if _looks_transcribed(table, c)]
    if table.frame.width > 1:
        numbers = [name for name in table.frame.columns if name not in wordy]
        advice = (
            (" To weight words by their numbers, give ", Option("weight", numbers[0]), ".")
            if numbers
            else ()
        )
        remark(f"{table.name} has no header, so its columns are known by number.", *advice)
    return (
        replace(table, frame=table.frame.rename({found[0]: "form"})) if len(found) == 1 else table
    )


def _first_row(rows: list[list[str]], headings: set[str]) -> tuple[int, bool]:
    """Where the table begins, below any title, and whether that row names the columns."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    top = rows[:_TITLE_ROWS]
    for number, row in enumerate(top):
        named = any(heading_key(cell) in headings for cell in row)
        # In a plain list, "item" far down is a word; only sentences can stand above its header.
        titled = usual > 1 or all(
            is_sentence(" ".join(r)) or r[0].startswith("#") for r in top[:number]
        )
        if named and titled and filled[number] >= usual - (usual > 2) and not _is_data(row):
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
