"""Counting sequences of segments, and the smoothed probabilities that follow from the counts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from phonotax.arrays import Floats, Ints, Json, stable_order
from phonotax.automata.markov import MarkovChain
from phonotax.errors import PhonotaxError
from phonotax.models.settings import Smoothing
from phonotax.phonology.lexicon import Lexicon

_MOST_CELLS = 30_000_000


def for_counting(lexicon: Lexicon, keep_all: bool = False) -> Lexicon:
    """The words that have weight, lightest first, so that no sum depends on the order of rows."""
    order = np.argsort(lexicon.weights, kind="stable")
    return lexicon.bare().take(order[(lexicon.weights[order] != 0) | keep_all])


class Index:
    """Distinct keys, numbered in sorted order. Any other key gets the number -1."""

    def __init__(self, keys: Ints) -> None:
        self._direct: Ints | None = None
        self.numbers: Ints
        if keys.max(initial=0) > 8 * len(keys) + 2**16:
            order = stable_order(keys)
            ordered = keys.take(order)
            first = np.append(True, ordered[1:] != ordered[:-1])
            self.keys, self.numbers = ordered[first], np.empty(len(keys), dtype=np.int64)
            self.numbers[order] = np.cumsum(first) - 1
            return
        # Where the keys are dense enough, a table is much quicker than sorting and searching.
        self.keys = np.flatnonzero(np.bincount(keys))
        self._direct = np.full(keys.max(initial=0) + 2, -1)
        self._direct[self.keys] = np.arange(len(self.keys))
        self.numbers = self._direct[keys]

    def find(self, keys: Ints) -> Ints:
        if self._direct is not None:
            return self._direct.take(keys.clip(-1, len(self._direct) - 1))
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, places, -1)


def distinct_rows(rows: Ints, base: int) -> tuple[Ints, Ints]:
    """The different rows of numbers below `base`, sorted, and which of them each row is."""
    index = Index(rows[:, 0].astype(np.int64))
    distinct, numbers = index.keys[:, None], index.numbers
    for column in rows.T[1:]:
        index = Index(numbers * base + column)
        earlier, last = np.divmod(index.keys, base)
        distinct, numbers = np.column_stack([distinct[earlier], last]), index.numbers
    return distinct, numbers


class _Level:
    """The counts after every context of one length. A last entry of 0 answers for the unseen."""

    def __init__(self, context_keys: Ints, outcomes: Ints, counts: Floats, base: int) -> None:
        self.contexts = Index(context_keys)
        self.pairs = Index(self.contexts.numbers * base + outcomes)
        self.counts = np.bincount(self.pairs.numbers, counts, len(self.pairs.keys) + 1).astype(
            float
        )
        size = len(self.contexts.keys) + 1
        self.totals = np.bincount(self.contexts.numbers, counts, size).astype(float)
        self.kinds = np.bincount(self.pairs.keys // base, minlength=size)


@dataclass(frozen=True, eq=False)
class Counts:
    """Distinct rows of numbers with their counts. A row is a context, then the outcome after it.

    Smoothing spreads its mass over `outcomes` possibilities. Every number is below `base`.
    """

    grams: Ints
    counts: Floats
    outcomes: int
    base: int

    @classmethod
    def of(cls, grams: Ints, weights: Floats, outcomes: int, base: int) -> Self:
        distinct, numbers = distinct_rows(grams, base)
        counts = np.bincount(numbers, weights).astype(np.float64)
        return cls(distinct[counts != 0], counts[counts != 0], outcomes, base)

    @property
    def order(self) -> int:
        return int(self.grams.shape[1])

    @cached_property
    def _levels(self) -> list[_Level]:
        keys, levels = np.zeros(len(self.grams), dtype=np.int64), []
        for length in range(self.order):
            levels.append(_Level(keys, self.grams[:, -1], self.counts, self.base))
            keys = (
                levels[-1].contexts.numbers * self.base + self.grams[:, -(length + 2) % self.order]
            )
        return levels

    def contexts(self, histories: Ints) -> list[Ints]:
        """The number of each history's last 0, 1, 2 ... symbols as a context, or -1 if unseen."""
        found = [self._levels[0].contexts.find(np.zeros(len(histories), dtype=np.int64))]
        for length, level in enumerate(self._levels[1:], start=1):
            found.append(level.contexts.find(found[-1] * self.base + histories[:, -length]))
        return found

    def seen(self, grams: Ints) -> tuple[Floats, Floats]:
        """How often each row was counted, and how often its context."""
        level, contexts = self._levels[-1], self.contexts(grams[:, :-1])[-1]
        pairs = level.pairs.find(contexts * self.base + grams[:, -1])
        return level.counts[pairs], level.totals[contexts]

    def probabilities(self, grams: Ints, smoothing: Smoothing) -> Floats:
        """P(outcome | context) for each row."""
        if smoothing == "witten-bell":
            return self._witten_bell(grams)
        counts, totals = self.seen(grams)
        if smoothing == "add-one":
            return (counts + 1) / (totals + self.outcomes)
        return counts / np.where(totals > 0, totals, 1)

    def _witten_bell(self, grams: Ints) -> Floats:
        estimate = np.full(len(grams), 1 / self.outcomes)
        for level, contexts in zip(self._levels, self.contexts(grams[:, :-1]), strict=True):
            counts = level.counts[level.pairs.find(contexts * self.base + grams[:, -1])]
            estimate = witten_bell(counts, level.totals[contexts], level.kinds[contexts], estimate)
        return estimate

    def unigram_probabilities(self) -> Floats:
        """The smoothed chance of each number below `base`, whatever its context."""
        unigrams = self.of(self.grams[:, -1:], self.counts, self.outcomes, self.base)
        return unigrams.probabilities(np.arange(self.base)[:, None], "witten-bell")

    def markov_chain(self, smoothing: Smoothing) -> MarkovChain:
        """For n-grams whose last two numbers are the word edge and any new segment."""
        edge, back = self.base - 2, self.order - 1
        seen = self.grams[:, :-1]
        shortened = [np.where(np.arange(back) < cut, edge + 1, seen) for cut in range(back + 1)]
        histories = np.concatenate(shortened)
        names, first = np.unique(self._state_names(histories), return_index=True)
        if len(names) * self.base > _MOST_CELLS:
            raise PhonotaxError("This model has too many contexts for that. Use a lower order.")
        weights = np.empty((len(names), self.base))
        next_state = np.empty(weights.shape, dtype=np.int32)
        for symbol in range(self.base):
            grams = np.column_stack([histories[first], np.full(len(names), symbol)])
            weights[:, symbol] = self.probabilities(grams, smoothing)
            next_state[:, symbol] = np.searchsorted(names, self._state_names(grams[:, 1:]))
        start = np.searchsorted(names, self._state_names(np.full((1, back), edge)))
        return MarkovChain(weights, next_state, int(start[0]))

    def _state_names(self, histories: Ints) -> Ints:
        """A number for the longest seen context that each history ends in."""
        names = np.zeros(len(histories), dtype=np.int64)
        for length, contexts in enumerate(self.contexts(histories)):
            names = np.where(contexts >= 0, contexts * self.order + length, names)
        return names

    def to_json(self) -> Json:
        return {"grams": self.grams.T.tolist(), "counts": self.counts.tolist()}

    @classmethod
    def from_json(cls, saved: Json, outcomes: int, base: int) -> Self:
        grams, counts = np.array(saved["grams"], np.int64).T, np.array(saved["counts"], float)
        fits = grams.ndim == 2 and counts.shape == grams.shape[:1]
        if not fits or (counts <= 0).any() or (grams < 0).any() or (grams >= base).any():
            raise ValueError("its counts do not fit its segments")
        return cls(grams, counts, outcomes, base)


def witten_bell(counts: Floats, totals: Floats, kinds: Ints, fallback: Floats) -> Floats:
    """A context leans on the fallback once for each kind of outcome that it has had."""
    leaning = np.maximum(kinds, 1)
    return (counts + leaning * fallback) / (totals + leaning)


def log(probabilities: Floats) -> Floats:
    """Minus infinity for 0, which whoever scores words turns into a reason."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
