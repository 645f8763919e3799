"""English as people type it for a model in ARPAbet: plain letters, and dictionaries' IPA."""

import polars as pl

from phonotax.errors import Option, quoted, remark
from phonotax.formats.typed import Typed
from phonotax.phonology.english import ARPABET

# Small letters, capitals, or a name such as McCoy. Other mixtures are more likely SAMPA.
_LETTERS = r"^((Ma?c|O['’])?[A-Za-z][a-zéèïñ'’-]*|[A-Z'’-]+)$"
# Several words, which spaced segments are too short to be.
_PHRASE = r"^[A-Za-z][a-z'’-]*( [A-Za-z][a-z'’-]*)+$"
# What English spelling uses, and English IPA does not.
_SPELLED = r"[cqyA-Z]|[stpw]h|ee|oo|ll|ss|ff|tt|[aeiou][b-df-hj-np-tv-z]e[sd]?$"
_V = "aeiouæɐɑɒɔəɚɛɜɝɪʊʌ"
_BARE_E = r"e(\s*[^ɪiəː:\u0361\s/\]])"
# Each convention: where it is found, what it becomes, and what the user is told.
_CONVENTIONS = (
    (rf"([{_V}][^ˈˌ{_V}]+)ɪ\u0361?ə", "${1}iə", ""),
    (
        rf"(^|[^{_V}\u0361])([ɪʊ])\u0361?ə[rɹ]?",
        "${1}${2}r",
        "a British centring diphthong was read as a vowel and r",
    ),
    (r"[eɛ]\u0361?ə[rɹ]?", "ɛr", "a British centring diphthong was read as a vowel and r"),
    (r"ə(\s*[ˈˌ.]?)[rɹ]", "ɚ${1}", ""),
    (rf"([{_V}].*[^{_V}\u0361\s]\s*)ɪ([/\]]?)$", "${1}i${2}", "final ɪ was read as in happy"),
)


def plain_letters(texts: pl.Series) -> pl.Series:
    """Which texts could be English spellings. A lone ARPAbet symbol is a sound."""
    phrases = texts.str.contains(_PHRASE) & texts.str.contains("[A-Za-z]{3}")
    return phrases | (texts.str.contains(_LETTERS) & ~texts.is_in(list(ARPABET)))


def remark_on_spellings(typed: Typed, file: str, column: str) -> None:
    """For a column whose name says that its words are sounds, where some look like spellings."""
    plain = plain_letters(typed.texts)
    typed.note(plain, "read as sounds, as the column's name says")
    if len(spelled := typed.texts.filter(plain & typed.texts.str.contains(_SPELLED))):
        remark(
            f"the column {quoted(column)} is read as sounds, but {quoted(spelled[0])} looks like a "
            'spelling. For spellings, name the column "spelling", or give ',
            Option("read_as", "spelling"),
            ".",
            place=file,
        )


def follow_conventions(typed: Typed) -> None:
    """Rewrite dictionaries' IPA as the American English that ARPAbet has."""
    lone_vowel = typed.texts.str.contains("^[aeiou][a-z][012]$")  # ARPAbet in small letters
    typed.texts = typed.texts.str.to_uppercase().zip_with(lone_vowel, typed.texts)
    texts = typed.texts
    # Spaced ASCII is ARPAbet, perhaps in small letters.
    ipa = texts.str.contains(r"[^[:ascii:]]|^[^A-Z ]*$")
    if not ipa.any():
        return
    for found, becomes, message in _CONVENTIONS:
        typed.note(ipa & texts.str.contains(found), message)
        texts = texts.str.replace_all(found, becomes).zip_with(ipa, texts)
    bare_e = ipa & texts.str.contains(_BARE_E)
    as_in_bed = typed.texts.str.contains("eɪ|ɒ|əʊ|ː|^/") & ~typed.texts.str.contains("ɛ")
    typed.note(bare_e & as_in_bed, "e was read as in bed; for the vowel of bait, write eɪ")
    typed.note(bare_e & ~as_in_bed, "e was read as in bait; for the vowel of bed, write ɛ")
    typed.texts = texts.str.replace_all(_BARE_E, "ɛ${1}").zip_with(bare_e & as_in_bed, texts)
