"""What phonotax tells a user when the input is wrong, or worth a second look.

A message keeps the options that it names as data. The library writes them as keywords, and the
command line and the page each have a wording of their own.
"""

import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple, Self


class Option(NamedTuple):
    """An option that a message names, by its keyword, and perhaps a value to give it."""

    name: str
    value: object = None

    def __str__(self) -> str:
        value = self.value
        if isinstance(value, str):
            value = repr(value) if '"' in value else f'"{value}"'
        return f"`{self.name}`" if value is None else f"`{self.name}={value}`"


Wording = Callable[[Option], str]


class Place(NamedTuple):
    """Where input is: a file or an option, and perhaps a line or row of it, and a column."""

    source: str | Option
    unit: str = "line"
    number: int | None = None
    column: int | None = None

    @classmethod
    def of(cls, where: "Where") -> "Place":
        return where if isinstance(where, Place) else cls(where)

    @property
    def parts(self) -> tuple[str | Option, str]:
        steps = ((self.unit, self.number), ("column", self.column))
        return self.source, "".join(f", {unit} {n}" for unit, n in steps if n is not None)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


Where = Place | Option | str


class Message(str):
    """Text in the library's wording, which remembers its parts."""

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option | Place) -> Self:
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = tuple(
            each
            for part in parts
            for each in (part.parts if isinstance(part, Message | Place) else [part])
        )
        return message

    @property
    def options(self) -> list[Option]:
        return [part for part in self.parts if isinstance(part, Option)]


def worded(text: str, wording: Wording) -> str:
    """Any text, with the options that it names as a front end calls them."""
    return "".join(wording(p) if isinstance(p, Option) else p for p in Message(text).parts)


class _Told(Exception):
    """What errors and notes share."""

    def __init__(self, *parts: str | Option | Place, place: Where | None = None) -> None:
        self.place = Place.of(place) if place else None
        self.reason = Message(*parts)
        super().__init__(self.message)

    @property
    def message(self) -> Message:
        return Message(self.place, ": ", self.reason) if self.place else self.reason

    @property
    def option(self) -> str | None:
        return next((each.name for each in self.message.options), None)


class PhonotaxError(_Told, ValueError):
    """Bad input. The message names the place, the value and what to do.

    Attributes
    ----------
    place : Place or None
        The file or option at fault, as `source`, with its line or row as `number`.
    option : str or None
        The keyword of the first option that the message names.
    reason : str
        The message without its place.
    """


class MissingColumn(PhonotaxError):
    """A table lacks a column that is needed."""


class PhonotaxWarning(_Told, UserWarning):
    """A note on how input was read, or on a result. It has the attributes of `PhonotaxError`."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during learning. `model` is the grammar so far."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model


def remark(*parts: str | Option | Place, place: Where | None = None) -> None:
    warnings.warn(PhonotaxWarning(*parts, place=place), stacklevel=3)


def listing(items: Sequence[object], most: int = 8) -> str:
    """The first few items, with a count of the rest."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(text: str, most: int = 60) -> str:
    """A user's value for a message: in quotes, on one line, and cut if it is long."""
    shown = "".join(c if c.isprintable() else " " for c in text[:most])
    return f'"{shown}…"' if len(text) > most else f'"{shown}"'


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    names = {each.casefold(): each for each in known}
    if close := get_close_matches(name.casefold(), names, n=1):
        return f'Did you mean "{names[close[0]]}"?'
    return f"Choose from: {listing(list(names.values()), 40)}."
