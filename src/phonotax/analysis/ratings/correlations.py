"""Pearson's and Spearman's correlations over items, with intervals on Fisher's z."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from phonotax.analysis.distributions import NORMAL_95, t_95
from phonotax.analysis.ratings.items import Trials
from phonotax.arrays import Floats, Ints


def pearson(x: Floats, y: Floats) -> Floats:
    """Along the last axis. NaN where either never varies."""
    varies = (np.ptp(x, axis=-1) > 0) & (np.ptp(y, axis=-1) > 0)
    x, y = x - x.mean(axis=-1, keepdims=True), y - y.mean(axis=-1, keepdims=True)
    spread = np.sqrt(np.vecdot(x, x)) * np.sqrt(np.vecdot(y, y))
    return np.where(varies, np.vecdot(x, y) / np.where(varies, spread, 1), np.nan).clip(-1, 1)


def correlations(
    predictors: Mapping[str, Floats],
    fitted: Mapping[str, Floats],
    ratings: Floats,
    forms: Ints,
    trials: Trials | None,
) -> pl.DataFrame:
    """Each against the ratings. What was `fitted` to them gets no interval: none would hold."""
    names, rows = ["pearson", "spearman"], []
    for predictor, values in {**predictors, **fitted}.items():
        row: list[object] = [predictor, len(ratings)]
        for name in names:
            x, y = (values, ratings) if name == "pearson" else (_ranks(values), _ranks(ratings))
            ends = np.nan, np.nan
            if predictor in predictors:
                ends = _interval(x, y, name == "spearman", forms, trials, float(ratings.std()))
            row += [float(pearson(x, y)), *ends]
        rows.append(row)
    numbers = {f"{name}{end}": pl.Float64 for name in names for end in ("", "_low", "_high")}
    schema = {"predictor": pl.String, "n": pl.Int64, **numbers}
    return pl.DataFrame(rows, schema, orient="row").fill_nan(None)


def _ranks(values: Floats) -> Floats:
    return pl.Series(values).rank().to_numpy().astype(np.float64)


def _interval(
    x: Floats, y: Floats, ranked: bool, forms: Ints, trials: Trials | None, spread: float
) -> tuple[float, float]:
    """At 95%. Sampling the forms and sampling the participants each reach so far from the
    estimate, and the two reaches add in squares. `spread` is the SD of the item means."""
    r, size = float(pearson(x, y)), int(forms.max()) + 1
    if size < 4 or not abs(r) < 1 - 1e-12 or (trials and trials.rivals is not None):
        return np.nan, np.nan
    x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    influences = np.bincount(forms, x * y - r * (x**2 + y**2) / 2) / len(x) / (1 - r**2)
    # Normal theory, with Bonett and Wright's factor for ranks, unless the data show more spread.
    variance = max(1 + ranked * r**2 / 2, size * float(influences @ influences)) / (size - 3)
    z, sides = np.arctanh(r), np.array([-1, 1])
    squares = np.full(2, NORMAL_95**2 * variance)
    if trials and trials.participants is not None and (freedom := trials.participants.max()):
        shared = _shared_variance((x - r * y) / len(x) / spread, trials, trials.participants)
        # On the scale of r / √(1 − r²), which is linear in the slope, as a t test is.
        reach = t_95(freedom) * np.sqrt(shared / (1 - r**2) ** 3)
        squares += (np.arcsinh(np.sinh(z) + sides * reach) - z) ** 2
    low, high = np.tanh(z + sides * np.sqrt(squares)).tolist()
    return low, high


def _shared_variance(slopes: Floats, trials: Trials, participants: Ints) -> float:
    """What r's variance gains because one participant rates many items.

    `slopes` is its derivative in each item's mean. NaN if most items have only one trial.
    """
    items, counts = trials.items, np.bincount(trials.items)
    if np.median(counts) < 2:
        return np.nan
    residuals = trials.ratings - (np.bincount(items, trials.ratings) / counts)[items]
    shares = residuals * (slopes / np.sqrt(counts * np.maximum(counts - 1, 1)))[items]
    return max(float(np.sum(np.bincount(participants, shares) ** 2) - shares @ shares), 0)
