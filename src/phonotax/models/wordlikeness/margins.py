"""Experience and bias at the edges of a word: the bias holds where experience is lacking.

A margin is the consonants before a word's first vowel (its onset) or after its last (its coda).
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from phonotax.arrays import Bools, Floats, Ints, Json
from phonotax.models.parts import first_vowels
from phonotax.phonology.lexicon import Lexicon

Side = Literal["onset", "coda"]
# An unmarked onset rises as far as pl does, and an unmarked coda falls as far as nt does.
_LEAST_STEP = {"onset": 2, "coda": -1}


class MarginMeasures(NamedTuple):
    """For each word: its margin, the training words with that margin, and the two penalties."""

    margins: Lexicon
    counts: Floats
    novelty: Floats
    sonority: Floats


@dataclass(frozen=True, eq=False)
class Margins:
    """The count of each onset, or each coda, and the share of their clusters that is unmarked."""

    side: Side
    counts: dict[str, float]
    respect: float

    @classmethod
    def learn(cls, side: Side, words: Lexicon, levels: Ints) -> Self:
        margins = _margins(side, words).merged()
        unmarked = _shortfalls(side, margins, levels)[margins.lengths > 1] == 0
        # One imagined unmarked cluster, so that a language with none keeps the whole bias.
        respect = float(unmarked.sum() + 1) / (len(unmarked) + 1)
        return cls(side, dict(zip(margins.forms, margins.weights.tolist(), strict=True)), respect)

    def measure(self, lexicon: Lexicon, levels: Ints) -> MarginMeasures:
        margins = _margins(self.side, lexicon)
        counts = np.array([self.counts.get(form, 0.0) for form in margins.forms])
        novelty = 1 / (1 + counts)
        sonority = novelty * self.respect * _shortfalls(self.side, margins, levels)
        return MarginMeasures(margins, counts, novelty, sonority)

    def span(self, word: Lexicon) -> list[int]:
        """Where the margin is in a single word."""
        return word.positions[_inside(self.side, word)].tolist()  # type: ignore[no-any-return]

    def to_json(self) -> Json:
        return {"respect": self.respect, "counts": self.counts}

    @classmethod
    def from_json(cls, side: Side, saved: Json) -> Self:
        counts = {margin: float(count) for margin, count in saved["counts"].items()}
        if min(counts.values()) <= 0:
            raise ValueError(f"a count of its {side}s is not positive")
        return cls(side, counts, float(saved["respect"]))


def _margins(side: Side, lexicon: Lexicon) -> Lexicon:
    inside = _inside(side, lexicon)
    lengths = np.bincount(lexicon.owners[inside], minlength=len(lexicon))
    offsets = np.append(0, np.cumsum(lengths))
    return Lexicon(lexicon.inventory, lexicon.segments[inside], offsets, lexicon.weights)


def _inside(side: Side, lexicon: Lexicon) -> Bools:
    """True at the segments of each word's margin. A word with no vowel is all onset.

    Coronal obstruents that end a cluster, as in dogs or sixths, are an appendix and no part of the
    coda. They are often suffixes, which a list of headwords lacks.
    """
    at, owners, inventory = lexicon.positions, lexicon.owners, lexicon.inventory
    if side == "onset":
        return np.asarray(at < first_vowels(lexicon)[owners])
    appendix = (inventory.values("coronal") > 0) & (inventory.values("sonorant") < 0)
    nucleus = _last(inventory.vowels, lexicon)
    end = np.maximum(_last(~appendix, lexicon), nucleus + 1)
    return np.asarray((nucleus >= 0)[owners] & (at > nucleus[owners]) & (at <= end[owners]))


def _last(members: Bools, lexicon: Lexicon) -> Ints:
    """The position of each word's last segment of a class, or -1."""
    last = np.full(len(lexicon), -1)
    found = members[lexicon.segments]
    np.maximum.at(last, lexicon.owners[found], lexicon.positions[found])
    return last


def _shortfalls(side: Side, margins: Lexicon, levels: Ints) -> Floats:
    """By how many steps sonority changes too little, summed over a margin's adjacent pairs."""
    later = np.flatnonzero(margins.positions > 0)
    steps = levels[margins.segments[later]] - levels[margins.segments[later - 1]]
    missing = np.maximum(np.sign(_LEAST_STEP[side]) * (_LEAST_STEP[side] - steps), 0)
    return np.bincount(margins.owners[later], missing, len(margins)).astype(np.float64)
