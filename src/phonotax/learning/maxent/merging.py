"""Keeping a list of bans short: a new one may take the place of old ones."""

import re
from dataclasses import replace

import numpy as np

from phonotax.learning.maxent import constants
from phonotax.learning.maxent.gaps import Ban, LocalWords, TierGaps
from phonotax.phonology.patterns.syntax import BUILT_IN_CLASSES

_TWO_FEATURES = r"\{\[\+\w+\],\[\+\w+\]\}"  # as in {[+labial],[+dorsal]}


def joined(bans: list[Ban], new: Ban, segments: TierGaps, local: LocalWords) -> list[Ban]:
    """The bans with a new one, which takes the place of any that it implies or can merge with."""
    gone, expected = [], new.expected

    for old in bans:
        if _implies(new, old, segments, local):
            gone.append(old)
        elif merged := _merged(old, new):
            new = merged
            gone.append(old)
    new = replace(new, expected=expected + sum(old.expected for old in gone)) if gone else new
    place = bans.index(gone[0]) if gone else len(bans)
    return [*bans[:place], new, *(ban for ban in bans[place:] if ban not in gone)]


def _implies(new: Ban, old: Ban, segments: TierGaps, local: LocalWords) -> bool:
    """Whether next to nothing breaks the old ban and not the new one."""
    if old.tier.name:
        both, alone = local.breakers(old) & local.breakers(new), local.breakers(old)
        return bool(new.tier.name) and both.sum() > constants.IMPLIED * alone.sum()
    return bool(new.cells.flat[segments.typical(old)].mean() > constants.IMPLIED)


def _merged(old: Ban, new: Ban) -> Ban | None:
    """One ban for two that differ in one slot, if its two classes make one that is easy to name."""
    tier, first, second = old.tier, old.pattern.window, new.pattern.window
    if new.tier is not tier or first is None or second is None or first.shape != second.shape:
        return None
    differing = np.flatnonzero((first != second)[:, tier.alphabet.columns].any(axis=1))
    if len(differing) != 1 or (union := (first | second)[differing[0]])[-1]:
        return None
    slots, others = ([*map(str, ban.pattern.slots or ())] for ban in (old, new))
    place = int(differing[0])
    vowels = tier.alphabet.inventory.vowels[union[:-1]]
    if {slots[place], others[place]} & {*BUILT_IN_CLASSES} or vowels.any() != vowels.all():
        return None
    pair = f"{{{slots[place]},{others[place]}}}"
    slots[place] = tier.class_name(union[:-1]) or pair
    if slots[place] == pair and not re.fullmatch(_TWO_FEATURES, pair):
        return None
    return Ban(tier, tier.parsed(" ".join(slots)))
