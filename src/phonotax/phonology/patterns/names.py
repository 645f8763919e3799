"""Tying the names in a pattern to an inventory."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from phonotax.arrays import Bools
from phonotax.errors import quoted, suggestion
from phonotax.phonology import english
from phonotax.phonology.chart import standard_name
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import syntax
from phonotax.phonology.patterns.syntax import PatternFault
from phonotax.phonology.segmentation import Segmenter, Unreadable
from phonotax.phonology.symbols import composed, key

_BUILT_IN = {
    name: syntax.Bundle(((sign, "syllabic"),), label=name)
    for name, sign in syntax.BUILT_IN_CLASSES.items()
}


def members(slot: syntax.Slot, inventory: Inventory) -> Bools:
    """Which segments a slot matches, and in the last place, whether it matches a word edge."""
    found = np.zeros(len(inventory) + 1, dtype=bool)
    if isinstance(slot, syntax.Edge):
        found[-1] = True
    elif isinstance(slot, syntax.Name):
        exact = inventory.number(slot.text) if slot.quoted else None
        found[inventory.family(slot.text) if exact is None else exact] = True
    elif isinstance(slot, syntax.Bundle):
        found[:-1] = True
        for sign, feature in slot.values:
            found[:-1] &= inventory.values(feature) == "-0+".index(sign) - 1
    elif isinstance(slot, syntax.OneOf):
        for item in slot.items:
            found |= members(item, inventory)
    if isinstance(slot, syntax.Bundle | syntax.OneOf) and slot.negated:
        found = np.append(~found[:-1], False)
    return found


@dataclass(frozen=True)
class Resolver:
    """Puts definitions in place of class names, and if `strict`, checks every other name."""

    inventory: Inventory
    classes: Mapping[str, syntax.Slot]
    strict: bool

    def sounds(self, sounds: syntax.Sounds) -> syntax.Sounds:
        return syntax.Sounds(
            self.expression(sounds.body),
            sounds.tier and self.slot(sounds.tier),
            sounds.not_after and self.expression(sounds.not_after),
            sounds.not_before and self.expression(sounds.not_before),
        )

    def expression(self, node: syntax.Expression) -> syntax.Expression:
        if isinstance(node, syntax.Chain | syntax.Choice):
            return replace(node, items=tuple(map(self.expression, node.items)))
        if isinstance(node, syntax.Repeat):
            return replace(node, item=self.expression(node.item))
        return self.slot(node)

    def slot(self, node: syntax.Slot) -> syntax.Slot:
        if isinstance(node, syntax.OneOf):
            return replace(node, items=tuple(map(self.slot, node.items)))
        if isinstance(node, syntax.Name):
            return self._name(node)
        if isinstance(node, syntax.Bundle) and self.strict:
            for sign, feature in node.values:
                self._check_feature(sign, feature, node.column)
        return node

    def _name(self, name: syntax.Name) -> syntax.Slot:
        known = bool(self.inventory.family(name.text))
        meaning = None if name.quoted else self.classes.get(name.text, _BUILT_IN.get(name.text))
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
            if chart.built_in and name in ("stress", "main"):
                raise PatternFault(column, f"these words mark no stress, so none is [±{feature}].")
            advice = suggestion(feature, self.inventory.features or ["syllabic"])
            raise PatternFault(
                column, f"no segment has the feature {quoted(feature)} in {chart.name}. {advice}"
            )
        if sign == "-" and not chart.built_in and self.inventory.values(feature).min() >= 0:
            raise PatternFault(
                column,
                f"nothing is -{feature} in {chart.name}. "
                f"For all that lack it, write [^+{feature}].",
            )
