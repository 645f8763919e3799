"""Filling the page's templates."""

from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, FileSystemLoader
from starlette.datastructures import QueryParams

from phonotax import limits
from phonotax.commands import as_flag
from phonotax.errors import Option
from phonotax.version import __version__
from phonotax.web.fields import TYPED
from phonotax.web.forms import Task
from phonotax.web.guard import TOO_LARGE
from phonotax.web.jobs import CANCELLED
from phonotax.web.outcomes import Outcome
from phonotax.web.tasks import MENU, TASKS
from phonotax.web.workspace import Form, Run, Workspace

# The words that a bundled model was learned from.
_LEXICONS = {"english": "english", "hayes2014": "english-latinate"}


def render(template: str, **values: Any) -> str:
    return _environment.get_template(template).render(values)


def page(template: str, workspace: Workspace, status: int = 200, **values: Any) -> Response:
    return HTMLResponse(render(template, workspace=workspace, **values), status)


def attachment(name: str, content: bytes) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    headers = {"Content-Disposition": disposition}
    return Response(content, headers=headers, media_type="application/octet-stream")


def filled(task: Task, query: QueryParams) -> Form:
    """A form with its defaults, and what a link to it has set."""
    return task.blank() | {name: query.getlist(name) for name in query}


def lexicon_of(run: Run) -> str:
    """The key of the word list behind a run's grammar, if the page has that list."""
    if run.task == "show":
        return _LEXICONS.get(run.model_key, "")
    return run.form.get("lexicon", [""])[0]


_OF_LEARNING = ("max_constraints", "bans_only", "resamples", "confirm")


def refitting(run: Run) -> tuple[Task, Form]:
    """The form that weights a run's constraints again, with these as lines to edit."""
    result = run.job.result or Outcome()
    task = TASKS["compare" if "prefers" in result.table.columns else "learn"]
    kept = {name: texts for name, texts in run.form.items() if name not in _OF_LEARNING}
    kept |= {"background": ["yes"]} if result.has_background else {}
    stated = {"constraints": [TYPED], "constraints.text": [result.constraints]}
    return task, task.blank() | kept | stated | {"lexicon": [lexicon_of(run)]}


_environment = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.globals.update(
    CANCELLED=CANCELLED,
    MENU=MENU,
    NO_WORDS=as_flag(Option("words", False)),
    TASKS=TASKS,
    TOO_LARGE=TOO_LARGE,
    TYPED=TYPED,
    UPLOAD_BYTES=limits.UPLOAD_BYTES,
    lexicon_of=lexicon_of,
    query=partial(urlencode, doseq=True),
    version=__version__,
)
