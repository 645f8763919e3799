"""What a half-filled form can offer: sheets, columns, and the options that suit its models."""

from contextlib import suppress
from typing import Any

from phonotax.arrays import Json
from phonotax.errors import PhonotaxError
from phonotax.formats.sources import Upload
from phonotax.formats.workbooks import sheet_names
from phonotax.settings import several
from phonotax.web.fields import FileField, SavedModel, WordList
from phonotax.web.forms import Task
from phonotax.web.prompt import Prompt
from phonotax.web.runs import Form
from phonotax.web.workspace import Workspace


def offers(task: Task, form: Form, workspace: Workspace, prompt: Prompt) -> Json:
    """Faults in the form or its files are for the task itself to tell."""
    chosen: dict[str, Any] = {}
    columns: tuple[str, ...] = ()
    for field in task.fields:
        with suppress(PhonotaxError):
            if isinstance(field, FileField | SavedModel):
                chosen[field.name] = field.keywords(form, workspace).get(field.name)
            elif isinstance(field, WordList) and field.name == task.columns_from:
                columns = next((each.columns for each in field.chosen(form, workspace)), ())
    models = several(chosen.pop("model", None))
    files = {name: each for name, each in chosen.items() if isinstance(each, Upload)}
    sheets = list(dict.fromkeys(name for each in files.values() for name in sheet_names(each)))
    if table := files.get(task.columns_from):
        sheet = next((name for name in form.get("sheet", ()) if name in sheets), None)
        columns = prompt.columns(table.content, sheet)
    limited = [field for field in task.fields if field.shown.models]
    kinds = set(map(prompt.kind, models)) if limited else set()
    unusable = [field.name for field in limited if kinds.isdisjoint(field.shown.models)]
    return {"sheets": sheets, "columns": columns, "unusable": unusable}
