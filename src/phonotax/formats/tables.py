"""Tables with named columns, from files, data frames and lists."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Protocol

import polars as pl

from phonotax.errors import Option, PhonotaxError, Place, listing, quoted, remark
from phonotax.formats import aligners, cldf, cmudict, lexique, toolbox
from phonotax.formats.grids import Grid, read_grid
from phonotax.formats.headers import are_numbered, is_numeric, share_transcribed, tabled
from phonotax.formats.sources import FILE_TYPES, File, Upload, read_file
from phonotax.formats.typed import GUESSED, READ_AS_ENGLISH, READ_AS_SPELLING
from phonotax.formats.workbooks import is_workbook
from phonotax.phonology.conventions import is_segment
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.notations import to_ipa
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
            if not are_numbered(named) and (entries := read(file.name, text)):
                return entries
    return tabled(_joined(read_grid(file, encoding, sheet)), _HEADINGS, named)


def _joined(grid: Grid) -> Grid:
    """A list whose segments are parted by tabs or commas has a cell for each."""
    cells = [cell for row in grid.top(50) for cell in row if cell]
    if grid.cells.width < 3 or 10 * sum(map(is_segment, cells)) < 9 * len(cells):
        return grid
    words = grid.cells.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True))
    return Grid.of_cells(grid.name, words, grid.lines.tolist(), grid.unit)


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
    # Beside a column of words, one called item only numbers them.
    possible = [c for c in possible if not is_numeric(table.frame[c])] or possible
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


def names_sounds(table: Table, column: str) -> bool:
    """Whether the user gave the column a name for transcriptions, such as form or ipa."""
    names = (*_FORM_NAMES[0], *_FORM_NAMES[1], "read_as")
    by_format = table.form is not None and table.form.name == column
    # phonotax's own output calls a bare list "form", although it may have been of spellings.
    own = column == "form" and {"read_as", "note"} <= set(table.frame.columns)
    notes = [READ_AS_SPELLING, READ_AS_ENGLISH, GUESSED]
    spelled = own and table.text("note").str.contains_any(notes).any()
    return by_format or (table.has_header and heading_key(column) in names and not spelled)


def _looks_transcribed(table: Table, column: str) -> bool:
    return share_transcribed(table.frame[column]) > 0.5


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
    frame = pl.DataFrame({"form": words}, schema={"form": pl.String})
    return Table(frame, "the list", unit="word", has_header=False)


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
