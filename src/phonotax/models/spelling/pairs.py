"""Words as sequences of pairs, and the readings and spellings that their n-grams give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from phonotax.arrays import Bools, Ints, Json
from phonotax.errors import PhonotaxError
from phonotax.models.counts import Index
from phonotax.models.spelling.alignment import align
from phonotax.models.spelling.decoding import Decoder, Paths
from phonotax.models.spelling.kneser_ney import NAT, KneserNey, as_costs
from phonotax.phonology.chart import BUILT_IN
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.letters import as_letters, as_lines
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.pronouncing import stresses, stressless_symbols

_ORDER = 6
_BATCH = 2_000
# Costs are divided by this before they become confidences, which held-out words then bear out.
_TEMPERATURE = 1.6
# What the search did not find, as a share of the best that it did. No guess is certain.
_UNFOUND = 0.05
# The share of a path's cost that comes from its skeleton, in reading and in spelling.
_READING_SHARE, _SPELLING_SHARE = 0.3, 0.18
# N-grams favour short paths, so spellings get this back for each pair.
_LENGTH_BONUS = NAT // 2
# For a silent letter before a last one that never has it: e is silent in -med, but not in -mep.
_ODD_ENDING = 3 * NAT
# In a saved word, each pair is one character, from here up.
_FIRST_CODE, _MOST_PAIRS = ord("0"), 20_000


@dataclass(frozen=True, eq=False)
class PairNgrams:
    """Pair `i` is `letters[i]`, a place in `alphabet`, and `sounds[i]`. None is -1."""

    alphabet: tuple[str, ...]
    inventory: Inventory
    letters: Ints
    sounds: Ints
    # The training words, whose segments are pairs.
    aligned: Lexicon

    @classmethod
    def learn(cls, spellings: pl.Series, words: Lexicon) -> Self:
        written, base = as_letters(spellings), len(words.inventory) + 1
        letters, sounds, lengths = align(written, words, _stressless(words.inventory))
        # A silent letter after a vowel, as in seed, is another pair than one after a consonant.
        after_vowel = np.roll(np.append(words.inventory.vowels, False)[sounds], 1) & (sounds < 0)
        after_vowel[np.cumsum(lengths) - lengths] = False
        pairs = Index(((letters.astype(np.int64) + 1) * base + sounds + 1) * 2 + after_vowel)
        if len(pairs.keys) > _MOST_PAIRS:
            raise PhonotaxError(
                f"These spellings pair letters with sounds in over {_MOST_PAIRS:,} ways, which is "
                "too many to learn. Use a script that has fewer letters."
            )
        # The commonest pairs come first, so that most of a saved word is ASCII.
        order = np.argsort(-np.bincount(pairs.numbers), kind="stable")
        codes = Inventory(_codes(len(order)), BUILT_IN)
        aligned = Lexicon.of_lengths(codes, np.argsort(order)[pairs.numbers], lengths)
        letters, sounds = np.divmod(pairs.keys[order] // 2, base)
        return cls(written.inventory.segments, words.inventory, letters - 1, sounds - 1, aligned)

    @cached_property
    def words(self) -> Lexicon:
        """The training words, with their spellings."""
        heard = _side(self.aligned, self.sounds, self.inventory)
        return heard.spelled(self._written(self.aligned))

    def readings(self, spellings: pl.Series) -> pl.DataFrame:
        """Each `word`'s candidates for `text`, the likeliest first, with their `confidence`.

        A word with a letter that is not in the alphabet has none.
        """
        words = as_letters(spellings, self.alphabet)
        known = words.count(np.arange(len(words.inventory)) >= len(self.alphabet)) == 0
        found = []
        for rows in _batches(known & (words.lengths > 0)):
            paths = self._reader.paths(words.take(rows)._backwards())
            paths = paths._replace(pairs=paths.pairs._backwards())
            said = _side(paths.pairs, self.sounds, self.inventory)
            main = said.count(stresses(self.inventory) == 1).clip(max=2)
            costs = self._costs(paths, _READING_SHARE) + self._stress_costs[main]
            letters, both, owners = self._doubles(paths.pairs)
            np.add.at(costs, owners, both * self._double_costs[letters])
            costs += _ODD_ENDING * (self._known_endings.find(self._endings(paths.pairs)) < 0)
            found.append((rows[paths.words], said.forms, costs))
        return _ranked(found)

    def spellings(
        self, words: Lexicon, any_stress: Bools | bool = False, *, breadth: float = 1
    ) -> pl.DataFrame:
        """As `readings`, for words whose inventory begins with the model's.

        A `breadth` below 1 finds few but the likeliest, more quickly.
        """
        classes = _stressless(words.inventory)
        known = np.isin(classes, classes[self.sounds[self.sounds >= 0]])
        # A vowel that was never seen with this stress is spelled as with any other.
        exact = np.isin(words.segments, self.sounds)
        exact &= ~np.resize(any_stress, len(words))[words.owners]
        plain = replace(words.spelled(None), segments=classes[words.segments])
        marked = replace(plain, segments=np.where(exact, words.segments, -1))
        found = []
        for rows in _batches((words.count(~known) == 0) & (words.lengths > 0)):
            paths = self._speller.paths(
                plain.take(rows), marked.take(rows).segments, breadth=breadth
            )
            costs = self._costs(paths, _SPELLING_SHARE) - _LENGTH_BONUS * paths.pairs.lengths
            found.append((rows[paths.words], self._written(paths.pairs), costs))
        return _ranked(found)

    def _written(self, words: Lexicon) -> pl.Series:
        return as_lines(_side(words, self.letters, Inventory(self.alphabet, BUILT_IN)))

    def _doubles(self, words: Lexicon) -> tuple[Ints, Bools, Ints]:
        """Each doubled letter, whether both are said, and its word."""
        letters, said = self.letters[words.segments], (self.sounds >= 0)[words.segments]
        at = np.flatnonzero(letters[1:] == letters[:-1])
        at = at[(words.owners[at] == words.owners[at + 1]) & (letters[at] >= 0)]
        return letters[at], said[at] & said[at + 1], words.owners[at]

    @cached_property
    def _double_costs(self) -> Ints:
        """For saying both of a doubled letter, whose rarity each direction forgets."""
        letters, both, _ = self._doubles(self.aligned)
        twice, doubled = (np.bincount(letters, w, len(self.alphabet)) + 1 for w in (both, None))
        return 2 * as_costs(twice / doubled)

    def _endings(self, words: Lexicon) -> Ints:
        """A number for the last two pairs if the first is silent, as in -ed, and otherwise 0."""
        before, last = (words.segments[words.offsets[1:] - back] for back in (2, 1))
        silent = (self.sounds[before] < 0) & (words.lengths > 1)
        return np.where(silent, before * len(self.sounds) + last + 1, 0)

    @cached_property
    def _known_endings(self) -> Index:
        return Index(np.append(self._endings(self.aligned), 0))

    def _costs(self, paths: Paths, share: float) -> Ints:
        """Partly by n-grams in which consonants are alike, so any new cluster closes a syllable."""
        words, (classes, ngrams, within) = paths.pairs, self._skeletons
        skeletons = Lexicon.of_lengths(ngrams.inventory, classes[words.segments], words.lengths)
        choices = np.bincount(words.owners, within[words.segments], len(words))
        change = ngrams.costs_from_right(skeletons) + choices - paths.costs
        return np.asarray(paths.costs + share * change, dtype=np.int64)

    @cached_property
    def _skeletons(self) -> tuple[Ints, KneserNey, Ints]:
        """Each pair's class, the classes' n-grams, and each pair's cost within its class."""
        uses, said = np.bincount(self.aligned.segments), self.sounds >= 0
        vowels = said & self.inventory.vowels[self.sounds]
        vowel_letters = np.bincount(self.letters + 1, uses * said * (2 * vowels - 1)) > 0
        apart = vowels | (~said & vowel_letters[self.letters + 1])
        index = Index(np.where(apart, np.arange(len(uses)) + 2, said))
        classes, codes = index.numbers, Inventory(_codes(len(index.keys)), BUILT_IN)
        skeletons = Lexicon.of_lengths(codes, classes[self.aligned.segments], self.aligned.lengths)
        within = as_costs(uses / np.bincount(classes, uses)[classes])
        return classes, KneserNey(skeletons, _ORDER), within

    @cached_property
    def _stress_costs(self) -> Ints:
        """For no main stress, one, and more: what n-grams cannot count."""
        main = np.append(stresses(self.inventory) == 1, False)[self.sounds]
        counts = np.bincount(self.aligned.count(main).clip(max=2), minlength=3) + 1
        return as_costs(counts / counts.sum())

    @cached_property
    def _reader(self) -> Decoder:
        """From the right, since the letters after a vowel tell more of it than those before."""
        return Decoder(
            KneserNey(self.aligned._backwards(), _ORDER), self.letters, len(self.alphabet)
        )

    @cached_property
    def _speller(self) -> Decoder:
        ngrams, classes = (
            KneserNey(self.aligned, _ORDER),
            np.append(_stressless(self.inventory), -1),
        )
        return Decoder(ngrams, classes[self.sounds], len(self.inventory), self.sounds)

    def to_json(self) -> Json:
        return {
            "letters": [(*self.alphabet, "")[each] for each in self.letters],
            "sounds": [(*self.inventory.segments, "")[each] for each in self.sounds],
            "aligned": as_lines(self.aligned).str.join(" ").item(),
        }

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        alphabet = tuple(sorted(set("".join(saved["letters"]))))
        letters, sounds = (
            np.array([("", *symbols).index(each) - 1 for each in saved[side]])
            for side, symbols in (("letters", alphabet), ("sounds", inventory.segments))
        )
        aligned = as_letters(pl.Series(saved["aligned"].split(" ")), _codes(len(letters)))
        uses = np.bincount(aligned.segments, minlength=len(aligned.inventory))
        if not (len(uses) == len(letters) == len(sounds) and uses.all() and alphabet):
            raise ValueError("its words do not fit its pairs")
        return cls(alphabet, inventory, letters, sounds, aligned)


