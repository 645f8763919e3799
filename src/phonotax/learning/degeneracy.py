"""The two ways in which data fail to fix a weight: collinearity and separation."""

from __future__ import annotations

import numpy as np

from phonotax.arrays import Bools, Floats
from phonotax.learning.choices import Choices

NEGLIGIBLE = 1e-7
SUSPECT = 1e-5  # a separated candidate's fitted probability lies far below this


def spread(choices: Choices, among: Bools | None = None) -> Floats:
    """The covariance of violations among the chosen candidates of each set that has data."""
    present = np.ones_like(choices.counts) if among is None else among.astype(np.float64)
    number = np.maximum(choices.within(np.add, present), 1.0)
    return choices.covariance(present / number, (choices.sizes() > 0).astype(np.float64))


def null_space(gram: Floats, columns: Bools, scale: Floats | None = None) -> Floats:
    """An orthonormal basis [constraints, n] of the changes to `columns` that `gram` cannot see."""
    size = np.sqrt(np.diag(gram) if scale is None else scale)[columns]
    size = np.where(size > 0, size, 1.0)
    values, vectors = np.linalg.eigh(gram[np.ix_(columns, columns)] / np.outer(size, size))
    flat = vectors[:, values < 1e-11]
    flat[np.abs(flat) < NEGLIGIBLE] = 0.0
    basis = np.zeros((len(gram), flat.shape[1]))
    basis[columns] = np.linalg.qr(flat / size[:, None])[0]
    return basis


def collinear_sets(basis: Floats) -> tuple[tuple[int, ...], ...]:
    """The groups of constraints whose weights can be traded for one another."""
    linked = np.abs(basis @ basis.T) > NEGLIGIBLE**1.5
    while ((wider := linked @ linked) != linked).any():
        linked = wider
    return tuple(sorted({tuple(np.flatnonzero(row).tolist()) for row in linked if row.any()}))


def separated(
    choices: Choices, probabilities: Floats, gram: Floats, columns: Bools, nonnegative: bool
) -> Bools:
    """The constraints among `columns` whose best weights are infinite.

    That is so when some change of weights harms losing candidates and helps none. A loser which
    the unpenalised fit has all but ruled out is a suspect. Suspects that no change can harm
    without helping another are cleared, until one change harms all that remain.
    """
    suspects = (choices.counts == 0) & (probabilities < SUSPECT) & (choices.sizes() > 0)
    columns = columns.copy()
    while suspects.any():
        basis = null_space(spread(choices, ~suspects), columns, np.diag(gram))
        if basis.shape[1] == null_space(gram, columns).shape[1]:
            break
        harms = _harms(choices, basis, suspects)
        stuck = _stuck(np.vstack([harms, basis[columns]]) if nonnegative else harms)
        if not stuck.any():
            idle = null_space(gram, columns)
            return np.asarray((basis**2).sum(axis=1) - (idle**2).sum(axis=1) > NEGLIGIBLE)
        suspects[suspects] = ~stuck[: len(harms)]
        if nonnegative:
            columns[columns] = ~stuck[len(harms) :]
    return np.zeros_like(columns)


def _harms(choices: Choices, basis: Floats, suspects: Bools) -> Floats:
    """How much each change of weights raises each suspect's harmony above its set's winners'."""
    harms = []
    for change in basis.T:
        harmony = choices.harmony(change)
        winner = choices.within(np.minimum, np.where(choices.counts > 0, harmony, np.inf))
        harms.append((harmony - winner)[suspects])
    return np.array(harms).T


def _stuck(rows: Floats) -> Bools:
    """Some rows that are zero for every z with rows @ z >= 0; none if all can be positive.

    Either all can be positive, or a convex combination of them is zero (Gordan's theorem). A row
    in that combination can rise only if another drops below zero.
    """
    lengths = np.linalg.norm(rows, axis=1)
    if (lengths < NEGLIGIBLE).any():
        return np.asarray(lengths < NEGLIGIBLE)
    rows = rows / lengths[:, None]
    # Most separations are plain from this one direction, which spares importing SciPy.
    if (rows @ np.linalg.lstsq(rows, np.ones(len(rows)))[0] > 1e-6).all():
        return np.zeros(len(rows), dtype=np.bool_)
    from scipy.optimize import linprog

    sums, wanted = np.vstack([rows.T, np.ones(len(rows))]), np.append(np.zeros(rows.shape[1]), 1)
    mixture = linprog(np.zeros(len(rows)), A_eq=sums, b_eq=wanted)
    return np.asarray(mixture.x > NEGLIGIBLE if mixture.success else np.zeros(len(rows), np.bool_))
