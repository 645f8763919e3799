"""Words whose label says only that nothing marked them, and that may belong to any population."""

from dataclasses import replace

import numpy as np

from phonotax.automata.mixture import LAST, NONE
from phonotax.formats.populations import Labelled
from phonotax.learning.mixture import UNKNOWN, MixtureLearner

_FIRST_GUESS = 0.3  # the share of them that belongs elsewhere


def completed(words: Labelled, unlabelled: str, *, open_ended: bool) -> Labelled:
    """With those words shared among the populations by EM, on the bigrams of their stems."""
    rest, members = words.populations.index(unlabelled), words.counts.argmax(axis=1)
    totals, sizes = words.counts.sum(axis=1), words.counts.sum(axis=0)
    sizes[rest] = 0
    guess = _FIRST_GUESS * sizes / sizes.sum()
    guess[rest] = 1 - _FIRST_GUESS
    known = np.where(members == rest, UNKNOWN, members)
    learner = MixtureLearner(
        replace(words.stems, weights=totals), known, open_ended=open_ended, sees=[NONE, LAST]
    )
    start = np.where(known[:, None] == UNKNOWN, guess, words.shares)
    return replace(words, counts=learner.improved(start).memberships * totals[:, None])
