"""The kinds of field in a form, and how each becomes keywords for the library.

The library takes a string where a file goes for a path. So a field of files hands it only what the
workspace holds, and wraps typed text in an `Upload`.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

from phonotax.errors import PhonotaxError, quoted
from phonotax.formats.sources import Upload
from phonotax.web.calls import POSITIONAL, option_for
from phonotax.web.workspace import Choice, Form, Workspace, examples

TYPED = "typed"
_WORDS_IN_A_COMMAND = 30


@dataclass(frozen=True)
class Text:
    """`name` is the library's keyword. A field left empty leaves the library's default."""

    widget: ClassVar[str] = "text"

    name: str
    label: str
    hint: str = ""
    _: KW_ONLY
    option: str | None = None
    default: str = ""
    example: str = ""
    required: bool = False
    # Shown under "More options".
    more: bool = False
    # Offers the IPA keyboard.
    ipa: bool = False
    # Suggests the columns of the file chosen in this other field.
    column_of: str = ""
    # Another field, and those of its values with which this one applies.
    when: tuple[str, ...] = ()

    def entered(self, form: Form) -> list[str]:
        return [text.strip() for text in form.get(self.name, ()) if text.strip()]

    def keywords(self, form: Form, workspace: Workspace) -> dict[str, Any]:
        if texts := self.entered(form):
            return {self.name: self.value(texts[0])}
        return {}

    def value(self, text: str) -> Any:
        return text

    def option_for(self, value: Any = None) -> str:
        return option_for(self.name) if self.option is None else self.option

    def named_in(self, error: str) -> bool:
        """Whether a message tells the user to set this field's option."""
        option = self.option_for()
        return bool(option and re.search(rf"{option}(?![\w-])", error))


@dataclass(frozen=True)
class Number(Text):
    whole: bool = True
    # A word that may stand in for a number.
    word: str = ""

    def value(self, text: str) -> Any:
        if text.casefold() == self.word:
            return self.word
        try:
            number = int(text) if self.whole else float(text)
        except ValueError:
            number = math.nan
        if not abs(number) < 1e15:
            wanted = "a whole number, such as 20" if self.whole else "a number, such as 1.5"
            raise PhonotaxError(f"{self.label}: {quoted(text)} will not do. Give {wanted}.")
        return number


class Assignments(Text):
    """NAME=NUMBER pairs. Without the sign, the library would take the text for a file's name."""

    def value(self, text: str) -> Any:
        if "=" not in text:
            raise PhonotaxError(f"{self.label}: write each as NAME=NUMBER, as in {self.example}.")
        return text


class Lines(Text):
    """An option that may repeat: a value on each line."""

    widget = "lines"

    def value(self, text: str) -> Any:
        return [line.strip() for line in text.splitlines() if line.strip()]


class Flag(Text):
    widget = "flag"

    def value(self, text: str) -> Any:
        return True


@dataclass(frozen=True)
class Menu(Text):
    """`labels` are by value. With `several`, they are boxes to tick."""

    widget: ClassVar[str] = "menu"

    labels: Mapping[str, str] = field(default_factory=dict)
    several: bool = False

    def choices(self, workspace: Workspace) -> dict[str, Choice]:
        return {value: Choice(label, value) for value, label in self.labels.items()}

    def chosen(self, form: Form, workspace: Workspace) -> list[Choice]:
        choices, keys = self.choices(workspace), self.entered(form)
        if unknown := [key for key in keys if key not in choices]:
            raise PhonotaxError(f"{self.label}: {quoted(unknown[0])} is not here. Choose again.")
        return [choices[key] for key in keys]

    def keywords(self, form: Form, workspace: Workspace) -> dict[str, Any]:
        sources = [choice.source for choice in self.chosen(form, workspace)]
        if not sources:
            return {}
        return {self.name: sources if self.several else sources[0]}


@dataclass(frozen=True)
class WordList(Menu):
    """A word list brings the options that it was read with.

    Where a verb reads another table too, those that are `prefixed` begin with `lexicon_`.
    """

    prefixed: tuple[str, ...] = ()
    # Options that the verb lacks.
    refused: tuple[str, ...] = ()

    def choices(self, workspace: Workspace) -> dict[str, Choice]:
        return workspace.lexicons()

    def keywords(self, form: Form, workspace: Workspace) -> dict[str, Any]:
        keywords = super().keywords(form, workspace)
        reading = self.chosen(form, workspace)[0].reading if keywords else {}
        for name, value in reading.items():
            if name in self.refused:
                raise PhonotaxError(
                    f"{self.label}: this task cannot use a list read with {option_for(name)}. "
                    "Download that list as TSV, and add the file as a new list."
                )
            keywords[f"lexicon_{name}" if name in self.prefixed else name] = value
        return keywords


class SavedModel(Menu):
    def choices(self, workspace: Workspace) -> dict[str, Choice]:
        return workspace.models()


@dataclass(frozen=True)
class File(Menu):
    """An upload, a bundled file of the kind `bundled`, or typed text under the name `typed_as`."""

    widget: ClassVar[str] = "file"

    bundled: str = ""
    typed_as: str = ""

    def choices(self, workspace: Workspace) -> dict[str, Choice]:
        ready = examples(self.bundled) if self.bundled else {}
        return super().choices(workspace) | ready | workspace.files

    def keywords(self, form: Form, workspace: Workspace) -> dict[str, Any]:
        if not self.typed_as or self.entered(form) != [TYPED]:
            return super().keywords(form, workspace)
        text = "".join(form.get(f"{self.name}.text", ()))
        return {self.name: self.value(text)} if text.strip() else {}

    def value(self, text: str) -> Any:
        return Upload(self.typed_as, text.encode("utf-8-sig", "replace"))


class Words(File):
    """A few typed words stand in the command itself. Many, or a pasted table, make a file."""

    def value(self, text: str) -> Any:
        words = [line.strip() for line in text.splitlines() if line.strip()]
        return super().value(text) if "\t" in text or len(words) > _WORDS_IN_A_COMMAND else words

    def option_for(self, value: Any = None) -> str:
        return self.option or (POSITIONAL if isinstance(value, list) else "--file")
