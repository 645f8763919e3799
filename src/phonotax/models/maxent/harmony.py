"""The weighted violations of many words at once."""

from collections.abc import Sequence

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.learning.maxent.catalogue import Alphabet
from phonotax.learning.maxent.windows import Boxes, pad
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

_WORDS_AT_ONCE = 50_000
_TABLE_SEGMENTS = 150


def harmonies(patterns: Sequence[Pattern], weights: Floats, lexicon: Lexicon) -> Floats:
    """Short windows on one tier share a trigram table, so their number does not matter."""
    used = np.bincount(lexicon.segments, minlength=len(lexicon.inventory)) > 0
    alphabet, total = Alphabet(lexicon.inventory, used), np.zeros(len(lexicon))
    tiers: dict[bytes, tuple[list[Bools], list[float]]] = {}
    for stated, weight in zip(patterns, weights.tolist(), strict=True):
        pattern = stated.over(lexicon.inventory)
        slots = None if pattern.window is None else pad(pattern.window[:, alphabet.columns])
        if slots is None or used.sum() > _TABLE_SEGMENTS:
            total += weight * pattern.counts(lexicon)
            continue
        visible = alphabet.visible(pattern.tier)
        windows, their_weights = tiers.setdefault(visible.tobytes(), ([], []))
        windows.append(slots[:, visible])
        their_weights.append(weight)
    words = alphabet.words(lexicon)
    for tier, (windows, their_weights) in tiers.items():
        table = Boxes(np.array(windows)).table(np.array(their_weights)).ravel()
        for start in range(0, len(words), _WORDS_AT_ONCE):
            cells, word = words.part(start, _WORDS_AT_ONCE).cells(np.frombuffer(tier, np.bool_))
            total[start : start + _WORDS_AT_ONCE] += np.bincount(word, table[cells])
    # Equal violations give equal harmonies, in whatever order they were summed.
    return total.round(10)
