"""The quadratic model of a loss that both fitters step by."""

import numpy as np

from phonotax.arrays import Bools, Floats


def blocked(direction: Floats, room_below: Floats, room_above: Floats) -> Bools:
    """The weights that are at a bound, and that this direction would not take away from it."""
    return ((room_below >= 0) & (direction <= 0)) | ((room_above <= 0) & (direction >= 0))


def bounded_step(
    curvature: Floats, gradient: Floats, room_below: Floats, room_above: Floats
) -> Floats:
    """The step towards the model's minimum, holding each weight at the first bound that it meets.

    The rooms are each weight's bounds less the weight.
    """
    held = blocked(-gradient, room_below, room_above)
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


def updated(curvature: Floats, step: Floats, change: Floats) -> Floats:
    """The curvature after a step that changed the gradient by so much (BFGS)."""
    predicted = curvature @ step
    if min(step @ change, step @ predicted) <= 1e-100:
        return curvature
    scaled = np.stack([change / (step @ change), -predicted / (step @ predicted)])
    return np.asarray(curvature + scaled.T @ np.stack([change, predicted]))
