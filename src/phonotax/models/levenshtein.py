"""The mean edit distance to a word's nearest real words: OLD20 (Yarkoni, Balota and Yap 2008).

Distances are found with the bit vectors of Myers (1999). Real words that begin alike share their
steps, and many words go through side by side.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from phonotax.arrays import Floats, Ints
from phonotax.compiled import kernel
from phonotax.models.alignment import Trie
from phonotax.phonology.lexicon import Lexicon

NEAREST = 20
# A word's positions are the bits of one number.
LONGEST = 32
_LANES = 128
Bits = NDArray[np.uint32]


def mean_nearest_distance(words: Lexicon, real: Lexicon) -> Floats:
    """Over the 20 nearest distinct words but the word itself. NaN for an empty or overlong word."""
    distinct = replace(real.spelled(None), weights=np.ones(len(real))).merged()
    trie, means = Trie.of(distinct), np.full(len(words), np.nan)
    ends = trie.weights > 0
    rows = np.flatnonzero((words.lengths > 0) & (words.lengths <= LONGEST))
    farthest = max(LONGEST, int(real.lengths.max()))
    for start in range(0, len(rows), _LANES):
        batch = words.take(np.resize(rows[start : start + _LANES], _LANES))
        places = np.zeros((len(words.inventory), _LANES), dtype=np.uint32)
        np.add.at(places, (batch.segments, batch.owners), (1 << batch.positions).astype(np.uint32))
        counts = np.zeros((_LANES, farthest + 1), dtype=np.int64)
        _tally(trie.segments, trie.depths, ends, places, batch.lengths.astype(np.uint32), counts)
        kept = np.diff(np.minimum(np.cumsum(counts[:, 1:], axis=1), NEAREST), prepend=0)
        with np.errstate(invalid="ignore"):
            found = kept @ np.arange(1, farthest + 1) / kept.sum(axis=1)
        means[rows[start : start + _LANES]] = found[: len(rows) - start]
    return means


@kernel
def _tally(
    segments: Ints, depths: Ints, ends: Ints, places: Bits, lengths: Bits, counts: Ints
) -> None:
    """How many real words are at each distance, up to that of the 20th nearest."""
    shape, one = (depths.max() + 1, _LANES), np.uint32(1)
    rises, falls = np.full(shape, ~np.uint32(0), np.uint32), np.zeros(shape, np.uint32)
    distances, last = np.zeros(shape, np.uint32), (one << (lengths - one)).astype(np.uint32)
    distances[0] = lengths
    # Each word's limit on distance, and how many real words are below it.
    limits, within = np.full(_LANES, counts.shape[1], np.uint32), np.zeros(_LANES, np.int64)
    for node in range(len(segments)):
        depth, matches, any_near = depths[node], places[segments[node]], False
        rise, fall, distance = rises[depth - 1], falls[depth - 1], distances[depth - 1]
        next_rise, next_fall, next_distance = rises[depth], falls[depth], distances[depth]
        for lane in range(_LANES):
            either = np.uint32(matches[lane] | fall[lane])
            same = np.uint32((((either & rise[lane]) + rise[lane]) ^ rise[lane]) | either)
            up, down = np.uint32(fall[lane] | ~(same | rise[lane])), np.uint32(same & rise[lane])
            step = np.uint32((up & last[lane]) != 0) - np.uint32((down & last[lane]) != 0)
            next_distance[lane] = distance[lane] + step
            up = np.uint32(up << one | one)
            next_rise[lane], next_fall[lane] = down << one | ~(same | up), up & same
            any_near |= next_distance[lane] < limits[lane]
        if not (ends[node] and any_near):
            continue
        for lane in range(_LANES):
            if 0 < next_distance[lane] < limits[lane]:
                counts[lane, next_distance[lane]] += 1
                within[lane] += 1
                while within[lane] >= NEAREST:
                    limits[lane] -= one
                    within[lane] -= counts[lane, limits[lane]]
