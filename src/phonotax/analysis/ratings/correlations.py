"""Pearson's and Spearman's correlations, with intervals from resampling the items."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import polars as pl

from phonotax.analysis.ratings.resampling import Resampler
from phonotax.arrays import Floats, Ints

RESAMPLES = 2_000


def pearson(x: Floats, y: Floats) -> Floats:
    """Along the last axis. NaN where either never varies."""
    varies = (np.ptp(x, axis=-1) > 0) & (np.ptp(y, axis=-1) > 0)
    x, y = x - x.mean(axis=-1, keepdims=True), y - y.mean(axis=-1, keepdims=True)
    spread = np.sqrt(np.vecdot(x, x)) * np.sqrt(np.vecdot(y, y))
    return np.where(varies, np.vecdot(x, y) / np.where(varies, spread, 1), np.nan).clip(-1, 1)


def correlations(
    predictors: Mapping[str, Floats], ratings: Floats, resampler: Resampler
) -> pl.DataFrame:
    """Each predictor against the ratings, with 95% percentile intervals on the same resamples."""
    size = len(ratings)
    observed = _correlated(predictors, ratings, np.arange(size)[None])
    resampled = resampler.repeat(
        partial(_resampled, predictors, ratings), RESAMPLES, size, "Resampling"
    )
    columns: dict[str, object] = {"predictor": list(predictors), "n": [size] * len(predictors)}
    for name, values, draws in zip(("pearson", "spearman"), observed, resampled, strict=True):
        low, high = np.transpose([_interval(each) for each in draws])
        columns |= {name: values[:, 0], f"{name}_low": low, f"{name}_high": high}
    return pl.DataFrame(columns).fill_nan(None)


def _resampled(
    predictors: Mapping[str, Floats], ratings: Floats, rng: np.random.Generator, times: int
) -> Floats:
    return _correlated(predictors, ratings, rng.integers(len(ratings), size=(times, len(ratings))))


def _correlated(predictors: Mapping[str, Floats], ratings: Floats, drawn: Ints) -> Floats:
    """By kind of correlation, predictor and sample."""
    rated, ranked = ratings[drawn], _ranks(ratings, drawn)
    return np.array(
        [
            [pearson(values[drawn], rated) for values in predictors.values()],
            [pearson(_ranks(values, drawn), ranked) for values in predictors.values()],
        ]
    )


def _ranks(values: Floats, drawn: Ints) -> Floats:
    """Ranks within each sample, ties averaged. Counting the draws spares sorting every sample."""
    distinct, levels = np.unique(values, return_inverse=True)
    cells = levels[drawn] + len(distinct) * np.arange(len(drawn))[:, None]
    counts = np.bincount(cells.ravel(), minlength=len(drawn) * len(distinct))
    counts = counts.reshape(len(drawn), len(distinct))
    return np.asarray((counts.cumsum(axis=1) - (counts - 1) / 2).take(cells))


def _interval(resampled: Floats) -> Floats:
    """A resample in which a predictor never varies has no correlation, and is passed over."""
    defined = resampled[~np.isnan(resampled)]
    return np.percentile(defined, [2.5, 97.5]) if len(defined) else np.full(2, np.nan)
