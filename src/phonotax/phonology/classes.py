"""The natural classes of an inventory, each with its shortest name."""

from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import and_

import numpy as np

from phonotax import limits
from phonotax.arrays import Bools, Ints
from phonotax.errors import PhonotaxError
from phonotax.phonology.boundaries import BOUNDARY
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns.syntax import Bundle, segment_text
from phonotax.phonology.symbols import prosody

_BINARY = {
    *("syllabic", "consonantal", "sonorant", "continuant", "approximant", "voice", "anterior"),
    *("strident", "high", "low", "back", "round", "tense", "long", "stress", "main"),
}


@dataclass(frozen=True, eq=False)
class NaturalClasses:
    """Distinct classes, those with the fewest features first. Class 0 is `[]`, any segment."""

    inventory: Inventory
    members: Bools
    bundles: tuple[Bundle, ...]
    within: Bools

    def __len__(self) -> int:
        return len(self.bundles)

    @property
    def costs(self) -> Ints:
        """The number of features in each class's bundle."""
        return np.array([len(bundle.values) for bundle in self.bundles])

    @property
    def complements(self) -> Bools:
        return np.array([bundle.negated for bundle in self.bundles])

    def name(self, index: int) -> str:
        """The class as a pattern: a symbol where one says the same as several features."""
        bundle = self.bundles[index]
        members = np.flatnonzero(self.members[index]).tolist()
        if members == [self.inventory.boundary]:
            return BOUNDARY
        if len(bundle.values) > 1:
            symbol = self.inventory.segments[members[0]]
            for name in (symbol, prosody(symbol).bare):
                if sorted(self.inventory.family(name)) == members:
                    return segment_text(name)
            if len(members) == 1:
                return segment_text(symbol, exact=True)
        return str(bundle)


def natural_classes(
    inventory: Inventory, within: Bools | None = None, complements: bool = False, most: int = 0
) -> NaturalClasses:
    """Every set of segments, on the tier `within`, that a conjunction of features picks out.

    `most`, if given, is the number of features that a class may need.
    """
    tier = np.ones(len(inventory), dtype=bool) if within is None else inventory.tier(within)
    return _natural_classes(inventory, _as_bits(tier), complements, most)


@lru_cache(maxsize=64)
def _natural_classes(
    inventory: Inventory, tier: int, complements: bool, most: int
) -> NaturalClasses:
    specifications = list(_specifications(inventory).items())

    def minuses(name: tuple[int, ...]) -> int:
        return sum(specifications[number][0][0] != "+" for number in name)

    # Breadth first, so that the first name found for a class is a shortest one. Of those, the one
    # with the most plus values is the most telling.
    names: dict[int, tuple[int, ...]] = {tier: ()}
    frontier = dict(names)
    while frontier:
        found: dict[int, tuple[int, ...]] = {}
        for members, name in frontier.items():
            for number, ((sign, _), holders) in enumerate(specifications):
                narrower = members & holders
                # Lacking a diacritic singles out a segment, but makes no class of several.
                if (
                    narrower
                    and narrower not in names
                    and (sign != "0" or narrower.bit_count() == 1)
                ):
                    longer = (*name, number)
                    rival = found.setdefault(narrower, longer)
                    if rival is not longer and minuses(longer) < minuses(rival):
                        found[narrower] = longer
            if len(names) + len(found) > limits.NATURAL_CLASSES:
                raise PhonotaxError(
                    f"{inventory.chart.name} gives more than {limits.NATURAL_CLASSES:,} natural "
                    "classes. Remove features, or write 0 where a feature does not apply."
                )
        names |= found
        frontier = {members: name for members, name in found.items() if len(name) != most}

    bundles = {
        members: Bundle(tuple(specifications[number][0] for number in sorted(name)))
        for members, name in names.items()
    }
    if complements:
        for members, bundle in list(bundles.items())[1:]:
            bundles.setdefault(tier & ~members, Bundle(bundle.values, negated=True))
    rows = _as_rows([tier, *bundles], len(inventory))
    return NaturalClasses(inventory, rows[1:], tuple(bundles.values()), rows[0])


def _specifications(inventory: Inventory) -> dict[tuple[str, str], int]:
    """The feature values that classes are made of, each with the segments that have it.

    A user's chart gives all its values. In the built-in one, the minus value of a privative feature
    joins only if some segment cannot be singled out without it: `[-lateral,-nasal,-labial]` is no
    natural class, and such leftovers would multiply the classes tenfold.
    """
    every = {
        (sign, feature): _as_bits(inventory.values(feature) == value)
        for feature in inventory.features
        for sign, value in (("+", 1), ("-", -1), ("0", 0))
    }
    if not inventory.chart.built_in:
        return {name: holders for name, holders in every.items() if name[0] != "0"}
    kept = {(sign, f) for sign, f in every if sign == "+" or (sign == "-" and f in _BINARY)}
    for segment in range(len(inventory)):
        own = {name: holders for name, holders in every.items() if holders >> segment & 1}
        alike = reduce(and_, (own[name] for name in kept & own.keys()), (1 << len(inventory)) - 1)
        for name, holders in sorted(own.items(), key=lambda item: item[0][0] == "0"):
            if alike & holders != alike:
                kept.add(name)
                alike &= holders
    return {name: holders for name, holders in every.items() if name in kept}


def _as_bits(members: Bools) -> int:
    return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")


def _as_rows(sets: list[int], size: int) -> Bools:
    packed = b"".join(members.to_bytes(size // 8 + 1, "little") for members in sets)
    bits = np.unpackbits(np.frombuffer(packed, dtype=np.uint8), bitorder="little")
    return bits.reshape(len(sets), -1)[:, :size].astype(bool)
