"""`design`: sets of words that differ in chosen constraints and in as little else as can be.

A word that violates every constraint is drawn first. Each violation gets its own repair, a change
of one segment, and the item's other words have some or all of those repairs.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from phonotax.analysis.generation.conditions import Condition, matching, room_for
from phonotax.analysis.generation.proposals import Proposals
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
from phonotax.analysis.generation.trials import finished
from phonotax.arrays import Bools, Ints, Progress, ranges
from phonotax.errors import Message, PhonotaxError, counted, quoted, remark
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.pronouncing import stressless
from phonotax.settings import Settings, setting, several, verb

# Group number `g` violates constraint `k` if bit `k` of `g` is set.
_GROUPS = {1: ("control", "violation"), 2: ("neither", "A", "B", "both")}
_SMALLEST_BATCH, _LARGEST_BATCH = 300, 800
_EMPTY_BATCHES = 3
# Every change of every word in a batch is tried at once, so long words come in small batches.
_MOST_SEGMENTS = 10_000_000
# Of the items that a batch gives, the best one in this many is kept.
_ONE_IN = 4
# A few more are spelled than that calls for, in whole items.
_SPARE_WORDS = 80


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
    every word; those on scores, of the word with no violation. No word has a fault beyond its own.
    If too few items can be made, `unmatched` says why.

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
    names = chosen_measures(settings.measure, request)
    request = replace(request, room=max(request.room, room_for(patterns)))
    words, why = _Designer(Proposals(request, marked=True), patterns, rng).items(n, progress)
    if not (n := len(words) // len(groups)):
        raise PhonotaxError(why)
    measures, group = measured(words, request.scorers, names), pl.Series(groups * n)
    items = np.repeat(np.arange(1, n + 1), len(groups)).tolist()
    broken = (f"Group {quoted(groups[1 << k])} has {p}" for k, p in enumerate(patterns))
    stimuli = Stimuli(
        counted(n, "pair") if len(patterns) == 1 else f"{counted(n, 'set')} of four, 2×2",
        word_table(words, measures, item=items, group=group.to_list()),
        balance({name: measures.filter(group == name) for name in groups}),
        f"{'; '.join(broken)}. The groups' scores are meant to differ.",
        unmatched=(why[:-1],) if why else (),
    )
    return finished(stimuli, settings.lists, rng)


def _constraint(text: str, scorer: Scorer) -> Pattern:
    for each in scorer.model._weighted_constraints():
        if each.pattern and each.name and each.name == text:
            return each.pattern
    return Pattern.parse(text.strip().removeprefix("*"), scorer.inventory, place="the constraint")


@dataclass
class _Designer:
    proposals: Proposals
    patterns: list[Pattern]
    rng: np.random.Generator
    taken: set[str] = field(default_factory=set)

    def items(self, n: int, progress: Progress | None) -> tuple[Lexicon, str]:
        """The words of up to `n` items, item by item, and if they are fewer, why."""
        request, parts, spares = self.proposals.request, [], []
        inventory, obstacle, found, empty = request.scorers.inventory, "", 0, 0
        fitting = _MOST_SEGMENTS // (request.room**2 * len(inventory)) + 1
        try:
            sampler = RejectionSampler(self.proposals, self._conditions, self.rng, taken=self.taken)
            while found < n and empty < _EMPTY_BATCHES:
                size = int(np.clip(2 * _ONE_IN * (n - found), _SMALLEST_BATCH, _LARGEST_BATCH))
                words, obstacle = self._completed(sampler.take(min(size, fitting), 1))
                best, spare = self._best(words, n - found)
                parts.append(best)
                spares.append(spare)
                found, empty = found + len(best) // self.size, 0 if len(best) else empty + 1
                if progress:
                    progress("Making items", found, n)
        except Shortfall as short:
            obstacle = f"{obstacle} {short.why}" if obstacle else short.why
        parts.append(self._free(Lexicon.joined(inventory, spares), n - found))
        words = Lexicon.joined(inventory, parts)
        found = len(words) // self.size
        if found and (confounded := np.count_nonzero(self.repairer.side_effects(words)[0])):
            remark(
                f"In {confounded:,} of {counted(found, 'item')}, the words differ in other "
                "constraints of the grammar too. `phonotax explain` shows which."
            )
        why = Message(f"Found {found:,} of {counted(n, 'item')}. ", obstacle)
        return words, why if found < n else ""

    @cached_property
    def _conditions(self) -> tuple[Condition, ...]:
        """What the word with every violation meets."""
        request = self.proposals.request
        violations = (matching(pattern, wanted=True) for pattern in self.patterns)
        return (*violations, *request.on_form, *request.scorers.main.default_conditions)

    @cached_property
    def _on_control(self) -> tuple[Condition, ...]:
        """Unless the user says what it is to be like, it scores as a possible word does."""
        request, scorer = self.proposals.request, self.proposals.request.scorers.main
        if request.has_band or request.required or scorer.words is None:
            return request.on_scores
        return (*request.on_scores, scorer.acceptable())

    @cached_property
    def repairer(self) -> Repairer:
        violators = RejectionSampler(self.proposals, self._conditions, self.rng).take(100, 1)
        others = independent(self.proposals.request.scorers.main.model, violators)
        return Repairer(self.proposals, self.patterns, others, self.rng)

    @property
    def size(self) -> int:
        """The number of words in an item."""
        return len(_GROUPS[len(self.patterns)])

    def _completed(self, violators: Lexicon) -> tuple[Lexicon, str]:
        """The items whose every word is as it should be, and what stopped most of the others."""
        request, size = self.proposals.request, self.size
        repairs = [self.repairer.best(violators, k) for k in range(len(self.patterns))]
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
            **self._well_formed(words, group),
        }
        for each in (*request.on_form, *self._on_control):
            passes = each.holds(words) | ((group > 0) & (each in self._on_control))
            advice = " Loosen that condition." * (each in (*request.on_form, *request.on_scores))
            tests[f"Hardly any items have words that {each.name}.{advice}"] = passes
        whole = {why: passes.reshape(-1, size).all(axis=1) for why, passes in tests.items()}
        stopped |= {why: np.mean(~passes) * len(violators) for why, passes in whole.items()}
        good = np.repeat(np.all(list(whole.values()), axis=0), size)
        return words.take(good), max(stopped, key=stopped.__getitem__)

    def _well_formed(self, words: Lexicon, group: Ints) -> dict[str, Bools]:
        """The tests that no word has a fault beyond its own."""
        request, scorer = self.proposals.request, self.proposals.request.scorers.main
        columns = scorer.model._measure(scorer.read(words))
        scores = np.nan_to_num(np.asarray(columns["score"]), nan=-np.inf)
        bans = np.asarray(columns.get("bans_broken", np.zeros(len(words))))
        rows = np.arange(len(words))
        # Each word beside the one that has a violation fewer.
        ordered = [scores <= scores[rows - (group & 1 << k)] for k in range(len(self.patterns))]
        sound = ~scorer.faults.beyond(words, [*self.patterns, *request.required])
        return {
            "Most others have a word with a second fault: a cluster or a pair of segments that "
            "the real words lack.": sound,
            "In most others, the control breaks a ban of the grammar.": (
                (bans == 0) | (group > 0) | bool(request.required)
            ),
            "In most others, a word scores higher with a violation than without it.": (
                np.all(ordered, axis=0)
            ),
        }

    def _best(self, words: Lexicon, most: int) -> tuple[Lexicon, Lexicon]:
        """Items with a good control and few side effects; and the others, to fall back on."""
        if not len(words):
            return words, words
        request, size = self.proposals.request, self.size
        controls = words.take(np.arange(0, len(words), size))
        scores = np.nan_to_num(request.scorers.main.scores(controls), nan=-np.inf)
        others, resized = self.repairer.side_effects(words)
        order = np.lexsort((-scores, others, scores < np.sort(scores)[len(scores) // 2], resized))
        most = min(most, len(order) // _ONE_IN + 1)
        words = words.take(
            ranges(order * size, np.full(len(order), size))[: _ONE_IN * most * size + _SPARE_WORDS]
        )
        if request.writer is None:
            return self._free(words, most), words
        words = request.writer.spelled_alike(words, size)
        spelled = np.repeat((words.written != "").to_numpy().reshape(-1, size).all(axis=1), size)
        spelled_first = np.argsort(~spelled, kind="stable")
        return self._free(words.take(spelled), most), words.take(spelled_first)

    def _free(self, words: Lexicon, most: int) -> Lexicon:
        """The first items that share no word with earlier ones."""
        forms = stressless(words).to_list()
        rows: list[int] = []
        for start in range(0, len(words), self.size):
            own = forms[start : start + self.size]
            if len(rows) < most * self.size and self.taken.isdisjoint(own):
                self.taken.update(own)
                rows += range(start, start + self.size)
        return words.take(rows)
