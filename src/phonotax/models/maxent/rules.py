"""The weighted constraints of a maxent grammar, as a table and as a part of a word's score."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import polars as pl

from phonotax.errors import counted
from phonotax.models.explanation import Part
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.patterns.gloss import gloss, prohibition, shown

BAN, TENDENCY = "ban", "tendency"
_BANNED = 0.06  # the highest O/E at which a constraint with no role yet is called a ban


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
    role: str = ""
    gloss: str = ""
    # Two nonce words, one edit apart, of which only the second breaks it.
    good: str | None = None
    bad: str | None = None
    stability: float | None = None

    @property
    def observed_over_expected(self) -> float | None:
        known = self.observed is not None and self.expected_before
        return round((self.observed or 0) / (self.expected_before or 1), 6) if known else None

    def described(self, pattern: Pattern) -> Self:
        """With its gloss. Unless the learner gave it a role, its counts decide that."""
        ratio = self.observed_over_expected
        kept = ratio is not None and ratio <= _BANNED and self.weight > 0
        role = self.role or (BAN if kept else TENDENCY)
        verb = "favor" if self.weight < 0 else "avoid"
        text = prohibition(pattern) if role == BAN else f"{verb} {gloss(pattern)}"
        return replace(self, role=role, gloss=self.gloss or text)

    def part(self, pattern: Pattern, value: float, spans: Sequence[Sequence[int]]) -> Part:
        counts = "" if self.words is None else f"in {counted(self.words, 'word')}"
        if self.observed is not None and self.expected_before is not None:
            counts = f"{self.observed:,.0f} observed, {self.expected_before:,.0f} expected"
        remark = "; ".join(filter(None, [f"{'ban: ' * (self.role == BAN)}{self.gloss}", counts]))
        name, label = (self.name or f"*{text}" for text in (self.pattern, shown(pattern)))
        return Part(name, value, spans, remark, label)


def rule_table(rules: Sequence[Rule]) -> pl.DataFrame:
    """`stability` is there only if it was measured."""
    numbers = dict.fromkeys(("gain", "observed", "expected", "expected_before"), pl.Float64())
    resampled = any(rule.stability is not None for rule in rules)
    schema = pl.Schema(
        {"pattern": pl.String(), "weight": pl.Float64(), "name": pl.String()}
        | numbers
        | {"words": pl.Int64(), "examples": pl.List(pl.String), "learned": pl.Boolean()}
        | {"role": pl.String(), "gloss": pl.String(), "observed_over_expected": pl.Float64()}
        | {"good": pl.String(), "bad": pl.String()}
        | ({"stability": pl.Float64()} if resampled else {})
    )
    return pl.DataFrame({name: [getattr(r, name) for r in rules] for name in schema}, schema=schema)
