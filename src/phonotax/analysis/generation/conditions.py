"""Tests that a word must pass. One with a machine can also be met by construction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from phonotax import limits
from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.machines import Machine
from phonotax.automata.terms import MAX_STATES
from phonotax.errors import counted
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern, syntax
from phonotax.phonology.patterns.automaton import Matcher
from phonotax.phonology.patterns.conditions import holds
from phonotax.phonology.patterns.matching import uses_syllables
from phonotax.phonology.patterns.variables import has_variables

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
    acceptor = _counter(members, span.holds(np.arange(span.most + 2)))
    return Condition(name, lambda words: span.holds(words.count(members)), (acceptor,))


def matching(pattern: Pattern, *, wanted: bool) -> Condition:
    """A required pattern, or a banned one."""
    # Each clause of a required pattern must hold, but any one may fail in a banned one.
    clauses = pattern.clauses if wanted or len(pattern.clauses) == 1 else ()
    acceptors = (
        _acceptor(clause.test, pattern.inventory, present=wanted != (clause.quantifier == "not"))
        for clause in clauses
    )
    return Condition(
        f'{"have" if wanted else "lack"} the pattern "{pattern}"',
        lambda words: (pattern.counts(words) > 0) == wanted,
        tuple(each for each in acceptors if each is not None),
    )


def room_for(patterns: Sequence[Pattern]) -> int:
    """A length at which one word can have all these patterns."""
    room = 0.0
    for test in (clause.test for pattern in patterns for clause in pattern.clauses):
        if isinstance(test, syntax.Sounds):
            room += sum(1 for _ in test.slots()) * (SYLLABLE_ROOM if test.tier else 1)
        elif isinstance(test, syntax.Measure) and test.of_sounds and "<" not in test.comparison:
            room += test.number * (SYLLABLE_ROOM if test.subject == "syllables" else 1)
    return int(min(room + 2 * SYLLABLE_ROOM, limits.WORD_SEGMENTS))


def _acceptor(test: object, inventory: Inventory, *, present: bool) -> Machine | None:
    if isinstance(test, syntax.Measure) and test.of_sounds:
        return _size_acceptor(test, inventory, present)
    return _sound_acceptor(test, inventory, present) if isinstance(test, syntax.Sounds) else None


def _size_acceptor(test: syntax.Measure, inventory: Inventory, present: bool) -> Machine | None:
    members = inventory.vowels | (test.subject == "segments")
    if not (members.any() and 0 <= test.number <= limits.WORD_SEGMENTS):
        return None
    sizes = range(int(test.number) + 2)
    examples = Lexicon.of(inventory, ([int(members.argmax())] * size for size in sizes))
    return _counter(members, holds(test, examples) == present)


def _counter(members: Bools, accepts: Bools) -> Machine:
    """Counts the members of a class. The last state stands for that many or more."""
    return Machine.acceptor(
        np.minimum(np.arange(len(accepts))[:, None] + members, len(accepts) - 1), accepts
    )


def _sound_acceptor(sounds: syntax.Sounds, inventory: Inventory, present: bool) -> Machine | None:
    """The pattern's own automaton, with one more state for "it has matched"."""
    sounds = _loosened(sounds) if present else sounds
    if sounds.not_before or uses_syllables(sounds) or has_variables(sounds):
        return None
    matcher = Matcher(sounds, inventory)
    if (arcs := matcher.complete(MAX_STATES)) is None:
        return None
    found = len(arcs)
    following = np.where(matcher.hits[arcs], found, arcs)
    following = np.vstack([following, np.full(len(inventory) + 1, found)])
    return Machine.acceptor(
        following[:, :-1], (following[:, -1] == found) == present, following[0, -1]
    )


def _loosened(sounds: syntax.Sounds) -> syntax.Sounds:
    """Without what an automaton over segments cannot see. It matches wherever `sounds` does."""
    body = sounds.body
    if isinstance(body, syntax.Chain):
        items = tuple(item for item in body.items if not isinstance(item, syntax.SyllableEdge))
        body = syntax.Chain(items) if items else body
    context = None if uses_syllables(sounds) else sounds.not_after
    return replace(sounds, body=body, not_after=context, not_before=None)


def shaped(name: str, slots: Bools) -> Condition:
    """One segment of each class in `slots`, in order."""

    def has_shape(words: Lexicon) -> Bools:
        fits = words.lengths == len(slots)
        rows = words.segments[fits[words.owners]].reshape(-1, len(slots))
        fits[fits] = slots[np.arange(len(slots)), rows].all(axis=1)
        return np.asarray(fits)

    return Condition(name, has_shape)
