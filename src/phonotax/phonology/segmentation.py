"""Cutting one transcription into segments. No other module looks inside a transcription."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache

from phonotax.errors import Message, Option, quoted
from phonotax.phonology.boundaries import BOUNDARY, BOUNDARY_MARK, between_sounds
from phonotax.phonology.chart import looks_syllabic
from phonotax.phonology.ipa import ipa_features
from phonotax.phonology.symbols import (
    BOUNDARY_MARKS,
    LIGATURES,
    LOOK_ALIKES,
    PRIMARY,
    SECONDARY,
    TIES,
    TONES,
    code_points,
    composed,
    decomposed,
    key,
    prosody,
)

BREAK = "."
OTHER_NOTATIONS = Message("For X-SAMPA or DISC, give ", Option("notation"), ".")
_STRESS = PRIMARY + SECONDARY
# Morpheme and word boundaries, and linking marks: they are not sounds.
_BOUNDARIES = BOUNDARY_MARKS + "#‿|"
_APOSTROPHES = "'’‘"
_MODIFIERS = f"\u0300-\u035b\u035d-\u0360\u1dc0-\u1dffʰ-ʸʼˀˁːˑ˞ˠ-ˤ:꞉{_APOSTROPHES}"
# Superscripts that belong to the next letter: nasals, and ʰ or ˀ unless a consonant precedes.
_ONSET = "(?:[ⁿᵐᵑᶮ]|[ʰˀ](?=[^\\W\\d]))"
_MARKS = f"(?:(?!(?<=[aeiouyæøœɐɑɒɔəɛɨɪɯʉʊʌʏː])[ʰˀ][ptkcqʈʧʦ])[{_MODIFIERS}])*"
_UNIT = f"{_ONSET}?[^\\s{TIES}]{_MARKS}(?:[{TIES}][^\\s{TIES}]{_MARKS})*"
_MARK = f"[{TONES}]+|[{re.escape(_STRESS + BREAK + _BOUNDARIES)}]"
_OTHER_PIECE = f"{_MARK}|{_UNIT}|\\S"
_ENCLOSED = re.compile(r"\*?\s*(?:/([^/]*)/|\[([^\[\]]*)\])|\*([^\s*].*)", re.DOTALL)
_NOT_ONE_WORD = re.compile(r"[/\[\](),;]|\s~\s")
_STRAY = re.compile(f"(?!{_ONSET})[{_MODIFIERS}{TIES}]|.*[{TIES}]$")
_ALIKE = {group[0]: f"[{group}]" for group in LOOK_ALIKES}


class Unreadable(ValueError):
    """A transcription that cannot be cut into segments. The message says why."""

    def __init__(self, why: str, advice: str = "") -> None:
        super().__init__(why)
        self.advice = advice


class Segmenter:
    """Splits by longest match against known symbols, and elsewhere by the rules of the IPA."""

    def __init__(self, known: Iterable[str] = (), *, spaces_separate: bool = True) -> None:
        self.known = frozenset(known)
        self.spaces_separate = spaces_separate
        self.keeps_boundaries = False
        # What a word is cut into, the longest first: each known symbol, with its marks or without.
        plain = self.known | {prosody(symbol).bare for symbol in self.known}
        self.symbols = sorted(plain, key=lambda symbol: (-len(key(symbol)), symbol))
        self._keys = set(map(key, plain))
        self._characters = set("".join(self.known))

    def keeping_boundaries(self, listed: Collection[str]) -> "Segmenter":
        """One that also gives BOUNDARY between morphemes. A `listed` symbol stays whole."""
        known = {s for s in self.known if s in listed or not BOUNDARY_MARK.search(s)}
        keeping = Segmenter(known - {BOUNDARY}, spaces_separate=self.spaces_separate)
        keeping.keeps_boundaries = True
        return keeping

    @cached_property
    def _symbol(self) -> str:
        """A known symbol, unless a mark follows that does not begin another."""
        marked = [symbol for symbol in self.symbols if re.match(f"[{_MODIFIERS}]", symbol)]
        symbol, starter = ("|".join(map(_spellings, s)) or "(?!)" for s in (self.symbols, marked))
        return f"(?:{symbol})(?:(?![{_MODIFIERS}{TIES}])|(?={starter}))"

    def _cut(self, text: str) -> list[str]:
        """The longest symbol wins, unless a shorter one leaves less unknown: n dʒ before nd ʒ."""
        longest = re.findall(f"{self._symbol}|{_OTHER_PIECE}", text)
        if not self.known or not self._unknown(longest):
            return longest
        wary = f"{self._symbol}(?={self._symbol}|{_MARK}|\\s|$)|{self._symbol}|{_OTHER_PIECE}"
        return min(longest, re.findall(wary, text), key=self._unknown)

    def _unknown(self, pieces: list[str]) -> int:
        return sum(key(piece) not in self._keys and not _is_mark(piece) for piece in pieces)

    def split(self, text: str) -> list[str]:
        """The segments, each vowel with its stress and tone, and BREAK where a syllable begins."""
        text = self._unwrapped(decomposed(text).strip())
        pieces = text.split()
        if len(pieces) == 1 and composed(text) in self.known:
            return [composed(text)]
        if len(pieces) == 1 or not (self.spaces_separate or all(map(ipa_features, pieces))):
            pieces = self._cut(self._with_stress_marks(text))
        tokens = self._attached([part for piece in pieces for part in self._parts(piece)])
        if self.keeps_boundaries:
            tokens = between_sounds(tokens, "" if BREAK in self.known else BREAK)
        if not tokens:
            raise Unreadable("it has no segments")
        return tokens

    def _unwrapped(self, text: str) -> str:
        """Without the slashes, brackets or asterisk that dictionaries and papers add."""
        enclosed = _ENCLOSED.fullmatch(text)
        if enclosed and text[0] not in self._characters:
            text = next(group for group in enclosed.groups() if group is not None).strip()
        for mark in _NOT_ONE_WORD.findall(text):
            if mark.strip() not in self._characters:
                raise Unreadable(
                    f"{quoted(mark.strip())} marks a variant or an optional part. "
                    "Give each pronunciation a row of its own"
                )
        return text

    def _with_stress_marks(self, text: str) -> str:
        """An apostrophe marks stress, unless it follows a sound that can be an ejective."""
        if not any(mark in text for mark in _APOSTROPHES):
            return text
        if any("ʼ" in key(symbol) for symbol in self.known):
            return text

        def mark(found: re.Match[str]) -> str:
            before, after = text[: found.start()][-1:], text[found.end() :][:1]
            if not before or before in f" {BREAK}ː:" or looks_syllabic(before):
                return PRIMARY
            sound = ipa_features(before)
            ejective = sound is None or sound["voice"] < 0 or not after or looks_syllabic(after)
            return found[0] if ejective else PRIMARY

        return re.sub(f"[{_APOSTROPHES}]", mark, text)

    def _parts(self, piece: str) -> Sequence[str]:
        joined = self.keeps_boundaries and len(piece) > 1 and composed(piece) not in self.known
        if joined and len(apart := BOUNDARY_MARK.split(piece)) > 1:
            return [part for each in apart if each for part in self._parts(each)]
        return (symbol,) if (symbol := composed(piece)) in self.known else _loose_parts(symbol)

    def _attached(self, parts: Sequence[str]) -> list[str]:
        """Move each stress mark to the next vowel, and each tone to the last one."""
        if BREAK not in parts and not any(map(_is_mark, parts)):
            return list(parts)
        tokens: list[str] = []
        stress = ""
        for part, following in zip(parts, [*parts[1:], "a"], strict=True):
            if part in self.known or not _is_mark(part):
                if stress and looks_syllabic(part):
                    part, stress = stress + part, ""
                tokens.append(part)
            elif part in _STRESS:
                stress = part
                after_nucleus = any(map(looks_syllabic, _last_syllable(tokens)))
                # A mark that stands straight before its vowel says nothing of the onset.
                divides = BREAK in parts or not looks_syllabic(following)
                tokens += [BREAK] if divides and after_nucleus and BREAK not in self.known else []
            elif part == BREAK:
                tokens.append(BREAK)
            elif part in BOUNDARY_MARKS:
                tokens += [BOUNDARY] * self.keeps_boundaries
            elif part[0] in TONES:
                nuclei = [i for i, token in enumerate(tokens) if looks_syllabic(token)]
                if not nuclei:
                    raise Unreadable(f"the tone {quoted(part)} follows no vowel", OTHER_NOTATIONS)
                tokens[nuclei[-1]] += part
        if all(token == BREAK for token in tokens):
            return []
        if stress:
            raise Unreadable("no vowel follows its stress mark")
        return tokens


def _last_syllable(tokens: list[str]) -> list[str]:
    return tokens[len(tokens) - tokens[::-1].index(BREAK) :] if BREAK in tokens else tokens


@lru_cache(maxsize=8192)
def _is_mark(part: str) -> bool:
    return (len(part) == 1 and part in _STRESS + BREAK + _BOUNDARIES) or not part.strip(TONES)


@lru_cache(maxsize=8192)
def _loose_parts(symbol: str) -> tuple[str, ...]:
    """A token apart from the stress mark and syllable dot that are written against it."""
    if len(symbol) > 1 and symbol[0] in _APOSTROPHES:
        return (PRIMARY, *_loose_parts(symbol[1:]))
    if len(symbol) > 1 and symbol[0] in _STRESS + BREAK:
        return (symbol[0], *_loose_parts(symbol[1:]))
    if len(symbol) > 1 and symbol[-1] == BREAK:
        return (*_loose_parts(symbol[:-1]), BREAK)
    if _STRAY.match(symbol) and symbol not in f"{_APOSTROPHES}:ʼ":
        mark = symbol[-1] if symbol[-1] in TIES else symbol[0]
        raise Unreadable(f"the mark {code_points(mark)} has no letter to go with")
    return (symbol,)


def is_tied(text: str) -> bool:
    return any(mark in text for mark in (*TIES, *LIGATURES))


def _spellings(symbol: str) -> str:
    """A regular expression for every way of typing a symbol. A tied symbol needs its tie."""
    text, tied = decomposed(symbol), is_tied(symbol)
    letters = [_ALIKE.get(letter, re.escape(letter)) for letter in key(symbol)]
    ways = [f"(?=.[{_MODIFIERS}]*[{TIES}])" * tied + f"[{TIES}]?".join(letters), re.escape(text)]
    ways += [
        ligature + "".join(letters[2:])
        for ligature, pair in LIGATURES.items()
        if key(symbol).startswith(pair)
    ]
    return "|".join(dict.fromkeys(ways))
