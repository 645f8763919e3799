"""Dropping the weights that are missed least once the rest adjust, by the inverse Hessian."""

from collections.abc import Callable

import numpy as np

from phonotax.arrays import Bools, Floats


def pruned(
    curvature: Floats,
    weights: Floats,
    optional: Bools,
    *,
    most: int = 0,
    threshold: float = np.inf,
    penalties: Floats | float = 0.0,
    rise: Callable[[Floats], Floats] = lambda weights: weights**2 / 2,
) -> tuple[Bools, Floats, float]:
    """Which weights to keep, all weights after the adjustment, and the loss from the last drop.

    Dropping a weight loses its `rise` over its variance, which by default is half its Wald
    statistic. The `optional` weights go in order of that loss less their `penalties`, until `most`
    of them are left or the next would lose `threshold` nats. Those that are zero always go.
    """
    kept = ~optional | (weights != 0)
    rows = np.flatnonzero(kept)
    covariance, left = np.linalg.inv(curvature[np.ix_(rows, rows)]), weights[rows]
    droppable, penalties, lost = optional[rows], np.broadcast_to(penalties, kept.shape)[rows], 0.0
    while droppable.sum() > most:
        losses = rise(left) / np.maximum(np.diag(covariance), 1e-30)
        least = np.where(droppable, losses - penalties, np.inf).argmin()
        if losses[least] >= threshold:
            break
        shift = covariance[least] / covariance[least, least]
        left -= shift * left[least]
        covariance -= np.outer(shift, covariance[least])
        kept[rows[least]] = droppable[least] = False
        lost = float(losses[least])
    adjusted = np.zeros_like(weights)
    adjusted[kept] = left[kept[rows]]
    return kept, adjusted, lost
