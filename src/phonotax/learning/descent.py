"""Projected Newton descent on a convex loss, within bounds on the weights.

Every fit of weights runs this loop. An `Objective` supplies the loss, its curvature and the
limits on a step.
"""

from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

import numpy as np

from phonotax.arrays import Bools, Floats

_MAX_STEPS = 200
_MAX_TRIALS = 60  # of one line search
_NEARBY_STEPS = 25  # after these, a curvature from nearby gives way to the objective's own


@dataclass(frozen=True)
class Point:
    """Weights, with the loss and its gradient there."""

    weights: Floats
    loss: float
    gradient: Floats


P = TypeVar("P", bound=Point)


class Objective(ABC, Generic[P]):
    """A convex loss, for lower <= weights <= upper."""

    lower: Floats
    upper: Floats
    # How many of the latest steps correct the curvature (BFGS). An exact Hessian needs none.
    memory: ClassVar[int] = 0

    @abstractmethod
    def at(self, weights: Floats) -> P:
        """The point at these weights, moved inside the bounds."""

    @abstractmethod
    def curvature(self, point: P) -> Floats:
        """The Hessian, or a positive definite estimate of it."""

    @abstractmethod
    def shorter(self, direction: Floats, length: float, slope: float, rise: float) -> float:
        """The length to try after a step of this `length` changed the loss by `rise`."""

    @abstractmethod
    def accepts(self, point: P, trial: P, predicted: float) -> bool:
        """Whether the loss fell enough, beside the change that the gradient `predicted`."""

    def first_length(self, direction: Floats) -> float:
        return 1.0


@dataclass(frozen=True)
class Descent(Generic[P]):
    """Where a descent ended, and the largest slope left along a weight that may move."""

    end: P
    converged: bool
    steps: int
    slope: float


def descend(
    objective: Objective[P], start: Floats, tolerance: float, nearby: Floats | None = None
) -> Descent[P]:
    """Minimise the objective, until the next step is predicted to gain `tolerance` nats or less.

    The curvature at a point `nearby` saves computing the objective's for the first steps.
    """
    point, converged, steps = objective.at(start), False, 0
    history: deque[tuple[Floats, Floats]] = deque(maxlen=objective.memory)
    while not converged and steps < _MAX_STEPS:
        curvature = objective.curvature(point) if nearby is None else nearby
        for secant in history:
            curvature = _updated(curvature, *secant)
        room = objective.lower - point.weights, objective.upper - point.weights
        direction = _bounded_step(curvature, point.gradient, *room)
        converged = bool(-(point.gradient @ direction) / 2 <= tolerance)
        # Only with an exact Hessian is the last step worth taking: it squares the error.
        if converged and objective.memory:
            break
        if (moved := _line_search(objective, point, direction)) is None:
            break
        secant = moved.weights - point.weights, moved.gradient - point.gradient
        history.append(secant)
        point, steps = moved, steps + 1
        if nearby is not None:
            nearby = _updated(nearby, *secant) if steps < _NEARBY_STEPS else None
    room = objective.lower - point.weights, objective.upper - point.weights
    slopes = np.abs(point.gradient[~_blocked(-point.gradient, *room)])
    return Descent(point, converged, steps, float(slopes.max(initial=0.0)))


def _line_search(objective: Objective[P], point: P, direction: Floats) -> P | None:
    """Backtrack until the loss falls enough."""
    slope, length = float(point.gradient @ direction), objective.first_length(direction)
    for _ in range(_MAX_TRIALS):
        trial = objective.at(point.weights + length * direction)
        if objective.accepts(point, trial, length * slope):
            return trial
        length = objective.shorter(direction, length, slope, trial.loss - point.loss)
    return None


def _blocked(direction: Floats, room_below: Floats, room_above: Floats) -> Bools:
    """The weights that are at a bound, and that this direction would not take away from it."""
    return ((room_below >= 0) & (direction <= 0)) | ((room_above <= 0) & (direction >= 0))


def _bounded_step(
    curvature: Floats, gradient: Floats, room_below: Floats, room_above: Floats
) -> Floats:
    """The Newton step, holding each weight at the first bound that it meets.

    The rooms are each weight's bounds less the weight.
    """
    held = _blocked(-gradient, room_below, room_above)
    step = np.zeros_like(gradient)
    while not held.all():
        move = np.zeros_like(gradient)
        move[~held] = _solve(curvature[~held][:, ~held], -(gradient + curvature @ step)[~held])
        room = np.where(move < 0, room_below, room_above) - step
        reach = np.divide(room, move, out=np.full_like(move, np.inf), where=move != 0)
        first = int(reach.argmin())
        if reach[first] >= 1:
            return step + move
        step += reach[first] * move
        step[first] = room_below[first] if move[first] < 0 else room_above[first]
        held[first] = True
    return step


def _solve(curvature: Floats, slope: Floats) -> Floats:
    """Solve on a unit diagonal, damped so that a flat direction gives a finite step."""
    scale = np.sqrt(np.maximum(np.diag(curvature), 1e-100))
    damped = curvature / np.outer(scale, scale) + 1e-13 * np.eye(len(scale))
    return np.asarray(np.linalg.solve(damped, slope / scale) / scale, dtype=np.float64)


def _updated(curvature: Floats, step: Floats, change: Floats) -> Floats:
    """The curvature after a step that changed the gradient by so much (BFGS)."""
    predicted = curvature @ step
    if min(step @ change, step @ predicted) <= 1e-100:
        return curvature
    scaled = np.stack([change / (step @ change), -predicted / (step @ predicted)])
    return np.asarray(curvature + scaled.T @ np.stack([change, predicted]))
