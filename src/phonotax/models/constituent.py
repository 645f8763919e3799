"""Coleman and Pierrehumbert's (1997) grammar of onsets and rhymes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, Self

import numpy as np

from phonotax.arrays import Json
from phonotax.models.base import SummedModel
from phonotax.models.counts import for_counting
from phonotax.models.explanation import Part
from phonotax.models.lexical import LexicalModel, loaded_words
from phonotax.models.parts import Parts
from phonotax.models.settings import ConstituentSettings
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.syllables import syllable_starts
from phonotax.phonology.symbols import prosody, without

Sounds = tuple[str, ...]
_POSITIONS = {(True, True): "only", (True, False): "initial", (False, True): "final"}


class Slot(NamedTuple):
    role: str
    stress: str
    position: str

    @property
    def wider(self) -> "Slot":
        """The same role at any stress, keeping only whether it touches the edge of the word."""
        outer = self.position in ("only", "initial" if self.role == "onset" else "final")
        return Slot(self.role, "", "outer" if outer else "inner")


class _Word:
    """A word's sounds without their stress marks, and its vowels' positions and stresses."""

    def __init__(self, sounds: Sounds, nuclei: Sequence[int], stresses: Sequence[str]) -> None:
        self.sounds, self.nuclei, self.stresses = sounds, nuclei, stresses

    def slot(self, role: str, syllable: int) -> Slot:
        last = max(len(self.nuclei) - 1, 0)
        position = _POSITIONS.get((syllable == 0, syllable == last), "medial")
        return Slot(role, self.stresses[syllable] if self.nuclei else "", position)

    def constituents(self, breaks: Sequence[int]) -> Iterator[tuple[Slot, int, int]]:
        """Each onset and rhyme with its start and stop, given where later syllables begin."""
        for syllable, (start, stop) in enumerate(pairwise([0, *breaks, len(self.sounds)])):
            nucleus = self.nuclei[syllable] if self.nuclei else stop
            yield self.slot("onset", syllable), start, nucleus
            if self.nuclei:
                yield self.slot("rhyme", syllable), nucleus, stop


def _words(lexicon: Lexicon) -> Iterator[_Word]:
    inventory = lexicon.inventory
    sounds = [without(symbol, stress=True, tone=False) for symbol in inventory.segments]
    weak = "unstressed" if inventory.has_stress else ""
    stresses = ["stressed" if prosody(symbol).stress else weak for symbol in inventory.segments]
    vowels, segments = inventory.vowels.tolist(), lexicon.segments.tolist()
    for start, stop in pairwise(lexicon.offsets.tolist()):
        word = segments[start:stop]
        nuclei = [at for at, segment in enumerate(word) if vowels[segment]]
        yield _Word(tuple(sounds[s] for s in word), nuclei, [stresses[word[at]] for at in nuclei])


class _Tally:
    """Counts of constituents or of sounds, smoothed by Witten and Bell's rule."""

    def __init__(self) -> None:
        self.counts: dict[Sounds | str, float] = defaultdict(float)
        self.total = 0.0

    def add(self, item: Sounds | str, count: float) -> None:
        self.counts[item] += count
        self.total += count

    def log_probability(self, item: Sounds | str, log_fallback: float) -> float:
        kinds, count = max(len(self.counts), 1), self.counts.get(item)
        leaning = math.log(kinds) + log_fallback
        own = math.log(count + math.exp(leaning)) if count else leaning
        return own - math.log(self.total + kinds)


