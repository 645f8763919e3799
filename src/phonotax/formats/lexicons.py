"""Reading a word list to learn from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.errors import Message, Option, PhonotaxError, counted, quoted, remark
from phonotax.formats import cldf
from phonotax.formats.ambiguities import ambiguities
from phonotax.formats.charts import read_chart
from phonotax.formats.reading import LexiconReading
from phonotax.formats.recoding import as_sounds, with_spellings
from phonotax.formats.sources import bundled
from phonotax.formats.tables import LexiconSource, TableSource, form_column, read_table
from phonotax.formats.variants import with_variants
from phonotax.phonology.chart import BUILT_IN
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.omissions import (
    UNREADABLE_SHARE,
    can_spare,
    featureless,
    without_faults,
    without_rare_segments,
)
from phonotax.phonology.table import Fault, Table
from phonotax.phonology.transcription import transcribe
from phonotax.settings import setting, several, verb

# Bundled lexicons that are another one, labelled by a bundled rule.
_LABELLED = {"english-latinate": ("english", "latinate")}
UNMERGEABLE = Message(
    "Homophones may differ in population, so they cannot be merged. Use ",
    Option("distinct", "entries"),
    ".",
)


class ReadLexiconSettings(LexiconReading):
    source: LexiconSource = setting(
        "A file, a data frame, a list of transcriptions, english or english-latinate.",
        kw_only=False,
        bundled="lexicons",
    )


def bundled_lexicons() -> list[str]:
    return [*bundled("lexicons"), *_LABELLED]


@verb(ReadLexiconSettings)
def read_lexicon(settings: ReadLexiconSettings) -> Lexicon:
    """Read a word list once, to hand it to several verbs.

    Returns
    -------
    Lexicon
        The words as segments, with their features, weights and other columns.

    Examples
    --------
    >>> phonotax.read_lexicon(["t͡ʃapa", "miko"]).forms.to_list()
    ['t͡ʃ a p a', 'm i k o']
    """
    return lexicon_from(settings.source, settings)


def lexicon_from(
    source: LexiconSource,
    reading: LexiconReading,
    columns: Iterable[str | None] = (),
    *,
    features: Literal["needed", "wanted", "unused"] = "unused",
    named: int | None = 10,
) -> Lexicon:
    """`columns` are others that the caller will need; they help to find the header row.

    A word with a symbol that has no features is unreadable if those are needed, or if they are
    wanted and such words are few. A refusal of unreadable rows names `named` of them, or all.
    """
    rule = reading.label_rule
    if isinstance(source, str) and source in _LABELLED:
        source, rule = _LABELLED[source][0], rule or _LABELLED[source][1]
    if isinstance(source, Lexicon):
        reading.refuse(
            ("features", "notation", "recode", "language", "ignore", "boundaries"),
            "cannot change a lexicon that is read already",
        )
        lexicon, faults = source, dict[int, Fault]()
    else:
        lexicon, faults = _transcribed(source, columns, reading)
    tolerance = 0 if reading.strict else 1 if reading.skip_unreadable else UNREADABLE_SHARE
    lexicon = replace(lexicon, rows=replace(lexicon.rows, tolerance=tolerance, overfull=()))
    if rule:
        from phonotax.formats.rules import labelled

        lexicon = labelled(lexicon, rule, reading.encoding)
    if reading.where:
        lexicon, faults = _selected(lexicon, faults, reading.where)
    cldf.remark_on_languages(lexicon.rows)
    needed = features == "needed"
    if not needed and (features == "wanted" or reading.skip_unreadable):
        lacking = len(featureless(lexicon).keys() | faults.keys())
        needed = 2 * lacking < len(lexicon) and can_spare(lexicon.rows, lacking)
    lexicon = without_faults(lexicon, faults, needed, named)
    lexicon = without_rare_segments(lexicon, limits.INVENTORY)
    if len(lexicon.inventory) > limits.INVENTORY:
        raise PhonotaxError(
            f"there are more than {limits.INVENTORY:,} different segments. Check that this column "
            "holds transcriptions (",
            Option("form"),
            ").",
            place=lexicon.rows.name,
        )
    return _weighted(lexicon, reading)


def _transcribed(
    source: TableSource, columns: Iterable[str | None], reading: LexiconReading
) -> tuple[Lexicon, dict[int, Fault]]:
    """A word for each row, and the faults of those that cannot be read."""
    form, features, encoding = reading.form, reading.features, reading.encoding
    headings = [form, reading.weight, *columns]
    table = read_table(
        source, encoding=encoding, sheet=reading.sheet, headings=headings, overfull=True
    )
    if not len(table):
        raise PhonotaxError(f"{table.name} has no words.")
    chart = BUILT_IN if features is None else read_chart(features, encoding)
    column = form_column(table, form)
    table = with_variants(table, column, chart.rows)
    texts = as_sounds(table, column, reading, chart.rows)
    try:
        ignore, boundaries = several(reading.ignore), reading.boundaries
        read = transcribe(texts, chart, ignore, boundaries=boundaries, most_symbols=limits.SYMBOLS)
    except PhonotaxError as error:
        raise PhonotaxError(error.message, place=table.name) from None
    lexicon = replace(read.lexicon, rows=with_spellings(table, column, reading))
    if reading.boundaries and lexicon.inventory.boundary is None:
        remark("no word has a morpheme boundary (+, - or =) inside it.", place=table.name)
    for ambiguity in ambiguities(texts, read.texts, lexicon):
        remark(ambiguity, place=table.name)
    typed = table.text(column) if read.faults else texts
    faults = {row: Fault(table.line(row), typed[row], why) for row, why in read.faults.items()}
    if overfull := {fault.line: fault for fault in table.overfull}:
        faults |= {
            row: overfull[n] for row in range(len(table)) if (n := table.line(row)) in overfull
        }
    return lexicon, faults


def _selected(
    lexicon: Lexicon, faults: dict[int, Fault], where: str
) -> tuple[Lexicon, dict[int, Fault]]:
    """The words that match. Only a test of its columns can remove a row that cannot be read."""
    from phonotax.phonology.patterns import Pattern, syntax
    from phonotax.phonology.patterns.membership import remark_on_classes

    pattern = Pattern.parse(where, lexicon.inventory, place=Option("where"))
    chosen = pattern.counts(lexicon) > 0
    remark_on_classes([pattern], lexicon.inventory, Option("where"))
    if pattern.uses_features:
        faults = featureless(lexicon) | faults
    by_column = tuple(c for c in pattern.clauses if isinstance(c.test, syntax.ColumnTest))
    rows = list(faults)
    chosen[rows] = replace(pattern, clauses=by_column).counts(lexicon)[rows] if by_column else True
    if not chosen.any():
        raise PhonotaxError(f"no word matches {quoted(where)}.", place=lexicon.rows.name)
    places = chosen.cumsum() - 1
    return lexicon.take(chosen), {int(places[row]): faults[row] for row in rows if chosen[row]}


def _weighted(lexicon: Lexicon, reading: LexiconReading) -> Lexicon:
    table, column, distinct = lexicon.rows, reading.weight, reading.distinct
    if column:
        lexicon = replace(lexicon, weights=table.numbers(column, least=0))
        if lexicon.weights.max() > limits.WEIGHT:
            place = table.place(int(lexicon.weights.argmax()))
            raise PhonotaxError(f"the weight is over the limit of {limits.WEIGHT:g}.", place=place)
        if not lexicon.weights.any():
            raise PhonotaxError(
                f"no word has weight, for {quoted(column)} is 0 throughout.", place=table.name
            )

    if distinct == "forms":
        lexicon = lexicon.merged()
        lexicon = lexicon if column else replace(lexicon, weights=np.ones(len(lexicon)))
    elif distinct == "entries":
        lexicon = lexicon.take(_first_seen(lexicon.table))
    else:
        _remark_on_repeats(table)
    if reading.log_weight:
        return replace(lexicon, weights=np.log1p(lexicon.weights))
    return lexicon


def _first_seen(frame: pl.DataFrame) -> np.ndarray:
    return frame.select(pl.struct(pl.all()).is_first_distinct()).to_series().to_numpy()


def _remark_on_repeats(table: Table) -> None:
    """In a bare list a repeated form is a homophone, but a whole row twice may be a slip."""
    if table.frame.width < 2 or table.frame.hash_rows().n_unique() == len(table):
        return
    repeats = np.flatnonzero(~_first_seen(table.frame))
    row = int(repeats[0])
    same = np.logical_and.reduce([c.eq_missing(c[row : row + 1]).to_numpy() for c in table.frame])
    remark(
        f"{counted(len(repeats), 'row')} repeated, first {table.unit} "
        f"{table.line(int(same.argmax()))} on {table.unit} {table.line(row)}. Every row counts; ",
        Option("distinct", "entries"),
        " counts repeats once.",
        place=table.name,
    )
