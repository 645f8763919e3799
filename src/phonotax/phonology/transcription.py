"""Turning a column of transcriptions into a lexicon: for learning, or for a model to score."""

from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from phonotax import limits
from phonotax.errors import PhonotaxError, quoted
from phonotax.phonology import english
from phonotax.phonology.chart import BUILT_IN, Chart, looks_syllabic
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.segmentation import BREAK, Segmenter, Unreadable
from phonotax.phonology.syllables import word_onsets
from phonotax.phonology.symbols import key, prosody, without

STRESS_ASSUMED = "no stress was marked, so it was placed by rule"


@dataclass
class Transcribed:
    """A lexicon with a word for each text. An unreadable text gives an empty word and a fault."""

    lexicon: Lexicon
    faults: dict[int, str]
    notes: dict[int, str] = field(default_factory=dict)


def transcribe(
    texts: Sequence[str], chart: Chart = BUILT_IN, ignore: Collection[str] = ()
) -> Transcribed:
    """Find the inventory of these words, and number their segments by it."""
    segmenter = _segmenter_for(texts, chart)
    small_arpabet = _is_small_arpabet(texts, chart)

    def split(text: str) -> list[str]:
        tokens = segmenter.split(text.upper() if small_arpabet else text)
        if not ignore:
            return tokens
        return [without(t, stress="stress" in ignore, tone="tone" in ignore) for t in tokens]

    raw = _Numbering(texts, split, segmenter, settled=lambda symbol: True)
    uses = np.bincount(raw.segments, minlength=len(raw.symbols))
    usual: dict[str, str] = {}
    for _, symbol in sorted(zip(-uses, raw.symbols, strict=True)):
        usual.setdefault(key(symbol), symbol)
    spelled = [chart.spelling(symbol) or usual[key(symbol)] for symbol in raw.symbols]
    lexicon = raw.lexicon(Inventory.of(spelled, chart), spelled)
    inventory = replace(lexicon.inventory, onsets=word_onsets(lexicon))
    return Transcribed(replace(lexicon, inventory=inventory), raw.faults)


def transcribe_for(texts: Sequence[str], inventory: Inventory) -> Transcribed:
    """Read words as a model with this inventory needs them. New segments extend the inventory.

    Stress and tone that the inventory lacks are left off. English in ARPAbet takes IPA too.
    """
    known = [*inventory.segments, *(english.FROM_IPA if inventory.is_arpabet else ())]
    segmenter = Segmenter(known, spaces_separate=_is_spaced(texts))
    assumed: set[str] = set()

    def fitted(token: str) -> str:
        if inventory.number(token) is not None:
            return token
        return without(token, stress=not inventory.has_stress, tone=not inventory.has_tone)

    def split(text: str) -> list[str]:
        tokens = segmenter.split(text)
        if inventory.is_arpabet:
            tokens = english.to_arpabet(tokens)
            if inventory.has_stress:
                if not english.is_stressed(tokens) and sum(map(looks_syllabic, tokens)) > 1:
                    assumed.add(text)
                tokens = english.with_stress(tokens)
        return [fitted(token) for token in tokens]

    raw = _Numbering(texts, split, segmenter, settled=set(inventory.segments).__contains__)
    new = {key(s): s for s in sorted(raw.symbols) if inventory.number(s) is None}
    notes = {row: STRESS_ASSUMED for row, text in enumerate(texts) if text in assumed}
    return Transcribed(raw.lexicon(inventory.extended(list(new.values()))), raw.faults, notes)


