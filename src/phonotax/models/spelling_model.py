"""The kind of model that reads spellings and spells transcriptions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from phonotax.arrays import Json
from phonotax.errors import Option, PhonotaxError, remark
from phonotax.models.base import Columns, Model
from phonotax.models.explanation import Explanation, Part
from phonotax.models.spelling.reading import Spellings
from phonotax.models.spelling.speller import Speller
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

_SHOWN = 5


@dataclass(frozen=True, eq=False, repr=False)
class SpellingModel(Model):
    """For `transcribe` and `spell`. A word's score is the confidence of its likeliest spelling."""

    kind = "spelling"
    _needs_features = False

    inventory: Inventory
    speller: Speller

    @classmethod
    def _learn(cls, lexicon: Lexicon, settings: object = None) -> Self:
        if (lexicon.weights != 1).any():
            remark("A spelling model counts each word once, whatever its weight.")
        return cls(lexicon.inventory, Speller.learn(lexicon))

    @property
    def holds_words(self) -> bool:
        return True

    def _training_words(self) -> Lexicon:
        return self.speller.ngrams.words

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.inventory, None, self.speller)

    def _measure(self, lexicon: Lexicon) -> Columns:
        best = self.speller.ngrams.spellings(lexicon).unique("word", keep="first")
        rows = pl.DataFrame({"word": np.arange(len(lexicon))})
        rows = rows.join(best, "word", how="left", maintain_order="left")
        return {"score": rows["confidence"].fill_null(0), "best_spelling": rows["text"]}

    def _account(self, word: Lexicon) -> Explanation:
        guesses = self.speller.ngrams.spellings(word).head(_SHOWN)
        parts = [Part(text, confidence) for _, text, confidence in guesses.rows()]
        values = pl.DataFrame(dict(self._measure(word))).row(0, named=True)
        verdict = f"most likely spelled {parts[0].name}" if parts else "no spelling"
        return Explanation(word.symbols(0), verdict, values, parts, "confidence")

    def _to_json(self, words: bool = True) -> Json:
        if not words:
            raise PhonotaxError(
                "A spelling model is made of its training words, so it cannot be saved without "
                "them. Leave out ",
                Option("words", False),
                ".",
            )
        ngrams = self.speller.ngrams
        sizes = {"words": len(ngrams.aligned), "letters": len(ngrams.alphabet)}
        return {"settings": sizes | {"pairs": len(ngrams.letters)}, **self.speller.to_json()}

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(inventory, Speller.from_json(saved, inventory))
