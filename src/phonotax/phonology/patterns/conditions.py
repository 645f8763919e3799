"""Tests on a whole word: its length, its spelling, or another of the user's columns."""

import operator

import numpy as np
import polars as pl

from phonotax.arrays import Bools, Floats, Ints
from phonotax.errors import PhonotaxError, quoted
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import syntax
from phonotax.phonology.symbols import composed

_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ANCHORS = {"starts with": "^{}", "ends with": "{}$", "is": "^{}$"}


def holds(test: syntax.Measure | syntax.ColumnTest, lexicon: Lexicon) -> Bools:
    if isinstance(test, syntax.ColumnTest):
        return _text_holds(test, lexicon)
    if test.of_sounds:
        return compared(test, lexicon.count(measured(test, lexicon.inventory)))
    if test.letters:
        return compared(
            test, lexicon.rows.text(test.subject).str.count_matches(r"\p{L}").to_numpy()
        )
    return compared(test, lexicon.rows.numbers(test.subject))


def measured(test: syntax.Measure, inventory: Inventory) -> Bools:
    """The segments that `syllables` or `segments` counts."""
    return inventory.sounds if test.subject == "segments" else inventory.vowels


def compared(test: syntax.Measure, amounts: Ints | Floats) -> Bools:
    return np.asarray(_COMPARISONS[test.comparison](amounts, test.number))


def _text_holds(test: syntax.ColumnTest, lexicon: Lexicon) -> Bools:
    """Letter case is ignored. Polars matches regular expressions in linear time."""
    values = map(composed, test.values)
    choices = "|".join(values if test.relation == "matches" else map(pl.escape_regex, values))
    expression = "(?i)" + _ANCHORS.get(test.relation, "{}").format(f"(?:{choices})")
    cells = lexicon.rows.text(test.column).str.normalize("NFC")
    try:
        return np.asarray(cells.str.contains(expression).to_numpy(), dtype=bool)
    except pl.exceptions.ComputeError:
        raise PhonotaxError(f"{quoted(choices)} is not a valid regular expression.") from None
