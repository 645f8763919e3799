"""Checks on the keywords that a verb is given."""

from collections.abc import Collection, Iterable
from numbers import Integral
from typing import Any

from phonotax.errors import PhonotaxError, quoted, suggestion


def several(value: Any) -> list[Any]:
    """What is given as nothing, as one value, or as a list or tuple of them."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def check_known(given: Iterable[str], known: Collection[str]) -> None:
    for name in sorted(set(given) - set(known)):
        raise PhonotaxError(f"There is no option {quoted(name)}. {suggestion(name, known)}")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        advice = suggestion(str(value), choices)
        raise PhonotaxError(f"--{name.replace('_', '-')} cannot be {quoted(str(value))}. {advice}")


def check_seed(seed: object) -> None:
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise PhonotaxError(f"--seed takes a whole number from 0 up, not {seed}.")


def check_column_names(**names: object) -> None:
    """A column is given by its name, where a user of data frames may pass the column itself."""
    for keyword, name in names.items():
        if not all(isinstance(each, str) for each in several(name)):
            raise PhonotaxError(
                f'{keyword} takes the name of a column, as in {keyword}="{keyword}".'
            )
