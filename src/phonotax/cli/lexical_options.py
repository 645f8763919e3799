"""The settings of `learn` for the kinds of model other than maxent."""

from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter


@Parameter(name="*", group="Other kinds")
@dataclass(frozen=True, kw_only=True)
class LexicalOptions:
    order: Annotated[
        int | None, Parameter(help="The length of an n-gram: 3 for ngram, 1 for positional.")
    ] = None
    smoothing: Annotated[
        Literal["witten-bell", "add-one", "none"] | None,
        Parameter(help="witten-bell for ngram and constituent, none for positional."),
    ] = None
    choice: Annotated[
        Literal["uniform", "corpus"] | None,
        Parameter(help="class-bigram: a segment's chance within its class; uniform unless set."),
    ] = None
    sensitivity: Annotated[
        float | None, Parameter(help="gnm: how fast likeness falls with distance; 5.75 unless set.")
    ] = None
    indel_cost: Annotated[
        float | None, Parameter(help="gnm: the cost of an insertion or deletion; 0.7 unless set.")
    ] = None
