"""A key to the feature bundles in a grammar or a search."""

from collections.abc import Iterable

from phonotax.arrays import Bools
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.patterns.membership import class_members
from phonotax.report.document import Key


def class_key(patterns: Iterable[Pattern | None], inventory: Inventory, shown: Bools) -> list[Key]:
    """No block if the patterns have no bundles."""
    entries = class_members(patterns, inventory, shown, as_ipa=True)
    return [Key("The classes", entries)] if entries else []
