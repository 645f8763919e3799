"""Counting a sequence of sounds from left to right, one symbol at a time.

Whether a match counts may depend on what follows: its `unless before`, or where a syllable begins.
The count then waits in the state until that is known.
"""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple, Protocol

from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import syntax
from phonotax.phonology.patterns.automaton import Matcher, Positions
from phonotax.phonology.patterns.variables import by_context

# The ways in which matches that end at one place may yet be cancelled: for each, the number of
# its context and the slots that may come next there. The place counts if any way dies out.
Doubt = frozenset[tuple[int, int]]
# The most matches that are remembered until the rest of a word shows whether they count.
MOST_HELD = 8
UNBOUNDED = (
    "too many matches may have to wait until the rest of the word shows whether they count. "
    'Begin the pattern with "any", to count it once in a word.'
)


class NoMachine(Exception):
    """Why no machine of the allowed size counts a pattern."""


class SequenceCounter(Protocol):
    """Each method gives what it counted. Segments with equal `traits` are treated alike."""

    def start(self) -> tuple[Any, int]: ...

    def step(self, state: Any, symbol: int) -> tuple[Any, int]: ...

    def finish(self, state: Any) -> int: ...

    def traits(self, segment: int) -> Hashable: ...


class _Progress(NamedTuple):
    matchers: tuple[tuple[int, int, bool], ...]
    earlier: tuple[Doubt, ...] = ()
    # The place just read, which a syllable edge would share.
    latest: Doubt = frozenset()
    counted: bool = False


class MatchCounter:
    """Reads syllable edges as symbols. With `once`, all that matters is whether anything counts."""

    def __init__(self, sounds: syntax.Sounds, inventory: Inventory, *, once: bool) -> None:
        ways = by_context(sounds, inventory)
        self._matchers = [Matcher(way, inventory) for way in ways]
        self._contexts = [Positions(way.not_before, inventory) for way in ways]
        self._edge, self._once = len(inventory), once

    def traits(self, segment: int) -> Hashable:
        pairs = zip(self._matchers, self._contexts, strict=True)
        return tuple((m.columns[segment], context.matching[segment]) for m, context in pairs)

    def start(self) -> tuple[_Progress, int]:
        return self.step(_Progress(((0, 0, False),) * len(self._matchers)), self._edge)

    def step(self, state: _Progress, symbol: int) -> tuple[_Progress, int]:
        shared = symbol > self._edge
        pairs = zip(self._matchers, state.matchers, strict=True)
        matchers = tuple(matcher.following(own, symbol) for matcher, own in pairs)
        earlier = [self._after(doubt, symbol) for doubt in (*state.earlier, state.latest)]
        latest = frozenset((n, self._contexts[n].first) for n, m in enumerate(matchers) if m[2])
        if shared:
            latest = frozenset() if state.counted else latest | earlier.pop()
        counted = _is_settled(latest)
        waiting = [doubt for doubt in earlier if doubt and not _is_settled(doubt)]
        kept = tuple(sorted(set(waiting) if self._once else waiting, key=sorted))
        if len(kept) > MOST_HELD and not self._once:
            raise NoMachine(UNBOUNDED)
        following = _Progress(matchers, kept, frozenset() if counted else latest, counted)
        return following, counted + sum(map(_is_settled, earlier))

    def finish(self, state: _Progress) -> int:
        state, count = self.step(state, self._edge)
        return count + len(state.earlier) + bool(state.latest)

    def _after(self, doubt: Doubt, symbol: int) -> Doubt:
        """The ways that a symbol does not cancel."""
        if not self._matchers[0].visible[symbol]:
            return doubt
        left = []
        for number, ahead in doubt:
            context = self._contexts[number]
            if not (matched := ahead & context.matching[symbol]) & context.last:
                passed_over = ahead if symbol > self._edge else 0
                left.append((number, context.successors(matched) | passed_over))
        return frozenset(left)


def _is_settled(doubt: Doubt) -> bool:
    return any(not ahead for _, ahead in doubt)


class _Syllable(NamedTuple):
    inner: Any
    # The consonants that may yet begin a syllable; None before the word's first vowel.
    held: tuple[int, ...] | None


class SyllableCounter:
    """Puts in the edges that `syllable_starts` finds in a word with no dots of its own."""

    def __init__(self, inner: SequenceCounter, inventory: Inventory) -> None:
        self._inner, self._vowels, self._dot = inner, inventory.vowels, len(inventory) + 1
        self._onsets, self._boundary = set(inventory.onsets), inventory.boundary
        self._beginnings = {onset[: n + 1] for onset in self._onsets for n in range(len(onset))}
        self._clustering = {segment for onset in self._onsets for segment in onset}

    def traits(self, segment: int) -> Hashable:
        own = segment if segment in self._clustering or segment == self._boundary else None
        return self._inner.traits(segment), self._vowels[segment], own

    def start(self) -> tuple[_Syllable, int]:
        inner, count = self._inner.start()
        inner, more = self._inner.step(inner, self._dot)
        return _Syllable(inner, None), count + more

    def step(self, state: _Syllable, symbol: int) -> tuple[_Syllable, int]:
        inner, held = state
        if held is None:
            return self._read(inner, [symbol], () if self._vowels[symbol] else None)
        if self._vowels[symbol]:
            cut = self._longest(held, self._onsets)
            return self._read(inner, [*held[:cut], self._dot, *held[cut:], symbol], ())
        if held[-1:] == (symbol,) == (self._boundary,):  # No word has two in a row.
            return state, 0
        cut = self._longest(held := (*held, symbol), self._beginnings)
        return self._read(inner, held[:cut], held[cut:])

    def finish(self, state: _Syllable) -> int:
        state, count = self._read(state.inner, [*(state.held or ()), self._dot], ())
        return count + self._inner.finish(state.inner)

    def _longest(self, cluster: tuple[int, ...], allowed: set[tuple[int, ...]]) -> int:
        """Where the longest allowed end of a cluster begins. One consonant is always allowed."""
        for place, first in enumerate(cluster):
            end = tuple(symbol for symbol in cluster[place:] if symbol != self._boundary)
            if first != self._boundary and (len(end) == 1 or end in allowed):
                return place
        return len(cluster)

    def _read(
        self, inner: Any, symbols: Iterable[int], held: tuple[int, ...] | None
    ) -> tuple[_Syllable, int]:
        total = 0
        for symbol in symbols:
            inner, count = self._inner.step(inner, symbol)
            total += count
        return _Syllable(inner, held), total
