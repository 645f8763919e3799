"""One grammar's growth as the L1 penalty on its weights weakens."""

from dataclasses import replace

import numpy as np

from phonotax.arrays import Floats
from phonotax.learning.contrast import tuning
from phonotax.learning.contrast.grammar import Candidate, WorkingGrammar
from phonotax.learning.contrast.penalty import entry_threshold, l1_rates, lasso, score_gain
from phonotax.learning.contrast.proposals import Proposer
from phonotax.learning.pruning import pruned


class PenaltyPath:
    """A grammar of at most `most` learned constraints, revised at one strength after another."""

    def __init__(self, proposer: Proposer, grammar: WorkingGrammar, most: int) -> None:
        self.proposer, self.most = proposer, most
        self.grammar = grammar.refitted()
        self._shortlist: list[Candidate] = []
        self._revisions, self._length_penalty = 0, 0.0

    def revise(self, strength: float) -> WorkingGrammar:
        """Search, weigh old and new constraints together, and keep the best that have a weight."""
        ridge, length_penalty = (
            max(tuning.RIDGE * strength, tuning.LEAST_RIDGE),
            self._length_penalty,
        )
        pool = replace(self._pool(strength), ridge=ridge)
        curvature, pull = pool.quadratic()
        rates = l1_rates(pool, curvature, self.proposer.position_costs(self.grammar))
        pool = replace(pool, l1=strength * rates)
        weights = lasso(curvature, pull, pool.l1, pool.weights)
        revised, _ = _cut(pool, curvature, weights, _above(self.most), length_penalty)
        revised, lost = shortened(revised, self.most, length_penalty)
        if lost and len(self.grammar.learned) == self.most:
            # Many swaps at once can outrun the quadratic model, so the true loss checks them.
            unchanged = pool.weighted(pool.weights).refitted()
            revised = min(revised, unchanged, key=lambda each: each.penalised_loss(length_penalty))
        self.grammar, self._revisions = revised, self._revisions + 1
        self._length_penalty = tuning.LENGTH_PENALTY_SHARES[self.most <= tuning.SHORT] * lost
        return revised

    def _pool(self, strength: float) -> WorkingGrammar:
        """The grammar with candidates added at weight zero.

        Two searches take turns: for patterns that would get a weight, and for sharper ones.
        """
        searches = (entry_threshold, strength), (score_gain, strength**2 + self._length_penalty)
        statistic, penalty = searches[self._revisions % 2]
        fresh, rivals = self.proposer.propose(self.grammar, statistic, penalty, self._shortlist)
        size = min(tuning.SHORTLIST_EXTRA + _above(self.most), tuning.LONGEST_SHORTLIST)
        self._shortlist = fresh[:size]
        candidates = [*self._shortlist, *rivals]
        return self.grammar.extended(*self.proposer.distinct(candidates, self.grammar))


def shortened(
    grammar: WorkingGrammar, most: int, length_penalty: float = 0.0
) -> tuple[WorkingGrammar, float]:
    """The grammar cut in stages to `most` constraints, and the nats lost with the last to go."""
    lost = 0.0
    while (size := len(grammar.learned)) > most:
        fewer = most if size <= _above(most) else int(tuning.STAGE_SHARE * size)
        grammar, lost = _cut(
            grammar, grammar.quadratic()[0], grammar.weights, fewer, length_penalty
        )
    return grammar, lost


def _cut(
    grammar: WorkingGrammar, curvature: Floats, weights: Floats, most: int, length_penalty: float
) -> tuple[WorkingGrammar, float]:
    learned = np.arange(len(weights)) >= grammar.fixed
    penalties = np.r_[np.zeros(grammar.fixed), length_penalty * grammar.costs]
    _, weights, lost = pruned(curvature, weights, learned, most=most, penalties=penalties)
    return grammar.weighted(weights).refitted(), lost


def _above(size: int) -> int:
    """The largest grammar that can be cut to `size` without a refit on the way."""
    return int(tuning.LAST_STAGE * size) + 2
