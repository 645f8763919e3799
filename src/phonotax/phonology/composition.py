"""The features of an IPA symbol, composed from those of its letters and diacritics."""

import re
from functools import lru_cache

from phonotax.phonology.ipa import LETTERS, MARK_NAMES, MARKS, SUPERSCRIPTS, Values, marked, values
from phonotax.phonology.symbols import TIES, key

_ALL_MARKS = "".join([*MARKS, *SUPERSCRIPTS])
_LETTER = re.compile(f"([{''.join(LETTERS)}])([{_ALL_MARKS}]*)")
_SYMBOL = re.compile(f"((?:(?=\\w)[{_ALL_MARKS}]){{0,2}})((?:{_LETTER.pattern}){{1,5}})")
# Spellings that no reader would take for the IPA letters that they are made of.
_DIGRAPH = re.compile("[a-zɡ]+h|cs|cz|ck|sz|sc|zs|rz|ɡn|spn")
_GLIDES = {"j": "i", "w": "u", "ɥ": "y", "ɰ": "ɯ"}
_POSITIONS = ("first", "second", "third", "fourth", "fifth")
_TELLING = ("round", "low", "high", "back", "front", "tense", "labial", "coronal", "dorsal")
# What a segment has if any of its parts has it.
_OF_ANY_VOWEL = ("long", "nasal", "rhotic", "lateral", "spread_glottis", "constricted_glottis")
_OF_ANY_CONSONANT = ("long", "round", "syllabic", "spread_glottis", "constricted_glottis")
_OF_RELEASE = ("lateral", "rhotic", "strident", "palatalized", "delayed_release")
FEATURES = frozenset(name for each in (*LETTERS.values(), *MARKS.values()) for name in each) | {
    "fronting",
    "closing",
}


@lru_cache(maxsize=8192)
def ipa_features(symbol: str) -> Values | None:
    """The features of a symbol without stress or tone, or None if it is not one segment."""
    before, letters = _parts(symbol)
    if not letters:
        return None
    vocalic = any(_is_vowel(LETTERS[letter]) for letter, _ in letters)
    whole = _vowel(letters) if vocalic else _consonant([_released(*each) for each in letters])
    for mark in before if whole else ():
        nasal = mark in SUPERSCRIPTS and LETTERS[SUPERSCRIPTS[mark]]["nasal"] > 0
        own = values("+prenasal") if nasal else MARKS.get(mark, {}) | values("+preceded")
        whole = (whole or {}) | own
    return whole


@lru_cache(maxsize=8192)
def details(symbol: str) -> tuple[str, ...]:
    """Privative features for all that a symbol spells out, the most telling first.

    `æy` has `second_round`, and `t̪` has `dental`. A chart takes one up only where two segments
    would otherwise have the same features, so that they do not multiply the natural classes.
    """
    before, letters = _parts(symbol)
    names = _mark_details(before, "onset_", "onset_")
    for position, (letter, marks) in zip(_POSITIONS, letters, strict=False):
        prefix = f"{position}_" if len(letters) > 1 else ""
        names += _mark_details(marks, prefix, f"{prefix}release_")
        names += _letter_details(letter, prefix or "letter_") if prefix or marks else []
    return tuple(name for name in names if name not in FEATURES)


def _mark_details(marks: str, prefix: str, raised_prefix: str) -> list[str]:
    names = []
    for place, mark in enumerate(marks):
        if mark in SUPERSCRIPTS:
            names += _letter_details(SUPERSCRIPTS[mark], raised_prefix)
        else:
            names.append(prefix + "extra_" * marks[:place].count(mark) + MARK_NAMES[mark])
    return names


def _letter_details(letter: str, prefix: str) -> list[str]:
    own = LETTERS[letter]
    return [prefix + name for name in dict.fromkeys([*_TELLING, *own]) if own.get(name) == 1]


def _parts(symbol: str) -> tuple[str, list[tuple[str, str]]]:
    """The marks before the first letter, then each letter with its marks."""
    text = re.sub("c([\u0321\u0322\u0334]*)\u0327", r"ç\1", key(symbol))
    match = _SYMBOL.fullmatch(text)
    if not match or (_DIGRAPH.fullmatch(text) and set(TIES).isdisjoint(symbol)):
        return "", []
    return match[1], _LETTER.findall(match[2])


