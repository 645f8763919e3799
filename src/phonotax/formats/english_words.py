"""English words as people type them for a model in ARPAbet: spellings, and dictionaries' IPA."""

import re
from dataclasses import dataclass, field
from functools import cache

import polars as pl

from phonotax.errors import Option, quoted, remark
from phonotax.formats.sources import bundled
from phonotax.phonology.english import is_arpabet

_LETTERS = r"^([A-Za-z][a-z'-]*|[A-Z]+)$"
# What English spelling uses, and English IPA does not.
_SPELLED = re.compile(r"[cqyA-Z]|[stpw]h|([a-z])\1|[aeiou][b-df-hj-np-tv-z]e[sd]?$")
_ONE_VOWEL = re.compile(r"[^aeiou]*[aeiou][^aeiou]*")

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


@dataclass
class Typed:
    """Texts that are ready to be transcribed, with what was assumed and what cannot be read."""

    texts: pl.Series
    notes: dict[int, str] = field(default_factory=dict)
    faults: dict[int, str] = field(default_factory=dict)

    def add_note(self, row: int, message: str) -> None:
        earlier = self.notes.get(row)
        if earlier is None or message not in earlier:
            self.notes[row] = f"{earlier}; {message}" if earlier else message

    def note(self, rows: pl.Series, message: str) -> None:
        for row in rows.arg_true() if message else ():
            self.add_note(row, message)


def english_words(texts: pl.Series, read_as: str, *, column: bool) -> Typed:
    """A `column` of a table is written in one way throughout; words typed singly need not be."""
    lone_vowel = texts.str.contains("^[aeiou][a-z][012]$")  # ARPAbet in small letters
    typed = Typed(texts.str.to_uppercase().zip_with(lone_vowel, texts))
    if read_as != "sounds":
        _look_up(typed, sure=read_as == "spelling", column=column)
    _follow_conventions(typed)
    return typed


def _look_up(typed: Typed, *, sure: bool, column: bool) -> None:
    """Plain letters are a spelling if the dictionary has it, and otherwise IPA if they can be."""
    lettered = typed.texts.str.contains("" if sure else _LETTERS)
    rows = zip(lettered.arg_true(), typed.texts.filter(lettered), strict=True)
    words = {row: text for row, text in rows if sure or not is_arpabet(text)}
    if not words:
        return
    has_ipa = not sure and typed.texts.str.contains("[^[:ascii:]]").any()
    unknown = [text for text in words.values() if text.casefold() not in _dictionary()]
    all_spelled = sure or (not has_ipa and any(map(_SPELLED.search, unknown)))
    forms = {}
    for row, text in words.items():
        form, spelled = _dictionary().get(text.casefold()), all_spelled or _SPELLED.search(text)
        if form and column and has_ipa and not spelled and _ONE_VOWEL.fullmatch(text):
            typed.notes[row] = "read as IPA, as the column is, though it is a spelling too"
        elif form:
            forms[row], typed.notes[row] = form, "read as English spelling"
        elif spelled:
            typed.faults[row] = (
                f"{quoted(text)} is not in the dictionary. Give its sounds in IPA or ARPAbet"
            )
        elif not (column and has_ipa):
            typed.notes[row] = "not in the dictionary, so read as IPA"
    if typed.faults:
        remark(
            "If letters that are not in the dictionary are IPA, use ",
            Option("read_as", "sounds"),
            ".",
        )
    if forms:
        typed.texts.scatter(list(forms), list(forms.values()))


def _follow_conventions(typed: Typed) -> None:
    """Rewrite dictionaries' IPA as the American English that ARPAbet has."""
    texts = typed.texts
    # Spaced ASCII is ARPAbet, perhaps in small letters.
    ipa = texts.str.contains(r"[^[:ascii:]]|^[^A-Z ]*$")
    if not ipa.any():
        return
    for found, becomes, message in _CONVENTIONS:
        typed.note(ipa & texts.str.contains(found), message)
        texts = texts.str.replace_all(found, becomes).zip_with(ipa, texts)
    bare_e = ipa & texts.str.contains(_BARE_E)
    like_dictionary = typed.texts.str.contains("eɪ|ɒ|əʊ|ː|^/").any()
    if like_dictionary and not typed.texts.str.contains("ɛ").any():
        typed.note(bare_e, "e was read as in bed; for the vowel of bait, write eɪ")
        texts = texts.str.replace_all(_BARE_E, "ɛ${1}").zip_with(ipa, texts)
    else:
        typed.note(bare_e, "e was read as in bait; for the vowel of bed, write ɛ")
    typed.texts = texts


@cache
def _dictionary() -> dict[str, str]:
    lines = bundled("lexicons")["english"].read_text(encoding="utf-8").splitlines()[1:]
    return {spelling: form for spelling, _, form in (line.partition("\t") for line in lines)}
