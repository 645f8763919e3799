"""Mixed models with crossed random effects: linear, binary and ordinal, in one Laplace fit.

`families` has the likelihood of one trial, and `random_effects` the algebra of participants and
items. `laplace` integrates those out, `fitting` finds the maximum, and `inference` makes the tests.
Nothing here knows about words.
"""
