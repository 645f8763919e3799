"""The L1 penalty on learned weights, the statistics that anticipate it, and its solver.

    penalty for each unit of weight = strength * description length * (1 + information) ** (1/4)

A constraint keeps a weight only while the residuals of its matches sum to more than that. With no
root of the information, only common patterns would; with a square root, as in a z-test, the rarest
would as easily, and there are far more of those.
"""

import numpy as np

from phonotax.arrays import Floats, Ints
from phonotax.compiled import kernel
from phonotax.learning.contrast import tuning
from phonotax.learning.contrast.grammar import WorkingGrammar
from phonotax.learning.search.climb import Sums


def entry_threshold(residual: Sums, variance: Sums) -> Sums:
    """The largest product of strength and description length that leaves a pattern a weight."""
    return np.asarray(np.abs(residual) / np.sqrt(np.sqrt(variance + 1)))


def score_gain(residual: Sums, variance: Sums) -> Sums:
    """The log-likelihood that one Newton step would gain on a weight with no L1 penalty."""
    return np.asarray(residual * residual / (2 * (variance + tuning.SEARCH_PRECISION)))


def position_costs(grammar: WorkingGrammar, anchors: Ints) -> Floats:
    """Extra description length for each frame, by how little weight lies on frames of its anchor.

    Where the ends of words decide, say, a pattern at the beginning then needs more evidence.
    """
    if not grammar.weights[grammar.fixed :].any():
        return np.zeros(len(anchors))
    sizes, used = np.abs(grammar.weights[grammar.fixed :]), [c.frame for c in grammar.learned]
    carried = np.bincount(anchors[used], sizes, anchors.max() + 1)
    smoothing = tuning.POSITION_SMOOTHING
    shares = (carried[anchors] / carried.max() + smoothing) / (1 + smoothing)
    return np.asarray(-tuning.POSITION_COST * np.log(shares))


def l1_rates(grammar: WorkingGrammar, curvature: Floats, extra: Floats) -> Floats:
    """Each weight's L1 penalty at strength 1. Information is net of the stated constraints'."""
    fixed = grammar.fixed
    known = np.linalg.solve(curvature[:fixed, :fixed], curvature[:fixed]) * curvature[:fixed]
    information = np.maximum(np.diag(curvature) - known.sum(axis=0), 0)
    costs = [0.0] * fixed + [each.cost + extra[each.frame] for each in grammar.learned]
    return np.asarray(costs * (1 + information) ** 0.25)


@kernel
def lasso(curvature: Floats, pull: Floats, l1: Floats, start: Floats) -> Floats:
    """Maximise `pull @ w - w @ curvature @ w / 2 - l1 @ |w|`, one weight at a time."""
    weights, slope = start.copy(), pull.copy()
    for j in range(len(weights)):
        for i in range(len(weights)):
            slope[i] -= weights[j] * curvature[j, i]
    for _ in range(300):
        largest = 0.0
        for j in range(len(weights)):
            alone = slope[j] + curvature[j, j] * weights[j]
            best = (max(alone - l1[j], 0.0) + min(alone + l1[j], 0.0)) / curvature[j, j]
            change = best - weights[j]
            if change != 0.0:
                weights[j] = best
                largest = max(largest, change * change * curvature[j, j])
                for i in range(len(weights)):
                    slope[i] -= change * curvature[j, i]
        if largest < 1e-5:
            break
    return weights
