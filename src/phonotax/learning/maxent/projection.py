"""A tier as the learner searches it: its segments, and the classes that may fill a slot."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from phonotax.arrays import Bools, Ints
from phonotax.automata.alphabet import Alphabet
from phonotax.automata.boxes import WIDTH, cover
from phonotax.automata.terms import Term
from phonotax.errors import Option, PhonotaxError, quoted
from phonotax.learning.search.bound import Triple
from phonotax.learning.search.frames import Frame
from phonotax.learning.search.readable import ReadableClasses
from phonotax.learning.search.slots import SlotClasses, built_in_class, slot_classes
from phonotax.phonology.familiar import holders
from phonotax.phonology.patterns import Pattern, syntax
from phonotax.phonology.patterns.variables import copies

COPY, OTHER = "₁", "₋₁"
_LONGEST_LIST = 10  # a tier of more vowels is named by those that it lacks


class Window(NamedTuple):
    """Three classes. Two that are neither open nor edges may have to stand in a `relation`.

    That is `COPY`, any `OTHER` segment than a copy, or a feature on which they disagree.
    """

    classes: Triple
    relation: str = ""


@dataclass(frozen=True, eq=False)
class Projection:
    """The segments that a tier sees, and what may fill the slots of its constraints.

    Those are the `readable` classes, or with `every_class`, all natural classes.
    """

    name: str  # empty for the segments themselves
    alphabet: Alphabet
    members: Bools  # over the inventory
    readable: ReadableClasses
    every_class: bool = False

    @classmethod
    def of_segments(cls, alphabet: Alphabet, *, every_class: bool = False) -> Projection:
        readable = ReadableClasses(alphabet.inventory, alphabet.included)
        return cls("", alphabet, np.ones_like(alphabet.included), readable, every_class)

    def named(self, name: str) -> Projection:
        """A tier that the user gave."""
        place = Option("tier")
        members = Pattern.parse(name, self.alphabet.inventory, place=place).segment_class(place)
        if not members[self.alphabet.included].any():
            raise PhonotaxError(f"no word has a segment of {quoted(name)}.", place=place)
        return replace(self, name=name, members=members)

    def of_pattern(self, pattern: Pattern) -> Projection:
        """The tier that a stated constraint is on."""
        if pattern.sounds is None or pattern.tier is None:
            return self
        return replace(self, name=str(pattern.sounds.tier), members=pattern.tier)

    def subtier(self, members: Bools) -> Projection:
        """The tier of those segments, named as a class if they are one, and else listed."""
        among, vowels = self.alphabet.included, self.alphabet.inventory.vowels
        listed = self.readable.listed(members, among)
        if listed.count(",") >= _LONGEST_LIST and vowels[members].all():
            neutral = self.readable.listed(vowels & ~members, among).strip("{}")
            listed = f"{{^{built_in_class('C', self.alphabet.inventory)},{neutral}}}"
        return self.named(self.readable.name(members, None) or listed)

    def class_name(self, members: Bools) -> str | None:
        """A name for some of the tier's segments, if they have a short one."""
        return self.readable.name(members, self._within)

    @property
    def _within(self) -> Bools | None:
        return self.alphabet.inventory.tier(self.members) if self.name else None

    def parsed(self, body: str) -> Pattern:
        return Pattern.parse(self._on(body), self.alphabet.inventory)

    @cached_property
    def visible(self) -> Bools:
        return self.alphabet.visible(self.members)

    @cached_property
    def classes(self) -> SlotClasses:
        """Over the tier's own symbols."""
        inventory, within = self.alphabet.inventory, self._within
        if self.every_class:
            spare = frozenset(np.array(inventory.segments)[~self.alphabet.included].tolist())
            classes = slot_classes(replace(inventory, unattested=spare), within, complements=True)
        else:
            classes = self.readable.on(within)
        return replace(classes, members=classes.members[:, self.alphabet.columns][:, self.visible])

    def own(self, values: Ints | Bools | NDArray[np.int8]) -> Ints:
        """What holds of each of the inventory's segments, for the tier's; 0 for the edge."""
        return np.append(values[self.alphabet.included], 0)[self.visible]

    @cached_property
    def kinds(self) -> Ints:
        """A number for each of the tier's symbols, which its copies share. The edge has 0."""
        return self.own(copies(self.alphabet.inventory) + 1)

    def pattern(self, window: Window) -> Pattern:
        plain = self.parsed(self._text(window))
        if not window.relation or plain.sounds is None:
            return plain
        signs, indices = iter(("α", "-α")), iter((1, 1 if window.relation == COPY else -1))

        def related(slot: syntax.Slot) -> syntax.Slot:
            if isinstance(slot, syntax.Edge):
                return slot
            if window.relation in (COPY, OTHER):
                return syntax.Indexed(slot, next(indices))
            return self._with_value(slot, next(signs), window.relation)

        sounds = replace(plain.sounds, body=syntax.mapped(plain.sounds.body, related))
        return replace(plain, clauses=(syntax.Clause(sounds),))

    def cells(self, window: Window) -> Bools:
        """The cells of the tier's table of trigrams that a window matches."""
        if not window.relation:
            return cover(self.classes.members[list(window.classes)])
        boxes = self.alphabet.boxes(self.pattern(window))
        return cover(cast(Bools, boxes)[:, :, self.visible])

    def term(self, window: Window) -> Term:
        if window.relation:
            return self.alphabet.term(self.pattern(window))
        slots = np.zeros((WIDTH, self.alphabet.symbols), dtype=bool)
        slots[:, self.visible] = self.classes.members[list(window.classes)]
        return Term.window(self._on(self._text(window)), slots, self.visible)

    def _text(self, window: Window) -> str:
        return Frame((self.classes,) * WIDTH, WIDTH - 1).text(window.classes)

    def _on(self, body: str) -> str:
        return f"on {self.name}: {body}" if self.name else body

    def _with_value(self, slot: syntax.Slot, sign: str, feature: str) -> syntax.Bundle:
        """The class with a variable, and without a major class that the feature implies."""
        inventory = self.alphabet.inventory
        values = slot.values if isinstance(slot, syntax.Bundle) else ()
        valued = (inventory.values(feature) != 0) & self.members & self.alphabet.included
        idle = [
            value
            for value in values
            if value[1] in ("syllabic", "offglide") and holders((value,), inventory)[valued].all()
        ]
        values = tuple(value for value in values if value not in idle)
        return syntax.Bundle((*values, (sign, feature)))
