"""A distribution over words, which can be conditioned and tilted.

A maxent grammar and an n-gram model are both a table of trigram harmonies beside a machine. A
condition is one more machine, which gives an infinite harmony to the words that fail it. The
product is the model's distribution given the condition, so a rare pattern costs no more than a
common one.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from phonotax.analysis.generation.conditions import Span
from phonotax.arrays import Bools, Floats
from phonotax.automata.alphabet import Alphabet
from phonotax.automata.distribution import StringDistribution
from phonotax.automata.machines import Machine
from phonotax.automata.windows import windows
from phonotax.models.base import Model, Ngrams
from phonotax.models.counts import log
from phonotax.phonology.lexicon import Lexicon

# exp(-_IMPOSSIBLE) is exactly 0, and unlike infinity it can be multiplied by no violations.
_IMPOSSIBLE = 10_000.0
# Where no string is left, a pass keeps 1e-300 of its mass, so that its logarithms stay finite.
_NOTHING = -600
_MOST_STATES, _MOST_BYTES = 400, 300_000_000


@dataclass(frozen=True, eq=False)
class WordDistribution:
    """A word's chance is proportional to exp(`per_length` - harmony)."""

    alphabet: Alphabet
    harmonies: Floats
    machine: Machine
    weights: Floats
    per_length: Floats
    # Counts the conditions that a word fails.
    conditions: Machine | None = None
    # False for a grammar that came with no lexicon, whose lengths mean nothing.
    has_lengths: bool = True

    @classmethod
    def of_constraints(cls, model: Model, longest: int) -> Self | None:
        """The model's own distribution, if weighted constraints define one."""
        if (found := model._string_distribution()) is None:
            return None
        alphabet, own = found
        plain = cls(alphabet, own.harmonies, own.machine, own.weights, np.zeros(longest + 1))
        lengths = model._length_probabilities(longest)
        return replace(plain, has_lengths=False) if lengths is None else plain.with_lengths(lengths)

    @classmethod
    def of_ngrams(cls, ngrams: Ngrams, alphabet: Alphabet, longest: int) -> Self:
        """The n-grams of segments, as far as trigrams."""
        chances = ngrams._trigram_probabilities(np.flatnonzero(alphabet.columns))
        harmonies, idle = np.minimum(-log(chances), _IMPOSSIBLE), Machine.idle(alphabet.symbols)
        return cls(alphabet, harmonies, idle, np.zeros(0), np.zeros(longest + 1))

    def with_lengths(self, log_shares: Floats) -> Self:
        """The same words at each length, but with these chances of the lengths."""
        return replace(self, per_length=log_shares - np.nan_to_num(self._log_z, neginf=0))

    def given(self, acceptor: Machine) -> Self | None:
        """The distribution given that a word is accepted, unless that takes too many states."""
        machine = acceptor.over(self.alphabet.columns)
        machine = machine if self.conditions is None else self.conditions * machine
        states = len(self.machine.arcs_with(machine))
        size = 8 * self.alphabet.symbols**2 * states * len(self.per_length)
        if states > _MOST_STATES or size > _MOST_BYTES:
            return None
        return replace(self, conditions=machine)

    def without_tiers(self) -> Self:
        """Only the table of trigrams, which leaves more room for conditions."""
        plain = replace(self, machine=Machine.idle(self.alphabet.symbols), weights=np.zeros(0))
        before, after = (replace(each, conditions=None) for each in (self, plain))
        return replace(plain, per_length=after.with_lengths(before.log_shares).per_length)

    def tilted(self, harmonies: Floats) -> Self:
        return replace(self, harmonies=self.harmonies + harmonies)

    def flattened(self, temperature: float) -> Self:
        """Nearer to all strings being alike, with the same lengths."""
        harmonies, weights = self.harmonies / temperature, self.weights / temperature
        return replace(self, harmonies=harmonies, weights=weights).with_lengths(self.log_shares)

    def within(self, lengths: Span) -> Self:
        allowed = lengths.holds(np.arange(len(self.per_length)))
        per_length = np.where(allowed, self.per_length, -np.inf)[: lengths.most + 1]
        return replace(self, per_length=per_length)

    @property
    def log_shares(self) -> Floats:
        """The log of the total chance of each length, from 0 up."""
        return self.per_length + self._log_z

    @property
    def is_empty(self) -> bool:
        return not np.isfinite(self.log_shares).any()

    def draw(self, n: int, rng: np.random.Generator, slots: Bools | None = None) -> Lexicon:
        """Independent draws; with `slots`, of one segment from each of those classes."""
        if slots is not None:
            lengths = np.full(n, len(slots))
            slots = np.pad(slots[:, self.alphabet.included], ((0, 0), (0, 1)))
        else:
            shares = np.exp(self.log_shares - self.log_shares.max())
            lengths = rng.choice(len(shares), n, p=shares / shares.sum())
        return self.alphabet.decode(self._strings.sample(lengths, rng, slots), lengths)

    def trigram_harmony(self, words: Lexicon) -> Floats:
        """Each word's harmony by the table alone. Its segments must be in the alphabet."""
        grams, owners, _ = windows(words, 3, len(words.inventory))
        cells = (np.cumsum(self.alphabet.columns) - 1)[grams.T]
        return np.bincount(owners, self.harmonies[tuple(cells)], len(words)).astype(np.float64)

    def towards(self, best: Lexicon, drawn: Lexicon) -> Self:
        """A cross-entropy step: favour the pairs and lengths that `best` has more of."""
        size, longest = self.alphabet.symbols, len(self.per_length)
        numbers = np.cumsum(self.alphabet.columns) - 1

        def counts(words: Lexicon) -> Floats:
            first, second = numbers[windows(words, 2, len(words.inventory)).grams.T]
            pairs = np.bincount(first * size + second, minlength=size * size)
            return np.append(pairs, np.bincount(words.lengths, minlength=longest)).astype(float)

        expected = counts(drawn) * len(best) / len(drawn)
        # Half steps and added counts keep a few lucky words from taking over.
        gains = np.log((counts(best) + 3) / (expected + 3)) / 2
        tilted = self.tilted(-gains[: size * size].reshape(size, size))
        return tilted.with_lengths(self.log_shares + gains[size * size :][:longest])

    @cached_property
    def _strings(self) -> StringDistribution:
        if self.conditions is None:
            return StringDistribution(self.harmonies, self.machine, self.weights)
        weights = np.append(self.weights, np.full(len(self.conditions.at_start), _IMPOSSIBLE))
        return StringDistribution(self.harmonies, self.machine * self.conditions, weights)

    @cached_property
    def _log_z(self) -> Floats:
        log_z = self._strings.log_z(len(self.per_length) - 1)
        log_z[0] = -np.inf
        whole = 0 if self.conditions is None else replace(self, conditions=None)._log_z
        return np.where(np.isfinite(whole) & (log_z > whole + _NOTHING), log_z, -np.inf)
