"""Saved models: JSON with a format version."""

import json
import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl

from phonotax.arrays import Json
from phonotax.errors import PhonotaxError
from phonotax.formats.sources import Upload, read_file
from phonotax.formats.writing import Destination, write_file

FORMAT_VERSION = 2
_MARK = re.compile(rb'"format"\s*:\s*"phonotax"')
Built = TypeVar("Built")


def json_ready(value: Any) -> Any:
    """For `json.dumps(default=...)`: arrays as lists, and tables as lists of rows."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, pl.DataFrame):
        return value.fill_nan(None).to_dicts()
    return value.to_list() if isinstance(value, pl.Series) else str(value)


def model_text(saved: Json) -> str:
    """One line for each top-level entry and each constraint, so that two models can be compared."""

    def compact(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=json_ready)

    def entry(name: str, value: Any) -> str:
        if name == "constraints" and value:
            return '"constraints": [\n  ' + ",\n  ".join(map(compact, value)) + "\n ]"
        return f"{compact(name)}: {compact(value)}"

    whole = {"format": "phonotax", "format_version": FORMAT_VERSION, **saved}
    return "{\n " + ",\n ".join(entry(*item) for item in whole.items()) + "\n}\n"


def check_replaceable(destination: Destination) -> None:
    """A model may replace another, even one that is cut short, but no other file."""
    path = Path(destination).expanduser()
    if not os.path.isfile(path):  # noqa: PTH113, for pathlib's fails on a name that is too long.
        return
    content = read_file(path).content
    marked = content.lstrip(BOM_UTF8 + b" \r\n").startswith(b"{") and _MARK.search(content)
    if not marked and not model_text({}).encode().startswith(content):
        raise PhonotaxError(
            f"{destination} is no phonotax model, so a model may not replace it. "
            "Choose another name."
        )


def write_model(destination: Destination, text: str) -> Path:
    check_replaceable(destination)
    return write_file(destination, text)


def read_model_file(file: Upload, build: Callable[[Json], Built]) -> Built:
    """Whatever is wrong inside the file, the error names it."""
    try:
        saved = json.loads(file.content, parse_constant=_no_number)
    except (ValueError, RecursionError) as error:
        raise PhonotaxError(f"{file.name} is damaged, or is no phonotax model: {error}.") from None
    if not isinstance(saved, dict) or saved.get("format") != "phonotax":
        raise PhonotaxError(f"{file.name} is no phonotax model. Give a file that phonotax saved.")
    try:
        if saved["format_version"] > FORMAT_VERSION:
            raise PhonotaxError(
                f"it has format version {saved['format_version']}, from a newer phonotax, and this "
                f"one reads up to {FORMAT_VERSION}. Upgrade phonotax."
            )
        return build(saved)
    except PhonotaxError as error:
        raise PhonotaxError(f"{file.name} cannot be opened: ", error.message) from None
    except (
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        ArithmeticError,
        pl.exceptions.PolarsError,
    ) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).split("\n")[0]
        raise PhonotaxError(f"{file.name} is damaged ({cause}). Save the model again.") from None


def _no_number(text: str) -> float:
    raise ValueError(f"it has the value {text}")
