"""Experience and bias at the edges of a word: the bias holds where experience is lacking.

A margin is the consonants before a word's first vowel (its onset) or after its last (its coda).
"""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from phonotax.arrays import Bools, Floats, Ints, Json
from phonotax.models.explanation import Part
from phonotax.models.parts import Parts, first_vowels
from phonotax.phonology.lexicon import Lexicon

Side = Literal["onset", "coda"]
# An unmarked onset rises as far as pl does, and an unmarked coda falls as far as nt does.
_LEAST_STEP = {"onset": 2, "coda": -1}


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

    def parts(self, lexicon: Lexicon, levels: Ints) -> tuple[Parts, Parts]:
        """Each word's margin, with its count for a value, and any bias against a margin."""
        margins = _margins(self.side, lexicon)
        forms, words = margins.forms.to_list(), np.arange(len(lexicon))
        counts = np.array([self.counts.get(form, 0.0) for form in forms])
        biases = -self.respect * _shortfalls(self.side, margins, levels) / (1 + counts)

        def margin(word: int) -> Part:
            name = f"{self.side} {forms[word]}" if forms[word] else f"no {self.side}"
            span = np.flatnonzero(_inside(self.side, lexicon.take([word]))).tolist()
            return Part(name, counts[word], [span], f"{counts[word]:,.10g} in training")

        def bias(word: int) -> Part:
            why = f"sonority {'rises' if self.side == 'onset' else 'falls'} too little"
            return Part(f"bias against {forms[word]}", biases[word], margin(word).spans, why)

        ends = margins.lengths if self.side == "onset" else lexicon.lengths
        biased = Parts(words, ends, biases, bias).take(np.flatnonzero(biases))
        return Parts(words, ends, counts, margin), biased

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
