"""A comparative grammar under construction, and the words that it is fitted to."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from phonotax.arrays import Floats, Ints
from phonotax.learning.contrast import tuning
from phonotax.learning.fitter import Populations, Prior, objective

Matches = NDArray[np.uint8]


class Candidate(NamedTuple):
    """A pattern, as the classes in one frame's slots, and the population that it bears on."""

    cost: float  # its description length, in nats
    frame: int
    classes: tuple[int, ...]
    population: int


@dataclass(frozen=True, eq=False)
class WorkingGrammar:
    """Weights for the default preferences and stated constraints, and then for the `learned`.

    `matches` is [constraints, words]. A negative weight disfavours its population. `l1` is the
    penalty for each unit of each weight's size. Held-out words have no `counts`.
    """

    counts: Floats
    matches: Matches
    populations: Ints
    weights: Floats
    l1: Floats
    learned: tuple[Candidate, ...] = ()
    ridge: float = 1.0  # the precision of the Gaussian prior on learned weights

    @property
    def fixed(self) -> int:
        return len(self.weights) - len(self.learned)

    @property
    def costs(self) -> Floats:
        return np.array([candidate.cost for candidate in self.learned])

    @property
    def precisions(self) -> Floats:
        return np.repeat([tuning.STATED_PRECISION, self.ridge], [self.fixed, len(self.learned)])

    @property
    def variances(self) -> Floats:
        """For each learned weight, of the Gaussian prior that pulls as hard as its penalties do."""
        return 1 / (self.l1[self.fixed :] / np.abs(self.weights[self.fixed :]) + self.ridge)

    @cached_property
    def choices(self) -> Populations:
        return Populations(self.matches.T, self.populations, self.counts, np.float32)

    @cached_property
    def log_probabilities(self) -> Floats:
        return self.choices.log_probabilities(self.weights)

    def loss(self, counts: Floats) -> float:
        return -float((counts * self.log_probabilities).sum())

    def penalised_loss(self, length_penalty: float) -> float:
        """The training loss, with the L1 penalty, the prior and a penalty on description length."""
        shrinkage = self.l1 @ np.abs(self.weights) + self.precisions @ self.weights**2 / 2
        return self.loss(self.counts) + float(shrinkage + length_penalty * self.costs.sum())

    def quadratic(self) -> tuple[Floats, Floats]:
        """The log posterior near here is `pull @ w - w @ curvature @ w / 2`, plus a constant."""
        probabilities, sizes = np.exp(self.log_probabilities), self.choices.sizes()
        information = self.choices.covariance(probabilities, sizes)
        slope = -self.choices.tally(self.counts - sizes * probabilities)
        return information + np.diag(self.precisions), slope + information @ self.weights

    def extended(self, candidates: list[Candidate], matches: Matches) -> Self:
        """With more constraints, all of weight zero."""
        zeros = np.zeros(len(candidates))
        return replace(
            self,
            matches=np.vstack([self.matches, matches]),
            populations=np.array([*self.populations, *(c.population for c in candidates)]),
            weights=np.r_[self.weights, zeros],
            l1=np.r_[self.l1, zeros],
            learned=(*self.learned, *candidates),
        )

    def weighted(self, weights: Floats) -> Self:
        """With these weights, and without the learned constraints whose weight is zero."""
        kept = np.flatnonzero((weights != 0) | (np.arange(len(weights)) < self.fixed))
        return replace(
            self,
            matches=self.matches[kept],
            populations=self.populations[kept],
            weights=weights[kept],
            l1=self.l1[kept],
            learned=tuple(self.learned[row - self.fixed] for row in kept[self.fixed :]),
        )

    def relaxed(self, factor: float) -> Self:
        """Refitted with its penalties multiplied by `factor`."""
        if factor == 1:
            return self
        return replace(self, l1=self.l1 * factor, ridge=self.ridge * factor).refitted()

    def refitted(self) -> Self:
        """The best weights of the present signs.

        On one side of zero, an L1 penalty is the same as moving its prior's mean across zero.
        """
        signs = np.sign(self.weights) * (np.arange(len(self.weights)) >= self.fixed)
        prior = Prior(-signs * self.l1 / self.precisions, self.precisions**-0.5)
        one_sided = replace(
            objective(self.choices, prior),
            lower=np.where(signs > 0, 0, -np.inf),
            upper=np.where(signs < 0, 0, np.inf),
        )
        return self.weighted(
            one_sided.minimised(self.weights, tolerance=tuning.REFIT_TOLERANCE).end.weights
        )
