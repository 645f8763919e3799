"""The winners of tableaux under a grammar. Harmony is a penalty: the least wins."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from phonotax.arrays import Bools, Floats, Ints
from phonotax.formats.tableaux.stated import Strata
from phonotax.learning.choices import Tableaux
from phonotax.phonology.tableaux import TableauSet

Theory = Literal["maxent", "hg", "ot"]
# Harmonies and weights this close are equal.
TIE = 1e-6
# The same for a maxent fit, where the pull that keeps weights finite also moves them a little.
FITTED_TIE = 1e-3


@dataclass(frozen=True, eq=False)
class Grammar:
    """A weighted grammar has `strata` too: the strict ranking that its weights suggest."""

    theory: Theory
    strata: Strata
    weights: Floats | None = None
    temperature: float = 1.0
    # With these faithfulness constraints, the grammar is split additive.
    split: Bools | None = None
    tie: float = TIE

    @property
    def order(self) -> list[int]:
        return [constraint for stratum in self.strata for constraint in stratum]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A row for each candidate. Under strict ranking and harmonic grammar, winners share 1."""

    wins: Bools
    probability: Floats
    harmony: Floats | None = None
    log_likelihood: float | None = None
    # Under strict ranking, the constraint that puts each loser out (-1 for a winner)...
    fatal: Ints | None = None
    # ...and how many violations of it the best rival still running has.
    tolerated: Floats | None = None
    # The candidates whose fate depends on the order of constraints within a stratum.
    unsettled: Bools | None = None


def strata_by_weight(weights: Floats, tie: float = TIE) -> Strata:
    """The heaviest first, whatever its sign. Equal weights share a stratum."""
    order = np.argsort(-np.abs(weights), kind="stable")
    steps = np.flatnonzero(-np.diff(np.abs(weights)[order]) > tie) + 1
    return tuple(tuple(sorted(part.tolist())) for part in np.split(order, steps))


def evaluate(tableaux: TableauSet, grammar: Grammar) -> Evaluation:
    if grammar.weights is None:
        return strictly(tableaux, tableaux.violations, grammar.strata)
    harmony = harmonies(tableaux.violations, grammar.weights, grammar.split)
    wins = most_harmonic(tableaux, harmony, grammar.tie)
    if grammar.theory == "hg":
        return Evaluation(wins, wins / tableaux.within(np.add, wins * 1.0), harmony)
    choices = Tableaux(harmony[:, None], tableaux.offsets, tableaux.counts)
    logs = choices.log_probabilities(np.array([1 / grammar.temperature]))
    log_likelihood = float(tableaux.counts @ logs) if tableaux.counts.any() else None
    return Evaluation(wins, np.exp(logs), harmony, log_likelihood)


def harmonies(violations: Floats, weights: Floats, split: Bools | None = None) -> Floats:
    """The weighted sum or, if split, the larger of the markedness and faithfulness sums."""
    if split is None:
        return violations @ weights + 0.0
    return np.maximum(violations @ (weights * split), violations @ (weights * ~split))


def most_harmonic(tableaux: TableauSet, harmony: Floats, tie: float) -> Bools:
    return np.asarray(harmony <= tableaux.within(np.minimum, harmony) + tie)


def strictly(tableaux: TableauSet, violations: Floats, strata: Strata) -> Evaluation:
    """Each constraint in turn keeps those still running that violate it least."""

    def fewest(constraint: int, among: Bools) -> Floats:
        return tableaux.within(np.minimum, np.where(among, violations[:, constraint], np.inf))

    size = len(violations)
    running, unsettled = np.ones(size, dtype=bool), np.zeros(size, dtype=bool)
    fatal, tolerated = np.full(size, -1), np.zeros(size)
    for stratum in strata:
        entering = running.copy()
        for constraint in stratum:
            best = fewest(constraint, running)
            out = running & (violations[:, constraint] > best)
            fatal[out], tolerated[out] = constraint, best[out]
            running &= ~out
        for constraint in stratum[1:]:
            unsettled |= fewest(constraint, entering) < fewest(constraint, running)
    probability = running / tableaux.within(np.add, running * 1.0)
    return Evaluation(running, probability, fatal=fatal, tolerated=tolerated, unsettled=unsettled)


def by_stratum(violations: Floats, grammar: Grammar) -> Floats:
    """Violations summed in each stratum. A weight of zero counts none, a negative one rewards."""
    if grammar.weights is not None:
        violations = violations * np.sign(grammar.weights) * (np.abs(grammar.weights) > grammar.tie)
    starts = np.cumsum([0, *map(len, grammar.strata[:-1])])
    return np.asarray(np.add.reduceat(violations[:, grammar.order], starts, axis=1))
