"""Cutting one transcription into segments. No other module looks inside a transcription."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache

from phonotax.errors import Message, Option, quoted
from phonotax.phonology.boundaries import BOUNDARY, BOUNDARY_MARK, between_sounds
from phonotax.phonology.chart import looks_syllabic
from phonotax.phonology.composition import ipa_features
from phonotax.phonology.ipa import SUPERSCRIPTS
from phonotax.phonology.symbols import (
    BOUNDARY_MARKS,
    LIGATURES,
    LOOK_ALIKES,
    PRIMARY,
    SECONDARY,
    TIES,
    TONES,
    VOWELS,
    code_points,
    composed,
    decomposed,
    key,
    prosody,
)

BREAK = "."
OTHER_NOTATIONS = Message("For X-SAMPA, DISC or Lexique's codes, give ", Option("notation"), ".")
_STRESS = PRIMARY + SECONDARY
# Morpheme and word boundaries, and linking marks: they are not sounds.
_BOUNDARIES = BOUNDARY_MARKS + "#‿‖"
_APOSTROPHES = "'’‘"
_COMBINING = "\u0300-\u035b\u035d-\u0360\u1ab0-\u1aff\u1dc0-\u1dff"
# Superscripts that belong to the next letter if it is a consonant.
_LEADING = "ⁿᵐᵑᶮᶯᶬᶰᶢ"
_MODIFIERS = f"{_COMBINING}ʰ-ʸʼˀˁːˑ˒-˗˞ˠ-ˤ˭ᶣ⁽⁾:꞉{_APOSTROPHES}" + "".join(
    small for small in SUPERSCRIPTS if small not in _LEADING
)
_LETTER = f"[^\\W\\d{_MODIFIERS}{_STRESS}{TONES}]"
_MODIFIER = f"(?:[{_MODIFIERS}]|[{_LEADING}](?!(?![{VOWELS}]){_LETTER}))"
# ʰ and ˀ belong to the next letter too, unless a consonant precedes.
_ONSET = f"(?:[{_LEADING}]|[ʰʱˀʼ](?={_LETTER}))"
_MARKS = f"(?:(?!(?<=[{VOWELS}ː])[ʰˀ][ptkcqʈʧʦ]){_MODIFIER})*"
# Marks of phonation and length may be written on a tone, or within it: ˧˩̤, ˦ˀ˥.
_TONE = f"[{TONES}](?:[{TONES}{_COMBINING}ː]|[ˀˤ](?!{_LETTER}))*"
_UNIT = f"{_ONSET}?[^\\s{TIES}]{_MARKS}(?:[{TIES}][^\\s{TIES}]{_MARKS})*"
_MARK = f"{_TONE}|[{re.escape(_STRESS + BREAK + _BOUNDARIES)}]"
_OTHER_PIECE = f"{_MARK}|{_UNIT}|\\S"
_ENCLOSED = re.compile(r"\*?\s*(?:/([^/]*)/|\[([^\[\]]*)\])|\*\s*([^\s*].*)", re.DOTALL)
_NOT_ONE_WORD = re.compile(r"[/\[\](),;|]|\s~\s")
_LOOSE = re.compile(f"(?![{_APOSTROPHES}ʼ]$)[{_MODIFIERS}{_LEADING}]+(?:[{TIES}].+)?")
_TONED = re.compile(f"([^{TONES}]+)({_TONE})")
_STRAY = re.compile(f"(?!{_ONSET})[{_MODIFIERS}{TIES}]|.*[{TIES}]$|[{_LEADING}]+$")
_ALIKE = {group[0]: f"[{group}]" for group in LOOK_ALIKES}


class Unreadable(ValueError):
    """A transcription that cannot be cut into segments. The message says why."""

    def __init__(self, why: str, advice: str = "") -> None:
        super().__init__(why)
        self.advice = advice


class Segmenter:
    """Splits by longest match against known symbols, and elsewhere by the rules of the IPA."""

    def __init__(
        self, known: Iterable[str] = (), *, spaces_separate: bool = True, tones_lead: bool = False
    ) -> None:
        self.known = frozenset(known)
        self.spaces_separate, self.tones_lead = spaces_separate, tones_lead
        self.keeps_boundaries = False
        self._parts = lru_cache(maxsize=8192)(self._parts_of)
        # What a word is cut into, the longest first: each known symbol, with its marks or without.
        plain = self.known | {prosody(symbol).bare for symbol in self.known}
        self.symbols = sorted(plain, key=lambda symbol: (-len(key(symbol)), symbol))
        self._keys = set(map(key, plain))
        self._characters = set("".join(self.known))

    def keeping_boundaries(self, listed: Collection[str]) -> "Segmenter":
        """One that also gives BOUNDARY between morphemes. A `listed` symbol stays whole."""
        known = {s for s in self.known if s in listed or not BOUNDARY_MARK.search(s)}
        keeping = Segmenter(
            known - {BOUNDARY}, spaces_separate=self.spaces_separate, tones_lead=self.tones_lead
        )
        keeping.keeps_boundaries = True
        return keeping

    @cached_property
    def _symbol(self) -> str:
        """A known symbol, unless a mark follows that does not begin another."""
        marked = [symbol for symbol in self.symbols if re.match(f"[{_MODIFIERS}]", symbol)]
        symbol, starter = ("|".join(map(_spellings, s)) or "(?!)" for s in (self.symbols, marked))
        return f"(?:{symbol})(?:(?!{_MODIFIER}|[{TIES}])|(?={starter}))"

    @cached_property
    def _piece(self) -> re.Pattern[str]:
        return re.compile(f"{self._symbol}|{_OTHER_PIECE}" if self.known else _OTHER_PIECE)

    def _cut(self, text: str) -> list[str]:
        """The longest symbol wins, unless a shorter one leaves less unknown: n dʒ before nd ʒ."""
        longest: list[str] = self._piece.findall(text)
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
        if len(pieces) == 1 or not (self.spaces_separate or _are_segments(pieces)):
            pieces = self._cut(self._with_stress_marks(text))
        elif any(map(_is_loose, pieces)):
            pieces = self._closed_up(pieces)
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
                    '"|" could be a click, a boundary or the start of a variant. Write ǀ, + or ~'
                    if mark == "|"
                    else f"{quoted(mark.strip())} marks a variant or an optional part. "
                    "Write each pronunciation in full, in a row of its own"
                )
        return text

    def _closed_up(self, pieces: list[str]) -> list[str]:
        """A diacritic between spaces goes with its letter: `ɑ ˞ t` and `a ᵐ b a`."""
        closed: list[str] = []
        carried = ""
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
            if not _is_loose(piece) or composed(piece) in self.known:
                closed.append(carried + piece)
                carried = ""
            elif piece[0] in (_LEADING if closed else f"{_LEADING}ʰʱˀˤ") and ipa_features(
                following
            ):
                carried = piece
            else:
                closed[-1:] = ["".join(closed[-1:]) + piece]
        return closed

    def _with_stress_marks(self, text: str) -> str:
        """An apostrophe marks stress, unless it follows a sound that can be an ejective."""
        if not any(mark in text for mark in _APOSTROPHES):
            return text
        if any("ʼ" in key(symbol) for symbol in self.known):
            return text
        if any(symbol[0] == PRIMARY for symbol in self.known):
            return re.sub(f"[{_APOSTROPHES}]", PRIMARY, text)

        def mark(found: re.Match[str]) -> str:
            before, after = text[: found.start()][-1:], text[found.end() :][:1]
            if not before or before in f" {BREAK}ː:¹²" or looks_syllabic(before):
                return PRIMARY
            sound = ipa_features(before)
            ejective = sound is None or sound["voice"] < 0 or not after or looks_syllabic(after)
            return found[0] if ejective else PRIMARY

        return re.sub(f"[{_APOSTROPHES}]", mark, text)

    def _parts_of(self, piece: str) -> Sequence[str]:
        joined = self.keeps_boundaries and len(piece) > 1 and composed(piece) not in self.known
        if joined and len(apart := BOUNDARY_MARK.split(piece)) > 1:
            return [part for each in apart if each for part in self._parts(each)]
        return (symbol,) if (symbol := composed(piece)) in self.known else _loose_parts(symbol)

    def _attached(self, parts: Sequence[str]) -> list[str]:
        """Move each stress mark to the next vowel, and each tone to the last one."""
        if BREAK not in parts and not any(map(_is_mark, parts)):
            return list(parts)
        tokens: list[str] = []
        stress = tone = ""
        # Where the segments since the last tone begin.
        untoned = 0
        for part, following in zip(parts, [*parts[1:], "a"], strict=True):
            if part in self.known or not _is_mark(part):
                if (stress or tone) and looks_syllabic(part):
                    part, stress, tone = stress + _with_tone(part, tone), "", ""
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
                if not part.isascii() and (self.tones_lead or not tokens):
                    tone += part
                else:
                    bearer, untoned = _bearer(tokens, untoned, part), len(tokens)
                    tokens[bearer] = _with_tone(tokens[bearer], part)
        if all(token == BREAK for token in tokens):
            return []
        if stress or tone:
            raise Unreadable(f"no vowel follows its {'stress' if stress else 'tone'} mark")
        return tokens


def _are_segments(pieces: list[str]) -> bool:
    """Whether a word is spaced, in a list where spaces otherwise part the words of phrases."""
    return all(map(ipa_features, pieces)) and not all(map(looks_syllabic, pieces))


def _bearer(tokens: list[str], untoned: int, tone: str) -> int:
    """The last vowel, or in a syllable that has none, a voiced consonant that can be prolonged."""
    places = range(len(tokens) - 1, -1, -1)
    vowel = next((place for place in places if looks_syllabic(tokens[place])), -1)
    if vowel < untoned and not tone.isascii():
        for place in places[: len(tokens) - untoned]:
            sound = ipa_features(tokens[place])
            if sound and sound["voice"] > 0 and max(sound["sonorant"], sound["continuant"]) > 0:
                return place
    if vowel < 0 and not untoned:
        raise Unreadable(f"the tone {quoted(tone)} follows no vowel", OTHER_NOTATIONS)
    return max([vowel, *(place for place in places if prosody(tokens[place]).tone)])


@lru_cache(maxsize=8192)
def _with_tone(symbol: str, tone: str) -> str:
    """The other marks that were written on a tone come before it: `a` and `˥̰` are `a̰˥`."""
    bare = symbol.rstrip(TONES)
    pitch, marks = re.sub(f"[^{TONES}]", "", tone), re.sub(f"[{TONES}]", "", tone)
    return composed(bare + marks) + symbol[len(bare) :] + pitch


@lru_cache(maxsize=8192)
def _is_loose(piece: str) -> bool:
    return _LOOSE.fullmatch(piece) is not None


def _last_syllable(tokens: list[str]) -> list[str]:
    return tokens[len(tokens) - tokens[::-1].index(BREAK) :] if BREAK in tokens else tokens


@lru_cache(maxsize=8192)
def _is_mark(part: str) -> bool:
    return (len(part) == 1 and part in _STRESS + BREAK + _BOUNDARIES) or bool(
        re.fullmatch(_TONE, part)
    )


@lru_cache(maxsize=8192)
def _loose_parts(symbol: str) -> tuple[str, ...]:
    """A token apart from its stress mark, its syllable dots and any tone before it."""
    if len(symbol) > 1 and symbol[0] in _APOSTROPHES:
        return (PRIMARY, *_loose_parts(symbol[1:]))
    if len(symbol) > 1 and symbol[0] in _STRESS + BREAK:
        return (symbol[0], *_loose_parts(symbol[1:]))
    if len(symbol) > 1 and symbol[-1] == BREAK:
        return (*_loose_parts(symbol[:-1]), BREAK)
    if BREAK in symbol[1:]:
        first, _, rest = symbol.partition(BREAK)
        return (*_loose_parts(first), BREAK, *_loose_parts(rest))
    if _is_mark(symbol):
        return (symbol,)
    if symbol[0] in TONES and not symbol[0].isascii():
        return (symbol[0], *_loose_parts(symbol[1:]))
    if (toned := _TONED.fullmatch(symbol)) and toned[2].strip(TONES):
        return _loose_parts(_with_tone(*toned.groups()))
    if _STRAY.match(symbol) and symbol not in f"{_APOSTROPHES}:ʼ" and not ipa_features(symbol):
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
