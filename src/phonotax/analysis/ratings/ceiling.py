"""How well any model could do, given how much the raters disagree."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from phonotax.analysis.ratings.correlations import pearson
from phonotax.analysis.ratings.items import Trials
from phonotax.analysis.ratings.resampling import Resampler
from phonotax.arrays import Floats, Ints
from phonotax.errors import remark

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


def ceiling(trials: Trials, resampler: Resampler) -> Ceiling | None:
    """Split the participants, or else each item's trials. None if too few items are rated twice."""
    people = (
        trials.participants
        if trials.participants is not None and trials.participants.any()
        else None
    )
    splits = resampler.repeat(
        partial(_splits, trials, people), _SPLITS, len(trials.items), "Splitting"
    )
    if np.isnan(splits).all():
        remark("There is no ceiling, since too few items have more than one rating.")
        return None
    split_half = float(np.nanmean(splits))
    reliability = 2 * max(split_half, 0) / (1 + max(split_half, 0))
    halves = "trials of each item" if people is None else "participants"
    return Ceiling(split_half, reliability, reliability**0.5, halves)


def _splits(trials: Trials, people: Ints | None, rng: np.random.Generator, times: int) -> Floats:
    items, correlations = trials.items, np.full(times, np.nan)
    for split in range(times):
        if people is None:
            half = np.argsort(np.argsort(items + rng.random(len(items)))) % 2
        else:
            half = rng.permutation(int(people.max()) + 1)[people] % 2
        cells, size = 2 * items + half, 2 * (int(items.max()) + 1)
        counts = np.bincount(cells, minlength=size).reshape(-1, 2)
        sums, both = np.bincount(cells, trials.ratings, size).reshape(-1, 2), counts.all(axis=1)
        if both.sum() > 2:
            correlations[split] = pearson(*(sums[both] / counts[both]).T)
    return correlations
