"""A task is one verb with its form. A filled form is a call of the library."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any

from phonotax.analysis.measures import PREFIXED
from phonotax.commands import library_verb
from phonotax.errors import Option, PhonotaxError
from phonotax.formats.reading import LexiconReading
from phonotax.formats.sources import Upload
from phonotax.settings import Parallel, Settings
from phonotax.web.calls import Call, FieldNames
from phonotax.web.fields import Field, FileField, Label, SheetName, WordList, field_type
from phonotax.web.runs import Form
from phonotax.web.workspace import Workspace

# Settings that are no matter for a form: where work runs, and those that a word list brings.
_NOT_SHOWN = {*Parallel.declared(), *PREFIXED.values(), "file", "column"}


@dataclass(frozen=True)
class Task:
    verb: str
    title: str
    # What the task is for, shown until it has a result.
    lead: str
    button: str
    # The main fields, and the first of those under "More options". Every other setting follows.
    main: tuple[Label, ...]
    more: tuple[Label, ...] = ()
    # Filled forms to start from, by what each shows.
    examples: tuple[tuple[str, Mapping[str, str | list[str]]], ...] = ()
    # The kind of model that it makes, if any, for the name of the model's file.
    makes: str = ""
    # Settings that have no use here.
    without: tuple[str, ...] = ()
    # Other tasks whose fields its messages may name, the likeliest first.
    refers: tuple["Task", ...] = ()

    @property
    def url(self) -> str:
        return "/" if self.verb == "explain" else f"/tasks/{self.verb}"

    @cached_property
    def fields(self) -> list[Field]:
        settings: type[Settings] = library_verb(self.verb).settings
        offered, labels = settings.offered(), {each.name: each for each in (*self.main, *self.more)}
        hidden = {*_NOT_SHOWN, *self.without}
        if any(issubclass(each.field or Field, WordList) for each in self.main):
            hidden |= LexiconReading.declared().keys() - (
                PREFIXED.keys() if "read_as" in offered else set()
            )
        for name in (name for name in offered if name not in hidden):
            labels.setdefault(
                name, SHARED_LABELS.get(name) or Label(name, name.replace("_", " ").capitalize())
            )
        return [
            (each.field or field_type(offered[name]))(
                offered[name],
                each,
                more=each not in self.main,
                when=("kind", *kinds) if (kinds := settings.kinds_with(name)) else (),
            )
            for name, each in labels.items()
        ]

    @property
    def columns_from(self) -> str:
        """The field whose file has the columns that other fields name."""
        files = (each for each in self.fields if isinstance(each, FileField | WordList))
        return next((each.name for each in files), "")

    def blank(self) -> dict[str, list[str]]:
        return {each.name: [each.shown.filled] for each in self.fields if each.shown.filled}

    def call(self, form: Form, workspace: Workspace) -> Call:
        keywords: dict[str, Any] = {}
        filled = {**self.blank(), **form}
        for field in self.fields:
            if field.when and filled.get(field.when[0], [""])[0] not in field.when[1:]:
                continue
            given = field.keywords(form, workspace)
            if field.required and not given and self.verb != "explain":
                raise PhonotaxError("this is needed, and is empty.", place=Option(field.name))
            keywords |= given
        if isinstance(keywords.get("words"), Upload):
            keywords["file"] = keywords.pop("words")
        output = self._model_name(keywords, workspace) if self.makes else ""
        return Call(self.verb, keywords, self.wording, output)

    @cached_property
    def wording(self) -> FieldNames:
        found: dict[str, tuple[Task, Label]] = {}
        for task in (self, *self.refers):
            for each in task.fields:
                found.setdefault(each.name, (task, each.shown))
                if task.verb == "check" and each.name in PREFIXED:
                    found[PREFIXED[each.name]] = task, each.shown
        found |= {"file": found["words"]} if "words" in found else {}
        return FieldNames(
            {name: each.label for name, (_, each) in found.items()},
            {name: each.names for name, (_, each) in found.items() if each.names},
            {name: task.title for name, (task, _) in found.items() if task is not self},
        )

    def _model_name(self, keywords: dict[str, Any], workspace: Workspace) -> str:
        source = keywords[self.main[0].name]
        stem = PurePath(source.name).stem if isinstance(source, Upload) else source
        kind = keywords.get("kind", self.makes) if self.verb == "learn" else self.makes
        return workspace.unused_model_name(f"{stem.lstrip('-')}-{kind}")


# The kinds of model whose score is a sum of parts.
_SUMMED = ("maxent", "ngram", "positional", "class-bigram", "constituent")
# Settings that several verbs have.
SHARED_LABELS = {
    each.name: each
    for each in (
        Label("form", "Column of transcriptions", example="found by its name"),
        Label(
            "notation",
            "Notation",
            hint="",
            names={"": "IPA or ARPAbet", "xsampa": "X-SAMPA", "disc": "DISC", "lexique": "Lexique"},
        ),
        Label("recode", "Table of letters and sounds"),
        Label("language", "Read as spelled in", example="spa-Latn"),
        Label(
            "read_as",
            "Plain letters are",
            names={"auto": "Automatic", "sounds": "Sounds", "spelling": "A spelling"},
            hint="By default, sounds in a column named form or ipa, and elsewhere a spelling.",
        ),
        Label(
            "features",
            "Feature chart, or sounds to join",
            typed=True,
            ipa=True,
            example="tʃ\ndʒ",
            hint="IPA and ARPAbet need no chart. To read affricates or diphthongs as one sound, "
            "choose “Type or paste” and list them, one on each line.",
        ),
        Label("weight", "Column of frequencies", example="each word once", hint=""),
        Label("log_weight", "Use ln(1 + frequency)", hint=""),
        Label(
            "distinct",
            "Count",
            hint="",
            names={
                "rows": "Every row",
                "entries": "Identical rows once",
                "forms": "Homophones once",
            },
        ),
        Label("boundaries", "Keep morpheme boundaries", hint="+, - and = become the symbol +."),
        Label("skip_unreadable", "Leave out all unreadable rows", hint="However many they are."),
        Label("strict", "Leave out no rows"),
        Label("ignore", "Leave off", names={"stress": "Stress", "tone": "Tone"}, hint=""),
        Label("where", "Only words with", example="syllables = 1", ipa=True),
        Label("label_rule", "Label by a rule", typed=True, hint="Sorts the words into groups."),
        Label(
            "combine",
            "Score by",
            names={"cumulative": "All parts", "worst": "The worst part"},
            models=_SUMMED,
        ),
        Label(
            "over",
            "Score only",
            names={"word": "The whole word", "onset": "The onset", "rhyme": "The rhyme"},
            models=_SUMMED,
        ),
        Label("keep_weights", "Keep my weights"),
        Label("bans_only", "Only the bans"),
        Label("resamples", "Resamples, for stability"),
        Label("tokens", "Weights are counts"),
        Label(
            "background",
            "Fit segment frequencies apart",
            hint="From the constraints. By default, if any constraints are learned.",
            names={"": "Automatic", "auto": "If any are learned", "yes": "Yes", "no": "No"},
        ),
        Label("seed", "Random seed"),
        Label("encoding", "Encoding", example="utf-8"),
        Label("sheet", "Sheet", field=SheetName),
    )
}
