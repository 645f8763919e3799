"""Words as segment numbers in one flat array, with the user's other columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import polars as pl

from phonotax.arrays import Bools, Floats, Ints, Json
from phonotax.errors import Message, Option, PhonotaxError, counted, quoted, remark
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.symbols import code_points
from phonotax.phonology.table import Table, ranks

# Between the spellings of one form.
HOMOPHONES = "/"


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Word `i` is `segments[offsets[i]:offsets[i + 1]]`, and row `i` of `rows`."""

    inventory: Inventory
    segments: Ints
    offsets: Ints
    weights: Floats
    rows: Table = field(default_factory=Table, repr=False)
    # True at each segment that follows a syllable break which the user wrote.
    breaks: Bools | None = field(default=None, repr=False)

    @classmethod
    def of(cls, inventory: Inventory, words: Iterable[Sequence[int] | Ints]) -> Self:
        """A lexicon of words that are already numbers, each with weight 1."""
        listed = list(words)
        segments = np.fromiter(chain.from_iterable(listed), dtype=np.int32)
        return cls.of_lengths(inventory, segments, np.fromiter(map(len, listed), dtype=np.int64))

    @classmethod
    def of_lengths(cls, inventory: Inventory, segments: Ints, lengths: Ints) -> Self:
        offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
        return cls(inventory, segments.astype(np.int32, copy=False), offsets, np.ones(len(lengths)))

    @classmethod
    def joined(cls, inventory: Inventory, parts: Sequence[Self]) -> Self:
        """Several lexicons over one inventory, in order, with their spellings and weights of 1."""
        none = np.zeros(0, dtype=np.int32)
        segments = np.concatenate([none, *(part.segments for part in parts)])
        lengths = np.concatenate([none, *(part.lengths for part in parts)])
        joined = cls.of_lengths(inventory, segments, lengths)
        if all(part.spellings is None for part in parts):
            return joined
        return joined.spelled(pl.concat(part.written for part in parts))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return (
            f"<Lexicon of {counted(len(self), 'word')}, {counted(len(self.inventory), 'segment')}>"
        )

    def word(self, index: int) -> Ints:
        return self.segments[self.offsets[index] : self.offsets[index + 1]]

    def symbols(self, index: int) -> list[str]:
        return [self.inventory.segments[number] for number in self.word(index)]

    @property
    def table(self) -> pl.DataFrame:
        """The user's columns, one row for each word."""
        return self.rows.frame if self.rows.frame.width else self.forms.to_frame()

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def length_counts(self) -> Floats:
        """The total weight of the words of each length, from 0 up."""
        return np.bincount(self.lengths, self.weights).astype(np.float64)

    @cached_property
    def terminated(self) -> tuple[Ints, Ints]:
        """The segments with an edge after each word, and the word that each symbol belongs to."""
        symbols = np.insert(self.segments, self.offsets[1:], len(self.inventory))
        return symbols, np.repeat(np.arange(len(self), dtype=np.int32), self.lengths + 1)

    @cached_property
    def owners(self) -> Ints:
        """The word that each segment belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @property
    def positions(self) -> Ints:
        """Each segment's position in its word."""
        return np.arange(len(self.segments)) - np.repeat(self.offsets[:-1], self.lengths)

    @cached_property
    def example_order(self) -> Ints:
        """Short words first, as the clearest examples, and scattered over the alphabet."""
        return np.lexsort((self.form_numbers * 7919 % 10007, np.maximum(self.lengths, 5)))

    @cached_property
    def syllable_counts(self) -> Ints:
        return self.count(self.inventory.vowels)

    @cached_property
    def forms(self) -> pl.Series:
        """Each word as text, with spaces between its segments."""
        spelled = np.array([*(f"{symbol} " for symbol in self.inventory.segments), "\n"], object)
        text = "".join(spelled[self.padded(before=0)[0]].tolist())
        return pl.Series("form", text.replace(" \n", "\n").split("\n")[:-1], pl.String)

    @property
    def _spelling_column(self) -> str | None:
        return self.rows.find("spelling") or self.rows.find("word")

    @cached_property
    def spellings(self) -> pl.Series | None:
        """The column `spelling` or `word`. Merged homophones have theirs joined: to/too/two."""
        column = self._spelling_column
        return None if column is None else self.rows.text(column).alias("spelling")

    @property
    def written(self) -> pl.Series:
        """The spellings, which are empty where there are none."""
        blank = pl.repeat("", len(self), eager=True).alias("spelling")
        return blank if self.spellings is None else self.spellings

    @cached_property
    def names(self) -> pl.Series:
        """Each word as a reader knows it: by its spelling where there is one."""
        spellings = self.spellings
        return self.forms if spellings is None else spellings.zip_with(spellings != "", self.forms)

    @cached_property
    def form_numbers(self) -> Ints:
        """The rank of each word's form among the distinct ones: the same in any order of rows."""
        return ranks(self.forms)

    def count(self, members: Bools) -> Ints:
        """How many segments of a class each word has."""
        return np.bincount(self.owners[members[self.segments]], minlength=len(self))

    def places_of(self, sequence: Sequence[int]) -> Ints:
        """Where in `segments` a sequence begins, within one word."""
        places = np.flatnonzero(self.segments == sequence[0])
        places = places[places + len(sequence) <= self.offsets[self.owners[places] + 1]]
        for step, segment in enumerate(sequence):
            places = places[self.segments[places + step] == segment]
        return places

    def take(self, which: Ints | Bools | Sequence[int]) -> Self:
        """Some of the words, by a mask or by their numbers, over the same inventory."""
        chosen = np.asarray(which)
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(np.int64)
        lengths = self.lengths[chosen]
        offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
        places = np.repeat(self.offsets[chosen] - offsets[:-1], lengths) + np.arange(offsets[-1])
        return replace(
            self,
            segments=self.segments[places],
            offsets=offsets,
            weights=self.weights[chosen],
            rows=self.rows.take(chosen),
            breaks=None if self.breaks is None else self.breaks[places],
        )

    def batches(self, size: int = 50_000) -> Iterator[Self]:
        """The words in runs, so that working memory does not grow with a very long list."""
        for start in range(0, len(self), size):
            yield self if len(self) <= size else self._run(start, min(start + size, len(self)))

    def _run(self, start: int, stop: int) -> Self:
        places = slice(self.offsets[start], self.offsets[stop])
        return replace(
            self,
            segments=self.segments[places],
            offsets=self.offsets[start : stop + 1] - places.start,
            weights=self.weights[start:stop],
            rows=self.rows.take(np.arange(start, stop)),
            breaks=None if self.breaks is None else self.breaks[places],
        )

    def on_tier(self, members: Bools) -> Self:
        """The words with only the segments of a class."""
        offsets = np.concatenate([[0], np.cumsum(self.count(members))]).astype(np.int64)
        kept = self.segments[members[self.segments]]
        return replace(self, segments=kept, offsets=offsets, breaks=None)

    def bare(self) -> Self:
        """The transcriptions, weights and spellings, without the user's other columns."""
        return self.spelled(self.spellings)

    def spelled(self, spellings: pl.Series | None) -> Self:
        """The words with these spellings as their only column."""
        frame = pl.DataFrame() if spellings is None else spellings.to_frame("spelling")
        return replace(self, rows=Table(frame))

    def _backwards(self) -> Self:
        """The segments of each word from last to first, with nothing else that it had."""
        places = self.offsets[1:][self.owners] - 1 - self.positions
        return self.of_lengths(self.inventory, self.segments[places], self.lengths)

    def merged(self) -> Self:
        """One word for each distinct form, in sorted order, with the weights of its rows summed."""
        _, first = np.unique(self.form_numbers, return_index=True)
        summed = np.bincount(self.form_numbers, self.weights).astype(np.float64)
        merged = replace(self.take(first), weights=summed)
        if self.spellings is None or len(merged) == len(self):
            return merged
        spelling = pl.col("spelling")
        joined = (
            pl.DataFrame({"form": self.form_numbers, "spelling": self.spellings})
            .group_by("form")
            .agg(spelling.filter(spelling != "").unique().sort().str.join(HOMOPHONES))
            .sort("form")
        )
        frame = merged.rows.frame.with_columns(joined["spelling"].alias(str(self._spelling_column)))
        return replace(merged, rows=replace(merged.rows, frame=frame))

    def padded(self, before: int = 1, after: int = 1) -> tuple[Ints, Ints]:
        """Segments and offsets with word edges, numbered `len(inventory)`, around every word."""
        offsets = self.offsets + (before + after) * np.arange(len(self) + 1)
        tokens = np.full(offsets[-1], len(self.inventory), dtype=np.int32)
        shifts = before + (before + after) * self.owners
        tokens[np.arange(len(self.segments)) + shifts] = self.segments
        return tokens, offsets

    def require_features(self) -> None:
        """Refuse, in one message, all symbols that are in no chart. Remark on identical rows."""
        inventory = self.inventory
        unknown = [s for s in inventory.segments if s not in inventory.described]
        if unknown:
            lines = [self._unknown(symbol) for symbol in unknown[:30]]
            more = [f"… and {len(unknown) - 30} more symbols."] if len(unknown) > 30 else []
            advice = (
                Message(
                    "give a chart with ", Option("features"), ", or name their ", Option("notation")
                )
                if inventory.chart.built_in
                else "or add a row to the chart for each"
            )
            raise PhonotaxError("\n".join([*lines, *more, "Change the words, "]), advice, ".")
        for twins in inventory.twins:
            remark(
                f"{' and '.join(map(quoted, twins))} have the same features in "
                f"{inventory.chart.name}, so no natural class tells them apart."
            )

    def _unknown(self, symbol: str) -> str:
        users = np.unique(self.owners[self.segments == self.inventory.segments.index(symbol)])
        if not len(users):
            return f"{quoted(symbol)} has no features."
        points = "" if symbol.isascii() else f" ({code_points(symbol)})"
        return (
            f"{self.rows.place(users[0])}: {quoted(symbol)}{points} in "
            f"{quoted(self.forms[int(users[0])])} is not in {self.inventory.chart.name} "
            f"({counted(len(users), 'word')} with it). "
            f"{self.inventory.nearest(symbol)}"
        )

    def to_json(self) -> Json:
        """Transcriptions, weights and spellings, sorted, and never the user's other columns."""
        ordered = self.take(np.lexsort((ranks(self.names), self.weights, self.form_numbers)))
        uniform = bool((self.weights == 1).all())
        return {
            "forms": ordered.forms.to_list(),
            "weights": None if uniform else ordered.weights.tolist(),
            **({} if ordered.spellings is None else {"spellings": ordered.spellings.to_list()}),
        }

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        words = pl.Series(list(saved["forms"]), dtype=pl.String).str.split(" ")
        if words.has_nulls() or not len(words):
            raise ValueError("a training word is missing")
        segments = words.explode().cast(pl.Enum(inventory.segments)).to_physical()
        lexicon = cls.of_lengths(inventory, segments.to_numpy(), words.list.len().to_numpy())
        if "spellings" in saved:
            if len(saved["spellings"]) != len(lexicon):
                raise ValueError("a spelling is missing")
            lexicon = lexicon.spelled(pl.Series(saved["spellings"], dtype=pl.String))
        if saved["weights"] is None:
            return lexicon
        return replace(lexicon, weights=np.array(saved["weights"], float).reshape(len(lexicon)))
