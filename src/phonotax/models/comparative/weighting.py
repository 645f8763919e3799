"""Fitting the weights of a comparative grammar's constraints."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from phonotax.arrays import Ints
from phonotax.formats.populations import Labelled
from phonotax.learning.fitter import Fit, Populations, Prior, fit_weights
from phonotax.phonology.constraint import Constraint


@dataclass(frozen=True)
class Counted:
    """A constraint with its matches in each word, and the width of its prior."""

    constraint: Constraint
    matches: Ints
    sd: float
    # The column that this one was made from, if that named no population.
    source: int | None = None


def matrix(columns: Sequence[Counted]) -> Ints:
    """[words, constraints]"""
    return np.array([column.matches for column in columns]).T


def preferred(columns: Sequence[Counted], words: Labelled) -> Ints:
    return np.array([words.populations.index(str(c.constraint.prefers)) for c in columns])


def directed(
    columns: Sequence[Counted], words: Labelled, last: dict[int, str] | None = None
) -> list[Counted]:
    """A constraint that names no population becomes one for each but the `last` that it favours."""
    found = []
    for number, column in enumerate(columns):
        if column.constraint.prefers:
            found.append(column)
            continue
        for name in words.populations:
            if name != (last or {}).get(number, words.populations[-1]):
                constraint = replace(column.constraint, prefers=name)
                found.append(replace(column, constraint=constraint, source=number))
    return found


def fitted(columns: Sequence[Counted], words: Labelled) -> tuple[list[Counted], Fit]:
    """Fit, and turn constraints so that their weights are positive, where that is ours to do.

    It is for those that name no population, and between two populations for learned ones.
    """
    first = directed(columns, words)
    fit = plain_fit(first, words)
    negative = sorted(zip(fit.weights.tolist(), range(len(first)), strict=True), reverse=True)
    last = {
        source: str(first[i].constraint.prefers)
        for weight, i in negative
        if weight < 0 and (source := first[i].source) is not None
    }
    turned, start = directed(columns, words, last), fit.weights.copy()
    for number, column in enumerate(turned if len(words.populations) == 2 else ()):
        if column.constraint.learned and column.source is None and start[number] < 0:
            (other,) = set(words.populations) - {column.constraint.prefers}
            turned[number] = replace(column, constraint=replace(column.constraint, prefers=other))
    if (changed := preferred(turned, words) != preferred(first, words)).any():
        start[changed] *= -1
        del fit  # it holds every match
        fit = plain_fit(turned, words, start)
    weighted = zip(turned, fit.weights.tolist(), strict=True)
    return [replace(c, constraint=replace(c.constraint, weight=w)) for c, w in weighted], fit


def plain_fit(columns: Sequence[Counted], words: Labelled, start: np.ndarray | None = None) -> Fit:
    choices = Populations(matrix(columns), preferred(columns, words), words.counts)
    return fit_weights(choices, Prior(sd=[column.sd for column in columns]), start=start)
