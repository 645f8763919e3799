"""Where a sequence of sounds occurs in the words of a lexicon."""

from functools import lru_cache
from threading import get_ident
from weakref import WeakKeyDictionary

import numpy as np

from phonotax.arrays import Bools, Ints
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import syntax
from phonotax.phonology.patterns.automaton import Matcher, bits
from phonotax.phonology.patterns.names import members, visible
from phonotax.phonology.patterns.variables import agreeing, instances
from phonotax.phonology.syllables import syllable_starts

_streams: WeakKeyDictionary[Lexicon, dict[bool, tuple[Ints, Ints]]] = WeakKeyDictionary()


def _matcher(sounds: syntax.Sounds, inventory: Inventory, *, backward: bool = False) -> Matcher:
    """A matcher grows as it is used, so each thread keeps its own."""
    return _kept_matcher(sounds, inventory, backward, get_ident())


@lru_cache(maxsize=2048)
def _kept_matcher(
    sounds: syntax.Sounds, inventory: Inventory, backward: bool, thread: int
) -> Matcher:
    return Matcher(sounds, inventory, backward=backward)


def count_matches(sounds: syntax.Sounds, lexicon: Lexicon) -> Ints:
    """The number of places in each word where a match ends."""
    if not len(lexicon):
        return np.zeros(0, dtype=np.int64)
    tokens, offsets = _stream(lexicon, sounds.uses_syllables)
    ends = _ends(sounds, lexicon.inventory, tokens, offsets)
    return np.add.reduceat(ends, offsets[:-1], dtype=np.int64)


def match_ends(sounds: syntax.Sounds, lexicon: Lexicon) -> tuple[Ints, Ints]:
    """The word of every match, and the position where it ends; edges are -1 and the length."""
    tokens, offsets = _stream(lexicon, sounds.uses_syllables)
    ends = np.flatnonzero(_ends(sounds, lexicon.inventory, tokens, offsets))
    words = np.searchsorted(offsets, ends, side="right") - 1
    sounding: Ints = np.cumsum(tokens <= len(lexicon.inventory))
    return words, sounding[ends] - sounding[offsets[words]] - 1


def match_spans(sounds: syntax.Sounds, word: Lexicon) -> list[tuple[int, ...]]:
    """The segments of each match in one word; its edges are -1 and its length.

    Of the matches that end at one place, this gives the shortest.
    """
    tokens, offsets = _stream(word, sounds.uses_syllables)
    inventory = word.inventory
    ends = _ends(sounds, inventory, tokens, offsets)
    if slots := sounds.sequence:
        seen = np.flatnonzero(_visible(sounds, inventory)[tokens])
        return [tuple((seen[seen <= end][-len(slots) :] - 1).tolist()) for end in ends.nonzero()[0]]
    spans: dict[int, tuple[int, ...]] = {}
    for each in instances(sounds, inventory):
        own = ends & _instance_ends(each, inventory, tokens, offsets)
        for end, span in _spans(_matcher(each, inventory), tokens, own).items():
            spans[end] = min(span, spans.get(end, span), key=len)
    return [spans[end] for end in sorted(spans)]


def _spans(matcher: Matcher, tokens: Ints, ends: Bools) -> dict[int, tuple[int, ...]]:
    states = (0, 0, False)
    sounding = tokens != matcher.syllable_edge
    positions, body = np.cumsum(sounding) - 2, matcher.body
    starts: dict[int, int] = {}
    spans = {}
    for at, token in enumerate(tokens.tolist()):
        may_start = not states[1] & matcher.context.last
        states = matcher.following(states, token)
        if not matcher.visible[token]:
            continue
        ways = [(start, body.follow[slot]) for slot, start in starts.items()]
        ways += [(at, body.first)] if may_start else []
        reached = {
            slot: start
            for start, slots in sorted(ways)
            for slot in bits(slots & body.matching[token])
        }
        starts = reached if sounding[at] else starts | reached
        if ends[at]:
            start = max(start for slot, start in reached.items() if body.last >> slot & 1)
            seen = (sounding & matcher.visible[tokens])[start : at + 1]
            spans[at] = tuple(positions[start : at + 1][seen].tolist())
    return spans


def _visible(sounds: syntax.Sounds, inventory: Inventory) -> Bools:
    return np.append(visible(sounds, inventory), True)


def _ends(sounds: syntax.Sounds, inventory: Inventory, tokens: Ints, offsets: Ints) -> Bools:
    if (ends := _sequence_ends(sounds, inventory, tokens, offsets)) is not None:
        return ends
    ends = np.zeros(len(tokens), dtype=bool)
    for each in instances(sounds, inventory):
        ends |= _instance_ends(each, inventory, tokens, offsets)
    if sounds.uses_syllables:  # A segment and the syllable edge after it are one place.
        ends[1:] &= ~(ends[:-1] & (tokens[1:] > len(inventory)))
    return ends


def _sequence_ends(
    sounds: syntax.Sounds, inventory: Inventory, tokens: Ints, offsets: Ints
) -> Bools | None:
    """A plain sequence needs no automaton. Its variables are compared where they stand."""
    slots = sounds.sequence or ()
    uses = agreeing(slots, inventory)
    if not slots or len(uses) < len(list(syntax.occurrences(sounds.body))):
        return None
    seen = np.flatnonzero(_visible(sounds, inventory).take(tokens))
    symbols, fits = tokens.take(seen), np.ones(max(0, len(seen) - len(slots) + 1), dtype=bool)
    for place, slot in enumerate(slots):
        fits &= members(slot, inventory).take(symbols[place : place + len(fits)])
    starts = np.flatnonzero(fits)
    firsts: dict[syntax.Variable, tuple[int, Ints]] = {}
    for place, name, values in uses:
        first, theirs = firsts.setdefault(name, (place, values))
        starts = starts[values[symbols[starts + place]] == theirs[symbols[starts + first]]]
    stops = seen[starts + len(slots) - 1]
    ends = np.zeros(len(tokens), dtype=bool)
    ends[stops] = stops < offsets[np.searchsorted(offsets, seen[starts], side="right")]
    return ends


def _instance_ends(
    sounds: syntax.Sounds, inventory: Inventory, tokens: Ints, offsets: Ints
) -> Bools:
    matcher = _matcher(sounds, inventory)
    states = matcher.run(tokens, offsets)
    ends: Bools = matcher.hits[states]
    if sounds.not_before:
        backward = _matcher(sounds, inventory, backward=True)
        states = backward.run(tokens[::-1], len(tokens) - offsets[::-1])[::-1]
        begins = backward.matched[states]
        begins[offsets[:-1]] = False
        ends[:-1] &= ~begins[1:]
    return ends


def _stream(lexicon: Lexicon, syllables: bool) -> tuple[Ints, Ints]:
    """Every word as `# a b #`, or with its syllable edges as `# . a . b . #`."""
    streams = _streams.setdefault(lexicon, {})
    if syllables not in streams:
        tokens, offsets = lexicon.padded()
        if syllables:
            starts = np.flatnonzero(syllable_starts(lexicon))
            places = np.append(starts + 2 * lexicon.owners[starts] + 1, offsets[1:] - 1)
            tokens = np.insert(tokens, places, len(lexicon.inventory) + 1)
            offsets = offsets + np.searchsorted(np.sort(places), offsets)
        streams[syllables] = tokens, offsets
    return streams[syllables]
