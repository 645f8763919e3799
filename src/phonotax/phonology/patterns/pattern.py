"""A pattern counts its matches in a word."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from phonotax import limits
from phonotax.arrays import Bools, Ints
from phonotax.errors import PhonotaxError, Where
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import syntax, variables
from phonotax.phonology.patterns.conditions import holds
from phonotax.phonology.patterns.matching import count_matches, match_ends, match_spans
from phonotax.phonology.patterns.names import Resolver, visible
from phonotax.phonology.patterns.syntax import PatternFault


@dataclass(frozen=True)
class Pattern:
    """Clauses joined by `and`. The first gives the count, if all the others hold.

    It applies to any lexicon, and reads its features and segments in that lexicon's inventory.
    """

    clauses: tuple[syntax.Clause, ...]
    inventory: Inventory = field(compare=False, repr=False)

    @classmethod
    def parse(
        cls,
        text: str,
        inventory: Inventory,
        classes: Mapping[str, syntax.Slot] | None = None,
        *,
        strict: bool = True,
        place: Where = "the pattern",
    ) -> Self:
        """Unless `strict`, a segment or feature that the inventory lacks just matches nothing."""
        from phonotax.phonology.patterns.parser import parse

        try:
            written = parse(text)
            resolver = Resolver(inventory, classes or {}, strict).reading(written)
            clauses = [
                replace(c, test=resolver.sounds(c.test)) if isinstance(c.test, syntax.Sounds) else c
                for c in written
            ]
            tests = [c.test for c in clauses if isinstance(c.test, syntax.Sounds)]
            if sum(1 for test in tests for _ in test.slots()) > limits.PATTERN_SLOTS:
                raise PatternFault(0, f"it has more than {limits.PATTERN_SLOTS} slots.")
            for test in tests:
                variables.check_variables(test)
        except PatternFault as fault:
            raise fault.error(text, place) from None
        return cls(tuple(clauses), inventory)

    def __str__(self) -> str:
        return " and ".join(map(str, self.clauses))

    def once(self) -> Self:
        """The same pattern, counted at most once in a word."""
        first, *rest = self.clauses
        if first.quantifier or not isinstance(first.test, syntax.Sounds):
            return self
        return replace(self, clauses=(replace(first, quantifier="any"), *rest))

    def expanded(self) -> list[Self]:
        """Patterns without variables, no two matching at one place, whose counts sum to this one's.

        There is one for each value of the variables, if the pattern begins with a plain sequence
        or those cannot end on the same segment. Otherwise, as under `any` and `not`, the values
        are alternatives in one pattern. That cannot be done, and is an error, if a context shares
        a variable with its sequence. Copies are those of the pattern's inventory.

        Returns
        -------
        list of Pattern

        Examples
        --------
        >>> words = phonotax.read_lexicon(["t a p u", "t i p i"])
        >>> harmony = phonotax.Pattern.parse("on V: [αback] [-αback]", words.inventory)
        >>> [str(each) for each in harmony.expanded()]
        ['on V: [+back] [-back]', 'on V: [-back] [+back]']
        """
        if not self.has_variables:
            return [self]
        first, *rest = self.clauses
        conditions = [variables.merged_clause(clause, self.inventory) for clause in rest]
        return [
            replace(self, clauses=(clause, *conditions))
            for clause in variables.separate_clauses(first, self.inventory)
        ]

    @cached_property
    def has_variables(self) -> bool:
        """Whether it states agreement or identity."""
        tests = (clause.test for clause in self.clauses)
        return any(isinstance(t, syntax.Sounds) and variables.has_variables(t) for t in tests)

    @cached_property
    def uses_syllables(self) -> bool:
        """Whether it names a syllable edge."""
        tests = (clause.test for clause in self.clauses)
        return any(isinstance(test, syntax.Sounds) and test.uses_syllables for test in tests)

    def counts(self, lexicon: Lexicon) -> Ints:
        first, *rest = (_clause_counts(clause, lexicon) for clause in self.clauses)
        for condition in rest:
            first = first * (condition > 0)
        return first

    def ends(self, lexicon: Lexicon) -> tuple[Ints, Ints]:
        """The word of each match, and where it ends. A whole-word test ends at the edge."""
        counts, first = self.counts(lexicon), self.clauses[0]
        if first.quantifier == "not" or not isinstance(first.test, syntax.Sounds):
            return np.flatnonzero(counts), lexicon.lengths[counts > 0]
        words, ends = match_ends(first.test, lexicon)
        counted = np.arange(len(words)) - np.searchsorted(words, words) < counts[words]
        return words[counted], ends[counted]

    def spans(self, lexicon: Lexicon, index: int = 0) -> list[tuple[int, ...]]:
        """The positions of each match in one word, whose edges are -1 and its length."""
        word = lexicon.take([index])
        if not self.counts(word)[0]:
            return []
        return [
            span
            for clause in self.clauses
            if isinstance(clause.test, syntax.Sounds)
            for span in match_spans(clause.test, word)
        ]

    @property
    def uses_features(self) -> bool:
        tests = [clause.test for clause in self.clauses if isinstance(clause.test, syntax.Sounds)]
        parts = (part for test in tests for part in test.parts())
        return any(isinstance(part, syntax.Bundle) and part.values for part in parts)

    def check_features(self, lexicon: Lexicon) -> None:
        """Segments and edges can be found among any symbols, but features need a chart."""
        if self.uses_features:
            lexicon.require_features()

    def segment_class(self, place: Where) -> Bools:
        """The segments of a pattern that must be one class with some members, as a tier is."""
        window = self.window
        if window is None or len(window) != 1 or self.tier is not None or window[0, -1]:
            raise PhonotaxError(
                f"{self} is not one class of segments. Write one like [+syllabic] or {{p,t,k}}.",
                place=place,
            )
        if not window.any():
            raise PhonotaxError(f"no segment of these words is in {self}.", place=place)
        return window[0, :-1]

    @property
    def sounds(self) -> syntax.Sounds | None:
        """The sequence of sounds, if counting those is all that the pattern does."""
        first, *rest = self.clauses
        plain = not rest and not first.quantifier
        return first.test if plain and isinstance(first.test, syntax.Sounds) else None

    @property
    def slots(self) -> tuple[syntax.Slot, ...] | None:
        """The classes in order, if the pattern is no more than a sequence of them."""
        return self.sounds.sequence if self.sounds else None

    @cached_property
    def tier(self) -> Bools | None:
        """The segments that the pattern sees, if it is on a tier."""
        sounds = self.sounds
        return visible(sounds, self.inventory) if sounds and sounds.tier else None

    @cached_property
    def window(self) -> Bools | None:
        """For a sequence of fixed classes, what each matches on its tier; the edge is last."""
        return None if self.has_variables or self.windows is None else self.windows[0]

    @cached_property
    def windows(self) -> Bools | None:
        """For any sequence of classes, a stack of windows of which no two match at one place."""
        if self.sounds is None or self.slots is None:
            return None
        ways = variables.instances(self.sounds, self.inventory)
        return variables.disjoint(variables.windows_of(ways, self.inventory))

    def over(self, inventory: Inventory) -> Self:
        """The same pattern, with its `tier` and `window` over another inventory."""
        return self if inventory is self.inventory else replace(self, inventory=inventory)


def _clause_counts(clause: syntax.Clause, lexicon: Lexicon) -> Ints:
    test = clause.test
    counts = (
        count_matches(test, lexicon) if isinstance(test, syntax.Sounds) else holds(test, lexicon)
    )
    if clause.quantifier:
        counts = counts > 0 if clause.quantifier == "any" else counts == 0
    return counts.astype(np.int64)
