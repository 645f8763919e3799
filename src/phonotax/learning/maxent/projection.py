"""A tier as the learner searches it: its segments, and the classes that may fill a slot."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phonotax.arrays import Bools
from phonotax.automata.alphabet import Alphabet
from phonotax.automata.boxes import WIDTH
from phonotax.automata.terms import Term
from phonotax.errors import Option, PhonotaxError, quoted
from phonotax.learning.search.bound import Triple
from phonotax.learning.search.frames import Frame
from phonotax.learning.search.slots import ANY, SlotClasses, built_in_class, slot_classes
from phonotax.phonology.patterns import Pattern


@dataclass(frozen=True, eq=False)
class Projection:
    """The segments that a tier sees, and what may fill the slots of its constraints."""

    name: str  # empty for the segments themselves
    alphabet: Alphabet
    members: Bools  # over the inventory

    @classmethod
    def of_segments(cls, alphabet: Alphabet) -> Projection:
        return cls("", alphabet, np.ones_like(alphabet.included))

    @classmethod
    def named(cls, name: str, alphabet: Alphabet) -> Projection:
        members = Pattern.parse(name, alphabet.inventory, place=Option("tier")).segment_class(
            Option("tier")
        )
        if not members[alphabet.included].any():
            raise PhonotaxError(f"no word has a segment of {quoted(name)}.", place=Option("tier"))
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

    def subtier(self, visible: Bools) -> Projection:
        """The tier of those symbols, which are a natural class, the vowels or the consonants."""
        inventory, classes = self.alphabet.inventory, self.all_classes
        sounds = self.alphabet.included & inventory.sounds
        wanted = visible[:-1][sounds[self.alphabet.included]]
        for letter, members in (("V", inventory.vowels), ("C", ~inventory.vowels)):
            if np.array_equal(members[sounds], wanted):
                return Projection(built_in_class(letter, inventory), self.alphabet, members)
        same = classes.members[ANY:, :-1][:, sounds] == wanted
        row = ANY + int(same.all(axis=1).argmax())
        return Projection(classes.name(row), self.alphabet, classes.members[row, :-1])
