"""The weighted violations of many words at once."""

from collections.abc import Sequence

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.automata.alphabet import Alphabet
from phonotax.automata.boxes import Boxes, pad
from phonotax.automata.windows import trigram_cells
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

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
    words = alphabet.encode(lexicon)
    for tier, (windows, their_weights) in tiers.items():
        table = Boxes(np.array(windows)).table(np.array(their_weights)).ravel()
        start = 0
        for batch in words.batches():
            cells, word = trigram_cells(batch, np.frombuffer(tier, np.bool_))
            total[start : start + len(batch)] += np.bincount(word, table[cells])
            start += len(batch)
    # Equal violations give equal harmonies, in whatever order they were summed.
    return total.round(10)
