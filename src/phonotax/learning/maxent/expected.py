"""The trigrams that a grammar expects on a tier."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.automata.machines import Machine
from phonotax.automata.terms import pass_cost
from phonotax.automata.windows import trigram_counts
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.weights import LexiconCounts, WeightedTerms
from phonotax.phonology.lexicon import Lexicon


class ExpectedTrigrams:
    """The trigrams that a fitted grammar expects on any tier.

    On the segments themselves they are exact, and on a tier too if remembering its last two
    symbols is cheap. Otherwise they are counted in an exact sample. They only shortlist
    constraints; weights never rest on a sample.
    """

    def __init__(
        self, fit: WeightedTerms, evidence: LexiconCounts, rng: np.random.Generator, best: float
    ) -> None:
        """The sample grows as the `best` value shrinks, so that its noise stays well below that."""
        self._times = np.clip(constants.SAMPLE_NATS / best, *constants.SAMPLED_TIMES)
        self._fit, self._evidence, self._rng = fit, evidence, rng
        self._sampled: set[bytes] = set()

    def trigrams(self, tier: Bools) -> Floats:
        fit, size = self._fit, int(tier.sum())
        if tier.all():
            return fit.expectation.trigrams
        counts = self._evidence.words.length_counts
        if size <= constants.EXACT_SYMBOLS:
            memory = Machine.trigrams(tier)
            if pass_cost(fit.terms.machine.arcs_with(memory), len(counts)) <= constants.EXACT_WORK:
                counters = (
                    fit.terms.distribution(fit.weights, memory, rough=True).expect(counts).counters
                )
                return counters[-(size**3) :].reshape(size, size, size)
        self._sampled.add(tier.tobytes())
        return trigram_counts(self.sample, tier)

    def is_sampled(self, tier: Bools) -> bool:
        return tier.tobytes() in self._sampled

    @cached_property
    def sample(self) -> Lexicon:
        """Words from the grammar, weighted to match the lexicon at every length."""
        counts = self._evidence.words.length_counts
        lengths = np.arange(len(counts))
        real = counts @ (lengths + 1)
        wanted = np.clip(self._times * real, *constants.SAMPLED_SEGMENTS)
        draws = np.ceil(counts * wanted / real).astype(np.int64)
        drawn = np.repeat(lengths, draws)
        segments = self._fit.terms.distribution(self._fit.weights, rough=True).sample(
            drawn, self._rng
        )
        words = Lexicon.of_lengths(self._evidence.words.inventory, segments, drawn)
        return replace(words, weights=counts[drawn] / draws[drawn])
