"""How well any model could do, given how much the raters disagree."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from phonotax.analysis.jobs import run_jobs
from phonotax.analysis.ratings.correlations import pearson
from phonotax.analysis.ratings.items import Trials
from phonotax.arrays import Floats, Ints, dealt
from phonotax.errors import remark
from phonotax.settings import Parallel

_SPLITS, _TRIALS_IN_A_JOB = 200, 1_000_000


@dataclass(frozen=True)
class Ceiling:
    # The mean correlation between the item means of two random halves.
    split_half: float
    # That of all the trials with as many again, by Spearman and Brown's formula.
    reliability: float
    # The correlation of the item means with the true means: the root of the reliability.
    ceiling: float
    halves: str


def ceiling(trials: Trials, seed: int, parallel: Parallel) -> Ceiling | None:
    """Split the participants, or else each item's trials. None if too few items are rated twice."""
    people = trials.participants
    people = people if people is not None and people.any() else None
    step = max(_TRIALS_IN_A_JOB // len(trials.items), 1)
    blocks = [range(_SPLITS)[start : start + step] for start in range(0, _SPLITS, step)]
    work = partial(_splits, trials, people, seed)
    splits = np.concatenate(
        run_jobs(work, blocks, parallel.jobs, parallel.cluster, parallel.progress, "Splitting")
    )
    if np.isnan(splits).all():
        remark("There is no ceiling, since too few items have more than one rating.")
        return None
    split_half = float(np.nanmean(splits))
    reliability = 2 * max(split_half, 0) / (1 + max(split_half, 0))
    halves = "trials of each item" if people is None else "participants"
    return Ceiling(split_half, reliability, reliability**0.5, halves)


def _splits(trials: Trials, people: Ints | None, seed: int, block: range) -> Floats:
    """A block has a seed of its own, so it gives the same result wherever it runs."""
    items, correlations = trials.items, np.full(len(block), np.nan)
    rng = np.random.default_rng([seed, block.start])
    for split in range(len(block)):
        half = (
            np.argsort(np.argsort(items + rng.random(len(items)))) % 2
            if people is None
            else dealt(people, 2, rng)
        )
        cells, size = 2 * items + half, 2 * (int(items.max()) + 1)
        counts = np.bincount(cells, minlength=size).reshape(-1, 2)
        sums, both = np.bincount(cells, trials.ratings, size).reshape(-1, 2), counts.all(axis=1)
        if both.sum() > 2:
            correlations[split] = pearson(*(sums[both] / counts[both]).T)
    return correlations
