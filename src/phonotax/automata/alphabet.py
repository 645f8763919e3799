"""The segments that strings are made of, and words and patterns numbered by them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from phonotax import limits
from phonotax.arrays import Bools, Ints
from phonotax.automata.boxes import WIDTH, pad
from phonotax.automata.patterns import machine_of
from phonotax.automata.terms import MAX_STATES, Term
from phonotax.errors import Option, PhonotaxError
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

MAX_SEGMENTS = limits.MAXENT_SEGMENTS
_SPARE_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Alphabet:
    """The segments that the sums over all strings range over, numbered afresh."""

    inventory: Inventory
    included: Bools

    @classmethod
    def of(cls, lexicon: Lexicon) -> Alphabet:
        """A chart made for the language is taken whole, so that its gaps are learned too.

        Of a general chart, with many segments to spare, only the attested ones are taken.
        """
        inventory = lexicon.inventory
        attested = inventory.attested | (
            np.bincount(lexicon.segments, minlength=len(inventory)) > 0
        )
        general = (~attested).sum() > max(2, _SPARE_SHARE * attested.sum())
        return cls(inventory, attested if general else np.ones_like(attested))

    @cached_property
    def columns(self) -> Bools:
        """Which of the inventory's segments and the edge are symbols here."""
        return np.append(self.included, True)

    @property
    def symbols(self) -> int:
        return int(self.columns.sum())

    def checked(self) -> Alphabet:
        if self.symbols - 1 > MAX_SEGMENTS:
            raise PhonotaxError(
                f"A maxent grammar takes at most {MAX_SEGMENTS} segments, and here there are "
                f"{self.symbols - 1}. Leave tone or stress off (",
                Option("ignore"),
                "), write rare segments as commoner ones, or use ",
                Option("kind", "ngram"),
                ".",
            )
        return self

    def visible(self, tier: Bools | None) -> Bools:
        """The symbols that are on a tier of the inventory's segments, the edge among them."""
        seen = self.included if tier is None else self.inventory.tier(tier)
        return np.append(seen[self.included], True)

    @cached_property
    def narrowed(self) -> Inventory:
        """An inventory of just these segments, for numbering words; it has no onsets."""
        segments = tuple(compress(self.inventory.segments, self.included))
        return Inventory(segments, self.inventory.chart)

    def encode(self, lexicon: Lexicon) -> Lexicon:
        """Words of the inventory, numbered by the alphabet, which must have all their segments."""
        numbers = (np.cumsum(self.included) - 1).astype(np.int32)
        return Lexicon(self.narrowed, numbers[lexicon.segments], lexicon.offsets, lexicon.weights)

    def decode(self, segments: Ints, lengths: Ints) -> Lexicon:
        """Strings of the alphabet's symbols, as words of the inventory."""
        return Lexicon.of_lengths(self.inventory, np.flatnonzero(self.included)[segments], lengths)

    def boxes(self, pattern: Pattern) -> Bools | None:
        """A sequence of up to three classes as a stack of padded windows; None for all else."""
        if len(pattern.slots or ()) > WIDTH or pattern.windows is None:
            return None
        windows = pattern.windows[:, :, self.columns]
        possible = np.all(windows.any(axis=2), axis=1)
        return pad(windows[possible] if possible.any() else windows[:1])

    def term(self, pattern: Pattern) -> Term:
        """A pattern as something to sum over; one that cannot be is refused by name."""
        if (slots := self.boxes(pattern)) is not None:
            return Term.window(str(pattern), slots, self.visible(pattern.tier))
        return Term(str(pattern), machine_of(pattern, 4 * MAX_STATES).over(self.columns))
