"""The Hayes-Wilson learner. All of it is dense matrix products, so nothing is compiled.

constants   every tuned number, and its origin
projection  one tier, and the classes that may fill the slots of its constraints
weights     the best non-negative weights for given constraints
expected    the trigrams that a grammar expects on a tier
selection   what makes a constraint worth adding: gain, or the 2008 rule
shortlist   one search of a tier, and the several constraints that it yields
tiers       which tiers to search in a round, and finding new ones
growth      one round: search, drop, add, refit
learner     the whole run, and when it stops
"""
