"""Tests that a word must pass. One with a machine can also be met by construction."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from phonotax import limits
from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.counters import NoMachine
from phonotax.automata.machines import Machine
from phonotax.automata.patterns import indicator, opposite, tallying
from phonotax.automata.terms import MAX_STATES
from phonotax.errors import counted
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern, syntax

# Segments to allow for each syllable that is asked for.
SYLLABLE_ROOM = 4


@dataclass(frozen=True, eq=False)
class Condition:
    """`name` completes "words that ...". Every word that passes is also passed by `acceptors`.

    A graded condition has `miss`, how far each word is from passing, so that draws can be tilted.
    """

    name: str
    holds: Callable[[Lexicon], Bools]
    acceptors: tuple[Machine, ...] = ()
    miss: Callable[[Lexicon], Floats] | None = None


class Span(NamedTuple):
    least: int
    most: int

    def holds(self, amounts: Ints) -> Bools:
        return (self.least <= amounts) & (amounts <= self.most)

    def of(self, noun: str) -> str:
        upper = counted(self.most, noun)
        return upper if self.least == self.most else f"{self.least} to {upper}"


def graded(name: str, miss: Callable[[Lexicon], Floats]) -> Condition:
    """Holds where `miss` is 0 or less. A word with no score misses by infinity."""

    def known(words: Lexicon) -> Floats:
        return np.nan_to_num(miss(words), nan=np.inf, posinf=np.inf)

    return Condition(name, lambda words: known(words) <= 0, miss=known)


def tally(name: str, members: Bools, span: Span) -> Condition:
    """So many segments of a class, such as the vowels."""
    acceptor = tallying(members, span.holds(np.arange(span.most + 2)))
    return Condition(name, lambda words: span.holds(words.count(members)), (acceptor,))


def matching(pattern: Pattern, *, wanted: bool) -> Condition:
    """A required pattern, or a banned one."""
    return Condition(
        f'{"have" if wanted else "lack"} the pattern "{pattern}"',
        lambda words: (pattern.counts(words) > 0) == wanted,
        tuple(_acceptors(pattern, wanted)),
    )


def whole_morphemes(inventory: Inventory) -> list[Condition]:
    """Where words have morpheme boundaries, each stands between two sounds."""
    if inventory.boundary is None:
        return []
    empty = matching(Pattern.parse("{#,+} {#,+}", inventory), wanted=False)
    return [replace(empty, name="have sounds on both sides of each morpheme boundary")]


def room_for(patterns: Sequence[Pattern]) -> int:
    """A length at which one word can have all these patterns."""
    room = 0.0
    for test in (clause.test for pattern in patterns for clause in pattern.clauses):
        if isinstance(test, syntax.Sounds):
            room += sum(1 for _ in test.slots()) * (SYLLABLE_ROOM if test.tier else 1)
        elif isinstance(test, syntax.Measure) and test.of_sounds and "<" not in test.comparison:
            room += test.number * (SYLLABLE_ROOM if test.subject == "syllables" else 1)
    return int(min(room + 2 * SYLLABLE_ROOM, limits.WORD_SEGMENTS))


def _acceptors(pattern: Pattern, wanted: bool) -> Iterator[Machine]:
    """Each clause of a required pattern must hold, but any one may fail in a banned one."""
    for clauses in zip(pattern.clauses) if wanted else [pattern.clauses]:
        with suppress(NoMachine):
            machine = indicator(clauses, pattern.inventory, 4 * MAX_STATES)
            yield opposite(machine) if wanted else machine


def shaped(name: str, slots: Bools) -> Condition:
    """One segment of each class in `slots`, in order."""

    def has_shape(words: Lexicon) -> Bools:
        fits = words.lengths == len(slots)
        rows = words.segments[fits[words.owners]].reshape(-1, len(slots))
        fits[fits] = slots[np.arange(len(slots)), rows].all(axis=1)
        return np.asarray(fits)

    return Condition(name, has_shape)
