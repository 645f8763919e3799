"""The random effects of two crossed factors, and their precision matrix given the responses.

The effects u are standard normal, and enter a trial as Z u, where Z holds each term's values times
its standard deviation. Their precision is I + Z' W Z. The first factor's part of it is block
diagonal, so only the Schur complement on the second factor is dense.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from phonotax.arrays import Floats, Ints

_MOST_ITERATIONS = 500


@dataclass(frozen=True, eq=False)
class Factor:
    """Participants or items. Each level has an effect for each term, a row of `values`."""

    name: str
    terms: tuple[str, ...]
    values: Floats
    levels: Ints
    # In a choice between two, the level whose effects are subtracted.
    rivals: Ints | None = None

    @cached_property
    def members(self) -> list[tuple[Ints, int]]:
        return [(self.levels, 1)] + ([] if self.rivals is None else [(self.rivals, -1)])

    @cached_property
    def size(self) -> int:
        return 1 + max(int(levels.max()) for levels, _ in self.members)

    @property
    def width(self) -> int:
        return self.size * len(self.terms)

    def picked(self, by_level: Floats) -> Floats:
        """For each trial."""
        own = by_level.take(self.levels)
        return own if self.rivals is None else own - by_level.take(self.rivals)

    def totals(self, by_trial: Floats) -> Floats:
        """For each level."""
        own = np.bincount(self.levels, by_trial, self.size)
        rivals = 0 if self.rivals is None else np.bincount(self.rivals, by_trial, self.size)
        return np.asarray(own - rivals)


@dataclass(frozen=True, eq=False)
class RandomEffects:
    """A vector of effects runs by factor, then by term, then by level."""

    first: Factor
    second: Factor

    @classmethod
    def of(cls, factors: Sequence[Factor]) -> "RandomEffects":
        """One factor or two. The dense side is the one with rivals, or else the narrower."""
        size = len(factors[0].levels)
        empty = Factor("", (), np.empty((0, size)), np.zeros(size, np.int64))
        return cls(*sorted([*factors, empty][:2], key=lambda f: (f.rivals is not None, -f.width)))

    @cached_property
    def terms(self) -> list[tuple[Factor, Floats, slice]]:
        """Each term's factor, its values, and its place in a vector of effects."""
        pairs = [(factor, row) for factor in (self.first, self.second) for row in factor.values]
        ends = np.cumsum([factor.size for factor, _ in pairs]).tolist()
        return [(f, row, slice(e - f.size, e)) for (f, row), e in zip(pairs, ends, strict=True)]

    @property
    def width(self) -> int:
        return self.first.width + self.second.width

    @property
    def work(self) -> int:
        """About how many multiplications the Schur complement takes."""
        return self.width * self.second.width**2

    def spread(self, effects: Floats, sds: Floats) -> Floats:
        """Z u."""
        total = np.zeros(len(self.first.levels))
        for (factor, values, place), sd in zip(self.terms, sds, strict=True):
            total += values * factor.picked(sd * effects[place])
        return total

    def gathered(self, by_trial: Floats, sds: Floats) -> Floats:
        """Z' r."""
        pairs = zip(self.terms, sds, strict=True)
        return np.concatenate([sd * f.totals(values * by_trial) for (f, values, _), sd in pairs])


