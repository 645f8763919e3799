"""Learning the constraints of a comparative grammar.

shapes      the frames that patterns are sought in: windows, edges, tiers and gaps
proposals   the search for patterns that fit a grammar's errors
grammar     a grammar under construction
path        revising it as the `tax` on weights falls; `thinning` picks the weights
trial       choosing the strictness of the tax, and the size, on held-out words
learner     the way in, and the result
"""

from phonotax.learning.contrast.learner import Learned, LearnedConstraint, learn_constraints

__all__ = ["Learned", "LearnedConstraint", "learn_constraints"]
