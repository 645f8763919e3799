"""Pairing letters with sounds (Ristad and Yianilos 1998).

A pair is a letter and a sound, a silent letter, or an unwritten sound. A table of pairs has a row
for each letter and a column for each sound; its last row and column stand for none.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phonotax.arrays import Floats, Ints, ranges
from phonotax.phonology.lexicon import Lexicon

_ROUNDS = 10
# Enough words to weigh the pairs by. All the words are then aligned.
_SAMPLE = 6_000
_BATCH_CELLS = 200_000


class Aligned(NamedTuple):
    """The letter and the sound of each pair, or -1 for none, and the number of pairs in a word."""

    letters: Ints
    sounds: Ints
    lengths: Ints


class _Batch(NamedTuple):
    """Words with equally many letters, and equally many sounds, as [position, word]."""

    words: Ints
    letters: Ints
    sounds: Ints


def align(letters: Lexicon, sounds: Lexicon, classes: Ints) -> Aligned:
    """Each word's likeliest pairs. Sounds of one class, such as a vowel's stresses, pair alike."""
    table = np.ones((len(letters.inventory) + 1, classes.max() + 2))
    table[-1], table[:, -1] = 0.1, 0.1
    table /= table.shape[1]
    step = len(letters) // _SAMPLE + 1
    sample = list(_batches(letters, sounds, np.arange(0, len(letters), step)))
    for _ in range(_ROUNDS):
        counts = sum(_expected(table, each.letters, classes[each.sounds]) for each in sample)
        table = np.asarray(counts + 1e-3) / np.sum(counts)
    # Whole numbers make equal paths tie exactly, so a doubled letter is always paired one way.
    costs = np.rint(-1000 * np.log(table)).astype(np.int64)
    batches = list(_batches(letters, sounds, np.arange(len(letters))))
    parts = [_cheapest(costs, each, classes) for each in batches]
    paired, heard, lengths = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(np.concatenate([each.words for each in batches]))
    places = ranges((np.cumsum(lengths) - lengths)[order], lengths[order])
    return Aligned(paired[places], heard[places], lengths[order])


def _batches(letters: Lexicon, sounds: Lexicon, chosen: Ints) -> Iterator[_Batch]:
    sizes = letters.lengths[chosen] * (sounds.lengths.max() + 1) + sounds.lengths[chosen]
    for size in np.unique(sizes):
        alike = chosen[sizes == size]
        height, width = letters.lengths[alike[0]], sounds.lengths[alike[0]]
        for words in np.array_split(alike, len(alike) * height * width // _BATCH_CELLS + 1):
            yield _Batch(
                words,
                letters.segments[letters.offsets[words] + np.arange(height)[:, None]],
                sounds.segments[sounds.offsets[words] + np.arange(width)[:, None]],
            )


def _forward(both: Floats, silent: Floats, unwritten: Floats) -> Floats:
    """The chance of each word's first i letters with its first j sounds, as [i, j, word]."""
    runs = np.cumprod(np.vstack([np.ones_like(unwritten[0]), unwritten]), axis=0).clip(1e-300)
    chances = np.empty((len(silent) + 1, *runs.shape))
    chances[0] = runs
    for i in range(len(silent)):
        row = chances[i] * silent[i]
        row[1:] += chances[i, :-1] * both[i]
        chances[i + 1] = np.cumsum(row / runs, axis=0) * runs
    return chances


def _expected(table: Floats, letters: Ints, sounds: Ints) -> Floats:
    """How often each pair is used, over all alignments."""
    numbers = np.arange(table.size).reshape(table.shape)
    cells = numbers[letters[:, None], sounds], numbers[letters, -1], numbers[-1, sounds]
    both, silent, unwritten = map(table.take, cells)
    before = _forward(both, silent, unwritten)
    after = _forward(both[::-1, ::-1], silent[::-1], unwritten[::-1])[::-1, ::-1]
    after /= before[-1, -1].clip(1e-300)
    uses = (
        before[:-1, :-1] * both * after[1:, 1:],
        (before[:-1] * after[1:]).sum(axis=1) * silent,
        (before[:, :-1] * after[:, 1:]).sum(axis=0) * unwritten,
    )
    counts = (
        np.bincount(c.ravel(), u.ravel(), table.size) for c, u in zip(cells, uses, strict=True)
    )
    return np.reshape(sum(counts), table.shape)


def _cheapest(costs: Ints, batch: _Batch, classes: Ints) -> Aligned:
    """The Viterbi alignment. Of two equal letters, the second is the silent one."""
    words, letters, sounds = np.arange(len(batch.words)), batch.letters, classes[batch.sounds]
    both, silent = costs[letters[:, None], sounds], costs[letters, -1]
    runs = np.cumsum(np.vstack([0 * words, costs[-1, sounds]]), axis=0)
    totals = np.empty((len(letters) + 1, *runs.shape), dtype=np.int64)
    totals[0] = runs
    for at in range(len(letters)):
        row = totals[at] + silent[at]
        row[1:] = np.minimum(row[1:], totals[at, :-1] + both[at])
        totals[at + 1] = np.minimum.accumulate(row - runs, axis=0) + runs
    i, j, steps = np.full(len(words), len(letters)), np.full(len(words), len(sounds)), []
    while (i + j).any():
        here = totals[i, j, words]
        is_silent = (i > 0) & (here == totals[i - 1, j, words] + silent[i - 1, words])
        unwritten = (j > 0) & (
            here - runs[j, words] == totals[i, j - 1, words] - runs[j - 1, words]
        )
        writes, says = (i > 0) & (is_silent | ~unwritten), (j > 0) & ~is_silent
        i, j = i - writes, j - says
        letter = np.where(writes, letters[i % len(letters), words], -1)
        steps.append([letter, np.where(says, batch.sounds[j % len(sounds), words], -1)])
    pairs: Ints = np.array(steps[::-1]).transpose(1, 2, 0)
    real = pairs.max(axis=0) >= 0
    return Aligned(pairs[0][real], pairs[1][real], real.sum(axis=1))
