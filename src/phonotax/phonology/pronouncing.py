"""Words as a reader is shown them: English in IPA."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.arrays import Ints
from phonotax.phonology.english import ARPABET, REDUCED
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.syllables import syllable_starts
from phonotax.phonology.symbols import PRIMARY, SECONDARY, prosody, without


def stresses(inventory: Inventory) -> Ints:
    """Each segment's stress: 1 for main, 2 for secondary, else 0."""
    return np.array([prosody(symbol).stress or 0 for symbol in inventory.segments])


def in_ipa(words: Lexicon) -> pl.Series:
    """As a dictionary has them: a stress mark begins its syllable, and a monosyllable has none."""
    inventory, starts = words.inventory, syllable_starts(words)
    syllables = np.cumsum(starts) - 1
    stress = np.bincount(syllables, stresses(inventory)[words.segments]).astype(np.int32)[syllables]
    marks = stress * (starts & (words.syllable_counts > 1)[words.owners])
    pairs = zip(inventory.segments, stressless_symbols(inventory), strict=True)
    letters = [REDUCED.get(symbol) or ARPABET.get(plain, plain) for symbol, plain in pairs]
    marked = tuple(mark + each for mark in ("", PRIMARY, SECONDARY) for each in letters)
    written = replace(
        words,
        inventory=replace(inventory, segments=marked),
        segments=words.segments + marks * len(inventory),
    )
    return written.forms.str.replace_all(" ", "", literal=True)


def compact(name: str, inventory: Inventory) -> str:
    """A word's spelling as it is, or its spaced form closed up, with English in IPA."""
    symbols = name.split()
    if not set(symbols) <= set(inventory.segments):
        return name
    if inventory.is_arpabet:
        return "".join(symbols_in_ipa(symbols))
    # IPA reads well without its spaces, but a notation with capitals does not.
    return "".join(symbols) if name.islower() else name


def stressless_symbols(inventory: Inventory) -> tuple[str, ...]:
    return tuple(without(symbol, stress=True, tone=False) for symbol in inventory.segments)


def stressless(words: Lexicon) -> pl.Series:
    """Each word as text, without its stress or its morpheme boundaries."""
    words = words if words.inventory.boundary is None else words.on_tier(words.inventory.sounds)
    inventory = replace(words.inventory, segments=stressless_symbols(words.inventory))
    return replace(words, inventory=inventory).forms


def symbols_in_ipa(symbols: Sequence[str]) -> list[str]:
    """One word's ARPAbet in IPA, segment for segment. Other symbols stay as they are.

    Where a longer word has no stress marks, AH and ER are written as they mostly sound: reduced.
    """
    sounds = [prosody(symbol) for symbol in symbols]
    longer = sum(each.bare in ARPABET and each.bare[0] in "AEIOU" for each in sounds) > 1
    marks = {1: PRIMARY, 2: SECONDARY} if longer else {}
    return [
        marks.get(stress or 0, "")
        + (REDUCED.get(symbol + "0" * (longer and stress is None)) or ARPABET.get(bare, symbol))
        for symbol, (bare, stress, _) in zip(symbols, sounds, strict=True)
    ]