@dataclass(frozen=True, eq=False, repr=False)
class ConstituentModel(SummedModel, LexicalModel):
    """The log probability of a word's best parse into onsets and rhymes."""

    kind = "constituent"
    _needs_features = False
    _part_unit = "log probability"

    counts: dict[tuple[Slot, Sounds], float]
    smoothing: Literal["witten-bell", "none"]

    @classmethod
    def _learn(cls, lexicon: Lexicon, settings: ConstituentSettings) -> Self:
        counted = for_counting(lexicon)
        places = np.arange(len(counted.segments))
        starts = np.maximum.accumulate(np.where(syllable_starts(counted), places, 0))
        starts = (starts - counted.offsets[counted.owners]).tolist()
        counts: dict[tuple[Slot, Sounds], float] = defaultdict(float)
        weighted = zip(counted.offsets.tolist(), counted.weights.tolist(), strict=False)
        for word, (offset, weight) in zip(_words(counted), weighted, strict=True):
            breaks = [max(starts[offset + b], a + 1) for a, b in pairwise(word.nuclei)]
            for slot, start, stop in word.constituents(breaks):
                counts[slot, word.sounds[start:stop]] += weight
        return cls(
            lexicon.inventory,
            dict(sorted(counts.items())),
            settings.smoothing,
            words=lexicon.bare(),
        )

    def _parts(self, lexicon: Lexicon) -> Parts:
        log_probability = cache(self._log_probability)

        def best_break(word: _Word, syllable: int) -> int:
            """Of equally good breaks, the one that gives the longest onset."""
            left, right = word.nuclei[syllable], word.nuclei[syllable + 1]
            rhyme, onset = word.slot("rhyme", syllable), word.slot("onset", syllable + 1)
            return max(
                range(left + 1, right + 1),
                key=lambda at: (
                    log_probability(rhyme, word.sounds[left:at])
                    + log_probability(onset, word.sounds[at:right])
                ),
            )

        found = [
            (number, slot, word.sounds[start:stop], stop)
            for number, word in enumerate(_words(lexicon))
            for slot, start, stop in word.constituents(
                [best_break(word, syllable) for syllable in range(len(word.nuclei) - 1)]
            )
        ]
        values = np.array([log_probability(slot, sounds) for _, slot, sounds, _ in found])

        def describe(index: int) -> Part:
            _, slot, sounds, stop = found[index]
            name = f"the {slot.role} {' '.join(sounds)}" if sounds else "an empty onset"
            place = " ".join(filter(None, (slot.stress, slot.position, "syllable")))
            seen = f"{self.counts.get((slot, sounds), 0):,.10g} in training"
            span = list(range(stop - len(sounds), stop))
            return Part(f"{name} ({place})", values[index], [span] if span else [], seen)

        words = np.array([number for number, *_ in found], dtype=np.int64)
        return Parts(words, np.array([stop - 1 for *_, stop in found], np.int64), values, describe)

    def _log_probability(self, slot: Slot, sounds: Sounds) -> float:
        """An unseen constituent falls back on a wider slot, and then on its sounds in sequence."""
        if self.smoothing == "none":
            count = self.counts.get((slot, sounds))
            return math.log(count / self._tallies[slot].total) if count else -math.inf
        uniform, spelled = -math.log(len(self.inventory) + 1), 0.0
        for before, sound in pairwise(("", *sounds, "")):
            anywhere = self._tallies[slot.role].log_probability(sound, uniform)
            spelled += self._tallies[slot.role, before].log_probability(sound, anywhere)
        wider = self._tallies[slot.wider].log_probability(sounds, spelled)
        return self._tallies[slot].log_probability(sounds, wider)

    @cached_property
    def _tallies(self) -> dict[object, _Tally]:
        tallies: dict[object, _Tally] = defaultdict(_Tally)
        for (slot, sounds), count in self.counts.items():
            tallies[slot].add(sounds, count)
            tallies[slot.wider].add(sounds, count)
        # What is new resembles the different constituents, not the frequent ones.
        for role, sounds in dict.fromkeys((slot.role, sounds) for slot, sounds in self.counts):
            for before, sound in pairwise(("", *sounds, "")):
                tallies[role].add(sound, 1)
                tallies[role, before].add(sound, 1)
        return tallies

    def _to_json(self, words: bool = True) -> Json:
        rows = [[*slot, " ".join(sounds), count] for (slot, sounds), count in self.counts.items()]
        return {
            "settings": {"smoothing": self.smoothing},
            "constituents": rows,
            **self._saved_words(words),
        }

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        rows = saved["constituents"]
        counts = {(Slot(*slot), tuple(text.split())): float(n) for *slot, text, n in rows}
        if min(counts.values()) <= 0:
            raise ValueError("a count is not positive")
        return cls(
            inventory,
            counts,
            ConstituentSettings(**saved["settings"]).smoothing,
            words=loaded_words(saved, inventory),
        )
