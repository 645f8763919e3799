"""Neighbours: the words that are one substitution, insertion or deletion away (Luce 1986)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from phonotax.arrays import Ints, Json, Progress
from phonotax.errors import counted
from phonotax.models.base import Columns
from phonotax.models.explanation import Explanation, Part
from phonotax.models.lexical import AnalogicalModel, bare
from phonotax.models.parts import positions
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

RULE = (
    "every training row counts, so homophones count apart unless --distinct forms merged them; "
    "a word that sounds the same is no neighbour"
)
Hashes = NDArray[np.uint64]


class _Keys(NamedTuple):
    """Hashes of each word, and for each segment, of its word with it blanked, and without it."""

    whole: Hashes
    blanked: Hashes
    shortened: Hashes
    # The words of `shortened`. Of a doubled segment only one is dropped: both give the same word.
    shortened_words: Ints


def _hashed(at: Ints, segments: Ints | int) -> Hashes:
    """Steele, Lea and Flood's SplitMix64, of a segment in a position."""
    mixed = ((at << 20) + segments + 2).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed


def _keys(words: Lexicon) -> _Keys:
    """A word's hash is the sum of its segments', so that one edit changes it by a known amount."""
    at, owners = positions(words), words.owners
    table = _hashed(
        np.arange(-1, at.max(initial=0) + 1)[:, None], np.arange(-1, len(words.inventory))
    )
    here, earlier = table[at + 1, words.segments + 1], table[at, words.segments + 1]
    before, after = (np.insert(np.cumsum(terms), 0, 0) for terms in (here, earlier))
    starts, stops = words.offsets[:-1], words.offsets[1:]
    whole = before[stops] - before[starts]
    shortened = before[:-1] - after[1:] + (after[stops] - before[starts])[owners]
    distinct = (at == 0) | (words.segments != np.roll(words.segments, 1))
    blanked = whole[owners] - here + table[at + 1, 0]
    return _Keys(whole, blanked, shortened[distinct], owners[distinct])


class _Index:
    def __init__(self, keys: Hashes, words: Ints) -> None:
        order = np.argsort(keys)
        self.keys, self.words = keys[order], words[order]

    def pairs(self, keys: Hashes, words: Ints) -> Ints:
        """Two rows: each of `words`, beside every indexed word that has its key."""
        order = np.argsort(keys)  # A search in order stays in the processor's cache.
        first, last = (np.searchsorted(self.keys, keys[order], side) for side in ("left", "right"))
        found = last - first
        places = np.repeat(last - np.cumsum(found), found) + np.arange(found.sum())
        return np.array([np.repeat(words[order], found), self.words[places]], dtype=np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class NeighborModel(AnalogicalModel):
    """The score is the summed weight of a word's neighbours: their number, if none is weighted."""

    kind = "neighbors"
    needs_features = False

    @classmethod
    def learn(cls, lexicon: Lexicon, *, progress: Progress | None = None) -> Self:
        """Neighbours are named by their transcriptions, since no other column is ever saved."""
        return cls(lexicon.inventory, bare(lexicon))

    def measure(self, lexicon: Lexicon) -> Columns:
        words, neighbors, real = self._pairs(lexicon)
        weights = self.words.weights[neighbors]
        order = np.argsort(weights, kind="stable")
        names = pl.DataFrame({"word": words, "name": self.words.names.gather(neighbors)})
        lists = names.unique().sort("name").group_by("word").agg(pl.col("name").str.join(", "))
        listed = pl.repeat("", len(lexicon), eager=True).scatter(lists["word"], lists["name"])
        return {
            "score": np.bincount(words[order], weights[order], len(lexicon)).astype(np.float64),
            "neighbors": np.bincount(words, minlength=len(lexicon)),
            "neighbor_words": listed,
            "in_lexicon": real,
        }

    def account(self, word: Lexicon) -> Explanation:
        values = pl.DataFrame(dict(self.measure(word))).row(0, named=True)
        found = self.words.take(self._pairs(word)[1]).merged()
        edits = {-1: "deletion", 0: "substitution", 1: "insertion"}
        parts = [
            Part(form, weight, remark=edits[length - len(word.segments)])
            for form, weight, length in zip(found.forms, found.weights, found.lengths, strict=True)
        ]
        verdict = f"{counted(values['neighbors'], 'neighbour')} ({RULE})"
        return Explanation(word.symbols(0), verdict, values, parts, "weight")

    def _pairs(self, lexicon: Lexicon) -> tuple[Ints, Ints, NDArray[np.bool_]]:
        """Words beside their neighbours, and whether each word is in the lexicon itself."""
        own, whole, blanked, shortened = self._indexes
        keys, numbers = _keys(lexicon), np.arange(len(lexicon))
        words, neighbors = np.hstack(
            [
                blanked.pairs(keys.blanked, lexicon.owners),
                whole.pairs(keys.shortened, keys.shortened_words),
                shortened.pairs(keys.whole, numbers),
            ]
        )
        same = keys.whole[words] == own[neighbors]
        return words[~same], neighbors[~same], np.bincount(words[same], minlength=len(lexicon)) > 0

    @cached_property
    def _indexes(self) -> tuple[Hashes, _Index, _Index, _Index]:
        keys = _keys(self.words)
        return (
            keys.whole,
            _Index(keys.whole, np.arange(len(self.words))),
            _Index(keys.blanked, self.words.owners),
            _Index(keys.shortened, keys.shortened_words),
        )

    def to_json(self, words: bool = True) -> Json:
        settings = {"rows": len(self.words), "homophones": RULE}
        return {"settings": settings, **self._saved_words(words)}

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(inventory, Lexicon.from_json(saved["words"], inventory))
