"""Restating learned patterns in plainer terms that match nearly the same words."""

from dataclasses import replace

import numpy as np

from phonotax.learning.contrast import tuning
from phonotax.learning.contrast.grammar import Candidate, WorkingGrammar
from phonotax.learning.contrast.proposals import LENGTH, Proposer
from phonotax.learning.search.cells import Cells
from phonotax.learning.search.slots import ANY, OPEN

_VARIANTS = 3  # of stress, that one vowel may have


def plainer(grammar: WorkingGrammar, proposer: Proposer) -> WorkingGrammar:
    """The grammar with each class restated, so that what is really one ending reads as one."""
    weights = grammar.weights.copy()
    places: dict[Candidate, int] = {}
    for row, old in enumerate(grammar.learned, grammar.fixed):
        new = old if old.frame == LENGTH else _restated(old, proposer.cells[old.frame])
        if (first := places.setdefault(new, row)) != row:
            weights[first], weights[row] = weights[first] + weights[row], 0.0
    kept = grammar.fixed + np.flatnonzero(weights[grammar.fixed :])
    learned = tuple(new for new, row in places.items() if row in kept)
    grammar = grammar.weighted(weights)
    matches = np.vstack([grammar.matches[: grammar.fixed], proposer.matches(learned)])
    return replace(grammar, learned=learned, matches=matches).refitted()


def _restated(candidate: Candidate, cells: Cells) -> Candidate:
    classes, ones = np.array(candidate.classes), np.ones((1, cells.words), dtype=np.complex64)
    for place in np.flatnonzero(classes >= ANY).tolist():
        slot, emptied = cells.frame.slots[place], classes.copy()
        emptied[place] = OPEN
        by_symbol = cells.margins(ones, np.zeros(1, np.int64), emptied[None], place)[0, 0]
        now = slot.members[classes[place]]
        differing = (slot.members != now) @ by_symbol
        alike = differing <= tuning.RESTATED_SHARE * (now @ by_symbol)
        alike[:ANY] = False
        # A segment is plainest, even beside `[]` and `C`, and then what is shortest to state.
        costs = slot.costs + 2 * tuning.SLIGHT_COST * (slot.members.sum(axis=1) > _VARIANTS)
        classes[place] = np.lexsort((differing, costs, ~alike))[0]
    cost = float(cells.frame.costs(classes[None])[0])
    return candidate._replace(cost=cost, classes=tuple(classes.tolist()))
