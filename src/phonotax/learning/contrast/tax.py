"""What a learned constraint must pay for each unit of its weight.

    tax = strictness * description length * (1 + information) ** (1/4)

A constraint keeps a weight only while the residuals of its matches sum to more than its tax. With
no root of the information, only common patterns could pay; with a square root, as in a z-test,
the rarest would pay as easily, and there are far more of those.
"""

from typing import NamedTuple

import numpy as np

from phonotax.arrays import Floats, Ints
from phonotax.learning.contrast.grammar import Grammar
from phonotax.learning.search.climb import Statistic, Sums

_SURCHARGE, _UNUSED_SHARE = 3.0, 0.1


class Criterion(NamedTuple):
    """What a search climbs: a statistic, less `charge` for each nat of description."""

    statistic: Statistic
    charge: float


def ability_to_pay(residual: Sums, variance: Sums) -> Sums:
    """The largest product of strictness and description length that leaves a pattern a weight."""
    return np.asarray(np.abs(residual) / np.sqrt(np.sqrt(variance + 1)))


def score_gain(residual: Sums, variance: Sums) -> Sums:
    """The log-likelihood that one Newton step on an untaxed weight (prior sd 2) would gain."""
    return np.asarray(residual * residual / (2 * (variance + 0.25)))


def criteria(strictness: float, rent: float) -> tuple[Criterion, Criterion]:
    """The first finds patterns that can pay; the second, sharper ones to put in their place."""
    return Criterion(ability_to_pay, strictness), Criterion(score_gain, strictness**2 + rent)


def surcharges(grammar: Grammar, anchors: Ints) -> Floats:
    """Extra description length for each frame, by how little weight lies on frames of its anchor.

    Where the ends of words decide, say, a pattern at the beginning then needs more evidence.
    """
    if not grammar.learned:
        return np.zeros(len(anchors))
    sizes, used = np.abs(grammar.weights[grammar.fixed :]), [c.frame for c in grammar.learned]
    carried = np.bincount(anchors[used], sizes, anchors.max() + 1)
    shares = (carried[anchors] / carried.max() + _UNUSED_SHARE) / (1 + _UNUSED_SHARE)
    return np.asarray(-_SURCHARGE * np.log(shares))


def tax_rates(grammar: Grammar, curvature: Floats, extra: Floats) -> Floats:
    """Each weight's tax at strictness 1. Information is net of what the stated constraints hold."""
    fixed = grammar.fixed
    known = np.linalg.solve(curvature[:fixed, :fixed], curvature[:fixed]) * curvature[:fixed]
    information = np.maximum(np.diag(curvature) - known.sum(axis=0), 0)
    costs = [0.0] * fixed + [each.cost + extra[each.frame] for each in grammar.learned]
    return np.asarray(costs * (1 + information) ** 0.25)
