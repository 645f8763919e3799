"""Tableaux: rival candidates for each input, with their violations and how often each is chosen."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from phonotax.arrays import Bools, Floats, Ints
from phonotax.errors import PhonotaxError, Where, quoted, suggestion
from phonotax.phonology.table import Table, ranks


@dataclass(frozen=True, eq=False)
class TableauSet:
    """Tableau `t` is rows `offsets[t]:offsets[t + 1]` of all that has a row for each candidate."""

    constraints: tuple[str, ...]
    short_names: tuple[str, ...]
    # The weights that came with the constraints, NaN where none did.
    stated_weights: Floats
    offsets: Ints
    inputs: pl.Series
    candidates: pl.Series
    counts: Floats
    violations: Floats
    faithful: Bools
    rows: Table
    # The constraints whose violations were counted from patterns.
    counted: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def owners(self) -> Ints:
        """The tableau of each candidate."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def within(self, reduction: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """For each candidate, the sum, least or greatest of the values in its tableau."""
        return np.asarray(reduction.reduceat(values, self.offsets[:-1])[self.owners])

    def first(self, among: Bools) -> Ints:
        """For each candidate, the first row of its tableau that is among these."""
        return self.within(np.minimum, np.where(among, np.arange(len(among)), len(among)))

    @cached_property
    def attested_winners(self) -> Bools:
        """The most frequent candidates of each tableau that has any frequency."""
        return np.asarray((self.counts == self.within(np.maximum, self.counts)) & (self.counts > 0))

    @cached_property
    def observed(self) -> Bools:
        """For each candidate, whether its tableau has any frequency."""
        return self.within(np.maximum, self.counts) > 0

    def only_observed(self) -> Self:
        if self.observed.all():
            return self
        rows, sizes = np.flatnonzero(self.observed), np.diff(self.offsets)
        return replace(
            self,
            offsets=np.append(0, np.cumsum(sizes[self.observed[self.offsets[:-1]]])),
            inputs=self.inputs.gather(rows),
            candidates=self.candidates.gather(rows),
            counts=self.counts[rows],
            violations=self.violations[rows],
            faithful=self.faithful[rows],
            rows=self.rows.take(rows),
        )

    def find(self, name: str) -> int | None:
        """The constraint with this full or short name, in any letter case if that is clear."""
        for names in (self.constraints, self.short_names):
            if names.count(name) == 1:
                return names.index(name)
        pairs = enumerate(zip(self.constraints, self.short_names, strict=True))
        alike = [n for n, names in pairs if name.casefold() in map(str.casefold, names)]
        return alike[0] if len(alike) == 1 else None

    def number(self, name: str, place: Where) -> int:
        found = self.find(name)
        if found is None:
            raise PhonotaxError(
                f"{place}: {self.rows.name} has no constraint {quoted(name)}. "
                + suggestion(name, self.constraints)
            )
        return found

    def names_where(self, chosen: Bools) -> pl.Series:
        """For each row of `chosen` [rows, constraints], a list of its constraints' names."""
        rows, columns = np.nonzero(chosen)
        names = pl.Series(self.constraints, dtype=pl.String).gather(columns)
        lists = pl.DataFrame({"row": rows, "names": names}).group_by("row").agg("names")
        every = pl.DataFrame({"row": np.arange(len(chosen))})
        return every.join(lists, on="row", how="left", maintain_order="left")["names"].fill_null([])


def dense_ranks(rows: NDArray[Any]) -> Ints:
    """Each row's place, from 0, among the distinct rows in dictionary order."""
    if not rows.size:
        return np.zeros(len(rows), dtype=np.int64)
    profiles = pl.DataFrame(rows + 0, orient="row").to_struct()
    return ranks(profiles)
