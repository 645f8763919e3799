"""How much evidence words give when they have weights, or are relatives of one another."""

import numpy as np

from phonotax.arrays import Floats, Ints
from phonotax.formats.populations import Labelled
from phonotax.learning.choices import Populations
from phonotax.learning.fitter import Fit

# Relatives count as independent unless they are this many standard errors more alike than that.
_NOTICEABLE = 2.0


def score_variance(fit: Fit, matches: Ints, words: Labelled, correlation: float) -> Floats | None:
    """The covariance of the log-likelihood's gradient; None if it is what the fit assumes.

    Each word is one observation, times its weight. Any two relatives have this `correlation`.
    """
    choices, probabilities = fit.objective.choices, fit.probabilities
    assert isinstance(choices, Populations)
    weights = words.counts.sum(axis=1)
    if not correlation and np.allclose(weights[weights > 0], 1):
        return None
    variance = (1 - correlation) * choices.covariance(probabilities, weights[:, None] ** 2)
    # diag(p) - p p' is the product of diag(√p) - p √p' and its transpose.
    for population, root in enumerate(np.sqrt(probabilities).T if correlation else ()):
        factors = (np.arange(len(words.populations)) == population) - probabilities
        factors *= (weights * root)[:, None]
        each = zip(matches.T, choices.prefers, strict=True)
        sums = np.array([np.bincount(words.families, m * factors[:, p]) for m, p in each])
        variance += correlation * sums @ sums.T
    if correlation:
        # The usual correction of a sandwich for few clusters, by the weights that have no prior.
        units = effective_words(words, correlation)
        variance *= units / max(units - np.sum(np.diag(fit.objective.precision) == 0), 1)
    return variance


def effective_words(words: Labelled, correlation: float) -> float:
    """How many unrelated words would give as much evidence about a pattern that relatives share."""
    weights = words.counts.sum(axis=1)
    by_family = np.bincount(words.families, weights)
    variance = (1 - correlation) * weights @ weights + correlation * by_family @ by_family
    return float(weights.sum() ** 2 / variance)


def relatives_correlation(words: Labelled, probabilities: Floats) -> float:
    """How alike the residuals of relatives are, from 0 to 1, by the method of moments.

    Every family counts alike, so a large one that was linked by mistake does not dilute the rest.
    """
    counted = words.counts.any(axis=1)
    sizes = np.bincount(words.families, counted)

    def products(values: Floats) -> Floats:
        """In each family, the mean over its pairs."""
        sums, squares = (np.bincount(words.families, counted * v) for v in (values, values**2))
        return np.asarray((sums**2 - squares) / np.maximum(sizes * (sizes - 1), 1))

    alike = np.sum([products(each) for each in (words.shares - probabilities).T], axis=0)
    if alike.sum() <= _NOTICEABLE * np.sqrt(alike @ alike) + 1e-9:
        return 0.0
    spreads = np.sqrt((probabilities * (1 - probabilities)).sum(axis=1))
    return float(min(alike.sum() / products(spreads).sum(), 1.0))
