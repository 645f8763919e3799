"""Drawing until there are enough words.

Words are drawn in rounds and tested. When few pass, the tightest condition is built into the
source; or, if it is a score, the source is steered toward it; or the next rung of the ladder is
tried. Effort is counted in draws, never in seconds, so a seed always gives the same outcome.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phonotax.analysis.generation.conditions import Condition
from phonotax.analysis.generation.ladder import Ladder, Sampler
from phonotax.analysis.generation.real_words import stressless
from phonotax.analysis.generation.refusals import impossible, too_tight
from phonotax.analysis.generation.source import Source
from phonotax.arrays import Bools, Floats, Progress
from phonotax.phonology.lexicon import Lexicon

_SMALLEST_ROUND, _STEERING_ROUND, _LARGEST_ROUND = 200, 2_000, 10_000
# Below this share of passing words, something is changed; below the next, the rung is given up.
_POOR, _HOPELESS = 0.05, 0.001
_FIRST_GUESS = 0.7
_STEERING_STEPS, _BEST_SHARE, _FEWEST_GRADED = 12, 0.1, 50


@dataclass(frozen=True)
class _Round:
    drawn: int
    passed: Lexicon
    # The share of the words that it was tried on which passed each condition. None is "new".
    rates: dict[Condition | None, float]
    # The words that reached the graded conditions, and how far each was from passing them all.
    graded: Lexicon
    misses: Floats

    @property
    def rate(self) -> float:
        return len(self.passed) / self.drawn

    def is_spent(self, needed: int) -> bool:
        """Whether it would take too many more rounds like this one."""
        return len(self.passed) * (10 if self.rate < _HOPELESS else 200) < needed


class Supply:
    """Distinct new words that meet `conditions`, and are not among the stressless forms `taken`."""

    _source: Source | Sampler
    _built: list[Condition]
    _steps: int
    _rate: float

    def __init__(
        self,
        ladder: Ladder,
        conditions: Sequence[Condition],
        rng: np.random.Generator,
        *,
        slots: Bools | None = None,
        taken: set[str] | None = None,
        repeats: bool = False,
    ) -> None:
        self._ladder, self._conditions, self._rng = ladder, conditions, rng
        self._slots, self._repeats = slots, repeats
        self._habits = ladder.request.panel.languages[0].habits
        self._asked = [each for each in conditions if each not in self._habits]
        self._taken: set[str] = set() if taken is None else taken
        self._given: set[str] = set()
        self._rung = 0
        self._start(ladder.top)

    def take(self, wanted: int, least: int, progress: Progress | None = None) -> Lexicon:
        """`wanted` words if they come easily, and at any rate `least`."""
        inventory, parts, found = self._ladder.request.panel.inventory, [], 0
        while found < wanted:
            size = int(
                np.clip(1.2 * (wanted - found) / self._rate, _SMALLEST_ROUND, _LARGEST_ROUND)
            )
            tried = self._round(size)
            parts.append(tried.passed.take(np.arange(min(len(tried.passed), wanted - found))))
            found += len(parts[-1])
            self._given.update(() if self._repeats else stressless(parts[-1]))
            self._rate = max(tried.rate, 1 / size)
            if progress:
                progress("Drawing words", found, wanted)
            if tried.rate >= _POOR or found == wanted:
                continue
            if self._build_in(tried) or self._steer(tried):
                self._rate = max(self._rate, (wanted - found) / _STEERING_ROUND)
            elif found >= least:
                break
            elif size == _LARGEST_ROUND and tried.is_spent(least - found) and not self._descend():
                raise too_tight(tried.rates, self._asked, Lexicon.joined(inventory, parts), least)
        return Lexicon.joined(inventory, parts)

    def _round(self, size: int) -> _Round:
        words = self._source.draw(size, self._rng, self._slots)
        plain = [each for each in self._conditions if each.miss is None]
        passes = np.array([each.holds(words) for each in plain], dtype=bool).reshape(-1, size)
        rates: dict[Condition | None, float] = dict(zip(plain, passes.mean(axis=1), strict=True))
        words = words.take(np.flatnonzero(passes.all(axis=0)))
        if len(words) and not self._repeats:
            fresh = self._fresh(words)
            words, rates[None] = words.take(fresh), float(fresh.mean())
        misses = np.zeros(len(words))
        for each in self._conditions:
            if each.miss and len(words):
                miss = np.maximum(each.miss(words), 0)
                rates[each] = float((miss == 0).mean())
                misses += miss / (np.median(miss[miss > 0]).clip(max=1e9) if miss.any() else 1)
        return _Round(size, words.take(misses == 0), rates, words, misses)

    def _fresh(self, words: Lexicon) -> Bools:
        forms, first = stressless(words), np.zeros(len(words), dtype=bool)
        places = dict(zip(reversed(forms), reversed(range(len(forms))), strict=True))
        first[[at for f, at in places.items() if f not in self._given and f not in self._taken]] = 1
        return first & self._ladder.request.is_new(words)

    def _build_in(self, tried: _Round) -> bool:
        """Builds in the tightest condition that has an automaton, and room for it."""
        loose = [c for c in self._conditions if c.acceptors and c not in self._built]
        for condition in sorted(loose, key=lambda each: tried.rates[each]):
            if tried.rates[condition] > 0.9 or isinstance(self._source, Sampler):
                break
            self._built.append(condition)
            source = _given(self._source, condition)
            if source is None and not self._ladder.exact:
                source = _given(self._source.without_tiers(), condition)
            if source is not None and source.is_empty:
                raise impossible(condition, [*self._asked, *self._built], self._habits)
            if source is not None:
                self._source = source
                return True
        return False

    def _steer(self, tried: _Round) -> bool:
        """Tilts the source toward the words that came nearest to the graded conditions."""
        if self._ladder.exact or isinstance(self._source, Sampler):
            return False
        few = len(tried.graded) < _FEWEST_GRADED
        if few or self._steps == _STEERING_STEPS or (tried.misses == 0).mean() > _BEST_SHARE:
            return False
        best = np.argsort(tried.misses, kind="stable")[: int(_BEST_SHARE * len(tried.misses))]
        self._source = self._source.towards(tried.graded.take(best), tried.graded)
        self._steps += 1
        return True

    def _descend(self) -> bool:
        rung = self._ladder.rung(self._rung + 1)
        if rung is not None:
            self._rung += 1
            self._start(rung)
        return rung is not None

    def _start(self, rung: Source | Sampler) -> None:
        if isinstance(rung, Source) and rung.is_empty:
            raise impossible(self._ladder.request.form[-1], (), self._habits)
        self._source, self._built, self._steps, self._rate = rung, [], 0, _FIRST_GUESS


def _given(source: Source, condition: Condition) -> Source | None:
    for acceptor in condition.acceptors:
        if (narrower := source.given(acceptor)) is None:
            return None
        source = narrower
    return source
