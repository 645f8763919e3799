"""The words of a lexicon that match a pattern."""

from dataclasses import dataclass
from typing import ClassVar, Unpack

import polars as pl

from phonotax.errors import PhonotaxError
from phonotax.formats.lexicons import UNMERGEABLE, Reading, read_lexicon
from phonotax.formats.tables import TableSource
from phonotax.keywords import check_column_names
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern
from phonotax.presentable import Presentable


@dataclass(frozen=True, repr=False)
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
    check_column_names(by=by)
    words = read_lexicon(lexicon, columns=[by], **reading)
    parsed = Pattern.parse(pattern, words.inventory)
    parsed.check_features(words)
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
        if reading.get("distinct") == "forms":
            raise PhonotaxError(UNMERGEABLE)
        groups = tally.group_by(words.rows.labels(column).alias("population")).sum()
        summary = pl.concat([groups.sort("population"), summary])
    share = (pl.col("matching") / pl.col("words")).fill_nan(None)
    summary = summary.select("population", "words", "matching", share.alias("share"), "matches")
    return Matches(parsed, words.take(counts > 0), summary)
