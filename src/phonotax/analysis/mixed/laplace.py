"""The likelihood with the random effects integrated out by Laplace's method, and its gradient.

    log L = log p(responses | u) − u'u / 2 − log det(I + Z' W Z) / 2,   at the mode u

This is the approximation of lme4 and ordinal, and for a linear model it is exact.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonotax.analysis.mixed.families import Family, Local
from phonotax.analysis.mixed.random_effects import Precision, RandomEffects
from phonotax.arrays import Floats

# Multiplications in a Schur complement. Over the first, the mode is found sooner without one. Over
# the second, the determinant leaves it out: with so many levels it hardly moves the estimates.
_DIRECT_WORK, EXACT_WORK = 3e7, 1.5e9
_MOST_STEPS = 60
_NEAR = 3


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The parameters are the fixed effects, the random effects' SDs, and the family's own."""

    family: Family
    # A column for each fixed effect, the intercept first.
    fixed: Floats
    random: RandomEffects

    @property
    def is_exact(self) -> bool:
        return self.random.work <= EXACT_WORK

    def split(self, parameters: Floats) -> tuple[Floats, Floats, Floats]:
        first = self.fixed.shape[1]
        last = first + len(self.random.terms)
        return parameters[:first], parameters[first:last], parameters[last:]

    def at(
        self, parameters: Floats, guess: Floats, precision: Precision | None = None
    ) -> "Laplace":
        """Find the mode of the random effects by Newton's method, from a guess at it.

        Near the mode the precision hardly changes, so it is kept from one step to the next.
        """
        coefficients, sds, own = self.split(parameters)
        random, offset = self.random, self.fixed @ coefficients

        def tried(effects: Floats) -> tuple[float, Floats, Local]:
            predictor = offset + random.spread(effects, sds)
            local = self.family.local(predictor, own)
            return local.log_likelihood - float(effects @ effects) / 2, predictor, local

        effects, (height, predictor, local) = guess, tried(guess)
        before = np.inf
        for _ in range(_MOST_STEPS):
            slope = random.gathered(local.scores, sds) - effects
            if np.abs(slope).max() < 1e-8:
                break
            direct = random.work <= _DIRECT_WORK
            precision = precision or Precision(random, sds, local.weights, direct)
            step = precision.solve(slope, 1e-3)
            gain = float(slope @ step)
            while (found := tried(effects + step))[0] < height - 1e-6 and step.any():
                step = step / 2
            effects, (height, predictor, local) = effects + step, found
            if gain < 1e-11:
                break
            precision = precision if direct and gain < min(_NEAR, before / 30) else None
            before = gain
        precision = Precision(random, sds, local.weights, self.is_exact)
        value = height - precision.log_determinant / 2
        return Laplace(self, parameters, float(value), effects, predictor, local, precision)


@dataclass(frozen=True, eq=False)
class Laplace:
    """The approximation at one value of the parameters."""

    likelihood: Likelihood
    parameters: Floats
    log_likelihood: float
    mode: Floats
    predictor: Floats
    local: Local
    precision: Precision

    def moved(self, step: Floats) -> "Laplace":
        """Start from the same effects on the scale of the responses, where an SD is not tiny."""
        likelihood = self.likelihood
        old, new = (likelihood.split(each)[1] for each in (self.parameters, self.parameters + step))
        sizes = [factor.size for factor, _, _ in likelihood.random.terms]
        ratios = (old * new + 0.01) / (new * new + 0.01)
        guess, near = self.mode * np.repeat(ratios, sizes), np.abs(step).max() < 0.02
        return likelihood.at(self.parameters + step, guess, self.precision if near else None)

    @cached_property
    def gradient(self) -> Floats:
        """The mode moves with the parameters. One solve, for the adjoint, allows for all that."""
        family, random = self.likelihood.family, self.likelihood.random
        _, sds, own = self.likelihood.split(self.parameters)
        _, scores, weights = self.local
        pairs = zip(random.terms, self.precision.covariances(), strict=True)
        shares = np.array([values * covariances for (_, values, _), covariances in pairs])
        by_weight = -(sds @ shares) / 2
        by_determinant = by_weight * family.weight_slopes(self.predictor, own)
        adjoint = self.precision.solve(random.gathered(by_determinant, sds), 1e-5)
        by_score = random.spread(adjoint, sds)
        by_predictor = scores + by_determinant - weights * by_score
        by_sds = [
            factor.totals(values * by_predictor) @ self.mode[place]
            + factor.totals(values * scores) @ adjoint[place]
            for factor, values, place in random.terms
        ]
        return np.concatenate(
            [
                by_predictor @ self.likelihood.fixed,
                by_sds - shares @ weights,
                family.gradient(self.predictor, own, by_score, by_weight),
            ]
        )

    @cached_property
    def unabsorbed(self) -> Floats:
        """What is left of each fixed effect's column once the random effects take their part."""
        random, sds = self.likelihood.random, self.likelihood.split(self.parameters)[1]
        absorbed = [
            random.spread(self.precision.solve(random.gathered(self.local.weights * x, sds)), sds)
            for x in self.likelihood.fixed.T
        ]
        return np.asarray(self.likelihood.fixed - np.transpose(absorbed))

    @cached_property
    def fixed_information(self) -> Floats:
        """Of the fixed effects, were the variances known."""
        return np.asarray(self.likelihood.fixed.T * self.local.weights @ self.unabsorbed)
