"""What each kind of weight may be before any word is seen."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from phonotax.arrays import Floats
from phonotax.automata.machines import Machine
from phonotax.automata.terms import Term, Terms
from phonotax.learning.maxent import constants


@dataclass(frozen=True)
class WeightPrior:
    """A Gaussian of width `sigma` on weights that are not negative.

    A segment's weight in the `background` may have either sign, and is centred on the value that
    its frequency gives. That decides wherever the background and a constraint could do the same
    work. A ban may be heavier than a tendency, and keeps some weight whatever the tendencies do.
    """

    sigma: float
    background: Mapping[Term, float] = field(default_factory=dict)
    bans: frozenset[Term] = frozenset()
    earlier_bans: frozenset[Term] = frozenset()  # stated ones, which an earlier run learned

    left_out: Term | None = None  # its weight is held at 0

    def without(self, term: Term) -> Self:
        return replace(self, left_out=term)

    def most(self, terms: Terms) -> Floats:
        return np.array([0.0 if term is self.left_out else np.inf for term in terms.terms])

    def least(self, terms: Terms) -> Floats:
        floors = dict.fromkeys(self.background, -np.inf)
        bans = (self.bans | self.earlier_bans) - {self.left_out}
        floors |= dict.fromkeys(bans, min(constants.LEAST_BAN_WEIGHT, self.sigma))
        return np.array([floors.get(term, 0.0) for term in terms.terms])

    def means(self, terms: Terms) -> Floats:
        return np.array([self.background.get(term, 0.0) for term in terms.terms])

    def precisions(self, terms: Terms) -> Floats:
        widths = dict.fromkeys(self.background, constants.BACKGROUND_SIGMA)
        for ban in self.bans | self.earlier_bans:
            widths[ban] = self.sigma * constants.BAN_WIDTHS[isinstance(ban.counter, Machine)]
        return np.array([widths.get(term, self.sigma) ** -2.0 for term in terms.terms])
