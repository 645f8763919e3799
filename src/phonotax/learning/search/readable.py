"""The classes that a linguist would write, each under its plainest name.

A cost is about the number of features that a class feels like, and so is in the units of
`phonology.familiar`. The costs are judgements, made by reading learned grammars.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.learning.search.slots import ANY, SlotClasses, distinct
from phonotax.phonology.boundaries import BOUNDARY_FEATURE
from phonotax.phonology.classes import natural_classes
from phonotax.phonology.familiar import familiar_classes, holders
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns.nouns import symbols_of
from phonotax.phonology.patterns.syntax import Bundle, segment_text

_SEGMENT, _VARIANT = 1.6, 2.9  # a vowel with any stress and tone, and with just one
_BOUNDARY = 0.6
_MERGED, _MANNER = 4, ("syllabic", "sonorant")  # the most in a set, and what they must share

_SET, _SET_MEMBERS = 1.5, 3  # a set costs this, and half a feature for each member
_SET_CONTRASTS = 3  # the most features on which the two segments behind a set may differ

_UNFAMILIAR, _OF_OWN_CHART = 1.2, 0.5  # beside the features of a class that has no name
_COMPLEMENT, _DEAREST_NEGATED = 2.3, 2.1
_DEAREST = 3.7

_DISPENSABLE = ("delayed_release", "rhotic", "offglide", "syllabic")
_NARROWNESS = 1e-3  # only enough to break ties towards the more general class

Values = tuple[tuple[str, str], ...]


class _Entry(NamedTuple):
    """A class is a bundle of `values`, or else a list of its members. It may be a complement."""

    cost: float
    members: Bools
    values: Values | None = None
    negates: "_Entry | None" = None
    consonantal: bool = False  # a complement that has no vowels


class ReadableClasses:
    """The classes of an inventory that differ on the segments `among`."""

    def __init__(self, inventory: Inventory, among: Bools) -> None:
        self.inventory, self.among = inventory, among
        plain = [*self._bundles(), *self._segments(), *self._sets()]
        plain = [plain[row] for row in distinct(self._members(plain) & among, self._costs(plain))]
        self._entries = [*plain, *self._complements(plain)]
        self._rows, self._prices = self._members(self._entries), self._costs(self._entries)
        self._negated = np.array([entry.negates is not None for entry in self._entries])

    def on(self, tier: Bools | None) -> SlotClasses:
        """Those that differ on a tier, or on all segments, cheapest first."""
        seen = self.among if tier is None else self.among & tier
        # A complement is no class of its own where a plainer one has the same members.
        rows = distinct(self._rows & seen, self._prices + _DEAREST * self._negated)
        rows = rows[np.argsort(self._prices[rows], kind="stable")]
        edge = np.arange(len(seen) + 1) == len(seen)
        members = self._rows[rows] if tier is None else self._rows[rows] & tier

        @cache
        def name(row: int) -> str:
            return ("", "#")[row] if row < ANY else self._name(self._entries[rows[row - ANY]], seen)

        return SlotClasses(
            np.vstack([np.ones_like(edge), edge, np.pad(members, ((0, 0), (0, 1)))]),
            np.r_[0.0, 0.0, self._prices[rows]],
            np.r_[False, False, self._negated[rows]],
            name,
        )

    def name(self, members: Bools, tier: Bools | None) -> str | None:
        """The plainest name of some segments on a tier: a class, or a few of one manner."""
        inventory, seen = self.inventory, self.among if tier is None else self.among & tier
        same = np.flatnonzero((self._rows == members)[:, seen].all(axis=1) & ~self._negated)
        if len(same):
            return self._name(self._entries[same[0]], seen)
        families = self._families[(self._families & members).any(axis=1)]
        whole = np.array_equal(families.any(axis=0) & seen, members & seen)
        alike = not any(np.ptp(inventory.values(name)[members & seen]) for name in _MANNER)
        return self.listed(members, seen) if whole and alike and len(families) <= _MERGED else None

    def listed(self, members: Bools, seen: Bools) -> str:
        """Segments by their symbols, with as few as say just those."""
        texts = [
            self._symbol(s, members, seen) for s in symbols_of(members & seen, seen, self.inventory)
        ]
        return texts[0] if len(texts) == 1 else f"{{{','.join(texts)}}}"

    @staticmethod
    def _members(entries: list[_Entry]) -> Bools:
        return np.array([entry.members for entry in entries])

    def _costs(self, entries: list[_Entry]) -> Floats:
        shares = self._members(entries)[:, self.among].mean(axis=1)
        return np.asarray([entry.cost for entry in entries] + _NARROWNESS * (1 - shares))

    def _bundles(self) -> Iterator[_Entry]:
        inventory = self.inventory
        for each in familiar_classes(inventory):
            if each.cost < _DEAREST:
                yield _Entry(each.cost + 0.01 * bool(each.values), each.members, each.values)
        built_in = inventory.chart.built_in
        natural = natural_classes(inventory, most=2 if built_in else 3)
        for bundle, members in zip(natural.bundles, natural.members, strict=True):
            vowels = inventory.vowels[members]
            mixed = len(bundle.values) > 1 and vowels.any() and not vowels.all()
            if not mixed and all(s != "0" and f != BOUNDARY_FEATURE for s, f in bundle.values):
                cost = len(bundle.values) + (_UNFAMILIAR if built_in else _OF_OWN_CHART)
                yield _Entry(cost, members, bundle.values)

    @cached_property
    def _families(self) -> Bools:
        """Each segment with its variants of stress and tone."""
        plain = np.array(self.inventory._plains)
        return np.asarray(np.unique(plain[self.among & self.inventory.sounds])[:, None] == plain)

    def _segments(self) -> Iterator[_Entry]:
        yield from (_Entry(_SEGMENT, family) for family in self._families)
        yield _Entry(_BOUNDARY, ~self.inventory.sounds)
        yield from (
            _Entry(_VARIANT, row) for row in np.eye(len(self.among), dtype=bool)[self.among]
        )

    def _sets(self) -> Iterator[_Entry]:
        """For two similar segments, all that have what they share, if those are few."""
        inventory, families = self.inventory, self._families
        values = np.array([inventory.values(name) for name in inventory.features or ["syllabic"]])
        having = np.vstack([values > 0, values < 0]).T
        lacked = (~having & self.among[:, None]).astype(np.float32)
        has = families @ lacked == 0
        plus, minus = np.split(has.astype(np.float32), 2, axis=1)
        first, second = np.nonzero(np.triu(plus @ minus.T + minus @ plus.T <= _SET_CONTRASTS, 1))
        sharing = (has[first] & has[second]).astype(np.float32) @ ~has.T == 0
        for row in np.unique(sharing[sharing.sum(axis=1) <= _SET_MEMBERS], axis=0):
            yield _Entry(_SET + row.sum() / 2, np.asarray(families[row].any(axis=0)))

    def _complements(self, plain: list[_Entry]) -> Iterator[_Entry]:
        vowels = self.inventory.vowels
        for entry in plain:
            signs = [sign for sign, name in entry.values or [("+", "")] if name != "syllabic"]
            if _BOUNDARY < entry.cost < _DEAREST_NEGATED and ("+" in signs or len(signs) > 1):
                cost = entry.cost + _COMPLEMENT
                yield _Entry(cost, ~entry.members, negates=entry)
                if not (entry.members & vowels).any():
                    yield _Entry(cost - 0.1, ~entry.members & ~vowels, None, entry, True)

    def _name(self, entry: _Entry, seen: Bools) -> str:
        if entry.negates is not None:
            inner = self._name(entry.negates, seen)
            if entry.consonantal and (self.inventory.vowels & seen).any():
                return f"{{^{self._bundle((('+', 'syllabic'),), seen)},{inner.strip('{}')}}}"
            return f"[^{inner[1:]}" if inner.startswith("[") else f"{{^{inner.strip('{}')}}}"
        bundle = None if entry.values is None else self._bundle(entry.values, seen)
        count = len(symbols_of(entry.members & seen, seen, self.inventory))
        if bundle is None or (
            bundle not in ("[]", "C", "V") and count <= (_SET_MEMBERS if "," in bundle else 1)
        ):
            return self.listed(entry.members, seen)
        return bundle

    def _bundle(self, values: Values, seen: Bools) -> str:
        """Without the features that say nothing here. A second one may stay, as the usual name."""
        inventory = self.inventory
        meant = holders(values, inventory) & seen
        for letter, members in (("V", inventory.vowels), ("C", inventory._consonants)):
            if (
                (values or not seen[self.among].all())
                and np.array_equal(members & seen, meant)
                and not inventory.family(letter)
            ):
                return letter
        for value in sorted(values, key=lambda value: value[1] not in _DISPENSABLE):
            rest = tuple(each for each in values if each != value)
            idle = value[1] in ("syllabic", "offglide") or holders((value,), inventory)[seen].all()
            if (idle or len(rest) > 1) and np.array_equal(holders(rest, inventory) & seen, meant):
                values = rest
        columns = [(sign, inventory.chart.column(name), name) for sign, name in values]
        own = tuple((s, n if at is None else inventory.chart.features[at]) for s, at, n in columns)
        return str(Bundle(own))

    def _symbol(self, symbol: str, members: Bools, seen: Bools) -> str:
        if self.inventory.number(symbol) == self.inventory.boundary is not None:
            return symbol
        family = self.inventory.family(symbol)
        return segment_text(symbol, exact=bool((seen & ~members)[family].any()))
