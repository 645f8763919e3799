"""Between phonology and arrays: the alphabet, each tier's classes, and patterns as terms."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phonotax.arrays import Bools
from phonotax.errors import PhonotaxError, quoted
from phonotax.learning.maxent.machines import Machine
from phonotax.learning.maxent.terms import MAX_STATES, Term
from phonotax.learning.maxent.windows import WIDTH, Words, pad
from phonotax.learning.search.bound import Triple
from phonotax.learning.search.frames import Frame
from phonotax.learning.search.slots import ANY, SlotClasses, built_in_class, slot_classes
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

MAX_SEGMENTS = 160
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
                f"{self.symbols - 1}. Leave tone or stress off (--ignore), write rare segments as "
                "commoner ones, or use --kind ngram."
            )
        return self

    def visible(self, tier: Bools | None) -> Bools:
        """The symbols that are on a tier of the inventory's segments, the edge among them."""
        return np.append((self.included if tier is None else tier)[self.included], True)

    def words(self, lexicon: Lexicon) -> Words:
        numbers = (np.cumsum(self.included) - 1).astype(np.int32)
        return Words(numbers[lexicon.segments], lexicon.offsets, lexicon.weights, self.symbols - 1)

    def lexicon(self, words: Words) -> Lexicon:
        segments = np.flatnonzero(self.included)[words.segments]
        return Lexicon.of_lengths(self.inventory, segments, words.lengths)

    def term(self, pattern: Pattern) -> Term:
        """A pattern as something to sum over; one that cannot be is refused by name."""
        slots = None if pattern.window is None else pad(pattern.window[:, self.columns])
        if slots is not None:
            return Term.window(str(pattern), slots, self.visible(pattern.tier))
        automaton = pattern.automaton(4 * MAX_STATES)
        arcs = automaton.transitions[:, self.columns]
        start = int(arcs[0, -1])
        machine = Machine.counter(arcs, automaton.hits[arcs], start, automaton.hits[start])
        return Term(str(pattern), machine)


@dataclass(frozen=True, eq=False)
class Tier:
    """The segments that a tier sees, and what may fill the slots of its constraints."""

    name: str  # empty for the segments themselves
    alphabet: Alphabet
    members: Bools  # over the inventory

    @classmethod
    def of_segments(cls, alphabet: Alphabet) -> Tier:
        return cls("", alphabet, np.ones_like(alphabet.included))

    @classmethod
    def named(cls, name: str, alphabet: Alphabet) -> Tier:
        members = Pattern.parse(name, alphabet.inventory, place="--tier").segment_class("--tier")
        if not members[alphabet.included].any():
            raise PhonotaxError(f"--tier: no word has a segment of {quoted(name)}.")
        return cls(name, alphabet, members)

    @cached_property
    def visible(self) -> Bools:
        return self.alphabet.visible(self.members)

    @cached_property
    def all_classes(self) -> SlotClasses:
        inventory, included = self.alphabet.inventory, self.alphabet.included
        spare = frozenset(np.array(inventory.segments)[~included].tolist())
        within = self.members if self.name else None
        return slot_classes(replace(inventory, unattested=spare), within, complements=True)

    @cached_property
    def classes(self) -> SlotClasses:
        """The same classes, over the tier's own symbols."""
        members = self.all_classes.members[:, self.alphabet.columns][:, self.visible]
        return replace(self.all_classes, members=members)

    def term(self, window: Triple) -> Term:
        classes = self.all_classes
        frame = Frame((classes,) * WIDTH, WIDTH - 1, f"on {self.name}:" if self.name else "")
        slots = classes.members[list(window)][:, self.alphabet.columns]
        return Term.window(frame.text(window), slots, self.visible)

    def subtier(self, visible: Bools) -> Tier:
        """The tier of those symbols, which are a natural class, the vowels or the consonants."""
        inventory, classes = self.alphabet.inventory, self.all_classes
        for letter, members in (("V", inventory.vowels), ("C", ~inventory.vowels)):
            if np.array_equal(members[self.alphabet.included], visible[:-1]):
                return Tier(built_in_class(letter, inventory), self.alphabet, members)
        same = classes.members[ANY:, :-1][:, self.alphabet.included] == visible[:-1]
        row = ANY + int(same.all(axis=1).argmax())
        return Tier(classes.name(row), self.alphabet, classes.members[row, :-1])
