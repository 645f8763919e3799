"""The frames in which comparative constraints are sought, and a lexicon's cells in each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from phonotax.arrays import Bools, Ints
from phonotax.learning.contrast import tuning
from phonotax.learning.search.cells import Cells
from phonotax.learning.search.frames import Frame
from phonotax.learning.search.slots import ANY, SlotClasses, built_in_class, slot_classes
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon


def all_cells(lexicon: Lexicon) -> list[Cells]:
    """Windows on the segments and on the vowel and consonant tiers, and gaps up to a vowel."""
    inventory = lexicon.inventory
    classes = _readable(inventory)
    found = list(_windows(lexicon, classes, "", tuning.SEGMENT_WIDTHS))
    vowels, consonants = (inventory.values("syllabic") == sign for sign in (1, -1))
    if (vowels & inventory.attested).any() and (consonants & inventory.attested).any():
        tiers = ("V", vowels, tuning.VOWEL_WIDTHS), ("C", consonants, tuning.CONSONANT_WIDTHS)
        for name, tier, widths in tiers:
            prefix = f"on {built_in_class(name, inventory)}:"
            projected = lexicon.on_tier(inventory.tier(tier))
            found += _windows(projected, _readable(inventory, tier), prefix, widths)
        found += _gapped(lexicon, classes, classes.inside(vowels), consonants)
    return found


def _readable(inventory: Inventory, tier: Bools | None = None) -> SlotClasses:
    """Segments, classes of up to three features, and complements of one feature.

    A class never costs much more than a segment times the root of its size. Otherwise listing
    its members, one constraint each, would be penalised less than the generalisation.
    """
    classes = slot_classes(inventory, tier, complements=True)
    names = map(classes.name, range(len(classes)))
    features = np.array([name.count(",") + 1 if name[:1] == "[" else 0 for name in names])
    members = classes.members[:, :-1][:, inventory.attested]
    listed = tuning.SEGMENT_COST * np.sqrt(members.sum(axis=1)) + tuning.FEATURE_COST * features
    costs = np.minimum(classes.costs, listed) + classes.complement * tuning.FEATURE_COST
    costs[:ANY] = classes.costs[:ANY]
    for sign in (1, -1):
        major = inventory.values("syllabic")[inventory.attested] == sign
        costs[ANY:][(members[ANY:] == major).all(axis=1)] = tuning.SEGMENT_COST
    costs[ANY] = tuning.SEGMENT_COST - tuning.FEATURE_COST
    brief = features <= np.where(classes.complement, 1, tuning.MOST_FEATURES)
    return replace(classes, costs=costs).take(np.flatnonzero(brief | (members.sum(axis=1) == 1)))


def _windows(
    lexicon: Lexicon, classes: SlotClasses, tier: str, widths: tuple[int, int, int]
) -> Iterator[Cells]:
    """Windows that slide along the word, that end it, and that begin it."""
    sliding, final, initial = ((classes,) * width for width in widths)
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
    yield cells(Frame(final, len(final) - 1, tier, "#", cost=cost), offsets[1:] - margin - 1, words)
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
