"""The weighted violations of many words at once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.automata.alphabet import Alphabet
from phonotax.automata.boxes import Boxes
from phonotax.automata.windows import trigram_cells
from phonotax.formats.words import ReadWords
from phonotax.models.stated import recounted
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

_REDIVIDED = "its syllables were divided by the longest onset, not as marked"
_TABLE_SEGMENTS = 150
_TABLE_BOXES = 8  # a pattern with more, as one of copies has, is quicker to match in the words


def without_breaks(read: ReadWords, patterns: Sequence[Pattern]) -> ReadWords:
    """A probability needs the word divided as the sums divide all strings: by the longest onset."""
    notes = dict(read.notes)
    for row in np.flatnonzero(read.readable)[recounted(patterns, read.lexicon)].tolist():
        notes[row] = "; ".join(filter(None, [notes.get(row), _REDIVIDED]))
    return replace(read, lexicon=replace(read.lexicon, breaks=None), notes=notes)


def harmonies(patterns: Sequence[Pattern], weights: Floats, lexicon: Lexicon) -> Floats:
    """Short windows on one tier share a trigram table, so their number does not matter."""
    used = np.bincount(lexicon.segments, minlength=len(lexicon.inventory)) > 0
    alphabet, total = Alphabet(lexicon.inventory, used), np.zeros(len(lexicon))
    tiers: dict[bytes, tuple[list[Bools], list[float]]] = {}
    for stated, weight in zip(patterns, weights.tolist(), strict=True):
        pattern = stated.over(lexicon.inventory)
        slots = alphabet.boxes(pattern) if used.sum() <= _TABLE_SEGMENTS else None
        if slots is None or len(slots) > _TABLE_BOXES:
            total += weight * pattern.counts(lexicon)
            continue
        visible = alphabet.visible(pattern.tier)
        windows, their_weights = tiers.setdefault(visible.tobytes(), ([], []))
        windows.extend(slots[:, :, visible])
        their_weights.extend([weight] * len(slots))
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
