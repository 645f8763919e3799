"""A set of nonce words, and how well its groups match."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import polars as pl

from phonotax.presentable import Presentable


@dataclass(frozen=True, repr=False)
class Stimuli(Presentable):
    view: ClassVar[str] = "generation.stimuli_view"

    title: str
    # `form` and `score` first, and one row for each word. An empty one has its reason in `note`.
    words: pl.DataFrame
    # For each measure and group: `mean`, `sd`, and the `difference` from the first group, in
    # pooled standard deviations. None where there is only one group.
    balance: pl.DataFrame | None = None
    # What the groups are, in words.
    key: str = ""
    # Why each given word that has too few matches has no more.
    unmatched: tuple[str, ...] = ()

    def __len__(self) -> int:
        return self.words["form"].count()

    def __repr__(self) -> str:
        return f"<{self.title}>"


def balance(groups: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """Each group's frame has one column for each measure.

    One word has no spread, and nor have its matches, so beside it a difference has no scale.
    """
    first, rows = next(iter(groups.values())), []
    varied = first.n_unique() > 1
    for measure in first.columns:
        base = first[measure].drop_nulls().to_numpy()
        for name, frame in groups.items():
            values = frame[measure].drop_nulls().to_numpy()
            if len(values) and len(base):
                gap, spread = values.mean() - base.mean(), np.sqrt((values.var() + base.var()) / 2)
                difference = (
                    gap / spread if varied and spread > 1e-9 else 0.0 if abs(gap) < 1e-9 else None
                )
                shown = None if frame is first else difference
                rows.append((measure, name, len(values), values.mean(), values.std(), shown))
    types = {"measure": pl.String, "group": pl.String, "words": pl.Int64}
    numbers = dict.fromkeys(("mean", "sd", "difference"), pl.Float64)
    return pl.DataFrame(rows, schema=types | numbers, orient="row")
