"""Options that several verbs share."""

from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from phonotax.errors import PhonotaxError, quoted


def repeatable(text: str, **settings: Any) -> Parameter:
    return Parameter(help=f"{text}; may repeat.", show_default=False, **settings)


ModelFile = Annotated[
    str | None, Parameter(name=("--output", "-o"), help="Save the model in this JSON file.")
]
TableFile = Annotated[
    str | None, Parameter(name=("--output", "-o"), help="Save the table: .tsv, .csv or .xlsx.")
]
NoWords = Annotated[bool, Parameter(help="Leave the training words out of the saved model.")]
Notation = Annotated[
    Literal["xsampa", "disc"] | None, Parameter(help="A notation other than IPA and ARPAbet.")
]
Form = Annotated[str | None, Parameter(help="The column of transcriptions.")]
Encoding = Annotated[str | None, Parameter(help="The encoding of a file that is not UTF-8.")]
Sheet = Annotated[str | None, Parameter(help="The sheet of a workbook.")]
Distinct = Annotated[
    Literal["rows", "entries", "forms"],
    Parameter(help="Count every row, identical rows once, or homophones once."),
]
Ignore = Annotated[tuple[Literal["stress", "tone"], ...], repeatable("Marks to leave off")]
ReadAs = Annotated[
    Literal["auto", "sounds", "spelling"],
    Parameter(help="How an English model reads plain letters; auto tries the dictionary first."),
]
Jobs = Annotated[int, Parameter(help="How many cores to use; -1 for all.")]
Cluster = Annotated[str | None, Parameter(help="The address of a Dask scheduler to run on.")]


def given(options: Any) -> dict[str, Any]:
    """The options of a group that differ from their defaults, as the library's keywords."""
    if options is None:
        return {}
    values = {field: getattr(options, field.name) for field in fields(options)}
    return {field.name: value for field, value in values.items() if value != field.default}


def pairs(arguments: tuple[str, ...], option: str) -> dict[str, str]:
    """The names and values of an option that is repeated as NAME=VALUE."""
    if wrong := [pair for pair in arguments if "=" not in pair]:
        raise PhonotaxError(f"{option} takes NAME=VALUE, not {quoted(wrong[0])}.")
    return {name: value for name, _, value in (pair.partition("=") for pair in arguments)}


@Parameter(name="*", group="Reading the lexicon")
@dataclass(frozen=True, kw_only=True)
class LexiconOptions:
    form: Form = None
    notation: Notation = None
    features: Annotated[
        str | None,
        Parameter(help="A feature chart; without one, IPA and ARPAbet have built-in features."),
    ] = None
    weight: Annotated[str | None, Parameter(help="A column of weights, such as frequencies.")] = (
        None
    )
    log_weight: Annotated[bool, Parameter(help="Use ln(1 + weight).")] = False
    distinct: Distinct = "rows"
    ignore: Ignore = ()
    where: Annotated[str | None, Parameter(help="Keep only the words that match this pattern.")] = (
        None
    )
    label_rule: Annotated[
        str | None, Parameter(help="Label the words by the rule in this file, or by: latinate.")
    ] = None
    encoding: Encoding = None
    sheet: Sheet = None


@Parameter(name="*", group="Reading the words")
@dataclass(frozen=True, kw_only=True)
class WordOptions:
    form: Form = None
    notation: Notation = None
    read_as: ReadAs = "auto"
    encoding: Encoding = None
    sheet: Sheet = None