class Precision:
    """I + Z' W Z. Unless `coupled`, its determinant and inverse keep only each level's block."""

    def __init__(self, random: RandomEffects, sds: Floats, weights: Floats, coupled: bool) -> None:
        self._random, self._sds, self._weights = random, sds, weights
        self._factors = first, second = random.first, random.second
        self._coupled = coupled and second.width > 0
        scales = np.split(sds, [len(first.terms)])
        self._z = [s[:, None] * f.values for s, f in zip(scales, self._factors, strict=True)]
        blocks = [self._blocks(side) for side in range(2 - self._coupled)]
        self._inverses = [np.linalg.inv(each) for each in blocks]
        self.log_determinant = sum(float(np.linalg.slogdet(each)[1].sum()) for each in blocks)
        if self._coupled:
            cross = self._dense(0)
            self._eliminated = self._by_blocks(0, cross)
            schur = np.eye(second.width) + self._dense(1) - cross.T @ self._eliminated
            self._schur_inverse = np.linalg.inv(schur)
            self.log_determinant += float(np.linalg.slogdet(schur)[1])

    def _blocks(self, side: int) -> Floats:
        factor, z = self._factors[side], self._z[side]
        blocks = np.tile(np.eye(len(z)), (factor.size, 1, 1))
        for j, weighted in enumerate(z * self._weights):
            for k, (levels, _) in product(range(j + 1), factor.members):
                blocks[:, j, k] += np.bincount(levels, weighted * z[k], factor.size)
                blocks[:, k, j] = blocks[:, j, k]
        return blocks

    def _cells(self, side: int) -> list[tuple[Ints, int]]:
        """Each trial's cells in the table of a factor's levels by the second's, with signs."""
        second = self._factors[1]
        pairs = product(self._factors[side].members, second.members)
        return [(a * second.size + b, sign * other) for (a, sign), (b, other) in pairs]

    def _dense(self, side: int) -> Floats:
        """The part of Z' W Z with this factor's rows and the second factor's columns."""
        factor, second = self._factors[side], self._factors[1]
        table = np.zeros((len(factor.terms), factor.size, len(second.terms), second.size))
        for cells, sign in self._cells(side):
            for j, k in product(range(len(factor.terms)), range(len(second.terms))):
                products = sign * self._weights * self._z[side][j] * self._z[1][k]
                sums = np.bincount(cells, products, factor.size * second.size)
                table[j, :, k] += sums.reshape(factor.size, second.size)
        return table.reshape(factor.width, second.width)

    def _by_level(self, side: int, matrix: Floats) -> Floats:
        factor = self._factors[side]
        return matrix.reshape(len(factor.terms), factor.size, matrix.shape[1]).swapaxes(0, 1)

    def _by_blocks(self, side: int, matrix: Floats) -> Floats:
        """The inverse of a factor's blocks, times a matrix."""
        solved = self._inverses[side] @ self._by_level(side, matrix)
        return np.asarray(solved.swapaxes(0, 1).reshape(matrix.shape))

    def _by_inverse(self, vector: Floats) -> Floats:
        edge = self._factors[0].width
        top, bottom = vector[:edge, None], vector[edge:, None]
        if not self._coupled:
            return np.append(self._by_blocks(0, top), self._by_blocks(1, bottom))
        bottom = self._schur_inverse @ (bottom - self._eliminated.T @ top)
        return np.append(self._by_blocks(0, top) - self._eliminated @ bottom, bottom)

    def solve(self, vector: Floats, tolerance: float = 1e-8) -> Floats:
        """At once if coupled, and else by conjugate gradients, to this relative tolerance."""
        direction = self._by_inverse(vector)
        if self._coupled:
            return direction
        random, sds = self._random, self._sds
        solution, rest, size = np.zeros(len(vector)), vector, vector @ direction
        enough = size * tolerance**2
        for _ in range(_MOST_ITERATIONS):
            if size <= enough:
                break
            image = direction + random.gathered(self._weights * random.spread(direction, sds), sds)
            step = size / (direction @ image)
            solution, rest = solution + step * direction, rest - step * image
            conditioned = self._by_inverse(rest)
            size, before = rest @ conditioned, size
            direction = conditioned + size / before * direction
        return solution

    def covariances(self) -> Floats:
        """For each term and trial, the posterior covariance of the trial's effect with its Z u."""
        found = [np.zeros(z.shape) for z in self._z]
        inverses = list(self._inverses)
        if self._coupled:
            cross = -self._eliminated @ self._schur_inverse
            eliminated = self._by_level(0, self._eliminated).swapaxes(1, 2)
            inverses[0] = inverses[0] - self._by_level(0, cross) @ eliminated
            for side, inverse in enumerate((cross, self._schur_inverse)):
                factor, second = self._factors[side], self._factors[1]
                table = inverse.reshape(len(factor.terms), factor.size, -1, second.size)
                for (cells, sign), j, k in product(
                    self._cells(side), range(len(factor.terms)), range(len(second.terms))
                ):
                    entries = sign * table[j, :, k].take(cells)
                    found[side][j] += entries * self._z[1][k]
                    if side == 0:
                        found[1][k] += entries * self._z[0][j]
        for blocks, factor, z, sums in zip(inverses, self._factors, self._z, found, strict=False):
            for (levels, _), j, k in product(factor.members, range(len(z)), range(len(z))):
                sums[j] += blocks[:, j, k].take(levels) * z[k]
        return np.vstack(found)
