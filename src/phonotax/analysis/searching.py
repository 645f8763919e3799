"""The words of a lexicon that match a pattern."""

from dataclasses import dataclass
from typing import ClassVar, Unpack

import polars as pl

from phonotax.formats.lexicons import Reading, read_lexicon
from phonotax.formats.tables import TableSource
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern, syntax
from phonotax.presentable import Presentable


@dataclass(frozen=True)
class Matches(Presentable):
    view: ClassVar[str] = "searching.matches_view"

    pattern: Pattern
    found: Lexicon
    # For each population and for all: `words`, `matching`, their `share`, and `matches` in all.
    summary: pl.DataFrame

    @property
    def words(self) -> pl.DataFrame:
        """The matching rows."""
        return self.found.table

    def __len__(self) -> int:
        return len(self.found)


def search(
    pattern: str,
    lexicon: TableSource = "english",
    *,
    by: str | None = None,
    **reading: Unpack[Reading],
) -> Matches:
    """`by` names the column of populations; by default it is `label`, if there is one."""
    words = read_lexicon(lexicon, columns=[by], **reading)
    parsed = Pattern.parse(pattern, words.inventory)
    if _uses_features(parsed):
        words.require_features()
    counts = parsed.counts(words)
    whole = (words.weights % 1 == 0).all()
    tally = pl.DataFrame(
        {
            "words": words.weights,
            "matching": words.weights * (counts > 0),
            "matches": words.weights * counts,
        }
    ).cast(pl.Int64 if whole else pl.Float64, strict=False)
    summary = tally.sum().select(pl.lit("all").alias("population"), pl.all())
    label = words.rows.find("label")
    if column := by or (label if label and (words.rows.text(label) != "").all() else None):
        groups = tally.group_by(words.rows.labels(column).alias("population")).sum()
        summary = pl.concat([groups.sort("population"), summary])
    share = (pl.col("matching") / pl.col("words")).fill_nan(None)
    summary = summary.select("population", "words", "matching", share.alias("share"), "matches")
    return Matches(parsed, words.take(counts > 0), summary)


def _uses_features(pattern: Pattern) -> bool:
    """Segments and edges can be found among any symbols, but features need a chart."""

    def featural(slot: syntax.Slot | None) -> bool:
        if isinstance(slot, syntax.OneOf):
            return any(map(featural, slot.items))
        return isinstance(slot, syntax.Bundle) and bool(slot.values)

    tests = [clause.test for clause in pattern.clauses if isinstance(clause.test, syntax.Sounds)]
    return any(featural(slot) for test in tests for slot in (test.tier, *test.slots()))
