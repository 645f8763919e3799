"""Built-in features for IPA symbols, composed from place, manner and diacritics.

The system follows Hayes (2009, Introductory Phonology), except that vowels have no consonantal
place, so that `[+dorsal]` and `[-coronal]` are classes of consonants. The tables are model-written.
"""

import re
from functools import lru_cache

from phonotax.phonology.symbols import key

Values = dict[str, int]


def values(text: str) -> Values:
    return {each[1:]: {"+": 1, "-": -1, "0": 0}[each[0]] for each in text.split()}


_ANY = "-nasal -long -spread_glottis -constricted_glottis -round -rhotic -offglide"
_CONSONANT = f"{_ANY} -syllabic +consonantal -labial -coronal -dorsal -strident -lateral"
_VOWEL = f"{_ANY} +syllabic -consonantal +sonorant +continuant +approximant +voice -diphthong"

_PLACES = (
    "+labial -labiodental",
    "+labial +labiodental",
    "+coronal +anterior +distributed",
    "+coronal +anterior -distributed",
    "+coronal -anterior +distributed",
    "+coronal -anterior -distributed",
    "+coronal -anterior +distributed +dorsal +high +front -back",
    "+dorsal +high -front +back",
    "+dorsal -high -front +back",
    "+pharyngeal +dorsal -high +low -front +back",
    "-consonantal",
)
_STOP = "-sonorant -continuant -approximant -delayed_release"
_FRICATIVE = "-sonorant +continuant -approximant +delayed_release"
_APPROXIMANT = "+sonorant +continuant +approximant +voice"
# Rows of the IPA chart, from bilabial to glottal; a dot is an empty cell.
_ROWS = {
    "p..t.ʈckqʡʔ": f"{_STOP} -voice",
    "b..d.ɖɟɡɢ..": f"{_STOP} +voice",
    "ɓ..ɗ.ᶑʄɠʛ..": f"{_STOP} +voice +constricted_glottis +implosive",
    "ʘ.ǀǃ..ǂ....": f"{_STOP} -voice +click",
    "...ǁ.......": f"{_STOP} -voice +click +lateral",
    "mɱ.n.ɳɲŋɴ..": "+sonorant -continuant -approximant +nasal +voice",
    "ʙ..r....ʀ..": f"{_APPROXIMANT} +trill -tap +rhotic",
    ".ⱱ.ɾ.ɽ.....": f"{_APPROXIMANT} +tap -trill +rhotic",
    "...ɺ.......": f"{_APPROXIMANT} +tap -trill +lateral",
    "ɸfθsʃʂçxχħh": f"{_FRICATIVE} -voice",
    "βvðzʒʐʝɣʁʕɦ": f"{_FRICATIVE} +voice",
    "...ɬ.......": f"{_FRICATIVE} -voice +lateral",
    "...ɮ.......": f"{_FRICATIVE} +voice +lateral",
    ".ʋ.....ɰ...": f"{_APPROXIMANT} -consonantal",
    "....ɹɻ.....": f"{_APPROXIMANT} +rhotic",
    "...l.ɭʎʟ...": f"{_APPROXIMANT} +lateral",
}
_HEIGHTS = {
    "iyɨʉɯu": "+high -low +tense",
    "ɪʏᵻᵿ.ʊ": "+high -low -tense",
    "eøɘɵɤo": "-high -low +tense",
    "ɛœəɞʌɔ": "-high -low -tense",
    ".ɶa.ɑ.": "-high +low +tense",
    "æ.ɐ..ɒ": "-high +low -tense",
}
_BACKNESS = ("+front -back", "-front -back", "-front +back")
_PALATALIZED = "+palatalized +high +front -back"
# Letters that differ from another by a few features.
_DERIVED = {
    "w": ("ɰ", "+labial -labiodental +round"),
    "j": ("ɰ", "+front -back"),
    "ɥ": ("j", "+labial -labiodental +round"),
    "ʍ": ("w", f"{_FRICATIVE} -voice +spread_glottis"),
    "ɕ": ("ʃ", f"{_PALATALIZED} +anterior +dorsal"),
    "ʑ": ("ʒ", f"{_PALATALIZED} +anterior +dorsal"),
    "ɧ": ("x", "+coronal -anterior +distributed +strident"),
    "ɫ": ("l", "+back -front"),
    "ʜ": ("ħ", "+trill"),
    "ʢ": ("ʕ", "+trill"),
    "ɜ": ("ə", "-reduced"),
    "ɚ": ("ə", "+rhotic"),
    "ɝ": ("ɜ", "+rhotic"),
}
_DIACRITICS = {
    "ː": "+long",
    "ˑ": "+half_long",
    "\u0306": "+short",
    "ʰʱ\u0324": "+spread_glottis",
    "ʼˀ\u0330": "+constricted_glottis",
    "ʷ\u0339": "+round",
    "\u031c": "-round",
    "ʲ": _PALATALIZED,
    "ˠ\u0334": "+velarized +back -front",
    "ˤˁ\u0323": "+pharyngeal",
    "˞": "+rhotic",
    "ˡ": "+lateral",
    "\u0303\u0328": "+nasal",
    "\u0325\u030a": "-voice",
    "\u032c": "+voice",
    "\u0329\u030d": "+syllabic",
    "\u032f\u0311": "-syllabic",
    "\u032a\u033b": "+distributed",
    "\u033a": "-distributed +apical",
    "\u031a": "+unreleased",
    "\u0348": "+tense",
    "\u031f": "+advanced",
    "\u0320": "+retracted",
    "\u0318": "+advanced_root",
    "\u0319": "+retracted_root",
    "\u031d": "+raised",
    "\u031e": "+lowered",
    "\u0308\u033d": "+centralized",
}
TONE_ACCENTS = {
    "\u030b": "+high_tone +extreme_tone",
    "\u030f": "+low_tone +extreme_tone",
    "\u1dc4": "+rising +high_tone",
    "\u1dc5": "+rising +low_tone",
    "\u0301": "+high_tone",
    "\u0300": "+low_tone",
    "\u0304": "+mid_tone",
    "\u030c": "+rising",
    "\u0302": "+falling",
}
# Features that a segment lacks, rather than leaves open, unless something gives them.
_CONSONANT_LACKS = "-implosive -click -prenasal -palatalized -pharyngeal"


