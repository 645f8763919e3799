"""`design`: sets of words that differ in chosen constraints and in as little else as can be.

A word that violates every constraint is drawn first. Each violation gets its own repair, a change
of one segment, and the item's other words have some or all of those repairs.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from phonotax.analysis.generation.conditions import matching, room_for
from phonotax.analysis.generation.proposals import Proposals
from phonotax.analysis.generation.real_words import stressless
from phonotax.analysis.generation.repairs import Repairer, independent, repaired
from phonotax.analysis.generation.request import Choosing, read_request
from phonotax.analysis.generation.sampling import RejectionSampler, Shortfall
from phonotax.analysis.generation.scorers import Scorer
from phonotax.analysis.generation.stimuli import (
    Stimuli,
    balance,
    chosen_measures,
    measured,
    word_table,
)
from phonotax.arrays import Bools, Progress
from phonotax.errors import PhonotaxError, counted, quoted, remark
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern
from phonotax.settings import Settings, setting, several, verb

# Group number `g` violates constraint `k` if bit `k` of `g` is set.
_GROUPS = {1: ("control", "violation"), 2: ("neither", "A", "B", "both")}
_SMALLEST_BATCH, _LARGEST_BATCH = 300, 800
_EMPTY_BATCHES = 3
# Every change of every word in a batch is tried at once, so long words come in small batches.
_MOST_SEGMENTS = 10_000_000
# Of the items that a batch gives, the best one in this many is kept.
_ONE_IN = 4


class Contrasts(Settings):
    constraints: str | Sequence[str] = setting(
        "One pattern for pairs, such as '# b n', or two for a 2x2 set.", kw_only=False, repeats=True
    )


class DesignSettings(Choosing, Contrasts):
    measure: str | Sequence[str] = setting(
        "A measure to report too, such as neighbors.", default=(), repeats=True
    )


@verb(DesignSettings)
def design(settings: DesignSettings) -> Stimuli:
    """Make pairs that differ in one constraint, or sets of four that cross two constraints.

    A constraint is a pattern, or the name of one in a maxent grammar. Conditions on form hold of
    every word; those on scores, of the word with no violation.

    Returns
    -------
    Stimuli
        The `words`, each with its `item` and `group`, and the `balance` of the groups.

    Examples
    --------
    >>> phonotax.design("# b n", n=1).words["group"].to_list()
    ['control', 'violation']
    """
    texts, n, progress = several(settings.constraints), settings.n, settings.progress
    if len(texts) not in _GROUPS:
        raise PhonotaxError(
            f"Give one constraint for pairs, or two for a 2x2 set, not {len(texts)}. "
            "Put each pattern in quotes, as in: phonotax design '# b n'."
        )
    groups = _GROUPS[len(texts)]
    rng, request = settings.random_numbers(len(groups)), read_request(settings)
    patterns = [_constraint(text, request.scorers.main) for text in texts]
    if len(set(patterns)) < len(patterns):
        raise PhonotaxError("The two constraints are the same, so no word violates only one.")
    names = chosen_measures(settings.measure, request.scorers)
    request = replace(request, room=max(request.room, room_for(patterns)))
    words = _Designer(Proposals(request, marked=True), patterns, rng).items(n, progress)
    measures, group = measured(words, request.scorers, names), pl.Series(groups * n)
    items = np.repeat(np.arange(1, n + 1), len(groups)).tolist()
    broken = (f"Group {quoted(groups[1 << k])} has {p}" for k, p in enumerate(patterns))
    return Stimuli(
        counted(n, "pair") if len(patterns) == 1 else f"{counted(n, 'set')} of four, 2×2",
        word_table(words, measures, item=items, group=group.to_list()),
        balance({name: measures.filter(group == name) for name in groups}),
        f"{'; '.join(broken)}. The groups' scores are meant to differ.",
    )


def _constraint(text: str, scorer: Scorer) -> Pattern:
    for each in scorer.model._weighted_constraints():
        if each.pattern and each.name and each.name == text:
            return each.pattern
    return Pattern.parse(text.strip().removeprefix("*"), scorer.inventory, place="the constraint")


def _violators(sampler: RejectionSampler, wanted: int, found: int, n: int) -> Lexicon:
    """Words to make more items from, when `found` of the `n` are made."""
    try:
        return sampler.take(wanted, 1)
    except Shortfall as short:
        raise PhonotaxError(f"Found {found:,} of {counted(n, 'item')}. ", short.why) from None


@dataclass
class _Designer:
    proposals: Proposals
    patterns: list[Pattern]
    rng: np.random.Generator
    taken: set[str] = field(default_factory=set)

    def items(self, n: int, progress: Progress | None) -> Lexicon:
        """The words of `n` items, item by item."""
        request, scorer = self.proposals.request, self.proposals.request.scorers.main
        violations = [matching(pattern, wanted=True) for pattern in self.patterns]
        conditions = (*violations, *request.on_form, *scorer.default_conditions)
        others = independent(
            scorer.model,
            _violators(RejectionSampler(self.proposals, conditions, self.rng), 100, 0, n),
        )
        repairer = Repairer(self.proposals, self.patterns, others, self.rng)
        sampler = RejectionSampler(self.proposals, conditions, self.rng, taken=self.taken)
        fitting = _MOST_SEGMENTS // (request.room**2 * len(scorer.inventory)) + 1
        parts, found, empty = [], 0, 0
        while found < n:
            size = int(np.clip(2 * _ONE_IN * (n - found), _SMALLEST_BATCH, _LARGEST_BATCH))
            words, obstacle = self._completed(
                _violators(sampler, min(size, fitting), found, n), repairer
            )
            parts.append(self._best(words, repairer, n - found))
            found += len(parts[-1]) // self.size
            if (empty := 0 if len(parts[-1]) else empty + 1) == _EMPTY_BATCHES:
                raise PhonotaxError(f"Found {found:,} of {counted(n, 'item')}. {obstacle}")
            if progress:
                progress("Making items", found, n)
        words = Lexicon.joined(request.scorers.inventory, parts)
        if confounded := np.count_nonzero(repairer.side_effects(words)[0]):
            remark(
                f"In {confounded:,} of {counted(n, 'item')}, the words differ in other "
                "constraints of the grammar too. `phonotax explain` shows which."
            )
        return words

    @property
    def size(self) -> int:
        """The number of words in an item."""
        return len(_GROUPS[len(self.patterns)])

    def _completed(self, violators: Lexicon, repairer: Repairer) -> tuple[Lexicon, str]:
        """The items whose every word is as it should be, and what stopped most of the others."""
        request, size = self.proposals.request, self.size
        repairs = [repairer.best(violators, k) for k in range(len(self.patterns))]
        fixable = np.all([each.place >= 0 for each in repairs], axis=0)
        stopped = {
            f"Hardly any violation of {quoted(str(pattern))} can be undone alone, by changing one "
            "segment, to give a new word that meets the other conditions.": (each.place < 0).sum()
            for pattern, each in zip(self.patterns, repairs, strict=True)
        }
        rows = np.repeat(np.flatnonzero(fixable), size)
        group = np.arange(len(rows)) % size
        kept = [(group >> k & 1).astype(bool) for k in range(len(repairs))]
        words = repaired(
            violators.take(rows), [r.of(rows, ~k) for r, k in zip(repairs, kept, strict=True)]
        )
        if not len(words):
            return words, max(stopped, key=stopped.__getitem__)
        tests: dict[str, Bools] = {
            "The two violations can hardly ever be undone separately.": np.all(
                [p.counts(words) == k for p, k in zip(self.patterns, kept, strict=True)], axis=0
            ),
            "Nearly every item has a real word in it.": request.is_new(words),
        }
        for each in (*request.on_form, *request.on_scores):
            passes = each.holds(words) | ((group > 0) & (each in request.on_scores))
            tests[f"Hardly any items have words that {each.name}. Loosen that condition."] = passes
        whole = {why: passes.reshape(-1, size).all(axis=1) for why, passes in tests.items()}
        stopped |= {why: np.mean(~passes) * len(violators) for why, passes in whole.items()}
        good = np.repeat(np.all(list(whole.values()), axis=0), size)
        return words.take(good), max(stopped, key=stopped.__getitem__)

    def _best(self, words: Lexicon, repairer: Repairer, most: int) -> Lexicon:
        """Items with a good control and few side effects, which share no word with earlier ones."""
        if not len(words):
            return words
        controls = words.take(np.arange(0, len(words), self.size))
        scores = np.nan_to_num(self.proposals.request.scorers.main.scores(controls), nan=-np.inf)
        others, resized = repairer.side_effects(words)
        order = np.lexsort((-scores, others, resized, scores < np.sort(scores)[len(scores) // 2]))
        forms, most = stressless(words), min(most, len(order) // _ONE_IN + 1)
        rows: list[int] = []
        for start in (order * self.size).tolist():
            own = forms[start : start + self.size]
            if len(rows) < most * self.size and self.taken.isdisjoint(own):
                self.taken.update(own)
                rows += range(start, start + self.size)
        return words.take(rows)
