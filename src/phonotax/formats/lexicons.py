"""Reading a word list to learn from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.errors import Message, Option, PhonotaxError, counted, quoted, remark
from phonotax.formats.ambiguities import ambiguities
from phonotax.formats.boundaries import remark_on_boundaries
from phonotax.formats.charts import read_chart
from phonotax.formats.reading import LexiconReading
from phonotax.formats.sources import bundled
from phonotax.formats.tables import LexiconSource, TableSource, form_column, read_table
from phonotax.phonology.chart import BUILT_IN
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.notations import to_ipa
from phonotax.phonology.table import Table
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
    source: LexiconSource, reading: LexiconReading, columns: Iterable[str | None] = ()
) -> Lexicon:
    """`columns` are others that the caller will need; they help to find the header row."""
    rule = reading.label_rule
    if isinstance(source, str) and source in _LABELLED:
        source, rule = _LABELLED[source][0], rule or _LABELLED[source][1]
    if isinstance(source, Lexicon):
        reading.refuse(
            ("features", "notation", "ignore", "boundaries"),
            "cannot change a lexicon that is read already",
        )
        lexicon = source
    else:
        lexicon = _transcribed(source, columns, reading)
    if rule:
        from phonotax.formats.rules import labelled

        lexicon = labelled(lexicon, rule, reading.encoding)
    return _weighted(_selected(lexicon, reading.where) if reading.where else lexicon, reading)


def _transcribed(
    source: TableSource, columns: Iterable[str | None], reading: LexiconReading
) -> Lexicon:
    form, features, encoding = reading.form, reading.features, reading.encoding
    headings = [form, reading.weight, *columns]
    table = read_table(source, encoding=encoding, sheet=reading.sheet, headings=headings)
    if not len(table):
        raise PhonotaxError(f"{table.name} has no words.")
    texts = to_ipa(table.text(form_column(table, form)), reading.notation)
    chart = BUILT_IN if features is None else read_chart(features, encoding)
    try:
        read = transcribe(texts, chart, several(reading.ignore), boundaries=reading.boundaries)
    except PhonotaxError as error:
        raise PhonotaxError(error.message, place=table.name) from None
    if read.faults:
        (first, why), *others = (
            (table.place(row), f"the transcription {quoted(texts[row])} cannot be read: {why}.\n")
            for row, why in list(read.faults.items())[:10]
        )
        rest = f" There are {len(read.faults):,} in all." if len(read.faults) > 10 else ""
        later = "".join(f"{place}: {text}" for place, text in others)
        raise PhonotaxError(f"{why}{later}Correct or remove these rows.{rest}", place=first)
    lexicon = replace(read.lexicon, rows=table)
    remark_on_boundaries(texts, lexicon, kept=reading.boundaries)
    for ambiguity in ambiguities(texts, lexicon):
        remark(ambiguity, place=table.name)
    return lexicon


def _selected(lexicon: Lexicon, where: str) -> Lexicon:
    from phonotax.phonology.patterns import Pattern

    pattern = Pattern.parse(where, lexicon.inventory, place=Option("where"))
    pattern.check_features(lexicon)
    chosen = pattern.counts(lexicon) > 0
    if not chosen.any():
        raise PhonotaxError(f"no word matches {quoted(where)}.", place=lexicon.rows.name)
    return lexicon.take(chosen)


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
    if table.frame.width < 2 or not len(repeats := np.flatnonzero(~_first_seen(table.frame))):
        return
    row = int(repeats[0])
    same = np.logical_and.reduce([c.eq_missing(c[row : row + 1]).to_numpy() for c in table.frame])
    remark(
        f"{counted(len(repeats), 'row')} repeated, first {table.unit} "
        f"{table.line(int(same.argmax()))} on {table.unit} {table.line(row)}. Every row counts; ",
        Option("distinct", "entries"),
        " counts repeats once.",
        place=table.name,
    )
