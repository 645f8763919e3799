"""Fitting a mixture of strata by EM, to words of which some, or none, have a known stratum."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.mixture import (
    OWN,
    SHARED,
    Mixture,
    last_visible,
    posteriors,
    steps_of,
    table_shape,
)
from phonotax.phonology.lexicon import Lexicon

Singles = NDArray[np.float32]
UNKNOWN = -1

# Pseudo-counts that draw a factor towards 1. They and the factors were chosen among about twenty
# variants, on the Japanese and English lexicons of docs/figures.md.
_SHARED_SMOOTHING, _OWN_SMOOTHING = 0.5, 5.0
_STARTS, _TRIAL_ROUNDS, _MOST_ROUNDS = 4, 20, 60
_TOLERANCE = 2e-4  # nats a word


@dataclass(frozen=True, eq=False)
class Estimate:
    """A mixture, each training word's `memberships` in its strata, and its fit in nats a word."""

    mixture: Mixture
    memberships: Floats
    log_likelihood: float


class MixtureLearner:
    """For one list of words, with their weights. `known` is each word's stratum, or UNKNOWN.

    With `open_ended`, the words are cut short, and where they end says nothing. With `bigrams`,
    a stratum sees only the last segment.
    """

    def __init__(
        self, lexicon: Lexicon, known: Ints, *, open_ended: bool = False, bigrams: bool = False
    ) -> None:
        self.weights, self.known = lexicon.weights.astype(np.float32), known
        self.harmonic, self.shape = harmonic_vowels(lexicon), table_shape(len(lexicon.inventory))
        words, symbols, histories, self.contexts = steps_of(lexicon, self.harmonic)
        self.factors = 1 if bigrams else None
        self.possible = np.ones(self.shape[1], dtype=np.float32)
        if open_ended:
            self.possible[len(lexicon.inventory)] = 0
            words, symbols, histories = (
                a[self.possible[symbols] > 0] for a in (words, symbols, histories)
            )
        size, cells = self.contexts.shape[1], self.shape[0] * self.shape[1]
        self.histories = _tallies(words, histories, (len(lexicon), size))
        self.cells = [
            _tallies(words, each[histories] * self.shape[1] + symbols, (len(lexicon), cells))
            for each in self.contexts
        ]
        self.groups = [_tallies(c, np.arange(size), (self.shape[0], size)) for c in self.contexts]
        self.counts = [(self.weights @ each).reshape(self.shape) for each in self.cells]
        self.shared = np.ones((len(SHARED), *self.shape), dtype=np.float32)
        odds, visits = self._odds(SHARED, self.shared)[None], (self.weights @ self.histories)[None]
        for _ in range(8):
            self._scale_shared(self.shared, odds, visits)

    def fit(self, strata: int, seed: int) -> Estimate:
        """From the known words if each stratum has one, or else the best of some random starts."""
        random = np.random.default_rng(seed)
        if set(range(strata)) <= set(self.known.tolist()):
            return self.improved(1.0 * (self.known[:, None] == np.arange(strata)))
        starts = (random.dirichlet(np.ones(strata), len(self.known)) for _ in range(_STARTS))
        if strata == 1:
            return self.improved(next(starts))
        trials = (self.improved(start, _TRIAL_ROUNDS) for start in starts)
        return self.improved(max(trials, key=lambda each: each.log_likelihood).memberships)

    def improved(self, memberships: Floats, rounds: int = _MOST_ROUNDS) -> Estimate:
        """EM from these memberships. Each M step is one round of iterative scaling."""
        strata, unknown = memberships.shape[1], self.known == UNKNOWN
        barred = np.where(unknown[:, None] | (self.known[:, None] == np.arange(strata)), 0, -np.inf)
        shared, own = self.shared.copy(), np.ones((strata, len(OWN), *self.shape), np.float32)
        odds, fit = np.tile(self._odds(SHARED, shared), (strata, 1, 1)), -np.inf
        # Labels may have been given to one stratum more readily, so only the others set the sizes.
        sizing = self.weights * (unknown if unknown.any() else 1)
        for done in range(rounds):
            counted = (memberships * self.weights[:, None]).astype(np.float32)
            visits = (self.histories.T @ counted).T
            self._scale_own(own, odds, visits, counted)
            if done % 3 == 2:
                self._scale_shared(shared, odds, visits)
            shares = sizing @ memberships + 1
            shares = shares / shares.sum()
            logs = np.log(own).reshape(strata, len(OWN), -1)
            joint = sum(self.cells[c] @ logs[:, f].T for f, c in enumerate(OWN))
            joint = joint - self.histories @ np.log(odds @ self.possible).T + np.log(shares)
            memberships, each = posteriors(joint + barred)
            common = sum((self.counts[c] * np.log(shared[f])).sum() for f, c in enumerate(SHARED))
            before, fit = fit, float((self.weights @ each + common) / self.weights.sum())
            if done > _TRIAL_ROUNDS and done % 3 == 2 and abs(fit - before) < _TOLERANCE:
                break
        tables = (np.log(each, dtype=np.float64).round(3) for each in (shared, own))
        return Estimate(Mixture(self.harmonic, shares, *tables), memberships, fit)

    def _odds(self, contexts: tuple[int, ...], factors: Singles) -> Singles:
        rows = [table[self.contexts[c]] for c, table in zip(contexts, factors, strict=True)]
        return np.asarray(np.prod(rows, axis=0) * self.possible)

    def _expected(self, context: int, odds: Singles, visits: Singles) -> Singles:
        """The counts in a factor's table that each stratum predicts."""
        scales, groups = visits / (odds @ self.possible), self.groups[context]
        return np.array([groups @ each for each in odds * scales[:, :, None]])

    def _scale_own(self, own: Singles, odds: Singles, visits: Singles, counted: Singles) -> None:
        for factor, context in enumerate(OWN[: self.factors]):
            observed = (self.cells[context].T @ counted).T.reshape(-1, *self.shape)
            expected = self._expected(context, odds, visits)
            change = (observed + _OWN_SMOOTHING) / (expected + _OWN_SMOOTHING * own[:, factor])
            own[:, factor] *= change
            odds *= change[:, self.contexts[context]]

    def _scale_shared(self, shared: Singles, odds: Singles, visits: Singles) -> None:
        for factor, context in enumerate(SHARED[: self.factors]):
            expected = self._expected(context, odds, visits).sum(axis=0)
            smoothing = _SHARED_SMOOTHING
            change = (self.counts[context] + smoothing) / (expected + smoothing * shared[factor])
            shared[factor] *= change
            odds *= change[self.contexts[context]]


def harmonic_vowels(lexicon: Lexicon) -> Bools:
    """The vowels, less the transparent ones: those that are best skipped in predicting the next."""
    symbols = lexicon.on_tier(lexicon.inventory.vowels).terminated[0]
    size = len(lexicon.inventory) + 1
    vowels = symbols < size - 1

    def fit(visible: Bools) -> float:
        pairs = last_visible(symbols, visible)[vowels] * size + symbols[vowels]
        counts = np.bincount(pairs, minlength=size * size).reshape(size, size)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return float(counts[counts > 0] @ np.log(shares[counts > 0]))

    visible = np.append(lexicon.inventory.vowels, True)
    while visible[:-1].any():
        fewer = (visible & (np.arange(size) != vowel) for vowel in np.flatnonzero(visible[:-1]))
        best = max(fewer, key=fit)
        if fit(best) <= fit(visible):
            break
        visible = best
    return visible[:-1]


def _tallies(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=shape)
