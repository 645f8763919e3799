"""Ways of typing that only a whole column gives away, each rewritten in plain IPA."""

import re
from collections.abc import Collection
from functools import lru_cache
from string import ascii_uppercase

import polars as pl

from phonotax.arrays import Ints
from phonotax.errors import counted, quoted, remark
from phonotax.phonology.chart import looks_syllabic
from phonotax.phonology.composition import ipa_features
from phonotax.phonology.english import is_arpabet
from phonotax.phonology.symbols import PRIMARY, key, prosody, without

_SEPARATORS = "._|,;/-+·"
_SAMPLE = 2_000
_CLICKS = {"||": "ǁ", "|": "ǀ", "!": "ǃ", "≠": "ǂ"}
_LANGUAGE = r"\([a-z]{2,3}(?:-[a-z0-9-]+)?\)"
_NAME = r"^[/\[]?[A-Z]\p{Ll}([^A-Z]|[ -][A-Z])*$"
_JOINER = "\u200d"


def standardised(texts: pl.Series, known: Collection[str] = ()) -> pl.Series:
    """The words as the segmenter takes them. The characters of `known` symbols are left alone."""
    whole, own = texts.str.join("").item() if len(texts) else "", "".join(known)

    def uses(marks: str) -> bool:
        return any(mark in whole for mark in marks) and not any(mark in own for mark in marks)

    if uses("[") and uses("'\""):  # As Python prints a list of segments.
        listed = texts.str.contains(r"""^\[['"].*['"]\]$""")
        texts = texts.str.replace_all(r"""^\[['"]|['"], ?['"]|['"]\]$""", " ").zip_with(
            listed, texts
        )
    if uses("("):
        texts = _without_languages(texts)
    if uses(_JOINER):
        texts = _tied(texts)
    if mark := separator(texts, known, "".join(filter(uses, _SEPARATORS))):
        remark(f"{quoted(mark)} stands between the segments, and was read as a space.")
        texts = texts.str.replace_all(mark, " ", literal=True)
    if uses("|") or uses("!"):
        texts = _with_clicks(texts, known)
    if uses("'’") and "ʼ" not in own:
        texts = _with_stress(texts)
    return _without_capitals(texts) if uses(ascii_uppercase) else texts


@lru_cache(maxsize=8192)
def is_segment(piece: str) -> bool:
    """Whether text is one sound in IPA or ARPAbet, with any stress and tone."""
    bare = without(piece.lstrip("'"), stress=True, tone=True)
    return ipa_features(bare) is not None or is_arpabet(piece.upper())


def separator(texts: pl.Series, known: Collection[str] = (), marks: str = _SEPARATORS) -> str:
    """The mark that parts segments, as in `tʃ.aɪ.m`, if one does.

    Between syllables or morphemes, it would leave pieces of several sounds, and few consonants.
    """
    for mark in marks:
        marked = texts.filter(texts.str.contains(rf"[^\s/]\s*{re.escape(mark)}\s*[^\s/]"))
        if not 0 < len(texts) <= 2 * len(marked):
            continue
        sample = marked.sort().gather_every(len(marked) // _SAMPLE + 1).str.strip_chars("/[] ")
        pieces = sample.str.split(mark).explode().str.strip_chars().to_list()
        single = [p for p in pieces if len(prosody(p).bare) == 1 or p in known or is_segment(p)]
        consonants = sum(not looks_syllabic(piece) for piece in single)
        if 10 * len(single) >= 8 * len(pieces) and 4 * consonants >= len(pieces):
            return mark
    return ""


def count_pieces(texts: pl.Series) -> Ints:
    """How many parts each text has between its spaces. Counting plain spaces is the quicker."""
    if texts.str.contains(r"[\s&&[^ ]]|  |^ | $|^$").any():
        return texts.str.count_matches(r"\S+").to_numpy()
    return (texts.str.count_matches(" ", literal=True) + 1).to_numpy()


def tones_lead(texts: pl.Series) -> bool:
    """Whether tones stand before their syllables, as the accents ¹ and ² of Swedish do."""
    first = texts.str.contains(r"^[/\[]?\s*[¹²˥-˩]").sum()
    return bool(first and first > texts.str.contains(r"[¹²³⁴⁵˥-˩]\s*[/\]]?$").sum())


def _without_languages(texts: pl.Series) -> pl.Series:
    """eSpeak wraps a loan word in language codes: `(en)wiːkˈɛnd(fr)`."""
    plain = texts.str.replace_all(rf"(^|[\s/\[]){_LANGUAGE}([^()]+){_LANGUAGE}", "${1}${2}")
    if len(flagged := texts.filter(plain != texts)):
        remark(
            f"language codes were left off {counted(len(flagged), 'word')}, "
            f"as in {quoted(flagged[0])}."
        )
    return plain


def _without_capitals(texts: pl.Series) -> pl.Series:
    """Capitals that are several, and only begin a minority of the words, are those of names."""
    capital = texts.str.contains("[A-Z]")
    if 2 * capital.sum() >= len(texts):
        return texts
    some = texts.filter(capital)
    names = some.filter(some.str.contains(_NAME))
    if 10 * len(names) < 9 * len(some) or names.str.extract("([A-Z])").n_unique() < 3:
        return texts
    remark(
        f"capitals were read as small letters in {counted(len(names), 'word')}, "
        f"as in {quoted(names[0])}."
    )
    return texts.str.to_lowercase().zip_with(texts.str.contains(_NAME), texts)


def _tied(texts: pl.Series) -> pl.Series:
    """eSpeak ties the letters of a diphthong or an affricate with an invisible joiner."""
    pairs = texts.str.extract_all(f".{_JOINER}.").explode().drop_nulls()
    sounds = [(ipa_features(pair), count) for pair, count in pairs.value_counts().rows()]
    tied = sum(count for sound, count in sounds if sound and "complex" not in sound)
    if tied < max(0.8 * len(pairs), 0.05 * len(texts)):
        return texts
    return texts.str.replace_all(_JOINER, "\u0361", literal=True)


def _with_clicks(texts: pl.Series, known: Collection[str]) -> pl.Series:
    """No boundary begins a word, so there a keyboard's bar is a click, and then so are all."""
    texts = texts.str.replace(r"^\|([^|]+)\|$", "${1}")
    initial = texts.filter(texts.str.contains(r"^[/\[]?ˈ?[|!]"))
    if len(initial) or any(click in key(s) for s in known for click in _CLICKS.values()):
        typed = {mark: click for mark, click in _CLICKS.items() if mark not in "".join(known)}
        remark("|, || and ! were read as the clicks ǀ, ǁ and ǃ.")
        return texts.str.replace_many(typed, leftmost=True)
    if len(parted := texts.filter(texts.str.contains(r"\s\|+\s"))):
        remark(
            f"| was left off {counted(len(parted), 'word')} as a boundary, as in "
            f"{quoted(parted[0])}. For a click, write ǀ or ǁ."
        )
    return texts.str.replace_all(r"\s\|+\s", " ")


def _with_stress(texts: pl.Series) -> pl.Series:
    """An apostrophe that most words have once, and often first, is stress even after p, t or k."""
    counts = texts.str.count_matches("['’]")
    initial = texts.str.contains(r"^[/\[]?[¹²]?['’]").sum()
    once, more = (counts == 1).sum(), (counts > 1).sum()
    if 2 * once > len(texts) and 20 * initial > len(texts) > 20 * more and len(texts) >= 20:
        return texts.str.replace_all("['’]", PRIMARY)
    return texts
