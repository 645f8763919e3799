"""Where input comes from: a path, a bundled name, or bytes that were uploaded."""

import sys
from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import webencodings

from phonotax import limits
from phonotax.errors import Option, PhonotaxError, Place, quoted, suggestion

DATA = Path(__file__).parent.parent / "data"
STANDARD_INPUT = "-"
_ENDINGS = (".tsv", ".csv", ".txt", ".dict", ".dic", ".db", ".sfm", ".xlsx", ".xls", ".ods")


@dataclass(frozen=True)
class Upload:
    """A file that is already in memory. Its name is only for messages, and for its ending."""

    name: str
    content: bytes

    def text(self, encoding: str | None = None) -> str:
        """UTF-8, or what a byte-order mark says, or the encoding that the user names."""
        try:
            text, _ = webencodings.decode(self.content, encoding or "utf-8", errors="strict")
        except LookupError:
            raise PhonotaxError(
                f"{quoted(str(encoding))} is no encoding. Try windows-1252 or macintosh."
            ) from None
        except UnicodeDecodeError as error:
            line = len((error.object[: error.start] + b".").splitlines())
            raise PhonotaxError(
                f"the byte 0x{error.object[error.start]:02X} is not "
                f"{encoding or 'UTF-8'} text. Save the file as UTF-8, or name its encoding, as in ",
                Option("encoding", "windows-1252"),
                ".",
                place=Place(self.name, "line", line),
            ) from None
        if "\0" in text:
            raise PhonotaxError(
                f"{self.name} is not plain text. Save it as UTF-8, or name its encoding, as in ",
                Option("encoding", "utf-16le"),
                ".",
            )
        return str(text)


File = str | PathLike[str] | Upload
# Constraints or a rule: a file or a bundled name, several of those, or the lines themselves.
Statements = File | Sequence[File]
FILE_TYPES = (str, PathLike, Upload)


def bundled(kind: str) -> dict[str, Path]:
    """The bundled `lexicons`, `constraints`, `rules` or `models`, by name."""
    return {path.name.split(".")[0]: path for path in sorted((DATA / kind).glob("*.*"))}


def names_a_file(value: object) -> bool:
    """Where a word, a pattern or a number could stand too, a file is known by its ending."""
    if isinstance(value, str):
        return value.lower().endswith(_ENDINGS)
    return isinstance(value, PathLike | Upload)


def read_standard_input() -> Upload:
    content = sys.stdin.buffer.read(limits.TABLE_BYTES + 1) if sys.stdin else b""
    if len(content) > limits.TABLE_BYTES:
        raise PhonotaxError(f"The input is over the limit of {limits.TABLE_BYTES // 10**6} MB.")
    return Upload("standard input", content)


def read_file(source: File, kind: str = "", most_bytes: int = limits.TABLE_BYTES) -> Upload:
    """The bytes of a file, or of the bundled thing of this kind and name."""
    if isinstance(source, Upload):
        return source
    path = Path(source).expanduser()
    names = bundled(kind) if kind else {}
    if isinstance(source, str) and source in names:
        # The byte-order mark keeps it from being read in the encoding of the user's files.
        return Upload(source, BOM_UTF8 + names[source].read_bytes())
    try:
        with path.open("rb") as file:
            content = b"" if path.stat().st_size > most_bytes else file.read(most_bytes + 1)
            if max(path.stat().st_size, len(content)) > most_bytes:
                raise PhonotaxError(f"{source} is over the limit of {most_bytes // 10**6} MB.")
    except FileNotFoundError:
        advice = suggestion(str(source), names) if names and not path.suffix else "Check the path."
        raise PhonotaxError(f"{source}: there is no such file. {advice}") from None
    except OSError as error:
        raise PhonotaxError(f"{source} cannot be read: {error.strerror}.") from None
    return Upload(str(source), content)
