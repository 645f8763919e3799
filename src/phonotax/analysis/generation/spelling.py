"""Spellings for nonce words: each reads back as its sounds, and is no real word."""

import math
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
import polars as pl

from phonotax.analysis.generation.real_words import KnownWords
from phonotax.analysis.generation.scorers import converted
from phonotax.arrays import Ints
from phonotax.formats.english_dictionary import headwords
from phonotax.models.spelling.pairs import PairNgrams
from phonotax.phonology.letters import folded
from phonotax.phonology.lexicon import Lexicon

# How many of a word's likeliest spellings are tried.
_TRIED = 4
_LIKELY = 0.1
# A beam of this breadth misses the likeliest spelling of one word in 14, in half the time.
_QUICK = 0.85
# A spelling must be this many times as likely to be read rightly as in any one other way.
_CLEARLY = 1.5
# In nats, the cost of a letter that two words of an item do not share.
_UNLIKE = 1.5
# Words are spelled in this proportion to those still wanted, since some have no spelling.
SPARE = 2


@dataclass(frozen=True)
class Writer:
    ngrams: PairNgrams
    real: KnownWords

    def spelled(self, words: Lexicon, *, choosy: bool = True) -> Lexicon:
        """The words with their spellings, which are empty where none was found.

        If `choosy`, only a word's likeliest spelling will do, as the most natural one. And none
        will if a likely one is a real word's: some speakers may say that word so.
        """
        if choosy:
            doubtful = (pl.col("real") & (pl.col("confidence") >= _LIKELY)).any().over("word")
            first = pl.col("word").is_first_distinct() & ~pl.col("real") & ~doubtful
            found = self._read_back(words, self._guesses(words, _QUICK).filter(first))
        else:
            found = self.every_spelling(words, _TRIED).unique("word", keep="first")
        return words.spelled(words.spelled(None).written.scatter(found["word"], found["text"]))

    def every_spelling(self, words: Lexicon, tried: int, breadth: float = 1) -> pl.DataFrame:
        """The `word` and `text` of those that will do, among the `tried` likeliest: best first."""
        guesses = self._guesses(words, breadth).filter(~pl.col("real"))
        return self._read_back(words, guesses.filter(pl.int_range(pl.len()).over("word") < tried))

    def spelled_alike(self, words: Lexicon, size: int) -> Lexicon:
        """Each run of `size` words is an item, whose spellings are to differ least."""
        choices: list[list[tuple[str, float]]] = [[] for _ in range(len(words))]
        for word, text, confidence, _ in self.every_spelling(words, 2 * _TRIED).rows():
            choices[word].append((text, -math.log(confidence + 1e-9)))
        items = (_alike(choices[start : start + size]) for start in range(0, len(words), size))
        return words.spelled(pl.Series([text for item in items for text in item], dtype=pl.String))

    def first_spelled(
        self, words: Lexicon, n: int, *, choosy: bool = True
    ) -> tuple[Ints, pl.Series]:
        """The places of the first `n` words that have a spelling, and those spellings.

        If too few have one, any spelling will do, and then the first words with none.
        """
        spellings = words.take([]).spelled(None).written
        while len(spellings) < len(words) and (lacking := n - int((spellings != "").sum())) > 0:
            stop = len(spellings) + max(SPARE * lacking + 20, len(spellings) // 8)
            some = words.take(np.arange(len(spellings), min(stop, len(words))))
            spellings = pl.concat([spellings, self.spelled(some, choosy=choosy).written])
        if choosy and (spellings != "").sum() < n:
            return self.first_spelled(words, n, choosy=False)
        places = np.argsort((spellings == "").to_numpy(), kind="stable")[:n]
        return places, spellings.gather(places)

    def _guesses(self, words: Lexicon, breadth: float) -> pl.DataFrame:
        own = converted(words, self.ngrams.inventory)
        guesses = self.ngrams.spellings(own, not words.inventory.has_stress, breadth=breadth)
        text = pl.lit(headwords(guesses["text"]))
        usual = pl.lit(headwords(folded(words.written)).gather(guesses["word"]))
        # A real word is not respelled by accents, or a letter more or less at its end: schoole.
        trivial = (text.str.starts_with(usual) & (usual != "")) | usual.str.starts_with(text)
        plain = guesses.filter(~trivial & ~text.str.contains("^['-]|['-]$"))
        return plain.with_columns(real=self.real.are_spelled(plain["text"]))

    def _read_back(self, words: Lexicon, guesses: pl.DataFrame) -> pl.DataFrame:
        readings = self.ngrams.readings(guesses["text"])
        own = converted(words, self.ngrams.inventory)
        wanted = own.forms.gather(guesses["word"].gather(readings["word"]))
        said, wanted = (self._compared(each, words) for each in (readings["text"], wanted))
        same = readings.with_columns(same=said == wanted)
        right, wrong = (pl.col("confidence").filter(pl.col("same") == x) for x in (True, False))
        clear = pl.col("same").first() & (right.sum() >= _CLEARLY * wrong.max().fill_null(0))
        good = same.group_by("word").agg(clear=clear).filter("clear")
        return guesses[good["word"].sort()]

    def _compared(self, forms: pl.Series, words: Lexicon) -> pl.Series:
        """Without secondary stress, which spelling hardly shows, or any if the words have none."""
        main = words.inventory.has_stress
        if self.ngrams.inventory.is_arpabet:
            return forms.str.replace_all("[02]" if main else "[012]", "")
        return forms.str.replace_all("ˌ" if main else "[ˈˌ]", "")


def _alike(choices: list[list[tuple[str, float]]]) -> list[str]:
    """From each word's spellings, with their costs. A letter unlike the first word's costs more."""

    def nearest(first: str, own: list[tuple[str, float]]) -> tuple[float, str]:
        return min((cost + _UNLIKE * _differing(first, text), text) for text, cost in own)

    filled = [own or [("", 0.0)] for own in choices]
    ways = [[(cost, text), *(nearest(text, own) for own in filled[1:])] for text, cost in filled[0]]
    return [text for _, text in min(ways, key=lambda way: sum(cost for cost, _ in way))]


def _differing(first: str, second: str) -> int:
    shared = sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    return len(first) + len(second) - 2 * shared
