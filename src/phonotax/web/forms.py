"""A task is one verb with its form."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from phonotax.errors import PhonotaxError
from phonotax.formats.sources import Upload
from phonotax.web.calls import Call
from phonotax.web.fields import Text
from phonotax.web.workspace import Form, Workspace


@dataclass(frozen=True)
class Task:
    verb: str
    title: str
    # What the task is for, shown until it has a result.
    lead: str
    button: str
    fields: tuple[Text, ...]
    # Filled forms to start from, by what each shows.
    examples: tuple[tuple[str, Mapping[str, str | list[str]]], ...] = ()
    # The kind of model that it makes, if any, for the name of the model's file.
    makes: str = ""

    @property
    def url(self) -> str:
        return "/" if self.verb == "explain" else f"/tasks/{self.verb}"

    def blank(self) -> dict[str, list[str]]:
        return {field.name: [field.default] for field in self.fields if field.default}

    def call(self, form: Form, workspace: Workspace) -> Call:
        keywords: dict[str, Any] = {}
        options, filled = {}, {**self.blank(), **form}
        for field in self.fields:
            if field.when and filled.get(field.when[0], [""])[0] not in field.when[1:]:
                continue
            given = field.keywords(form, workspace)
            if field.required and not given:
                raise PhonotaxError(f"{field.label}: this is needed, and is empty.")
            keywords |= given
            options[field.name] = field.option_for(given.get(field.name))
        output = self._model_name(keywords, workspace) if self.makes else ""
        return Call(self.verb, keywords, options, output)

    def _model_name(self, keywords: dict[str, Any], workspace: Workspace) -> str:
        source = keywords[self.fields[0].name]
        stem = PurePath(source.name).stem if isinstance(source, Upload) else source
        return workspace.unused_model_name(f"{stem.lstrip('-')}-{keywords.get('kind', self.makes)}")
