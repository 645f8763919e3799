"""Rated items with every predictor's values, and which of them the statistics can use."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from phonotax.analysis.ratings.items import Items, Trials
from phonotax.arrays import Bools, Floats
from phonotax.errors import PhonotaxError, counted, listing, quoted
from phonotax.formats.words import ReadWords
from phonotax.models.predictors import Predictor, Values, merged
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.table import with_new_columns


@dataclass(frozen=True)
class Scored:
    items: Items
    words: ReadWords
    inventory: Inventory
    predictors: tuple[Predictor, ...]
    values: tuple[Values, ...]

    def __post_init__(self) -> None:
        terms = [term for values in self.values for term in values.terms]
        for names in (terms, [predictor.name for predictor in self.predictors]):
            if twice := [name for name, count in Counter(names).items() if count > 1]:
                raise PhonotaxError(f"Two predictors are named {quoted(twice[0])}. Rename one.")
        if self.used.sum() < 3 or not np.ptp(self.ratings):
            why = f" ({next(iter(self.reasons.values()))})" if self.reasons else ""
            raise PhonotaxError(
                f"{self.items.table.name} has {counted(int(self.used.sum()), 'item')} with a "
                f"rating and a score{why}. A correlation needs 3 or more, not all rated alike."
            )

    @cached_property
    def reasons(self) -> dict[int, str]:
        """Why an item lacks a value, in the order of the input."""
        unreadable = np.flatnonzero(~self.words.readable).tolist()
        reasons = merged(self.values).reasons | {i: self.words.notes[i] for i in unreadable}
        return {i: reasons[i] for i in sorted(reasons, key=lambda i: self.items.rows[i])}

    @cached_property
    def used(self) -> Bools:
        """The items that every predictor has a value for, so that all are judged on the same."""
        return ~np.isin(np.arange(len(self.items.ratings)), list(self.reasons))

    @cached_property
    def ratings(self) -> Floats:
        return self.items.ratings[self.used]

    @cached_property
    def trials(self) -> Trials | None:
        return self.items.trials and self.items.trials.of_items(self.used)

    @cached_property
    def lexicon(self) -> Lexicon:
        return self.words.lexicon.take(self.used[self.words.readable])

    @cached_property
    def blocks(self) -> dict[str, dict[str, Floats]]:
        """Each predictor's terms."""
        return {
            predictor.name: {term: column[self.used] for term, column in values.terms.items()}
            for predictor, values in zip(self.predictors, self.values, strict=True)
        }

    @cached_property
    def notes(self) -> dict[int, str]:
        """How an item was read, if that is worth a word, and why it lacks a value."""
        read, reasons = self.words.notes, self.reasons
        return {
            item: "; ".join(dict.fromkeys(each[item] for each in (read, reasons) if item in each))
            for item in read.keys() | reasons.keys()
        }

    @cached_property
    def readings(self) -> list[str]:
        """Each different note on how the items in use were read, with the lines that it is on."""
        table, lines = self.items.table, defaultdict(list)
        for item in sorted(self.words.notes, key=lambda item: self.items.rows[item]):
            if self.used[item]:
                lines[self.words.notes[item]].append(table.line(item))
        return [
            f"{counted(len(some), 'item')} ({table.unit} {listing(sorted(set(some)), 3)}): {note}"
            for note, some in lines.items()
        ]

    def table(self, **predictions: Floats) -> pl.DataFrame:
        """Every item in the order of the input, with its values and its note."""
        items, notes = self.items, self.notes
        pairs = zip(self.predictors, self.values, strict=True)
        added = {
            **({"trials": np.bincount(items.trials.items)} if items.trials else {}),
            **merged([values for each, values in pairs if each.source != "column"]).terms,
            **{name: _spread(column, self.used) for name, column in predictions.items()},
            "read_as": _spread_text(self.words.lexicon.forms, self.words.readable),
            "note": pl.Series([notes.get(i) for i in range(len(self.used))], dtype=pl.String),
        }
        table = with_new_columns(items.table.frame, pl.DataFrame(added).fill_nan(None))
        return table[np.argsort(items.rows)]


def item_values(predictor: Predictor, words: ReadWords) -> Values:
    """A predictor's values for all items, the unreadable ones too."""
    if not words.readable.any():
        raise PhonotaxError(f"no word can be read; {words.notes[0]}.", place=words.table.name)
    rows, values = np.flatnonzero(words.readable), predictor.values(words.lexicon)
    return Values(
        {term: _spread(column, words.readable) for term, column in values.terms.items()},
        {
            int(rows[word]): f"{words.table.place(rows[word])}: {reason}"
            for word, reason in values.reasons.items()
        },
    )


def _spread_text(texts: pl.Series, present: Bools) -> pl.Series:
    gaps = pl.repeat(None, len(present), dtype=pl.String, eager=True)
    return gaps.scatter(np.flatnonzero(present), texts)


def _spread(values: Floats, present: Bools) -> Floats:
    spread = np.full(len(present), np.nan)
    spread[present] = values
    return spread
