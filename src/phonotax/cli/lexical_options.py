"""The settings of `learn` for the kinds of model other than maxent."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter


@Parameter(name="*", group="Other kinds")
@dataclass(frozen=True, kw_only=True)
class LexicalOptions:
    order: Annotated[int | None, Parameter(help="The length of an n-gram.")] = None
