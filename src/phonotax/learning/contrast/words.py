"""The words that a search runs on: merged, sorted and, if there are many, sampled."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phonotax.arrays import Floats, Ints, kish_scale
from phonotax.learning.contrast.grammar import WorkingGrammar
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class SearchWords:
    """Distinct words, a grammar of them with nothing learned, and the factor on its counts."""

    lexicon: Lexicon
    bare: WorkingGrammar
    families: Ints
    scale: float

    @classmethod
    def of(
        cls,
        lexicon: Lexicon,
        counts: Floats,
        stated: Ints | None,
        stated_prefers: Ints | None,
        families: Ints | None,
    ) -> Self:
        """Counts are scaled to Kish's effective number of words, so their unit changes nothing."""
        stated = np.empty((len(lexicon), 0), np.int64) if stated is None else stated
        families = lexicon.form_numbers if families is None else families
        used = np.flatnonzero(counts.any(axis=1))
        keys = np.column_stack([lexicon.form_numbers, stated, families])[used]
        _, first, numbers = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        order = np.lexsort(counts[used].T)  # so that sums round alike in any order of rows
        merged: Floats = np.column_stack(
            [np.bincount(numbers[order], c[order]) for c in counts[used].T]
        )
        scale = kish_scale(merged.sum(axis=1))
        others, rows = np.arange(1, counts.shape[1]), used[first]
        matches = np.vstack([np.ones((len(others), len(rows))), stated[rows].T])
        prefers = others if stated_prefers is None else np.r_[others, stated_prefers]
        zeros = np.zeros(len(prefers))
        bare = WorkingGrammar(merged * scale, matches.astype(np.uint8), prefers, zeros, zeros)
        return cls(lexicon.bare().take(rows), bare, families[rows], scale)

    def sample(self, size: int, seed: int) -> Self:
        """About `size` words, by Poisson sampling that spares heavy words and small populations.

        Each count is divided by its word's chance, and all shrink as the number of words does.
        """
        if len(self.lexicon) <= size:
            return self
        counts = self.bare.counts
        importance = counts @ np.maximum(counts.sum(axis=0), 1) ** -0.5
        chances = np.minimum(1, size * importance / importance.sum())
        rows = np.flatnonzero(np.random.default_rng(seed).random(len(chances)) < chances)
        counts = counts[rows] / chances[rows, None]
        counts *= len(rows) / len(chances)
        bare = replace(self.bare, counts=counts, matches=self.bare.matches[:, rows])
        return type(self)(self.lexicon.take(rows), bare, self.families[rows], self.scale)
