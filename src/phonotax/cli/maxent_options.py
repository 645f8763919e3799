"""The settings of `learn` for a maxent grammar."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter


@Parameter(name="*", group="Maxent grammars")
@dataclass(frozen=True, kw_only=True)
class MaxentOptions:
    max_constraints: Annotated[int | None, Parameter(help="Learn this many constraints.")] = None
    tier: Annotated[
        tuple[str, ...], Parameter(help="auto, none or a class; may repeat.", show_default=False)
    ] = ()
