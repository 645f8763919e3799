"""The settings of `learn` for a maxent grammar."""

from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter

from phonotax.cli.options import repeatable


@Parameter(name="*", group="Maxent grammars")
@dataclass(frozen=True, kw_only=True)
class MaxentOptions:
    max_constraints: Annotated[
        int | None,
        Parameter(help="Learn this many constraints, rather than stop on held-out words."),
    ] = None
    tier: Annotated[tuple[str, ...], repeatable("auto (the default), none or a class")] = ()
    constraints: Annotated[
        str | None, Parameter(help="A file of constraints to weight, in place of learning any.")
    ] = None
    extend: Annotated[bool, Parameter(help="Learn more, beside the stated constraints.")] = False
    keep_weights: Annotated[bool, Parameter(help="Use the stated weights as they are.")] = False
    selection: Annotated[
        Literal["gain", "2008"],
        Parameter(help="Choose constraints by gain, or by accuracy and then generality."),
    ] = "gain"
    sigma: Annotated[float, Parameter(help="The width of the Gaussian prior on weights.")] = 10.0
    seed: Annotated[int, Parameter(help="Fixes the held-out words and all sampling.")] = 0
