"""Built-in features for the letters and diacritics of the IPA.

The system follows Hayes (2009, Introductory Phonology); docs/lexicons.md lists the departures.
The tables are model-written.
"""

import re
import unicodedata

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
    "-consonantal +glottal",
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
_RETROFLEX = "-anterior -distributed"
_ALVEOLO_PALATAL = f"{_PALATALIZED} +anterior +distributed +dorsal"
# Letters that differ from another by a few features.
_DERIVED = {
    "w": ("ɰ", "+labial -labiodental +round"),
    "j": ("ɰ", "+front -back"),
    "ɥ": ("j", "+labial -labiodental +round"),
    "ʍ": ("w", f"{_FRICATIVE} -voice +spread_glottis"),
    "ɕ": ("ʃ", _ALVEOLO_PALATAL),
    "ʑ": ("ʒ", _ALVEOLO_PALATAL),
    **{curled: (plain, _ALVEOLO_PALATAL) for curled, plain in ("ȶt", "ȡd", "ȵn", "ȴl")},
    **{hooked: (plain, "-voice") for hooked, plain in ("ƥɓ", "ƭɗ", "ƈʄ", "ƙɠ", "ʠʛ")},
    "‼": ("ǃ", _RETROFLEX),
    "ꞎ": ("ɬ", _RETROFLEX),
    "ᴅ": ("ɾ", "-rhotic"),
    "ɧ": ("x", "+coronal -anterior +distributed +strident"),
    "ɫ": ("l", "+back -front"),
    "ʜ": ("ħ", "+trill"),
    "ʢ": ("ʕ", "+trill"),
    "ɜ": ("ə", "-reduced"),
    "ɚ": ("ə", "+rhotic"),
    "ɝ": ("ɜ", "+rhotic"),
    # The vowels of Chinese dialectology.
    "ɿ": ("ɨ", "+apical"),
    "ʅ": ("ɿ", "+rhotic"),
    "ʮ": ("ɿ", "+round"),
    "ʯ": ("ʅ", "+round"),
    "ᴇ": ("e", "+lowered"),
    "ᴀ": ("a", "+centralized"),
}
# Each mark's values, then its name if it has one. See `composition.details` for the names.
_DIACRITICS = {
    "ː": "+long lengthened",
    "ˑ": "+half_long",
    "\u0306": "+short",
    "ʰ": "+spread_glottis aspirated",
    "ʱ": "+spread_glottis murmured",
    "\u0324": "+spread_glottis breathy",
    "ʼ": "+constricted_glottis ejective",
    "ˀ": "+constricted_glottis glottalized",
    "\u0330": "+constricted_glottis creaky",
    "ʷ": "+round labialized",
    "\u032b": "+round inner_rounded",
    "\u0339": "+round more_rounded",
    "\u031c": "-round less_rounded",
    "\u034d": "-round spread_lips",
    "ʲ": f"{_PALATALIZED} palatal_release",
    "\u0321": f"{_PALATALIZED} palatal_hook",
    "ᶣ": f"{_PALATALIZED} +round labio_palatalized",
    "ˠ": "+velarized +back -front velar_release",
    "\u0334": "+velarized +back -front dark",
    "ˤ": "+pharyngeal pharyngealized",
    "\u0323": "+pharyngeal dotted",
    "˞": "+rhotic rhoticized",
    "ˡ": "+lateral lateral_release",
    "\u0303": "+nasal nasalized",
    "\u0328": "+nasal nasal_hook",
    "\u034a": "-nasal denasalized",
    "\u034b": "+nasal nasal_escape",
    "\u0325": "-voice devoiced",
    "\u032c": "+voice voicing",
    "\u0329": "+syllabic nuclear",
    "\u032f": "-syllabic gliding",
    "\u032a": "+distributed dental",
    "\u033b": "+distributed laminal",
    "\u033a": "-distributed +apical",
    "\u0347": "-distributed alveolar",
    "\u0322": f"{_RETROFLEX} retroflex",
    "\u033c": "+labial linguolabial",
    "\u0346": "dentolabial",
    "\u031a": "+unreleased",
    "˭": "-spread_glottis unaspirated",
    "\u0348": "+tense fortis",
    "\u0349": "lenis",
    "\u0353": "frictionalized",
    "\u031f": "+advanced",
    "\u0320": "+retracted",
    "\u0318": "+advanced_root",
    "\u0319": "+retracted_root",
    "\u031d": "+raised",
    "\u031e": "+lowered",
    "\u0308": "+centralized",
    "\u033d": "+centralized mid_centralized",
    "⁽": "optional",
    "⁾": "optional",
    "\u1abd": "partial",
}
TONE_ACCENTS = {
    "\u030b": "+high_tone +extreme_tone",
    "\u030f": "+low_tone +extreme_tone",
    "\u1dc4": "+rising +high_tone",
    "\u1dc5": "+rising +low_tone",
    "\u1dc6": "+falling +low_tone",
    "\u1dc7": "+falling +high_tone",
    "\u1dc8": "+rising +falling",
    "\u1dc9": "+rising +falling +low_tone",
    "\u0301": "+high_tone",
    "\u0300": "+low_tone",
    "\u0304": "+mid_tone",
    "\u030c": "+rising",
    "\u0302": "+falling",
}
# Features that a segment lacks, rather than leaves open, unless something gives them.
_CONSONANT_LACKS = "-implosive -click -prenasal -palatalized -pharyngeal -glottal"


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
MARKS = {mark: values(re.sub(r"(^| )\w+$", "", text)) for mark, text in _DIACRITICS.items()}
MARK_NAMES = {mark: text.split()[-1].lstrip("+") for mark, text in _DIACRITICS.items()}
# The other raised letters, each with the letter that it is a small form of.
SUPERSCRIPTS = {
    small: letter
    for small in map(chr, (*range(0x2B0, 0x2E5), *range(0x1D2C, 0x1DC0), 0x2071, 0x207F))
    if small not in MARKS
    and unicodedata.decomposition(small).startswith("<super>")
    and (letter := key(unicodedata.normalize("NFKC", small).lower())) in LETTERS
}


def marked(letter: str, marks: str) -> Values:
    """A letter with its diacritics. A few of them mean more on some letters than on others."""
    features = dict(LETTERS[letter])
    for mark in marks:
        anterior = features.get("anterior") == 1
        if mark == "\u0308" and letter in "aou":  # An umlaut.
            features |= values("+front -back")
        elif mark == "\u0323" and anterior:  # As Indologists write.
            features |= values(_RETROFLEX)
        elif mark == "\u0320" and anterior:
            features |= values(f"{_PLACES[4]} +retracted")
        else:
            features |= MARKS.get(mark, {})
    if "diphthong" in features and features["syllabic"] < 0:
        features["offglide"] = 1
    return features
