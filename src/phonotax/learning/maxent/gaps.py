"""What chance would put on each tier, in the places that no ban covers yet."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.boxes import cover
from phonotax.automata.distribution import StringDistribution
from phonotax.automata.machines import Machine
from phonotax.automata.terms import Term, Terms
from phonotax.automata.windows import trigram_cells, trigram_counts
from phonotax.learning.maxent import chance, constants
from phonotax.learning.maxent.projection import Projection
from phonotax.learning.maxent.shapes import Anchor, Shape
from phonotax.learning.maxent.tiers_tried import TriedTiers
from phonotax.learning.search.climb import Sums
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

_FORBIDDING = 12.0  # a weight
_TYPICAL = 400  # cells


@dataclass(frozen=True, eq=False)
class Ban:
    """A pattern on its tier. A stated constraint, or a harmony, takes this form to be compared."""

    tier: Projection
    pattern: Pattern
    # The violations that chance would give, and that no earlier ban covers.
    expected: float = 0.0

    @cached_property
    def term(self) -> Term:
        return self.tier.alphabet.term(self.pattern)

    @cached_property
    def cells(self) -> Bools:
        """The trigrams of the alphabet that cannot occur without breaking it."""
        alphabet = self.tier.alphabet
        if (boxes := alphabet.boxes(self.pattern)) is None:
            return np.zeros((alphabet.symbols,) * 3, dtype=bool)
        cells = cover(boxes)
        pairs = np.asarray(cells[self.tier.visible].all(axis=0))
        cells |= pairs | pairs[:, :, None]
        cells[:, ~self.tier.visible] |= pairs[:, None]
        return cells


class LocalWords:
    """Words of the lexicon's lengths, in which each segment depends only on the one before it.

    A gap on a tier is news only if such words, where they break no ban, would have filled it.
    """

    def __init__(self, words: Lexicon) -> None:
        self._counts, pairs = words.length_counts, trigram_counts(words).sum(axis=0)
        steps = -np.log(pairs / (pairs.sum(axis=1, keepdims=True) + 1e-12) + 1e-12)
        self._harmonies, size = np.broadcast_to(steps, (len(steps), *steps.shape)), len(steps)
        times, most = constants.LOCAL_WORDS
        draws = np.ceil(self._counts * min(times, most / self._counts.sum())).astype(np.int64)
        lengths = np.repeat(np.arange(len(draws)), draws)
        chain = StringDistribution(self._harmonies, Machine.idle(size), np.zeros(0), rough=True)
        segments = chain.sample(lengths, np.random.default_rng(0))
        self.words = Lexicon.of_lengths(words.inventory, segments, lengths)
        self._breakers: dict[Ban, Bools] = {}
        self._exact: tuple[list[Ban], Floats] | None = None
        self.obey([])

    def breakers(self, ban: Ban) -> Bools:
        if ban not in self._breakers:
            self._breakers[ban] = ban.term.violations(self.words) > 0
        return self._breakers[ban]

    def obey(self, bans: list[Ban]) -> None:
        """Moves the weight of each length to those of its words that break none of the bans."""
        self._long = [ban for ban in bans if ban.tier.name or len(ban.pattern.slots or ()) > 2]
        lengths, kept = self.words.lengths, np.ones(len(self.words), dtype=bool)
        for ban in bans:
            kept &= ~self.breakers(ban)
        left = np.bincount(lengths, kept, minlength=len(self._counts))
        self.weights: Floats = (
            kept * (self._counts / np.maximum(left, constants.FEWEST_LEFT))[lengths]
        )

    def trigrams(self) -> Floats | None:
        """What all such words that obey the bans have, exactly; None if no ban is on a tier."""
        if not any(ban.tier.name for ban in self._long):
            return None
        if self._exact is None or self._exact[0] != self._long:
            terms = Terms([ban.term for ban in self._long], len(self._harmonies))
            banned = terms.distribution(np.full(len(terms), _FORBIDDING))
            both = StringDistribution(
                banned.harmonies + self._harmonies, banned.machine, banned.weights, rough=True
            )
            self._exact = self._long, both.expect(self._counts).trigrams
        return self._exact[1]


class TierGaps:
    """One tier's observed trigrams, and those that chance expects where no ban applies."""

    def __init__(self, tier: Projection, words: Lexicon, local: LocalWords) -> None:
        self.tier, self.observed, self._local = tier, trigram_counts(words, tier.visible), local
        self._free = np.ones(self.observed.shape, dtype=bool)
        self._tables: dict[tuple[Anchor | None, str], Sums] = {}
        self._typical: dict[Ban, Ints] = {}
        inventory = tier.alphabet.inventory
        kinds = tier.own(1 + inventory.vowels + 2 * inventory._consonants + 3 * ~inventory.sounds)
        # Vowels, consonants, offglides, boundaries and the edge.
        self.blocks: Bools = kinds[:, None] == np.unique(kinds)

    def cover(self, ban: Ban) -> None:
        self._tables.clear()
        visible = self.tier.visible
        if not self.tier.name:
            self._free &= ~ban.cells
        elif np.array_equal(visible, ban.tier.visible):
            self._free &= ~ban.cells[np.ix_(visible, visible, visible)]

    def expected(self, shape: Shape, *, skeletal: bool) -> Sums:
        """Each constraint's count by chance.

        Unless it is about the `skeletal` pattern of consonants and vowels, chance keeps that
        pattern: `# i` is no gap merely because few words begin with a vowel.
        """
        expected = shape.sums(self._table(shape, "free" if skeletal or self.tier.name else "kept"))
        if not self.tier.name:
            return expected
        most = shape.sums(self._table(shape, "local"))
        return np.asarray(np.minimum(expected, np.float32(constants.LOCAL_ALLOWANCE) * most))

    def typical(self, ban: Ban) -> Ints:
        """A few of a local ban's cells, spread by the frequencies of their segments."""
        if ban not in self._typical:
            shares, cells = self.observed.sum(axis=(0, 1)) + 0.1, np.flatnonzero(ban.cells)
            ends = np.cumsum(
                shares[np.array(np.unravel_index(cells, ban.cells.shape))].prod(axis=0)
            )
            self._typical[ban] = cells[np.searchsorted(ends, np.linspace(0, ends[-1], _TYPICAL))]
        return self._typical[ban]

    def unexplained(self, shape: Shape) -> Sums:
        """The least that either chance or the neighbouring segments lead one to expect."""
        free, local = (shape.sums(self._table(shape, null)) for null in ("free", "local"))
        return np.minimum(free, local)

    def _table(self, shape: Shape, null: Literal["free", "kept", "local"]) -> Sums:
        if (key := (shape.anchor, null)) in self._tables:
            return self._tables[key]
        if null == "local":
            table = shape.table(self._local_trigrams())
        elif null == "kept":
            free = self._table(shape, "free")
            observed = shape.table(self.observed) * (free > 0)
            table = chance.within_blocks(free, observed, self.blocks)
        elif shape.anchor is Anchor.ANYWHERE:
            table = self._pairs().astype(np.float32)
        else:
            table = shape.table(self._triples())
        return self._tables.setdefault(key, table)

    def _pairs(self) -> Floats:
        """Banned cells push their share into the others, but may never explain a gap away.

        Once `C C` is banned, the margins of a CV language would leave no room for `V V`.
        """
        pairs, free = self.observed.sum(axis=0), np.asarray(self._free.any(axis=0))
        free[-1, -1] &= bool(self.tier.name)
        return np.maximum(chance.independent(pairs), chance.quasi_independent(pairs, free)) * free

    def _triples(self) -> Sums:
        triples = self._chained * self._free
        if self.tier.name or (most := self._local.trigrams()) is None:
            return triples
        return np.minimum(triples, constants.LOCAL_ALLOWANCE * most)

    @cached_property
    def _chained(self) -> Sums:
        """A word of one segment is a matter of lengths, on which the grammar is conditioned."""
        triples = chance.chained(self.observed)
        triples[-1, :, -1] *= bool(self.tier.name)
        return triples

    @cached_property
    def _local_cells(self) -> tuple[Ints, Ints]:
        return trigram_cells(self._local.words, self.tier.visible)

    def _local_trigrams(self) -> Floats:
        cells, words = self._local_cells
        counts = np.bincount(cells, self._local.weights[words], self.observed.size)
        return counts.astype(np.float64, copy=False).reshape(self.observed.shape)


class Survey:
    """The gaps on every tier that is tried."""

    def __init__(self, words: Lexicon, tiers: TriedTiers) -> None:
        self.words, self.tiers, self.local = words, tiers, LocalWords(words)
        self.gaps = {tier: TierGaps(tier, words, self.local) for tier in tiers.all}
