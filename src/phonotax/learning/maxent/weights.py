"""The weights that maximise P(words | their lengths) under a Gaussian prior.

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
from phonotax.learning import pruning
from phonotax.learning.descent import Objective, Point, descend
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.prior import WeightPrior
from phonotax.learning.maxent.selection import first_weight
from phonotax.phonology.lexicon import Lexicon

_PROBE_WORDS = 3000
_TRUSTED_COUNT = 3  # a constraint's correlations count for half when seen this often
_LONGEST_STEP, _NEAR = 4.0, 1.0
_ROUGH_ERROR = 1e-5  # nats a word: a looser tolerance allows single precision


class LexiconCounts:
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
                    Boxes(term.counter).sums(self.trigrams).sum()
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
        probe, pseudocount = self._probe, _TRUSTED_COUNT * self._unit
        violations = term.violations(probe)
        sums = np.bincount(probe.lengths, violations * probe.weights)
        means = sums[probe.lengths] / probe.length_counts[probe.lengths]
        count = sums.sum() + pseudocount
        deviation = (violations - means) * np.sqrt(probe.weights / count)
        return deviation.astype(np.float32), max(pseudocount / count, 1e-4)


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
class WeightedTerms(Point):
    """Weights for a set of constraints, and what the grammar then expects."""

    terms: Terms
    expectation: Expectation
    expected: Floats


class _PosteriorLoss(Objective[WeightedTerms]):
    """Minus the log posterior of the weights."""

    memory = 12

    def __init__(
        self, terms: Terms, evidence: LexiconCounts, prior: WeightPrior, *, rough: bool = False
    ) -> None:
        self.rough = rough
        self.terms, self.evidence, self.prior = terms, evidence, prior
        self.lower, self.upper = prior.least(terms), prior.most(terms)
        self.dispersion = evidence.dispersion(terms)

    def at(self, weights: Floats) -> WeightedTerms:
        return evaluate(
            self.terms,
            np.clip(weights, self.lower, self.upper),
            self.evidence,
            self.prior,
            rough=self.rough,
        )

    def curvature(self, point: WeightedTerms) -> Floats:
        scale = np.sqrt(point.expected)
        prior = np.diag(self.prior.precisions(self.terms))
        return np.asarray(self.dispersion * scale * scale[:, None] + prior)

    def accepts(self, point: WeightedTerms, trial: WeightedTerms, predicted: float) -> bool:
        """Armijo's rule, or a slope still downhill, which proves a fall that rounding may hide."""
        downhill = (trial.weights - point.weights) @ trial.gradient <= 0
        return bool(trial.loss - point.loss <= 1e-4 * predicted or downhill)

    def first_length(self, direction: Floats) -> float:
        return min(1.0, _LONGEST_STEP / float(np.abs(direction).max()))

    def shorter(self, direction: Floats, length: float, slope: float, rise: float) -> float:
        """The minimum of the parabola through what the step found."""
        return length * float(np.clip(-slope * length / (2 * (rise - slope * length)), 0.1, 0.6))


def evaluate(
    terms: Terms,
    weights: Floats,
    evidence: LexiconCounts,
    prior: WeightPrior,
    *,
    rough: bool = False,
) -> WeightedTerms:
    """The objective and its gradient at given weights."""
    expectation = terms.distribution(weights, rough=rough).expect(evidence.words.length_counts)
    expected = terms.expected(expectation)
    departures = weights - prior.means(terms)
    pull = departures * prior.precisions(terms)
    loss = departures @ pull / 2
    loss -= evidence.log_likelihood(terms, weights, expectation.log_z)
    gradient = evidence.observed(terms) - expected + pull
    return WeightedTerms(weights, float(loss), gradient, terms, expectation, expected)


def optimise(
    terms: Terms, start: Floats, evidence: LexiconCounts, prior: WeightPrior, tolerance: float
) -> tuple[WeightedTerms, bool]:
    """The best weights, and whether they converged to within `tolerance` nats."""
    rough = tolerance > _ROUGH_ERROR * evidence.total
    descent = descend(_PosteriorLoss(terms, evidence, prior, rough=rough), start, tolerance)
    return descent.end, descent.converged


def polished(
    terms: Terms, start: Floats, evidence: LexiconCounts, prior: WeightPrior
) -> tuple[WeightedTerms, bool]:
    """The final weights, and whether they converged.

    Newton's method moves a constraint that no word breaks by about 1 a step, so once the others
    are near, each of those is put where it would be if its violations were Poisson.
    """
    near = optimise(terms, start, evidence, prior, max(_NEAR, 2 * _ROUGH_ERROR * evidence.total))[0]
    weights, widths = near.weights.copy(), prior.precisions(terms) ** -0.5
    for row in np.flatnonzero((evidence.observed(terms) == 0) & (near.expected > 0)):
        free = near.expected[row] * np.exp(weights[row])
        weights[row] = first_weight(0, free, widths[row])
    return optimise(terms, weights, evidence, prior, constants.FINAL_TOLERANCE)


def pruned(
    fit: WeightedTerms, evidence: LexiconCounts, prior: WeightPrior, optional: Bools, bar: float
) -> tuple[Bools, Floats]:
    """Which constraints to keep, and weights for them that make up for the others.

    Optional ones go if they have no weight, or if the refitted grammar would lose under `bar` nats.
    """
    kept, weights = ~optional | (fit.weights > 0), fit.weights
    if bar > 0 and (kept & optional).any():
        curvature = _PosteriorLoss(fit.terms, evidence, prior).curvature(fit)
        kept, weights, _ = pruning.pruned(
            curvature, weights, optional, threshold=bar, rise=_poisson_rise
        )
    return kept, np.maximum(weights, prior.least(fit.terms))[kept]


def _poisson_rise(weights: Floats) -> Floats:
    """Wald's w²/2, with the exponential tail that a count has."""
    size = np.minimum(np.abs(weights), 50)
    return np.asarray(np.expm1(size) - size)
