"""Tableaux under strict ranking, harmonic grammar and maxent.

`analysing` has the verb, and `results` what it returns. `evaluation` finds the winners of a
grammar. `demotion`, `programming` and `maxent` learn one, the first two from the winner-loser
`pairs`, and `entailment` finds the rankings that those require. `resampling` cross-validates,
`markedness` counts violations from patterns, and `cumulativity` shows where violations add up.
"""

from phonotax.analysis.tableaux.analysing import tableau
from phonotax.analysis.tableaux.results import SideBySide, TableauAnalysis, compare_fits

__all__ = ["SideBySide", "TableauAnalysis", "compare_fits", "tableau"]
