"""When two words sound the same: whatever their stress, and in English, whatever the accent."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.phonology.english import ARPABET
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.pronouncing import stressless, stressless_symbols
from phonotax.phonology.symbols import prosody

# A list with fewer of ARPAbet's 39 sounds, such as one of onsets, is no lexicon of English.
_ENGLISH_SOUNDS = 35
_PARTS = {"AW": "aw", "AY": "aj", "OY": "ɔj", "EY": "e", "OW": "o", "ER": "ʌɹ", "AXR": "ʌɹ"}
_PARTS |= {
    "AX": "ʌ",
    "IX": "ɪ",
    "UX": "u",
    "DX": "d",
    "EL": "ʌl",
    "EM": "ʌm",
    "EN": "ʌn",
    "WH": "w",
}
_LAX, _TENSE = ("AA", "AE", "AO", "EH", "IH", "IX", "UH"), ("EY", "IY", "OW", "UW")
_V = "aeiouæɑɔɛɪʊʌ"
# What speakers merge, or dictionaries write in more than one way. Capitals are unstressed vowels.
_MERGERS = (
    (rf"[EIOU](?=[^{_V}EIOU\n])(?!z\n|d\n)", "ʌ"),  # delay
    (r"[EIOU]", lambda vowel: vowel[0].lower()),
    (r"[iɪ]ʌ?ɹ", "ɪɹ"),  # here
    (r"[eɛæ]ʌ?ɹ", "ɛɹ"),  # Mary, merry, marry
    (r"[oɔuʊ]ʌ?ɹ", "oɹ"),  # horse, hoarse, tour
    (r"([eijuw])ʌ(?=[lɹ])", r"\1"),  # fire, real
    (r"ɔ(?!j)", "ɑ"),  # cot, caught
    (r"n(?=[kɡ])", "ŋ"),  # kink
    (r"iŋ", "ɪŋ"),
    (r"[eɛ]ŋ", "æŋ"),
    (r"([mnŋl])[pkt](?=[sʃθ])|([nl])d(?=[zʒ])", r"\1\2"),  # prince, prints
    (r"h(?=w)|(?<=[tdnlszθ])j(?=[uo])", ""),  # which, new
    (rf"(?<=[{_V}jwɹ])t(?=[ʌi])", "d"),  # latter, ladder
    (r"(.)\1", r"\1"),
)


def is_english(inventory: Inventory) -> bool:
    return inventory.is_arpabet and len(set(stressless_symbols(inventory))) >= _ENGLISH_SOUNDS


def sound_keys(words: Lexicon) -> list[pl.Series]:
    """Two words sound the same if they share a key.

    English has two: one with each vowel as it is, and one with the unstressed vowels reduced.
    """
    inventory = words.inventory
    if not is_english(inventory):
        return [stressless(words)]
    sounds = list(map(prosody, inventory.segments))
    full = [_PARTS.get(bare) or ARPABET.get(bare, bare) for bare, _, _ in sounds]
    # The vowel of bit may be a reduced one wherever it is not marked as the main stress: intact.
    weak = [stress == 0 or (stress != 1 and bare == "IH") for bare, stress, _ in sounds]
    reduced = [
        "ʌ" if is_weak and bare in _LAX else text.upper() if is_weak and bare in _TENSE else text
        for text, is_weak, (bare, _, _) in zip(full, weak, sounds, strict=True)
    ]
    longer = (words.syllable_counts > 1)[words.owners]
    both = Lexicon.of_lengths(
        replace(inventory, segments=(*full, *reduced)),
        np.append(words.segments, words.segments + longer * len(inventory)),
        np.tile(words.lengths, 2),
    )
    symbols = pl.Series([*both.inventory.segments, "\n"])
    text = symbols.gather(both.padded(before=0)[0]).str.join("").item()
    for found, becomes in _MERGERS:
        text = re.sub(found, becomes, text)
    keys = pl.Series([text]).str.split("\n").explode()
    return [keys.slice(0, len(words)), keys.slice(len(words), len(words))]
