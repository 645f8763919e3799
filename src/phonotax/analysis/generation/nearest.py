"""The search for the nonce words nearest to given ones, among those of the same shape.

Candidates are drawn for each shape. Where too few are near enough, the nearest are changed a
segment at a time, and the nearest of those in turn.
"""

import itertools
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from phonotax.analysis.generation.conditions import shaped
from phonotax.analysis.generation.proposals import Proposals
from phonotax.analysis.generation.request import Request
from phonotax.analysis.generation.sampling import RejectionSampler, Shortfall
from phonotax.analysis.generation.spelling import SPARE
from phonotax.analysis.generation.stimuli import measured
from phonotax.analysis.orthography import ORTHOGRAPHIC
from phonotax.arrays import Bools, Floats, Ints, Progress
from phonotax.errors import quoted
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.pronouncing import stressless
from phonotax.phonology.symbols import prosody

# Candidates drawn for each match that is wanted.
_CANDIDATES = 20
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 200, 200_000
# In each round, so many of a given word's nearest candidates are each changed in so many ways.
_ROUNDS, _PARENTS, _CHANGES = 8, 20, 20
# Unless the user says otherwise, a match is within this many standard deviations.
_FAR = 1.0
_NORM_WORDS = 500
_ATTEMPTS = 2
# Where a shape has this many strings for each candidate, few of those are real words or repeats.
_ROOMY = 1_000
_UNTRIED = "?"
# What a match must have: its likeliest spelling; failing that, another; failing that, none.
_CHOOSY, _ANY_SPELLING, _NO_SPELLING = range(3)


def shapes(inventory: Inventory) -> list[str]:
    """What a segment adds to a word's shape: C, or V with its stress and tone."""
    marks = {None: "", 0: "", 1: "ˈ", 2: "ˌ"}
    return [
        f"{marks[prosody(symbol).stress]}V{prosody(symbol).tone}" if vowel else "C"
        for symbol, vowel in zip(inventory.segments, inventory.vowels, strict=True)
    ]


