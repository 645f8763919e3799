"""Which population each word belongs to, from a column of labels, counts, or its word list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import PurePath

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.arrays import Bools, Floats, Ints, kish_scale
from phonotax.errors import Option, PhonotaxError, counted, listing, quoted, remark
from phonotax.formats.charts import read_chart
from phonotax.formats.reading import LexiconReading
from phonotax.phonology.chart import BUILT_IN
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.table import Table
from phonotax.phonology.transcription import transcribe

# How many times more words a label needs, for a like-spelled one to look like a slip for it.
_COMMONER = 10


@dataclass(frozen=True, eq=False)
class Labelled:
    """Words with their populations. `counts[word, population]` includes the word's weight.

    Learned constraints see the `stems`. Related words have the same number in `families`.
    """

    lexicon: Lexicon
    populations: tuple[str, ...]
    counts: Floats
    stems: Lexicon
    families: Ints

    @classmethod
    def of(cls, lexicon: Lexicon, populations: tuple[str, ...], counts: Floats) -> "Labelled":
        """Whole words, with no relatives but their homophones."""
        return cls(lexicon, populations, counts, lexicon, lexicon.form_numbers)

    def take(self, which: Ints | Bools) -> "Labelled":
        lexicon = self.lexicon.take(which)
        stems = lexicon if self.stems is self.lexicon else self.stems.take(which)
        return Labelled(lexicon, self.populations, self.counts[which], stems, self.families[which])

    @property
    def order(self) -> Ints:
        """An order of the words that does not depend on the file's, so that no digit does."""
        forms = (self.stems.form_numbers, self.lexicon.form_numbers)
        return np.lexsort((self.families, *self.counts.T, *forms))

    def as_evidence(self) -> "Labelled":
        """With counts that sum to the effective number of words."""
        return replace(self, counts=self.counts * kish_scale(self.counts.sum(axis=1)))

    @property
    def shares(self) -> Floats:
        totals = self.counts.sum(axis=1, keepdims=True)
        return np.asarray(self.counts / np.where(totals > 0, totals, 1))


def by_label(lexicon: Lexicon, column: str) -> Labelled:
    labels = lexicon.rows.labels(column)
    populations = tuple(labels.unique().sort())
    _check_number(lexicon, populations, f"the column {quoted(column)}")
    counts = np.column_stack([(labels == name).to_numpy() for name in populations])
    _remark_on_slips(
        lexicon.rows, dict(zip(populations, map(np.flatnonzero, counts.T), strict=True))
    )
    return _weighted(lexicon, populations, counts.astype(np.float64))


def by_counts(lexicon: Lexicon, columns: Sequence[str], *, tokens: bool) -> Labelled:
    """Each row counts once, divided by its shares, unless its counts are to be `tokens`."""
    table = lexicon.rows
    populations = tuple(dict.fromkeys(table.column(name) for name in columns))
    _check_number(lexicon, populations, Option("counts"))
    counts = np.column_stack([table.numbers(name, least=0) for name in populations])
    totals = counts.sum(axis=1, keepdims=True)
    if not tokens and not totals.all():
        raise PhonotaxError(
            f"{listing(populations)} are all 0, so the word is in no population. Give it a count, "
            "or remove the row.",
            place=table.place(int(totals.argmin())),
        )
    return _weighted(lexicon, populations, counts if tokens else counts / totals)


def labelled_by_list(lists: Sequence[Lexicon], reading: LexiconReading) -> Lexicon:
    """Several word lists as one, with the name of each word's list in a column `label`."""
    files = [each.rows.name for each in lists]
    names = [PurePath(file).stem for file in files]
    names = names if len({name.casefold() for name in names}) == len(names) else files
    if len(set(names)) < len(names):
        raise PhonotaxError(
            f"Two of the word lists are named {quoted(max(files, key=files.count))}."
        )
    if len({each.inventory.is_arpabet for each in lists}) > 1:
        raise PhonotaxError(f"Only some of {listing(files)} are in ARPAbet. Transcribe them alike.")
    frame = pl.concat(
        (
            each.table.with_columns(form=each.forms, label=pl.lit(name))
            for each, name in zip(lists, names, strict=True)
        ),
        how="diagonal_relaxed",
    )
    chart = BUILT_IN if reading.features is None else read_chart(reading.features, reading.encoding)
    breaks = [np.zeros(len(e.segments), bool) if e.breaks is None else e.breaks for e in lists]
    return replace(
        transcribe(frame["form"], chart, boundaries=reading.boundaries).lexicon,
        weights=np.concatenate([each.weights for each in lists]),
        rows=Table(frame, " and ".join(files)),
        breaks=None if all(each.breaks is None for each in lists) else np.concatenate(breaks),
    )


def _remark_on_slips(table: Table, members: Mapping[str, Ints]) -> None:
    """A rare label that is spelled like a common one is more likely a slip than a population."""
    for name, rows in members.items():
        common = {n.casefold(): n for n, r in members.items() if len(r) >= _COMMONER * len(rows)}
        for alike in get_close_matches(name.casefold(), common, n=1, cutoff=0.75):
            lines = listing([table.line(row) for row in rows], 5)
            remark(
                f"{table.name}, {table.unit}{'s' * (len(rows) > 1)} {lines}: {quoted(name)} is "
                f"taken as a population of {counted(len(rows), 'word')}. If it is a slip for "
                f"{quoted(common[alike])}, correct it."
            )


def _check_number(lexicon: Lexicon, populations: Sequence[str], source: str | Option) -> None:
    if len(populations) < 2:
        raise PhonotaxError(
            source,
            f" gives only one population, {listing(populations)}. A comparison needs two or more.",
            place=lexicon.rows.name,
        )
    if len(populations) > limits.POPULATIONS:
        raise PhonotaxError(
            source,
            f" gives {len(populations):,} populations, and the limit is "
            f"{limits.POPULATIONS}. Check that it names the groups to compare.",
            place=lexicon.rows.name,
        )


def _weighted(lexicon: Lexicon, populations: tuple[str, ...], counts: Floats) -> Labelled:
    counts = counts * lexicon.weights[:, None]
    if empty := [name for name, n in zip(populations, counts.sum(axis=0), strict=True) if not n]:
        raise PhonotaxError(f"no word of {listing(empty)} has any weight.", place=lexicon.rows.name)
    return Labelled.of(lexicon, populations, counts)
