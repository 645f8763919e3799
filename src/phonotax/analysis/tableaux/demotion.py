"""Recursive constraint demotion: a strict ranking from winner-loser pairs."""

import numpy as np

from phonotax.analysis.tableaux.pairs import Pairs, smallest_conflict
from phonotax.arrays import Bools
from phonotax.formats.tableaux.stated import Strata


def learn_ranking(pairs: Pairs) -> Strata | Pairs:
    """Every constraint as high as it can stand, or else pairs that no ranking satisfies."""
    strata, unexplained = demote(pairs)
    if unexplained.any():
        return smallest_conflict(pairs.take(unexplained), lambda some: not demote(some)[1].any())
    return strata


def demote(pairs: Pairs, withheld: int | None = None) -> tuple[Strata, Bools]:
    """Install the constraints that prefer no loser, drop the pairs that they settle, and repeat.

    Gives the strata, and the pairs that are left. The constraint `withheld` is never installed.
    """
    for_winner, for_loser = pairs.margins > 0, pairs.margins < 0
    unexplained = np.ones(len(pairs), dtype=bool)
    unranked = np.arange(pairs.margins.shape[1]) != withheld
    losers_preferred = for_loser.sum(axis=0)
    strata = []
    while (stratum := unranked & (losers_preferred == 0)).any():
        strata.append(tuple(np.flatnonzero(stratum).tolist()))
        settled = unexplained & for_winner[:, stratum].any(axis=1)
        losers_preferred -= for_loser[settled].sum(axis=0)
        unexplained &= ~settled
        unranked &= ~stratum
    return tuple(strata), unexplained
