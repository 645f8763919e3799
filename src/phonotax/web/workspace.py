"""A user's uploads and results, and the lists and models among them that a form may name."""

import hashlib
import json
import re
import secrets
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import PurePath, PureWindowsPath
from typing import Any

from phonotax.errors import PhonotaxError
from phonotax.formats.lexicons import bundled_lexicons
from phonotax.formats.sources import Upload, bundled
from phonotax.web.calls import Call
from phonotax.web.jobs import Job
from phonotax.web.outcomes import Outcome
from phonotax.web.packing import Packer, unpack
from phonotax.web.project import KeptFile, Project
from phonotax.web.runs import Form, Run


@dataclass(frozen=True)
class Offer:
    """Something that a form can name by its key. A request never supplies the `source` itself."""

    label: str
    held: KeptFile | str
    # Gives how a word list is read: keywords of `read_lexicon`.
    keywords: Callable[[], Mapping[str, Any]] = dict
    columns: tuple[str, ...] = ()
    bundled: bool = False

    @property
    def source(self) -> Upload | str:
        return self.held if isinstance(self.held, str) else self.held.opened()

    @property
    def reading(self) -> dict[str, Any]:
        return {name: value for name, value in self.keywords().items() if name != "lexicon"}


class Workspace:
    """Every change is in the project's folder before it is shown."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.lock = threading.RLock()
        self.runs: dict[str, Run] = {}
        # The jobs that are running, and any whose outcome could not be written.
        self.jobs: dict[str, Job] = {}
        # The names of records that cannot be read. They are left as they are.
        self.damaged: list[str] = []
        for path in project.records():
            try:
                run = Run(**json.loads(path.read_bytes()) | {"key": path.stem})
            except (OSError, ValueError, TypeError):
                self.damaged.append(path.name)
                continue
            run.state = "interrupted" if run.state == "running" else run.state
            self.runs[run.key] = run

    @property
    def files(self) -> dict[str, Offer]:
        return {
            key: Offer(each["label"], self.file(*each["file"]), columns=tuple(each["columns"]))
            for key, each in list(self._uploads.items())
        }

    def file(self, name: str, digest: str) -> KeptFile:
        return KeptFile(name, self.project.path(digest))

    def inputs(self, run: Run) -> list[KeptFile]:
        return [self.file(*each) for each in run.inputs]

    def add_file(self, name: str, content: bytes, columns: tuple[str, ...] = ()) -> str:
        """Keep an upload, and give its key. The same file again has the same key."""
        name = file_name(name)
        key = hashlib.sha256(name.encode() + b"\0" + content).hexdigest()[:16]
        with self.lock:
            file = [name, self.project.put(content)]
            if key not in self._uploads:
                taken = {each["label"] for each in self._uploads.values()}
                labels = (f"{name} (version {n})" if n > 1 else name for n in count(1))
                label = next(each for each in labels if each not in taken)
                self._uploads[key] = {"label": label, "file": file, "columns": columns}
                self.project.save_index()
        return key

    def add_run(self, form: Form, call: Call, shown: Run | None = None) -> tuple[Run, Job]:
        """Record a form, which was submitted on the page of `shown`, and make its job."""
        with self.lock:
            number = self.project.index["count"] = self.project.index["count"] + 1
            self.project.save_index()
            packer, name = Packer(self.project), call.output
            if call.verb == "show" and call.files:
                name = self.unused_model_name(PurePath(call.files[0].name).stem)
            run = Run(
                key=f"{number}-{secrets.token_hex(4)}",
                number=number,
                task=call.verb,
                form=form,
                began=datetime.now().astimezone().isoformat(timespec="seconds"),
                title=name or f"phonotax {call.verb}",
                command=call.command,
                keywords=packer.pack(call.keywords),
                inputs=[[each.name, packer.put(each.content)] for each in call.files],
                digests=sorted(packer.digests),
                model_name=name,
            )
            if shown and shown.task == run.task == "check":
                run.amends = shown.key if shown.words else shown.amends
            self._save(run)
            self.runs[run.key] = run
            job = self.jobs[run.key] = Job(call, partial(self._end, run))
        return run, job

    def outcome(self, run: Run) -> Outcome | None:
        """None while it runs."""
        job = self.jobs.get(run.key)
        return job.outcome if job else run.kept_outcome(self.project)

    def newest_first(self, removed: bool = False) -> list[Run]:
        runs = [run for run in list(self.runs.values()) if run.removed == removed]
        return sorted(runs, key=lambda run: -run.number)

    def remove(self, run: Run, replaced_by: str = "") -> None:
        with self.lock:
            run.removed, run.replaced_by = True, replaced_by
            self._save(run)

    def restore(self, run: Run) -> None:
        with self.lock:
            run.removed, run.replaced_by = False, ""
            self._save(run)

    def delete(self, runs: Iterable[Run] = (), uploads: Iterable[str] = ()) -> None:
        """Delete removed results for good, with every file that nothing else needs."""
        with self.lock:
            gone = [run for run in runs if run.removed]
            self.runs = {key: run for key, run in self.runs.items() if run not in gone}
            inputs = [each for run in gone for each in run.inputs]
            read = [key for key, each in self._uploads.items() if each["file"] in inputs]
            freed = {digest for run in gone for digest in run.digests}
            for key in {*uploads, *read} & set(self.unused_files()):
                freed.add(self._uploads.pop(key)["file"][1])
            freed -= {digest for run in self.runs.values() for digest in run.digests}
            freed -= {each["file"][1] for each in self._uploads.values()}
            self.project.save_index()
            self.project.delete([run.key for run in gone], freed)

    def unused_files(self) -> dict[str, str]:
        """The labels of the uploads that no result has read."""
        with self.lock:
            used = {tuple(each) for run in self.runs.values() for each in run.inputs}
            return {k: u["label"] for k, u in self._uploads.items() if tuple(u["file"]) not in used}

    def lexicons(self) -> dict[str, Offer]:
        """The word lists that were read without an error, newest first, and the bundled ones."""
        choices = {}
        for run in (each for each in self.newest_first() if each.words):
            source = run.keyword("lexicon")
            held = source if isinstance(source, str) else self.file(*source["file"])
            keywords = partial(unpack, run.keywords, self.project)
            choices[run.key] = Offer(run.label, held, keywords, tuple(run.columns))
        return choices | examples("lexicons")

    def models(self) -> dict[str, Offer]:
        """The models that were learned or opened here, newest first, and the bundled ones."""
        own = {
            run.key: Offer(run.model_name, self.file(run.model_name, run.model))
            for run in self.newest_first()
            if run.model and run.model_name
        }
        return own | examples("models")

    def absence(self, key: str) -> str:
        """Why a form's choice is not on offer."""
        if not (run := self.runs.get(key)) or not run.removed:
            return "What was chosen is not here: it was deleted, or is in another project."
        if later := self.runs.get(run.replaced_by):
            return f"{run.label} is not here: it was read again, as {later.label}."
        return f"{run.label} is not here: it was removed, and can be restored under All results."

    def unused_model_name(self, stem: str) -> str:
        """A removed model keeps its name, since it may come back. A failed run has none to keep."""
        runs = (run for run in list(self.runs.values()) if run.model or run.key in self.jobs)
        taken = {run.model_name.casefold() for run in runs}
        taken |= {f"{name}.json" for name in bundled("models")}
        names = (f"{stem}{f'-{n}' if n > 1 else ''}.json" for n in count(1))
        return next(name for name in names if name.casefold() not in taken)

    @property
    def _uploads(self) -> dict[str, Any]:
        uploads: dict[str, Any] = self.project.index["uploads"]
        return uploads

    def _save(self, run: Run) -> None:
        self.project.save_record(run.key, asdict(run))

    def _end(self, run: Run, outcome: Outcome) -> Outcome:
        with self.lock:
            try:
                run.end(outcome, self.project)
                self._save(run)
                for earlier in self.newest_first() if run.words else ():
                    if earlier.words and earlier.number < run.number and run.rereads(earlier):
                        self.remove(earlier, replaced_by=run.key)
            except PhonotaxError as error:
                run.state = "not kept"
                warning = f"This result could not be kept, so download it now. {error}"
                return replace(outcome, remarks=[warning, *outcome.remarks])
            del self.jobs[run.key]
        return outcome


_BUNDLED_MODELS = {
    "english": "english (wordlikeness)",
    "hayes2014": "hayes2014 (Latinate or Native)",
}


def examples(kind: str) -> dict[str, Offer]:
    """The bundled `lexicons`, `constraints`, `rules` or `models`."""
    names = bundled_lexicons() if kind == "lexicons" else bundled(kind) if kind else {}
    labels = _BUNDLED_MODELS if kind == "models" else {}
    return {name: Offer(labels.get(name, name), name, bundled=True) for name in [*labels, *names]}


def file_name(name: str) -> str:
    """The last part of a name that a browser sent, fit to show and to offer as a download."""
    return re.sub(r"[\x00-\x1f\x7f]", "", PureWindowsPath(name).name)[-120:] or "upload"
