"""The tiers that the learner tries when it is given none."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.windows import trigram_counts
from phonotax.learning.maxent import chance, constants
from phonotax.learning.maxent.projection import Projection
from phonotax.learning.maxent.shapes import agreeing_features
from phonotax.learning.search.slots import ANY
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns.variables import copies


@dataclass(frozen=True)
class TriedTiers:
    """`major` has the segments, and any tier that was given, the vowels and the consonants.

    `minor` has simple classes of consonants, and the main stresses. `harmonic` has the vowels
    that agree in some feature, without those that are neutral.
    """

    major: Sequence[Projection]
    minor: Sequence[Projection] = ()
    harmonic: Sequence[Projection] = ()
    given: Sequence[Projection] = ()

    @property
    def segments(self) -> Projection:
        return self.major[0]

    @property
    def all(self) -> list[Projection]:
        return [*self.major, *self.minor, *self.harmonic]

    @classmethod
    def of(
        cls, segments: Projection, given: Sequence[Projection], words: Lexicon, *, find: bool
    ) -> Self:
        inventory, among = segments.alphabet.inventory, segments.alphabet.included
        known = {segments.visible.tobytes()}

        def new(tiers: Iterable[Projection]) -> Iterator[Projection]:
            for tier in tiers:
                if tier.visible.tobytes() not in known:
                    known.add(tier.visible.tobytes())
                    yield tier

        def of_members(rows: Iterable[Bools]) -> list[Projection]:
            return list(new(segments.subtier(row) for row in rows if (row & among).any()))

        given = list(new(given))
        if not find:
            return cls([segments, *given], given=given)
        major = of_members([inventory.vowels, inventory._consonants])
        harmonic: list[Projection] = []
        if (inventory.vowels & among).any():
            harmonic = of_members(_harmonising(segments.subtier(inventory.vowels), words))
        minor = of_members([*_simple_classes(segments), inventory.values("main") > 0])
        return cls([segments, *given, *major], minor, harmonic, given)


def _simple_classes(segments: Projection) -> Bools:
    inventory, among = segments.alphabet.inventory, segments.alphabet.included
    classes, consonants = segments.readable.on(None), inventory._consonants & among
    rows = classes.members[ANY:, :-1][classes.costs[ANY:] <= constants.DEAREST_TIER] & among
    sizes = rows.sum(axis=1)
    small = (sizes > 1) & (sizes <= constants.LARGEST_TIER * consonants.sum())
    return np.asarray(rows[small & ~(rows & ~consonants).any(axis=1)])


def _harmonising(vowels: Projection, words: Lexicon) -> Iterator[Bools]:
    """For each feature, the vowels that are left when those that ignore it are taken away."""
    inventory = vowels.alphabet.inventory
    pairs = trigram_counts(words, vowels.visible).sum(axis=0)[:-1, :-1]
    kinds = copies(inventory)
    on_tier = vowels.own(kinds)[:-1]

    def natural(kept: Bools, values: Ints) -> bool:
        """Each side has two vowels, and the neutral ones are few or a class."""
        sides = (len(set(on_tier[kept & (values == sign)])) for sign in (1, -1))
        neutral = np.isin(kinds, on_tier[~kept & (values != 0)])
        few = len(set(kinds[neutral])) <= constants.FEW_NEUTRAL
        return min(sides) > 1 and (few or "[" in (vowels.class_name(neutral) or ""))

    for feature in agreeing_features(vowels):
        values = vowels.own(inventory.values(feature))[:-1]
        best, chosen = 0.0, values != 0
        kept = chosen.copy()
        fewest = max(4, len(set(on_tier[kept])) / 2)
        while len(left := np.unique(on_tier[kept])) - 1 >= fewest:
            trials = [kept & (on_tier != kind) for kind in left]
            counts = np.array([_disagreeing(pairs, values * trial) for trial in trials])
            ratios = (counts[:, 0] + 1) / (counts[:, 1] + 1)
            kept, (observed, expected) = trials[ratios.argmin()], counts[ratios.argmin()]
            value = expected - observed / constants.HARMONY_TIER_RATIO
            if value > best and natural(kept, values):
                best, chosen = value, kept
        observed, expected = _disagreeing(pairs, values)
        if best > max(constants.LEAST_BAN, expected - observed / constants.HARMONY_TIER_RATIO):
            yield np.isin(kinds, on_tier[chosen])


def _disagreeing(pairs: Floats, values: Ints) -> tuple[float, float]:
    """Observed and expected pairs with opposite values, among those that have two values."""
    sides = np.array([values > 0, values < 0], dtype=np.float64)
    table = sides @ pairs @ sides.T
    return float(np.trace(table[::-1])), float(np.trace(chance.independent(table)[::-1]))
