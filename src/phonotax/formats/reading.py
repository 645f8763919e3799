"""The options for reading word lists, which every verb that takes one shares."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from phonotax.errors import Option
from phonotax.formats.sources import Statements
from phonotax.formats.tables import TableSource
from phonotax.phonology.chart import Chart
from phonotax.settings import Settings, setting

Notation = Literal["xsampa", "disc", "lexique"]
Marks = Literal["stress", "tone"]


class FileReading(Settings, title="Reading files"):
    encoding: str | None = setting(
        "The encoding of a file that is not UTF-8, such as windows-1252.", default=None
    )
    sheet: str | None = setting("The sheet of a workbook that has several.", default=None)


class Transcriptions(FileReading, title="Reading the words"):
    form: str | None = setting("The column of transcriptions.", default=None, column=True)
    notation: Notation | None = setting("A notation other than IPA and ARPAbet.", default=None)
    recode: TableSource | None = setting(
        "A table of letters and their sounds, or of symbols to rename.", default=None
    )
    language: str | None = setting(
        "Read spellings by Epitran's rules for this language, such as spa-Latn.", default=None
    )

    def check(self) -> None:
        super().check()
        if self.language is not None:
            self.refuse(["recode", "notation"], "cannot go with ", Option("language"))

    @property
    def rewrites(self) -> bool:
        """Whether rules turn the words into sounds."""
        return self.recode is not None or self.language is not None


class WordReading(Transcriptions, title="Reading the words"):
    """How to read words for a model."""

    read_as: Literal["auto", "sounds", "spelling"] = setting(
        "Whether plain letters are sounds or spelling; auto goes by the column's name.",
        default="auto",
    )


class Features(Settings, title="Reading the lexicon"):
    features: TableSource | Chart | None = setting(
        "A feature chart. Without one, IPA and ARPAbet have built-in features.", default=None
    )


class Boundaries(Settings, title="Reading the lexicon"):
    boundaries: bool = setting(
        "Keep morpheme boundaries (+, - and =), as the symbol +.", default=False
    )


class Counting(Boundaries, Features, title="Reading the lexicon"):
    """What a lexicon's words are made of, and how much each counts."""

    weight: str | None = setting(
        "A column of weights, such as frequencies.", default=None, column=True
    )
    log_weight: bool = setting("Use ln(1 + weight).", default=False)
    distinct: Literal["rows", "entries", "forms"] = setting(
        "Count every row, identical rows once, or homophones once.", default="rows"
    )
    ignore: Marks | Sequence[Marks] = setting("Marks to leave off.", default=(), repeats=True)
    strict: bool = setting(
        "Refuse a list with any row that cannot be read. Otherwise, up to 2% are left out.",
        default=False,
    )
    skip_unreadable: bool = setting("Leave out all rows that cannot be read.", default=False)

    def check(self) -> None:
        super().check()
        self.needs("log_weight", "weight")
        if self.strict:
            self.refuse(["skip_unreadable"], "does not go with ", Option("strict", True))


class Selection(Settings, title="Reading the lexicon"):
    where: str | None = setting("Keep only the words that match this pattern.", default=None)


class LexiconReading(Counting, Selection, Transcriptions, title="Reading the lexicon"):
    """How to read a lexicon."""

    label_rule: Statements | None = setting(
        "Label the words by the rule in this file, or by the bundled rule latinate.",
        default=None,
        bundled="rules",
    )
