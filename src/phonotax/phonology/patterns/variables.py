"""Agreement and identity: the variables α, β and γ, and subscript indices.

A variable has one value throughout a match, and a pattern matches wherever it does for some values.
A variable that only a context has is that context's own.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from phonotax import limits
from phonotax.arrays import Bools, Ints
from phonotax.errors import PhonotaxError
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.patterns import syntax
from phonotax.phonology.patterns.names import members, visible
from phonotax.phonology.patterns.syntax import PatternFault, Variable, occurrences
from phonotax.phonology.symbols import key

# A Greek letter stands for a sign, and an index for a number in `copies`.
Binding = Mapping[Variable, int]


def has_variables(sounds: syntax.Sounds) -> bool:
    return any(True for slot in sounds.slots() for _ in occurrences(slot))


def check_variables(sounds: syntax.Sounds) -> None:
    """A variable says that two things agree, so one that stands alone is a mistake."""
    for _, slot in occurrences(sounds.tier):
        raise PatternFault(slot.column, "a tier is one fixed class, so it takes no variable.")
    parts = (sounds.body, sounds.not_after, sounds.not_before)
    body, after, before = (list(occurrences(part)) for part in parts)
    for own, others in ((body, after + before), (after, body), (before, body)):
        names = [name for name, _ in own + others]
        for name, slot in own:
            if names.count(name) == 1:
                raise PatternFault(slot.column, _advice(name))
            plain = (
                s.index > 0 for n, s in own + others if n == name and isinstance(s, syntax.Indexed)
            )
            if isinstance(name, int) and not any(plain):
                index = syntax.subscript(name)
                raise PatternFault(slot.column, f"there is no {index} for this to differ from.")


def _advice(name: Variable) -> str:
    if isinstance(name, str):
        return (
            f"{name} occurs only once, so it agrees with nothing. Repeat it in the same sequence, "
            f"as in [{name}back] [-{name}back], or write + or -."
        )
    if name == 0:
        return "a subscript marks copies, as in C₁ C₁. For any number of consonants, write C*."
    index = syntax.subscript(name)
    return (
        f"the index {name} occurs only once, so nothing is a copy of this. Repeat it in the same "
        f"sequence, as in C{index} C{index}, or leave it out."
    )


@lru_cache(maxsize=64)
def copies(inventory: Inventory) -> Ints:
    """A number for each segment, shared by those that differ only in stress and tone."""
    plain = list(map(key, inventory._plains))
    return np.array([plain.index(each) for each in plain])


@lru_cache(maxsize=512)
def instances(sounds: syntax.Sounds, inventory: Inventory) -> tuple[syntax.Sounds, ...]:
    """The pattern under each binding that might match. There is always at least one."""
    if not has_variables(sounds):
        return (sounds,)

    def context(node: syntax.Expression | None, outer: Binding) -> syntax.Expression | None:
        if node is None:
            return None
        ways = _bindings(node, inventory, outer, room)
        return syntax.either([_bound(node, each, inventory) for each in ways])

    bindings = _bindings(sounds.body, inventory, {}, limits.PATTERN_BINDINGS)
    room = limits.PATTERN_BINDINGS // len(bindings)
    found = dict.fromkeys(
        syntax.Sounds(
            _bound(sounds.body, binding, inventory),
            sounds.tier,
            context(sounds.not_after, binding),
            context(sounds.not_before, binding),
        )
        for binding in bindings
    )
    possible = [each for each in found if syntax.NOTHING not in syntax.items(each.body)]
    return tuple(possible or list(found)[:1])


def _bindings(
    node: syntax.Expression, inventory: Inventory, outer: Binding, most: int
) -> list[Binding]:
    ranges: dict[Variable, set[int]] = {}
    for name, slot in occurrences(node):
        if name not in outer:
            named = copies(inventory)[members(slot, inventory)[:-1]].tolist()
            ranges.setdefault(name, set()).update((1, -1) if isinstance(name, str) else named)
    values = [sorted(each, reverse=isinstance(name, str)) or [-1] for name, each in ranges.items()]
    if math.prod(map(len, values)) > most:
        raise PhonotaxError(
            f"{node}: its variables have over {limits.PATTERN_BINDINGS:,} combinations of values. "
            "Use fewer indices, or smaller classes."
        )
    return [{**outer, **dict(zip(ranges, each, strict=True))} for each in product(*values)]


def _bound(node: syntax.Expression, binding: Binding, inventory: Inventory) -> syntax.Expression:
    def bind(slot: syntax.Slot) -> syntax.Slot:
        if isinstance(slot, syntax.OneOf):
            return replace(slot, items=tuple(map(bind, slot.items)))
        if isinstance(slot, syntax.Indexed):
            same = np.append(
                (copies(inventory) == binding[abs(slot.index)]) == (slot.index > 0), False
            )
            return spelled(
                members(replace(slot, slot=bind(slot.slot)), inventory) & same, inventory
            )
        if isinstance(slot, syntax.Bundle):
            return _with_signs(slot, binding)
        return slot

    return syntax.mapped(node, bind)


def signed(bundle: syntax.Bundle) -> list[syntax.Bundle]:
    """A bundle under each value of its variables."""
    names = list(dict(occurrences(bundle)))
    values = product((1, -1), repeat=len(names))
    return [_with_signs(bundle, dict(zip(names, each, strict=True))) for each in values]


def _with_signs(bundle: syntax.Bundle, binding: Binding) -> syntax.Bundle:
    def sign(written: str) -> str:
        if written[-1] not in syntax.VARIABLES:
            return written
        return "+" if (binding[written[-1]] > 0) != written.startswith("-") else "-"

    return replace(bundle, values=tuple((sign(s), feature) for s, feature in bundle.values))


def spelled(row: Bools, inventory: Inventory) -> syntax.Slot:
    """A slot that names just these segments, and the edge if it is last among them."""
    numbers = np.flatnonzero(row[:-1]).tolist()
    names: list[syntax.Slot] = [syntax.Name(inventory.segments[n], True) for n in numbers]
    plain = inventory._plain(inventory.segments[numbers[0]]) if numbers else ""
    if numbers and syntax.segment_text(plain) == plain:
        names = [syntax.Name(plain)] if sorted(inventory.family(plain)) == numbers else names
    names += [syntax.Edge()] * bool(row[-1])
    return syntax.OneOf(tuple(names)) if len(names) > 1 else names[0] if names else syntax.NOTHING


def agreeing(
    slots: Sequence[syntax.Slot], inventory: Inventory
) -> list[tuple[int, Variable, Ints]]:
    """Each use of a variable by a whole slot: its place, and each segment's value."""
    uses: list[tuple[int, Variable, Ints]] = []
    for place, slot in enumerate(slots):
        if isinstance(slot, syntax.Indexed) and slot.index > 0:
            uses.append((place, slot.index, copies(inventory)))
        bundle = slot.slot if isinstance(slot, syntax.Indexed) else slot
        if isinstance(bundle, syntax.Bundle) and not bundle.negated:
            uses += [
                (place, sign[-1], inventory.values(feature) * (-1 if sign[0] == "-" else 1))
                for sign, feature in bundle.values
                if sign[-1] in syntax.VARIABLES
            ]
    return uses