def _codes(number: int) -> tuple[str, ...]:
    return tuple(chr(_FIRST_CODE + each) for each in range(number))


def _batches(chosen: Bools) -> Iterator[Ints]:
    rows = np.flatnonzero(chosen)
    return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))


def _stressless(inventory: Inventory) -> Ints:
    """For each sound, the first that is the same but for stress."""
    plain = stressless_symbols(inventory)
    return np.array(list(map(plain.index, plain)))


def _side(words: Lexicon, symbols: Ints, inventory: Inventory) -> Lexicon:
    """The letters or the sounds of words that are made of pairs."""
    kept = words.on_tier(symbols >= 0)
    return Lexicon.of_lengths(inventory, symbols[kept.segments], kept.lengths)


def _ranked(batches: Sequence[tuple[Ints, pl.Series, Ints]]) -> pl.DataFrame:
    """Paths with one text are summed, in whole numbers so that their order cannot matter."""
    schema = {"word": pl.Int64, "text": pl.String, "cost": pl.Int64}
    paths = pl.concat([pl.DataFrame(schema=schema), *(pl.DataFrame(b, schema) for b in batches)])
    cost, weight = pl.col("cost"), pl.col("weight")
    odds = ((cost.min().over("word") - cost) / (NAT * _TEMPERATURE)).exp()
    return (
        paths.filter(pl.col("text") != "")
        .with_columns(weight=(odds * 2**30).cast(pl.Int64))
        .group_by("word", "text")
        .agg(weight.sum())
        .sort("word", "weight", "text", descending=[False, True, False])
        .select("word", "text", confidence=weight / (weight.sum().over("word") + _UNFOUND * 2**30))
    )
