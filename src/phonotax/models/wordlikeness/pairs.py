"""Pairs of segments that follow each other on a tier, as in harmony and dissimilation."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phonotax.arrays import Bools, Floats, Ints, Json
from phonotax.models.explanation import Part
from phonotax.models.parts import Parts
from phonotax.models.wordlikeness.bans import mask, mask_text
from phonotax.phonology.lexicon import Lexicon

# Classes of consonants within which languages often have harmony or dissimilation.
_CLASSES = ("strident", "nasal", "approximant", "labial", "dorsal")
# Such a class is a tier if it has this many pairs, and one member tells this many nats of the next.
_FEWEST_PAIRS, _LEAST_INFORMATION = 100, 0.2


@dataclass(frozen=True, eq=False)
class TierPairs:
    """A pair is worth `strength` × ln((observed + 1) / (expected + 1)).

    Pairs that are next to each other in the word are left to the trigrams, unless they are vowels.
    """

    name: str
    members: Bools
    strength: float
    # By the first member of the tier and the second.
    counts: Floats

    @classmethod
    def learn(cls, name: str, members: Bools, strength: float, words: Lexicon) -> Self:
        size, (_, second, cells) = int(members.sum()), _pairs(members, words)
        counts = np.bincount(cells, words.weights[words.owners[second]], size * size)
        return cls(name, members, float(strength), counts.reshape(size, size).astype(np.float64))

    @property
    def _expected(self) -> Floats:
        by_first, by_second = self.counts.sum(axis=1), self.counts.sum(axis=0)
        return np.asarray(np.outer(by_first, by_second) / (self.counts.sum() or 1))

    @property
    def is_informative(self) -> bool:
        """By the mutual information of a pair's members, less what chance would give."""
        total, seen = self.counts.sum(), self.counts > 0
        freedom = (seen.any(axis=0).sum() - 1) * (seen.any(axis=1).sum() - 1)
        nats = self.counts[seen] @ np.log(self.counts[seen] / self._expected[seen]) - freedom / 2
        return bool(total >= _FEWEST_PAIRS and nats >= _LEAST_INFORMATION * total)

    def parts(self, lexicon: Lexicon) -> Parts:
        first, second, cells = _pairs(self.members, lexicon)
        observed, expected = self.counts.ravel(), self._expected.ravel()
        values = self.strength * np.log((observed + 1) / (expected + 1))[cells]

        def describe(index: int) -> Part:
            places, cell = [first[index], second[index]], cells[index]
            name = " ".join(lexicon.inventory.segments[s] for s in lexicon.segments[places])
            counts = f"{observed[cell]:,.0f} observed, {expected[cell]:,.0f} expected"
            spans = [lexicon.positions[places].tolist()]
            return Part(f"{self.name} {name}", values[index], spans, counts)

        return Parts(lexicon.owners[second], lexicon.positions[second], values, describe)

    def to_json(self) -> Json:
        members, counts = mask_text(self.members), self.counts.tolist()
        return {"name": self.name, "members": members, "strength": self.strength, "counts": counts}

    @classmethod
    def from_json(cls, saved: Json, size: int) -> Self:
        members = mask(saved["members"], size)
        counts = np.array(saved["counts"], float).reshape(members.sum(), members.sum())
        if not (counts >= 0).all():
            raise ValueError("a count of its pairs is negative")
        return cls(str(saved["name"]), members, float(saved["strength"]), counts)


def consonant_tiers(words: Lexicon) -> dict[str, Bools]:
    """Classes whose members depend on each other, even with too many exceptions for a ban."""
    inventory = words.inventory
    classes = {f"[+{name}]": (inventory.values(name) > 0) & ~inventory.vowels for name in _CLASSES}
    return {n: c for n, c in classes.items() if TierPairs.learn(n, c, 1, words).is_informative}


def _pairs(members: Bools, lexicon: Lexicon) -> tuple[Ints, Ints, Ints]:
    """The places of each pair's two segments, and its cell in the table of counts."""
    members = np.pad(members, (0, len(lexicon.inventory) - len(members)))
    places = np.flatnonzero(members[lexicon.segments])
    first, second = places[:-1], places[1:]
    apart = (second - first > 1) | lexicon.inventory.vowels[lexicon.segments[second]]
    kept = apart & (lexicon.owners[first] == lexicon.owners[second])
    first, second, numbers = first[kept], second[kept], members.cumsum() - 1
    cells = numbers[lexicon.segments[first]] * members.sum() + numbers[lexicon.segments[second]]
    return first, second, cells
