"""The parts of words, and the ways to make one score of them (Albright's (17)).

A part is an n-gram, a constituent or a match of a constraint. A word's score is the sum of its
parts or the worst of them, over the whole word, its onset or its rhyme.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Self

import numpy as np

from phonotax.arrays import Floats, Ints
from phonotax.models.explanation import Part
from phonotax.phonology.lexicon import Lexicon
from phonotax.settings import Settings, setting

if TYPE_CHECKING:
    from phonotax.phonology.patterns import Pattern

Combine = Literal["cumulative", "worst"]
Domain = Literal["word", "onset", "rhyme"]


class Rescoring(Settings):
    combine: Combine = setting("Add up a word's parts, or take the worst.", default="cumulative")
    over: Domain = setting(
        "Score the word, what comes before its first vowel, or the rest.", default="word"
    )


@dataclass(frozen=True)
class Parts:
    """Part `i` is in word `words[i]`, ends at position `ends[i]`, and adds `values[i]` to a score.

    The final edge is at the word's length. `describe(i)` is called only for what a reader sees.
    """

    words: Ints
    ends: Ints
    values: Floats
    describe: Callable[[int], Part]

    @classmethod
    def joined(cls, several: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(len(parts.values) for parts in several)])

        def describe(index: int) -> Part:
            which = int(np.searchsorted(starts, index, side="right")) - 1
            return several[which].describe(index - starts[which])

        none = np.zeros(0, dtype=np.int64)
        return cls(
            np.concatenate([none, *(parts.words for parts in several)]),
            np.concatenate([none, *(parts.ends for parts in several)]),
            np.concatenate([np.zeros(0), *(parts.values for parts in several)]),
            describe,
        )

    def take(self, which: Ints) -> Self:
        words, ends, values = self.words[which], self.ends[which], self.values[which]
        return type(self)(words, ends, values, lambda index: self.describe(int(which[index])))

    def within(self, domain: Domain, lexicon: Lexicon) -> Self:
        """The onset has the parts that end before a word's first vowel, and the rhyme the rest."""
        if domain == "word":
            return self
        in_onset = self.ends < first_vowels(lexicon)[self.words]
        return self.take(np.flatnonzero(in_onset == (domain == "onset")))

    def worst(self) -> Self:
        """The lowest part of each word; of equals, the first."""
        order = np.lexsort((self.ends, self.values, self.words))
        return self.take(order[np.diff(self.words[order], prepend=-1) > 0])

    def sums(self, words: int) -> Floats:
        return np.bincount(self.words, self.values, words).astype(np.float64)

    def impossible(self) -> dict[int, str]:
        """For each word that has a part of probability 0, the reason that it has no score."""
        zeros = self.take(np.flatnonzero(np.isneginf(self.values))).worst()
        return {
            word: f"probability 0, since training never had {zeros.describe(index).name}"
            for index, word in enumerate(zeros.words.tolist())
        }


def violations(lexicon: Lexicon, patterns: Sequence[Pattern], weights: Floats) -> Parts:
    """Each match of a constraint is a part, worth minus the constraint's weight."""

    def matches(pattern: Pattern, weight: float) -> Parts:
        words, ends = pattern.ends(lexicon)

        def describe(index: int) -> Part:
            spans = pattern.spans(lexicon, words[index])
            return Part(f"*{pattern}", -weight, [s for s in spans if s[-1:] == (ends[index],)])

        return Parts(words, ends, np.full(len(words), -weight, dtype=np.float64), describe)

    return Parts.joined([matches(*pair) for pair in zip(patterns, weights, strict=True)])


def first_vowels(lexicon: Lexicon) -> Ints:
    """The position of each word's first vowel; beyond the final edge in a word that has none."""
    first = lexicon.lengths + 1
    nuclei = np.flatnonzero(lexicon.inventory.vowels[lexicon.segments])
    np.minimum.at(first, lexicon.owners[nuclei], lexicon.positions[nuclei])
    return first
