"""How well any model could do, given how much the raters disagree."""

from dataclasses import dataclass

import numpy as np

from phonotax.analysis.ratings.correlations import pearson
from phonotax.analysis.ratings.items import Trials

_SPLITS = 200


@dataclass(frozen=True)
class Ceiling:
    # The mean correlation between the item means of two random halves.
    split_half: float
    # That of all the trials with as many again, by Spearman and Brown's formula.
    reliability: float
    # The correlation of the item means with the true means: the root of the reliability.
    ceiling: float
    halves: str


def ceiling(trials: Trials, seed: int) -> Ceiling | None:
    """Split the participants, or else each item's trials. None if too few items are rated twice."""
    items, ratings, participants = trials.items, trials.ratings, trials.participants
    rng, correlations = np.random.default_rng(seed), []
    people = 0 if participants is None else int(participants.max()) + 1
    for _ in range(_SPLITS):
        if participants is not None and people > 1:
            half = rng.permutation(people)[participants] % 2
        else:
            half = np.argsort(np.argsort(items + rng.random(len(items)))) % 2
        cells, size = 2 * items + half, 2 * (int(items.max()) + 1)
        counts = np.bincount(cells, minlength=size).reshape(-1, 2)
        sums, both = np.bincount(cells, ratings, size).reshape(-1, 2), counts.all(axis=1)
        if both.sum() > 2 and np.isfinite(r := pearson(*(sums[both] / counts[both]).T)):
            correlations.append(r)
    if not correlations:
        return None
    split_half = float(np.mean(correlations))
    reliability = 2 * max(split_half, 0) / (1 + max(split_half, 0))
    halves = "participants" if people > 1 else "trials of each item"
    return Ceiling(split_half, reliability, reliability**0.5, halves)
