"""Filling the page's templates."""

from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, FileSystemLoader
from starlette.datastructures import QueryParams

from phonotax import limits
from phonotax.formats.sources import Upload
from phonotax.models.comparative.grammar import ComparativeGrammar
from phonotax.models.kinds import load
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.version import __version__
from phonotax.web.fields import TYPED, Field, Menu
from phonotax.web.forms import Task
from phonotax.web.guard import TOO_LARGE
from phonotax.web.runs import Form, Run
from phonotax.web.tasks import MENU, TASKS
from phonotax.web.workspace import Workspace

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


# Options that would add constraints to the edited lines, or leave their weights as they are.
_NOT_IN_A_REFIT = (
    *("max_constraints", "extend", "selection", "bans_only", "resamples", "confirm"),
    "keep_weights",
)


def in_view(field: Field, form: Form) -> bool:
    """An option that is set stands among the main fields, and not under "More options"."""
    return not field.more or field.entered(form) not in ([], [field.shown.filled])


def absent(field: Field, chosen: list[str], workspace: Workspace) -> list[str]:
    """What a form has chosen that is no longer on offer."""
    if not isinstance(field, Menu):
        return []
    offered = {"", TYPED, *field.choices(workspace)}
    return [key for key in chosen if key not in offered]


def refitting(run: Run, saved: Upload, constraints: str) -> tuple[Task, Form]:
    """The form that weights a grammar's constraints as they were weighted, with lines to edit."""
    grammar = load(saved)
    task = TASKS["learn" if isinstance(grammar, MaxentGrammar) else "compare"]
    form = task.blank() | {n: texts for n, texts in run.form.items() if n not in _NOT_IN_A_REFIT}
    settings = getattr(grammar, "settings", {})
    for field in (each for each in task.fields if each.name in ("sigma", "tokens")):
        if (value := settings.get(field.name)) and value != field.setting.default:
            form[field.name] = ["on" if value is True else f"{value:.12g}"]
    if isinstance(grammar, MaxentGrammar) and grammar.background is not None:
        form["background"] = ["yes"]
    if isinstance(grammar, ComparativeGrammar) and run.task == "show":
        form |= _stemming(grammar)
    stated = {"constraints": [TYPED], "constraints.text": [constraints]}
    return task, form | stated | {"lexicon": [lexicon_of(run)]}


def _stemming(grammar: ComparativeGrammar) -> Form:
    """What its learned constraints saw of each word. A labelling rule comes with the list."""
    if grammar.settings.get("stems") == "rule" or not any(c.learned for c in grammar.preferences):
        return {}
    affixes = [f"{' '.join(each)}-" for each in grammar.affixes.prefixes]
    affixes += [f"-{' '.join(each)}" for each in grammar.affixes.suffixes]
    return {"affixes": [",".join(affixes)]} if affixes else {"whole_words": ["on"]}


_environment = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.globals.update(
    MENU=MENU,
    TASKS=TASKS,
    TOO_LARGE=TOO_LARGE,
    TYPED=TYPED,
    UPLOAD_BYTES=limits.UPLOAD_BYTES,
    absent=absent,
    in_view=in_view,
    lexicon_of=lexicon_of,
    query=partial(urlencode, doseq=True),
    version=__version__,
)
