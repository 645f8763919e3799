"""What the fitter sees: sets of rival candidates, their violations and how often each was chosen.

`Tableaux` lists every candidate's violations. `Populations` is the same thing for a comparative
grammar, whose violations follow from the words' matches and need not be written out.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from phonotax.arrays import Floats
from phonotax.errors import PhonotaxError

_WORDS_AT_ONCE = 2_048  # keeps a block of matches in cache


class Choices(ABC):
    """Candidate sets. Every array with one value for each candidate has the shape of `counts`."""

    counts: Floats
    n_constraints: int

    @abstractmethod
    def harmony(self, weights: Floats) -> Floats:
        """Each candidate's weighted violations, up to a constant within its set."""

    @abstractmethod
    def tally(self, surplus: Floats) -> Floats:
        """Each constraint's violations weighted by `surplus`, which sums to zero within a set."""

    @abstractmethod
    def covariance(self, probabilities: Floats, sizes: Floats) -> Floats:
        """The covariance of violations within each set, times the set's size, summed."""

    @abstractmethod
    def within(self, reduction: np.ufunc, values: Floats) -> Floats:
        """A sum, minimum or maximum over each set, broadcastable to the set's candidates."""

    def log_probabilities(self, weights: Floats) -> Floats:
        """The log of each candidate's share of exp(-harmony) within its set."""
        harmony = self.harmony(weights)
        merit = self.within(np.minimum, harmony) - harmony
        return merit - np.log(self.within(np.add, np.exp(merit)))

    def probabilities(self, weights: Floats) -> Floats:
        """Each candidate's share of exp(-harmony) within its set."""
        return np.exp(self.log_probabilities(weights))

    def sizes(self) -> Floats:
        """The total count of each candidate's set."""
        return self.within(np.add, self.counts)


class Tableaux(Choices):
    """Tableau t holds rows `offsets[t]:offsets[t + 1]` of violations [candidates, constraints]."""

    def __init__(self, violations: ArrayLike, offsets: ArrayLike, counts: ArrayLike) -> None:
        self.violations = _finite(violations, "violations")
        self.counts = _counts(counts)
        self.n_constraints = self.violations.shape[1]
        bounds = np.asarray(offsets, dtype=np.int64)
        self._starts, self._lengths = bounds[:-1], bounds[1:] - bounds[:-1]
        if (self._lengths < 1).any():
            raise PhonotaxError("Every tableau needs at least one candidate.")
        # Differences from the first candidate make a violation that all share exactly zero.
        self._relative = self.violations - self.violations[np.repeat(self._starts, self._lengths)]

    def harmony(self, weights: Floats) -> Floats:
        return self._relative @ weights

    def tally(self, surplus: Floats) -> Floats:
        return surplus @ self._relative

    def covariance(self, probabilities: Floats, sizes: Floats) -> Floats:
        means = np.add.reduceat(self._relative * probabilities[:, None], self._starts)
        centred = self._relative - np.repeat(means, self._lengths, axis=0)
        centred *= np.sqrt(probabilities * sizes)[:, None]
        return np.asarray(centred.T @ centred)

    def within(self, reduction: np.ufunc, values: Floats) -> Floats:
        return np.repeat(reduction.reduceat(values, self._starts), self._lengths)


class Populations(Choices):
    """Words choosing among populations: `matches` [words, constraints], `counts` [words, pops].

    Each match of constraint k is a violation for every population but `prefers[k]`. A default
    preference is a column of ones. Single `precision` is twice as quick, and serves a search.
    """

    def __init__(
        self,
        matches: ArrayLike,
        prefers: ArrayLike,
        counts: ArrayLike,
        precision: DTypeLike = np.float64,
    ) -> None:
        by_constraint = np.asarray(matches).T
        self._precision = precision
        self.prefers = np.asarray(prefers, dtype=np.int64)
        self.counts = np.asfortranarray(_counts(counts))
        self.n_constraints = len(self.prefers)
        self._groups = [np.flatnonzero(self.prefers == p) for p in range(self.counts.shape[1])]
        if by_constraint.dtype.kind not in "biu":
            by_constraint = _finite(by_constraint, "matches", precision)
        # Whole numbers stay in their own small type, and are converted a block at a time.
        self._matches = [by_constraint[group] for group in self._groups]
        starts = range(0, len(self.counts), _WORDS_AT_ONCE)
        self._blocks = [slice(start, start + _WORDS_AT_ONCE) for start in starts]

    def harmony(self, weights: Floats) -> Floats:
        harmony = np.empty_like(self.counts)
        for population, group in enumerate(self._groups):
            penalties = -weights[group].astype(self._precision)
            for some in self._blocks:
                harmony[some, population] = penalties @ self._block(population, some)
        return harmony

    def tally(self, surplus: Floats) -> Floats:
        totals = np.zeros(self.n_constraints)
        for population, group in enumerate(self._groups):
            own = surplus[:, population].astype(self._precision)
            for some in self._blocks:
                totals[group] -= self._block(population, some) @ own[some]
        return totals

    def _block(self, population: int, words: slice) -> Floats:
        return self._matches[population][:, words].astype(self._precision, copy=False)

    def covariance(self, probabilities: Floats, sizes: Floats) -> Floats:
        result = np.empty((self.n_constraints, self.n_constraints))
        expected = probabilities * sizes
        for a, b in combinations_with_replacement(range(len(self._groups)), 2):
            block = np.zeros((len(self._groups[a]), len(self._groups[b])))
            spread = np.sqrt(expected[:, a] * np.abs((a == b) - probabilities[:, b]))
            for some in self._blocks if block.size else ():
                root = spread[some].astype(self._precision)
                first = self._block(a, some) * root
                block += first @ first.T if a == b else -first @ (self._block(b, some) * root).T
            result[np.ix_(self._groups[a], self._groups[b])] = block
            result[np.ix_(self._groups[b], self._groups[a])] = block.T
        return result

    def within(self, reduction: np.ufunc, values: Floats) -> Floats:
        return np.asarray(reduction.reduce(values, axis=1, keepdims=True))


def _finite(values: ArrayLike, what: str, precision: DTypeLike = np.float64) -> Floats:
    array = np.asarray(values, dtype=precision)
    if not np.isfinite(array).all():
        raise PhonotaxError(f"The {what} must be finite numbers.")
    return array


def _counts(values: ArrayLike) -> Floats:
    counts = _finite(values, "counts")
    if (counts < 0).any():
        raise PhonotaxError(f"A count cannot be negative, but one is {counts.min():g}.")
    return counts
