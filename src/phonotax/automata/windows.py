"""The n-grams of a lexicon, as rows of symbols or as cells of a trigram table.

Symbols are the segments and, last, the word edge. For trigrams a word is read as
`# # w1 ... wn #`, so one ends at each segment and one at the final edge. A tier is a mask over the
symbols, the edge among them.
"""

from typing import NamedTuple

import numpy as np

from phonotax.arrays import Bools, Floats, Ints
from phonotax.phonology.lexicon import Lexicon


class Windows(NamedTuple):
    """Row `i` of `grams` is in word `words[i]`, and ends at position `ends[i]`."""

    grams: Ints
    words: Ints
    ends: Ints


def windows(lexicon: Lexicon, order: int, edge: int | None = None) -> Windows:
    """Every run of `order` segments. With the number of the `edge`, one ends at each segment and
    one at the final edge. Segments that are new to the model are then all numbered `edge + 1`."""
    if edge is None:
        ends = lexicon.positions
        last = np.flatnonzero(ends >= order - 1)
        grams = np.array([lexicon.segments.take(last - back) for back in reversed(range(order))])
        return Windows(grams.T, lexicon.owners.take(last), ends.take(last))
    words = np.repeat(np.arange(len(lexicon)), lexicon.lengths + 1)
    grams = np.array(_columns(known_symbols(lexicon, edge), order, edge))
    return Windows(grams.T, words, np.arange(len(words)) - word_starts(lexicon).take(words))


def known_symbols(lexicon: Lexicon, edge: int) -> Ints:
    """Each word and its final edge, for a model of `edge` segments. Any other is `edge + 1`."""
    symbols = lexicon.padded(0, 1)[0]
    return np.where(symbols < edge, symbols, edge + (symbols < len(lexicon.inventory)))


def word_starts(lexicon: Lexicon) -> Ints:
    """Where each word begins, when an edge follows every word."""
    return lexicon.offsets[:-1] + np.arange(len(lexicon))


def trigram_cells(lexicon: Lexicon, tier: Bools | None = None) -> tuple[Ints, Ints]:
    """Each trigram on a tier, as a flat index into that tier's table, and its word."""
    symbols, words = lexicon.terminated
    size = _size(lexicon, tier)
    if tier is not None and size < len(tier):
        visible = np.flatnonzero(tier[symbols])
        symbols, words = (np.cumsum(tier, dtype=np.int32) - 1)[symbols[visible]], words[visible]
    first, middle, last = _columns(symbols, 3, size - 1)
    return (first * size + middle) * size + last, words


def trigram_counts(lexicon: Lexicon, tier: Bools | None = None) -> Floats:
    """The weighted count of each trigram on a tier, as [first, middle, last]."""
    cells, words = trigram_cells(lexicon, tier)
    size = _size(lexicon, tier)
    counts = np.bincount(cells, lexicon.weights[words], minlength=size**3)
    return counts.astype(np.float64, copy=False).reshape(size, size, size)


def _size(lexicon: Lexicon, tier: Bools | None) -> int:
    return len(lexicon.inventory) + 1 if tier is None else int(tier.sum())


def _columns(symbols: Ints, order: int, edge: int) -> list[Ints]:
    """The n-gram that ends at each symbol. One word's final edge is the next one's first."""
    columns = [symbols]
    for back in range(1, order):
        earlier = np.roll(symbols, back)
        columns.insert(0, earlier if back == 1 else np.where(columns[0] == edge, edge, earlier))
    return columns
