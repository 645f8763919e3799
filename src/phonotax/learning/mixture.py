"""Fitting a mixture of strata by EM, to words of which some, or none, have a known stratum."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.mixture import (
    HARMONY,
    NONE,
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
EVERY_CONTEXT = frozenset({*SHARED, *OWN})

# Pseudo-counts that draw a factor towards 1. They and the factors were chosen among about twenty
# variants, on the Japanese and English lexicons of docs/figures.md.
_SHARED_SMOOTHING, _OWN_SMOOTHING = 0.5, 5.0
_STARTS, _TRIAL_ROUNDS, _MOST_ROUNDS = 4, 20, 60
_FIRST_SCALINGS = 5
_TOLERANCE = 2e-4  # nats a word


@dataclass(frozen=True, eq=False)
class Estimate:
    """A mixture, each training word's `memberships` in its strata, and its fit in nats a word."""

    mixture: Mixture
    memberships: Floats
    log_likelihood: float


class MixtureLearner:
    """For one list of words, with their weights. `known` is each word's stratum, or UNKNOWN.

    With `open_ended`, the words are cut short, and where they end says nothing. The factors of
    contexts that it never `sees` stay 1.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        known: Ints,
        *,
        open_ended: bool = False,
        sees: Collection[int] = EVERY_CONTEXT,
    ) -> None:
        self.weights, self.known = lexicon.weights.astype(np.float32), known
        self.shape = table_shape(len(lexicon.inventory))
        none = np.zeros(len(lexicon.inventory), dtype=bool)
        self.harmonic = harmonic_vowels(lexicon) if HARMONY in sees else none
        words, symbols, histories, self.contexts = steps_of(lexicon, self.harmonic)
        self.sees, self.vowels = sees, np.append(lexicon.inventory.vowels, [False, False])
        self.possible = np.ones(self.shape[1], dtype=np.float32)
        if open_ended:
            self.possible[len(lexicon.inventory)] = 0
            words, symbols, histories = (
                a[self.possible[symbols] > 0] for a in (words, symbols, histories)
            )
        size, cells = self.contexts.shape[1], self.shape[0] * self.shape[1]
        self.histories = _tallies(words, histories, (len(lexicon), size))
        self.symbols = _tallies(words, symbols, (len(lexicon), self.shape[1]))
        self.cells = [
            _tallies(words, each[histories] * self.shape[1] + symbols, (len(lexicon), cells))
            for each in self.contexts
        ]
        self.groups = [_tallies(c, np.arange(size), (self.shape[0], size)) for c in self.contexts]
        self.counts = [(self.weights @ each).reshape(self.shape) for each in self.cells]

    def fit(self, strata: int, seed: int) -> Estimate:
        """From the best of several starts: random ones, or the known words if all strata have some.

        Half of the starts are first sorted by their segments alone. Where strata have different
        sounds, one n-gram model can mimic them all, and EM would have little to go on.
        """
        random = np.random.default_rng(seed)
        if strata == 1:
            return self.improved(np.ones((len(self.known), 1)))
        if set(range(strata)) <= set(self.known.tolist()):
            starts = [1.0 * (self.known[:, None] == np.arange(strata))] * 2
        else:
            starts = list(random.dirichlet(np.ones(strata), (_STARTS, len(self.known))))
        starts[::2] = map(self._by_segments, starts[::2])
        trials = (self.improved(start, _TRIAL_ROUNDS) for start in starts)
        # A start that has emptied a stratum is no answer, however well one model mimics them all.
        best = max(trials, key=lambda t: (t.memberships.sum(axis=0).min() >= 1, t.log_likelihood))
        return self.improved(best.memberships)

    def _by_segments(self, memberships: Floats) -> Floats:
        """EM for a mixture of unigram models."""
        barred = self._barred(memberships.shape[1])
        for _ in range(_TRIAL_ROUNDS):
            counts = self.symbols.T @ (memberships * self.weights[:, None]) + 1
            memberships = posteriors(self.symbols @ np.log(counts / counts.sum(axis=0)) + barred)[0]
        return memberships

    def _barred(self, strata: int) -> Floats:
        known = self.known[:, None]
        return np.where((known == UNKNOWN) | (known == np.arange(strata)), 0, -np.inf)

    def improved(self, memberships: Floats, rounds: int = _MOST_ROUNDS) -> Estimate:
        """EM from these memberships. Each M step is one round of iterative scaling."""
        strata, unknown = memberships.shape[1], self.known == UNKNOWN
        barred = self._barred(strata)
        shared = np.ones((len(SHARED), *self.shape), np.float32)
        own = np.ones((strata, len(OWN), *self.shape), np.float32)
        odds, fit = np.tile(self.possible, (strata, self.contexts.shape[1], 1)), -np.inf
        # Labels may have been given to one stratum more readily, so only the others set the sizes.
        sizing = self.weights * (unknown if unknown.any() else 1)
        for done in range(rounds):
            counted = (memberships * self.weights[:, None]).astype(np.float32)
            visits = (self.histories.T @ counted).T
            if done == 0:
                # A stratum's own sounds come first, lest the shared factors explain them away.
                self._scale_own(own, odds, visits, counted, [NONE])
            for _ in range(_FIRST_SCALINGS if done == 0 else done % 3 == 2):
                self._scale_shared(shared, odds, visits)
            self._scale_own(own, odds, visits, counted, self.sees)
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

    def _expected(self, context: int, odds: Singles, visits: Singles) -> Singles:
        """The counts in a factor's table that each stratum predicts."""
        scales, groups = visits / (odds @ self.possible), self.groups[context]
        return np.array([groups @ each for each in odds * scales[:, :, None]])

    def _scale_own(
        self,
        own: Singles,
        odds: Singles,
        visits: Singles,
        counted: Singles,
        contexts: Collection[int],
    ) -> None:
        for factor, context in (each for each in enumerate(OWN) if each[1] in contexts):
            observed = (self.cells[context].T @ counted).T.reshape(-1, *self.shape)
            expected = self._expected(context, odds, visits)
            change = (observed + _OWN_SMOOTHING) / (expected + _OWN_SMOOTHING * own[:, factor])
            own[:, factor] *= change
            odds *= change[:, self.contexts[context]]

    def _scale_shared(self, shared: Singles, odds: Singles, visits: Singles) -> None:
        for factor, context in (each for each in enumerate(SHARED) if each[1] in self.sees):
            expected = self._expected(context, odds, visits).sum(axis=0)
            smoothing = _SHARED_SMOOTHING
            change = (self.counts[context] + smoothing) / (expected + smoothing * shared[factor])
            if context == HARMONY:
                change[:, ~self.vowels] = 1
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
