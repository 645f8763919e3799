"""The tree of a pattern. Printing a node gives text that parses back to it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from phonotax.errors import Message, Option, PhonotaxError, Place, Where

BUILT_IN_CLASSES = {"V": "+", "C": "-"}
KEYWORDS = (
    "on",
    "and",
    "not",
    "any",
    "unless",
    "starts",
    "ends",
    "contains",
    "is",
    "matches",
    "letters",
)
NAME = r"""[^\s\[\]{}()|*+?#.,"<>=!:^/][^\s\[\]{}()|*+?#.,"<>=!/]*"""
FEATURE = r"[^\s\[\],]+"
VARIABLES = ("α", "β", "γ")
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₋"
INDEX = "(?:_-?[0-9]{1,3}|₋?[₀-₉]{1,3})"


class PatternFault(Exception):
    """What is wrong at one column, counted from 0, of a pattern whose text the catcher holds."""

    def __init__(self, column: int, *parts: str | Option) -> None:
        super().__init__(Message(*parts))
        self.column, self.parts = column, parts

    def error(self, text: str, place: Where) -> PhonotaxError:
        start = max(0, self.column - 60)
        shown = "".join(c if c.isprintable() else " " for c in text[start : self.column + 60])
        pointer = " " * (self.column - start) + "^"
        return PhonotaxError(
            *self.parts,
            f"\n  {shown}\n  {pointer}",
            place=Place.of(place)._replace(column=self.column + 1),
        )


def word_text(text: str, *, exact: bool = False) -> str:
    """Text as a pattern must write it: in quotes if it would be read as anything else."""
    if exact or text in KEYWORDS or not re.fullmatch(NAME, text):
        return '"' + text.replace('"', '""') + '"'
    return text


def segment_text(symbol: str, *, exact: bool = False) -> str:
    return word_text(symbol, exact=exact or symbol in BUILT_IN_CLASSES)


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789-", SUBSCRIPTS))


def index_number(text: str) -> int:
    return int(text.translate(str.maketrans(SUBSCRIPTS, "0123456789-", "_")))


@dataclass(frozen=True)
class Edge:
    def __str__(self) -> str:
        return "#"


@dataclass(frozen=True)
class SyllableEdge:
    def __str__(self) -> str:
        return "."


@dataclass(frozen=True)
class Name:
    """A segment, or if it is not quoted, perhaps a class."""

    text: str
    quoted: bool = False
    column: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return word_text(self.text, exact=self.quoted)


@dataclass(frozen=True)
class Bundle:
    """Signs and features. `label` is the name of the built-in class that it stands for.

    A sign is `+`, `-` or `0`, or a variable such as `α` or `-α`.
    """

    values: tuple[tuple[str, str], ...]
    negated: bool = False
    label: str = field(default="", compare=False)
    column: int = field(default=0, compare=False)

    def __str__(self) -> str:
        inside = ",".join(sign + feature for sign, feature in self.values)
        return self.label or f"[{'^' * self.negated}{inside}]"


@dataclass(frozen=True)
class OneOf:
    items: tuple["Slot", ...]
    negated: bool = False

    def __str__(self) -> str:
        return f"{{{'^' * self.negated}{','.join(map(str, self.items))}}}"


@dataclass(frozen=True)
class Indexed:
    """Slots with one index match copies: the same segment, but for stress and tone.

    With minus that index, a slot matches any of its segments but a copy.
    """

    slot: "Slot"
    index: int
    column: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return f"{self.slot}{subscript(self.index)}"


@dataclass(frozen=True)
class Chain:
    items: tuple["Expression", ...]

    def __str__(self) -> str:
        return " ".join(f"({i})" if isinstance(i, Choice | Chain) else str(i) for i in self.items)


@dataclass(frozen=True)
class Choice:
    items: tuple["Expression", ...]

    def __str__(self) -> str:
        return " | ".join(f"({i})" if isinstance(i, Choice) else str(i) for i in self.items)


@dataclass(frozen=True)
class Repeat:
    item: "Expression"
    operator: str

    def __str__(self) -> str:
        grouped = isinstance(self.item, Choice | Chain | Repeat)
        return f"({self.item}){self.operator}" if grouped else f"{self.item}{self.operator}"


Slot = Edge | SyllableEdge | Name | Bundle | OneOf | Indexed
Expression = Slot | Chain | Choice | Repeat
Variable = str | int
NOTHING = Bundle((), negated=True)


@dataclass(frozen=True)
class Sounds:
    """A sequence of sounds, perhaps on a tier, perhaps not in certain contexts."""

    body: Expression
    tier: Slot | None = None
    not_after: Expression | None = None
    not_before: Expression | None = None

    def __str__(self) -> str:
        tier = f"on {self.tier}: " if self.tier else ""
        after = f" unless after {self.not_after}" if self.not_after else ""
        before = f" unless before {self.not_before}" if self.not_before else ""
        return f"{tier}{self.body}{after}{before}"

    def slots(self) -> Iterator[Slot]:
        for expression in (self.body, self.not_after, self.not_before):
            yield from slots(expression) if expression else ()

    def parts(self) -> Iterator[Slot]:
        """The tier, the slots, and those that they are made of."""
        for slot in (self.tier, *self.slots()):
            yield from within(slot)

    @cached_property
    def uses_syllables(self) -> bool:
        return SyllableEdge() in self.slots()

    @cached_property
    def sequence(self) -> tuple[Slot, ...] | None:
        """The classes in order, if there is no more to it than those and a tier."""
        found = tuple(self.slots())
        plain = items(self.body) == found and not self.uses_syllables
        return found if plain else None


@dataclass(frozen=True)
class Measure:
    """`syllables`, `segments`, a column of numbers or the letters in a column, against a number."""

    subject: str
    comparison: str
    number: float
    letters: bool = False

    @property
    def of_sounds(self) -> bool:
        return not self.letters and self.subject in ("syllables", "segments")

    def __str__(self) -> str:
        subject = f"{'letters in ' * self.letters}{word_text(self.subject)}"
        return f"{subject} {self.comparison} {repr(self.number).removesuffix('.0')}"


@dataclass(frozen=True)
class ColumnTest:
    """A test of the text in one of the user's columns."""

    column: str
    relation: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        values = ",".join(map(word_text, self.values))
        values = f"{{{values}}}" if len(self.values) > 1 else values
        return f"{word_text(self.column)} {self.relation} {values}"


@dataclass(frozen=True)
class Clause:
    """`not` holds where the test never matches; `any` counts its matches once."""

    test: Sounds | Measure | ColumnTest
    quantifier: str = ""

    def __str__(self) -> str:
        return f"{self.quantifier} {self.test}".lstrip()


def slots(expression: Expression) -> Iterator[Slot]:
    """The slots of an expression, from left to right."""
    if isinstance(expression, Chain | Choice):
        for item in expression.items:
            yield from slots(item)
    elif isinstance(expression, Repeat):
        yield from slots(expression.item)
    else:
        yield expression


def within(expression: Expression | None) -> Iterator[Slot]:
    """The slots of an expression, each followed by those that it is made of."""
    for slot in slots(expression) if expression else ():
        yield slot
        if isinstance(slot, OneOf | Indexed):
            for part in slot.items if isinstance(slot, OneOf) else (slot.slot,):
                yield from within(part)


def occurrences(node: Expression | None) -> Iterator[tuple[Variable, Bundle | Indexed]]:
    """Each use of a variable, with the slot that has it."""
    for slot in within(node):
        if isinstance(slot, Indexed):
            yield abs(slot.index), slot
        elif isinstance(slot, Bundle):
            yield from ((s[-1], slot) for s, _ in slot.values if s[-1] in VARIABLES)


def items(expression: Expression) -> tuple[Expression, ...]:
    """What an expression has one after another."""
    return expression.items if isinstance(expression, Chain) else (expression,)


def either(choices: Sequence[Expression]) -> Expression:
    distinct = tuple(dict.fromkeys(choices))
    return Choice(distinct) if len(distinct) > 1 else distinct[0]


def mapped(expression: Expression, change: Callable[[Slot], Slot]) -> Expression:
    """The expression with each of its slots changed."""
    if isinstance(expression, Chain | Choice):
        return replace(expression, items=tuple(mapped(item, change) for item in expression.items))
    if isinstance(expression, Repeat):
        return replace(expression, item=mapped(expression.item, change))
    return change(expression)
