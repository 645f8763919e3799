"""Learning the constraints of a comparative grammar.

shapes      the frames that patterns are sought in: windows, edges, tiers and gaps
proposals   the search for patterns that fit a grammar's errors
grammar     a grammar under construction
penalty     the L1 penalty on its weights
path        revising it as that penalty weakens
validation  choosing the penalty's strength, and the size, on held-out words
tuning      every tuned constant
learner     the way in, and the result
"""

from phonotax.learning.contrast.learner import Learned, LearnedConstraint, learn_constraints

__all__ = ["Learned", "LearnedConstraint", "learn_constraints"]
