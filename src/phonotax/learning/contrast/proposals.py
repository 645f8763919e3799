"""Candidates for a grammar: patterns that fit its errors, and variants of its own constraints."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from phonotax.arrays import Ints
from phonotax.learning.contrast.grammar import LEARNED_PRECISION, Candidate, Grammar, Matches
from phonotax.learning.contrast.shapes import all_cells
from phonotax.learning.search.cells import WordSums
from phonotax.learning.search.climb import Sums
from phonotax.phonology.lexicon import Lexicon

SEEDS = 6  # of each shape of n-gram, in each frame, for each population
SHORTLIST = 150
LENGTH = -1  # stands for the frame of `syllables >= n`, whose one "class" is n
LENGTH_COST = 3.0
SC=1
STAT=1
PRES=0


def score_gain(residual: Sums, variance: Sums) -> Sums:
    """The log-likelihood that one Newton step on a new weight would gain: half the score test."""
    if STAT: return np.abs(residual)/np.sqrt(np.sqrt(variance+1))
    return residual * residual / (2 * (variance + np.float32(LEARNED_PRECISION)))


class Proposer:
    """Searches one list of words, for any grammar over them."""

    def __init__(self, lexicon: Lexicon, populations: int) -> None:
        self.cells = all_cells(lexicon)
        self.syllables = lexicon.syllable_counts
        # Of two populations, what favours one disfavours the other.
        self.populations = [1] if populations == 2 else list(range(populations))
        self.presence=PRES

    def text(self, candidate: Candidate) -> str:
        if candidate.frame == LENGTH:
            return f"syllables >= {candidate.classes[0]}"
        return self.cells[candidate.frame].frame.text(candidate.classes)

    def propose(
        self, grammar: Grammar, charge: float, earlier: Sequence[Candidate]
    ) -> tuple[list[Candidate], list[Candidate]]:
        """The best new patterns, and the best rival to each learned one."""
        sums, fresh, rivals = self._sums(grammar), {}, []
        about = [*self.populations, *(each.population for each in grammar.learned)]
        starts = [(about.index(each.population), each) for each in (*grammar.learned, *earlier)]
        starts += enumerate(grammar.learned, len(self.populations))
        for number, cells in enumerate(self.cells):
            own = [(table, each.classes) for table, each in starts if each.frame == number]
            peaks = cells.climb(sums, score_gain, *self._seeds(number, sums, own), SC*charge**(1 if STAT else 2))
            costs = cells.frame.costs(peaks.patterns).tolist()
            found = zip(peaks.tables, peaks.patterns.tolist(), peaks.values, costs, strict=True)
            for table, classes, value, cost in found:
                candidate = Candidate(cost, number, tuple(classes), about[table])
                if table < len(self.populations):
                    fresh[candidate] = value
                else:
                    rivals.append(candidate)
        return sorted(fresh, key=lambda each: -fresh[each])[:SHORTLIST], rivals + self._lengths()

    def distinct(
        self, candidates: Iterable[Candidate], grammar: Grammar
    ) -> tuple[list[Candidate], Matches]:
        """The cheapest of each group that matches the same training words, with its matches."""
        listed = sorted(set(candidates) - set(grammar.learned), key=lambda each: each[1:])
        groups = groupby(listed, key=lambda each: each.frame)
        matches = np.vstack([self._matches(f, np.array([c.classes for c in g])) for f, g in groups])
        trained = grammar.counts.any(axis=1)

        def extensions(rows: Matches, populations: Iterable[int]) -> list[tuple[int, bytes]]:
            small = rows.astype(np.uint8) * trained
            return [(int(p), row.tobytes()) for p, row in zip(populations, small, strict=True)]

        seen, kept = set(extensions(grammar.matches, grammar.populations)), []
        keys = extensions(matches, (each.population for each in listed))
        for row in sorted(range(len(listed)), key=listed.__getitem__):
            if keys[row] not in seen:
                seen.add(keys[row])
                kept.append(row)
        return [listed[row] for row in kept], matches[kept]

    def _matches(self, frame: int, patterns: Ints) -> Matches:
        if frame == LENGTH:
            return (self.syllables >= patterns).astype(np.float32)
        m = self.cells[frame].counts(patterns)
        return np.minimum(m,1) if self.presence else m

    def _lengths(self) -> list[Candidate]:
        lengths = range(2, max(min(int(self.syllables.max()), 8), 2) + 1)
        return [Candidate(LENGTH_COST, LENGTH, (n,), p) for n in lengths for p in self.populations]

    def _seeds(
        self, frame: int, sums: WordSums, own: list[tuple[int, tuple[int, ...]]]
    ) -> tuple[Ints, Ints]:
        for table in range(len(self.populations)):
            ngrams = self.cells[frame].seeds(sums[table], score_gain, SEEDS)
            own = own + [(table, classes) for classes in ngrams.tolist()]
        return np.array([classes for _, classes in own]), np.array([table for table, _ in own])

    def _sums(self, grammar: Grammar) -> WordSums:
        """Residuals and variances for each population, then as if each learned constraint were gone."""
        about = [*self.populations, *grammar.populations[grammar.fixed :]]
        expected = np.exp(grammar.log_probabilities.T).astype(np.float32).clip(1e-12, 1 - 1e-7)
        counts = grammar.counts.T.astype(np.float32)
        sizes, sums = counts.sum(axis=0), np.empty((len(about), counts.shape[1]), np.complex64)
        for table, population in enumerate(about):
            share = expected[population]
            if (row := table - len(about)) >= -len(grammar.learned):
                rest = share * np.exp((-float(grammar.weights[row]) * grammar.matches[row]).clip(-30, 30))
                share = rest / (rest + (1 - share))
            sums[table].real = counts[population] - sizes * share
            sums[table].imag = sizes * share * (1 - share)
        return sums