class _Numbering:
    """Words numbered by their symbols' first appearance.

    A spaced word of symbols that have already passed through `split` unchanged skips it, which
    makes a long list several times quicker.
    """

    def __init__(
        self,
        texts: Iterable[str],
        split: Callable[[str], list[str]],
        segmenter: Segmenter,
        settled: Callable[[str], bool],
    ) -> None:
        numbers: dict[str, int] = {}
        plain: dict[str, int] = {}
        segments, lengths = array("i"), array("q")
        self.faults: dict[int, str] = {}
        self.breaks: list[int] = []
        for row, text in enumerate(texts):
            pieces = text.split()
            word = [*map(plain.get, pieces)] if segmenter.spaces_separate else []
            if not word or None in word or len(word) > limits.WORD_SEGMENTS:
                tokens = self._checked(row, text, split)
                word = []
                for token in tokens:
                    if token == BREAK and BREAK not in segmenter.known:
                        self.breaks.append(len(segments) + len(word))
                    else:
                        word.append(numbers.setdefault(token, len(numbers)))
                if len(numbers) > limits.INVENTORY:
                    raise PhonotaxError(
                        f"there are more than {limits.INVENTORY:,} different segments, the last in "
                        f"{quoted(text)}. Check that this column holds transcriptions (--form)."
                    )
                for piece, token in zip(pieces, tokens, strict=False):
                    if piece == token and token in numbers and settled(token):
                        plain[piece] = numbers[token]
            segments.extend(word)  # type: ignore[arg-type]
            lengths.append(len(word))
        self.symbols = list(numbers)
        self.segments = np.array(segments, dtype=np.int32)
        self.lengths = np.array(lengths, dtype=np.int64)

    def _checked(self, row: int, text: str, split: Callable[[str], list[str]]) -> list[str]:
        too_long = f"it has more than {limits.WORD_SEGMENTS} segments, the limit for a word"
        try:
            if len(text) > 20 * limits.WORD_SEGMENTS:
                raise Unreadable(too_long)
            tokens = split(text)
            if len(tokens) - tokens.count(BREAK) > limits.WORD_SEGMENTS:
                raise Unreadable(too_long)
        except Unreadable as fault:
            self.faults[row] = str(fault)
            return []
        return tokens

    def lexicon(self, inventory: Inventory, spelled: Sequence[str] | None = None) -> Lexicon:
        numbers = np.array([inventory.number(s) for s in spelled or self.symbols], dtype=np.int32)
        lexicon = Lexicon.of_lengths(inventory, numbers[self.segments], self.lengths)
        if not self.breaks:
            return lexicon
        breaks = np.zeros(len(self.segments) + 1, dtype=bool)
        breaks[self.breaks] = True
        breaks[lexicon.offsets] = False
        return replace(lexicon, breaks=breaks[:-1])


def _is_spaced(texts: Sequence[str]) -> bool:
    """Whether spaces here separate segments, rather than the words of an occasional phrase."""
    spaced = [
        pieces for text in texts[:: len(texts) // 5000 + 1] if len(pieces := text.split()) > 1
    ]
    sizes = Counter(len(prosody(piece).bare) > 2 for pieces in spaced for piece in pieces)
    return sizes[False] >= sizes[True]


def _is_small_arpabet(texts: Sequence[str], chart: Chart) -> bool:
    """Whether the words are ARPAbet, some or all of it in small letters."""
    if chart.rows and not all(map(english.is_arpabet, chart.rows)):
        return False
    pieces: set[str] = set()
    for text in texts:
        if not text.isascii():
            return False
        pieces.update(text.split())
    listed = list(pieces)
    return english.in_capitals(listed) != listed


def _segmenter_for(texts: Sequence[str], chart: Chart) -> Segmenter:
    """With no chart, a spaced list supplies its own symbols, so that a lone `tʃ` stays whole."""
    spaces_separate = _is_spaced(texts)
    if chart.rows or not spaces_separate:
        return Segmenter(chart.rows, spaces_separate=spaces_separate)
    spaced: set[str] = set()
    lone: list[str] = []
    for text in texts:
        if len(pieces := text.split()) > 1:
            spaced.update(pieces)
        else:
            lone += pieces
    if 2 * len(lone) > 3 * (len(texts) - len(lone)) + 3:
        spaced = set()
    # Digits are segments in SAMPA and DISC, but a spaced IPA list writes tones with them.
    digits = all(p.isascii() for p in spaced) and any(p.isupper() or p == "@" for p in spaced)
    letters = {p for p in spaced if _is_plain(p) or (digits and p.isdigit())}
    clusters = {p for p in lone if spaced and _is_plain(p) and not _is_syllable(p, letters)}
    return Segmenter(letters | clusters | {p for p in lone if english.is_arpabet(p)})


def _is_plain(piece: str) -> bool:
    """Whether a piece between spaces is one segment with no marks to move."""
    try:
        return _RULES.split(f"{piece} {piece}") == [piece, piece]
    except Unreadable:
        return False


def _is_syllable(text: str, symbols: set[str]) -> bool:
    """Whether unspaced text in a spaced list is a word to split, rather than one long symbol."""
    nuclei = {looks_syllabic(character) for character in text if character.isalpha()}
    return len(nuclei) == 2 and any(symbol in text for symbol in symbols if looks_syllabic(symbol))


_RULES = Segmenter()
