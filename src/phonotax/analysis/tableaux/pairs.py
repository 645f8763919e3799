"""Winner-loser pairs, from which a ranking or a weighting is learned, and conflicts among them."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from phonotax.arrays import Bools, Floats, Ints
from phonotax.phonology.tableaux import TableauSet, dense_ranks


@dataclass(frozen=True, eq=False)
class Pairs:
    """`margins` are the loser's violations less the winner's: a positive one prefers the winner.

    In a `tied` pair both candidates are winners, so neither may beat the other.
    """

    winners: Ints
    losers: Ints
    margins: Floats
    tied: Bools

    def __len__(self) -> int:
        return len(self.winners)

    def take(self, which: Ints | Bools) -> Self:
        return type(self)(
            self.winners[which], self.losers[which], self.margins[which], self.tied[which]
        )

    def table(self, tableaux: TableauSet) -> pl.DataFrame:
        return pl.DataFrame(
            {
                "line": [tableaux.rows.line(row) for row in self.losers],
                "input": tableaux.inputs.gather(self.winners),
                "winner": tableaux.candidates.gather(self.winners),
                "rival": tableaux.candidates.gather(self.losers),
                "rival_also_wins": self.tied,
                "prefer_winner": tableaux.names_where(self.margins > 0),
                "prefer_rival": tableaux.names_where(self.margins < 0),
            },
            schema_overrides={"line": pl.Int64},
        )


def winner_loser_pairs(tableaux: TableauSet) -> Pairs:
    """One pair for each distinct set of margins, in an order that the file's does not affect."""
    won = tableaux.attested_winners
    leaders = tableaux.first(won)
    others = np.flatnonzero(tableaux.observed & (leaders != np.arange(len(won))))
    also = others[won[others]]
    winners, losers = np.append(leaders[others], also), np.append(others, leaders[also])
    margins = tableaux.violations[losers] - tableaux.violations[winners]
    pairs = Pairs(winners, losers, margins, won[losers])
    _, first = np.unique(dense_ranks(np.column_stack([margins, pairs.tied])), return_index=True)
    return pairs.take(first[margins[first].any(axis=1) | ~pairs.tied[first]])


def smallest_conflict(pairs: Pairs, satisfiable: Callable[[Pairs], bool]) -> Pairs:
    """Of pairs that no grammar satisfies, some that still conflict, but not without any one.

    The last pair of the shortest conflicting run is needed. The rest are sought before it.
    """
    needed: list[int] = []
    end = len(pairs)

    def conflicts(size: int) -> bool:
        return not satisfiable(pairs.take(np.array([*needed, *range(size)], dtype=np.int64)))

    while size := bisect_left(range(end), True, key=conflicts):
        end = size - 1
        needed.append(end)
    found = pairs.take(np.array(needed, dtype=np.int64))
    return found.take(np.argsort(found.losers, kind="stable"))
