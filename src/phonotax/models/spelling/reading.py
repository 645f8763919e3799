"""Which of the words that a user gives are spellings, and how each is said."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from phonotax.errors import Option, PhonotaxError, quoted, remark
from phonotax.formats.english_words import plain_letters
from phonotax.formats.typed import GUESSED, READ_AS_ENGLISH, READ_AS_SPELLING, Typed
from phonotax.models.spelling.speller import Speller, english_speller, spelled_entries
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.letters import folded
from phonotax.phonology.lexicon import Lexicon

_UNKNOWN = "no training word is spelled so, so it was read as sounds"
# What a transcription may have between its letters, and a spelling would not.
_MARKS = r"[\s.ˈˌ/\[\]\u0361\u035c]"


@dataclass(frozen=True, eq=False)
class Spellings:
    """What a model knows of spelling: that of its training words, and for ARPAbet, English."""

    inventory: Inventory
    training_words: Callable[[], Lexicon | None] | None
    # For a model that is a speller itself.
    own_speller: Speller | None = None

    @property
    def words(self) -> Lexicon | None:
        return self.training_words() if self.training_words else None

    @cached_property
    def entries(self) -> pl.DataFrame | None:
        """The training words' spellings, unless they only repeat the transcriptions."""
        words = self.words
        if words is None or words.spellings is None:
            return None
        entries = spelled_entries(words)
        if self.inventory.is_arpabet:
            return entries
        both = entries["spelling"], folded(words.forms).gather(entries["row"])
        spellings, forms = (each.str.replace_all(_MARKS, "") for each in both)
        return None if (spellings == forms).all() else entries

    @cached_property
    def speller(self) -> Speller | None:
        """For any language but English, it is learned from the training words when first needed."""
        if self.own_speller or self.inventory.is_arpabet:
            return self.own_speller or english_speller()
        words = self.words
        return None if words is None or self.entries is None else Speller.learn(words)

    def __call__(self, typed: Typed, sure: bool) -> None:
        """Puts sounds in place of spellings. If `sure`, every text is one."""
        texts, english = typed.texts, self.inventory.is_arpabet
        guessable = (texts != "") & (sure or (english and plain_letters(texts)))
        if self.own_speller:
            guessable |= ~texts.str.contains(r"\s") & self.own_speller.has_letters(texts)
        if english and not guessable.any():
            return
        found = self._look_up(typed, guessable if english else texts != "")
        if (guessable := guessable & ~found).any():
            self._guess(typed, guessable.arg_true())
        if self.entries is not None and not english:
            unknown = ~found & ~guessable & texts.str.contains("^[A-Za-z]{2,}$")
            typed.note(unknown, _UNKNOWN)
            if unknown.any():
                remark(
                    f"no training word is spelled {quoted(texts.filter(unknown)[0])}, so it was "
                    "read as sounds. To guess at new spellings, give ",
                    Option("read_as", "spelling"),
                    ".",
                )

    def _look_up(self, typed: Typed, chosen: pl.Series) -> pl.Series:
        """Which words are training words. Of several pronunciations, the weightiest is taken."""
        spellings, english = folded(typed.texts).to_frame("spelling"), self.inventory.is_arpabet
        wanted = pl.col("spelling").is_in(spellings["spelling"].implode())
        if self.entries is None or not len(own := self.entries.filter(wanted)):
            return chosen & False
        words = self.words
        assert words is not None
        words = words.take(own["row"].to_numpy())
        ways = (
            own.with_columns(words.forms, weight=words.weights)
            .group_by("spelling")
            .agg(
                pl.col("form").sort_by("weight", "form", descending=[True, False]).first(),
                ways=pl.col("form").n_unique(),
            )
        )
        rows = spellings.join(ways, "spelling", how="left", maintain_order="left")
        several = (rows["ways"] > 1).fill_null(False)
        # The English dictionary knows which way is the usual one.
        found = chosen & rows["form"].is_not_null() & ~(several & english)
        changed = rows["form"].str.replace_all(" ", "") != typed.texts.str.replace_all(" ", "")
        typed.note(found & changed, self._read_note)
        typed.note(found & several, "it has other pronunciations too")
        typed.replace_spellings(found.arg_true(), rows["form"].filter(found))
        return found

    def _guess(self, typed: Typed, rows: pl.Series) -> None:
        if (speller := self.speller) is None:
            raise PhonotaxError(
                "This model holds no spellings, so it cannot read any. Learn it from a list with a "
                'column "spelling", or give the rules of spelling with ',
                Option("recode"),
                ".",
            )
        spellings = typed.texts.gather(rows)
        best = speller.readings(spellings).unique("word", keep="first", maintain_order=True)
        read = rows.gather(best["word"])
        for row, known in zip(read, best["known"], strict=True):
            typed.add_note(row, self._read_note if known else GUESSED)
        for row in set(rows) - set(read):
            text = typed.texts[row]
            typed.faults[row] = f"{quoted(text)} cannot be read: {speller.unreadable(text)}"
        typed.replace_spellings(read, best["text"])

    @property
    def _read_note(self) -> str:
        return READ_AS_ENGLISH if self.inventory.is_arpabet else READ_AS_SPELLING
