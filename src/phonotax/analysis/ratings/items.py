"""From the rows of a table, which are item means or single trials, to rated items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from phonotax.analysis.ratings.scale import check_scale
from phonotax.arrays import Bools, Floats, Ints
from phonotax.errors import Message, Option, PhonotaxError, counted, listing, quoted, remark
from phonotax.phonology.table import Table

RATING_NAMES = (
    *("rating", "ratings", "mean_rating", "response", "acceptability", "wordlikeness"),
    *("judgment", "judgement", "mean"),
)
_PARTICIPANT_NAMES = ("participant", "subject", "participant_id", "subject_id", "subj", "rater")


@dataclass(frozen=True)
class Trials:
    """Sorted by item, participant and rating, so that nothing depends on the order of rows."""

    items: Ints
    ratings: Floats
    participants: Ints | None

    def of_items(self, kept: Bools) -> "Trials":
        rows = kept[self.items]
        people = None if self.participants is None else _numbered(self.participants[rows])
        return Trials(self.items[rows], self.ratings[rows], people)


@dataclass(frozen=True)
class Items:
    """Item `i` is first seen on row `rows[i]` of the input, and is row `i` of `table`."""

    table: Table
    rows: Ints
    ratings: Floats
    trials: Trials | None


def rated_items(
    table: Table,
    chosen: Bools,
    keys: Sequence[str],
    averaged: Sequence[str],
    constant: Sequence[str],
    rating: str | None,
    participant: str | None,
    z_scores: bool,
) -> Items:
    """The items of the `chosen` rows. Trials that agree in the columns `keys` are one item.

    Over its trials, the `averaged` columns are averaged, and the `constant` ones must agree.
    """
    rating = _rating_column(table, rating)
    person = table.column(participant) if participant else _first_found(table, _PARTICIPANT_NAMES)
    people = _ranks(table.labels(person)) if person else None
    if person in keys:
        remark(
            "With ",
            Option("item", person),
            ", a word counts once for each participant, so the tests and intervals "
            "overstate the evidence.",
        )
    ratings = table.numbers(rating, blanks=True)
    rated = _rated(table, rating, ratings, chosen)
    check_scale(table, rating, np.where(rated, ratings, np.nan))
    if z_scores:
        ratings = _standardised(ratings, people)
    rows = np.flatnonzero(rated)
    texts = pl.DataFrame([table.text(key) for key in dict.fromkeys(keys)])[rows]
    texts = texts.select(pl.all().str.normalize("NFC").str.replace_all(r"\s+", " "))
    if (texts.to_series() == "").all():
        raise PhonotaxError(
            f"the column {quoted(keys[0])} has no transcriptions.", place=table.name
        )
    items = _ranks(texts.to_struct())
    if people is None and 2 * np.sum(np.bincount(items) > 1) <= items.max() + 1:
        others = _ranks(table.frame[rows].cast(pl.String, strict=False).to_struct())
        rows = rows[np.lexsort((others, items))]
        return Items(table.take(rows), rows, ratings[rows], None)
    order = np.lexsort((ratings[rows], items if people is None else people[rows], items))
    rows, items = rows[order], items[order]
    trials = Trials(items, ratings[rows], None if people is None else people[rows])
    first = np.minimum.reduceat(rows, np.flatnonzero(np.diff(items, prepend=-1)))
    means = _means(items, trials.ratings)
    frame = _item_columns(table.take(rows), items, keys, averaged, constant, rating, person)
    frame = frame.with_columns(pl.Series(rating, means))
    return Items(replace(table.take(first), frame=frame), first, means, trials)


def _rating_column(table: Table, rating: str | None) -> str:
    if found := table.column(rating) if rating else _first_found(table, RATING_NAMES):
        return found
    raise PhonotaxError(
        f'{table.name} has no column "rating". Say which of {listing(table.frame.columns, 20)} '
        "holds the ratings, with ",
        Option("rating"),
        ".",
    )


def _first_found(table: Table, names: Sequence[str]) -> str | None:
    return next(filter(None, map(table.find, names)), None)


def _rated(table: Table, column: str, ratings: Floats, chosen: Bools) -> Bools:
    if len(blank := np.flatnonzero(chosen & np.isnan(ratings))):
        remark(
            f"left out {counted(len(blank), table.unit)} with nothing in {quoted(column)} "
            f"({listing([table.line(row) for row in blank.tolist()])}).",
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
    deviations = ratings - _means(people, ratings)[people]
    n = np.bincount(people, ~np.isnan(ratings))
    spread = np.sqrt(_means(people, deviations**2) * n / np.maximum(n - 1, 1))
    return np.asarray(deviations / np.where(spread > 1e-12, spread, np.inf)[people])


def _item_columns(
    trials: Table,
    items: Ints,
    keys: Sequence[str],
    averaged: Sequence[str],
    constant: Sequence[str],
    rating: str,
    person: str | None,
) -> pl.DataFrame:
    """The columns that say something of an item, rather than of a trial."""
    first = np.flatnonzero(np.diff(items, prepend=-1))
    columns = []
    for column in trials.frame:
        differs = column.ne_missing(column[first[items]]).to_numpy()
        if column.name in keys or not (differs.any() or column.name in (rating, person)):
            columns.append(column[first])
        elif column.name in averaged:
            means = _means(items, trials.numbers(column.name, blanks=True))
            columns.append(pl.Series(column.name, means).fill_nan(None))
        elif column.name in constant:
            raise PhonotaxError(
                f"the trials of one item differ in {quoted(column.name)}. ",
                _advice(trials, column.name, person),
                place=trials.place(int(differs.argmax())),
            )
    return pl.DataFrame(columns)


def _advice(trials: Table, column: str, person: str | None) -> str:
    """Making items of each participant's trials would count every word once for each of them."""
    if (
        person
        and trials.frame.select(list({column, person})).n_unique()
        == trials.frame[person].n_unique()
    ):
        return (
            "That column tells of participants, but groups, folds and predictors are of items, "
            "whose ratings are averaged over participants. To compare participants, analyse each "
            "set's rows apart, or fit a mixed model to the trials with the scores of the items."
        )
    return Message(
        "If they are different stimuli, make them separate items with ", Option("item", column), "."
    )


def _means(groups: Ints, values: Floats) -> Floats:
    """Of the values that are there, summed in order of size."""
    order = np.argsort(values)[: np.sum(~np.isnan(values))]
    counts = np.bincount(groups[order], minlength=groups.max() + 1)
    return np.bincount(groups[order], values[order], len(counts)) / np.where(counts, counts, np.nan)


def _ranks(column: pl.Series) -> Ints:
    return column.rank("dense").to_numpy().astype(np.int64) - 1


def _numbered(values: Ints) -> Ints:
    return np.unique(values, return_inverse=True)[1]
