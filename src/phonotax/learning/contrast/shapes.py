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
from phonotax.learning.search.readable import ReadableClasses
from phonotax.learning.search.slots import ANY, EDGE, OPEN, SlotClasses, built_in_class
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

BARRED = 1e9  # nats: a cost that no pattern can pay


class Edges(NamedTuple):
    """Which ends of a word a pattern may mention. An end where an affix was cut off betrays it."""

    start: bool = True
    end: bool = True


def all_cells(lexicon: Lexicon, edges: Edges) -> list[Cells]:
    """Windows on the segments and on the vowel and consonant tiers, and gaps up to a vowel."""
    inventory = lexicon.inventory
    classes = _classes(inventory)
    found = list(_windows(lexicon, classes, "", tuning.SEGMENT_WIDTHS, edges))
    vowels, consonants = (inventory.values("syllabic") == sign for sign in (1, -1))
    if (vowels & inventory.attested).any() and (consonants & inventory.attested).any():
        tiers = ("V", 1, tuning.VOWEL_WIDTHS), ("C", -1, tuning.CONSONANT_WIDTHS)
        for name, sign, widths in tiers:
            prefix = f"on {built_in_class(name, inventory)}:"
            projected = lexicon.on_tier(inventory.tier(vowels if sign > 0 else consonants))
            found += _windows(projected, _classes(inventory, sign), prefix, widths, edges)
        if edges.end:
            found += _gapped(lexicon, classes, classes.inside(vowels), consonants)
    return found


@lru_cache(maxsize=6)
def _classes(inventory: Inventory, syllabic: int = 0) -> SlotClasses:
    """The readable classes, or those of the tier with this sign, with description lengths in nats.

    A class never costs much more than a segment times the root of its size. Otherwise listing
    its members, one constraint each, would be penalised less than the generalisation.
    """
    signs, seen = inventory.values("syllabic"), inventory.attested
    classes = ReadableClasses(inventory, seen).on(signs == syllabic if syllabic else None)
    members = classes.members[:, :-1] & seen
    plain = np.array(inventory._plains)
    sizes = (members @ (plain[:, None] == np.unique(plain))).sum(axis=1)
    listed = tuning.SEGMENT_COST * np.sqrt(sizes) + tuning.SLIGHT_COST * classes.costs
    named = tuning.CLASS_COST + tuning.FEATURE_COST * classes.costs
    costs = np.where(classes.complement, named, np.minimum(named, listed))
    costs[sizes == 1] -= tuning.SLIGHT_COST * classes.costs[sizes == 1].min(initial=1)
    costs[classes.costs < tuning.MAJOR_CLASS] = tuning.SEGMENT_COST
    costs[[OPEN, EDGE, ANY]] = 0, tuning.EDGE_COST, tuning.SEGMENT_COST - tuning.SLIGHT_COST
    return replace(classes, costs=costs)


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
