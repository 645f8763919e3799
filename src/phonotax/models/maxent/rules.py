"""The weighted constraints of a maxent grammar, as a table and as a part of a word's score."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from phonotax.errors import counted
from phonotax.models.explanation import Part


@dataclass(frozen=True)
class Rule:
    """A weighted constraint, and what the training words, if any, say about it."""

    pattern: str
    weight: float
    name: str = ""
    gain: float | None = None
    observed: float | None = None
    # Violations expected by the whole grammar, and by the grammar that it was added to.
    expected: float | None = None
    expected_before: float | None = None
    # How many real words break it, and a few of them.
    words: int | None = None
    examples: list[str] = field(default_factory=list)
    learned: bool = False

    def part(self, value: float, spans: Sequence[Sequence[int]]) -> Part:
        remark = "" if self.words is None else f"in {counted(self.words, 'word')}"
        if self.observed is not None and self.expected_before is not None:
            remark = f"{self.observed:,.0f} observed, {self.expected_before:,.0f} expected"
        return Part(self.name or f"*{self.pattern}", value, spans, remark)


def rule_table(rules: Sequence[Rule]) -> pl.DataFrame:
    numbers = dict.fromkeys(("gain", "observed", "expected", "expected_before"), pl.Float64())
    schema = pl.Schema(
        {"pattern": pl.String(), "weight": pl.Float64(), "name": pl.String()}
        | numbers
        | {"words": pl.Int64(), "examples": pl.List(pl.String), "learned": pl.Boolean()}
    )
    return pl.DataFrame([vars(rule) for rule in rules], schema=schema)
