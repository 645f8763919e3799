"""Observed/expected tables: how often two patterns occur together, against chance."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from typing import Literal

import numpy as np
import polars as pl

from phonotax.analysis import contingency, pattern_sets
from phonotax.analysis.contingency import Correction
from phonotax.analysis.pattern_sets import Patterns, PatternSet, word_part
from phonotax.arrays import Bools, Floats, Ints
from phonotax.errors import Option, PhonotaxError, listing, quoted, remark
from phonotax.formats.lexicons import lexicon_from
from phonotax.formats.reading import LexiconReading
from phonotax.formats.tables import LexiconSource
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.patterns.membership import remark_on_classes
from phonotax.presentable import Presentable
from phonotax.settings import setting, verb

MOST_CELLS = 250_000
_MOST_TESTED = 1e11


@dataclass(frozen=True, eq=False, repr=False)
class Cooccurrence(Presentable):
    """A table of observed over expected counts, with a test of each cell."""

    # For each `row` and `column`: `observed`, `expected`, their `ratio`, its interval from `low`
    # to `high`, Fisher's `p`, and `corrected_p`. Null where a row or a column matches nothing.
    cells: pl.DataFrame
    rows: list[str]
    columns: list[str]
    # What is counted, and how many of them.
    unit: Literal["word", "pair"]
    total: float
    confidence: float
    correction: Correction
    # The rows and the columns as a plot names them.
    printed: tuple[list[str], list[str]]
    # For the rows and the columns, `onsets`, `nuclei`, `codas` or `rhymes`, if they are those.
    parts: tuple[str | None, str | None]

    def matrix(self, value: str = "ratio") -> Floats:
        """One column of `cells` as [rows, columns]."""
        values = self.cells[value].cast(pl.Float64).to_numpy()
        return values.reshape(len(self.rows), len(self.columns))


class ObservedExpectedSettings(LexiconReading):
    lexicon: LexiconSource = setting(
        "A word list, english or english-latinate.",
        default="english",
        kw_only=False,
        bundled="lexicons",
    )
    rows: Patterns | None = setting(
        "Patterns or files of them; or onsets (the default), nuclei, codas or rhymes.",
        default=None,
        kw_only=False,
        repeats=True,
    )
    columns: Patterns | None = setting(
        "As for the rows; codas by default. nuclei by nuclei counts successive vowels.",
        default=None,
        kw_only=False,
        repeats=True,
    )
    tier: str | None = setting(
        "Count pairs of neighbours on this tier, such as C. Rows are then classes.", default=None
    )
    least: int = setting("Leave out rows and columns with fewer matches.", default=0)
    among: Literal["table", "all"] = setting(
        "Reckon chance among what falls in the table, or among all.", default="table"
    )
    correction: Correction = setting("The correction for many comparisons.", default="holm")
    confidence: float = setting("The level of the intervals.", default=0.95, above=0, below=1)


@verb(ObservedExpectedSettings)
def observed_expected(settings: ObservedExpectedSettings) -> Cooccurrence:
    """Count how often patterns occur together, against chance.

    Returns
    -------
    Cooccurrence
        Its `cells` have the counts, ratios, intervals and tests.

    Examples
    --------
    >>> table = phonotax.observed_expected("english", ["# p", "# t"], ["p #", "t #"])
    >>> table.matrix("observed").shape
    (2, 2)
    """
    words, encoding = lexicon_from(settings.lexicon, settings, features="wanted"), settings.encoding
    rows, columns, least = settings.rows, settings.columns, settings.least
    confidence, correction = settings.confidence, settings.correction
    visible = _tier(words, settings.tier, rows, columns)
    if visible is None:
        rows, columns = rows or "onsets", columns or "codas"
        _check_apart(rows, columns)
        first, second = (pattern_sets.of_words(side, words, encoding) for side in (rows, columns))
        weights = words.weights
    else:
        first, second, weights = _pairs(
            words, visible, rows or None, columns or rows or None, encoding
        )
        if not len(weights):
            two = "vowels" if settings.tier is None else "segments of the tier"
            raise PhonotaxError(f"No word in {words.rows.name} has two {two} to make a pair.")
    first, second = (side.only(side.totals(weights) >= least) for side in (first, second))
    _check_size(first, second, least)
    unit: Literal["word", "pair"] = "word" if visible is None else "pair"
    found = [side.totals(weights) > 0 for side in (first, second)]
    if settings.among == "table":
        for side in (first, second):
            weights = weights * np.isin(np.arange(len(weights)), side.members["unit"])
    for side, matched, name in zip((first, second), found, ("row", "column"), strict=True):
        _remark_on_empty(side, matched, weights, unit, name)
    if not weights.any():
        raise PhonotaxError(f"No {unit} in {words.rows.name} matches both a row and a column.")
    counted = _are_counts(words.weights)
    cells = _cells(first, second, weights)
    total = float(weights.sum())
    circular = _circular(cells, unit)
    cells = _with_tests(cells, total, confidence, correction, counted, circular)
    printed = first.printed(words.inventory), second.printed(words.inventory)
    parts = word_part(rows), word_part(columns)
    return Cooccurrence(
        cells, first.labels, second.labels, unit, total, confidence, correction, printed, parts
    )


def _tier(
    words: Lexicon, tier: str | None, rows: Patterns | None, columns: Patterns | None
) -> Bools | None:
    """The segments whose successive pairs are counted, or None if words are."""
    if tier is None:
        both = word_part(rows) == word_part(columns) == "nuclei"
        return pattern_sets.vowels(words, "nuclei") if both else None
    tiered = Pattern.parse(tier, words.inventory, place=Option("tier"))
    tiered.check_features(words)
    remark_on_classes([tiered], words.inventory, Option("tier"))
    return tiered.segment_class(Option("tier"))


def _check_apart(rows: Patterns, columns: Patterns) -> None:
    first, second = word_part(rows), word_part(columns)
    if first and (
        first == second or {first, second} in ({"rhymes", "nuclei"}, {"rhymes", "codas"})
    ):
        raise PhonotaxError(
            f"A table of {first} by {second} would compare a part of each word with itself. "
            "Choose other ",
            Option("rows"),
            " or ",
            Option("columns"),
            ", or count successive segments on a ",
            Option("tier"),
            ".",
        )


def _circular(cells: pl.DataFrame, unit: str) -> Bools:
    """The cells whose row and column are one pattern, matching the same words."""
    observed = cells["observed"]
    same_words = (observed == cells["row_total"]) & (observed == cells["column_total"])
    circular = (cells["row"] == cells["column"]) & same_words & (observed > 0) & (unit == "word")
    if labels := [quoted(label) for label in cells["row"].filter(circular)]:
        remark(
            f"A cell that compares a pattern with itself has no test: {listing(labels)}. To count "
            "successive segments, give a ",
            Option("tier"),
            ".",
        )
    return circular.to_numpy()


def _check_size(first: PatternSet, second: PatternSet, least: int) -> None:
    if not first.labels or not second.labels:
        raise PhonotaxError(
            f"No row, or no column, has {least:,} matches. Lower ", Option("least"), "."
        )
    if len(first.labels) * len(second.labels) > MOST_CELLS:
        raise PhonotaxError(
            f"{len(first.labels):,} rows by {len(second.labels):,} columns is over the limit of "
            f"{MOST_CELLS:,} cells. State fewer, or leave out the rare ones with ",
            Option("least"),
            ".",
        )


def _remark_on_empty(
    side: PatternSet, matched: Bools, weights: Floats, unit: str, name: str
) -> None:
    """`weights` are of what is in the table, and `matched` is whether a label matches anything."""
    other, in_pair = ("column", "begins with") if name == "row" else ("row", "ends with")
    has = "matches" if unit == "word" else in_pair
    if absent := [quoted(label) for label in compress(side.labels, ~matched)]:
        remark(f"No {unit} {has} {listing(absent)}, so such a {name} has no ratios.")
    outside = matched & (side.totals(weights) == 0) & weights.any()
    if apart := [quoted(label) for label in compress(side.labels, outside)]:
        remark(
            f"No {unit} that {has} {listing(apart)} matches any {other}, so such a {name} has no "
            "ratios. ",
            Option("among", "all"),
            f" counts such a {unit} too.",
        )


def _are_counts(weights: Floats) -> bool:
    if (weights % 1).any() or weights.sum() > _MOST_TESTED:
        remark(
            f"There are no tests or intervals: they need whole counts, to {_MOST_TESTED:g} in all."
        )
        return False
    if (weights > 1).any():
        remark("The tests count each token as an observation, so they overstate the evidence.")
    return True


def _pairs(
    words: Lexicon,
    visible: Bools,
    rows: Patterns | None,
    columns: Patterns | None,
    encoding: str | None,
) -> tuple[PatternSet, PatternSet, Floats]:
    """The units are the distinct pairs of segments, each weighted by how often it occurs."""
    inventory, size = words.inventory, len(words.inventory)
    projected = words.on_tier(inventory.tier(visible))
    inside = visible[projected.segments]  # No pair spans a morpheme boundary.
    starts = np.flatnonzero((np.diff(projected.owners) == 0) & inside[1:] & inside[:-1])
    codes = projected.segments[starts].astype(np.int64) * size + projected.segments[starts + 1]
    pairs, numbers = np.unique(codes, return_inverse=True)

    def side(patterns: Patterns | None, segments: np.ndarray) -> PatternSet:
        classes = pattern_sets.of_segments(patterns, words, visible, encoding)
        units = pl.DataFrame({"segment": segments, "unit": np.arange(len(pairs))})
        members = units.join(classes.members.rename({"unit": "segment"}), on="segment")
        return replace(classes, members=members.drop("segment"))

    weights = np.bincount(numbers, words.weights[projected.owners[starts]]).astype(np.float64)
    return side(rows, pairs // size), side(columns, pairs % size), weights


def _cells(first: PatternSet, second: PatternSet, weights: Floats) -> pl.DataFrame:
    height, width = len(first.labels), len(second.labels)

    both = first.members.join(second.members, on="unit", maintain_order="left")
    places = (both["label"] * width + both["label_right"]).to_numpy()
    observed = np.bincount(places, weights[both["unit"].to_numpy()], height * width)
    margins = first.totals(weights), second.totals(weights)
    row_totals, column_totals = np.repeat(margins[0], width), np.tile(margins[1], height)
    return pl.DataFrame(
        {
            "row": pl.Series(first.labels).gather(np.repeat(np.arange(height), width)),
            "column": pl.Series(second.labels).gather(np.tile(np.arange(width), height)),
            "row_total": row_totals,
            "column_total": column_totals,
            "observed": observed.astype(np.float64),
            "expected": row_totals * column_totals / weights.sum(),
        }
    ).with_columns(ratio=(pl.col("observed") / pl.col("expected")).fill_nan(None))


def _distinct_tests(cells: pl.DataFrame, total: float) -> Ints:
    """A number for each cell's test. Two rows, or columns, that split everything share theirs."""
    keys = []
    for side, other in (("row", "column"), ("column", "row")):
        sums = pl.col("observed", f"{side}_total").sum().over(other)
        summed = cells.with_columns(sums)
        halves = cells[side].n_unique() == 2 and (summed[f"{side}_total"] == total).all()
        if not (halves and (summed["observed"] == summed[f"{other}_total"]).all()):
            keys.append(side)
    ranks = cells.with_columns(one=1).select("one", *keys).to_struct().rank("dense")
    return ranks.to_numpy().astype(np.int64)


def _with_tests(
    cells: pl.DataFrame,
    total: float,
    confidence: float,
    correction: Correction,
    counted: bool,
    circular: Bools,
) -> pl.DataFrame:
    counts = ("observed", "row_total", "column_total")
    tested = (cells["expected"] > 0).to_numpy() & counted & ~circular
    both, row, column = (cells[name].to_numpy()[tested] for name in counts)
    fisher_p = cache(contingency.fisher_p)
    p = np.array([fisher_p(*cell, total) for cell in zip(both, row, column, strict=True)])
    numbers = _distinct_tests(cells, total)[tested]
    _, first, shared = np.unique(numbers, return_index=True, return_inverse=True)
    corrected = contingency.corrected(p[first], correction)[shared]
    limits = np.array(contingency.count_limits(both, row, column, total, confidence))
    results = np.full((4, cells.height), np.nan)
    results[:, tested] = [*(limits * total / (row * column)), p, corrected]
    tests = pl.DataFrame(results, schema=["low", "high", "p", "corrected_p"], orient="col")
    whole = cells.cast(dict.fromkeys(counts, pl.Int64)) if counted else cells
    return whole.hstack(tests.fill_nan(None))
