"""Words as a reader is shown them: English in IPA."""

from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.arrays import Ints
from phonotax.phonology.english import ARPABET
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.syllables import syllable_starts
from phonotax.phonology.symbols import PRIMARY, SECONDARY, prosody

_REDUCED = {"AH0": "ə", "ER0": "ɚ"}


def stresses(inventory: Inventory) -> Ints:
    """Each segment's stress: 1 for main, 2 for secondary, else 0."""
    return np.array([prosody(symbol).stress or 0 for symbol in inventory.segments])


def in_ipa(words: Lexicon) -> pl.Series:
    """As a dictionary has them: a stress mark begins its syllable, and a monosyllable has none."""
    inventory, starts = words.inventory, syllable_starts(words)
    syllables = np.cumsum(starts) - 1
    stress = np.bincount(syllables, stresses(inventory)[words.segments]).astype(np.int32)[syllables]
    marks = stress * (starts & (words.syllable_counts > 1)[words.owners])
    letters = [_REDUCED.get(s) or ARPABET.get(prosody(s).bare, s) for s in inventory.segments]
    marked = tuple(mark + each for mark in ("", PRIMARY, SECONDARY) for each in letters)
    written = replace(
        words,
        inventory=replace(inventory, segments=marked),
        segments=words.segments + marks * len(inventory),
    )
    return written.forms.str.replace_all(" ", "", literal=True)
