"""What a project records of a submitted form: enough to list it without reading its result."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from phonotax.errors import PhonotaxError, counted
from phonotax.web.jobs import CANCELLED, INTERRUPTED
from phonotax.web.outcomes import Outcome
from phonotax.web.packing import Packer, unpack
from phonotax.web.project import Project

Form = Mapping[str, list[str]]


@dataclass(eq=False)
class Run:
    # Its number, then random digits, so that no other project has a result by this key.
    key: str
    number: int
    task: str
    form: Form
    began: str
    title: str
    command: str
    # The call's keywords, packed, and the name and digest of each file that it reads.
    keywords: Any
    inputs: list[list[str]]
    # Every file that it needs.
    digests: list[str]
    # "running", "done", "refused", "cancelled" or "interrupted".
    state: str = "running"
    # The digests of its packed outcome, and of its model's file.
    outcome: str = ""
    model: str = ""
    model_name: str = ""
    # Of a word list: its size, its columns, and the key of the reading whose form made this one.
    words: str = ""
    columns: list[str] = field(default_factory=list)
    amends: str = ""
    removed: bool = False
    replaced_by: str = ""

    @property
    def url(self) -> str:
        return f"/results/{self.key}"

    @property
    def model_key(self) -> str:
        """What a form calls this run's model. A bundled one goes by its own name."""
        opened = self.keyword("source") if self.task == "show" else None
        return opened if isinstance(opened, str) else self.key

    @property
    def list_name(self) -> str:
        source = self.keyword("lexicon")
        return str(source["file"][0] if isinstance(source, dict) else source)

    @property
    def label(self) -> str:
        """A list is named with its number and its size, and with what narrowed it."""
        if not self.words:
            return self.model_name or f"{self.number}. {self.title}"
        sheet = [f"sheet {name}" for name in self.form.get("sheet", ()) if name.strip()]
        where = [f"only {' '.join(t.split())}" for t in self.form.get("where", ()) if t.strip()]
        return f"{self.number}. {self.list_name} ({', '.join([self.words, *sheet, *where])})"

    def keyword(self, name: str) -> Any:
        """As it is packed."""
        return self.keywords["map"].get(name)

    def rereads(self, earlier: "Run") -> bool:
        """Another sheet or part of a file is another list, unless the earlier form was changed."""
        if self.amends == earlier.key:
            return self.list_name == earlier.list_name
        return all(self.keyword(n) == earlier.keyword(n) for n in ("lexicon", "sheet", "where"))

    def end(self, outcome: Outcome, project: Project) -> None:
        packer = Packer(project, set(self.digests))
        self.outcome = packer.put(json.dumps(packer.pack(outcome)).encode())
        if outcome.model:
            self.model = packer.put(outcome.model.content)
        if self.task == "check" and not outcome.error:
            self.words = counted(len(outcome.table), "word")
            self.columns = outcome.table.columns[:-3]
        self.digests = sorted(packer.digests)
        self.title = self.model_name or outcome.title or self.title
        stopped = {CANCELLED.error: "cancelled", INTERRUPTED.error: "interrupted", "": "done"}
        self.state = stopped.get(outcome.error, "refused")

    def kept_outcome(self, project: Project) -> Outcome:
        if not self.outcome:
            return INTERRUPTED
        try:
            outcome: Outcome = unpack(json.loads(project.get(self.outcome)), project)
        except PhonotaxError as error:
            return Outcome(error=f"{error} Or submit the form again.")
        return outcome
