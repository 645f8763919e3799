"""Recursive constraint demotion: a strict ranking from winner-loser pairs."""

import numpy as np
import polars as pl

from phonotax.analysis.tableaux.pairs import Pairs, smallest_conflict
from phonotax.arrays import Bools
from phonotax.formats.tableaux.stated import Strata
from phonotax.phonology.tableaux import TableauSet


def learn_ranking(pairs: Pairs) -> Strata | Pairs:
    """Every constraint as high as it can stand, or else pairs that no ranking satisfies."""
    strata, unexplained = _demote(pairs)
    if unexplained.any():
        return smallest_conflict(pairs.take(unexplained), lambda some: not _demote(some)[1].any())
    return strata


def _demote(pairs: Pairs) -> tuple[Strata, Bools]:
    """Install the constraints that prefer no loser, drop the pairs that they settle, and repeat."""
    for_winner, for_loser = pairs.margins > 0, pairs.margins < 0
    unexplained = np.ones(len(pairs), dtype=bool)
    unranked = np.ones(pairs.margins.shape[1], dtype=bool)
    strata = []
    while (stratum := unranked & ~for_loser[unexplained].any(axis=0)).any():
        strata.append(tuple(np.flatnonzero(stratum).tolist()))
        unexplained &= ~for_winner[:, stratum].any(axis=1)
        unranked &= ~stratum
    return tuple(strata), unexplained


def ranking_arguments(tableaux: TableauSet, pairs: Pairs) -> pl.DataFrame:
    """Where one constraint alone prefers a winner, it dominates all that prefer the loser."""
    direct = pairs.take((pairs.margins > 0).sum(axis=1) == 1)
    rows, lower = np.nonzero(direct.margins < 0)
    higher = direct.margins.argmax(axis=1)[rows]
    _, first = np.unique(higher * len(tableaux.constraints) + lower, return_index=True)
    names = pl.Series(tableaux.constraints)
    evidence = direct.take(rows[first]).table(tableaux).select("line", "input", "winner", "rival")
    ranked = {"higher": names.gather(higher[first]), "lower": names.gather(lower[first])}
    return pl.DataFrame(ranked).hstack(evidence)
