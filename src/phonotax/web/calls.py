"""One call of the library, and the command that does the same."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from phonotax import commands
from phonotax.analysis.measures import measured_words
from phonotax.analysis.scoring import Scores, scores
from phonotax.analysis.spelling import spelled, transcribed
from phonotax.arrays import Progress
from phonotax.commands import as_flag, library_verb
from phonotax.errors import Option, Wording, counted, listing, remark
from phonotax.formats.sources import Upload
from phonotax.formats.tables import form_column
from phonotax.report.document import Document, Listing
from phonotax.report.measures import measures_view
from phonotax.report.words import words_view
from phonotax.settings import several


@dataclass(frozen=True)
class FieldNames:
    """The page's wording of an option in a message: its field's label, and its choice's name."""

    labels: Mapping[str, str]
    choices: Mapping[str, Mapping[str, str]]
    # The title of the view that has a field, where that is another view.
    views: Mapping[str, str]

    def __call__(self, option: Option) -> str:
        if option.name not in self.labels:
            return f"{as_flag(option)} (in a terminal)"
        label = f"“{self.labels[option.name]}”"
        label += f" (under “{self.views[option.name]}”)" if option.name in self.views else ""
        if option.value is None or isinstance(option.value, bool):
            return label
        value = str(option.value)
        return f"“{self.choices.get(option.name, {}).get(value, value)}” for {label}"


@dataclass(frozen=True)
class Call:
    """`keywords` are as they were typed."""

    verb: str
    keywords: Mapping[str, Any]
    wording: Wording = str
    # The file that the command saves its model in, if it makes one.
    output: str = ""

    def run(self, progress: Progress | None = None) -> Any:
        settings = library_verb(self.verb).settings
        keywords = settings.parsed(self.keywords)
        keywords |= {"progress": progress} if "progress" in settings.declared() else {}
        if self.verb in _TABLES:
            return _TABLES[self.verb](settings(**keywords))
        return library_verb(self.verb)(**keywords)

    @property
    def files(self) -> list[Upload]:
        """The files that the command reads."""
        listed = (
            v.values() if isinstance(v, Mapping) else several(v) for v in self.keywords.values()
        )
        return [each for values in listed for each in values if isinstance(each, Upload)]

    @property
    def arguments(self) -> list[str]:
        texts = {
            name: _typed(value)
            for name, value in {**self.keywords, "output": self.output or None}.items()
        }
        return commands.arguments(self.verb, texts)

    @property
    def command(self) -> str:
        return commands.command_text(self.arguments)


def _typed(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        return [f"{name}={_typed(each)[0]}" for name, each in value.items()]
    return [each.name if isinstance(each, Upload) else each for each in several(value)]


def _words(result: Scores, title: str, noun: str) -> Document:
    return words_view(_noted(result, noun), title, result.words)


def _scores(settings: Any) -> Document:
    """Each word and its scores stay in view, however wide the user's table is."""
    result = scores(settings)
    added = result.table[:, result.words.frame.width :]
    numbers = [column.name for column in added if column.dtype.is_numeric()]
    numbers = [name for name in numbers if name.startswith(("score", "p_"))] or numbers
    shown = _words(result, "Scores", "score")
    return _pinning(shown, [form_column(result.words, settings.form), *numbers])


def _pinning(shown: Document, columns: list[str]) -> Document:
    blocks = [replace(b, pinned=columns) if isinstance(b, Listing) else b for b in shown.blocks()]
    return replace(shown, blocks=lambda: blocks)


def _measures(settings: Any) -> Document:
    """A page scrolls sideways, so the table stays in one piece."""
    result = measured_words(settings)
    shown = measures_view(_noted(result), result.words)
    prose = [block for block in shown.blocks() if not isinstance(block, Listing)]
    whole = replace(shown, blocks=lambda: [*words_view(shown.table).blocks(), *prose])
    return _pinning(whole, [form_column(result.words, settings.form)])


def _noted(result: Scores, noun: str = "score") -> pl.DataFrame:
    if reasons := result.unscored:
        remark(f"{counted(len(reasons), noun)} missing: {listing(reasons, 3)}.")
    return result.table


# These verbs give a bare table, and leave it to the caller to say which words have no score.
_TABLES: dict[str, Callable[[Any], Document]] = {
    "score": _scores,
    "measures": _measures,
    "transcribe": lambda settings: _words(transcribed(settings), "Transcriptions", "form"),
    "spell": lambda settings: _words(spelled(settings), "Spellings", "spelling"),
}
