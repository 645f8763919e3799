"""A class of segments as an English noun: "voiced obstruent", "/p, t, k/"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress

import numpy as np

from phonotax.arrays import Bools
from phonotax.phonology.english import ipa_symbols
from phonotax.phonology.familiar import FamiliarClass, familiar_classes
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import syntax
from phonotax.phonology.patterns.names import members

# A longer list of symbols, or a costlier name, is harder to read than the alternatives.
_LISTED, _MOST_LISTED, _DEAREST_NAME = 4, 10, 3.7


@dataclass(frozen=True)
class Noun:
    """`rest` follows the word that takes the plural. A list of symbols takes no article."""

    head: str
    rest: str = ""
    countable: bool = True

    def __str__(self) -> str:
        return self.head + self.rest

    @property
    def one(self) -> str:
        if not self.countable:
            return str(self)
        return f"{'an' if self.head[0] in 'aeiou' and self.head[:2] != 'uv' else 'a'} {self}"

    @property
    def many(self) -> str:
        if not self.countable:
            return f"of {self}" if "," in self.head else str(self)
        return self.head.replace(", ", "s, ").replace(" or ", "s or ") + "s" + self.rest


@lru_cache(maxsize=2048)
def noun(slot: syntax.Slot, inventory: Inventory, tier: syntax.Slot | None = None) -> Noun:
    """What a slot matches among the attested segments, or those of a tier."""
    if isinstance(slot, syntax.Edge | syntax.SyllableEdge):
        return Noun("word edge" if isinstance(slot, syntax.Edge) else "syllable edge")
    among = (
        inventory.attested if tier is None else inventory.attested & members(tier, inventory)[:-1]
    )
    matched = members(slot, inventory)
    found = matched[:-1] & among
    if matched[-1]:
        parts = [class_noun(found, among, inventory)] if found.any() else []
        return _either([*parts, Noun("word edge")])
    if not found.any():
        names = [p.text for p in syntax.within(slot) if isinstance(p, syntax.Name)]
        return _slashed(names, inventory) if names else Noun("segment", f" that is {slot}")
    if isinstance(slot, syntax.Name):
        return _slashed(symbols_of(found, among, inventory), inventory)
    return class_noun(found, among, inventory, str(slot) if isinstance(slot, syntax.Bundle) else "")


def class_noun(found: Bools, among: Bools, inventory: Inventory, features: str = "") -> Noun:
    """The plainest true name of some of the segments in question, at worst by their `features`."""
    if (boundary := among & ~inventory.sounds).any():
        for whole, head in ((boundary, "morpheme edge"), (among & ~boundary, "sound")):
            if np.array_equal(found, whole):
                return Noun(head)
    symbols = symbols_of(found, among, inventory)
    name = _name(found, among, inventory)
    if name and (len(symbols) > _LISTED or name.cost < min(len(symbols), 2.5)):
        return _named(name)
    if len(symbols) <= _LISTED:
        return _slashed(symbols, inventory)
    ways = list(_roundabout(found, among, inventory))
    if features and not re.search("[αβγ^]", features):
        ways.append((_MOST_LISTED - 1.0, Noun(f"{features} segment")))
    if len(symbols) <= _MOST_LISTED or not ways:
        ways.append((float(len(symbols)), _slashed(symbols, inventory)))
    return min(ways, key=lambda way: way[0])[1]


def symbols_of(chosen: Bools, among: Bools, inventory: Inventory) -> list[str]:
    """As in a pattern, a vowel written plain stands for that vowel with any stress and tone."""
    split = set(compress(inventory._plains, (among & ~chosen).tolist()))
    pairs = compress(zip(inventory.segments, inventory._plains, strict=True), chosen.tolist())
    return list(dict.fromkeys(symbol if plain in split else plain for symbol, plain in pairs))


def _named(name: FamiliarClass) -> Noun:
    head = name.name.replace("non-main-stressed ", "")
    return Noun(head, " without main stress" * (head != name.name))


def _slashed(symbols: list[str], inventory: Inventory) -> Noun:
    if inventory.is_arpabet:
        symbols = ipa_symbols(symbols, stressed=inventory.has_stress)
    return Noun(f"/{', '.join(symbols)}/", countable=False)


def _either(nouns: list[Noun]) -> Noun:
    first, *others = nouns
    return replace(first, rest=first.rest + "".join(f" or {each}" for each in others))


@lru_cache(maxsize=8)
def _names(inventory: Inventory) -> tuple[list[FamiliarClass], Bools]:
    names = [each for each in familiar_classes(inventory) if each.cost < _DEAREST_NAME]
    return names, np.array([each.members for each in names])


@lru_cache(maxsize=64)
def _plainest(inventory: Inventory, scope: bytes) -> dict[bytes, FamiliarClass]:
    """By the members that it has within a scope, the first name of each class."""
    names, rows = _names(inventory)
    within = map(np.ndarray.tobytes, rows[::-1] & np.frombuffer(scope, dtype=bool))
    return dict(zip(within, reversed(names), strict=True))


def _name(found: Bools, among: Bools, inventory: Inventory) -> FamiliarClass | None:
    """A name that holds off the tier as well is the more telling."""
    on_all, on_tier = (_plainest(inventory, each.tobytes()) for each in (inventory.attested, among))
    return on_all.get(found.tobytes()) or on_tier.get(found.tobytes())


def _roundabout(found: Bools, among: Bools, inventory: Inventory) -> Iterator[tuple[float, Noun]]:
    """A wider class less a part, or a narrower one and the rest; each with its length."""
    names, rows = _names(inventory)
    rows = rows & among
    wider = np.flatnonzero(rows[:, found].all(axis=1))
    narrower = np.flatnonzero(~rows[:, ~found].any(axis=1))
    narrower = narrower[np.argsort(-rows[narrower].sum(axis=1), kind="stable")]
    for row in [*wider[:12], *narrower[:12]]:
        if not (other := rows[row] ^ found).any() or not rows[row].any():
            continue
        symbols, name = symbols_of(other, among, inventory), _name(other, among, inventory)
        length, part = float(len(symbols)), _slashed(symbols, inventory)
        if name and name.cost + 1 < length:
            length, part = name.cost + 1, _named(name)
        whole = _named(_name(rows[row], among, inventory) or names[row])
        less = Noun(whole.head, f"{whole.rest} other than {part.one}")
        yield 1 + names[row].cost + length, less if row in wider else _either([whole, part])
