"""The words that a nonce word must not be, by sound or by spelling."""

import codecs
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import polars as pl

from phonotax.analysis.generation.likeness import sound_keys
from phonotax.arrays import Bools
from phonotax.formats.english_dictionary import ENGLISH, entries
from phonotax.phonology.letters import folded
from phonotax.phonology.lexicon import HOMOPHONES, Lexicon

SOUNDS, SPELLINGS = ENGLISH / "real-sounds.parquet", ENGLISH / "real-spellings.parquet"
TABOO_SOUNDS = ENGLISH / "taboo-sounds.parquet"


@dataclass(frozen=True, eq=False)
class Texts:
    """Texts to find whole, in sorted order, and others to find as parts too."""

    whole: pl.Series
    parts: Sequence[str] = ()

    @classmethod
    def of(cls, lists: Iterable[pl.Series]) -> Self:
        return cls(pl.concat([pl.Series([], dtype=pl.String), *lists]).rechunk().sort())

    def has(self, texts: pl.Series) -> Bools:
        found = self.has_part(texts)
        if len(self.whole) and len(texts):
            places = self.whole.search_sorted(texts).clip(upper_bound=len(self.whole) - 1)
            found = found | (self.whole.gather(places) == texts).to_numpy()
        return found

    def has_part(self, texts: pl.Series) -> Bools:
        if not self.parts:
            return np.zeros(len(texts), dtype=bool)
        return texts.str.contains_any(list(self.parts)).to_numpy()


@dataclass(frozen=True, eq=False)
class KnownWords:
    sounds: tuple[Texts, ...] = ()
    spellings: tuple[Texts, ...] = ()

    @classmethod
    def of(cls, lists: Sequence[Lexicon]) -> Self:
        spelled = (folded(each.spellings) for each in lists if each.spellings is not None)
        return cls(
            (Texts.of(keys for each in lists for keys in sound_keys(each)),),
            (Texts.of(each.str.split(HOMOPHONES).explode().drop_nulls() for each in spelled),),
        )

    def __or__(self, other: Self) -> Self:
        return type(self)(self.sounds + other.sounds, self.spellings + other.spellings)

    def sound_like(self, words: Lexicon) -> Bools:
        keys = pl.concat(sound_keys(words))
        found = np.any([each.has(keys) for each in self.sounds], axis=0)
        return np.asarray(found.reshape(-1, max(len(words), 1)).any(axis=0)[: len(words)])

    def are_taboo(self, words: Lexicon) -> Bools:
        pairs = ((each, keys) for keys in sound_keys(words) for each in self.sounds)
        return np.asarray(np.any([each.has_part(keys) for each, keys in pairs], axis=0))

    def are_spelled(self, spellings: pl.Series) -> Bools:
        return np.asarray(np.any([each.has(spellings) for each in self.spellings], axis=0))


@cache
def english() -> KnownWords:
    """The dictionary's words and the spelling lists', and anything with a taboo word in it."""
    sounds, spellings, taboo = (
        pl.read_parquet(path, glob=False).to_series().rechunk()
        for path in (SOUNDS, SPELLINGS, TABOO_SOUNDS)
    )
    return KnownWords((Texts(sounds, taboo.to_list()),), (Texts(spellings, taboo_spellings()),))


def with_english(words: Lexicon | None) -> KnownWords:
    """Those words too. Most are the dictionary's, and need no second look."""
    if words is None:
        return english()
    own = pl.DataFrame({"spelling": words.written, "form": words.forms}).with_row_index()
    others = own.join(entries(own["spelling"]), ["spelling", "form"], how="anti")["index"]
    return english() | KnownWords.of([words.take(others.to_numpy())]) if len(others) else english()


def taboo_spellings() -> list[str]:
    lines = (ENGLISH / "taboo.txt").read_text(encoding="utf-8").splitlines()[1:]
    return [codecs.decode(line, "rot13") for line in lines]
