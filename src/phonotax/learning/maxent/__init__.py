"""The Hayes-Wilson learner, in two layers. All of it is matrix products, so nothing is compiled.

constants    every tuned number, and its origin
plan         what is asked for, and what comes back
learner      the whole run

projection   one tier, and the classes that may fill the slots of its constraints
tiers_tried  the tiers that are tried when none is given
shapes       families of constraints that can be rated all at once
states       whether one more constraint on a tier keeps the sums cheap
prior        what each kind of weight may be
weights      the best weights for given constraints

chance       expected counts from shorter patterns
gaps         observed against expected on each tier, where no ban applies yet
candidates   what each possible ban is worth
merging      one ban in place of several
bans         the first layer
stability    how often a ban recurs in resampled lexicons

expected     the trigrams that a grammar expects on a tier
selection    what makes a tendency worth adding: gain, or the 2008 rule
shortlist    one search of a tier, and the several constraints that it yields
tiers        which tiers to search, and in which round
growth       one round: search, drop, add, refit
tendencies   the second layer, and when it stops
"""
