"""When two spellings are one symbol, and the stress and tone written on a symbol."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

TIES = "\u0361\u035c"
PRIMARY, SECONDARY = "ˈ", "ˌ"
TONE_LETTERS = "˥˦˧˨˩꜒꜓꜔꜕꜖"
TONE_NUMBERS = "⁰¹²³⁴⁵⁶⁷⁸⁹0123456789"
TONE_ARROWS = "ꜜ↓ꜛ↑↗↘"
TONES = TONE_LETTERS + TONE_NUMBERS + TONE_ARROWS
BOUNDARY_MARKS = "+=-‐‑"  # between morphemes
LIGATURES = {"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ"}

# Each IPA character, then what keyboards and word processors put in its place. Greek letters that
# Greek spelling would confuse (α, ε, γ) count too: no transcription uses both members of a pair.
LOOK_ALIKES = (
    *("ɡg", "ʼ'’‘", "ː:꞉", "əǝә", "ɛε", "ɑα", "ɣγ", "βꞵ", "χꭓ", "ʔɁɂ", "ɸφ", "ɪɩ", "ʊɷᴜ", "ˤˁ"),
    # Diacritics that go above or after a letter where there is no room below it.
    *("\u0325\u030a", "\u0329\u030d", "\u032f\u0311", "\u0339\u0357˒", "\u031c\u0351˓"),
    *("\u031d˔", "\u031e˕", "\u031f˖", "\u0320˗"),
)
_STANDARD = str.maketrans(
    {other: group[0] for group in LOOK_ALIKES for other in group[1:]}
    | LIGATURES
    | dict.fromkeys(TIES, "")
)
_HACEKS = {"c\u030c": "tʃ", "j\u030c": "dʒ", "s\u030c": "ʃ", "z\u030c": "ʒ", "n\u0303": "ɲ"}
_AMERICANIST = re.compile("|".join(_HACEKS))
_MARK_ORDER = "ʲʷˠˤʰʱʼˀː"
_MARK_RUN = re.compile(f"[{_MARK_ORDER}][\u0300-\u035b{_MARK_ORDER}]+")
# Chao's numbers for a contour say what his letters do.
_CONTOUR, _AS_LETTERS = re.compile("[¹²³⁴⁵]{2,}"), str.maketrans("¹²³⁴⁵", "˩˨˧˦˥")
ACCENTS = "\u0300\u0301\u0302\u0304\u030b\u030c\u030f\u1dc4\u1dc5\u1dc6\u1dc7\u1dc8\u1dc9"
VOWELS = "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻᵿɿʅʮʯᴀᴇǝәεαɩɷᴜ"
_TONE_BEARER = re.compile(f"[ˈˌ]?[mɱnɳɲŋɴrɾɹlɫɭ][\\Wː]*$|.*[{VOWELS}\u0329\u030d]|[ˈˌ]?[mnŋ]")
_INVISIBLE = dict.fromkeys(
    map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad\u034f\ufe00\ufe0e\ufe0f")
)
_ARPABET_VOWEL = re.compile(r"([AEIOU][A-Z]{1,2})([012])")


def decomposed(text: str) -> str:
    """Text with each mark apart from its letter, and without invisible characters."""
    return text if text.isascii() else unicodedata.normalize("NFD", text).translate(_INVISIBLE)


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


@lru_cache(maxsize=8192)
def key(symbol: str) -> str:
    """What all spellings of a symbol share: `ʧ'`, `t͡ʃʼ` and `tʃ’` have one key."""
    standard = _MARK_RUN.sub(_ordered, decomposed(symbol).translate(_STANDARD))
    standard = decomposed(_CONTOUR.sub(lambda tone: tone[0].translate(_AS_LETTERS), standard))
    return _AMERICANIST.sub(lambda letter: _HACEKS[letter[0]], standard)


def _ordered(marks: re.Match[str]) -> str:
    return "".join(sorted(marks[0], key=_MARK_ORDER.find))


def code_points(symbol: str) -> str:
    return " ".join(f"U+{ord(character):04X}" for character in symbol[:6])


class Prosody(NamedTuple):
    """A symbol taken apart. Stress is 1 (main), 2 (secondary), 0 (none) or None (not marked)."""

    bare: str
    stress: int | None
    tone: str


@lru_cache(maxsize=8192)
def prosody(symbol: str) -> Prosody:
    if arpabet := _ARPABET_VOWEL.fullmatch(symbol):
        return Prosody(arpabet[1], int(arpabet[2]), "")
    toned = symbol.lstrip(PRIMARY + SECONDARY)
    bare = toned.rstrip(TONES)
    if not bare:
        return Prosody(symbol, None, "")
    return Prosody(bare, {PRIMARY: 1, SECONDARY: 2}.get(symbol[0]), toned[len(bare) :])


@lru_cache(maxsize=8192)
def without_accent(symbol: str) -> str:
    """A vowel, a nasal or a liquid without its tone accent."""
    text = decomposed(symbol)
    if not _TONE_BEARER.match(text) or not any(accent in text for accent in ACCENTS):
        return symbol
    return composed(text.translate(dict.fromkeys(map(ord, ACCENTS))))


@lru_cache(maxsize=8192)
def without(symbol: str, *, stress: bool, tone: bool) -> str:
    """The symbol with its stress mark, its tone mark or both taken off."""
    parts = prosody(symbol)
    kept = parts.bare + parts.tone if stress else symbol
    return without_accent(kept.removesuffix(parts.tone)) if tone else kept
