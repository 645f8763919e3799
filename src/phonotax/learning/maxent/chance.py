"""What a tier's pairs and triples would be by chance, given only shorter or nearer patterns."""

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.learning.search.climb import Sums

_SWEEPS = 12
_TINY = 1e-12


def independent(pairs: Floats) -> Floats:
    """Each symbol as often as it is, whatever comes before it."""
    return np.asarray(np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / max(pairs.sum(), _TINY))


def quasi_independent(pairs: Floats, allowed: Bools) -> Floats:
    """The same within the allowed cells, by iterative proportional fitting (Goodman 1968)."""
    counts, fitted = pairs * allowed, allowed.astype(np.float64)
    rows, columns = counts.sum(axis=1, keepdims=True), counts.sum(axis=0)
    for _ in range(_SWEEPS):
        fitted *= rows / (fitted.sum(axis=1, keepdims=True) + _TINY)
        fitted *= columns / (fitted.sum(axis=0) + _TINY)
    return fitted


def chained(trigrams: Floats) -> Sums:
    """The triples, if the first and last symbols were independent given the middle one."""
    before, after = (trigrams.sum(axis=axis).astype(np.float32) for axis in (2, 0))
    triples = before[:, :, None] * (after / (after.sum(axis=1, keepdims=True) + _TINY))
    triples[:, -1] = 0
    return np.asarray(triples)


def within_blocks(expected: Sums, observed: Sums, blocks: Bools) -> Sums:
    """Rescaled to the observed total in each sequence of blocks. `blocks` is [symbols, blocks]."""
    totals, shares = np.stack([observed, expected]), blocks.astype(np.float32)
    for _ in expected.shape:
        totals = np.tensordot(totals, shares, (1, 0))
    factors = totals[0] / (totals[1] + _TINY)
    return np.asarray(expected * factors[np.ix_(*[blocks.argmax(axis=1)] * expected.ndim)])
