"""The Generalized Neighborhood Model (Bailey and Hahn 2001)."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import polars as pl

from phonotax.arrays import Floats, Json
from phonotax.models.base import Columns
from phonotax.models.counts import for_counting
from phonotax.models.explanation import Explanation, Part
from phonotax.models.lexical import AnalogicalModel
from phonotax.models.settings import GnmSettings
from phonotax.models.similarity import segment_similarity
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

if TYPE_CHECKING:
    from phonotax.models.alignment import Trie

_SHOWN = 10


@dataclass(frozen=True, eq=False, repr=False)
class GeneralizedNeighborhoodModel(AnalogicalModel):
    """The sum over the lexicon of weight × exp(-sensitivity × edit distance)."""

    kind = "gnm"

    sensitivity: float
    indel_cost: float

    @classmethod
    def _learn(cls, lexicon: Lexicon, settings: GnmSettings) -> Self:
        return cls(
            lexicon.inventory,
            for_counting(lexicon).merged(),
            settings.sensitivity,
            settings.indel_cost,
        )

    def _measure(self, lexicon: Lexicon) -> Columns:
        logs = self.log_support(lexicon)
        faint = "it is so unlike every word that its support is too small to compute"
        notes = pl.Series([None if math.isfinite(x) else faint for x in logs], dtype=pl.String)
        return {"score": np.exp(logs), "log_score": logs, "note": notes}

    def log_support(self, lexicon: Lexicon) -> Floats:
        """The natural logarithm of the score."""
        return self._aligned(self._trie, lexicon, self._substitution(lexicon.inventory))

    def _account(self, word: Lexicon) -> Explanation:
        from phonotax.models.alignment import Trie

        # Alignment is symmetric, so with the word as the trie, each training word gets its own.
        logs = self._aligned(Trie.of(word), self.words, self._substitution(word.inventory).T)
        shares = self.words.weights * np.exp(logs)
        nearest, score = np.argsort(-shares, kind="stable")[:_SHOWN], float(shares.sum())
        parts = [
            Part(name, shares[i], remark=f"distance {abs(logs[i]) / self.sensitivity:.2f}")
            for i, name in zip(nearest, self.words.take(nearest).names, strict=True)
        ]
        if (others := len(shares) - len(nearest)) > 0:
            parts.append(Part(f"{others:,} other forms", np.delete(shares, nearest).sum()))
        values = pl.DataFrame(dict(self._measure(word))).row(0, named=True)
        note = values.pop("note") or ""
        verdict = f"support {score:.4g}, the sum of its likeness to every training word"
        return Explanation(word.symbols(0), verdict, values, parts, "support", note=note)

    def _substitution(self, extended: Inventory) -> Floats:
        return np.exp(-self.sensitivity * (1 - segment_similarity(self.inventory, extended)))

    def _aligned(self, trie: "Trie", words: Lexicon, substitution: Floats) -> Floats:
        from phonotax.models.alignment import log_support

        gap = math.exp(-self.sensitivity * self.indel_cost)
        return log_support(trie, words.segments, words.offsets, substitution, gap)

    @cached_property
    def _trie(self) -> "Trie":
        from phonotax.models.alignment import Trie

        return Trie.of(self.words)

    def _to_json(self, words: bool = True) -> Json:
        settings = {"sensitivity": self.sensitivity, "indel_cost": self.indel_cost}
        return {"settings": settings, **self._saved_words(words)}

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        settings, words = (
            GnmSettings(**saved["settings"]),
            Lexicon.from_json(saved["words"], inventory),
        )
        return cls(inventory, words, settings.sensitivity, settings.indel_cost)
