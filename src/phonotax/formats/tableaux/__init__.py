"""Tableaux as OTSoft, maxent.ot and spreadsheets keep them.

`layout` finds which rows and columns are which, and `candidates` reads them. `stated` reads what
a user says of the constraints: weights, priors and rankings.
"""
