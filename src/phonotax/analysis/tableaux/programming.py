"""Harmonic grammar's weights by linear programming."""

import numpy as np

from phonotax.analysis.tableaux.evaluation import TIE
from phonotax.analysis.tableaux.pairs import Pairs, smallest_conflict
from phonotax.arrays import Floats
from phonotax.errors import PhonotaxError

_PAIRS_A_ROUND = 200
_INFEASIBLE = 2


def learn_weighting(pairs: Pairs) -> Floats | Pairs:
    """The least sum of weights, each at least 1, by which every winner leads by at least 1.

    Or else pairs that no weights satisfy. Few pairs decide the answer, so the program starts with
    none, and takes in those that its last weights fail worst.
    """
    taken = np.zeros(len(pairs), dtype=bool)
    while (weights := _solve(pairs.take(taken))) is not None:
        shortfall = np.where(taken, 0, ~pairs.tied - pairs.margins @ weights)
        failed = np.flatnonzero(shortfall > TIE / 10)
        if not len(failed):
            return weights
        taken[failed[np.argsort(-shortfall[failed], kind="stable")[:_PAIRS_A_ROUND]]] = True
    return smallest_conflict(pairs.take(taken), lambda some: _solve(some) is not None)


def _solve(pairs: Pairs) -> Floats | None:
    ones = np.ones(pairs.margins.shape[1])
    if not len(pairs):
        return ones
    from scipy.optimize import linprog

    solution = linprog(ones, A_ub=-pairs.margins, b_ub=pairs.tied - 1.0, bounds=(1, None))
    if solution.status == _INFEASIBLE:
        return None
    if not solution.success:
        raise PhonotaxError(
            "The linear program could not be solved. Put the violations on scales that are alike."
        )
    return np.asarray(solution.x, dtype=np.float64).round(10)
