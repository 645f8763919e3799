"""The segments of a language, numbered, with their features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phonotax import limits
from phonotax.arrays import Bools, Json
from phonotax.errors import quoted
from phonotax.phonology.boundaries import BOUNDARY, BOUNDARY_FEATURE
from phonotax.phonology.chart import BUILT_IN, PROSODIC, Chart, looks_syllabic, standard_name
from phonotax.phonology.english import FROM_IPA, UNSTRESSED, is_arpabet
from phonotax.phonology.symbols import key, prosody, without, without_accent


@dataclass(frozen=True, eq=False)
class Inventory:
    """A segment's number is its place in `segments`. The word edge is number `len(inventory)`."""

    segments: tuple[str, ...]
    chart: Chart
    # Segments that the chart has, or that a test word brought, but no training word uses.
    unattested: frozenset[str] = frozenset()
    # The clusters that may begin a syllable.
    onsets: tuple[tuple[int, ...], ...] = ()
    # Tied segments that may be typed without their tie, since the cluster is all but unknown.
    untied: tuple[str, ...] = ()

    @classmethod
    def of(cls, symbols: Iterable[str], chart: Chart = BUILT_IN) -> Self:
        """The inventory of these symbols, and of every other one in a short chart."""
        used = set(symbols)
        variants = {without(s, stress=True, tone=True) for s in used - set(chart.rows)}
        listed = [s for s in chart.rows if s in used or (chart.is_short and s not in variants)]
        segments = (*listed, *sorted(used - set(listed), key=lambda s: (key(s), s)))
        return cls(segments, chart, frozenset(segments) - used)._charting(segments)

    def __len__(self) -> int:
        return len(self.segments)

    def extended(self, symbols: Sequence[str]) -> Self:
        """This inventory with new segments after the old ones, which keep their numbers."""
        if not symbols:
            return self
        segments, unattested = (*self.segments, *symbols), self.unattested | set(symbols)
        return replace(self._charting(symbols), segments=segments, unattested=unattested)

    def _charting(self, symbols: Sequence[str]) -> Self:
        """Among IPA or SAMPA symbols, a capital such as N is not ARPAbet, and gets no features."""
        capitals = all(map(is_arpabet, self.segments)) or self.is_arpabet or not self.chart.built_in
        charted = [symbol for symbol in symbols if capitals or not is_arpabet(symbol)]
        charted = [symbol for symbol in charted if key(symbol) not in self.chart.faults]
        return replace(self, chart=self.chart.covering(charted))

    def number(self, symbol: str) -> int | None:
        """The number of a segment, under any spelling of it."""
        return self._numbers.get(symbol, self._numbers.get(key(symbol)))

    def family(self, symbol: str) -> list[int]:
        """The segments that a symbol stands for: a vowel written plain has any stress and tone.

        English in ARPAbet also answers to IPA.
        """
        if self.is_arpabet and not is_arpabet(symbol) and self.number(symbol) is None:
            return self._english_family(symbol)
        exact = self.number(symbol)
        marked = self._families.get(key(symbol), [])
        return marked if exact is None else [exact, *marked]

    def _english_family(self, symbol: str) -> list[int]:
        bare, stress, _ = prosody(key(symbol).removesuffix(UNSTRESSED))
        stress = 0 if key(symbol).endswith(UNSTRESSED) else stress
        name = FROM_IPA.get(bare, "")
        if not is_arpabet(name):
            return []
        if not self.has_stress:
            return self.family(prosody(name).bare)
        if stress is not None:
            return self.family(f"{prosody(name).bare}{stress}")
        return self.family("AH1") + self.family("AH2") if bare == "ʌ" else self.family(name)

    def values(self, feature: str) -> NDArray[np.int8]:
        """Each segment's value of a feature: 1, -1, or 0 where it has none."""
        column = self.chart.column(feature)
        if self.boundary is not None and standard_name(feature) == BOUNDARY_FEATURE:
            return np.where(self.sounds, -1, 1).astype(np.int8)
        if standard_name(feature) == "syllabic" and (
            column is None or self._matrix[:, column].min() >= 0
        ):
            return (np.where(self.vowels, 1, -1) * self.sounds).astype(np.int8)
        return np.zeros(len(self), np.int8) if column is None else self._matrix[:, column]

    def tier(self, members: Bools) -> Bools:
        """What the tier of a class sees: its members, and any morpheme boundary."""
        return members | ~self.sounds

    @cached_property
    def boundary(self) -> int | None:
        """The number of the morpheme boundary, if these words keep theirs."""
        return self._numbers.get(BOUNDARY) if BOUNDARY_FEATURE in self.chart.features else None

    @cached_property
    def sounds(self) -> Bools:
        """All the segments but the morpheme boundary."""
        return np.array([number != self.boundary for number in range(len(self))], dtype=bool)

    def nearest(self, symbol: str) -> str:
        """A sentence that offers the known symbol most like this one in sound or looks."""
        known = self.described or self.segments
        if sound := BUILT_IN.values(symbol):
            alike = {s: len(sound.items() & (BUILT_IN.values(s) or {}).items()) for s in known}
            if max(alike.values()):
                return f"The nearest known symbol is {quoted(max(alike, key=alike.__getitem__))}."
        names = {key(each).casefold(): each for each in known if each != symbol}
        if close := get_close_matches(key(symbol).casefold(), names, n=1, cutoff=0.1):
            return f"The nearest known symbol is {quoted(names[close[0]])}."
        return "No known symbol is like it."

    @cached_property
    def features(self) -> tuple[str, ...]:
        """The features that tell some of these segments apart."""
        varies = (self._matrix != self._matrix[:1]).any(axis=0)
        if self.chart.built_in:
            varies &= (self._matrix > 0).any(axis=0)
        return tuple(name for name, kept in zip(self.chart.features, varies, strict=True) if kept)

    @cached_property
    def described(self) -> tuple[str, ...]:
        """The segments that have features."""
        rows, blank = self.chart.rows, "0" * len(self.chart.features)
        return tuple(
            s for s in self.segments if s in rows and not (self.chart.built_in and rows[s] == blank)
        )

    @cached_property
    def vowels(self) -> Bools:
        column = self.chart.column("syllabic")
        return np.array(
            [
                looks_syllabic(s)
                if column is None or row is None or s not in self.described
                else row[column] == "+"
                for s, row in ((s, self.chart.rows.get(s)) for s in self.segments)
            ],
            dtype=bool,
        )

    @cached_property
    def _consonants(self) -> Bools:
        """A vowel letter marked as non-syllabic, such as i̯, is an offglide: neither `V` nor `C`."""
        return self.sounds & ~self.vowels & (self.values("offglide") <= 0)

    @cached_property
    def _has_offglides(self) -> bool:
        return bool((self.sounds & ~self.vowels & ~self._consonants).any())

    @cached_property
    def attested(self) -> Bools:
        return np.array([symbol not in self.unattested for symbol in self.segments], dtype=bool)

    @cached_property
    def is_arpabet(self) -> bool:
        """Whether this is English in ARPAbet. Consonant letters alone, as in SAMPA, don't tell."""
        known = [symbol for symbol in self.segments if is_arpabet(symbol)]
        own = [symbol for symbol in self.segments if symbol not in self.unattested]
        return 2 * len(known) > len(own) and any(len(symbol) > 1 for symbol in known)

    @cached_property
    def has_stress(self) -> bool:
        return any(prosody(symbol).stress is not None for symbol in self.segments)

    @cached_property
    def has_tone(self) -> bool:
        return any(prosody(s).tone or self._plain(s) != prosody(s).bare for s in self.segments)

    def _plain(self, symbol: str) -> str:
        """Without stress and tone. An accent stays where the chart makes it a vowel's quality."""
        bare, row = prosody(symbol).bare, self.chart.rows.get(symbol, "")
        marked = (
            standard_name(f)
            for f, sign in zip(self.chart.features, row, strict=False)
            if sign == "+"
        )
        return bare if PROSODIC.isdisjoint(marked) else without_accent(bare)

    @cached_property
    def _plains(self) -> tuple[str, ...]:
        return tuple(map(self._plain, self.segments))

    @cached_property
    def twins(self) -> list[list[str]]:
        """Groups of segments that no feature tells apart."""
        groups: dict[str, list[str]] = {}
        for symbol in self.described:
            groups.setdefault(self.chart.rows[symbol], []).append(symbol)
        return [group for group in groups.values() if len(group) > 1]

    @cached_property
    def _matrix(self) -> NDArray[np.int8]:
        blank = "0" * len(self.chart.features)
        signs = np.array([list(self.chart.rows.get(s, blank)) for s in self.segments], dtype="U1")
        signs = signs.reshape(len(self), len(blank))
        return np.asarray((signs == "+").astype(np.int8) - (signs == "-"), dtype=np.int8)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        exact = {symbol: number for number, symbol in enumerate(self.segments)}
        return {key(symbol): number for symbol, number in reversed(exact.items())} | exact

    @cached_property
    def _families(self) -> dict[str, list[int]]:
        families: dict[str, list[int]] = {}
        for number, (symbol, bare) in enumerate(zip(self.segments, self._plains, strict=True)):
            if bare != symbol:
                families.setdefault(key(bare), []).append(number)
        return families

    def to_json(self) -> Json:
        return {
            "segments": list(self.segments),
            "unattested": sorted(self.unattested),
            "onsets": [" ".join(self.segments[s] for s in onset) for onset in self.onsets],
            "untied": list(self.untied),
            "built_in_features": self.chart.built_in,
            "features": list(self.chart.features),
            "chart": dict(self.chart.rows),
        }

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        segments, built_in = tuple(saved["segments"]), saved["built_in_features"]
        name = BUILT_IN.name if built_in else "the model's chart"
        chart = Chart(tuple(saved["features"]), dict(saved["chart"]), name, built_in)
        if not all(isinstance(each, str) and each for each in (*segments, *chart.features)):
            raise ValueError("a segment or a feature has no name")
        if not 0 < len(set(segments)) == len(segments) <= limits.INVENTORY:
            raise ValueError("its segments are repeated, missing or too many")
        if any(len(row) != len(chart.features) or row.strip("+-0") for row in chart.rows.values()):
            raise ValueError("a row of the chart does not fit its features")
        untied = tuple(symbol for symbol in segments if symbol in saved["untied"])
        onsets = tuple(tuple(map(segments.index, onset.split())) for onset in saved["onsets"])
        return cls(segments, chart, frozenset(saved["unattested"]), onsets, untied)
