"""The pattern language.

`syntax` has the tree and prints it, `parser` reads text into it, `names` ties its names to an
inventory, `variables` spells out agreement and identity, `automaton` matches it, and `pattern` is
what the rest of phonotax uses.
"""

from phonotax.phonology.patterns.pattern import Pattern

__all__ = ["Pattern"]
