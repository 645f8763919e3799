"""The nonce words nearest to given ones: the same shape, and the closest measures."""

from dataclasses import dataclass, field

import numpy as np

from phonotax.analysis.generation.conditions import Condition, graded, shaped
from phonotax.analysis.generation.ladder import Ladder
from phonotax.analysis.generation.measuring import measured
from phonotax.analysis.generation.real_words import stressless
from phonotax.analysis.generation.refusals import Shortfall
from phonotax.analysis.generation.supply import Supply
from phonotax.arrays import Bools, Floats, Ints, Progress
from phonotax.errors import quoted
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.symbols import prosody

# Candidates drawn for each match that is wanted.
_CANDIDATES = 20
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 200, 200_000


def shapes(inventory: Inventory) -> list[str]:
    """What a segment adds to a word's shape: C, or V with its stress and tone."""
    marks = {None: "", 0: "", 1: "ˈ", 2: "ˌ"}
    return [
        f"{marks[prosody(symbol).stress]}V{prosody(symbol).tone}" if vowel else "C"
        for symbol, vowel in zip(inventory.segments, inventory.vowels, strict=True)
    ]


@dataclass
class Matcher:
    ladder: Ladder
    given: Lexicon
    names: list[str]
    measures: list[str]
    rng: np.random.Generator
    taken: set[str] = field(default_factory=set)
    # Why a given word, by its number, has too few matches.
    obstacles: dict[int, str] = field(default_factory=dict)

    def matches(self, n: int, within: float | None, progress: Progress | None) -> list[Lexicon]:
        """Up to `n` words for each given one. The order of the given words changes none."""
        inventory, targets = self.ladder.request.panel.inventory, self._values(self.given)
        self.taken.update(stressless(self.given))
        for row in np.flatnonzero(~np.isfinite(targets).all(axis=1)).tolist():
            self.obstacles[row] = (
                f"The model rules out {quoted(self.names[row])}, so it has no score."
            )
        groups = self._by_shape()
        pools = [self._pool(groups, done, n, progress) for done in range(len(groups))]
        found: dict[int, Lexicon] = {}
        pool = Lexicon.joined(inventory, [words for words, _ in pools])
        values = self._values(pool) if len(pool) else np.zeros((1, targets.shape[1]))
        spread = np.nan_to_num(np.nanstd(values, axis=0))
        spread[spread == 0] = 1
        start = 0
        for rows, (part, why) in zip(groups, pools, strict=True):
            forms, own = stressless(part), values[start : (start := start + len(part))]
            for row in rows:
                offsets = np.nan_to_num(np.abs(own - targets[row]) / spread, nan=np.inf)
                found[row] = part.take(self._nearest(forms, offsets, n, within))
                if (lacking := n - len(found[row])) and why:
                    self.obstacles[row] = why
                elif lacking:
                    if progress:
                        progress("Seeking nearer matches", len(found), len(self.given))
                    more = self._more(row, lacking, targets[row], spread, within)
                    found[row] = Lexicon.joined(inventory, [found[row], more])
        none = Lexicon.of(inventory, [])
        return [found.get(row, none) for row in range(len(self.given))]

    def _pool(
        self, groups: list[list[int]], done: int, n: int, progress: Progress | None
    ) -> tuple[Lexicon, str]:
        """Candidates for the given words of one shape."""
        if progress:
            progress("Drawing words of each shape", done, len(groups))
        least = n * len(groups[done])
        wanted = max(2 * least, min(_CANDIDATES * least, _MOST_CANDIDATES), _FEWEST_CANDIDATES)
        return self._drawn(self._supply(groups[done][0]), wanted, least)

    def _drawn(self, supply: Supply, wanted: int, least: int) -> tuple[Lexicon, str]:
        """The words that there are, and if they are fewer than `least`, why."""
        try:
            return supply.take(wanted, least), ""
        except Shortfall as short:
            return short.words or Lexicon.of(self.ladder.request.panel.inventory, []), short.why

    def _by_shape(self) -> list[list[int]]:
        groups: dict[str, list[int]] = {}
        for _, _, row in sorted(
            zip(self.given.forms, self.names, range(len(self.given)), strict=True)
        ):
            if row not in self.obstacles:
                groups.setdefault("".join(self._shape(row)), []).append(row)
        return list(groups.values())

    def _shape(self, row: int) -> list[str]:
        kinds = shapes(self.given.inventory)
        return [kinds[segment] for segment in self.given.word(row)]

    def _supply(self, row: int, *more: Condition) -> Supply:
        request, shape = self.ladder.request, self._shape(row)
        slots: Bools = np.array(shape)[:, None] == np.array(shapes(request.panel.inventory))
        name = f"have the shape of {quoted(self.names[row])} ({''.join(shape)})"
        conditions = (shaped(name, slots), *request.form, *request.merit, *more)
        return Supply(self.ladder, conditions, self.rng, slots=slots, taken=self.taken)

    def _values(self, words: Lexicon) -> Floats:
        frame = measured(words, self.ladder.request.panel, self.measures)
        return frame.select(self.measures or "length").to_numpy().astype(np.float64)

    def _nearest(self, forms: list[str], offsets: Floats, n: int, within: float | None) -> Ints:
        near: list[int] = []
        allowed = np.flatnonzero(offsets.max(axis=1) <= (within or np.inf))
        for place in allowed[np.argsort((offsets[allowed] ** 2).sum(axis=1), kind="stable")]:
            if len(near) == n:
                break
            if forms[place] not in self.taken:
                self.taken.add(forms[place])
                near.append(place)
        return np.array(near, dtype=np.int64)

    def _more(
        self, row: int, n: int, target: Floats, spread: Floats, within: float | None
    ) -> Lexicon:
        """Words drawn for one given word alone, when its share of the pool falls short."""

        def miss(words: Lexicon) -> Floats:
            return np.asarray((np.abs(self._values(words) - target) / spread).max(axis=1) - within)

        name = f"are within {within} standard deviations of it in {' and '.join(self.measures)}"
        words, why = self._drawn(self._supply(row, *([graded(name, miss)] if within else [])), n, n)
        if why:
            self.obstacles[row] = why
        self.taken.update(stressless(words))
        return words
