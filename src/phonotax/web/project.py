"""The folder where the page keeps its work. docs/page.md states the format.

Nothing in it is code: it has JSON, Parquet, and the bytes of uploads and models.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from phonotax.arrays import Json
from phonotax.errors import Option, PhonotaxError
from phonotax.formats.sources import Upload
from phonotax.formats.writing import make_folder, write_file

FORMAT_VERSION = 1
_FORMAT = "phonotax project"
_INDEX = "project.json"
_DIGEST = re.compile("[0-9a-f]{64}")


@dataclass(frozen=True)
class KeptFile:
    """A file of a project, which is read only when it is needed."""

    name: str
    path: Path

    def opened(self) -> Upload:
        return Upload(self.name, _content(self.path))


class Project:
    """Each file is written whole or not at all, and before any record that names it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index = _index(folder)
        self.save_index()
        for part in ("files", "results"):
            make_folder(folder / part)

    def save_index(self) -> None:
        write_file(self.folder / _INDEX, json.dumps(self.index, indent=1))

    def put(self, content: bytes) -> str:
        """Keep these bytes, and give the digest that finds them."""
        digest = hashlib.sha256(content).hexdigest()
        if not self.path(digest).exists():
            write_file(self.path(digest), content)
        return digest

    def get(self, digest: str) -> bytes:
        return _content(self.path(digest))

    def path(self, digest: str) -> Path:
        if not _DIGEST.fullmatch(digest):
            raise ValueError(f"{digest} is no digest")
        return self.folder / "files" / digest

    def records(self) -> list[Path]:
        return sorted((self.folder / "results").glob("[0-9]*.json"))

    def save_record(self, key: str, record: Json) -> None:
        write_file(self._record(key), json.dumps(record, indent=1))

    def delete(self, keys: Iterable[str], digests: Iterable[str]) -> None:
        _content.cache_clear()
        try:
            for path in (*map(self._record, keys), *map(self.path, digests)):
                path.unlink(missing_ok=True)
        except OSError as error:
            raise PhonotaxError(f"{error.filename} cannot be deleted: {error.strerror}.") from None

    def _record(self, key: str) -> Path:
        return self.folder / "results" / f"{key}.json"


@contextmanager
def open_project(named: Path | None = None) -> Iterator[Project]:
    """The project in this folder, or in the user's data folder, for one server at a time."""
    import filelock
    import platformdirs

    usual = platformdirs.user_data_path("phonotax", appauthor=False) / "project"
    folder = make_folder(named or usual).resolve()
    _index(folder)  # A folder that is refused gets no lock file.
    try:
        held = filelock.FileLock(folder / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise PhonotaxError(
            f"Another phonotax serve has the project {folder} open. Use the address in its window, "
            "or stop it, or name another folder with ",
            Option("project"),
            ".",
        ) from None
    except OSError as error:
        raise PhonotaxError(f"{folder} cannot be written: {error.strerror}.") from None
    with held:
        yield Project(folder)


def _index(folder: Path) -> Json:
    path = folder / _INDEX
    other = ("Name a new or empty folder with ", Option("project"), ".")
    try:
        if not path.exists():
            if any(not each.name.startswith(".") for each in folder.iterdir()):
                raise PhonotaxError(f"{folder} has other files, and is no project. ", *other)
            return {"format": _FORMAT, "format_version": FORMAT_VERSION, "count": 0, "uploads": {}}
        index: Json = json.loads(path.read_bytes())
        if index["format"] == _FORMAT and index["format_version"] > FORMAT_VERSION:
            raise PhonotaxError(
                f"The project {folder} has format version {index['format_version']}, from a newer "
                f"phonotax, and this one reads up to {FORMAT_VERSION}. Upgrade phonotax."
            )
        if index["format"] == _FORMAT and index["count"] >= 0 and type(index["uploads"]) is dict:
            return index
    except PhonotaxError:
        raise
    except OSError as error:
        raise PhonotaxError(f"{folder} cannot be read: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError):
        pass
    raise PhonotaxError(f"{path} is damaged, or is not a phonotax project's. ", *other)


@lru_cache(maxsize=8)
def _content(path: Path) -> bytes:
    """Cached, since each typed letter asks for its model again."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise PhonotaxError(f"The project's file {path} is lost: {error.strerror}.") from None
    if hashlib.sha256(content).hexdigest() != path.name:
        raise PhonotaxError(f"The project's file {path} is damaged. Restore it from a backup.")
    return content
