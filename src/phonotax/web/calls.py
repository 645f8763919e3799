"""One call of the library, and the command line that does the same."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from phonotax.arrays import Progress
from phonotax.formats.sources import Upload
from phonotax.formats.writing import command_text
from phonotax.keywords import several
from phonotax.web.verbs import function_for

POSITIONAL = ""


@dataclass(frozen=True)
class Call:
    """A keyword's option has the same name, unless `options` gives another."""

    verb: str
    keywords: Mapping[str, Any]
    options: Mapping[str, str] = field(default_factory=dict)
    # The file that the command saves its model in, if it makes one.
    output: str = ""

    def run(self, progress: Progress | None = None) -> Any:
        function = function_for(self.verb)
        slow = "progress" in inspect.signature(function).parameters
        return function(**self.keywords, **({"progress": progress} if slow else {}))

    @property
    def files(self) -> list[Upload]:
        """The files that the command reads."""
        values = (each for value in self.keywords.values() for each in several(value))
        return [value for value in values if isinstance(value, Upload)]

    @property
    def arguments(self) -> list[str]:
        positional, named = [], []
        for name, value in self.keywords.items():
            option = self.options.get(name, option_for(name))
            for each in several(value):
                text = each.name if isinstance(each, Upload) else str(each)
                if option == POSITIONAL:
                    positional.append(text)
                elif each is True:
                    named.append(option)
                else:
                    named += [f"{option}={text}"] if text.startswith("-") else [option, text]
        named += ["-o", self.output] if self.output else []
        if any(text.startswith("-") for text in positional):
            return [*self.verb.split(), *named, "--", *positional]
        return [*self.verb.split(), *positional, *named]

    @property
    def command(self) -> str:
        return command_text(self.arguments)


def option_for(keyword: str) -> str:
    return f"--{keyword.replace('_', '-')}"
