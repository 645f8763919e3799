"""Reading the text of a pattern into its tree."""

import math
import re
from functools import cache
from itertools import accumulate
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from phonotax import limits
from phonotax.phonology.boundaries import BOUNDARY, BOUNDARY_FEATURE
from phonotax.phonology.patterns import syntax
from phonotax.phonology.patterns.syntax import PatternFault

_NAME = syntax.NAME.replace("/", r"\/")
_SIGN = r"([+\-−–]? *[αβγ@ɑ]|[+\-−–0])"
_SIGNS = str.maketrans("−–@ɑ", "--αα", " ")
_GRAMMAR = rf"""
start: clause ("and" clause)*
clause: [NOT | ANY] (sounds | measure | column_test)
measure: ["letters" IN] word COMPARISON NUMBER
column_test: word relation (word | "{{" word ("," word)* "}}")
!relation: ("starts" | "ends") "with" | "contains" | "is" | "matches"
sounds: ["on" tier ":"] choice context*
context: "unless" SIDE choice
?tier: TIER_NAME -> word | QUOTED -> word | bundle | one_of
?choice: chain ("|" chain)*
?chain: item+
?item: unit | unit OPERATOR -> repeat
?unit: slot | "." -> syllable_edge | "(" choice ")"
?slot: segments | segments INDEX -> indexed | "#" -> edge | BOUNDARY -> boundary
?segments: word | bundle | one_of
word: NAME | QUOTED
bundle: OPEN [CARET] (VALUE ","?)* "]"
one_of: "{{" [CARET] slot (","? slot)* "}}"
OPEN: "["
CARET: "^"
NOT: "not"
ANY: "any"
IN: /in\b/
SIDE: /(after|before)\b/
BOUNDARY.2: /(?<![^\s({{,|^])\+/
OPERATOR: /[*+?]/
COMPARISON: /[<>!=]=|[<>=≤≥≠]/
NUMBER: /-?\d+(\.\d+)?(e[+-]?\d+)?/
VALUE: /{_SIGN} *{syntax.FEATURE}/
INDEX.2: /(?<=[\]}}"]){syntax.INDEX}/
QUOTED: /"([^"]|["]["])+"/
NAME: /{_NAME}/
TIER_NAME: /[^\s\[\]{{}}():"]+/
%ignore /\s+/
"""
_COMPARISONS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_EXPECTED = {
    "VALUE": 'a feature with its sign, as in [+nasal], or "]"',
    "NUMBER": "a number. To test text, write as in: pos is noun",
    "SIDE": '"after" or "before"',
    "WITH": '"with"',
    "IN": '"in"',
}


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def start(self, *clauses: syntax.Clause) -> tuple[syntax.Clause, ...]:
        return clauses

    def clause(self, quantifier: Token | None, test: Any) -> syntax.Clause:
        return syntax.Clause(test, str(quantifier or ""))

    def measure(
        self, letters: Token | None, subject: syntax.Name, sign: Token, number: Token
    ) -> Any:
        if not math.isfinite(float(number)):
            raise PatternFault(number.start_pos or 0, "this number is too large.")
        comparison = _COMPARISONS.get(sign, str(sign))
        return syntax.Measure(subject.text, comparison, float(number), letters is not None)

    def column_test(self, column: syntax.Name, relation: str, *values: syntax.Name) -> Any:
        return syntax.ColumnTest(column.text, relation, tuple(value.text for value in values))

    def relation(self, *words: Token) -> str:
        return " ".join(words)

    def sounds(self, tier: Any, body: Any, *contexts: tuple[Token, Any]) -> syntax.Sounds:
        after, before = (
            [context for side, context in contexts if side == wanted]
            for wanted in ("after", "before")
        )
        return syntax.Sounds(
            body, tier, *(syntax.either(c) if c else None for c in (after, before))
        )

    def context(self, side: Token, expression: Any) -> tuple[Token, Any]:
        return side, expression

    def choice(self, *items: Any) -> syntax.Choice:
        return syntax.Choice(items)

    def chain(self, *items: Any) -> syntax.Chain:
        return syntax.Chain(items)

    def repeat(self, item: Any, operator: Token) -> syntax.Repeat:
        return syntax.Repeat(item, str(operator))

    def edge(self) -> syntax.Edge:
        return syntax.Edge()

    def boundary(self, token: Token) -> syntax.Bundle:
        return syntax.Bundle(
            (("+", BOUNDARY_FEATURE),), label=BOUNDARY, column=token.start_pos or 0
        )

    def syllable_edge(self) -> syntax.SyllableEdge:
        return syntax.SyllableEdge()

    def word(self, token: Token) -> syntax.Name:
        quoted = token.type == "QUOTED"
        text = token[1:-1].replace('""', '"') if quoted else str(token)
        return syntax.Name(text, quoted, token.start_pos or 0)

    def bundle(self, bracket: Token, caret: Token | None, *values: Token) -> syntax.Bundle:
        signed = tuple(map(_signed, values))
        return syntax.Bundle(signed, caret is not None, column=bracket.start_pos or 0)

    def indexed(self, slot: Any, index: Token) -> syntax.Indexed:
        return syntax.Indexed(slot, syntax.index_number(index), index.start_pos or 0)

    def one_of(self, caret: Token | None, *items: Any) -> syntax.OneOf:
        return syntax.OneOf(items, caret is not None)


def _signed(value: str) -> tuple[str, str]:
    _, sign, feature, _ = re.split(f"^{_SIGN} *(.+)", value)
    return sign.translate(_SIGNS).removeprefix("+") or "+", feature


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def parse(text: str) -> tuple[syntax.Clause, ...]:
    if len(text) > limits.PATTERN_CHARACTERS:
        raise PatternFault(0, f"it is longer than {limits.PATTERN_CHARACTERS:,} characters.")
    unquoted = re.sub(r'"[^"]*"', lambda quote: " " * len(quote[0]), text)
    depths = list(accumulate((c in "({[") - (c in ")}]") for c in unquoted))
    if max(depths, default=0) > limits.PATTERN_NESTING:
        column = depths.index(limits.PATTERN_NESTING + 1)
        raise PatternFault(column, f"brackets are nested more than {limits.PATTERN_NESTING} deep.")
    try:
        clauses: Any = _parser().parse(text)
    except UnexpectedInput as error:
        raise _fault(text, error, unclosed=bool(depths) and depths[-1] > 0) from None
    return tuple(clauses)


def _fault(text: str, error: UnexpectedInput, *, unclosed: bool) -> PatternFault:
    ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    column = len(text.rstrip()) if ended else error.pos_in_stream or 0
    expected = getattr(error, "expected", None) or getattr(error, "allowed", ())
    wanted = [_EXPECTED[name] for name in sorted(expected) if name in _EXPECTED]
    if ended and unclosed:
        return PatternFault(column, "a bracket is still open at the end. Close it.")
    if wanted:
        return PatternFault(column, f"expected {wanted[0]}.")
    if ended:
        return PatternFault(column, "expected a segment, a class or # here.")
    return PatternFault(
        column,
        f'"{text[column]}" cannot stand here. Put a segment, or text with spaces, in quotes.',
    )
