"""The search for the nonce words nearest to given ones, among those of the same shape.

Candidates are drawn for each shape. Where too few are near enough, the nearest are changed a
segment at a time, and the nearest of those in turn.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from phonotax.analysis.generation.candidates import Candidates, Spelling
from phonotax.analysis.generation.conditions import shaped
from phonotax.analysis.generation.proposals import Proposals
from phonotax.analysis.generation.request import Request
from phonotax.analysis.generation.sampling import RejectionSampler, Shortfall
from phonotax.analysis.generation.spelling import SPARE
from phonotax.analysis.orthography import ORTHOGRAPHIC
from phonotax.arrays import Bools, Floats, Ints, Progress
from phonotax.errors import quoted
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.symbols import prosody

# Candidates drawn for each match that is wanted.
_CANDIDATES = 16
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 160, 200_000
# In each round, so many of a given word's nearest candidates are each changed in so many ways.
_ROUNDS, _PARENTS, _CHANGES = 8, 20, 20
# Unless the user says otherwise, a match is within this many standard deviations.
_FAR = 1.0
# A candidate with an overused ending counts as this much off in a further measure.
_OVERUSED = 0.5
_NORM_WORDS = 500
_ATTEMPTS = 2
# Where a shape has this many strings for each candidate, few of those are real words or repeats.
_ROOMY = 200


def shapes(inventory: Inventory) -> list[str]:
    """What a segment adds to a word's shape: C, or V with its stress and tone."""
    marks = {None: "", 0: "", 1: "ˈ", 2: "ˌ"}
    return [
        f"{marks[prosody(symbol).stress]}V{prosody(symbol).tone}" if vowel else "C"
        for symbol, vowel in zip(inventory.segments, inventory.vowels, strict=True)
    ]


