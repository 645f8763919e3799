"""Neighbours by RapidFuzz and the GNM in plain NumPy: what phonotax is timed and tested against.

python benchmarks/baselines.py neighbors|pld20 LEXICON WORDS
python benchmarks/baselines.py gnm LEXICON WORDS FEATURES

Each prints one value for each word. Nothing here uses phonotax.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np


def rows(path):
    return [line.split("\t") for line in Path(path).read_text(encoding="utf-8").splitlines()[1:]]


def as_texts(*lists):
    letters = defaultdict(lambda: chr(33 + len(letters)))
    return [["".join(letters[s] for s in word) for word in words] for words in lists]


def pld20(lexicon, words):
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    (real, nonce), means = as_texts(lexicon, words), []
    for start in range(0, len(nonce), 2_000):
        some = nonce[start : start + 2_000]
        distances = cdist(some, sorted(set(real)), scorer=Levenshtein.distance, dtype=np.uint8)
        distances -= 1  # The word itself wraps round to be the farthest.
        means += (np.partition(distances, 19)[:, :20].mean(axis=1) + 1).tolist()
    return means


def neighbor_counts(lexicon, words):
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    (real, nonce), counts = as_texts(lexicon, words), []
    for start in range(0, len(nonce), 2_000):
        some = nonce[start : start + 2_000]
        distances = cdist(some, real, scorer=Levenshtein.distance, score_cutoff=1, dtype=np.uint8)
        counts += np.bincount(
            np.flatnonzero(distances == 1) // len(real), minlength=len(some)
        ).tolist()
    return counts


def similarities(chart):
    """Shared natural classes over shared and unshared ones, for rows of segment and values."""
    classes = {frozenset(range(len(chart)))}
    for feature in range(1, len(chart[0])):
        for sign in "+-":
            holders = {i for i, row in enumerate(chart) if row[feature] == sign}
            classes |= {each & holders for each in classes}
    having = [{each for each in classes if i in each} for i in range(len(chart))]
    return np.array([[len(a & b) / len(a | b) for b in having] for a in having])


def gnm_scores(lexicon, words, chart, sensitivity=5.75, indel=0.7):
    """One word at a time, against all the lexicon's words of one length at once."""
    number, costs = {row[0]: i for i, row in enumerate(chart)}, 1 - similarities(chart)
    by_length = defaultdict(list)
    for word in lexicon:
        by_length[len(word)].append([number[s] for s in word])
    blocks = [np.array(same).T.copy() for same in by_length.values()]
    return [
        sum(
            np.exp(-sensitivity * _distances([costs[number[s]] for s in word], block, indel)).sum()
            for block in blocks
        )
        for word in words
    ]


def _distances(costs, block, indel):
    above = indel * np.arange(len(block) + 1)[:, None] * np.ones(block.shape[1])
    for cost in costs:
        row = above + indel
        np.minimum(row[1:], above[:-1] + cost[block], out=row[1:])
        for at in range(len(block)):
            np.minimum(row[at + 1], row[at] + indel, out=row[at + 1])
        above = row
    return above[-1]


if __name__ == "__main__":
    job, *paths = sys.argv[1:]
    lists = [[row[0].split() for row in rows(path)] for path in paths[:2]]
    jobs = {"neighbors": neighbor_counts, "pld20": pld20, "gnm": gnm_scores}
    values = jobs[job](*lists, *map(rows, paths[2:]))
    print("\n".join(map(str, values)))
