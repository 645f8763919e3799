"""The words of a lexicon that match a pattern."""

from __future__ import annotations

from dataclasses import dataclass

import polars as pl

from phonotax.errors import PhonotaxError
from phonotax.formats.lexicons import UNMERGEABLE, lexicon_from
from phonotax.formats.reading import LexiconReading
from phonotax.formats.tables import LexiconSource
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.omissions import without_faults
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.patterns.membership import class_members
from phonotax.presentable import Presentable
from phonotax.settings import setting, verb


@dataclass(frozen=True, repr=False)
class Matches(Presentable):
    """The words that match a pattern."""

    pattern: Pattern
    found: Lexicon
    # For each population and for all: `words`, `matching`, their `share`, and `matches` in all.
    # With weights, also their sums, `weight` and `matching_weight`, and the `weighted_share`.
    summary: pl.DataFrame

    @property
    def words(self) -> pl.DataFrame:
        """The matching rows."""
        return self.found.table

    @property
    def classes(self) -> dict[str, str]:
        """The members of each feature bundle in the pattern."""
        inventory = self.found.inventory
        return class_members([self.pattern], inventory, inventory.attested)

    def __len__(self) -> int:
        return len(self.found)


class SearchSettings(LexiconReading):
    pattern: str = setting("A pattern, such as '# s [+nasal]'.", kw_only=False)
    lexicon: LexiconSource = setting(
        "A word list, english or english-latinate.",
        default="english",
        kw_only=False,
        bundled="lexicons",
    )
    by: str | None = setting(
        "The column of populations to count by; label, if there is one.", default=None, column=True
    )


@verb(SearchSettings)
def search(settings: SearchSettings) -> Matches:
    """Find the words that match a pattern.

    Returns
    -------
    Matches
        The matching `words`, and a `summary` of their counts and shares.

    Examples
    --------
    >>> phonotax.search("# s f ɪ ŋ").words["spelling"].to_list()
    ['sphincter', 'sphinx']
    """
    by = settings.by
    words = lexicon_from(settings.lexicon, settings, [by])
    parsed = Pattern.parse(settings.pattern, words.inventory)
    if parsed.uses_features:
        words = without_faults(words, {}, needs_features=True)
        parsed = parsed.over(words.inventory)
        parsed.check_features(words)
    counts = parsed.counts(words)
    tally = pl.DataFrame({"words": counts >= 0, "matching": counts > 0, "matches": counts})
    tally = tally.cast(pl.Int64)
    if weighted := (words.weights != 1).any():
        sums = {"weight": words.weights, "matching_weight": words.weights * (counts > 0)}
        kind = pl.Int64 if (words.weights % 1 == 0).all() else pl.Float64
        tally = tally.hstack(pl.DataFrame(sums).cast(kind, strict=False))
    summary = tally.sum().select(pl.lit("all").alias("population"), pl.all())
    label = words.rows.find("label")
    if column := by or (label if label and (words.rows.text(label) != "").all() else None):
        if settings.distinct == "forms":
            raise PhonotaxError(UNMERGEABLE)
        groups = tally.group_by(words.rows.labels(column).alias("population")).sum()
        summary = pl.concat([groups.sort("population"), summary])
    share = (pl.col("matching") / pl.col("words")).fill_nan(None)
    summary = summary.insert_column(3, share.alias("share"))
    if weighted:
        share = (pl.col("matching_weight") / pl.col("weight")).fill_nan(None)
        summary = summary.with_columns(weighted_share=share)
    return Matches(parsed, words.take(counts > 0), summary)
