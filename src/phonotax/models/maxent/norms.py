"""What a maxent grammar remembers of its lexicon: its lengths, and its harmonies at each length."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phonotax import limits
from phonotax.arrays import Floats, Ints, Json

_QUANTILES = 200
_DECIMALS = 4


@dataclass(frozen=True, eq=False)
class Norms:
    length_counts: Floats  # from length 0 up
    harmonies: dict[int, Floats]  # by length, ascending; quantiles where there are many words

    @classmethod
    def of(cls, lengths: Ints, harmonies: Floats, weights: Floats) -> Self:
        by_length = {}
        for length in np.flatnonzero(np.bincount(lengths)).tolist():
            rows = np.flatnonzero(lengths == length)
            rows = rows[np.argsort(harmonies[rows], kind="stable")]
            if len(rows) > _QUANTILES or np.ptp(weights[rows]):
                ends = np.cumsum(weights[rows])
                rows = rows[np.searchsorted(ends, np.linspace(0, ends[-1], _QUANTILES))]
            by_length[length] = harmonies[rows].round(_DECIMALS)
        return cls(np.bincount(lengths, weights).astype(np.float64), by_length)

    def length_probabilities(self, longest: int) -> Floats:
        """The log of P(length) from 0 up, by Witten-Bell smoothing towards a geometric."""
        counts, lengths = self.length_counts, np.arange(longest + 1)
        total, kinds = counts.sum(), np.count_nonzero(counts)
        stop = (total + 1) / (counts @ np.arange(len(counts)) + 2)
        geometric = np.where(lengths > 0, np.log(stop) + (lengths - 1) * np.log1p(-stop), -np.inf)
        with np.errstate(divide="ignore"):
            seen = np.log(np.pad(counts, (0, longest + 1))[: longest + 1])
        return np.asarray(np.logaddexp(seen, np.log(kinds) + geometric) - np.log(total + kinds))

    def draw_lengths(self, n: int, rng: np.random.Generator) -> Ints:
        """Up to twice the longest real word's; the share beyond that is negligible."""
        longest = min(2 * (len(self.length_counts) - 1), limits.WORD_SEGMENTS)
        shares = np.exp(self.length_probabilities(longest))
        return rng.choice(len(shares), n, p=shares / shares.sum())

    def percentiles(self, lengths: Ints, harmonies: Floats) -> Floats:
        """The percentage of real words of each word's length that are no better; NaN if none."""
        percentiles = np.full(len(lengths), np.nan)
        for length, real in self.harmonies.items():
            rows = np.flatnonzero(lengths == length)
            better = np.searchsorted(real, harmonies[rows] - 10.0**-_DECIMALS)
            percentiles[rows] = 100 * (len(real) - better) / len(real)
        return percentiles

    def to_json(self) -> Json:
        return {
            "length_counts": self.length_counts.tolist(),
            "harmonies": {str(length): real.tolist() for length, real in self.harmonies.items()},
        }

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        counts = np.array(saved["length_counts"], dtype=np.float64).reshape(-1)
        harmonies = {
            int(n): np.sort(np.array(r, np.float64)) for n, r in saved["harmonies"].items()
        }
        if not counts.sum() > 0 or counts.min() < 0 or not all(map(len, harmonies.values())):
            raise ValueError("its word lengths are not counts")
        return cls(counts, harmonies)
