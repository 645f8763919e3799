"""Aligning many words with a whole lexicon, for the Generalized Neighborhood Model.

The table holds exp(-D d) in place of the distance d, so no cell needs an exponential. Lexicon
words that begin alike share its rows, and words of one length go through side by side, which lets
the processor fill several cells at once.
"""

from typing import NamedTuple, Self

import numpy as np

from phonotax.arrays import Floats, Ints
from phonotax.compiled import kernel
from phonotax.phonology.lexicon import Lexicon

_LANES = 64
# Every table starts this high, so that the likeness of the longest words does not underflow.
_SCALE = 2.0**800


class Trie(NamedTuple):
    """Nodes in depth-first order. A node's weight is that of the words that end there."""

    segments: Ints
    depths: Ints
    weights: Floats

    @classmethod
    def of(cls, words: Lexicon) -> Self:
        """Each word adds a node for every segment after those that it shares with the word before.

        Its last segment is always a node of its own, so any order of words gives the right sums.
        """
        at, last = words.positions, words.offsets[1:] - 1
        previous = np.append(0, words.lengths[:-1])[words.owners]
        differs = (at >= previous) | (
            words.segments != words.segments[np.arange(len(at)) - previous]
        )
        differs[last] = True
        so_far = np.cumsum(differs)
        new = so_far > (so_far - differs)[words.offsets[:-1]][words.owners]
        weights = np.zeros(len(at))
        weights[last] = words.weights
        return cls(words.segments[new], at[new] + 1, weights[new])


def log_support(
    trie: Trie, segments: Ints, offsets: Ints, substitution: Floats, gap: float
) -> Floats:
    """For each word, ln of the weighted sum over the trie of the best alignment's likeness.

    That is a product: `substitution[the trie's segment, the word's]` for each pair, `gap` for each
    segment that is left over.
    """
    lengths, sums = np.diff(offsets), np.zeros(len(offsets) - 1)
    nodes = trie.segments.astype(np.uint32), trie.depths.astype(np.uint32), trie.weights
    for length in np.unique(lengths):
        words = np.flatnonzero(lengths == length)
        rows = np.zeros((trie.depths.max() + 1, (length + 1) * _LANES))
        rows[0] = np.repeat(np.cumprod([_SCALE, *[gap] * length]), _LANES)
        for start in range(0, len(words), _LANES):
            batch = words[start : start + _LANES]
            lanes = segments[offsets[np.resize(batch, _LANES)] + np.arange(length)[:, None]]
            totals = np.zeros(_LANES)
            _align(*nodes, substitution.take(lanes.ravel(), axis=1), float(gap), rows, totals)
            sums[batch] = totals[: len(batch)]
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(sums) - np.log(_SCALE))


@kernel
def _align(
    segments: Ints,
    depths: Ints,
    weights: Floats,
    pairs: Floats,
    gap: float,
    rows: Floats,
    totals: Floats,
) -> None:
    cells = pairs.shape[1]
    for node in range(len(segments)):
        above, row, pair = rows[depths[node] - 1], rows[depths[node]], pairs[segments[node]]
        for lane in range(_LANES):
            row[lane] = above[lane] * gap
        for at in range(cells):
            up, left = above[at + _LANES], row[at]
            row[at + _LANES] = max(max(up, left) * gap, above[at] * pair[at])
        weight = weights[node]
        if weight:
            for lane in range(_LANES):
                totals[lane] += weight * row[cells + lane]
