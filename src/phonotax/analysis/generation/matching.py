"""The nonce words nearest to given ones: the same shape, and the closest measures.

A given word that has too few matches keeps a row in the table, with the reason.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from phonotax.analysis.generation.conditions import Condition, graded, shaped
from phonotax.analysis.generation.lists import Given
from phonotax.analysis.generation.proposals import Proposals
from phonotax.analysis.generation.real_words import stressless
from phonotax.analysis.generation.request import Request
from phonotax.analysis.generation.sampling import RejectionSampler, Shortfall
from phonotax.analysis.generation.stimuli import (
    Stimuli,
    balance,
    chosen_measures,
    measured,
    word_table,
)
from phonotax.arrays import Bools, Floats, Ints, Progress
from phonotax.errors import PhonotaxError, quoted
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.symbols import prosody

# Candidates drawn for each match that is wanted.
_CANDIDATES = 20
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 200, 200_000


def match_words(
    request: Request,
    given: Given,
    n: int,
    match: str | Sequence[str],
    within: float | None,
    rng: np.random.Generator,
    progress: Progress | None,
) -> Stimuli:

    scorers, names = request.scorers, given.rows["name"]
    measures = chosen_measures(match, scorers)
    request = replace(request, room=max(request.room, int(given.words.lengths.max(initial=0))))
    finder = MatchFinder(
        Proposals(request), given.words, names[given.readable].to_list(), measures, rng
    )
    found = finder.matches(n, within, progress) if len(given.words) else []
    counts = np.array([len(each) for each in found], dtype=np.int64)
    reasons = _reasons(given, finder.obstacles, counts, n)
    unmatched = tuple((given.rows["place"] + ": " + reasons).drop_nulls())
    if not counts.any():
        raise PhonotaxError(f"{unmatched[0]}.")
    words = Lexicon.joined(scorers.inventory, found)
    request.remark_on_gaps(words)
    old, new = (measured(each, scorers, measures) for each in (given.words, words))
    table = _table(given, old[measures], word_table(words, new), counts, reasons)
    title = f"{n:,} like {names[0] if len(names) == 1 else f'each of {len(names):,} words'}"
    groups = balance({"given": old.filter(counts > 0), "new": new})
    return Stimuli(f"New words: {title}", table, groups, unmatched=unmatched)


def _reasons(given: Given, obstacles: dict[int, str], counts: Ints, n: int) -> pl.Series:
    """For each row of the given words, why it has fewer than `n` matches."""
    reasons = [why and f"no matches: {why}" for why in given.rows["fault"]]
    for word, why in obstacles.items():
        reasons[given.readable[word]] = f"found {counts[word]:,} of {n:,} matches. {why[:-1]}"
    return pl.Series(reasons, dtype=pl.String)


def _table(
    given: Given, measures: pl.DataFrame, matches: pl.DataFrame, counts: Ints, reasons: pl.Series
) -> pl.DataFrame:
    """Each given word's matches, and then an empty row if it has too few."""
    rows = pl.DataFrame({"row": np.arange(len(reasons)), "reason": reasons})
    read = pl.DataFrame({"row": given.readable, "like_form": given.words.forms})
    read = read.hstack(measures.rename(lambda name: f"like_{name}"))
    about = rows.select("row", like=given.rows["name"], note=given.rows["note"])
    matched = matches.with_columns(row=np.repeat(given.readable, counts))
    table = pl.concat([matched, rows.drop_nulls()], how="diagonal")
    for described in (about, read):
        table = table.join(described, "row", how="left", maintain_order="left")
    front = [name for name in ("form", "score", "ipa", "like", "like_form") if name in table]
    return table.sort("row", maintain_order=True).select(
        *front, pl.exclude(*front, "row", "reason", "note"), note=pl.coalesce("reason", "note")
    )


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
    rng: np.random.Generator
    taken: set[str] = field(default_factory=set)
    # Why a given word, by its number, has too few matches.
    obstacles: dict[int, str] = field(default_factory=dict)

    def matches(self, n: int, within: float | None, progress: Progress | None) -> list[Lexicon]:
        """Up to `n` words for each given one. The order of the given words changes none."""
        inventory, targets = self.proposals.request.scorers.inventory, self._values(self.given)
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
        return self._drawn(self._sampler(groups[done][0]), wanted, least)

    def _drawn(self, sampler: RejectionSampler, wanted: int, least: int) -> tuple[Lexicon, str]:
        """The words that there are, and if they are fewer than `least`, why."""
        try:
            return sampler.take(wanted, least), ""
        except Shortfall as short:
            return short.words or Lexicon.of(
                self.proposals.request.scorers.inventory, []
            ), short.why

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

    def _sampler(self, row: int, *more: Condition) -> RejectionSampler:
        request, shape = self.proposals.request, self._shape(row)
        slots: Bools = np.array(shape)[:, None] == np.array(shapes(request.scorers.inventory))
        name = f"have the shape of {quoted(self.names[row])} ({''.join(shape)})"
        conditions = (shaped(name, slots), *request.on_form, *request.on_scores, *more)
        return RejectionSampler(self.proposals, conditions, self.rng, slots=slots, taken=self.taken)

    def _values(self, words: Lexicon) -> Floats:
        frame = measured(words, self.proposals.request.scorers, self.measures)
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
        words, why = self._drawn(
            self._sampler(row, *([graded(name, miss)] if within else [])), n, n
        )
        if why:
            self.obstacles[row] = why
        self.taken.update(stressless(words))
        return words
