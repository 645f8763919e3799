"""Choosing a few weights out of many, on a quadratic model of the log posterior."""

import numpy as np

from phonotax.arrays import Floats
from phonotax.learning.compiled import kernel


@kernel
def lasso(curvature: Floats, pull: Floats, taxes: Floats, start: Floats) -> Floats:
    """Maximise `pull @ w - w @ curvature @ w / 2 - taxes @ |w|`, one weight at a time."""
    weights, slope = start.copy(), pull.copy()
    for j in range(len(weights)):
        for i in range(len(weights)):
            slope[i] -= weights[j] * curvature[j, i]
    for _ in range(300):
        largest = 0.0
        for j in range(len(weights)):
            alone = slope[j] + curvature[j, j] * weights[j]
            best = (max(alone - taxes[j], 0.0) + min(alone + taxes[j], 0.0)) / curvature[j, j]
            change = best - weights[j]
            if change != 0.0:
                weights[j] = best
                largest = max(largest, change * change * curvature[j, j])
                for i in range(len(weights)):
                    slope[i] -= change * curvature[j, i]
        if largest < 1e-5:
            break
    return weights


def pruned(curvature: Floats, weights: Floats, charges: Floats, most: int) -> tuple[Floats, float]:
    """Zero the weight that is missed least once the rest adjust, until `most` are left.

    The last weights have `charges`, which count against them; the others stay and are not counted.
    Also gives what the last one to go was worth, in nats.
    """
    fixed = len(weights) - len(charges)
    live = np.flatnonzero((weights != 0) | (np.arange(len(weights)) < fixed))
    covariance, left = np.linalg.inv(curvature[np.ix_(live, live)]), weights[live]
    free, margin = live >= fixed, 0.0
    while free.sum() > most:
        rows = np.flatnonzero(free)
        worth = left[rows] ** 2 / (2 * np.diag(covariance)[rows])
        least = (worth - charges[live[rows] - fixed]).argmin()
        dropped, margin = rows[least], float(worth[least])
        shift = covariance[dropped] / covariance[dropped, dropped]
        left -= shift * left[dropped]
        covariance -= np.outer(shift, covariance[dropped])
        free[dropped] = False
    result = np.zeros_like(weights)
    result[live] = left * (free | (live < fixed))
    return result, margin
