"""Expected counts on tiers, and which tiers are worth searching."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.learning.maxent.machines import Machine
from phonotax.learning.maxent.selection import gain
from phonotax.learning.maxent.weights import Evidence, Fit
from phonotax.learning.maxent.windows import Words
from phonotax.learning.search.slots import ANY, EDGE, SlotClasses

_EXACT_SYMBOLS = 9
_EXACT_WORK = 2e8
_SAMPLED_SEGMENTS = 400_000
_SIMPLEST_CLASSES = 300
_SKIP_PAIRS = 30
_STANDING_TIERS = 24
_REFINED, _NEIGHBOURS = 3, 6


def work(symbols: int, states: int, longest: int) -> float:
    """Multiplications in one forward pass."""
    return float(symbols**2 * states * (symbols + states) * (longest + 1))


class Forecast:
    """The trigrams that a fitted grammar expects on any tier.

    On the segments themselves they are exact, and on a tier too if remembering its last two
    symbols is cheap. Otherwise they are counted in an exact sample. They only shortlist
    constraints; weights never rest on a sample.
    """

    def __init__(self, fit: Fit, evidence: Evidence, rng: np.random.Generator) -> None:
        self._fit, self._evidence, self._rng = fit, evidence, rng
        self._sampled: set[bytes] = set()

    def trigrams(self, tier: Bools) -> Floats:
        fit, size = self._fit, int(tier.sum())
        if tier.all():
            return fit.expectation.trigrams
        counts = self._evidence.words.length_counts
        if size <= _EXACT_SYMBOLS:
            memory = Machine.trigrams(tier)
            if work(len(tier), fit.terms.machine.states_with(memory), len(counts)) <= _EXACT_WORK:
                counters = fit.terms.chain(fit.weights, memory).expect(counts).counters
                return counters[-(size**3) :].reshape(size, size, size)
        self._sampled.add(tier.tobytes())
        return self.sample.trigrams(tier)

    def is_sampled(self, tier: Bools) -> bool:
        return tier.tobytes() in self._sampled

    @cached_property
    def sample(self) -> Words:
        """Words from the grammar, weighted to match the lexicon at every length."""
        counts = self._evidence.words.length_counts
        lengths = np.arange(len(counts))
        draws = np.ceil(counts * _SAMPLED_SEGMENTS / (counts @ (lengths + 1))).astype(np.int64)
        drawn = np.repeat(lengths, draws)
        words = self._fit.terms.chain(self._fit.weights).sample(drawn, self._rng)
        return Words(words.segments, words.offsets, counts[drawn] / draws[drawn], words.edge)


class Scout:
    """Ranks possible tiers by the best constraint of two slots on each.

    The candidates are the vowels, the consonants, the simplest natural classes, and,
    after Gouskova and Gallagher (2020), the smallest class that holds X and Y wherever `X [] Y`
    is rarer than expected. The classes most like the best of those are tried too.
    """

    def __init__(self, evidence: Evidence, classes: SlotClasses, vowels: Bools) -> None:
        self._evidence = evidence
        self._classes = classes.members[ANY:][~classes.complement[ANY:]]  # the simplest first
        self._simple = classes.members[EDGE:_SIMPLEST_CLASSES]
        by_vowels = np.append(vowels, False), np.append(~vowels, False)
        several = self._classes[self._classes.sum(axis=1) > 1]
        self._standing = [*by_vowels, *several[:_STANDING_TIERS]]
        self._observed: dict[bytes, Floats] = {}

    def ranked(self, forecast: Forecast) -> list[tuple[float, Bools]]:
        """Tiers, edge included, with the gain that each promises; the best first."""
        gains: dict[bytes, tuple[float, Bools]] = {}

        def rank(candidates: Iterable[Bools]) -> list[tuple[float, Bools]]:
            for tier in (np.append(row[:-1], True) for row in candidates if row.any()):
                if tier.tobytes() not in gains and not tier.all():
                    gains[tier.tobytes()] = self._promise(tier, forecast), tier
            return sorted(gains.values(), key=lambda pair: -pair[0])

        leaders = rank([*self._standing, *self._suggested(forecast)])[:_REFINED]
        return rank(row for _, tier in leaders for row in self._nearest(tier))

    def _nearest(self, tier: Bools) -> Bools:
        likeness = (self._classes & tier).sum(axis=1) / (self._classes | tier).sum(axis=1)
        return self._classes[np.argsort(-likeness, kind="stable")[:_NEIGHBOURS]]

    def _suggested(self, forecast: Forecast) -> list[Bools]:
        everything = np.ones(self._classes.shape[1], dtype=np.bool_)
        simple = self._classes[:_SIMPLEST_CLASSES]
        gains = _pair_gains(
            self._evidence.trigrams[:, :-1].sum(axis=1),
            forecast.trigrams(everything)[:, :-1].sum(axis=1),
            simple,
        )
        firsts = np.argsort(-gains.max(axis=1), kind="stable")[:_SKIP_PAIRS]
        sizes = self._classes.sum(axis=1)
        suggested = []
        for both in simple[firsts] | simple[gains.argmax(axis=1)[firsts]]:
            holding = np.flatnonzero(self._classes[:, both].all(axis=1))
            if len(holding):
                suggested.append(self._classes[holding[sizes[holding].argmin()]])
        return suggested

    def _promise(self, tier: Bools, forecast: Forecast) -> float:
        key = tier.tobytes()
        if key not in self._observed:
            self._observed[key] = self._evidence.words.trigrams(tier).sum(axis=0)
        expected = forecast.sample.trigrams(tier).sum(axis=0)
        return float(_pair_gains(self._observed[key], expected, self._simple[:, tier]).max())


def _pair_gains(observed: Floats, expected: Floats, classes: Bools) -> Floats:
    members = classes.astype(np.float64)
    return gain(members @ observed @ members.T, members @ expected @ members.T)
