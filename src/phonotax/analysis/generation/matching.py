"""The nonce words nearest to given ones: the same shape, and the closest measures."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from numbers import Real

import numpy as np

from phonotax.analysis.generation.conditions import Condition, graded, shaped
from phonotax.analysis.generation.ladder import Ladder
from phonotax.analysis.generation.measuring import chosen_measures, measured, word_table
from phonotax.analysis.generation.panel import read_lists
from phonotax.analysis.generation.real_words import joined, stressless
from phonotax.analysis.generation.request import Request, random_numbers
from phonotax.analysis.generation.stimuli import Stimuli, balance
from phonotax.analysis.generation.supply import Supply
from phonotax.arrays import Bools, Floats, Ints, Progress
from phonotax.errors import PhonotaxError, quoted
from phonotax.formats.tables import TableSource
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.symbols import prosody

# Candidates drawn for each match that is wanted.
_CANDIDATES = 20
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 200, 200_000


def match_words(
    request: Request,
    like: TableSource,
    n: int,
    match: str | Sequence[str],
    within: float | None,
    seed: int,
    progress: Progress | None,
) -> Stimuli:
    if within is not None and not (isinstance(within, Real) and within > 0):
        raise PhonotaxError(f"--within is a number of standard deviations above 0, not {within}.")
    panel = request.panel
    given, names = read_lists(like, panel.inventory)
    if not len(given):
        raise PhonotaxError("--like has no words to match.")
    measures = chosen_measures(match, panel)
    request = replace(request, room=max(request.room, int(given.lengths.max())))
    matcher = _Matcher(Ladder(request), given, names, measures, random_numbers(n, seed, len(given)))
    words = matcher.matches(n, within, progress)
    request.remark_on_gaps(words)
    old, new = (measured(each, panel, measures) for each in (given, words))
    owners = np.repeat(np.arange(len(given)), n)
    table = word_table(words, new, like=[names[i] for i in owners], like_form=given.forms[owners])
    table = table.hstack([old[name][owners].alias(f"like_{name}") for name in measures])
    title = f"{n:,} like {names[0] if len(given) == 1 else f'each of {len(given):,} words'}"
    return Stimuli(f"New words: {title}", table, balance({"given": old, "new": new}))


def shapes(inventory: Inventory) -> list[str]:
    """What a segment adds to a word's shape: C, or V with its stress and tone."""
    marks = {None: "", 0: "", 1: "ˈ", 2: "ˌ"}
    return [
        f"{marks[prosody(symbol).stress]}V{prosody(symbol).tone}" if vowel else "C"
        for symbol, vowel in zip(inventory.segments, inventory.vowels, strict=True)
    ]


@dataclass
class _Matcher:
    ladder: Ladder
    given: Lexicon
    names: list[str]
    measures: list[str]
    rng: np.random.Generator
    taken: set[str] = field(default_factory=set)

    def matches(self, n: int, within: float | None, progress: Progress | None) -> Lexicon:
        """`n` words for each given one, in its order. The order of the given words changes none."""
        self.taken.update(stressless(self.given))
        groups = self._by_shape()
        pools = []
        for done, rows in enumerate(groups):
            if progress:
                progress("Drawing words of each shape", done, len(groups))
            least = n * len(rows)
            wanted = max(2 * least, min(_CANDIDATES * least, _MOST_CANDIDATES), _FEWEST_CANDIDATES)
            pools.append(self._supply(rows[0]).take(wanted, least))
        pool = joined(self.ladder.request.panel.inventory, pools)
        values, targets = self._values(pool), self._values(self.given)
        if not np.isfinite(targets).all():
            name = self.names[int(np.isfinite(targets).all(axis=1).argmin())]
            raise PhonotaxError(f"The model rules out {quoted(name)}, so it has no score to match.")
        spread = np.nan_to_num(np.nanstd(values, axis=0))
        spread[spread == 0] = 1
        found: dict[int, Lexicon] = {}
        for rows, part, end in zip(groups, pools, np.cumsum([*map(len, pools)]), strict=True):
            forms = stressless(part)
            for row in rows:
                offsets = np.abs(values[end - len(part) : end] - targets[row]) / spread
                near = self._nearest(forms, np.nan_to_num(offsets, nan=np.inf), n, within)
                found[row] = part.take(near)
                if len(near) < n:
                    more = self._more(row, n - len(near), targets[row], spread, within)
                    found[row] = joined(pool.inventory, [found[row], more])
        return joined(pool.inventory, [found[row] for row in range(len(self.given))])

    def _by_shape(self) -> list[list[int]]:
        groups: dict[str, list[int]] = {}
        for _, _, row in sorted(
            zip(self.given.forms, self.names, range(len(self.given)), strict=True)
        ):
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
        words = self._supply(row, *([graded(name, miss)] if within else [])).take(n, n)
        self.taken.update(stressless(words))
        return words
