"""The fields of a form: how each is shown, and how it becomes a keyword for the library.

What a field takes, its default and its help come from the library's setting. The library takes a
string where a file goes for a path. So a field of files hands it only what the workspace holds,
and wraps typed text in an `Upload`.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from phonotax.analysis.measures import PREFIXED
from phonotax.errors import Option, PhonotaxError, listing, quoted
from phonotax.formats.sources import Upload
from phonotax.models.settings import LEARNED
from phonotax.settings import Setting
from phonotax.web.runs import Form
from phonotax.web.workspace import Offer, Workspace, examples

TYPED = "typed"


@dataclass(frozen=True)
class Label:
    """What the page says of the setting `name`. Its `field` is chosen by the setting's type."""

    name: str
    label: str
    _: KW_ONLY
    field: "type[Field] | None" = None
    # What the field holds at first, and what it shows while it is empty.
    filled: str = ""
    example: str = ""
    # Its help, where the setting's own would mislead on the page or repeat the label.
    hint: str | None = None
    # The kinds of model that it works with, if not all.
    models: tuple[str, ...] = ()
    # The names of its choices, by value. The empty value is the default.
    names: Mapping[str, str] | None = None
    needed: bool = False
    # It offers the IPA keyboard. A file may be typed in its place.
    ipa: bool = False
    typed: bool = False


@dataclass(frozen=True)
class Field:
    """A line of text. Left empty, it leaves the library's default."""

    widget: ClassVar[str] = "text"

    setting: Setting
    shown: Label
    # It stands under "More options".
    more: bool
    # Another field, and those of its values with which this one applies.
    when: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.setting.name

    @property
    def label(self) -> str:
        return self.shown.label

    @property
    def hint(self) -> str:
        """Nothing, where the help would only repeat the label."""
        hint = self.setting.help if self.shown.hint is None else self.shown.hint
        return "" if hint.lower() == f"the {self.label.lower()}." else hint

    @property
    def required(self) -> bool:
        return self.setting.required or self.shown.needed

    def entered(self, form: Form) -> list[str]:
        return [text.strip() for text in form.get(self.name, ()) if text.strip()]

    def keywords(self, form: Form, workspace: Workspace) -> dict[str, Any]:
        texts = self.entered(form)
        return {self.name: self.value(texts[0])} if texts else {}

    def value(self, text: str) -> Any:
        return text


class Assignments(Field):
    """NAME=NUMBER pairs. Without the sign, the library would take the text for a file's name."""

    def value(self, text: str) -> Any:
        if "=" not in text:
            raise PhonotaxError(
                f"write each as NAME=NUMBER, as in {self.shown.example}.", place=Option(self.name)
            )
        return text


class Lines(Field):
    """An option that may repeat: a value on each line."""

    widget = "lines"

    def value(self, text: str) -> Any:
        return [line.strip() for line in text.splitlines() if line.strip()]


class NamedValues(Lines):
    def value(self, text: str) -> Any:
        pairs = [line.partition("=") for line in super().value(text)]
        if not all(sign for _, sign, _ in pairs):
            raise PhonotaxError(
                f"write each as NAME=VALUE, as in {self.shown.example}.", place=Option(self.name)
            )
        return {name.strip(): value.strip() for name, _, value in pairs}


class Sides(NamedValues):
    """A kind of model for each group, or a model of the project by its name."""

    def keywords(self, form: Form, workspace: Workspace) -> dict[str, Any]:
        keywords, models = super().keywords(form, workspace), workspace.models()
        known = {kind: Offer(kind, kind) for kind in LEARNED}
        known |= {key if each.bundled else each.label: each for key, each in models.items()}
        sides = keywords.get(self.name, {})
        for group, name in sides.items():
            if name not in known:
                raise PhonotaxError(
                    f"{quoted(name)} is no kind of model, and no model of this project. "
                    f"Choose from {listing(list(known), 30)}.",
                    place=Option(self.name),
                )
            sides[group] = known[name].source
        return keywords


