"""One grammar's growth as the tax on its weights falls."""

from dataclasses import replace

from phonotax.learning.contrast.grammar import Candidate, Grammar
from phonotax.learning.contrast.proposals import Proposer
from phonotax.learning.contrast.tax import criteria, tax_rates
from phonotax.learning.contrast.thinning import lasso, pruned

# In a full grammar the tax is slight beside what a place is worth. So that patterns stay short,
# each nat of description must then earn this share of the worth of the best one left out.
RENT = 0.07
RIDGE = 7.0  # the prior's precision keeps step with the tax, as in an elastic net


class Path:
    """A grammar of at most `most` learned constraints, revised at one strictness after another."""

    def __init__(self, proposer: Proposer, grammar: Grammar, most: int) -> None:
        self.proposer, self.most = proposer, most
        self.grammar = grammar.refitted()
        self._shortlist: list[Candidate] = []
        self._revisions, self._rent = 0, 0.0

    def revise(self, strictness: float) -> Grammar:
        """Search, weigh old and new constraints together, and keep the best that pay their tax."""
        pool = replace(self._pool(strictness), ridge=max(RIDGE * strictness, 0.05))
        curvature, pull = pool.quadratic()
        rates = tax_rates(pool, curvature, self.proposer.surcharges(self.grammar))
        pool = replace(pool, taxes=strictness * rates)
        weights = lasso(curvature, pull, pool.taxes, pool.weights)
        weights, _ = pruned(curvature, weights, self._rent * pool.costs, _above(self.most))
        revised, margin = shortened(pool.weighted(weights).refitted(), self.most, self._rent)
        if margin and len(self.grammar.learned) == self.most:
            # Many swaps at once can outrun the quadratic model, so they must prove themselves.
            unchanged = pool.weighted(pool.weights).refitted()
            revised = min(revised, unchanged, key=lambda grammar: grammar.burden(self._rent))
        self.grammar, self._revisions, self._rent = revised, self._revisions + 1, RENT * margin
        return revised

    def _pool(self, strictness: float) -> Grammar:
        """The grammar with candidates added at weight zero. The two criteria take turns."""
        criterion = criteria(strictness, self._rent)[self._revisions % 2]
        fresh, rivals = self.proposer.propose(self.grammar, criterion, self._shortlist)
        self._shortlist = fresh[: min(20 + _above(self.most), 200)]
        candidates = [*self._shortlist, *rivals]
        return self.grammar.extended(*self.proposer.distinct(candidates, self.grammar))


def shortened(grammar: Grammar, most: int, rent: float = 0.0) -> tuple[Grammar, float]:
    """The grammar cut to `most` constraints, refitting on the way, and the last cut's worth."""
    margin = 0.0
    while (size := len(grammar.learned)) > most:
        fewer = most if size <= _above(most) else int(0.7 * size)
        weights, margin = pruned(
            grammar.quadratic()[0], grammar.weights, rent * grammar.costs, fewer
        )
        grammar = grammar.weighted(weights).refitted()
    return grammar, margin


def _above(size: int) -> int:
    """The largest grammar that can be cut to `size` without a refit on the way."""
    return int(1.43 * size) + 2
