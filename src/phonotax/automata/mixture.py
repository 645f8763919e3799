"""A mixture of log-linear n-gram models, with one component for each stratum of a lexicon.

In a stratum, the odds of the next symbol are a product of factors, each a table over that symbol
and one context. Some factors are shared by all strata, so that what holds throughout a language,
such as vowel harmony, is no reason to split it.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from phonotax.arrays import Bools, Floats, Ints, Json
from phonotax.automata.windows import windows
from phonotax.phonology.lexicon import Lexicon

# The contexts: none, the last segment, the one before it, the last vowel that is not transparent,
# and the number of vowels so far together with whether the last segment is one.
NONE, LAST, SECOND_LAST, HARMONY, PLACE = range(5)
SHARED, OWN = (LAST, SECOND_LAST, HARMONY), (NONE, LAST, SECOND_LAST, PLACE)
_MOST_SYLLABLES = 5


class Steps(NamedTuple):
    """Step `i` is `symbols[i]` in word `words[i]`, after `contexts[:, histories[i]]`."""

    words: Ints
    symbols: Ints
    histories: Ints
    contexts: Ints


def table_shape(segments: int) -> tuple[int, int]:
    """Of a factor: contexts by symbols, which end with the word edge and any new segment."""
    return max(segments + 2, 2 * _MOST_SYLLABLES + 2), segments + 2


def steps_of(lexicon: Lexicon, harmonic: Bools) -> Steps:
    """Each segment and final edge, for a model whose segments are those that `harmonic` masks."""
    edge = len(harmonic)
    grams, words, positions = windows(lexicon, 3, edge)
    symbols, places = grams[:, 2], np.arange(len(words))
    vowel = np.append(lexicon.inventory.vowels[:edge], [False, False])
    before = np.cumsum(vowel[symbols]) - vowel[symbols]
    syllables = np.minimum(before - before[places - positions], _MOST_SYLLABLES)
    contexts = np.array(
        [
            np.zeros_like(symbols),
            grams[:, 1],
            grams[:, 0],
            last_visible(symbols, np.append(harmonic, [True, False])),
            2 * syllables + vowel[grams[:, 1]],
        ]
    )
    keys = np.ravel_multi_index(tuple(contexts), (table_shape(edge)[0],) * len(contexts))
    _, first, histories = np.unique(keys, return_index=True, return_inverse=True)
    return Steps(words, symbols, histories, contexts[:, first])


def last_visible(symbols: Ints, visible: Bools) -> Ints:
    """Before each symbol, the last that is `visible`. The edge, which ends the list, must be."""
    latest = np.maximum.accumulate(np.where(visible[symbols], np.arange(len(symbols)), -1))
    return np.roll(symbols[latest], 1)


@dataclass(frozen=True, eq=False)
class Mixture:
    """The logs of the factors: `shared` [factors, *table], and `own` [strata, factors, *table]."""

    harmonic: Bools
    shares: Floats
    shared: Floats
    own: Floats

    def step_log_probabilities(self, steps: Steps) -> Floats:
        """[steps, strata]"""
        base = sum(t[steps.contexts[c]] for c, t in zip(SHARED, self.shared, strict=True))
        columns = []
        for tables in self.own:
            merit = base + sum(t[steps.contexts[c]] for c, t in zip(OWN, tables, strict=True))
            merit -= np.log(np.exp(merit).sum(axis=1, keepdims=True))
            columns.append(merit[steps.histories, steps.symbols])
        return np.column_stack(columns)

    def joint(self, lexicon: Lexicon) -> Floats:
        """ln P(word, stratum), as [words, strata]."""
        steps = steps_of(lexicon, self.harmonic)
        each = self.step_log_probabilities(steps).T
        sums = np.column_stack([np.bincount(steps.words, column) for column in each])
        return np.asarray(sums + np.log(self.shares))

    def take(self, strata: Ints) -> Self:
        return type(self)(self.harmonic, self.shares[strata], self.shared, self.own[strata])

    def to_json(self) -> Json:
        return {name: value.tolist() for name, value in vars(self).items()}

    @classmethod
    def from_json(cls, saved: Json, segments: int, strata: int) -> Self:
        table = table_shape(segments)
        shapes = {
            "shares": (strata,),
            "shared": (len(SHARED), *table),
            "own": (strata, len(OWN), *table),
        }
        arrays = {name: np.array(saved[name], float).reshape(s) for name, s in shapes.items()}
        if not all((np.abs(a) < 100).all() for a in arrays.values()) or arrays["shares"].min() <= 0:
            raise ValueError("its probabilities are out of range")
        return cls(np.array(saved["harmonic"], bool).reshape(segments), **arrays)


def posteriors(joint: Floats) -> tuple[Floats, Floats]:
    """Each word's probability of each stratum, and its log probability over all of them."""
    peak = joint.max(axis=1, keepdims=True)
    odds = np.exp(joint - peak)
    total = odds.sum(axis=1, keepdims=True)
    return odds / total, (peak + np.log(total))[:, 0]
