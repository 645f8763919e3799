"""What makes a word ill formed: a pair or a cluster that real words lack, or a stock ending."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phonotax import limits
from phonotax.arrays import Bools, Ints, places_in_runs
from phonotax.automata.windows import windows
from phonotax.models.counts import Index
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

# A cluster must be in one real word of this many, so that a few loans (tsetse) license nothing.
_RAREST_CLUSTER = 5_000
_LONGEST_ENDING = 5


class _Sequences(NamedTuple):
    """Each has a number for its segments, and a word. The word's edges are -1 and its length."""

    keys: Ints
    words: Ints
    firsts: Ints
    lasts: Ints

    def outside(self, known: Ints) -> "_Sequences":
        unseen = ~np.isin(self.keys, known)
        return _Sequences(*(each[unseen] for each in self))


class Faults:
    """The words to check must have the inventory of the `real` ones."""

    def __init__(self, real: Lexicon | None) -> None:
        self._real = real
        if real is not None:
            self._pairs, self._triples = (Index(_ngrams(real, n).keys).keys for n in (2, 3))
            clusters, counts = np.unique(_clusters(real).keys, return_counts=True)
            self._clusters = clusters[counts * _RAREST_CLUSTER >= len(real)]

    def counts(self, words: Lexicon, *, triples: bool = False) -> Ints:
        """How many each word has. With `triples`, an unseen one of those is a fault too."""
        if self._real is None:
            return np.zeros(len(words), dtype=np.int64)
        found = [
            *self._found(words),
            *([_ngrams(words, 3).outside(self._triples)] if triples else []),
        ]
        return np.bincount(np.concatenate([each.words for each in found]), minlength=len(words))

    def overused(self, words: Lexicon) -> Bools:
        """The words past an ending's share among real words of their size, in the order given.

        Models that see only a few segments end far too many short words as long ones end: -tion.
        """
        surplus = np.zeros(len(words), dtype=bool)
        if self._real is None or not len(words):
            return surplus
        (sizes, endings), (real_sizes, real_endings) = _endings(words), self._real_endings
        share = _times_in(real_endings, endings) / _times_in(real_sizes, sizes).clip(1)
        order = np.argsort(endings, kind="stable")
        allowed = share * _times_in(np.sort(sizes), sizes)
        surplus[order] = places_in_runs(endings[order]) > allowed[order]
        return surplus

    @cached_property
    def _real_endings(self) -> Ints:
        return np.sort(_endings(self._real) if self._real else [[], []], axis=1)

    def beyond(self, words: Lexicon, patterns: Sequence[Pattern]) -> Bools:
        """Which words have a fault that is not due to one of these patterns.

        Due to a match are the pairs inside it, and those of a segment that no real word has. So
        is a cluster, if it would be fine with only the match's nearest segment: rmk for m k, since
        rm is, but not smk.
        """
        faulty = np.zeros(len(words), dtype=bool)
        if self._real is None:
            return faulty
        pairs, clusters = self._found(words)
        matched = [pattern.counts(words) > 0 for pattern in patterns]
        own: dict[int, set[int]] = {
            word: {
                at
                for pattern, has in zip(patterns, matched, strict=True)
                if has[word]
                for span in pattern.spans(words, word)
                for at in span
            }
            for word in np.union1d(pairs.words, clusters.words).tolist()
        }
        foreign = words.count(~words.inventory.attested) > 0
        for word, *ends in np.transpose(pairs[1:]).tolist():
            faulty[word] |= not (any if foreign[word] else all)(at in own[word] for at in ends)
        rest = []
        for word, first, last in np.transpose(clusters[1:]).tolist():
            inside = sorted(
                own[word] & set(range(max(first, 0), min(last + 1, words.lengths[word])))
            )
            faulty[word] |= not inside
            rest += [(word, part) for part in _beside(words, word, first, last, inside)]
        parts = Lexicon.of(words.inventory, (part for _, part in rest))
        faulty[[rest[at][0] for at in _clusters(parts).outside(self._clusters).words]] = True
        return faulty

    def _found(self, words: Lexicon) -> tuple[_Sequences, _Sequences]:
        return _ngrams(words, 2).outside(self._pairs), _clusters(words).outside(self._clusters)


def _beside(words: Lexicon, word: int, first: int, last: int, inside: list[int]) -> list[list[int]]:
    """What a cluster has on each side of a match, with the vowels around the cluster."""
    segments = words.word(word).tolist()
    if not inside:
        return []
    before, after = segments[max(first - 1, 0) : max(first, 0)], segments[last + 1 : last + 2]
    parts = segments[max(first, 0) : inside[0] + 1], segments[inside[-1] : last + 1]
    return [[*before, *part, *after] for part in parts if len(part) > 1]


def _endings(words: Lexicon) -> tuple[Ints, Ints]:
    """A number for each word's length and syllables, and one for those with its ending.

    That is its last three segments, or more if it takes more to reach one before the last vowel.
    """
    symbols, offsets = words.padded(before=_LONGEST_ENDING, after=0)
    last = symbols[offsets[1:] - np.arange(1, _LONGEST_ENDING + 1)[:, None]]
    vowel = np.append(words.inventory.vowels, True)[last].argmax(axis=0)
    sizes = endings = words.lengths * (limits.WORD_SEGMENTS + 1) + words.syllable_counts
    for back, row in enumerate(last):
        endings = endings * (len(words.inventory) + 1) + row * (back <= np.maximum(vowel + 1, 2))
    return sizes, endings


def _times_in(ordered: Ints, keys: Ints) -> Ints:
    return ordered.searchsorted(keys, "right") - ordered.searchsorted(keys)


def _ngrams(words: Lexicon, order: int) -> _Sequences:
    grams, owners, ends = windows(words, order, len(words.inventory))
    keys = np.ravel_multi_index(tuple(grams.T), (len(words.inventory) + 1,) * order)
    return _Sequences(keys, owners, ends - order + 1, ends)


def _clusters(words: Lexicon) -> _Sequences:
    """Each run of consonants, with the word edge if it is at one. Pairs cover the shorter runs."""
    symbols, offsets = words.padded()
    places, vowels = np.arange(len(symbols)), np.append(words.inventory.vowels, False)[symbols]
    begins = vowels | np.roll(vowels, 1)
    begins[offsets[:-1]] = True
    starts = np.flatnonzero(begins)
    sizes = np.diff(starts, append=len(symbols))
    # A polynomial hash, which wraps round.
    powers = np.cumprod(np.full(sizes.max(initial=1), 0x1E3779B97F4A7C15))
    terms = (symbols + 1) * powers[places - np.repeat(starts, sizes)]
    keys = np.diff(np.append(0, np.cumsum(terms))[np.append(starts, len(symbols))])
    owners = np.searchsorted(offsets, starts, "right") - 1
    firsts = starts - offsets[owners] - 1
    # In a list with no vowels, such as one of onsets, a whole word would be one cluster.
    kept = (sizes > 2) & (words.syllable_counts[owners] > 0)
    return _Sequences(keys[kept], owners[kept], firsts[kept], (firsts + sizes - 1)[kept])