class MatchFinder:
    def __init__(
        self,
        request: Request,
        given: Lexicon,
        names: list[str],
        measures: list[str],
        n: int,
        rng: np.random.Generator,
        progress: Progress | None,
    ) -> None:
        self._request, self._proposals, self._given, self._n = request, Proposals(request), given, n
        self._names, self._measures = names, measures or ["length"]
        self._rng, self._progress = rng, progress or (lambda *_: None)
        self._kinds = np.array(shapes(request.scorers.inventory))
        self._given_kinds = np.array(shapes(given.inventory))
        self._pool = Candidates(request, self._measures)
        self._targets = self._pool.measure(given)
        # Why a given word, by its number, has too few matches.
        self.obstacles = dict(self._unmeasured())
        # In an order of their own, so that the user's order changes no word's matches.
        rows = (row for *_, row in sorted(zip(given.forms, names, itertools.count())))
        self._found: dict[int, list[int]] = {row: [] for row in rows if row not in self.obstacles}
        self._shapes = {row: "".join(self._given_kinds[given.word(row)]) for row in self._found}
        self._tries = itertools.count()
        self._exhausted = self._draw()
        self._spread = self._limits = _deviations(self._pool.values)

    def matches(self, within: float | None) -> tuple[Lexicon, Ints]:
        """Up to `n` for each given word, and how many each has."""
        self._limits = self._limits_for(within)
        for _ in range(_ATTEMPTS):
            self._approach([r for r in self._found if self._shapes[r] not in self._exhausted])
            self._choose(Spelling.LIKELIEST)
        if self._request.writer:
            self._pool.try_again()
            self._choose(Spelling.ANY)
            self._choose(Spelling.NONE)
        for row in filter(self._lacking, self._found):
            why = self._exhausted.get(self._shapes[row])
            self.obstacles[row] = why or self._too_far(row, within or _FAR)
        found = [self._found.get(row, []) for row in range(len(self._given))]
        places = np.fromiter(itertools.chain(*found), dtype=np.int64)
        return self._pool.take(places), np.array(list(map(len, found)), dtype=np.int64)

    def _lacking(self, row: int) -> int:
        return self._n - len(self._found[row])

    def _unmeasured(self) -> Iterator[tuple[int, str]]:
        for row, column in np.argwhere(np.isnan(self._targets))[::-1].tolist():
            name, measure = quoted(self._names[row]), self._measures[column]
            why = (
                f"{name} has no spelling"
                if measure in ORTHOGRAPHIC
                else f"The model rules out {name}"
            )
            yield row, f"{why}, so it has no {measure}."

    def _draw(self) -> dict[str, str]:
        """Draws the first candidates. For each shape that has too few words, it says why."""
        groups: dict[str, list[int]] = {}
        for row, shape in self._shapes.items():
            groups.setdefault(shape, []).append(row)
        drawn, exhausted = {}, {}
        for done, (shape, rows) in enumerate(groups.items()):
            self._progress("Drawing words of each shape", done, len(groups))
            try:
                drawn[shape] = self._drawn(rows[0], self._n * len(rows))
            except Shortfall as short:
                drawn[shape], exhausted[shape] = short.words or self._pool.words, short.why
        words = Lexicon.joined(self._pool.words.inventory, list(drawn.values()))
        self._pool.add(words, [shape for shape, some in drawn.items() for _ in range(len(some))])
        return exhausted

    def _drawn(self, row: int, least: int) -> Lexicon:
        slots: Bools = self._given_kinds[self._given.word(row), None] == self._kinds
        name = f"have the shape of {quoted(self._names[row])} ({self._shapes[row]})"
        conditions = (shaped(name, slots), *self._request.on_form, *self._request.on_scores)
        wanted = max(3 * least, min(_CANDIDATES * least, _MOST_CANDIDATES), _FEWEST_CANDIDATES)
        roomy = np.log(slots.sum(axis=1).clip(1)).sum() > np.log(_ROOMY * wanted)
        sampler = RejectionSampler(
            self._proposals, conditions, self._rng, slots=slots, repeats=roomy
        )
        return sampler.take(wanted, least)

    def _limits_for(self, within: float | None) -> Floats:
        """How far off a match may be in each measure."""
        spread = self._spread
        if not within and (real := self._request.scorers.main.words) is not None:
            sample = real.take(np.arange(0, len(real), len(real) // _NORM_WORDS + 1))
            spread = np.maximum(spread, _deviations(self._pool.measure(sample)))
        return np.where(np.equal(self._measures, "letters"), 0, (within or _FAR) * spread)

    def _nearest(self, row: int) -> tuple[Ints, Bools]:
        """The candidates of a word's shape, the nearest first, and which are near enough."""
        places = self._pool.of_shape[self._shapes[row]]
        offsets = np.nan_to_num(np.abs(self._pool.values[places] - self._targets[row]), nan=1e9)
        distances = ((offsets / self._spread) ** 2).sum(axis=1)
        order = np.argsort(distances + _OVERUSED**2 * self._pool.overused[places], kind="stable")
        return places[order], (offsets <= self._limits).all(axis=1)[order]

    def _free(self, row: int, wanted: Spelling) -> Ints:
        """The candidates that could still be a word's matches, the nearest first."""
        places, near = self._nearest(row)
        return places[near & self._pool.are_free(places, wanted)]

    def _approach(self, rows: list[int]) -> None:
        """Adds candidates until each word has enough that are near, or gets no nearer."""
        parents = max(_PARENTS, SPARE * self._n)
        for done in range(_ROUNDS):
            nearest = {
                row: self._nearest(row)[0][:parents]
                for row in filter(self._lacking, rows)
                if len(self._free(row, Spelling.LIKELIEST)) < SPARE * self._lacking(row)
            }
            if not nearest:
                return
            self._progress("Seeking nearer matches", done, _ROUNDS)
            before = len(self._pool.words)
            shapes = [self._shapes[row] for row, places in nearest.items() for _ in places]
            words, sources = self._changed(
                self._pool.words.take(np.concatenate([*nearest.values()]))
            )
            self._pool.add(words, [shapes[source] for source in sources])
            rows = [row for row in nearest if (self._nearest(row)[0][:parents] >= before).any()]

    def _changed(self, parents: Lexicon) -> tuple[Lexicon, Ints]:
        """Words that differ from these in one segment and are no worse formed, and from which."""
        sources = np.repeat(np.arange(len(parents)), _CHANGES)
        words, faults = parents.take(sources), self._request.scorers.main.faults
        places = words.offsets[:-1] + self._rng.integers(words.lengths)
        alike = (self._kinds[:, None] == self._kinds) & words.inventory.attested
        chances = self._rng.random((len(places), len(alike)), dtype=np.float32)
        words.segments[places] = (alike[words.segments[places]] * chances).argmax(axis=1)
        allowed = faults.counts(parents, triples=True)[sources]
        kept = np.flatnonzero(faults.counts(words, triples=True) <= allowed)
        for each in (*self._request.on_form, *self._request.on_scores):
            kept = kept[each.holds(words.take(kept))] if len(kept) else kept
        return words.take(kept), sources[kept]

    def _choose(self, wanted: Spelling) -> None:
        """Gives each word its nearest free candidates. Only those that it comes to are tried."""
        pool = self._pool
        queues = {row: self._free(row, wanted) for row in filter(self._lacking, self._found)}
        for done in self._tries:
            queues = {row: each for row, each in queues.items() if len(each) and self._lacking(row)}
            if not queues:
                return
            next_ones = [each[: _to_try(self._lacking(row), done)] for row, each in queues.items()]
            pool.try_out(np.unique(np.concatenate(next_ones)), wanted)
            for row, queue in queues.items():
                free = queue[pool.are_free(queue, wanted)]
                chosen = free[np.logical_and.accumulate(pool.tried[free])][: self._lacking(row)]
                self._found[row] += chosen.tolist()
                pool.used[chosen], queues[row] = True, free[len(chosen) :]

    def _too_far(self, row: int, limit: float) -> str:
        ranges = (
            f"{name} is {value:.3g}" + f" ± {off:.2g}" * bool(off)
            for name, value, off in zip(
                self._measures, self._targets[row], self._limits, strict=True
            )
        )
        return (
            f"Hardly any words of its shape are within {limit:g} standard "
            f"deviation{'s' * (limit != 1)} of it, so that {' and '.join(ranges)}."
        )


def _to_try(lacking: int, rounds: int) -> int:
    """Under half the words can be spelled. Each round has its own cost, so later ones try more."""
    return int((SPARE + rounds / 2) * lacking + 3 ** min(rounds, 3) - 1)


def _deviations(values: Floats) -> Floats:
    """Each column's standard deviation, or 1 if it has none."""
    deviations = np.ma.masked_invalid(values).std(axis=0).filled(0) if len(values) else 0
    return np.resize(np.where(deviations > 0, deviations, 1.0), values.shape[1])
