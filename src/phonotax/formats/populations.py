"""Which population each word belongs to, from a column of labels or columns of counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phonotax import limits
from phonotax.arrays import Bools, Floats, Ints
from phonotax.errors import PhonotaxError, listing, quoted
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Sorted:
    """Words sorted into populations. `counts[word, population]` includes the word's weight."""

    lexicon: Lexicon
    populations: tuple[str, ...]
    counts: Floats

    def take(self, which: Ints | Bools) -> "Sorted":
        return Sorted(self.lexicon.take(which), self.populations, self.counts[which])

    def in_order(self) -> "Sorted":
        """The same words in an order that does not depend on the file's, so that no digit does."""
        return self.take(np.lexsort((*self.counts.T, self.lexicon.form_numbers)))

    @property
    def shares(self) -> Floats:
        totals = self.counts.sum(axis=1, keepdims=True)
        return np.asarray(self.counts / np.where(totals > 0, totals, 1))


def by_label(lexicon: Lexicon, column: str) -> Sorted:
    labels = lexicon.rows.labels(column)
    populations = tuple(labels.unique().sort())
    _check_number(lexicon, populations, f"the column {quoted(column)}")
    counts = np.column_stack([(labels == name).to_numpy() for name in populations])
    return _weighted(lexicon, populations, counts.astype(np.float64))


def by_counts(lexicon: Lexicon, columns: Sequence[str], *, tokens: bool) -> Sorted:
    """Each row counts once, divided by its shares, unless its counts are to be `tokens`."""
    table = lexicon.rows
    populations = tuple(dict.fromkeys(table.column(name) for name in columns))
    _check_number(lexicon, populations, "--counts")
    counts = np.column_stack([table.numbers(name, least=0) for name in populations])
    totals = counts.sum(axis=1, keepdims=True)
    if not tokens and not totals.all():
        raise PhonotaxError(
            f"{table.place(int(totals.argmin()))}: {listing(populations)} are all 0, so the word "
            "is in no population. Give it a count, or remove the row."
        )
    return _weighted(lexicon, populations, counts if tokens else counts / totals)


def _check_number(lexicon: Lexicon, populations: Sequence[str], source: str) -> None:
    if len(populations) < 2:
        raise PhonotaxError(
            f"{lexicon.rows.name}: {source} gives only one population, {listing(populations)}. "
            "A comparison needs two or more."
        )
    if len(populations) > limits.POPULATIONS:
        raise PhonotaxError(
            f"{lexicon.rows.name}: {source} gives {len(populations):,} populations, and the limit "
            f"is {limits.POPULATIONS}. Check that it names the groups to compare."
        )


def _weighted(lexicon: Lexicon, populations: tuple[str, ...], counts: Floats) -> Sorted:
    counts = counts * lexicon.weights[:, None]
    if empty := [name for name, n in zip(populations, counts.sum(axis=0), strict=True) if not n]:
        raise PhonotaxError(f"{lexicon.rows.name}: no word of {listing(empty)} has any weight.")
    return Sorted(lexicon, populations, counts)
