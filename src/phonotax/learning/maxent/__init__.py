"""The Hayes-Wilson learner, on arrays.

windows    constraints of up to three slots, and the trigram tables that they sum over
machines   finite-state counters for tiers and longer patterns, and their product
chain      the normaliser, expected counts and samples, by forward-backward
weights    the best non-negative weights for given constraints
selection  gain and the 2008 rule; picking several constraints from one search
tiers      which tiers are worth searching
growth     the loop that adds constraints, and when it stops

All of it is dense matrix products, so BLAS is the kernel and nothing is compiled.
"""
