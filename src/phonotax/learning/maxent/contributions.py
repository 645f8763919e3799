"""What each stated constraint adds to the others."""

import numpy as np

from phonotax.arrays import Floats
from phonotax.automata.terms import pass_cost
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.prior import WeightPrior
from phonotax.learning.maxent.selection import gain
from phonotax.learning.maxent.weights import LexiconCounts, WeightedTerms, optimise


def contributions(
    fit: WeightedTerms, stated: int, evidence: LexiconCounts, prior: WeightPrior, *, refit: bool
) -> tuple[Floats, Floats]:
    """For each of the first constraints: its expected count without it, and the likelihood lost.

    The others are refitted, if they may be and that is quick. Else their weights stay, and the
    violations are taken to be Poisson, which overstates a constraint that others could replace.
    """
    terms, observed = fit.terms, evidence.observed(fit.terms)
    expected = fit.expected[:stated] * np.exp(fit.weights[:stated])
    gains = gain(observed[:stated], expected)
    work = stated * pass_cost(terms.machine.next, len(evidence.words.length_counts))
    if not refit or stated > constants.MOST_REFITTED or work > constants.REFIT_WORK:
        return expected, gains
    whole = evidence.log_likelihood(terms, fit.weights, fit.expectation.log_z)
    for row in np.flatnonzero(fit.weights[:stated]).tolist():
        start = np.where(np.arange(len(terms)) == row, 0, fit.weights)
        held = prior.without(terms.terms[row])
        rest = optimise(terms, start, evidence, held, constants.REFIT_TOLERANCE)[0]
        expected[row] = rest.expected[row]
        gains[row] = whole - evidence.log_likelihood(terms, rest.weights, rest.expectation.log_z)
    return expected, np.maximum(gains, 0)
