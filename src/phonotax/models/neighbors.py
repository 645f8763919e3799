"""Neighbours: the words that are one substitution, insertion or deletion away (Luce 1986)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from phonotax.arrays import Bools, Ints, Json, Progress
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
    cells = at * table.shape[1] + words.segments + 1
    here, earlier = table[1:].take(cells), table.take(cells)
    before, after = (np.insert(np.cumsum(terms), 0, 0) for terms in (here, earlier))
    starts, stops = words.offsets[:-1], words.offsets[1:]
    whole = before[stops] - before[starts]
    shortened = before[:-1] - after[1:] + np.repeat(after[stops] - before[starts], words.lengths)
    distinct = (at == 0) | (words.segments != np.roll(words.segments, 1))
    blanked = np.repeat(whole, words.lengths) - here + table[1:, 0].take(at)
    return _Keys(whole, blanked, shortened[distinct], owners[distinct])


def _matches(keys: Hashes, words: Ints, own_keys: Hashes, own_words: Ints) -> Ints:
    """Two rows: each of `words`, beside every one of `own_words` that has the same key."""
    # Few keys match, so a sieve on their leading bits leaves little to sort.
    kept = np.flatnonzero(_sieved(keys, own_keys))
    own = np.flatnonzero(_sieved(own_keys, keys[kept]))
    own = own[np.argsort(own_keys[own])]
    first, last = (np.searchsorted(own_keys[own], keys[kept], side) for side in ("left", "right"))
    found = last - first
    places = np.repeat(last - np.cumsum(found), found) + np.arange(found.sum())
    return np.array([np.repeat(words[kept], found), own_words[own[places]]], dtype=np.int64)


def _sieved(keys: Hashes, others: Hashes) -> Bools:
    """True for every key that is among the others, and for few that are not."""
    bits = len(others).bit_length() + 3
    present = np.zeros(2**bits, dtype=bool)
    present[(others >> np.uint64(64 - bits)).view(np.int64)] = True
    return present.take((keys >> np.uint64(64 - bits)).view(np.int64))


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
        named, numbers = np.unique(neighbors, return_inverse=True)
        names = pl.DataFrame({"word": words, "name": self.words.take(named).names.gather(numbers)})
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

    def _pairs(self, lexicon: Lexicon) -> tuple[Ints, Ints, Bools]:
        """Words beside their neighbours, and whether each word is in the lexicon itself."""
        keys, own = _keys(lexicon), self._own_keys
        numbers, own_numbers = np.arange(len(lexicon)), np.arange(len(self.words))
        words, neighbors = np.hstack(
            [
                _matches(keys.blanked, lexicon.owners, own.blanked, self.words.owners),
                _matches(keys.shortened, keys.shortened_words, own.whole, own_numbers),
                _matches(keys.whole, numbers, own.shortened, own.shortened_words),
            ]
        )
        same = keys.whole[words] == own.whole[neighbors]
        return words[~same], neighbors[~same], np.bincount(words[same], minlength=len(lexicon)) > 0

    @cached_property
    def _own_keys(self) -> _Keys:
        return _keys(self.words)

    def to_json(self, words: bool = True) -> Json:
        settings = {"rows": len(self.words), "homophones": RULE}
        return {"settings": settings, **self._saved_words(words)}

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(inventory, Lexicon.from_json(saved["words"], inventory))
