"""Why a word gets its score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import polars as pl

from phonotax.presentable import Presentable


@dataclass(frozen=True)
class Part:
    """One contribution to a score. A span lists positions; the edges are -1 and the length."""

    name: str
    value: float
    spans: Sequence[Sequence[int]] = ()
    remark: str = ""
    # The name as a reader is shown it, if that differs.
    label: str = ""


@dataclass(frozen=True, repr=False)
class Explanation(Presentable):
    segments: Sequence[str]
    # A line for a person, such as "harmony 7.9, less acceptable than 99% of words".
    verdict: str
    # The model's columns for this word, as `score` gives them.
    values: Mapping[str, Any]
    parts: Sequence[Part]
    # What a part's value is: "penalty", "log probability", "weight".
    unit: str = "value"
    # Further tables by title, such as a tableau or the nearest words.
    tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    note: str = ""

    def noted(self, note: str) -> Self:
        return replace(self, note="; ".join(filter(None, (note, self.note))))

    @property
    def table(self) -> pl.DataFrame:
        """The parts, each with the segments that it matched."""
        padded = [*self.segments, "#"]
        return pl.DataFrame(
            [
                (
                    part.name,
                    float(part.value),
                    ", ".join(" ".join(padded[at] for at in span) for span in part.spans),
                    part.remark,
                )
                for part in self.parts
            ],
            schema={
                "part": pl.String,
                self.unit: pl.Float64,
                "matches": pl.String,
                "remark": pl.String,
            },
            orient="row",
        )
