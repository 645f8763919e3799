"""Random draws in seeded blocks, which give the same result wherever each block runs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from phonotax.analysis.jobs import run_jobs
from phonotax.arrays import Floats, Progress

# Given a generator and a number of draws, the result of each along the last axis.
Draws = Callable[[np.random.Generator, int], Floats]
_LARGEST_BLOCK = 250
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Resampler:
    seed: int = 0
    jobs: int = 1
    cluster: str | None = None
    progress: Progress | None = None

    def repeat(self, draws: Draws, times: int, rows: int, doing: str) -> Floats:
        """`times` draws, in blocks that are smaller the more `rows` each draw has."""
        step = int(np.clip(_CELLS_AT_ONCE // rows, 1, _LARGEST_BLOCK))
        blocks = [(start, min(step, times - start)) for start in range(0, times, step)]
        work = partial(_block, draws, self.seed)
        return np.concatenate(
            run_jobs(work, blocks, self.jobs, self.cluster, self.progress, doing), axis=-1
        )


def _block(draws: Draws, seed: int, block: tuple[int, int]) -> Floats:
    start, size = block
    return draws(np.random.default_rng([seed, start]), size)
