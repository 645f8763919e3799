"""A class of segments as an English noun: "voiced obstruent", "/p, t, k/"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress

import numpy as np

from phonotax.arrays import Bools
from phonotax.phonology.chart import standard_name
from phonotax.phonology.english import ipa_symbols
from phonotax.phonology.familiar import FamiliarClass, adjective, familiar_classes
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
        parts = [_class_noun(found, among, inventory)] if found.any() else []
        return _either([*parts, Noun("word edge")])
    if not found.any():
        names = [p.text for p in syntax.within(slot) if isinstance(p, syntax.Name)]
        return _slashed(names, inventory) if names else Noun("segment", f" that is {slot}")
    if isinstance(slot, syntax.Name):
        return _slashed(symbols_of(found, among, inventory), inventory)
    return _class_noun(found, among, inventory, slot if isinstance(slot, syntax.Bundle) else None)


def _class_noun(
    found: Bools, among: Bools, inventory: Inventory, bundle: syntax.Bundle | None = None
) -> Noun:
    """The plainest true name of some of the segments in question, at worst by their features."""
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
    if bundle and not bundle.negated and all(sign in "+-0" for sign, _ in bundle.values):
        ways.append(_by_features(bundle, found, inventory))
    if len(symbols) <= _MOST_LISTED or not ways:
        ways.append((float(len(symbols)), _slashed(symbols, inventory)))
    return min(ways, key=lambda way: way[0])[1]


def _by_features(bundle: syntax.Bundle, found: Bools, inventory: Inventory) -> tuple[float, Noun]:
    """An adjective for each feature, or else the features themselves; with its length."""
    kinds = {"vowel": inventory.vowels, "consonant": inventory._consonants}
    head = next((name for name, kind in kinds.items() if kind[found].all()), "segment")
    values = [(sign, standard_name(feature)) for sign, feature in bundle.values]
    words = [adjective(*each) for each in values if head not in kinds or each[1] != "syllabic"]
    if None in words:
        return _MOST_LISTED - 1.0, Noun(f"{bundle} {head}")
    return 2.0 + 2 * len(words), Noun(" ".join([*map(str, words), head]))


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
    """/h/ and /ʔ/ have the features of aspirated and glottalized sounds, but not their names."""
    oral = inventory.attested & (inventory.values("glottal") <= 0)
    names = [
        each
        for each in familiar_classes(inventory)
        if each.cost < _DEAREST_NAME
        and (each.members[oral].any() or not {"aspirated", "glottalized"} & {*each.adjectives})
    ]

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
