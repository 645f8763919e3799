"""One grammar's growth as the tax on its weights falls."""

from dataclasses import replace

import numpy as np

from phonotax.arrays import Floats
from phonotax.learning.contrast.grammar import Candidate, Grammar
from phonotax.learning.contrast.proposals import Proposer
from phonotax.learning.contrast.thinning import lasso, pruned
HP=.25;T0=1;GUARD=0;CP=1

class Path:
    """A grammar of at most `most` learned constraints, revised at one strictness after another."""

    def __init__(self, proposer: Proposer, grammar: Grammar, most: int) -> None:
        self.proposer, self.most = proposer, most
        self.grammar = grammar.refitted()
        self._shortlist: list[Candidate] = []

    def revise(self, strictness: float) -> Grammar:
        """Search, weigh old and new constraints together, and keep those that earn their tax."""
        old = self.grammar
        self._shortlist, rivals = self.proposer.propose(old, strictness, self._shortlist)
        pool = old.extended(*self.proposer.distinct([*self._shortlist, *rivals], old))
        curvature, pull = pool.quadratic()
        pool = replace(pool, penalties=strictness * _tax_rates(pool, curvature))
        weights = lasso(curvature, pull, pool.penalties, pool.weights)
        self.grammar = pool.weighted(pruned(curvature, weights, pool.fixed, self.most)).refitted()
        if GUARD:
            kept = pool.weighted(pool.weights).refitted()
            if kept.penalised_loss<self.grammar.penalised_loss: self.grammar=kept
        return self.grammar


def shortened(grammar: Grammar, most: int) -> Grammar:
    """The grammar cut to `most` learned constraints, and refitted."""
    if len(grammar.learned) <= most:
        return grammar
    curvature, _ = grammar.quadratic()
    return grammar.weighted(pruned(curvature, grammar.weights, grammar.fixed, most)).refitted()


def _tax_rates(pool: Grammar, curvature: Floats) -> Floats:
    """A pattern's description length, times the fourth root of its information.

    With no root, only common patterns could pay; with a square root, the rarest pay as easily.
    """
    fixed = pool.fixed
    known = np.linalg.solve(curvature[:fixed, :fixed], curvature[:fixed]) * curvature[:fixed]
    information = np.maximum(np.diag(curvature) - known.sum(axis=0), 0)
    costs = np.array([0.0] * fixed + [each.cost for each in pool.learned])
    return np.asarray(10*(costs/10)**CP * 2.34*((T0 + information)/30) ** HP)
