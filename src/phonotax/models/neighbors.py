"""Neighbours: the words that are one substitution, insertion or deletion away (Luce 1986)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from phonotax.arrays import Bools, Floats, Ints, Json
from phonotax.errors import counted
from phonotax.models.base import Columns
from phonotax.models.explanation import Explanation, Part
from phonotax.models.lexical import AnalogicalModel
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

RULE = (
    "every training row counts, so homophones count apart unless they were merged; "
    "a word that sounds the same is no neighbour"
)
Hashes = NDArray[np.uint64]


class _Hashed(NamedTuple):
    hashes: Hashes
    words: Ints


class _Keys(NamedTuple):
    """Each word whole, then with each segment blanked in turn, and with each one dropped."""

    whole: _Hashed
    blanked: _Hashed
    shortened: _Hashed


class _Forms(NamedTuple):
    """The distinct forms of a lexicon, so that no number of homophones slows a search."""

    hashes: Hashes
    of_rows: Ints
    weights: Floats
    keys: _Keys


def _mixed(at: Ints, segments: Ints | int) -> Hashes:
    """Steele, Lea and Flood's SplitMix64, of a segment in a position."""
    mixed = ((at << 20) + segments + 2).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed


def _keys(words: Lexicon) -> _Keys:
    """A word's hash is the sum of its segments', so that one edit changes it by a known amount."""
    at, owners = words.positions, words.owners
    table = _mixed(
        np.arange(-1, at.max(initial=0) + 1)[:, None], np.arange(-1, len(words.inventory))
    )
    cells = at * table.shape[1] + words.segments + 1
    here, earlier = table[1:].take(cells), table.take(cells)
    before, after = (np.insert(np.cumsum(terms), 0, 0) for terms in (here, earlier))
    starts, stops = words.offsets[:-1], words.offsets[1:]
    whole = before[stops] - before[starts]
    shortened = before[:-1] - after[1:] + np.repeat(after[stops] - before[starts], words.lengths)
    # Of a doubled segment only one is dropped, since both give the same word.
    distinct = (at == 0) | (words.segments != np.roll(words.segments, 1))
    blanked = np.repeat(whole, words.lengths) - here + table[1:, 0].take(at)
    return _Keys(
        _Hashed(whole, np.arange(len(words))),
        _Hashed(blanked, owners),
        _Hashed(shortened[distinct], owners[distinct]),
    )


def _matches(left: _Hashed, right: _Hashed) -> Ints:
    """Two rows: each word on the left, beside every one on the right that has the same hash."""
    # Few hashes match, so a sieve on their leading bits leaves little to sort.
    kept = np.flatnonzero(_sieved(left.hashes, right.hashes))
    sought = left.hashes[kept]
    near = np.flatnonzero(_sieved(right.hashes, sought))
    near = near[np.argsort(right.hashes[near])]
    first, last = (np.searchsorted(right.hashes[near], sought, side) for side in ("left", "right"))
    found = last - first
    places = np.repeat(last - np.cumsum(found), found) + np.arange(found.sum())
    return np.array([np.repeat(left.words[kept], found), right.words[near[places]]], np.int64)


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
    _needs_features = False

    @classmethod
    def _learn(cls, lexicon: Lexicon, settings: object = None) -> Self:
        return cls(lexicon.inventory, lexicon.bare())

    def _measure(self, lexicon: Lexicon) -> Columns:
        words, forms, real = self._pairs(lexicon)
        order = np.argsort(forms)  # So that no sum depends on the order of the training rows.
        words, forms = words[order], forms[order]
        return {
            "score": np.bincount(words, self._forms.weights[forms], len(lexicon)).astype(float),
            "neighbors": self._rows_of(words, forms, len(lexicon)),
            "neighbor_words": self._listed(words, forms, len(lexicon)),
            "in_lexicon": real,
        }

    def _search(self, lexicon: Lexicon) -> tuple[Ints, Callable[[int], Lexicon]]:
        """The column `neighbors`, and any one word's neighbours, since naming them all is slow."""
        words, forms, _ = self._pairs(lexicon)

        def found(word: int) -> Lexicon:
            return self.words.take(np.isin(self._forms.of_rows, forms[words == word])).merged()

        return self._rows_of(words, forms, len(lexicon)), found

    def _rows_of(self, words: Ints, forms: Ints, size: int) -> Ints:
        return np.bincount(words, np.bincount(self._forms.of_rows)[forms], size).astype(np.int64)

    def _account(self, word: Lexicon) -> Explanation:
        values = pl.DataFrame(dict(self._measure(word))).row(0, named=True)
        found = self._search(word)[1](0)
        edits = {-1: "deletion", 0: "substitution", 1: "insertion"}
        parts = [
            Part(name, weight, remark=edits[length - len(word.segments)])
            for name, weight, length in zip(found.names, found.weights, found.lengths, strict=True)
        ]
        verdict = f"{counted(values['neighbors'], 'neighbour')} ({RULE})"
        return Explanation(word.symbols(0), verdict, values, parts, "weight")

    def _distinct_counts(self, lexicon: Lexicon) -> tuple[Ints, Ints]:
        """How many distinct forms are one edit from each word, and how many one substitution."""
        words, forms, _ = self._pairs(lexicon)
        lengths = np.zeros(len(self._forms.hashes), dtype=np.int64)
        lengths[self._forms.of_rows] = self.words.lengths
        substituted = words[lengths[forms] == lexicon.lengths[words]]
        edits, substitutions = (
            np.bincount(w, minlength=len(lexicon)) for w in (words, substituted)
        )
        return edits, substitutions

    def _pairs(self, lexicon: Lexicon) -> tuple[Ints, Ints, Bools]:
        """Words beside the forms of their neighbours, and whether each word is in the lexicon."""
        keys, own = _keys(lexicon), self._forms.keys
        words, forms = np.hstack(
            [
                _matches(keys.blanked, own.blanked),
                _matches(keys.shortened, own.whole),
                _matches(keys.whole, own.shortened),
            ]
        )
        same = keys.whole.hashes[words] == self._forms.hashes[forms]
        return words[~same], forms[~same], np.bincount(words[same], minlength=len(lexicon)) > 0

    def _listed(self, words: Ints, forms: Ints, size: int) -> pl.Series:
        rows = np.flatnonzero(np.isin(self._forms.of_rows, forms))
        names = pl.DataFrame(
            {"form": self._forms.of_rows[rows], "name": self.words.take(rows).names}
        )
        pairs = pl.DataFrame({"word": words, "form": forms}).join(names.unique(), "form")
        lists = pairs.group_by("word").agg(pl.col("name").sort().str.join(", "))
        return pl.repeat("", size, eager=True).scatter(lists["word"], lists["name"])

    @cached_property
    def _forms(self) -> _Forms:
        keys = _keys(self.words)
        hashes, first, of_rows = np.unique(
            keys.whole.hashes, return_index=True, return_inverse=True
        )
        stands = np.bincount(first, minlength=len(of_rows)) > 0
        kept = [(each, stands.take(each.words)) for each in keys]
        distinct = _Keys(
            *(_Hashed(each.hashes[k], of_rows.take(each.words[k])) for each, k in kept)
        )
        order = np.argsort(self.words.weights)
        weights = np.bincount(of_rows[order], self.words.weights[order]).astype(np.float64)
        return _Forms(hashes, of_rows.astype(np.int64), weights, distinct)

    def _to_json(self, words: bool = True) -> Json:
        settings = {"rows": len(self.words), "homophones": RULE}
        return {"settings": settings, **self._saved_words(words)}

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(inventory, Lexicon.from_json(saved["words"], inventory))
