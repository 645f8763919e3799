"""Reading a word list to learn from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, TypedDict, Unpack

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.errors import PhonotaxError, counted, listing, quoted, remark
from phonotax.formats.charts import read_chart
from phonotax.formats.doubts import doubts
from phonotax.formats.sources import Statements, bundled
from phonotax.formats.tables import TableSource, form_column, read_table
from phonotax.keywords import check_choice, check_column_names, check_known, several
from phonotax.phonology.chart import BUILT_IN
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.notations import to_ipa
from phonotax.phonology.transcription import transcribe
from phonotax.table import Table

# Bundled lexicons that are another one, labelled by a bundled rule.
_LABELLED = {"english-latinate": ("english", "latinate")}
UNMERGEABLE = (
    "Homophones may differ in population, so they cannot be merged. Use --distinct entries."
)


class Reading(TypedDict, total=False):
    """How to read a lexicon. Every verb that takes a lexicon takes these keywords."""

    form: str | None
    features: TableSource | None
    notation: Literal["xsampa", "disc"] | None
    weight: str | None
    log_weight: bool
    distinct: Literal["rows", "entries", "forms"]
    ignore: Sequence[Literal["stress", "tone"]]
    where: str | None
    label_rule: Statements | None
    encoding: str | None
    sheet: str | None


def bundled_lexicons() -> list[str]:
    return [*bundled("lexicons"), *_LABELLED]


def read_lexicon(
    source: TableSource | Lexicon, *, columns: Iterable[str | None] = (), **reading: Unpack[Reading]
) -> Lexicon:
    """A lexicon from a file, a bundled name, a data frame or a list of transcriptions.

    `columns` are others that the caller will need; they help to find the header row.
    """
    _check(reading, isinstance(source, Lexicon))
    if isinstance(source, str) and source in _LABELLED:
        source, rule = _LABELLED[source]
        reading["label_rule"] = reading.get("label_rule") or rule
    lexicon = source if isinstance(source, Lexicon) else _transcribed(source, columns, reading)
    if label_rule := reading.get("label_rule"):
        from phonotax.formats.rules import labelled

        lexicon = labelled(lexicon, label_rule, reading.get("encoding"))
    if where := reading.get("where"):
        lexicon = _selected(lexicon, where)
    return _weighted(lexicon, reading)


def _check(reading: Reading, ready: bool) -> None:
    check_known(reading, Reading.__annotations__)
    check_column_names(form=reading.get("form"), weight=reading.get("weight"))
    check_choice("distinct", reading.get("distinct", "rows"), ("rows", "entries", "forms"))
    for marks in several(reading.get("ignore")):
        check_choice("ignore", marks, ("stress", "tone"))
    given = [name for name, value in reading.items() if value is not None and several(value)]
    if ready and (late := [name for name in given if name in ("features", "notation", "ignore")]):
        raise PhonotaxError(f"This lexicon is read already. Give {listing(late)} to read_lexicon.")


def _transcribed(source: TableSource, columns: Iterable[str | None], reading: Reading) -> Lexicon:
    form, features, encoding = reading.get("form"), reading.get("features"), reading.get("encoding")
    headings = [form, reading.get("weight"), *columns]
    table = read_table(source, encoding=encoding, sheet=reading.get("sheet"), headings=headings)
    if not len(table):
        raise PhonotaxError(f"{table.name} has no words.")
    texts = to_ipa(table.text(form_column(table, form)), reading.get("notation"))
    chart = BUILT_IN if features is None else read_chart(features, encoding)
    try:
        read = transcribe(texts, chart, several(reading.get("ignore")))
    except PhonotaxError as error:
        raise PhonotaxError(f"{table.name}: {error}") from None
    if read.faults:
        faults = [
            f"{table.place(row)}: the transcription {quoted(texts[row])} cannot be read: {why}."
            for row, why in list(read.faults.items())[:10]
        ]
        rest = f" There are {len(read.faults):,} in all." if len(read.faults) > 10 else ""
        raise PhonotaxError("\n".join([*faults, f"Correct or remove these rows.{rest}"]))
    lexicon = replace(read.lexicon, rows=table)
    for doubt in doubts(texts, lexicon):
        remark(f"{table.name}: {doubt}")
    return lexicon


def _selected(lexicon: Lexicon, where: str) -> Lexicon:
    from phonotax.phonology.patterns import Pattern

    pattern = Pattern.parse(where, lexicon.inventory, place="--where")
    pattern.check_features(lexicon)
    chosen = pattern.counts(lexicon) > 0
    if not chosen.any():
        raise PhonotaxError(f"{lexicon.rows.name}: no word matches {quoted(where)}.")
    return lexicon.take(chosen)


def _weighted(lexicon: Lexicon, reading: Reading) -> Lexicon:
    table, column, distinct = lexicon.rows, reading.get("weight"), reading.get("distinct", "rows")
    if column:
        lexicon = replace(lexicon, weights=table.numbers(column, least=0))
        if lexicon.weights.max() > limits.WEIGHT:
            place = table.place(int(lexicon.weights.argmax()))
            raise PhonotaxError(f"{place}: the weight is over the limit of {limits.WEIGHT:g}.")
        if not lexicon.weights.any():
            raise PhonotaxError(
                f"{table.name}: no word has weight, for {quoted(column)} is 0 throughout."
            )
    elif reading.get("log_weight"):
        raise PhonotaxError("--log-weight needs --weight, to name the column of frequencies.")
    if distinct == "forms":
        lexicon = lexicon.merged()
        lexicon = lexicon if column else replace(lexicon, weights=np.ones(len(lexicon)))
    elif distinct == "entries":
        lexicon = lexicon.take(_first_seen(lexicon.table))
    else:
        _remark_on_repeats(table)
    if reading.get("log_weight"):
        return replace(lexicon, weights=np.log1p(lexicon.weights))
    return lexicon


def _first_seen(frame: pl.DataFrame) -> np.ndarray:
    return frame.select(pl.struct(pl.all()).is_first_distinct()).to_series().to_numpy()


def _remark_on_repeats(table: Table) -> None:
    """In a bare list a repeated form is a homophone, but a whole row twice may be a slip."""
    if table.frame.width < 2 or not len(repeats := np.flatnonzero(~_first_seen(table.frame))):
        return
    row = int(repeats[0])
    same = np.logical_and.reduce([c.eq_missing(c[row : row + 1]).to_numpy() for c in table.frame])
    remark(
        f"{table.name}: {counted(len(repeats), 'row')} repeated, first {table.unit} "
        f"{table.line(int(same.argmax()))} on {table.unit} {table.line(row)}. "
        "Every row counts; --distinct entries counts repeats once."
    )
