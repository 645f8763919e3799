"""Experience and bias at the start of a word: the bias holds where experience is lacking."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from phonotax.arrays import Floats, Ints, Json
from phonotax.models.parts import first_vowels, positions
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

# The steps of the sonority scale (Clements 1990), by the names of the bundled biases.
_SONORITY = {"C2 sonority (nasal)": 1, "C2 sonority (liquid)": 2, "C2 sonority (glide)": 3}
# From an obstruent to a liquid or a glide: the rise that is unmarked in an onset.
_LEAST_RISE = 2


class OnsetMeasures(NamedTuple):
    """For each word: its onset, the training words with that onset, and the two penalties."""

    onsets: Lexicon
    counts: Floats
    novelty: Floats
    sonority: Floats


@dataclass(frozen=True, eq=False)
class OnsetBias:
    """`counts` are by onset. `respect` is the share of the language's clusters that rise enough."""

    counts: dict[str, float]
    levels: Ints
    respect: float

    @classmethod
    def learn(cls, words: Lexicon) -> Self:
        onsets, levels = _first_onsets(words).merged(), sonority_levels(words.inventory)
        rising = _shortfalls(onsets, levels)[onsets.lengths > 1] == 0
        # One imagined cluster that rises, so that a language with none keeps the whole bias.
        respect = (rising.sum() + 1) / (len(rising) + 1)
        return cls(dict(zip(onsets.forms, onsets.weights.tolist(), strict=True)), levels, respect)

    def measure(self, lexicon: Lexicon) -> OnsetMeasures:
        onsets, levels = _first_onsets(lexicon), self.levels
        if len(lexicon.inventory) > len(levels):
            levels = np.append(levels, sonority_levels(lexicon.inventory)[len(levels) :])
        counts = np.array([self.counts.get(form, 0.0) for form in onsets.forms])
        novelty = 1 / (1 + counts)
        sonority = novelty * self.respect * _shortfalls(onsets, levels)
        return OnsetMeasures(onsets, counts, novelty, sonority)

    def to_json(self) -> Json:
        return {"counts": self.counts, "levels": self.levels.tolist(), "respect": self.respect}

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        counts = {onset: float(count) for onset, count in saved["counts"].items()}
        if min(counts.values()) <= 0:
            raise ValueError("an onset's count is not positive")
        levels = np.array(saved["levels"], np.int64).reshape(len(inventory))
        return cls(counts, levels, float(saved["respect"]))


def _first_onsets(lexicon: Lexicon) -> Lexicon:
    """Each word cut off before its first vowel, with its weight."""
    lengths = np.minimum(first_vowels(lexicon), lexicon.lengths)
    segments = lexicon.segments[positions(lexicon) < lengths[lexicon.owners]]
    offsets = np.append(0, np.cumsum(lengths))
    return Lexicon(lexicon.inventory, segments, offsets, lexicon.weights)


def sonority_levels(inventory: Inventory) -> Ints:
    """0 for obstruents, 1 for nasals, 2 for liquids and 3 for glides."""
    from phonotax.formats.constraints import read_constraints

    levels = np.zeros(len(inventory), dtype=np.int64)
    for bias in read_constraints("markedness", inventory):
        if bias.name in _SONORITY and bias.pattern and bias.pattern.window is not None:
            levels[bias.pattern.window[-1, :-1]] = _SONORITY[bias.name]
    return levels


def _shortfalls(onsets: Lexicon, levels: Ints) -> Floats:
    """By how many steps sonority rises too little, summed over each onset's adjacent pairs."""
    later = np.flatnonzero(positions(onsets) > 0)
    rises = levels[onsets.segments[later]] - levels[onsets.segments[later - 1]]
    missing = np.maximum(_LEAST_RISE - rises, 0)
    return np.bincount(onsets.owners[later], missing, len(onsets)).astype(np.float64)
