"""`check`: how a word list is read, before anything is learned from it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from phonotax.errors import PhonotaxError, remark
from phonotax.formats.lexicons import lexicon_from
from phonotax.formats.reading import LexiconReading
from phonotax.formats.tables import LexiconSource
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.table import with_new_columns
from phonotax.presentable import Presentable
from phonotax.settings import setting, verb


@dataclass(frozen=True, repr=False)
class Checked(Presentable):
    """A word list as it was read."""

    lexicon: Lexicon

    @property
    def words(self) -> pl.DataFrame:
        """The user's rows, each with its segments, their number, and the weight that it gets."""
        words = self.lexicon
        read = {"read_as": words.forms, "read_length": words.lengths, "read_weight": words.weights}
        return with_new_columns(words.table, pl.DataFrame(read))

    @property
    def segments(self) -> pl.DataFrame:
        """The segments in use, the rarest first, since a slip of the keyboard is rare."""
        words, inventory = self.lexicon, self.lexicon.inventory
        used, first, tokens = np.unique(words.segments, return_index=True, return_counts=True)
        symbols = [inventory.segments[number] for number in used]
        columns = {
            "segment": symbols,
            "class": np.where(inventory.vowels[used], "vowel", "consonant").tolist(),
            "tokens": tokens,
            "has_features": [symbol in inventory.described for symbol in symbols],
            "example": words.names.gather(words.owners[first]),
            "features": [
                " ".join(
                    f"+{name}" for name in inventory.features if inventory.values(name)[number] > 0
                )
                for number in used
            ],
        }
        return pl.DataFrame(columns).sort("tokens", "segment")


class CheckSettings(LexiconReading):
    lexicon: LexiconSource = setting(
        "A word list, english or english-latinate.", kw_only=False, bundled="lexicons"
    )


@verb(CheckSettings)
def check(settings: CheckSettings) -> Checked:
    """Show how a word list is read. Symbols with no features get a note, not a refusal.

    Returns
    -------
    Checked
        The `words` as they were read, and the `segments` in use.

    Examples
    --------
    >>> phonotax.check(["pata", "t͡ʃiki"]).words["read_as"].to_list()
    ['p a t a', 't͡ʃ i k i']
    """
    words = lexicon_from(settings.lexicon, settings)
    try:
        words.require_features()
    except PhonotaxError as error:
        remark(
            error.message,
            "\nUntil then, only models that use no features can learn from this list.",
        )
    return Checked(words)
