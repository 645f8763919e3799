"""The non-negative weights that maximise P(words | their lengths) under a Gaussian prior.

This is BFGS, projected on the bounds. The true Hessian is the covariance of the violations
under the model, and near the optimum the model resembles the lexicon. So the covariance in the
lexicon is the starting curvature, and a refit takes a few steps where plain L-BFGS-B takes a
hundred. Curvature only steers: the objective and its gradient are exact.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from phonotax.arrays import Bools, Floats
from phonotax.automata.boxes import Boxes
from phonotax.automata.distribution import Expectation
from phonotax.automata.terms import Term, Terms
from phonotax.automata.windows import trigram_counts
from phonotax.learning.quadratic import bounded_step, updated
from phonotax.phonology.lexicon import Lexicon

_PROBE_WORDS = 3000
_TRUSTED_COUNT = 3  # a constraint's correlations count for half when seen this often
_LONGEST_STEP = 4.0
_MAX_STEPS = 200
_MEMORY = 12


class Evidence:
    """A lexicon, with what has been counted in it so far."""

    def __init__(self, words: Lexicon) -> None:
        self.words = words
        self.total = float(words.weights.sum())
        self.trigrams = trigram_counts(words)
        self._observed: dict[Term, float] = {}
        self._deviations: dict[Term, tuple[NDArray[np.float32], float]] = {}
        self._probe, self._unit = _thin(words, _PROBE_WORDS)

    def observed(self, terms: Terms) -> Floats:
        """Each constraint's weighted count."""
        for term in terms.terms:
            if term not in self._observed:
                self._observed[term] = float(
                    Boxes(term.counter[None]).sums(self.trigrams)[0]
                    if isinstance(term.counter, np.ndarray)
                    else term.violations(self.words) @ self.words.weights
                )
        return np.array([self._observed[term] for term in terms.terms])

    def log_likelihood(self, terms: Terms, weights: Floats, log_z: Floats) -> float:
        """The log of P(words | their lengths)."""
        counts = self.words.length_counts
        return float(-weights @ self.observed(terms) - counts @ log_z[: len(counts)])

    def dispersion(self, terms: Terms) -> Floats:
        """The covariance of violations among words of one length, per unit of each count."""
        for term in terms.terms:
            if term not in self._deviations:
                self._deviations[term] = self._deviation(term)
        rows = np.array([self._deviations[term][0] for term in terms.terms], dtype=np.float32)
        rows = rows.reshape(len(terms), len(self._probe))
        poisson = np.diag([self._deviations[term][1] for term in terms.terms])
        return np.asarray(rows @ rows.T + poisson)

    def _deviation(self, term: Term) -> tuple[NDArray[np.float32], float]:
        """Scaled departures from each length's mean, and how much to rely on Poisson instead."""
        probe, doubt = self._probe, _TRUSTED_COUNT * self._unit
        violations = term.violations(probe)
        sums = np.bincount(probe.lengths, violations * probe.weights)
        means = sums[probe.lengths] / probe.length_counts[probe.lengths]
        count = sums.sum() + doubt
        deviation = (violations - means) * np.sqrt(probe.weights / count)
        return deviation.astype(np.float32), max(doubt / count, 1e-4)


def _thin(words: Lexicon, size: int) -> tuple[Lexicon, float]:
    """At most `size` words, evenly spread by weight, and the weight of one draw."""
    ends = np.cumsum(words.weights)
    if len(words) <= size:
        return words, float(words.weights.min())
    unit = float(ends[-1]) / size
    draws = np.bincount(np.searchsorted(ends, (np.arange(size) + 0.5) * unit))
    rows = np.flatnonzero(draws)
    return replace(words.take(rows), weights=np.asarray(draws[rows] * unit)), unit


@dataclass(frozen=True)
class Fit:
    """Weights for a set of constraints, and what the grammar then expects."""

    terms: Terms
    weights: Floats
    expectation: Expectation
    expected: Floats
    loss: float  # minus the log posterior
    slope: Floats


def evaluate(terms: Terms, weights: Floats, evidence: Evidence, sigma: float) -> Fit:
    """The objective and its gradient at given weights."""
    expectation = terms.distribution(weights).expect(evidence.words.length_counts)
    expected = terms.expected(expectation)
    loss = weights @ weights / (2 * sigma**2)
    loss -= evidence.log_likelihood(terms, weights, expectation.log_z)
    slope = evidence.observed(terms) - expected + weights / sigma**2
    return Fit(terms, weights, expectation, expected, float(loss), slope)


def curvature(fit: Fit, dispersion: Floats, sigma: float) -> Floats:
    """An estimate of the loss's Hessian."""
    scale = np.sqrt(fit.expected)
    return np.asarray(dispersion * scale * scale[:, None] + np.eye(len(scale)) / sigma**2)


def optimise(
    terms: Terms, start: Floats, evidence: Evidence, sigma: float, tolerance: float
) -> tuple[Fit, bool]:
    """The best weights, and whether the next step promised less than `tolerance` nats."""
    dispersion = evidence.dispersion(terms)
    fit = evaluate(terms, start, evidence, sigma)
    history: list[tuple[Floats, Floats]] = []
    for _ in range(_MAX_STEPS):
        hessian = curvature(fit, dispersion, sigma)
        for taken, change in history[-_MEMORY:]:
            hessian = updated(hessian, taken, change)
        step = bounded_step(hessian, fit.slope, -fit.weights, np.full(len(terms), np.inf))
        if -(step @ fit.slope) / 2 <= tolerance:
            return fit, True
        better = _line_search(fit, step, evidence, sigma)
        if better is None:
            break
        history.append((better.weights - fit.weights, better.slope - fit.slope))
        fit = better
    return fit, False


def pruned(
    fit: Fit, evidence: Evidence, sigma: float, optional: Bools, bar: float
) -> tuple[Bools, Floats]:
    """Which constraints to keep, and weights for them that make up for the others.

    Optional ones go if they have no weight, or if the refitted grammar would lose under `bar` nats.
    """
    kept = ~optional | (fit.weights > 0)
    rows = np.flatnonzero(kept)
    weights, open_to_drop = fit.weights[rows], optional[rows]
    if bar > 0 and open_to_drop.any():
        hessian = curvature(fit, evidence.dispersion(fit.terms), sigma)
        inverse = np.linalg.inv(hessian[rows][:, rows])
        while open_to_drop.any():
            # Wald's w²/2, with the exponential tail that a count has.
            size = np.minimum(np.abs(weights), 50)
            worth = (np.expm1(size) - size) / np.maximum(np.diag(inverse), 1e-30)
            least = np.where(open_to_drop, worth, np.inf).argmin()
            if worth[least] >= bar:
                break
            column = inverse[:, least] / inverse[least, least]
            weights -= column * weights[least]
            inverse -= np.outer(column, inverse[least])
            kept[rows[least]] = open_to_drop[least] = False
    return kept, np.maximum(weights[kept[rows]], 0)


def _line_search(fit: Fit, step: Floats, evidence: Evidence, sigma: float) -> Fit | None:
    length = min(1.0, _LONGEST_STEP / np.abs(step).max())
    descent = float(step @ fit.slope)
    for _ in range(20):
        trial = evaluate(fit.terms, np.maximum(fit.weights + length * step, 0), evidence, sigma)
        rise = trial.loss - fit.loss
        # The loss is convex, so a slope still downhill proves a fall that rounding may hide.
        if rise <= 1e-4 * length * descent or step @ trial.slope <= 0:
            return trial
        length *= np.clip(-descent * length / (2 * (rise - descent * length)), 0.1, 0.6)
    return None
