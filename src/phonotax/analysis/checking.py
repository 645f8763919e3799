"""`check`: how a word list is read, before anything is learned from it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from phonotax.errors import Message, Option, PhonotaxError, remark
from phonotax.formats.charts import chart_table
from phonotax.formats.lexicons import lexicon_from
from phonotax.formats.reading import LexiconReading
from phonotax.formats.tables import LexiconSource
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.omissions import can_spare, featureless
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
    def unreadable(self) -> pl.DataFrame:
        """The rows that learning leaves out or refuses: their `line`, `transcription` and `reason`.

        Those whose symbols only lack features are among the `words` too, for some models need none.
        """
        lacking = list(featureless(self.lexicon).values())
        # If most words lack features, the list has symbols of its own rather than slips.
        faults = [
            *self.lexicon.rows.omitted,
            *(lacking if 2 * len(lacking) < len(self.lexicon) else ()),
        ]
        schema = {"line": pl.Int64, "transcription": pl.String, "reason": pl.String}
        return pl.DataFrame(list(map(tuple, faults)), schema, orient="row").sort("line")

    @property
    def chart(self) -> pl.DataFrame:
        """The features in use, as a chart to edit and give as `features`."""
        return chart_table(self.lexicon.inventory)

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
        The `words` as they were read, the `segments` in use, their `chart`, and the rows that are
        `unreadable`.

    Examples
    --------
    >>> phonotax.check(["pata", "t͡ʃiki"]).words["read_as"].to_list()
    ['p a t a', 't͡ʃ i k i']
    """
    words = lexicon_from(
        settings.lexicon, settings, features="needed" if settings.strict else "unused", named=None
    )
    try:
        words.require_features()
    except PhonotaxError as error:
        lacking = len(featureless(words))
        skip = Message(", unless you give ", Option("skip_unreadable", True))
        remark(
            error.message,
            "\nUntil then, models that use features leave out the words with such symbols."
            if can_spare(words.rows, lacking)
            else Message(
                "\nUntil then, only models that use no features can learn from this list",
                skip if 2 * lacking < len(words) else "",
                ".",
            ),
        )
    return Checked(words)
