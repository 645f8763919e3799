"""The classes that phonologists have names for: a noun, with up to two adjectives."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from phonotax.arrays import Bools
from phonotax.phonology.inventory import Inventory

# Each word with its features, and a cost that is about the number of features that it feels like.
# A word applies only where the chart has its features. Of words for one class, the cheapest wins.
_NOUNS = """
    segment 0
    vowel 0 +syllabic
    consonant 0 -syllabic -offglide
    obstruent 0.9 -sonorant
    nasal 0.8 +nasal -syllabic
    fricative 0.95 -sonorant +continuant
    sibilant 1 +strident
    stop 1 -sonorant -continuant -delayed_release
    stop_or_affricate 1.05 -sonorant -continuant
    liquid 1 +consonantal +approximant
    liquid 1.01 +approximant +coronal -dorsal
    glide 1 -syllabic -consonantal +sonorant -rhotic -offglide
    sonorant_consonant 1.1 +sonorant -syllabic -offglide
    offglide 1 +offglide
    approximant 1.2 +approximant -syllabic
    affricate 1.3 -continuant +delayed_release
    lateral 1.3 +lateral
    rhotic 1.4 +rhotic -syllabic
    glottal 1.3 +glottal
    glottal 1.31 -sonorant -labial -coronal -dorsal
    click 1.3 +click
    diphthong 1.3 +diphthong
    consonant_or_offglide 1.5 -syllabic
    oral_or_nasal_stop 1.6 -continuant
    obstruent_or_nasal 1.7 -approximant
    vowel_or_sonorant 1.8 +sonorant
    vowel_or_glide 1.8 -consonantal +sonorant
    obstruent,_nasal_or_liquid 1.9 +consonantal
"""
_OF_CONSONANTS = """
    geminate 1.3 +long
    voiced 1 +voice
    voiceless 1 -voice
    aspirated 1.1 +spread_glottis
    glottalized 1.1 +constricted_glottis
    prenasalized 1.2 +prenasal
    palatalized 1.2 +palatalized
    labialized 1.3 +round
    pharyngeal 1.2 +pharyngeal
    labial 1 +labial
    coronal 1 +coronal
    dorsal 1 +dorsal
    non-coronal 1.2 -coronal
    anterior 1.4 +coronal +anterior
    postalveolar 1.3 +coronal -anterior
    alveolar 1.6 +coronal +anterior -distributed
    dental 1.6 +coronal +anterior +distributed
    uvular 1.5 +dorsal -high
    labiodental 1.6 +labiodental
    non-glottal 1.2 -glottal
    non-sibilant 1.7 -strident
    non-labial 1.7 -labial
    non-dorsal 1.7 -dorsal
    non-nasal 1.7 -nasal
"""
_OF_VOWELS = """
    stressed 0.9 +stress
    unstressed 0.9 -stress
    main-stressed 1 +main
    non-main-stressed 1.3 -main
    secondary-stressed 1.4 +stress -main
    high-toned 1 +high_tone
    low-toned 1 +low_tone
    mid-toned 1.1 +mid_tone
    rising-toned 1.1 +rising
    falling-toned 1.1 +falling
    long 1 +long
    short 1.1 -long
    nasal 1.1 +nasal
    tense 1.2 +tense
    lax 1.2 -tense
    high 1 +high
    low 1.02 +low
    mid 1.2 -high -low
    non-high 1.25 -high
    non-low 1.25 -low
    back 1.03 +back
    front 1.05 +front
    non-back 1.3 -back
    non-front 1.35 -front
    central 1.5 -front -back
    rounded 1.01 +round
    unrounded 1.2 -round
    rhotic 1.5 +rhotic
    non-rhotic 1.4 -rhotic
"""


# These say nothing where no segment has the other value.
_IDLE = ("-offglide", "-delayed_release", "-rhotic")


class FamiliarClass(NamedTuple):
    adjectives: tuple[str, ...]
    noun: str
    cost: float
    # Signs and features, by the features' standard names.
    values: tuple[tuple[str, str], ...]
    members: Bools

    @property
    def name(self) -> str:
        return " ".join([*self.adjectives, self.noun])


def holders(values: tuple[tuple[str, str], ...], inventory: Inventory) -> Bools:
    """The segments that have all these feature values."""
    found = np.ones(len(inventory), dtype=bool)
    for sign, feature in values:
        found &= inventory.values(feature) == (1 if sign == "+" else -1)
    return found


@lru_cache(maxsize=8)
def familiar_classes(inventory: Inventory) -> list[FamiliarClass]:
    """Every name that fits some of the segments, the plainest first. Several may fit one class."""
    of_consonants, of_vowels = (
        list(_words(text, inventory)) for text in (_OF_CONSONANTS, _OF_VOWELS)
    )
    classes = []
    for noun in _words(_NOUNS, inventory):
        classes.append(noun)
        vowels = inventory.vowels[noun.members]
        adjectives = of_vowels if vowels.all() else [] if vowels.any() else of_consonants
        telling = [
            each for each in adjectives if 0 < (each.members & noun.members).sum() < len(vowels)
        ]
        classes += (_qualified(noun, each) for each in telling)
        if noun.cost < 1.15:
            classes += (_qualified(noun, *pair) for pair in combinations(telling, 2))
    return sorted((each for each in classes if each.members.any()), key=lambda each: each.cost)


def adjective(sign: str, feature: str) -> str | None:
    """The usual word for one value of a feature."""
    rows = map(str.split, (_OF_CONSONANTS + _OF_VOWELS).splitlines())
    return {row[2]: row[0] for row in rows if len(row) == 3}.get(sign + feature)


def _words(table: str, inventory: Inventory) -> Iterator[FamiliarClass]:
    for word, cost, *signed in map(str.split, table.strip().splitlines()):
        values = tuple(
            (each[0], each[1:])
            for each in signed
            if each not in _IDLE or (inventory.values(each[1:]) > 0).any()
        )
        if (members := holders(values, inventory)).any():
            yield FamiliarClass((), word.replace("_", " "), float(cost), values, members)


def _qualified(noun: FamiliarClass, *adjectives: FamiliarClass) -> FamiliarClass:
    members, values, cost = noun.members, noun.values, noun.cost
    for each in adjectives:
        members, values, cost = members & each.members, values + each.values, cost + each.cost
    words = tuple(each.noun for each in adjectives)
    return FamiliarClass(words, noun.noun, cost, tuple(dict.fromkeys(values)), members)
