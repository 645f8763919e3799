"""Undoing one violation by changing one segment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phonotax.analysis.generation.distribution import WordDistribution
from phonotax.analysis.generation.nearest import shapes
from phonotax.analysis.generation.proposals import Proposals
from phonotax.arrays import Bools, Floats, Ints
from phonotax.models.base import Model
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

_DELETED = -1
# In units of harmony: an unseen pair of segments costs less than a change of shape, and that less
# than a change of length. Each other constraint that is disturbed costs about half such a pair.
_RESHAPING, _DELETING, _DISTURBING = 20.0, 25.0, 8.0
# An item whose word has a fault of its own is thrown away, so any other change is better.
_FAULT = 100.0
_SHORTLIST = 12
_ENTAILED = 0.9


class Repairs(NamedTuple):
    """For each word, the position to change, or -1 for none, and the segment to put there."""

    place: Ints
    segment: Ints

    def of(self, rows: Ints, applied: Bools | bool = True) -> "Repairs":
        return Repairs(np.where(applied, self.place[rows], -1), self.segment[rows])


def repaired(words: Lexicon, repairs: Sequence[Repairs]) -> Lexicon:
    segments = words.segments.copy()
    for place, segment in repairs:
        segments[(words.offsets[:-1] + place)[place >= 0]] = segment[place >= 0]
    kept = segments != _DELETED
    lengths = np.bincount(words.owners[kept], minlength=len(words))
    return Lexicon.of_lengths(words.inventory, segments[kept], lengths)


@dataclass
class Repairer:
    proposals: Proposals
    patterns: list[Pattern]
    others: list[Pattern]
    rng: np.random.Generator

    def best(self, words: Lexicon, number: int) -> Repairs:
        """For each word, a change that undoes constraint `number` and leaves the other violated.

        Changes are drawn in proportion to how good a word they make.
        """
        rows, changes = self._changes(words, number)
        results = repaired(words.take(rows), [changes])
        costs = self._costs(words, rows, changes, results) - self.rng.gumbel(size=len(rows))
        costs += _FAULT * self.proposals.request.scorers.main.faults.counts(results)
        shortlist = _cheapest(rows, costs, _SHORTLIST)
        results = results.take(shortlist)
        before = self._other_violations(words)[rows[shortlist]]
        costs = costs[shortlist] + _DISTURBING * (self._other_violations(results) != before).sum(1)
        new = np.flatnonzero(self.proposals.request.is_new(results))
        chosen = shortlist[new[_cheapest(rows[shortlist][new], costs[new], 1)]]
        best = Repairs(np.full(len(words), -1), np.zeros(len(words), dtype=np.int64))
        best.place[rows[chosen]], best.segment[rows[chosen]] = changes.of(chosen)
        return best

    def side_effects(self, words: Lexicon) -> tuple[Ints, Ints]:
        """For each item, how many other constraints its words differ in, and how many sizes."""
        size = 2 ** len(self.patterns)
        others = self._other_violations(words).reshape(len(words) // size, size, len(self.others))
        sizes = np.column_stack([words.lengths, words.syllable_counts]).reshape(-1, size, 2)
        first, second = ((np.ptp(each, axis=1) > 0).sum(axis=1) for each in (others, sizes))
        return first, second

    def _changes(self, words: Lexicon, number: int) -> tuple[Ints, Repairs]:
        """Every change that does it and keeps to the conditions on form, with the word it is of."""
        proposal = self.proposals.first
        usable = (
            proposal.alphabet.included
            if isinstance(proposal, WordDistribution)
            else words.inventory.attested
        )
        choices = np.append(np.flatnonzero(usable), _DELETED)
        rows = np.repeat(words.owners, len(choices))
        places = np.repeat(np.arange(len(words.segments)), len(choices)) - words.offsets[rows]
        changes = Repairs(places, np.tile(choices, len(words.segments)))
        results = repaired(words.take(rows), [changes])
        kept = np.flatnonzero((self.patterns[number].counts(results) == 0) & (results.lengths > 0))
        results, request = results.take(kept), self.proposals.request
        fine = [p.counts(results) == 1 for k, p in enumerate(self.patterns) if k != number]
        fine += [
            each.holds(results)
            for each in (*request.on_form, *request.scorers.main.default_conditions)
        ]
        fine.append(self.patterns[number].counts(words)[rows[kept]] == 1)
        kept = kept[np.all(fine, axis=0)]
        return rows[kept], changes.of(kept)

    def _costs(self, words: Lexicon, rows: Ints, changes: Repairs, results: Lexicon) -> Floats:
        kinds = np.array(shapes(words.inventory))
        reshaped = (
            kinds[words.segments[words.offsets[rows] + changes.place]] != kinds[changes.segment]
        )
        costs = np.where(changes.segment == _DELETED, _DELETING, _RESHAPING * reshaped)
        if isinstance(proposal := self.proposals.first, WordDistribution):
            return costs + proposal.trigram_harmony(results)
        return np.asarray(costs - proposal.model.log_probability(results))

    def _other_violations(self, words: Lexicon) -> Ints:
        counts = [pattern.counts(words) for pattern in self.others]
        return np.array(counts, dtype=np.int64).reshape(len(counts), len(words)).T


def independent(model: Model, violators: Lexicon) -> list[Pattern]:
    """The grammar's constraints that an item's words should violate alike.

    One that nearly all `violators` break is the chosen violation under another description.
    """
    weighted = (c.pattern for c in model._weighted_constraints() if c.pattern and c.weight)
    return [each for each in weighted if (each.counts(violators) > 0).mean() < _ENTAILED]


def _cheapest(rows: Ints, costs: Floats, most: int) -> Ints:
    """The places of the `most` lowest costs of each row."""
    order = np.lexsort((costs, rows))
    return order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < most]
