"""`check`: how a word list is read, before anything is learned from it."""

from dataclasses import dataclass
from typing import ClassVar, Unpack

import numpy as np
import polars as pl

from phonotax.errors import PhonotaxError, remark
from phonotax.formats.lexicons import Reading, read_lexicon
from phonotax.formats.tables import TableSource
from phonotax.phonology.lexicon import Lexicon
from phonotax.presentable import Presentable
from phonotax.table import with_new_columns


@dataclass(frozen=True, repr=False)
class Checked(Presentable):
    view: ClassVar[str] = "checking.checked_view"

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


def check(lexicon: TableSource, **reading: Unpack[Reading]) -> Checked:
    """Read a word list as `learn` would. Symbols with no features get a remark, not a refusal."""
    words = read_lexicon(lexicon, **reading)
    try:
        words.require_features()
    except PhonotaxError as error:
        remark(f"{error}\nUntil then, only models that use no features can learn from this list.")
    return Checked(words)
