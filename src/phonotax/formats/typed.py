"""Words between being typed and being transcribed."""

from collections.abc import Callable
from dataclasses import dataclass, field

import polars as pl

# The notes on words that were given as spellings.
READ_AS_SPELLING, READ_AS_ENGLISH = "read as spelling", "read as English spelling"
GUESSED = "its sounds are a guess from its spelling"


@dataclass
class Typed:
    """Texts that are ready to be transcribed, with what was assumed and what cannot be read."""

    texts: pl.Series
    notes: dict[int, str] = field(default_factory=dict)
    faults: dict[int, str] = field(default_factory=dict)
    # The texts that were read as spellings, by row.
    spellings: dict[int, str] = field(default_factory=dict)

    def replace_spellings(self, rows: pl.Series, forms: pl.Series) -> None:
        self.spellings.update(zip(rows, self.texts.gather(rows), strict=True))
        self.texts = self.texts.clone().scatter(rows, forms)

    def add_note(self, row: int, message: str) -> None:
        earlier = self.notes.get(row)
        if earlier is None or message not in earlier:
            self.notes[row] = f"{earlier}; {message}" if earlier else message

    def note(self, rows: pl.Series, message: str) -> None:
        for row in rows.arg_true() if message else ():
            self.add_note(row, message)


# Puts sounds in place of the texts that are spellings. With True, they all are.
SpellingReader = Callable[[Typed, bool], None]
