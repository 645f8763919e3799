"""Exact tests and intervals for the cells of a table, each against all the rest.

SciPy has Fisher's test and the false discovery rate, but importing `scipy.stats` would double the
time of a command. The tests check both against it.
"""

from statistics import NormalDist
from typing import Literal

import numpy as np

from phonotax.arrays import Floats

Correction = Literal["holm", "bonferroni", "fdr", "none"]
# This many standard deviations out, a hypergeometric probability is below the smallest float.
_REACH = 40


def fisher_p(both: float, row: float, column: float, total: float) -> float:
    """Two-sided: the chance, given the margins, of a count that is no more probable than `both`."""
    expected = row * column / total
    reach = np.ceil(_REACH * np.sqrt(expected) + 400)
    least = max(0, row + column - total, np.floor(expected) - reach)
    most = min(row, column, np.floor(expected) + reach)
    if not least <= both <= most:
        return 0.0
    counts = np.arange(least, most)
    steps = (
        (row - counts) * (column - counts) / ((counts + 1) * (total - row - column + counts + 1))
    )
    logs = np.append(0, np.cumsum(np.log(steps)))
    chances = np.exp(logs - logs.max())
    as_extreme = logs <= logs[int(both - least)] + 1e-7
    return float(chances[as_extreme].sum() / chances.sum())


def count_limits(
    both: Floats, row: Floats, column: Floats, total: float, confidence: float
) -> tuple[Floats, Floats]:
    """Cornfield's limits for each cell's mean count, given its margins.

    A limit is the mean from which the count seen, less a half for continuity, is z standard
    deviations away. It is found by bisection.
    """
    z = NormalDist().inv_cdf((1 + confidence) / 2)

    def limit(far: Floats) -> Floats:
        near = both
        for _ in range(60):
            mean = (near + far) / 2
            cells = np.array([mean, row - mean, column - mean, total - row - column + mean])
            deviation = (1 / np.maximum(cells, 1e-100)).sum(axis=0) ** -0.5
            within = np.abs(both - mean) - 0.5 < z * deviation
            near, far = np.where(within, mean, near), np.where(within, far, mean)
        return near

    return limit(np.maximum(row + column - total, 0)), limit(np.minimum(row, column))


def corrected(p: Floats, correction: Correction) -> Floats:
    """Holm's and Bonferroni's bound the chance of any false finding; `fdr` bounds their share."""
    order, tests = np.argsort(p, kind="stable"), len(p)
    ranks = np.arange(tests)
    ascending = {
        "holm": np.maximum.accumulate(p[order] * (tests - ranks)),
        "bonferroni": p[order] * tests,
        "fdr": np.minimum.accumulate((p[order] * tests / (ranks + 1))[::-1])[::-1],
        "none": p[order],
    }[correction]
    return np.asarray(np.minimum(ascending, 1)[np.argsort(order)])
