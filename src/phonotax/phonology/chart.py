"""Feature charts: the user's own, or the built-in one for IPA and ARPAbet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import combinations

from phonotax import limits
from phonotax.errors import PhonotaxError
from phonotax.phonology import composition, ipa
from phonotax.phonology.english import ARPABET
from phonotax.phonology.symbols import (
    TONE_ARROWS,
    TONE_LETTERS,
    TONE_NUMBERS,
    decomposed,
    key,
    prosody,
    without_accent,
)

# Names that charts give to one feature. The first is the built-in one, and their order is the
# order of preference when a class has several equally short names.
_SYNONYMS = tuple(
    tuple(names.split())
    for names in (
        "syllabic syll syl",
        "consonantal cons",
        "sonorant son",
        "continuant cont",
        "nasal nas",
        "voice voi voiced",
        "labial lab",
        "coronal cor",
        "dorsal dor dors",
        "strident strid",
        "approximant approx",
        "lateral lat",
        "high hi",
        "low lo",
        "back",
        "round rd",
        "stress stressed",
        "main primary_stress primary",
        "long",
        "tense atr",
        "front",
        "anterior ant",
        "constricted_glottis cg constr constricted",
        "spread_glottis sg spread",
        "delayed_release delrel del_rel",
        "distributed distr dist",
    )
)
_RANK = {names[0]: rank for rank, names in enumerate(_SYNONYMS)}
_STANDARD = {name: names[0] for names in _SYNONYMS for name in names}
_ARROWS = dict(
    zip(TONE_ARROWS, ("downstep", "downstep", "upstep", "upstep", "rising", "falling"), strict=True)
)
PROSODIC = {"stress", "main", *ipa.values(" ".join(ipa.TONE_ACCENTS.values())), *_ARROWS.values()}
BUILT_IN_FEATURES = composition.FEATURES | PROSODIC
SIGNS = {1: "+", -1: "-", 0: "0"}
_NUMBERS = {sign: number for number, sign in SIGNS.items()}


@lru_cache(maxsize=1024)
def standard_name(feature: str) -> str:
    return _STANDARD.get(feature.casefold(), feature.casefold())


@dataclass(frozen=True)
class Chart:
    """Each symbol's row has one of `+`, `-` and `0` for each feature."""

    features: tuple[str, ...]
    rows: Mapping[str, str]
    name: str = "the built-in chart"
    # Whether a symbol with no row gets the built-in features.
    built_in: bool = False
    # By its symbol's key, why each row that cannot be read cannot. It matters if a word needs it.
    faults: Mapping[str, PhonotaxError] = field(default_factory=dict, compare=False)

    @property
    def is_short(self) -> bool:
        """Whether it may be one language's chart, rather than one for all languages."""
        return len(self.rows) <= limits.SHORT_CHART

    def column(self, feature: str) -> int | None:
        """Where a feature is, under the chart's name for it or a common other one."""
        if feature in self.features:
            return self.features.index(feature)
        return self._columns.get(standard_name(feature))

    def values(self, symbol: str) -> ipa.Values | None:
        """A symbol's features; a stressed or toned vowel needs no row if the plain one has one."""
        if symbol in self.rows:
            return dict(
                zip(self.features, map(_NUMBERS.__getitem__, self.rows[symbol]), strict=True)
            )
        bare = prosody(symbol).bare
        if self.built_in and symbol == "AH0":
            bare = "ə"
        listed = self.spelling(bare)
        bare = bare if listed else without_accent(bare)
        plain = listed or self.spelling(bare)
        found = self.values(plain) if plain else _built_in(bare) if self.built_in else None
        if found is None:
            return None
        return self._renamed(found) | self._renamed(_prosodic(symbol, accents=not listed))

    def spelling(self, symbol: str) -> str | None:
        """The chart's own way of writing a symbol."""
        return symbol if symbol in self.rows else self._spellings.get(key(symbol))

    def covering(self, symbols: Iterable[str]) -> "Chart":
        """This chart with a row for each of the symbols whose features can be derived."""
        unlisted = [symbol for symbol in symbols if symbol not in self.rows]
        narrow = self.built_in and _NARROW.search(decomposed("".join([*self.rows, *unlisted])))
        meant = {s: decomposed(s).replace("\u0308", "\u033d") if narrow else s for s in unlisted}
        new = {s: v for s in unlisted if (v := self.values(meant[s]) or self.values(s)) is not None}
        if not new:
            return self
        described = {s: self.values(s) or {} for s in self.rows} | new
        if self.built_in:
            _tell_apart(described, new.keys(), self.features)
        added = {name for each in described.values() for name in each} - set(self.features)
        features = (*self.features, *sorted(added, key=lambda f: (_RANK.get(f, len(_RANK)), f)))
        # Once any vowel bears a mark, a vowel without it has the minus value.
        marks = {name for name in added if name in PROSODIC or name.startswith("tone")}
        for symbol, found in described.items():
            if looks_syllabic(symbol):
                described[symbol] = dict.fromkeys(marks | self._stress_columns, -1) | {
                    name: value for name, value in found.items() if value
                }
        rows = {s: "".join([SIGNS[v.get(f, 0)] for f in features]) for s, v in described.items()}
        return replace(self, features=features, rows=rows)

    def _renamed(self, found: ipa.Values) -> ipa.Values:
        if not self.features:
            return found
        columns = {name: self.column(name) for name in found}
        return {
            name if at is None else self.features[at]: found[name] for name, at in columns.items()
        }

    @cached_property
    def _stress_columns(self) -> set[str]:
        return {name for name in self.features if self.built_in and name in PROSODIC}

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {standard_name(name): at for at, name in enumerate(self.features)}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {key(symbol): symbol for symbol in self.rows}


