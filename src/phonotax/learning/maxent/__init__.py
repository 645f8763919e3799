"""The Hayes-Wilson learner. All of it is dense matrix products, so nothing is compiled.

windows    constraints of up to three slots, and the trigram tables that they sum over
machines   finite-state counters for tiers and longer patterns, and their product
chain      the normaliser, expected counts and samples, by forward-backward
terms      a set of constraints, laid out as one table and one machine
catalogue  the alphabet, each tier's classes, and patterns as terms
weights    the best non-negative weights for given constraints
selection  what makes a constraint worth adding: gain, or the 2008 rule
pool       one search of a tier, and the several constraints that it yields
tiers      expected counts on tiers, and the scout that suggests new ones
sources    the tiers under search
growth     one round: search, drop, add, refit
learner    the whole run, and when it stops
"""
