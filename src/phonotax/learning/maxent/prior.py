"""What each kind of weight may be before any word is seen."""

from dataclasses import dataclass

import numpy as np

from phonotax.arrays import Floats
from phonotax.automata.terms import Term, Terms
from phonotax.learning.maxent import constants


@dataclass(frozen=True)
class WeightPrior:
    """A Gaussian of width `sigma` on weights that are not negative.

    A segment's weight in the background may have either sign, and is all but free. A ban may be
    heavier than a tendency, and keeps some weight even where tendencies could do its work.
    """

    sigma: float
    background: frozenset[Term] = frozenset()
    bans: frozenset[Term] = frozenset()

    def least(self, terms: Terms) -> Floats:
        floors = dict.fromkeys(self.background, -np.inf)
        floors |= dict.fromkeys(self.bans, min(constants.LEAST_BAN_WEIGHT, self.sigma))
        return np.array([floors.get(term, 0.0) for term in terms.terms])

    def precisions(self, terms: Terms) -> Floats:
        widths = dict.fromkeys(self.background, constants.BACKGROUND_SIGMA)
        widths |= dict.fromkeys(self.bans, constants.BAN_LATITUDE * self.sigma)
        return np.array([widths.get(term, self.sigma) ** -2.0 for term in terms.terms])
