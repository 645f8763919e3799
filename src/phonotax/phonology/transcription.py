"""Turning a column of transcriptions into a lexicon: for learning, or for a model to score."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from phonotax.phonology import english
from phonotax.phonology.boundaries import BOUNDARY, with_boundary
from phonotax.phonology.chart import BUILT_IN, Chart, looks_syllabic
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.ipa import ipa_features
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.numbering import Numbered
from phonotax.phonology.segmentation import Segmenter, Unreadable, is_tied
from phonotax.phonology.syllables import word_onsets
from phonotax.phonology.symbols import key, prosody, without

Texts = Sequence[str] | pl.Series
STRESS_ASSUMED = "no stress was marked, so it was placed by rule"


@dataclass
class Transcribed:
    """A lexicon with a word for each text. An unreadable text gives an empty word and a fault."""

    lexicon: Lexicon
    faults: dict[int, str]
    notes: dict[int, str] = field(default_factory=dict)


def transcribe(
    texts: Texts, chart: Chart = BUILT_IN, ignore: Collection[str] = (), *, boundaries: bool = False
) -> Transcribed:
    """Find the inventory of these words, and number their segments by it."""
    column = _Column(texts)
    if column.is_small_arpabet and all(map(english.is_arpabet, chart.rows)):
        column = _Column(column.texts.str.to_uppercase())
    segmenter = _segmenter_for(column, chart)
    segmenter = segmenter.keeping_boundaries(chart.rows) if boundaries else segmenter

    def split(text: str) -> list[str]:
        tokens = segmenter.split(text)
        if not ignore:
            return tokens
        return [without(t, stress="stress" in ignore, tone="tone" in ignore) for t in tokens]

    raw = Numbered(column.texts, split, segmenter)
    uses = np.bincount(raw.segments, minlength=len(raw.symbols))
    usual: dict[str, str] = {}
    for _, symbol in sorted(zip(-uses, raw.symbols, strict=True)):
        usual.setdefault(key(symbol), symbol)
    spelled = [chart.spelling(symbol) or usual[key(symbol)] for symbol in raw.symbols]
    chart = with_boundary(chart) if boundaries and BOUNDARY in spelled else chart
    lexicon = raw.lexicon(Inventory.of(spelled, chart), spelled)
    inventory = replace(lexicon.inventory, onsets=word_onsets(lexicon), untied=_untied(lexicon))
    return Transcribed(replace(lexicon, inventory=inventory), raw.faults)


def transcribe_for(texts: Texts, inventory: Inventory) -> Transcribed:
    """Read words as a model with this inventory needs them. New segments extend the inventory.

    Stress and tone that the inventory lacks are left off. English in ARPAbet takes IPA too.
    """
    column = _Column(texts)
    segmenter = _segmenter_of(inventory, column.is_spaced)
    assumed: list[str] = []

    def fitted(token: str) -> str:
        if inventory.number(token) is not None:
            return token
        return without(token, stress=not inventory.has_stress, tone=not inventory.has_tone)

    def split(text: str) -> list[str]:
        tokens = segmenter.split(text)
        if inventory.is_arpabet:
            tokens = english.to_arpabet(tokens, inventory.segments)
            if inventory.has_stress:
                if not english.is_stressed(tokens) and sum(map(looks_syllabic, tokens)) > 1:
                    assumed.append(text)
                tokens = english.with_stress(tokens)
        return [fitted(token) for token in tokens]

    raw = Numbered(column.texts, split, segmenter)
    new = {key(s): s for s in sorted(raw.symbols) if inventory.number(s) is None}
    notes = dict.fromkeys(column.texts.is_in(assumed).arg_true() if assumed else (), STRESS_ASSUMED)
    if not column.is_spaced:
        pieces = column.texts.str.count_matches(r"\S+").to_numpy()
        closed = np.flatnonzero((pieces > 1) & (raw.lengths > pieces)).tolist()
        notes |= dict.fromkeys(closed, "its spaces were closed up, to make one word")
    return Transcribed(raw.lexicon(inventory.extended(list(new.values()))), raw.faults, notes)


class _Column:
    """What a column as a whole shows about how its words are written."""

    def __init__(self, texts: Texts) -> None:
        self.texts = pl.Series("text", texts, dtype=pl.String)
        self._gapped = self.texts.str.contains(r"\S\s+\S")

    @cached_property
    def spaced(self) -> Counter[str]:
        """The pieces of the words that have spaces."""
        pieces: Counter[str] = Counter()
        gapped = self.texts.filter(self._gapped)
        for text, count in (
            gapped.str.split(" ").explode().value_counts().rows() if len(gapped) else ()
        ):
            pieces.update(dict.fromkeys(text.split(), count))
        return pieces

    @cached_property
    def lone(self) -> pl.Series:
        """The words that have none."""
        return self.texts.filter(~self._gapped).str.strip_chars()

    @property
    def is_mostly_lone(self) -> bool:
        return 2 * len(self.lone) > 3 * (len(self.texts) - len(self.lone)) + 3

    @cached_property
    def is_spaced(self) -> bool:
        """Whether spaces separate segments, rather than the words of an occasional phrase."""
        long = sum(count for piece, count in self.spaced.items() if len(prosody(piece).bare) > 2)
        return 2 * long <= self.spaced.total() and not (long and self.is_mostly_lone)

    @property
    def is_small_arpabet(self) -> bool:
        """Whether the words are ARPAbet, some or all of it in small letters."""
        pieces = [*self.spaced, *self.lone.unique()]
        return bool(self.spaced) and english.in_capitals(pieces) != pieces


@lru_cache(maxsize=16)
def _segmenter_of(inventory: Inventory, spaces_separate: bool) -> Segmenter:
    other = english.FROM_IPA if inventory.is_arpabet else map(key, inventory.untied)
    known = [*inventory.segments, *other]
    segmenter = Segmenter(known, spaces_separate=spaces_separate)
    return segmenter if inventory.boundary is None else segmenter.keeping_boundaries(known)


def _segmenter_for(column: _Column, chart: Chart) -> Segmenter:
    """With no chart, a spaced list supplies its own symbols, so that a lone `tʃ` stays whole."""
    if chart.rows or not column.is_spaced:
        # Words with no tie bar anywhere can have the chart's affricates only without one.
        tied = [symbol for symbol in chart.rows if is_tied(symbol)]
        untied = map(key, tied) if tied and not is_tied(column.texts.str.join("").item()) else ()
        return Segmenter([*chart.rows, *untied], spaces_separate=column.is_spaced)
    spaced, lone = (
        set() if column.is_mostly_lone else set(column.spaced),
        column.lone.unique().to_list(),
    )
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


def _untied(lexicon: Lexicon) -> tuple[str, ...]:
    """The tied segments that are far commoner than the cluster of the same letters."""
    inventory, untied = lexicon.inventory, []
    for number, symbol in enumerate(inventory.segments):
        if is_tied(symbol) and ipa_features(symbol) and inventory.number(key(symbol)) == number:
            parts = [inventory.number(part) for part in _RULES.split(key(symbol))]
            cluster = [part for part in parts if part is not None]
            clusters = len(lexicon.places_of(cluster)) if cluster == parts else 0
            untied += [symbol] if 10 * clusters <= (lexicon.segments == number).sum() else []
    return tuple(untied)


_RULES = Segmenter()
