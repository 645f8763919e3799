"""What winner-loser pairs entail: the dominations that hold in every ranking that they allow."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from phonotax.analysis.tableaux.demotion import demote
from phonotax.analysis.tableaux.pairs import Pairs, smallest_conflict
from phonotax.arrays import Bools, Ints
from phonotax.phonology.tableaux import TableauSet, dense_ranks

_EVIDENCE = ("line", "input", "winner", "rival")


@dataclass(frozen=True, eq=False)
class Entailments:
    """Of pairs that some ranking satisfies."""

    tableaux: TableauSet
    given: Pairs

    @cached_property
    def pairs(self) -> Pairs:
        """One of each kind that demands anything. Those that leave the least choice come first."""
        pairs = self.given.take(np.flatnonzero((self.given.margins < 0).any(axis=1)))
        pairs = pairs.take(np.lexsort((pairs.losers, (pairs.margins > 0).sum(axis=1))))
        _, first = np.unique(dense_ranks(np.sign(pairs.margins).astype(np.int8)), return_index=True)
        return pairs.take(np.sort(first))

    @cached_property
    def dominates(self) -> Bools:
        """[higher, lower]. A constraint must dominate all that cannot be ranked without it."""
        size = len(self.tableaux.constraints)
        return np.array([_held_below(self.pairs, higher) for higher in range(size)])

    @cached_property
    def immediate(self) -> Bools:
        """The lines of the Hasse diagram: dominations with no constraint between."""
        return self.dominates & ~_composed(self.dominates, self.dominates)

    def arguments(self) -> pl.DataFrame:
        """Every domination, with the pair or pairs that prove it, or a constraint between."""
        names, dominates = pl.Series(self.tableaux.constraints), self.dominates
        higher, lower = np.nonzero(dominates)
        from_top = np.lexsort((dominates.sum(axis=0)[lower], higher, dominates.sum(axis=0)[higher]))
        higher, lower = higher[from_top], lower[from_top]
        single, immediate = self._single_pairs()[higher, lower], self.immediate[higher, lower]
        proofs = self.pairs.take(single[single >= 0]).table(self.tableaux).select(_EVIDENCE)
        together: list[str | None] = [None] * len(single)
        through = together.copy()
        for row in np.flatnonzero(single < 0):
            if immediate[row]:
                together[row] = self._joint_proof(higher[row], lower[row])
            else:
                between = self.immediate[higher[row]] & dominates[:, lower[row]]
                through[row] = self.tableaux.constraints[between.argmax()]
        numbers = pl.Series(np.where(single >= 0, np.cumsum(single >= 0) - 1, -1)).replace(-1, None)
        return pl.DataFrame(
            {"higher": names.gather(higher), "lower": names.gather(lower)}
        ).with_columns(
            *(column.gather(numbers) for column in proofs),
            pairs_together=pl.Series(together, dtype=pl.String),
            through=pl.Series(through, dtype=pl.String),
            immediate=immediate,
        )

    def disjunctions(self) -> pl.DataFrame:
        """What else the pairs demand: that at least one of several constraints dominate another."""
        for_winner = self.pairs.margins > 0
        unmet = (self.pairs.margins < 0) & ~_composed(for_winner, self.dominates)
        found = []
        for lower, below in enumerate(self.dominates):
            rows = np.flatnonzero(unmet[:, lower])
            choices = for_winner[rows] & ~below
            while len(rows):
                fewest = choices.sum(axis=1).argmin()
                found.append((rows[fewest], lower))
                unimplied = ~choices[:, choices[fewest]].all(axis=1)
                rows, choices = rows[unimplied], choices[unimplied]
        rows, lowers = np.array(found, dtype=np.int64).reshape(-1, 2).T
        ranked = {
            "one_of": self.tableaux.names_where(for_winner[rows] & ~self.dominates[lowers]),
            "lower": pl.Series(self.tableaux.constraints).gather(lowers),
        }
        return pl.DataFrame(ranked).hstack(self.pairs.take(rows).table(self.tableaux)[_EVIDENCE])

    def _single_pairs(self) -> Ints:
        """[higher, lower]: the first pair in which only `higher` prefers the winner, or -1."""
        margins = self.pairs.margins
        single = np.full(self.dominates.shape, -1)
        for row in np.flatnonzero((margins > 0).sum(axis=1) == 1)[::-1]:
            single[margins[row].argmax(), margins[row] < 0] = row
        return single

    def _joint_proof(self, higher: int, lower: int) -> str:
        """Pairs that prove a domination together, and not without any one of them."""
        unexplained = self.pairs.take(demote(self.pairs, withheld=higher)[1])
        needed = smallest_conflict(unexplained, lambda some: not _held_below(some, higher)[lower])
        unit = self.tableaux.rows.unit
        return "; ".join(
            f"{winner} over {rival} ({unit} {line})"
            for line, _, winner, rival in needed.table(self.tableaux)[_EVIDENCE].rows()
        )


def _held_below(pairs: Pairs, higher: int) -> Bools:
    below = np.ones(pairs.margins.shape[1], dtype=bool)
    below[[higher, *(n for stratum in demote(pairs, withheld=higher)[0] for n in stratum)]] = False
    return below


def _composed(first: Bools, second: Bools) -> Bools:
    """The Boolean matrix product, by way of floats, which are far faster."""
    return first.astype(np.float32) @ second.astype(np.float32) > 0