def _letters() -> dict[str, Values]:
    letters = {
        letter: values(f"{_CONSONANT} {_CONSONANT_LACKS} {place} {manner}")
        for row, manner in _ROWS.items()
        for letter, place in zip(row, _PLACES, strict=True)
    } | {
        letter: values(f"{_VOWEL} {height} {_BACKNESS[column // 2]} {'-+'[column % 2]}round")
        for row, height in _HEIGHTS.items()
        for column, letter in enumerate(row)
    }
    del letters["."]
    for group, extra in {
        "szʃʒʂʐ": "+strident",
        "hɦ": "+spread_glottis",
        "ʔ": "+constricted_glottis +consonantal",
        "ɹ": "-consonantal",
        "ə": "+reduced",
    }.items():
        for letter in group:
            letters[letter] |= values(extra)
    for letter, (source, extra) in _DERIVED.items():
        letters[letter] = letters[source] | values(extra)
    return letters


LETTERS = _letters()
_ONSETS = {"ʰ": "+spread_glottis +preceded", "ˀ": "+constricted_glottis +preceded"}
_MARKS = {mark: values(extra) for marks, extra in _DIACRITICS.items() for mark in marks}
_UNIT = re.compile(f"([{''.join(LETTERS)}])([{''.join(_MARKS)}]*)")
_SYMBOL = re.compile(f"([ⁿᵐᵑᶮʰˀ]?)((?:{_UNIT.pattern}){{1,3}})")
FEATURES = frozenset(name for each in (*LETTERS.values(), *_MARKS.values()) for name in each) | {
    "fronting",
    "closing",
}


@lru_cache(maxsize=4096)
def ipa_features(symbol: str) -> Values | None:
    """The features of a symbol without stress or tone, or None if it is not one segment."""
    match = _SYMBOL.fullmatch(key(symbol).replace("c\u0327", "ç"))
    if not match:
        return None
    units = [_marked(letter, marks) for letter, marks in _UNIT.findall(match[2])]
    whole: Values | None = units.pop()
    while units and whole:
        whole = _joined(units.pop(), whole)
    return whole | values(_ONSETS.get(match[1], "+prenasal")) if whole and match[1] else whole


def _marked(letter: str, marks: str) -> Values:
    features = dict(LETTERS[letter])
    for mark in marks:
        features |= _MARKS[mark]
    if "diphthong" in features and features["syllabic"] < 0:
        features["offglide"] = 1
    return features


def _joined(first: Values, second: Values) -> Values | None:
    """Two letters as one segment, where the IPA has such a thing."""

    def has(unit: Values, text: str) -> bool:
        return values(text).items() <= unit.items()

    def shared(*names: str) -> bool:
        return all(first[name] == second[name] for name in names)

    added = {name: 1 for name in ("long", "nasal", "rhotic") if second[name] > 0}
    if first == second:
        return first | values("+long")
    if has(first, "+diphthong") or has(second, "+diphthong"):
        return None
    if "diphthong" in first and "diphthong" in second:
        glide = {"fronting": second["front"], "closing": second["high"]}
        return first | added | glide | values("+diphthong +syllabic +tense -offglide")
    if has(first, "+syllabic") or has(second, "+syllabic"):
        return None
    if has(first, "+nasal") and has(second, "-sonorant +consonantal"):
        return second | values("+prenasal")
    if has(second, "-consonantal +sonorant +dorsal"):
        return first | _MARKS["ʷ" if second["round"] > 0 else "ʲ"]
    if has(first, "-sonorant -continuant") and has(second, "-sonorant +consonantal"):
        homorganic = shared("dorsal") or (has(first, "-dorsal") and shared("coronal"))
        if has(second, "+continuant") and shared("labial", "voice") and homorganic:
            return second | values("-continuant")
        if has(first, "+dorsal") and has(second, "+labial -continuant") and shared("voice"):
            return second | values(_PLACES[7])
    if has(first, "+nasal +dorsal") and has(second, "+nasal +labial"):
        return second | values(_PLACES[7])
    return None
