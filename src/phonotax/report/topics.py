"""The heading under which a grammar would list a ban."""

import numpy as np

from phonotax.phonology.patterns import Pattern, syntax
from phonotax.phonology.patterns.names import members
from phonotax.phonology.patterns.variables import copies

TOPICS = (
    SYLLABLES := "Syllable shape",
    EDGES := "Word edges",
    CLUSTERS := "Clusters",
    SEQUENCES := "Other sequences",
    HARMONY := "Harmony and co-occurrence",
    PROSODY := "Stress and tone",
    SEGMENTS := "Segments",
)


def topic(pattern: Pattern) -> str:
    sounds, inventory = pattern.sounds, pattern.inventory
    if sounds is None or sounds.uses_syllables:
        return SYLLABLES
    slots = [slot for slot in sounds.slots() if not isinstance(slot, syntax.Edge)]
    among, vowels = inventory.attested, inventory.vowels
    tier = among if pattern.tier is None else among & pattern.tier
    classes = [members(slot, inventory)[:-1] & tier for slot in slots]
    # A reduced vowel differs from its stressed form in quality too.
    kinds = 2 * copies(inventory) + (inventory.values("reduced") > 0)
    if any(np.isin(kinds[among & ~each], kinds[each]).any() for each in (*classes, tier)):
        return PROSODY
    whole = [
        any(np.array_equal(c, m & among) for m in (vowels, inventory._consonants)) for c in classes
    ]
    if pattern.tier is not None:
        return (
            SYLLABLES
            if all(whole) and vowels[tier].all() and not pattern.has_variables
            else HARMONY
        )
    if len(list(sounds.slots())) == 1:
        return SEGMENTS
    consonants = sum(inventory._consonants[each].all() for each in classes)
    hiatus = len(classes) > 1 and all(vowels[each].all() for each in classes)
    if hiatus or (all(whole) and not pattern.has_variables):
        return SYLLABLES
    return (
        CLUSTERS
        if consonants > 1
        else EDGES
        if len(slots) < len(list(sounds.slots()))
        else SEQUENCES
    )
