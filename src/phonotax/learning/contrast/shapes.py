"""The frames in which comparative constraints are sought, and a lexicon's cells in each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from phonotax.arrays import Bools, Ints
from phonotax.learning.contrast import tuning
from phonotax.learning.search.cells import Cells
from phonotax.learning.search.frames import Frame
from phonotax.learning.search.slots import ANY, EDGE, SlotClasses, built_in_class, slot_classes
from phonotax.phonology.familiar import familiar_classes
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns.syntax import segment_text
from phonotax.phonology.symbols import prosody

BARRED = 1e9  # nats: a cost that no pattern can pay


class Edges(NamedTuple):
    """Which ends of a word a pattern may mention. An end where an affix was cut off betrays it."""

    start: bool = True
    end: bool = True


def all_cells(lexicon: Lexicon, edges: Edges) -> list[Cells]:
    """Windows on the segments and on the vowel and consonant tiers, and gaps up to a vowel."""
    inventory = lexicon.inventory
    classes = _readable(inventory)
    found = list(_windows(lexicon, classes, "", tuning.SEGMENT_WIDTHS, edges))
    vowels, consonants = (inventory.values("syllabic") == sign for sign in (1, -1))
    if (vowels & inventory.attested).any() and (consonants & inventory.attested).any():
        tiers = ("V", 1, tuning.VOWEL_WIDTHS), ("C", -1, tuning.CONSONANT_WIDTHS)
        for name, sign, widths in tiers:
            prefix = f"on {built_in_class(name, inventory)}:"
            projected = lexicon.on_tier(inventory.tier(vowels if sign > 0 else consonants))
            found += _windows(projected, _readable(inventory, sign), prefix, widths, edges)
        if edges.end:
            found += _gapped(lexicon, classes, classes.inside(vowels), consonants)
    return found


@lru_cache(maxsize=6)
def _readable(inventory: Inventory, syllabic: int = 0) -> SlotClasses:
    """Segments, familiar classes, and at a price other short bundles and complements.

    A class never costs much more than a segment times the root of its size. Otherwise listing
    its members, one constraint each, would be penalised less than the generalisation. With a sign
    for `syllabic`, the classes are those of that tier.
    """
    tier = inventory.values("syllabic") == syllabic if syllabic else None
    classes = _with_plain_vowels(slot_classes(inventory, tier, complements=True), inventory)
    names = map(classes.name, range(len(classes)))
    features = np.array([name.count(",") + 1 if name[:1] == "[" else 0 for name in names])
    members = classes.members[:, :-1][:, inventory.attested]
    listed = tuning.SEGMENT_COST * np.sqrt(members.sum(axis=1)) + tuning.FEATURE_COST * features
    costs = np.minimum(classes.costs, listed) + classes.complement * tuning.FEATURE_COST
    familiar = _familiar(members, features, inventory, tier)
    costs += tuning.UNFAMILIAR_COST * ~familiar
    costs[:ANY] = classes.costs[:ANY]
    for sign in (1, -1):
        major = inventory.values("syllabic")[inventory.attested] == sign
        costs[ANY:][(members[ANY:] == major).all(axis=1)] = tuning.SEGMENT_COST
    costs[ANY] = tuning.SEGMENT_COST - tuning.FEATURE_COST
    brief = features <= np.where(classes.complement, 1, tuning.MOST_FEATURES)
    return replace(classes, costs=costs).take(
        np.flatnonzero(brief | familiar | (members.sum(axis=1) == 1))
    )


def _with_plain_vowels(classes: SlotClasses, inventory: Inventory) -> SlotClasses:
    """Adds each vowel with any stress or tone, where no bundle of features picks that out."""
    names = sorted({prosody(symbol).bare for symbol in inventory.segments})
    rows = np.array([np.isin(np.arange(len(inventory) + 1), inventory.family(n)) for n in names])
    present = np.append(inventory.attested, True)
    known = {row.tobytes() for row in classes.members & present}
    new = [
        number
        for number, row in enumerate(rows & present)
        if row.any() and classes.members[ANY][row].all() and row.tobytes() not in known
    ]
    size = len(classes)
    return SlotClasses(
        np.vstack([classes.members, rows[new]]),
        np.append(classes.costs, np.full(len(new), np.inf)),
        np.append(classes.complement, np.zeros(len(new), dtype=bool)),
        lambda row: classes.name(row) if row < size else segment_text(names[new[row - size]]),
    )


def _familiar(members: Bools, features: Ints, inventory: Inventory, tier: Bools | None) -> Bools:
    """Which classes are one segment, or have a plain name."""
    named = [each.members for each in familiar_classes(inventory) if each.cost < tuning.PLAIN_NAME]
    rows = np.array(named) & (True if tier is None else tier)
    known = {row.tobytes() for row in rows[:, inventory.attested]}
    return np.asarray(np.array([row.tobytes() in known for row in members]) | (features == 0))


def _windows(
    lexicon: Lexicon, classes: SlotClasses, tier: str, widths: tuple[int, int, int], edges: Edges
) -> Iterator[Cells]:
    """Windows that slide along the word, that end it, and that begin it."""
    costs = np.where(np.arange(len(classes)) == EDGE, BARRED, classes.costs)
    before, after = (classes if shown else replace(classes, costs=costs) for shown in edges)
    sliding = (before,) * (widths[0] // 2) + (after,) * (widths[0] - widths[0] // 2)
    final, initial = (before,) * widths[1], (after,) * widths[2]
    margin, words = max(widths), np.arange(len(lexicon))
    tokens, offsets = lexicon.padded(margin, margin)
    cost = tuning.MARKED_COST if tier else tuning.PLAIN_COST

    def cells(frame: Frame, pivots: Ints, owners: Ints) -> Cells:
        places = pivots + np.arange(len(frame.slots))[:, None] - frame.pivot
        return Cells(frame, tokens[places], owners, len(lexicon))

    segments = np.flatnonzero(tokens < len(lexicon.inventory))
    yield cells(
        Frame(sliding, len(sliding) // 2, tier, cost=cost + tuning.SLIDING_COST),
        segments,
        lexicon.owners,
    )
    if edges.end:
        last = offsets[1:] - margin - 1
        yield cells(Frame(final, len(final) - 1, tier, "#", cost=cost), last, words)
    if edges.start:
        yield cells(Frame(initial, 0, f"{tier} #".strip(), cost=cost), offsets[:-1] + margin, words)


def _gapped(
    lexicon: Lexicon, classes: SlotClasses, vowels: SlotClasses, consonants: Bools
) -> Iterator[Cells]:
    """The last one or two segments with the vowels before them, as in `V C* V C* k #`."""
    tokens, offsets = lexicon.padded(6, 1)
    skipped = np.append(consonants, False)[tokens]
    latest = np.maximum.accumulate(np.where(skipped, 0, np.arange(len(tokens))))
    gap = f"{built_in_class('C', lexicon.inventory)}*"
    for adjacent in (1, 2):
        places = [offsets[1:] - 1 - back for back in range(adjacent, 0, -1)]
        for _ in range(3):
            places.insert(0, latest[places[0] - 1])
        slots, gaps = (vowels,) * 3 + (classes,) * adjacent, (gap,) * 3 + ("",) * adjacent
        frame = Frame(slots, len(slots) - 1, after="#", gaps=gaps, cost=tuning.MARKED_COST)
        yield Cells(frame, tokens[np.array(places)], np.arange(len(lexicon)), len(lexicon))