class SheetName(Field):
    """A menu that the page fills with the sheets of the form's workbooks."""

    widget = "sheet"


class Flag(Field):
    widget = "flag"

    def value(self, text: str) -> Any:
        """Ticking the box turns off what is on by default."""
        return not self.setting.default


class Menu(Field):
    """One of some choices or, where the setting repeats, boxes to tick."""

    widget = "menu"

    @property
    def several(self) -> bool:
        return self.setting.repeats

    def choices(self, workspace: Workspace) -> dict[str, Offer]:
        names, default = self.shown.names or {}, self.setting.default
        values = [*self.setting.choices] or [*names]
        if self.several or self.shown.filled:
            return {value: Offer(names.get(value, value), value) for value in values}
        if self.when or default is None:  # Each kind of model has a default of its own.
            default = ""
        first = {"": Offer(names.get(default, default or "The usual"), "")}
        return first | {v: Offer(names.get(v, v), v) for v in values if v != default}

    def chosen(self, form: Form, workspace: Workspace) -> list[Offer]:
        choices, keys = self.choices(workspace), self.entered(form)
        for key in (key for key in keys if key not in choices):
            raise PhonotaxError(f"{workspace.absence(key)} Choose again.", place=Option(self.name))
        return [choices[key] for key in keys]

    def keywords(self, form: Form, workspace: Workspace) -> dict[str, Any]:
        sources = [choice.source for choice in self.chosen(form, workspace)]
        return {self.name: sources if self.several else sources[0]} if sources else {}


class WordList(Menu):
    """A word list brings the options that it was read with."""

    def choices(self, workspace: Workspace) -> dict[str, Offer]:
        return workspace.lexicons()

    def keywords(self, form: Form, workspace: Workspace) -> dict[str, Any]:
        keywords = super().keywords(form, workspace)
        return keywords | dict(self.chosen(form, workspace)[0].reading) if keywords else {}


class RealWords(WordList):
    """The list that `measures` compares with, where the plain options are for the other words."""

    def keywords(self, form: Form, workspace: Workspace) -> dict[str, Any]:
        keywords = super().keywords(form, workspace)
        if "label_rule" in keywords:
            raise PhonotaxError(
                "this task cannot use a list that was labelled by a rule. "
                "Download that list as TSV, and add the file as a new list.",
                place=Option(self.name),
            )
        return {PREFIXED.get(name, name): value for name, value in keywords.items()}


class SavedModel(Menu):
    def choices(self, workspace: Workspace) -> dict[str, Offer]:
        return workspace.models()


class FileField(Menu):
    """An upload, a bundled file, or typed text."""

    widget = "file"
    several = False

    def choices(self, workspace: Workspace) -> dict[str, Offer]:
        names = self.shown.names or {}
        named = {value: Offer(name, value) for value, name in names.items() if value}
        return named | examples(self.setting.bundled) | workspace.files

    def keywords(self, form: Form, workspace: Workspace) -> dict[str, Any]:
        if not self.shown.typed or self.entered(form) != [TYPED]:
            return super().keywords(form, workspace)
        text = "".join(form.get(f"{self.name}.text", ()))
        return self.typed(text) if text.strip() else {}

    def typed(self, text: str) -> dict[str, Any]:
        name = self.label.lower() if self.name == "source" else self.name
        return {self.name: Upload(f"{name}.txt", text.encode("utf-8-sig", "replace"))}


class TypedWords(FileField):
    """Pasted words are read as a file of them is. A single line can be no header."""

    def typed(self, text: str) -> dict[str, Any]:
        words = [word.strip() for word in text.split(",") if word.strip()]
        return {self.name: words} if all(map(str.isalpha, words)) else super().typed(text)


def field_type(setting: Setting) -> type[Field]:
    if setting.is_file:
        return FileField
    if setting.is_flag or setting.is_menu:
        return Flag if setting.is_flag else Menu
    return Lines if setting.repeats else Field
