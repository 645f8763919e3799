"""A user's uploads and results. They are kept in the server's memory, so a reload loses none."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import PureWindowsPath
from typing import Any

from phonotax import limits
from phonotax.errors import PhonotaxError, counted
from phonotax.formats.lexicons import bundled_lexicons
from phonotax.formats.sources import Upload, bundled
from phonotax.web.jobs import Job

Form = Mapping[str, list[str]]
MOST_BYTES = 10 * limits.UPLOAD_BYTES


@dataclass(frozen=True)
class Offer:
    """Something that a form can name by its key. A request never supplies the `source` itself."""

    label: str
    source: Upload | str
    # How a word list is read: keywords of `read_lexicon`.
    reading: Mapping[str, Any] = field(default_factory=dict)
    columns: tuple[str, ...] = ()
    bundled: bool = False


@dataclass(frozen=True)
class Run:
    """A form that was submitted, and its job."""

    number: int
    task: str
    form: Form
    job: Job

    @property
    def url(self) -> str:
        return f"/results/{self.number}"

    @property
    def model_key(self) -> str:
        """What a form calls this run's model. A bundled one goes by its own name."""
        opened = self.job.call.keywords.get("source")
        return opened if isinstance(opened, str) else str(self.number)

    @property
    def title(self) -> str:
        call, result = self.job.call, self.job.result
        return call.output or (result.title if result else f"phonotax {call.verb}")


class Workspace:
    def __init__(self) -> None:
        self.files: dict[str, Offer] = {}
        self.runs: dict[int, Run] = {}
        self._numbers = count(1)

    def add_file(self, name: str, content: bytes, columns: tuple[str, ...] = ()) -> str:
        """Keep an upload, and give its key. The same file again has the same key."""
        upload = Upload(file_name(name), content)
        key = hashlib.sha256(upload.name.encode() + b"\0" + content).hexdigest()[:16]
        if key not in self.files:
            held = [each.source for each in self.files.values() if isinstance(each.source, Upload)]
            if sum(len(each.content) for each in (*held, upload)) > MOST_BYTES:
                raise PhonotaxError(
                    f"The page holds up to {MOST_BYTES // 10**6} MB of files. "
                    "Download your results, and start phonotax serve again."
                )
            version = 1 + sum(each.name == upload.name for each in held)
            label = f"{upload.name} (version {version})" if version > 1 else upload.name
            self.files[key] = Offer(label, upload, columns=columns)
        return key

    def add_run(self, task: str, form: Form, job: Job) -> Run:
        run = Run(next(self._numbers), task, form, job)
        self.runs[run.number] = run
        return run

    def newest_first(self) -> list[Run]:
        return list(self.runs.values())[::-1]

    def lexicons(self) -> dict[str, Offer]:
        """The word lists that were read without an error, newest first, and the bundled ones."""
        choices = {}
        for run in self.newest_first():
            if run.job.call.verb == "check" and (result := run.job.result):
                reading = dict(run.job.call.keywords)
                source = reading.pop("lexicon")
                name = source.name if isinstance(source, Upload) else source
                label = f"{run.number}. {name} ({counted(len(result.table), 'word')})"
                columns = tuple(result.table.columns[:-3])
                choices[str(run.number)] = Offer(label, source, reading, columns)
        return choices | examples("lexicons")

    def models(self) -> dict[str, Offer]:
        """The models that were learned or opened here, newest first, and the bundled ones."""
        made = ((run, run.job.result and run.job.result.model) for run in self.newest_first())
        own = {run.model_key: Offer(model.name, model) for run, model in made if model}
        return own | examples("models")

    def unused_model_name(self, stem: str) -> str:
        taken = {run.job.call.output for run in self.newest_first()}
        names = (f"{stem}{f'-{n}' if n > 1 else ''}.json" for n in count(1))
        return next(name for name in names if name not in taken)


def examples(kind: str) -> dict[str, Offer]:
    """The bundled `lexicons`, `constraints`, `rules` or `models`."""
    names = bundled_lexicons() if kind == "lexicons" else bundled(kind) if kind else {}
    return {name: Offer(name, name, bundled=True) for name in names}


def file_name(name: str) -> str:
    """The last part of a name that a browser sent, fit to show and to offer as a download."""
    return re.sub(r"[\x00-\x1f\x7f]", "", PureWindowsPath(name).name)[-120:] or "upload"
