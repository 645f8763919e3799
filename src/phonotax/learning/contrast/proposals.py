"""Candidates for a grammar: patterns that fit its errors, and variants of its own constraints."""

from collections.abc import Iterable, Sequence

import numpy as np

from phonotax.arrays import Bools, Floats, Ints
from phonotax.learning.contrast import tuning
from phonotax.learning.contrast.grammar import Candidate, Matches, WorkingGrammar
from phonotax.learning.contrast.penalty import position_costs
from phonotax.learning.contrast.shapes import BARRED, Edges, all_cells
from phonotax.learning.search.cells import WordSums
from phonotax.learning.search.climb import Statistic, Sums
from phonotax.learning.search.slots import OPEN
from phonotax.phonology.lexicon import Lexicon

LENGTH = 0  # stands for the frame of `syllables >= n`, whose one "class" is n
SEGMENTS = 1  # the frame that slides along the segments


class Proposer:
    """Searches one list of words, for any grammar over them."""

    def __init__(self, lexicon: Lexicon, populations: int, edges: Edges) -> None:
        self.cells = dict(enumerate(all_cells(lexicon, edges), LENGTH + 1))
        self.syllables = lexicon.syllable_counts
        # Of two populations, what favours one disfavours the other.
        self.populations = [1] if populations == 2 else list(range(populations))

    def text(self, candidate: Candidate) -> str:
        if candidate.frame == LENGTH:
            return f"syllables >= {candidate.classes[0]}"
        return self.cells[candidate.frame].frame.text(candidate.classes)

    def position_costs(self, grammar: WorkingGrammar) -> Floats:
        """Each frame's extra description length in this grammar. Counting syllables has none."""
        frames = [cells.frame for cells in self.cells.values()]
        anchors = [1 + ("#" in frame.before) + 2 * ("#" in frame.after) for frame in frames]
        return np.append(0.0, position_costs(grammar, np.array([LENGTH, *anchors]))[1:])

    def propose(
        self,
        grammar: WorkingGrammar,
        statistic: Statistic,
        penalty: float,
        earlier: Sequence[Candidate],
    ) -> tuple[list[Candidate], list[Candidate]]:
        """New patterns, the best first, and the best rival to each learned one.

        A pattern's value is its statistic, less `penalty` for each nat of its description.
        """
        sums, extra = self._sums(grammar), self.position_costs(grammar)
        about = [*self.populations, *(each.population for each in grammar.learned)]
        starts = [(about.index(each.population), each) for each in (*grammar.learned, *earlier)]
        starts += enumerate(grammar.learned, len(self.populations))
        fresh, rivals = {}, self._lengths()
        for frame, cells in self.cells.items():
            own = [(table, each.classes) for table, each in starts if each.frame == frame]
            peaks = cells.climb(sums, statistic, *self._seeds(frame, sums, statistic, own), penalty)
            costs = cells.frame.costs(peaks.patterns).tolist()
            found = zip(peaks.tables, peaks.patterns.tolist(), peaks.values, costs, strict=True)
            for table, classes, value, cost in found:
                candidate = Candidate(cost, frame, tuple(classes), about[table])
                if table < len(self.populations):
                    fresh[candidate] = value - penalty * extra[frame]
                else:
                    rivals.append(candidate)
        return sorted(fresh, key=lambda each: -fresh[each]), rivals

    def ngrams(self, grammar: WorkingGrammar, most: int) -> list[Candidate]:
        """The runs of up to three symbols that would get the largest weights."""
        cells, sums, found = self.cells[SEGMENTS], self._sums(grammar), {}
        for table, population in enumerate(self.populations):
            patterns = cells.seeds(sums[table], _ridge_weight, most)
            costs = cells.frame.costs(patterns)
            usable = ((patterns != OPEN).sum(axis=1) <= 3) & (costs < BARRED)
            totals = cells.counts(patterns[usable]) @ sums[table]
            values = _ridge_weight(totals.real, totals.imag)
            for classes, cost, value in zip(patterns[usable], costs[usable], values, strict=True):
                candidate = Candidate(float(cost), SEGMENTS, tuple(classes.tolist()), population)
                found[self.text(candidate), population] = (-value, candidate)
        return [candidate for _, candidate in sorted(found.values())[:most]]

    def distinct(
        self, candidates: Iterable[Candidate], grammar: WorkingGrammar
    ) -> tuple[list[Candidate], Matches]:
        """The shortest of each group that splits the training words alike, with its matches."""
        listed = sorted(set(candidates) - set(grammar.learned), key=lambda each: each[1:])
        matches, trained = self.matches(listed), grammar.counts.sum(axis=1) > 0
        seen = set(
            zip(grammar.populations.tolist(), _splits(grammar.matches, trained), strict=True)
        )
        keys = list(zip((c.population for c in listed), _splits(matches, trained), strict=True))
        extra, kept = self.position_costs(grammar), []
        for row in np.argsort([each.cost + extra[each.frame] for each in listed], kind="stable"):
            if keys[row] not in seen:
                seen.add(keys[row])
                kept.append(row)
        return [listed[row] for row in kept], matches[kept]

    def matches(self, candidates: Sequence[Candidate]) -> Matches:
        """How often each candidate matches in each word."""
        matches = np.empty((len(candidates), len(self.syllables)), dtype=np.uint8)
        frames = np.array([each.frame for each in candidates])
        for frame in np.unique(frames).tolist():
            rows = np.flatnonzero(frames == frame)
            patterns = np.array([candidates[row].classes for row in rows.tolist()])
            matches[rows] = (
                self.syllables >= patterns
                if frame == LENGTH
                else self.cells[frame].counts(patterns)
            )
        return matches

    def _lengths(self) -> list[Candidate]:
        lengths = range(2, min(int(self.syllables.max()), tuning.MOST_SYLLABLES) + 1)
        return [
            Candidate(tuning.SYLLABLE_COUNT_COST, LENGTH, (n,), p)
            for n in lengths
            for p in self.populations
        ]

    def _seeds(
        self,
        frame: int,
        sums: WordSums,
        statistic: Statistic,
        own: list[tuple[int, tuple[int, ...]]],
    ) -> tuple[Ints, Ints]:
        for table in range(len(self.populations)):
            ngrams = self.cells[frame].seeds(sums[table], statistic, tuning.SEEDS)
            own = own + [(table, classes) for classes in ngrams.tolist()]
        return np.array([classes for _, classes in own]), np.array([table for table, _ in own])

    def _sums(self, grammar: WorkingGrammar) -> WordSums:
        """Residuals and variances by population, then without each learned constraint in turn."""
        about = [*self.populations, *grammar.populations[grammar.fixed :]]
        expected = np.exp(grammar.log_probabilities.T).astype(np.float32).clip(1e-12, 1 - 1e-7)
        counts = grammar.counts.T.astype(np.float32)
        sizes, sums = counts.sum(axis=0), np.empty((len(about), counts.shape[1]), np.complex64)
        for table, population in enumerate(about):
            share = expected[population]
            if (row := table - len(about)) >= -len(grammar.learned):
                rest = share * np.exp(
                    (-np.float32(grammar.weights[row]) * grammar.matches[row]).clip(-30, 30)
                )
                share = rest / (rest + (1 - share))
            sums[table].real = counts[population] - sizes * share
            sums[table].imag = sizes * share * (1 - share)
        return sums


def _ridge_weight(residual: Sums, variance: Sums) -> Sums:
    return np.asarray(np.abs(residual) / (variance + 1 / tuning.NGRAM_VARIANCE))


def _splits(matches: Matches, words: Bools) -> list[bytes]:
    """A key for each row, which it shares with its opposite: `[+voice] #`, `[-voice] #`."""
    counts = matches * words
    flipped = (counts.max(axis=1) == 1) & (counts[:, words.argmax()] == 1)
    counts[flipped] ^= words
    return [row.tobytes() for row in counts]
