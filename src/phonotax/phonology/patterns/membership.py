"""The members of the feature bundles in patterns, spelled out for a reader."""

from collections.abc import Iterable, Iterator

from phonotax.arrays import Bools
from phonotax.errors import Where, remark
from phonotax.phonology.english import ipa_symbols
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import syntax
from phonotax.phonology.patterns.names import members
from phonotax.phonology.patterns.nouns import symbols_of
from phonotax.phonology.patterns.pattern import Pattern
from phonotax.phonology.patterns.variables import signed


def class_members(
    patterns: Iterable[Pattern | None], inventory: Inventory, shown: Bools, *, as_ipa: bool = False
) -> dict[str, str]:
    """Each bundle once, with those of the `shown` segments that it matches."""
    entries = {}
    for bundle, tier in dict.fromkeys(_bundles(patterns)):
        name, among, found = str(bundle), shown, members(bundle, inventory)[:-1] & shown
        if tier and (found & ~(visible := members(tier, inventory)[:-1])).any():
            name, among = f"{bundle} on {tier}", shown & visible
        entries[name] = _spelled(found & among, among, inventory, as_ipa)
    order = sorted(entries, key=lambda name: name.translate(str.maketrans("", "", "[]^+-")) + name)
    return {name: entries[name] for name in order}


def remark_on_classes(
    patterns: Iterable[Pattern | None], inventory: Inventory, place: Where | None = None
) -> None:
    """Where a result has no key, a note says what the user's classes take in."""
    if entries := class_members(patterns, inventory, inventory.attested):
        remark("; ".join(f"{name} is {each}" for name, each in entries.items()), ".", place=place)


def _bundles(
    patterns: Iterable[Pattern | None],
) -> Iterator[tuple[syntax.Bundle, syntax.Slot | None]]:
    """Each bundle that has features, with the tier that it is on."""
    for test in (clause.test for each in patterns if each for clause in each.clauses):
        if isinstance(test, syntax.Sounds):
            yield from ((bundle, None) for bundle in _within(test.tier))
            yield from ((bundle, test.tier) for slot in test.slots() for bundle in _within(slot))


def _within(slot: syntax.Slot | None) -> list[syntax.Bundle]:
    """A bundle with variables is listed for each of their values."""
    return [
        each
        for part in syntax.within(slot)
        if isinstance(part, syntax.Bundle) and part.values
        for each in signed(part)
    ]


def _spelled(found: Bools, among: Bools, inventory: Inventory, as_ipa: bool) -> str:
    """The members, or the others where those are far fewer."""
    inside, outside = (symbols_of(each, among, inventory) for each in (found, among & ~found))
    if as_ipa and inventory.is_arpabet:
        inside, outside = (ipa_symbols(s, stressed=inventory.has_stress) for s in (inside, outside))
    if 0 < 3 * len(outside) < len(inside):
        return "all but " + " ".join(outside)
    return " ".join(inside) or "no segment"
