"""Projected Newton descent on a maxent grammar's penalised negative log-likelihood."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonotax.arrays import Floats
from phonotax.learning.choices import Choices
from phonotax.learning.quadratic import blocked, bounded_step, updated

MAX_STEPS = 200
TOLERANCE = 1e-14  # nats an observation that one more step may still promise
LONGEST_STEP = 20.0  # nats of harmony: beyond it the quadratic model says nothing


@dataclass(frozen=True)
class Point:
    """Weights with the loss and the probabilities that they give."""

    weights: Floats
    loss: float
    log_likelihood: float
    log_probabilities: Floats


@dataclass(frozen=True)
class Descent:
    """Where a descent ended, and the largest slope left along a weight that may move."""

    end: Point
    converged: bool
    steps: int
    slope: float


@dataclass(frozen=True)
class Objective:
    """-log likelihood + (w - mean)' precision (w - mean) / 2, for lower <= w <= upper."""

    choices: Choices
    mean: Floats
    precision: Floats
    lower: Floats
    upper: Floats

    @cached_property
    def sizes(self) -> Floats:
        return self.choices.sizes()

    def at(self, weights: Floats) -> Point:
        weights = np.clip(weights, self.lower, self.upper)
        log_probabilities = self.choices.log_probabilities(weights)
        log_likelihood = float((self.choices.counts * log_probabilities).sum())
        penalty = float((weights - self.mean) @ self.precision @ (weights - self.mean)) / 2
        return Point(weights, penalty - log_likelihood, log_likelihood, log_probabilities)

    def room(self, point: Point) -> tuple[Floats, Floats]:
        return self.lower - point.weights, self.upper - point.weights

    def gradient(self, point: Point) -> Floats:
        """Observed less expected violations, plus the pull of the prior."""
        surplus = self.choices.counts - self.sizes * np.exp(point.log_probabilities)
        return self.choices.tally(surplus) + self.precision @ (point.weights - self.mean)

    def curvature(self, point: Point) -> Floats:
        probabilities = np.exp(point.log_probabilities)
        return self.choices.covariance(probabilities, self.sizes) + self.precision


def descend(
    objective: Objective,
    start: Floats,
    curvature: Floats | None = None,
    tolerance: float = TOLERANCE,
) -> Descent:
    """Minimise the objective. A `curvature` from nearby is updated (BFGS) while it serves."""
    point = objective.at(start)
    gradient = objective.gradient(point)
    enough = tolerance * float(objective.choices.counts.sum())
    cheap_steps = 0 if curvature is None else 25
    converged, steps = False, 0
    while not converged and steps < MAX_STEPS:
        if curvature is None or steps >= cheap_steps:
            curvature = objective.curvature(point)
        direction = bounded_step(curvature, gradient, *objective.room(point))
        converged = bool(-gradient @ direction <= enough)
        moved = _line_search(objective, point, gradient, direction)
        if moved is None:
            break
        before, gradient = gradient, objective.gradient(moved)
        curvature = updated(curvature, moved.weights - point.weights, gradient - before)
        point, steps = moved, steps + 1
    movable = ~blocked(-gradient, *objective.room(point))
    return Descent(point, converged, steps, float(np.abs(gradient[movable]).max(initial=0.0)))


def _line_search(
    objective: Objective, point: Point, gradient: Floats, direction: Floats
) -> Point | None:
    """Halve the step until the loss falls as promised, allowing for rounding."""
    rounding = 1e-13 * (abs(point.loss) + float(objective.choices.counts.sum()))
    length = 1.0
    for attempt in range(60):
        trial = objective.at(point.weights + length * direction)
        if trial.loss <= point.loss + 0.1 * length * (gradient @ direction) + rounding:
            return trial
        length /= 2
        if attempt == 0:
            swing = float(np.abs(objective.choices.harmony(direction)).max())
            length = min(length, LONGEST_STEP / max(swing, 1.0))
    return None