def separate_clauses(clause: syntax.Clause, inventory: Inventory) -> list[syntax.Clause]:
    """Clauses without variables whose counts sum to this one's."""
    test = clause.test
    if isinstance(test, syntax.Sounds) and not clause.quantifier:
        ways = instances(test, inventory)
        if test.sequence and _overlap(windows := windows_of(ways, inventory)):
            rows = ([spelled(row, inventory) for row in each] for each in disjoint(windows))
            bodies = (syntax.Chain(tuple(row)) if row[1:] else row[0] for row in rows)
            return [syntax.Clause(replace(test, body=body)) for body in bodies]
        if test.sequence or _end_apart(ways, inventory):
            return list(map(syntax.Clause, ways))
    return [merged_clause(clause, inventory)]


def merged_clause(clause: syntax.Clause, inventory: Inventory) -> syntax.Clause:
    """One clause without variables that counts the same."""
    if not isinstance(clause.test, syntax.Sounds):
        return clause
    merged, *others = by_context(clause.test, inventory)
    if others:
        raise PhonotaxError(
            f"{clause}: this cannot be spelled out, since its context shares a variable with it. "
            "State each value separately."
        )
    return replace(clause, test=merged)


def by_context(sounds: syntax.Sounds, inventory: Inventory) -> list[syntax.Sounds]:
    """The instances, with those that have the same contexts as alternatives in one."""
    groups: dict[object, list[syntax.Sounds]] = {}
    for way in instances(sounds, inventory):
        groups.setdefault((way.not_after, way.not_before), []).append(way)
    return [replace(g[0], body=syntax.either([way.body for way in g])) for g in groups.values()]


def _end_apart(ways: Sequence[syntax.Sounds], inventory: Inventory) -> bool:
    lasts = [syntax.items(way.body)[-1] for way in ways]
    rows = [[members(last, inventory)] for last in lasts if isinstance(last, syntax.Slot)]
    return bool(rows) and syntax.SyllableEdge() not in lasts and not _overlap(np.array(rows))


def windows_of(ways: Sequence[syntax.Sounds], inventory: Inventory) -> Bools:
    """What each slot of some sequences matches on their tier, as [sequence, slot, symbol]."""
    windows = np.array([[members(slot, inventory) for slot in way.slots()] for way in ways])
    windows[:, :, :-1] &= visible(ways[0], inventory)
    return windows


def _overlap(windows: Bools) -> bool:
    """Whether two of a stack of windows can match at one place."""
    meet = np.ones((len(windows), len(windows)), dtype=bool)
    for slot in windows.astype(np.float32).transpose(1, 0, 2):
        meet &= slot @ slot.T > 0
    return bool(np.triu(meet, 1).any())


def disjoint(windows: Bools) -> Bools:
    """Windows that match the same places as these, with no place matched twice."""
    if len(windows) == 1 or not _overlap(windows):
        return windows
    found: list[Bools] = []
    for index, window in enumerate(windows):
        pieces = [window]
        for earlier in windows[:index]:
            pieces = [part for piece in pieces for part in _outside(piece, earlier)]
        found += pieces
    return np.array(found)


def _outside(window: Bools, other: Bools) -> list[Bools]:
    """The parts of a window that another does not match, by the first slot where they differ."""
    shared, own = window & other, window & ~other
    if not shared.any(axis=1).all():
        return [window]
    places = np.flatnonzero(own.any(axis=1))
    return [np.vstack([shared[:place], own[place], window[place + 1 :]]) for place in places]
