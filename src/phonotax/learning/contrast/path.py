"""One grammar's growth as the tax on its weights falls."""

from dataclasses import replace

from phonotax.learning.contrast.grammar import Candidate, Grammar
from phonotax.learning.contrast.proposals import Proposer
from phonotax.learning.contrast.tax import criteria, tax_rates
from phonotax.learning.contrast.thinning import lasso, pruned

# In a full grammar the tax is slight beside what a place is worth. So that patterns stay short,
# each nat of description must then earn this share of the worth of the best one left out.
RENT = 0.07
RIDGE = 4.0  # the prior's precision keeps step with the tax, as in an elastic net


class Path:
    """A grammar of at most `most` learned constraints, revised at one strictness after another."""

    def __init__(self, proposer: Proposer, grammar: Grammar, most: int) -> None:
        self.proposer, self.most = proposer, most
        self.grammar = grammar.refitted()
        self._shortlist: list[Candidate] = []
        self._revisions, self._rent = 0, 0.0

    def revise(self, strictness: float) -> Grammar:
        """Search, weigh old and new constraints together, and keep the best that pay their tax."""
        old, criterion = self.grammar, criteria(strictness, self._rent)[self._revisions % 2]
        self._shortlist, rivals = self.proposer.propose(old, criterion, self._shortlist)
        pool = old.extended(*self.proposer.distinct([*self._shortlist, *rivals], old))
        pool = replace(pool, ridge=max(RIDGE * strictness, 0.05))
        curvature, pull = pool.quadratic()
        taxes = strictness * tax_rates(pool, curvature, self.proposer.surcharges(old))
        weights = lasso(curvature, pull, taxes, pool.weights)
        weights, margin = pruned(curvature, weights, self._rent * pool.costs, self.most)
        self.grammar = replace(pool, taxes=taxes).weighted(weights).refitted()
        self._revisions, self._rent = self._revisions + 1, RENT * margin
        return self.grammar


def shortened(grammar: Grammar, most: int) -> Grammar:
    """The grammar cut to `most` learned constraints, and refitted."""
    if len(grammar.learned) <= most:
        return grammar
    weights, _ = pruned(grammar.quadratic()[0], grammar.weights, 0 * grammar.costs, most)
    return grammar.weighted(weights).refitted()
