"""From the rows of a table, which are item means or single trials, to rated items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from phonotax.analysis.ratings.scale import check_scale
from phonotax.arrays import Bools, Floats, Ints
from phonotax.errors import Option, PhonotaxError, counted, listing, quoted, remark
from phonotax.phonology.table import Table, ranks


@dataclass(frozen=True)
class Trials:
    """Sorted by item, participant and rating, so that nothing depends on the order of rows.

    A forced choice is two trials, one for each form. `leads` marks that of the first form.
    """

    table: Table
    items: Ints
    ratings: Floats
    participants: Ints | None = None
    # In a forced choice, the other item.
    rivals: Ints | None = None
    leads: Bools | None = None

    def take(self, kept: Bools) -> "Trials":
        people, rivals, leads = (
            None if each is None else each[kept]
            for each in (self.participants, self.rivals, self.leads)
        )
        table = self.table.take(np.flatnonzero(kept))
        return Trials(table, self.items[kept], self.ratings[kept], people, rivals, leads)  # type: ignore[arg-type]

    def of_items(self, kept: Bools) -> "Trials":
        """With the items numbered among those kept. The rival of an item left out is -1."""
        trials, numbers = self.take(kept[self.items]), np.where(kept, kept.cumsum() - 1, -1)
        return replace(
            trials,
            items=numbers[trials.items],
            participants=None if trials.participants is None else numbered(trials.participants),
            rivals=None if trials.rivals is None else numbers[trials.rivals],
        )

    def describes_participants(self, column: str) -> bool:
        """Whether a column varies, but never within the several trials of one participant."""
        people, cells = self.participants, ranks(self.table.text(column))
        if people is None or not cells.any() or len(np.unique(people)) == len(people):
            return False
        return len(np.unique(people * (cells.max() + 1) + cells)) == len(np.unique(people))


@dataclass(frozen=True)
class Items:
    """Item `i` is first seen on row `rows[i]` of the input, and is row `i` of `table`."""

    table: Table
    rows: Ints
    ratings: Floats
    trials: Trials | None

    def are_described_by(self, column: str) -> bool:
        """A column may describe single trials or participants instead."""
        return column in self.table.frame and not (
            self.trials and self.trials.describes_participants(column)
        )


def rated_items(
    table: Table,
    chosen: Bools,
    keys: Sequence[str],
    ratings: pl.Series,
    person: str | None,
    z_scores: bool,
    paired: bool,
) -> Items:
    """The items of the `chosen` rows. Trials that agree in the columns `keys` are one item.

    If `paired`, each row of the first half of the table has its rival in the second.
    """
    people, values = ranks(table.labels(person)) if person else None, ratings.to_numpy()
    rated = _rated(table, ratings.name, values, chosen)
    check_scale(table, ratings.name, np.where(rated, values, np.nan))
    if z_scores:
        values = _standardised(values, people)
    rows = np.flatnonzero(rated)
    texts = pl.DataFrame([table.text(key) for key in dict.fromkeys(keys)])[rows]
    texts = texts.select(pl.all().str.normalize("NFC").str.replace_all(r"\s+", " "))
    if (texts.to_series() == "").all():
        raise PhonotaxError(
            f"the column {quoted(keys[0])} has no transcriptions.", place=table.name
        )
    items = ranks(texts.to_struct())
    if not paired and people is None and 2 * np.sum(np.bincount(items) > 1) <= items.max() + 1:
        others = ranks(table.frame[rows].cast(pl.String, strict=False).to_struct())
        rows = rows[np.lexsort((others, items))]
        return Items(table.take(rows), rows, values[rows], None)
    order = np.lexsort((values[rows], items if people is None else people[rows], items))
    rivals = np.roll(items, len(rows) // 2)[order] if paired else None
    rows, items = rows[order], items[order]
    trials = Trials(
        table.take(rows),
        items,
        values[rows],
        None if people is None else people[rows],
        rivals,
        rows < len(table) // 2 if paired else None,
    )
    starts = np.flatnonzero(np.diff(items, prepend=-1))
    first, means = np.minimum.reduceat(rows, starts), group_means(items, trials.ratings)
    constant = [
        column[starts]
        for column in trials.table.frame
        if column.name in keys
        or not (column.name == ratings.name or column.ne_missing(column[starts[items]]).any())
    ]
    frame = pl.DataFrame([*constant, pl.Series(ratings.name, means)])
    return Items(replace(table.take(first), frame=frame), first, means, trials)


def _rated(table: Table, column: str, ratings: Floats, chosen: Bools) -> Bools:
    blank = np.flatnonzero(chosen & np.isnan(ratings))
    if lines := list(dict.fromkeys(map(table.line, blank.tolist()))):
        remark(
            f"left out {counted(len(lines), table.unit)} with nothing in {quoted(column)} "
            f"({listing(lines)}).",
            place=table.name,
        )
    if len(blank) == chosen.sum():
        raise PhonotaxError(f"no chosen row has a rating in {quoted(column)}.", place=table.name)
    return np.asarray(chosen & ~np.isnan(ratings))


def _standardised(ratings: Floats, people: Ints | None) -> Floats:
    """Each participant's ratings as z-scores; all 0 for one who always gave the same."""
    if people is None:
        raise PhonotaxError(
            Option("z_scores"),
            " needs single trials, with a column for ",
            Option("participant"),
            ".",
        )
    deviations = ratings - group_means(people, ratings)[people]
    n = np.bincount(people, ~np.isnan(ratings))
    spread = np.sqrt(group_means(people, deviations**2) * n / np.maximum(n - 1, 1))
    return np.asarray(deviations / np.where(spread > 1e-12, spread, np.inf)[people])


def group_means(groups: Ints, values: Floats) -> Floats:
    """Of the values that are there, summed in order of size."""
    order = np.argsort(values)[: np.sum(~np.isnan(values))]
    counts = np.bincount(groups[order], minlength=groups.max() + 1)
    return np.bincount(groups[order], values[order], len(counts)) / np.where(counts, counts, np.nan)


def numbered(values: Ints) -> Ints:
    return np.unique(values, return_inverse=True)[1]