def _is_vowel(part: Values) -> bool:
    return "diphthong" in part


def _has(part: Values, text: str) -> bool:
    return values(text).items() <= part.items()


def _of_any(names: tuple[str, ...], *parts: Values) -> Values:
    return {name: 1 for name in names if any(part.get(name) == 1 for part in parts)}


def _released(letter: str, marks: str) -> Values:
    """A letter with its marks. A raised letter adds what it can: tˢ is an affricate."""
    part = marked(letter, marks)
    for small in (LETTERS[SUPERSCRIPTS[mark]] for mark in marks if mark in SUPERSCRIPTS):
        if _is_vowel(part):
            part |= _of_any(("nasal", "rhotic"), small)
        elif _has(small, "+delayed_release") and _has(part, "-sonorant"):
            part = _joined(part, small) or part
    return part


def _vowel(letters: list[tuple[str, str]]) -> Values | None:
    """A vowel, perhaps with others, with glides, or with the liquid of ɛɹ and əl."""
    if len(letters) == 1:
        return _released(*letters[0])
    parts = [
        _released(_GLIDES[letter], f"{marks}\u032f")
        if letter in _GLIDES
        else _released(letter, marks)
        for letter, marks in letters
    ]
    spelled = "".join(letter for letter, _ in letters)
    vowels = parts[:-1] if re.search("[ɹɻ]$|ə[lɫ]$", spelled) else parts
    if len(vowels) > 4 or not all(map(_is_vowel, vowels)):
        return None
    if parts == parts[:1] * 2:
        return parts[0] | values("+long")
    peaks = [n for n, part in enumerate(vowels) if part["syllabic"] > 0] or [0]
    peak = min(peaks, key=lambda n: parts[n]["high"] - parts[n]["low"] if len(peaks) > 2 else n)
    whole = parts[peak] | _of_any(_OF_ANY_VOWEL, *parts) | values("+syllabic -offglide")
    for offglide in vowels[peak + 1 : peak + 2]:
        whole |= {"fronting": offglide["front"], "closing": offglide["high"], "tense": 1}
    return whole | values("+diphthong") if len(vowels) > 1 else whole


def _consonant(parts: list[Values]) -> Values | None:
    """Letters join from the right where the IPA has a kind of segment for the pair.

    Two that are left, as in tr and ǃx, are a complex segment, with the first one's place.
    """
    for place in reversed(range(len(parts) - 1)):
        pair = parts[place : place + 2]
        if whole := _joined(*pair):
            parts[place : place + 2] = [whole | _of_any(_OF_ANY_CONSONANT, *pair)]
    if len(parts) != 2:
        return parts[0] if len(parts) == 1 else None
    glottal = _has(parts[0], "-labial -coronal -dorsal")
    return parts[glottal] | _of_any(_OF_ANY_CONSONANT + _OF_RELEASE, *parts) | values("+complex")


def _joined(first: Values, second: Values) -> Values | None:
    """A geminate, a click with its accompaniment, a prenasalised consonant, a consonant with a
    glide, an affricate or a labial-velar."""

    labial_velar = second | values("+dorsal +high -front +back")
    if first == second:
        return first | values("+long")
    if _has(second, "+click") and _has(first, "+dorsal -continuant"):
        return second | {name: first[name] for name in ("voice", "nasal", "sonorant")}
    if _has(first, "+nasal") and _has(second, "-sonorant +consonantal"):
        return second | values("+prenasal")
    if _has(second, "-consonantal +sonorant +dorsal"):
        return first | MARKS["ʷ" if second["round"] > 0 else "ʲ" if second["front"] > 0 else "ˠ"]
    if _has(first, "-sonorant -continuant -click") and _has(second, "-sonorant +consonantal"):
        places = ("labial", "coronal", "dorsal")
        homorganic = _of_any(places, first).keys() & _of_any(places, second).keys()
        if _has(second, "+continuant") and homorganic:
            return second | values("-continuant") | {"voice": first["voice"]}
        if _has(first, "+dorsal") and _has(second, "+labial -continuant"):
            return labial_velar
    if _has(first, "+nasal +dorsal") and _has(second, "+nasal +labial"):
        return labial_velar
    return None