@dataclass
class MatchFinder:
    proposals: Proposals
    given: Lexicon
    names: list[str]
    measures: list[str]
    n: int
    rng: np.random.Generator
    progress: Progress | None
    # Why a given word, by its number, has too few matches.
    obstacles: dict[int, str] = field(default_factory=dict)

    @property
    def request(self) -> Request:
        return self.proposals.request

    def matches(self, within: float | None) -> tuple[Lexicon, Ints]:
        """Up to `n` for each given word, and how many. Their order changes no word's matches."""
        self._targets = self._values(self.given)
        self._pool = Lexicon.of(self.request.scorers.inventory, [])
        self._pool_values, self._seen = self._targets[:0], set[str]()
        # Each candidate's spelling, once it has been sought, and whether it is a match already.
        self._spellings, self._taken = np.zeros(0, dtype=object), np.zeros(0, dtype=bool)
        self._groups = self._by_shape()
        self._members = [np.zeros(0, dtype=np.int64) for _ in self._groups]
        self._group_of = {row: number for number, rows in enumerate(self._groups) for row in rows}
        self._found: dict[int, list[int]] = {row: [] for row in self._group_of}
        drawn = [self._drawn(number) for number in range(len(self._groups))]
        words = Lexicon.joined(self._pool.inventory, [words for words, _ in drawn])
        self._add(words, np.repeat(np.arange(len(drawn)), [len(words) for words, _ in drawn]))
        self._scale(within)
        # A shape that has run out of words has none to be found by changing others.
        rows = [row for row, group in self._group_of.items() if not drawn[group][1]]
        for _ in range(_ATTEMPTS):
            self._approach(rows)
            self._choose(_CHOOSY)
        if self.request.writer:
            self._spellings[self._spellings == ""] = _UNTRIED
            self._choose(_ANY_SPELLING)
            self._choose(_NO_SPELLING)
        for row in self._lacking():
            self.obstacles[row] = drawn[self._group_of[row]][1] or self._too_far(row, within)
        found = [self._found.get(row, []) for row in range(len(self.given))]
        places = np.array([place for each in found for place in each], dtype=np.int64)
        words = self._pool.take(places)
        if self.request.writer:
            words = words.spelled(pl.Series(self._spellings[places].tolist(), dtype=pl.String))
        return words, np.array(list(map(len, found)), dtype=np.int64)

    def _lacking(self) -> list[int]:
        return [row for row, found in self._found.items() if len(found) < self.n]

    def _values(self, words: Lexicon) -> Floats:
        frame = measured(words, self.request.scorers, self.measures)
        return frame.select(self.measures or "length").to_numpy().astype(np.float64)

    def _by_shape(self) -> list[list[int]]:
        groups: dict[str, list[int]] = {}
        for _, name, row in sorted(zip(self.given.forms, self.names, itertools.count())):
            missing = [
                m for m, x in zip(self.measures, self._targets[row], strict=False) if np.isnan(x)
            ]
            if not missing:
                groups.setdefault("".join(self._shape(row)), []).append(row)
            elif missing[0] in ORTHOGRAPHIC:
                self.obstacles[row] = f"{quoted(name)} has no spelling, so it has no {missing[0]}."
            else:
                self.obstacles[row] = (
                    f"The model rules out {quoted(name)}, so it has no {missing[0]}."
                )
        return list(groups.values())

    def _shape(self, row: int) -> list[str]:
        return list(self._given_shapes[self.given.word(row)])

    @cached_property
    def _given_shapes(self) -> NDArray[np.str_]:
        return np.array(shapes(self.given.inventory))

    @cached_property
    def _shapes(self) -> NDArray[np.str_]:
        return np.array(shapes(self.request.scorers.inventory))

    def _drawn(self, group: int) -> tuple[Lexicon, str]:
        """Candidates of one shape, and if there are too few, why."""
        if self.progress:
            self.progress("Drawing words of each shape", group, len(self._groups))
        row, least = self._groups[group][0], self.n * len(self._groups[group])
        shape, request = self._shape(row), self.request
        slots: Bools = np.array(shape)[:, None] == self._shapes
        name = f"have the shape of {quoted(self.names[row])} ({''.join(shape)})"
        conditions = (shaped(name, slots), *request.on_form, *request.on_scores)
        wanted = max(3 * least, min(_CANDIDATES * least, _MOST_CANDIDATES), _FEWEST_CANDIDATES)
        roomy = np.log(slots.sum(axis=1).clip(1)).sum() > np.log(_ROOMY * wanted)
        sampler = RejectionSampler(self.proposals, conditions, self.rng, slots=slots, repeats=roomy)
        try:
            return sampler.take(wanted, least), ""
        except Shortfall as short:
            return short.words or self._pool, short.why

    def _add(self, words: Lexicon, groups: Ints) -> None:
        """More candidates, each with its group. Only a word's first stress pattern is kept."""
        forms = stressless(words)
        new = (forms.is_first_distinct() & ~forms.is_in(self._seen)).to_numpy()
        self._seen.update(forms)
        if not new.any():
            return
        words, groups = words.take(new), groups[new]
        for number in np.unique(groups):
            places = len(self._pool) + np.flatnonzero(groups == number)
            self._members[number] = np.append(self._members[number], places)
        places = len(self._pool) + np.arange(len(words))
        self._pool = Lexicon.joined(words.inventory, [self._pool, words])
        self._spellings = np.append(self._spellings, np.full(len(words), _UNTRIED, dtype=object))
        self._taken = np.append(self._taken, np.zeros(len(words), dtype=bool))
        if set(self.measures) & set(ORTHOGRAPHIC):
            self._try(places, _CHOOSY)
            words = words.spelled(pl.Series(self._spellings[places].tolist(), dtype=pl.String))
        self._pool_values = np.vstack([self._pool_values, self._values(words)])

    def _scale(self, within: float | None) -> None:
        """The unit of each measure, and how far off a match may be in it."""
        self._spread = _deviations(self._pool_values)
        self._limits = (within or _FAR) * self._spread
        if not within and (real := self.request.scorers.main.words) is not None:
            sample = real.take(np.arange(0, len(real), len(real) // _NORM_WORDS + 1))
            self._limits = np.maximum(self._limits, _FAR * _deviations(self._values(sample)))
        self._limits[[name == "letters" for name in self.measures or ["length"]]] = 0

    def _nearest(self, row: int) -> tuple[Ints, Bools]:
        """The candidates of a word's shape, the nearest first, and which are near enough."""
        places = self._members[self._group_of[row]]
        offsets = np.nan_to_num(np.abs(self._pool_values[places] - self._targets[row]), nan=1e9)
        order = np.argsort(((offsets / self._spread) ** 2).sum(axis=1), kind="stable")
        return places[order], (offsets <= self._limits).all(axis=1)[order]

    def _free(self, row: int, standard: int) -> Ints:
        """The candidates that could still be a word's matches, the nearest first."""
        places, near = self._nearest(row)
        return places[near & self._are_free(places, standard)]

    def _are_free(self, places: Ints, standard: int) -> Bools:
        spelled = (self._spellings[places] != "") | (standard == _NO_SPELLING)
        return np.asarray(spelled & ~self._taken[places])

    def _approach(self, rows: list[int]) -> None:
        """Adds candidates until each word has enough that are near, or gets no nearer."""
        for done in range(_ROUNDS):
            wanted = {row: SPARE * (self.n - len(self._found[row])) for row in rows}
            rows = [r for r in rows if wanted[r] and len(self._free(r, _CHOOSY)) < wanted[r]]
            if not rows:
                return
            if self.progress:
                self.progress("Seeking nearer matches", done, _ROUNDS)
            before = len(self._pool)
            self._add(*self._changed(rows))
            rows = [row for row in rows if self._nearest(row)[0][: self._parents].max() >= before]

    @property
    def _parents(self) -> int:
        return max(_PARENTS, SPARE * self.n)

    def _choose(self, standard: int) -> None:
        """Gives each word its nearest free candidates. Only those that it comes to are tried."""
        queues, done = {row: self._free(row, standard) for row in self._lacking()}, 0
        while queues := {row: queue for row, queue in queues.items() if len(queue)}:
            lacking = {row: self.n - len(self._found[row]) for row in queues}
            tried = (queues[row][: _to_try(lacking[row], done)] for row in queues)
            self._try(np.unique(np.concatenate(list(tried))), standard)
            for row, queue in queues.items():
                queue = queue[self._are_free(queue, standard)]
                ready = np.logical_and.accumulate(self._spellings[queue] != _UNTRIED)
                chosen = queue[ready][: lacking[row]]
                self._found[row] += chosen.tolist()
                self._taken[chosen] = True
                queues[row] = queue[len(chosen) :] if len(self._found[row]) < self.n else queue[:0]
            done += 1

    def _try(self, places: Ints, standard: int) -> None:
        """Finds which of these candidates are real words after all, and spells the others."""
        places, writer = places[self._spellings[places] == _UNTRIED], self.request.writer
        if not len(places):
            return
        new = self.request.is_new(self._pool.take(places))
        self._taken[places[~new]], self._spellings[places] = True, None
        if writer and new.any():
            words = writer.spelled(self._pool.take(places[new]), choosy=standard == _CHOOSY)
            self._spellings[places[new]] = words.written.to_list()

    def _changed(self, rows: list[int]) -> tuple[Lexicon, Ints]:
        """New words that differ in one segment from the nearest, and are no worse formed."""
        nearest = [self._nearest(row)[0][: self._parents] for row in rows]
        groups = np.repeat(
            [self._group_of[row] for row in rows], [len(each) * _CHANGES for each in nearest]
        )
        parents = self._pool.take(np.concatenate(nearest))
        words = parents.take(np.repeat(np.arange(len(parents)), _CHANGES))
        places = words.offsets[:-1] + self.rng.integers(words.lengths)
        alike = (self._shapes[:, None] == self._shapes) & words.inventory.attested
        chances = self.rng.random((len(places), len(alike)), dtype=np.float32)
        words.segments[places] = (alike[words.segments[places]] * chances).argmax(axis=1)
        faults = self.request.scorers.main.faults
        allowed = np.repeat(faults.counts(parents, triples=True), _CHANGES)
        kept = np.flatnonzero(faults.counts(words, triples=True) <= allowed)
        for each in (*self.request.on_form, *self.request.on_scores):
            kept = kept[each.holds(words.take(kept))] if len(kept) else kept
        return words.take(kept), groups[kept]

    def _too_far(self, row: int, within: float | None) -> str:
        limit = within or _FAR
        ranges = (
            f"{name} is {value:.3g}" + f" ± {off:.2g}" * bool(off)
            for name, value, off in zip(
                self.measures, self._targets[row], self._limits, strict=False
            )
        )
        return (
            f"Hardly any words of its shape are within {limit:g} standard "
            f"deviation{'s' * (limit != 1)} of it, so that {' and '.join(ranges)}."
        )


def _to_try(lacking: int, rounds: int) -> int:
    """About half the words can be spelled. Each round has its own cost, so later ones try more."""
    return int(1.5 ** (rounds + 1) * lacking) + 3**rounds


def _deviations(values: Floats) -> Floats:
    """Each column's standard deviation, or 1 if it has none."""
    deviations = np.ma.masked_invalid(values).std(axis=0).filled(0) if len(values) else 0
    return np.resize(np.where(deviations > 0, deviations, 1.0), values.shape[1])
