"""Reading and spelling: known words as they are known, and others by guessing."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.arrays import Bools, Json
from phonotax.errors import PhonotaxError, quoted
from phonotax.formats import english_dictionary
from phonotax.formats.model_files import read_model_file
from phonotax.formats.sources import read_file
from phonotax.models.spelling.pairs import PairNgrams
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.letters import folded
from phonotax.phonology.lexicon import HOMOPHONES, Lexicon
from phonotax.phonology.pronouncing import stressless

ENGLISH_SPELLING = "english-spelling"


@dataclass(frozen=True, eq=False)
class Speller:
    """Its answers are candidates: rows of `word`, `text`, `confidence` and `known`, best first.

    The k ways that a word is known have a confidence of 1/k each.
    """

    ngrams: PairNgrams
    # Whether it looks spellings up in the CMU dictionary, in place of its training words.
    has_dictionary: bool = False

    @classmethod
    def learn(cls, lexicon: Lexicon) -> Self:
        entries = spelled_entries(lexicon)
        entries = entries.with_columns(lexicon.forms.gather(entries["row"]))
        entries = entries.unique(["spelling", "form"]).sort("spelling", "form")
        if not len(entries):
            raise PhonotaxError(
                f'{lexicon.rows.name} has no spellings. Give them in a column "spelling", beside '
                'the transcriptions in "form".'
            )
        return cls(PairNgrams.learn(entries["spelling"], lexicon.take(entries["row"].to_numpy())))

    def readings(self, spellings: pl.Series) -> pl.DataFrame:
        words = folded(spellings).to_frame("spelling").with_row_index("word")
        if self.has_dictionary:
            words = words.with_columns(english_dictionary.headwords(words["spelling"]))
            entries = english_dictionary.entries(words["spelling"])
        else:
            entries = self._entries
        found, new = [], words.filter(~words["spelling"].is_in(entries["spelling"].implode()))
        if len(new) < len(words):
            known = words.join(entries, "spelling", maintain_order="left_right")
            found.append(_known(known.select("word", text="form")))
        several = new["spelling"].str.contains("[^-]-+[^-]") & self.has_dictionary
        if several.any():
            found.append(self._word_by_word(new.filter(several)))
        new = new.filter(~several & (new["spelling"].str.len_chars() <= limits.WORD_SEGMENTS))
        if len(new) or not found:
            guesses = self.ngrams.readings(self._in_alphabet(new["spelling"]))
            found.append(
                guesses.with_columns(word=new["word"].gather(guesses["word"]), known=False)
            )
        return pl.concat(found, how="vertical_relaxed").sort("word", maintain_order=True)

    def _word_by_word(self, phrases: pl.DataFrame) -> pl.DataFrame:
        parts = phrases.with_columns(pl.col("spelling").str.extract_all("[^-]+")).explode(
            "spelling"
        )
        best = self.readings(parts["spelling"]).unique("word", keep="first", maintain_order=True)
        read = parts.with_row_index("part").join(
            best.rename({"word": "part"}), "part", how="left", maintain_order="left"
        )
        return (
            read.filter(pl.col("text").is_not_null().all().over("word"))
            .group_by("word", maintain_order=True)
            .agg(
                pl.col("text").str.join(" "), pl.col("confidence").product(), pl.col("known").all()
            )
        )

    def spellings(self, words: Lexicon, any_stress: Bools) -> pl.DataFrame:
        """The inventory of the words begins with the speller's. Guesses follow known spellings."""
        guesses = self.ngrams.spellings(words, any_stress)
        given = pl.DataFrame(
            {"word": np.arange(len(words)), "said": words.forms, "plain": stressless(words)}
        ).with_columns(any_stress=any_stress)
        known = (
            given.join(self._entries.with_columns(plain=stressless(self.ngrams.words)), "plain")
            .filter(pl.col("any_stress") | (pl.col("said") == pl.col("form")))
            .select("word", text="spelling")
            .unique()
            .join(guesses, ["word", "text"], how="left")
            .sort("word", "confidence", "text", descending=[False, True, False], nulls_last=True)
        )
        others = guesses.join(known, ["word", "text"], how="anti", maintain_order="left")
        found = [_known(known.drop("confidence")), others.with_columns(known=False)]
        return pl.concat(found).sort("word", maintain_order=True)

    def has_letters(self, texts: pl.Series) -> pl.Series:
        """Which texts have no letter that the training words lack."""
        return (texts != "") & (folded(texts).str.strip_chars("".join(self.ngrams.alphabet)) == "")

    def unreadable(self, spelling: str) -> str:
        """Why a spelling has no reading."""
        for letter in self._in_alphabet(folded(pl.Series([spelling]))).item():
            if letter not in self.ngrams.alphabet:
                return f"no training word has the letter {quoted(letter)}"
        if len(spelling) > limits.WORD_SEGMENTS:
            return f"it has more than {limits.WORD_SEGMENTS} letters"
        return "it has no letters that are said"

    def _in_alphabet(self, spellings: pl.Series) -> pl.Series:
        """Without the hyphens, apostrophes and spaces that no training word has."""
        marks = [mark for mark in "-' " if mark not in self.ngrams.alphabet]
        return spellings.str.replace_many(dict.fromkeys(marks, "")) if marks else spellings

    @cached_property
    def _entries(self) -> pl.DataFrame:
        words = self.ngrams.words
        return pl.DataFrame({"spelling": words.spellings, "form": words.forms})

    def to_json(self) -> Json:
        return {"has_dictionary": self.has_dictionary, **self.ngrams.to_json()}

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(PairNgrams.from_json(saved, inventory), saved["has_dictionary"] is True)


@cache
def english_speller() -> Speller:
    return read_model_file(
        read_file(ENGLISH_SPELLING, "models"),
        lambda saved: Speller.from_json(saved, Inventory.from_json(saved["inventory"])),
    )


def spelled_entries(lexicon: Lexicon) -> pl.DataFrame:
    """The `row` of each `spelling`. Homophones' spellings are taken apart."""
    spelling = pl.col("spelling")
    return (
        folded(lexicon.written)
        .to_frame()
        .with_row_index("row")
        .with_columns(spelling.str.split(HOMOPHONES))
        .explode("spelling")
        .with_columns(spelling.str.replace_all(r"\s+", " ").str.strip_chars())
        .filter(spelling.str.len_chars().is_between(1, limits.WORD_SEGMENTS))
    )


def _known(entries: pl.DataFrame) -> pl.DataFrame:
    return entries.with_columns(confidence=1 / pl.len().over("word"), known=True)
