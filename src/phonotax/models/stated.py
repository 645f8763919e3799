"""Constraints that a user states: reading them, and what they ask of a model and its words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from phonotax.arrays import Bools
from phonotax.errors import Option, counted, remark
from phonotax.formats.sources import Statements, bundled
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern, syntax

Stated = Statements | Sequence[Constraint]


def stated_constraints(
    source: Stated, inventory: Inventory, encoding: str | None = None
) -> list[Constraint]:
    """Constraints that are still to be read, or that have been."""
    from phonotax.formats.constraints import read_constraints

    if isinstance(source, list | tuple) and all(isinstance(c, Constraint) for c in source):
        return list(source)
    return read_constraints(cast(Statements, source), inventory, encoding)


def remark_on_refitting(stated: Sequence[Constraint], *, learns: bool) -> None:
    """Say that a user's own weights are not the ones used. A bundled file's are no surprise."""
    ours = bundled("constraints")
    if weighted := [c for c in stated if c.weight is not None and c.place.source not in ours]:
        remark(
            "this weight, and any other that is stated, is fitted anew. To use them as they are, "
            "give ",
            Option("keep_weights"),
            f"{' and learn no more constraints' * learns}.",
            place=weighted[0].place,
        )


def remark_on_sums(stated: Sequence[Constraint], lexicon: Lexicon) -> None:
    """Say what a maxent grammar, which weighs all strings of a length, cannot take as stated."""
    patterns = [each.pattern for each in stated if each.pattern]
    if words := int(recounted(patterns, lexicon).sum()):
        remark(
            "A maxent grammar divides all strings into syllables by one rule, the longest onset. "
            f"In {counted(words, 'word')}, the syllables that you marked "
            "would give other violations."
        )
    for each in stated:
        tests = [clause.test for clause in each.pattern.clauses] if each.pattern else []
        if tests and all(isinstance(t, syntax.Measure) and t.subject == "segments" for t in tests):
            remark(
                "a maxent grammar takes the lengths of words from the lexicon, so no weight can be "
                "fitted for length alone. For a minimal word, write: syllables < 2.",
                place=each.place,
            )


def recounted(patterns: Iterable[Pattern], lexicon: Lexicon) -> Bools:
    """The words whose marked syllables give other counts than the longest onset does."""
    differ = np.zeros(len(lexicon), dtype=bool)
    if lexicon.breaks is not None:
        unmarked = replace(lexicon, breaks=None)
        for pattern in (each for each in patterns if each.uses_syllables):
            differ |= pattern.counts(lexicon) != pattern.counts(unmarked)
    return differ


def columns_read(patterns: Iterable[Pattern | None]) -> list[str]:
    """The user's columns that these patterns test."""
    names = []
    for test in (clause.test for each in patterns if each for clause in each.clauses):
        if isinstance(test, syntax.ColumnTest):
            names.append(test.column)
        elif isinstance(test, syntax.Measure) and not test.of_sounds:
            names.append(test.subject)
    return names
