"""What phonotax tells a user when the input is wrong, or worth a second look."""

import re
import warnings
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any


class PhonotaxError(ValueError):
    """Bad input. The message names the place, the value and what to do."""


class MissingColumn(PhonotaxError):
    """A table lacks a column that is needed."""


class PhonotaxWarning(UserWarning):
    """A remark on how input was read, or on a result."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during learning. `model` is the grammar so far."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model


def remark(message: str) -> None:
    warnings.warn(message, PhonotaxWarning, stacklevel=3)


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
