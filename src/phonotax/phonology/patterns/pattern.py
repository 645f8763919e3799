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
from phonotax.phonology.patterns import syntax
from phonotax.phonology.patterns.conditions import holds
from phonotax.phonology.patterns.matching import (
    count_matches,
    match_ends,
    match_spans,
    uses_syllables,
)
from phonotax.phonology.patterns.names import Resolver, members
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

        resolver = Resolver(inventory, classes or {}, strict)
        try:
            clauses = [
                replace(c, test=resolver.sounds(c.test)) if isinstance(c.test, syntax.Sounds) else c
                for c in parse(text)
            ]
            tests = [c.test for c in clauses if isinstance(c.test, syntax.Sounds)]
            if sum(1 for test in tests for _ in test.slots()) > limits.PATTERN_SLOTS:
                raise PatternFault(0, f"it has more than {limits.PATTERN_SLOTS} slots.")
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

    def check_features(self, lexicon: Lexicon) -> None:
        """Segments and edges can be found among any symbols, but features need a chart."""

        def featural(slot: syntax.Slot | None) -> bool:
            if isinstance(slot, syntax.OneOf):
                return any(map(featural, slot.items))
            return isinstance(slot, syntax.Bundle) and bool(slot.values)

        tests = [clause.test for clause in self.clauses if isinstance(clause.test, syntax.Sounds)]
        if any(featural(slot) for test in tests for slot in (test.tier, *test.slots())):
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
        sounds = self.sounds
        if not sounds or sounds.not_after or sounds.not_before or uses_syllables(sounds):
            return None
        items = sounds.body.items if isinstance(sounds.body, syntax.Chain) else (sounds.body,)
        slots = tuple(sounds.slots())
        return slots if items == slots else None

    @cached_property
    def tier(self) -> Bools | None:
        """The segments that the pattern sees, if it is on a tier."""
        sounds = self.sounds
        return members(sounds.tier, self.inventory)[:-1] if sounds and sounds.tier else None

    @cached_property
    def window(self) -> Bools | None:
        """For a sequence of classes, what each matches on its tier; the edge is the last column."""
        if self.slots is None:
            return None
        window = np.array([members(slot, self.inventory) for slot in self.slots])
        return window if self.tier is None else window & np.append(self.tier, True)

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
