"""Tying the names in a pattern to an inventory."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from phonotax.arrays import Bools
from phonotax.errors import Option, quoted, suggestion
from phonotax.phonology import english
from phonotax.phonology.boundaries import BOUNDARY, BOUNDARY_FEATURE
from phonotax.phonology.chart import standard_name
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import syntax
from phonotax.phonology.patterns.syntax import PatternFault, occurrences
from phonotax.phonology.segmentation import Segmenter, Unreadable
from phonotax.phonology.symbols import composed, key

_INDEXED = re.compile(f"(.+?)({syntax.INDEX})")
_BUILT_IN = {
    name: syntax.Bundle(((sign, "syllabic"),), label=name)
    for name, sign in syntax.BUILT_IN_CLASSES.items()
}


def members(slot: syntax.Slot, inventory: Inventory) -> Bools:
    """Which segments a slot matches, and in the last place, whether it matches a word edge.

    A slot with a variable matches what it would for any value.
    """
    found = np.zeros(len(inventory) + 1, dtype=bool)
    if isinstance(slot, syntax.Edge):
        found[-1] = True
    elif isinstance(slot, syntax.Name):
        exact = inventory.number(slot.text) if slot.quoted else None
        found[inventory.family(slot.text) if exact is None else exact] = True
    elif isinstance(slot, syntax.Bundle):
        found[:-1] = True
        for sign, feature in slot.values:
            values = inventory.values(feature)
            if sign[-1] in syntax.VARIABLES:
                found[:-1] &= (values != 0) & (not slot.negated)
            else:
                found[:-1] &= values == "-0+".index(sign) - 1
    elif isinstance(slot, syntax.Indexed):
        found[:-1] = members(slot.slot, inventory)[:-1] & inventory.sounds
    elif isinstance(slot, syntax.OneOf):
        for item in slot.items:
            if not (slot.negated and any(occurrences(item))):
                found |= members(item, inventory)
    if isinstance(slot, syntax.Bundle | syntax.OneOf) and slot.negated:
        found = np.append(~found[:-1], False)
    return found


def visible(sounds: syntax.Sounds, inventory: Inventory) -> Bools:
    """The segments that a pattern sees.

    A morpheme boundary is on every tier, but a pattern about syllables sees it only if it names it.
    """
    seen = inventory.tier(members(sounds.tier or syntax.Bundle(()), inventory)[:-1])
    if sounds.uses_syllables and not any(map(_names_boundary, sounds.parts())):
        return seen & inventory.sounds
    return seen


def _names_boundary(slot: syntax.Slot) -> bool:
    if isinstance(slot, syntax.Bundle):
        return any(standard_name(feature) == BOUNDARY_FEATURE for _, feature in slot.values)
    return isinstance(slot, syntax.Name) and slot.text == BOUNDARY


@dataclass(frozen=True)
class Resolver:
    """Puts definitions in place of class names, and if `strict`, checks every other name."""

    inventory: Inventory
    classes: Mapping[str, syntax.Slot]
    strict: bool
    v_is_vowel: bool = False
    indices: tuple[int, ...] = ()

    def reading(self, clauses: Sequence[syntax.Clause]) -> "Resolver":
        """The resolver for one pattern. In English, V is a vowel unless that has other ARPAbet."""
        tests = (clause.test for clause in clauses if isinstance(clause.test, syntax.Sounds))
        symbols, indices = [], []
        for part in (part for test in tests for part in test.parts()):
            if isinstance(part, syntax.Indexed):
                indices.append(part.index)
            elif isinstance(part, syntax.Name):
                if split := _INDEXED.fullmatch(part.text):
                    indices.append(syntax.index_number(split[2]))
                if part.quoted or (split[1] if split else part.text) not in (*self.classes, "V"):
                    symbols.append(split[1] if split else part.text)
        in_english = self.inventory.is_arpabet and bool(self.inventory.vowels.any())
        v_is_vowel = in_english and not any(map(english.is_arpabet, symbols))
        return replace(self, v_is_vowel=v_is_vowel, indices=tuple(indices))

    def sounds(self, sounds: syntax.Sounds) -> syntax.Sounds:
        return syntax.Sounds(
            self.expression(sounds.body),
            sounds.tier and self.slot(sounds.tier),
            sounds.not_after and self.expression(sounds.not_after),
            sounds.not_before and self.expression(sounds.not_before),
        )

    def expression(self, node: syntax.Expression) -> syntax.Expression:
        return syntax.mapped(node, self.slot)

    def slot(self, node: syntax.Slot) -> syntax.Slot:
        if isinstance(node, syntax.OneOf):
            return replace(node, items=tuple(map(self.slot, node.items)))
        if isinstance(node, syntax.Indexed):
            return self._indexed(node)
        if isinstance(node, syntax.Name):
            split = _INDEXED.fullmatch(node.text)
            if node.quoted or not split or self._knows(node.text):
                return self._name(node)
            index = syntax.index_number(split[2])
            if not self.strict and self.indices.count(index) < 2:
                return node  # A segment such as h₂, which these words lack.
            return self._indexed(syntax.Indexed(replace(node, text=split[1]), index, node.column))
        if isinstance(node, syntax.Bundle) and self.strict:
            for sign, feature in node.values:
                self._check_feature(sign, feature, node.column)
        return node

    def _knows(self, text: str) -> bool:
        return text in self.classes or bool(self.inventory.family(text))

    def _indexed(self, node: syntax.Indexed) -> syntax.Indexed:
        """Braces keep the index apart from a name that it would be read as part of, as in h₂."""
        slot = self._name(node.slot) if isinstance(node.slot, syntax.Name) else self.slot(node.slot)
        node = replace(node, slot=slot)
        joins = self._knows(str(node)) or str(slot)[-1] in syntax.SUBSCRIPTS + "#+"
        return replace(node, slot=syntax.OneOf((slot,))) if joins else node

    def _name(self, name: syntax.Name) -> syntax.Slot:
        known = bool(self.inventory.family(name.text))
        meaning = None if name.quoted else self.classes.get(name.text, _BUILT_IN.get(name.text))
        if meaning is _BUILT_IN["V"] and known and self.v_is_vowel:
            return replace(_BUILT_IN["V"], label="")  # Spelled out, it can stand beside any symbol.
        if meaning is _BUILT_IN["C"] and self.inventory._has_offglides:
            meaning = syntax.Bundle((("-", "syllabic"), ("-", "offglide")), label="C")
        if meaning is not None and known:
            spelled_out = (
                replace(meaning, label="") if isinstance(meaning, syntax.Bundle) else meaning
            )
            raise PatternFault(
                name.column,
                f"{name.text} is both a class and a segment here. "
                f'Write {spelled_out} for the class, or "{name.text}" for the segment.',
            )
        if meaning is None and self.strict and not known and not self._is_english(name.text):
            raise PatternFault(
                name.column,
                f"{quoted(name.text)} is no segment or class of these words. "
                f"{self._advice(name.text)}",
            )
        return meaning or name

    def _is_english(self, symbol: str) -> bool:
        """A short English list may lack a sound, but a pattern may still mention it."""
        sound = english.is_arpabet(symbol) or key(symbol) in english.FROM_IPA
        return self.inventory.is_arpabet and sound

    def _advice(self, text: str) -> str:
        if re.search(f"{syntax.INDEX}.", text):
            return "For a sequence, leave spaces, as in C₁ V C₁."
        names = [*self.inventory.segments, *self.classes, *_BUILT_IN]
        try:
            pieces = Segmenter(names).split(text)
        except Unreadable:
            pieces = []
        if len(pieces) > 1 and all(p in names or self.inventory.family(p) for p in pieces):
            return f"For a sequence, leave spaces: {' '.join(pieces)}."
        if len(text) > 3:
            return suggestion(
                composed(text), [*self.classes, "syllables", *self.inventory.segments]
            )
        return self.inventory.nearest(text)

    def _check_feature(self, sign: str, feature: str, column: int) -> None:
        chart, name = self.inventory.chart, standard_name(feature)
        if name == "syllabic":
            return
        if chart.column(feature) is None:
            if name == BOUNDARY_FEATURE:
                raise PatternFault(
                    column,
                    "a lone + is a morpheme boundary, and these words have none. To keep those of "
                    "a word list, give ",
                    Option("boundaries"),
                    ". For a repeat, leave no space, as in C+.",
                )
            if chart.built_in and name in ("stress", "main"):
                raise PatternFault(column, f"these words mark no stress, so none is [±{feature}].")
            advice = suggestion(feature, self.inventory.features or ["syllabic"])
            raise PatternFault(
                column, f"no segment has the feature {quoted(feature)} in {chart.name}. {advice}"
            )
        if (
            sign not in ("+", "0")
            and not chart.built_in
            and self.inventory.values(feature).min() >= 0
        ):
            raise PatternFault(
                column,
                f"nothing is -{feature} in {chart.name}. "
                f"For all that lack it, write [^+{feature}].",
            )