BUILT_IN = Chart((), {}, built_in=True)
_PITCH = dict(zip(TONE_LETTERS + TONE_NUMBERS, "54321" * 2 + "0123456789" * 2, strict=True))
# Among these signs of a strict or narrow transcription, ä, ö and ü are centralised, not umlauts.
_NARROW = re.compile("[æøœ\u031d-\u0320\u032a]")


def _tell_apart(described: dict[str, ipa.Values], new: Set[str], features: Sequence[str]) -> None:
    """Give the new symbols as few details as set them apart from all others."""
    details = {s: composition.details(_plain(s)) for s in described}
    groups = defaultdict(list)
    for symbol, found in described.items():
        own = found.items() | {(name, 1) for name in details[symbol] if name in features}
        groups[frozenset(item for item in own if item[1] > 0)].append(symbol)
    needed: list[str] = []
    for group in groups.values():
        for pair in combinations(sorted(group), 2) if not new.isdisjoint(group) else ():
            first, second = (details[symbol] for symbol in pair)
            differing = [name for name in (*first, *second) if (name in first) != (name in second)]
            if set(differing).isdisjoint(needed):
                needed += differing[:1]
    for symbol, found in described.items():
        wanted = (*needed, *features) if symbol in new else needed
        found |= {name: 1 for name in details[symbol] if name in wanted}


def _plain(symbol: str) -> str:
    return without_accent(prosody(symbol).bare)


def _built_in(bare: str) -> ipa.Values | None:
    return composition.ipa_features(ARPABET.get(bare, bare))


def _prosodic(symbol: str, *, accents: bool) -> ipa.Values:
    _, stress, tone = prosody(symbol)
    found = (
        {} if stress is None else {"stress": 1 if stress else -1, "main": 1 if stress == 1 else -1}
    )
    for accent, features in ipa.TONE_ACCENTS.items():
        found |= ipa.values(features) if accents and accent in decomposed(symbol) else {}
    found |= {_ARROWS[mark]: 1 for mark in tone if mark in _ARROWS}
    if pitch := "".join(_PITCH.get(mark, "") for mark in tone):
        found[f"tone{pitch}"] = 1
        if pitch[0] != pitch[-1]:
            found["rising" if pitch[0] < pitch[-1] else "falling"] = 1
        # A lone number may count a language's tones in any order, and so gives no height.
        if len(pitch) > 1 or not set(tone).isdisjoint(TONE_LETTERS):
            above = sum(int(level) - 3 for level in pitch)
            if above or set(pitch) == {"3"}:
                found["high_tone" if above > 0 else "low_tone" if above else "mid_tone"] = 1
    return found


@lru_cache(maxsize=8192)
def looks_syllabic(symbol: str) -> bool:
    """Whether a symbol is a syllable nucleus by its spelling, for when no chart says."""
    bare = _plain(symbol)
    found = _built_in(bare) or composition.ipa_features(key(bare)[:1].lower())
    return found is not None and found["syllabic"] > 0
