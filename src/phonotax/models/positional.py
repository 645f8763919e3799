"""Positional probabilities (Vitevitch and Luce 2004)."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from phonotax import limits
from phonotax.arrays import Ints, Json
from phonotax.automata.windows import Windows, windows
from phonotax.models.base import SummedModel
from phonotax.models.counts import Counts, for_counting
from phonotax.models.explanation import Part
from phonotax.models.lexical import LexicalModel, loaded_words
from phonotax.models.parts import Parts
from phonotax.models.settings import PositionalSettings
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True, eq=False, repr=False)
class PositionalModel(SummedModel, LexicalModel):
    """1 plus the sum of each n-gram's share among those at the same distance from the word's start.

    A row of `counts` is a position, then the n-gram as one number.
    """

    kind = "positional"
    _needs_features = False
    _part_unit = "probability"
    _constant = 1.0

    order: int
    smoothing: Literal["none", "add-one"]
    counts: Counts

    @classmethod
    def _learn(cls, lexicon: Lexicon, settings: PositionalSettings) -> Self:
        order, smoothing = settings.order, settings.smoothing
        sizes, counted = _sizes(lexicon.inventory, order), for_counting(lexicon)
        found = windows(counted, order)
        counts = Counts.of(
            position_rows(found, lexicon.inventory), counted.weights[found.words], *sizes
        )
        return cls(lexicon.inventory, order, smoothing, counts, words=lexicon.bare())

    def _parts(self, lexicon: Lexicon) -> Parts:
        found = windows(lexicon, self.order)
        values = self.counts.probabilities(position_rows(found, self.inventory), self.smoothing)
        values[(found.grams >= len(self.inventory)).any(axis=1)] = 0

        def describe(index: int) -> Part:
            span = list(range(found.ends[index] + 1 - self.order, found.ends[index] + 1))
            name = " ".join(lexicon.inventory.segments[s] for s in found.grams[index])
            return Part(f"{name} at position {span[0] + 1}", values[index], [span])

        return Parts(found.words, found.ends, values, describe)

    def _to_json(self, words: bool = True) -> Json:
        settings = {"order": self.order, "smoothing": self.smoothing}
        return {"settings": settings, **self.counts.to_json(), **self._saved_words(words)}

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        settings = PositionalSettings(**saved["settings"])
        order, smoothing = settings.order, settings.smoothing
        counts = Counts.from_json(saved, *_sizes(inventory, order))
        return cls(inventory, order, smoothing, counts, words=loaded_words(saved, inventory))


def _sizes(inventory: Inventory, order: int) -> tuple[int, int]:

    return len(inventory) ** order, max(len(inventory) ** order, limits.WORD_SEGMENTS)


def position_rows(found: Windows, inventory: Inventory) -> Ints:
    """Each n-gram's position, beside the n-gram as one number."""
    rows = np.array([found.ends, np.zeros_like(found.ends)])
    for segments in found.grams.T:
        rows[1] = rows[1] * len(inventory) + np.minimum(segments, len(inventory) - 1)
    return rows.T
