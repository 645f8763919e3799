"""What counts as a real word, and as the same word: the segments, whatever their stress."""

import gzip
from dataclasses import replace
from functools import cache

import numpy as np

from phonotax.arrays import Bools
from phonotax.formats.sources import DATA
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.symbols import without

KNOWN_ENGLISH = DATA / "english-known.txt.gz"
# A list with fewer of ARPAbet's 39 sounds, such as one of onsets, is no lexicon of English.
_ENGLISH_SOUNDS = 35


def stressless_symbols(inventory: Inventory) -> tuple[str, ...]:
    return tuple(without(symbol, stress=True, tone=False) for symbol in inventory.segments)


def stressless(words: Lexicon) -> list[str]:
    """Each word as text, without its stress or its morpheme boundaries."""
    words = words if words.inventory.boundary is None else words.on_tier(words.inventory.sounds)
    inventory = replace(words.inventory, segments=stressless_symbols(words.inventory))
    return replace(words, inventory=inventory).forms.to_list()


def among(words: Lexicon, *lists: set[str] | frozenset[str]) -> Bools:
    """Whether each word, under any stress, is in one of the lists of stressless forms."""
    forms, found = stressless(words), np.zeros(len(words), dtype=bool)
    for known in lists:
        found |= np.fromiter(map(known.__contains__, forms), bool, len(forms))
    return found


def dictionary(inventory: Inventory) -> frozenset[str]:
    """For English, every pronunciation in CMUdict: inflected forms and names too."""
    english = inventory.is_arpabet and len(set(stressless_symbols(inventory))) >= _ENGLISH_SOUNDS
    return _known_english() if english else frozenset()


@cache
def _known_english() -> frozenset[str]:
    return frozenset(gzip.decompress(KNOWN_ENGLISH.read_bytes()).decode("ascii").split("\n"))
