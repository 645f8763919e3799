"""Learning the constraints of a comparative grammar.

words       the words to search: merged, and sampled if there are many
shapes      the frames that patterns are sought in: windows, edges, tiers and gaps
proposals   the search for patterns that fit a grammar's errors
grammar     a grammar under construction
penalty     the L1 penalty on its weights
path        revising it as that penalty weakens
validation  choosing the penalty's strength, and the size, on held-out words
plainness   restating the patterns that were found
tuning      every tuned constant
learner     the way in, and the result
"""

from phonotax.learning.contrast.learner import LearnedConstraint, learn_constraints
from phonotax.learning.contrast.shapes import Edges

__all__ = ["Edges", "LearnedConstraint", "learn_constraints"]
