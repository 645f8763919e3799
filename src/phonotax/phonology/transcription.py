"""Turning a column of transcriptions into a lexicon: for learning, or for a model to score."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.phonology import english
from phonotax.phonology.boundaries import BOUNDARY, with_boundary
from phonotax.phonology.chart import BUILT_IN, Chart, looks_syllabic
from phonotax.phonology.composition import ipa_features
from phonotax.phonology.conventions import count_pieces, is_segment, standardised, tones_lead
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.numbering import Numbered, Pieces
from phonotax.phonology.segmentation import Segmenter, Unreadable, is_tied
from phonotax.phonology.syllables import word_onsets
from phonotax.phonology.symbols import TONES, key, prosody, without

Texts = Sequence[str] | pl.Series
STRESS_ASSUMED = "no stress was marked, so it was placed by rule"


@dataclass
class Transcribed:
    """A lexicon with a word for each text. An unreadable text gives an empty word and a fault."""

    lexicon: Lexicon
    faults: dict[int, str]
    notes: dict[int, str] = field(default_factory=dict)
    # The words with their conventions rewritten, as they were cut.
    texts: pl.Series = field(default_factory=pl.Series)


def transcribe(
    texts: Texts,
    chart: Chart = BUILT_IN,
    ignore: Collection[str] = (),
    *,
    boundaries: bool = False,
    most_symbols: int = limits.INVENTORY,
) -> Transcribed:
    """Find the inventory of these words, and number their segments by it."""
    column = _TypedColumn(standardised(pl.Series("text", texts, dtype=pl.String), chart.rows))
    if column.is_small_arpabet and all(map(english.is_arpabet, chart.rows)):
        column = _TypedColumn(column.texts.str.to_uppercase())
    segmenter = _segmenter_for(column, chart)
    segmenter = segmenter.keeping_boundaries(chart.rows) if boundaries else segmenter

    def split(text: str) -> list[str]:
        tokens = segmenter.split(text)
        if not ignore:
            return tokens
        return [without(t, stress="stress" in ignore, tone="tone" in ignore) for t in tokens]

    raw = Numbered(column.texts, column.pieces, split, segmenter, most_symbols)
    uses = np.bincount(raw.segments, minlength=len(raw.symbols))
    usual: dict[str, str] = {}
    for _, symbol in sorted(zip(-uses, raw.symbols, strict=True)):
        usual.setdefault(key(symbol), symbol)
    spelled = [chart.spelling(symbol) or usual[key(symbol)] for symbol in raw.symbols]
    chart = with_boundary(chart) if boundaries and BOUNDARY in spelled else chart
    lexicon = raw.lexicon(Inventory.of(spelled, chart), spelled)
    return Transcribed(surveyed(lexicon), raw.faults, texts=column.texts)


def surveyed(lexicon: Lexicon) -> Lexicon:
    """With the onsets, and the ties that may be left out, that its own words show."""
    inventory = replace(lexicon.inventory, onsets=word_onsets(lexicon), untied=_untied(lexicon))
    return replace(lexicon, inventory=inventory)


def transcribe_for(texts: Texts, inventory: Inventory) -> Transcribed:
    """Read words as a model with this inventory needs them. New segments extend the inventory.

    Stress and tone that the inventory lacks are left off. English in ARPAbet takes IPA too.
    """
    column = _TypedColumn(
        standardised(pl.Series("text", texts, dtype=pl.String), inventory.segments)
    )
    segmenter = _segmenter_of(inventory, column.is_spaced, tones_lead(column.texts))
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

    raw = Numbered(column.texts, column.pieces, split, segmenter)
    new = {key(s): s for s in sorted(raw.symbols) if inventory.number(s) is None}
    notes = dict.fromkeys(column.texts.is_in(assumed).arg_true() if assumed else (), STRESS_ASSUMED)
    if not column.is_spaced:
        pieces = count_pieces(column.texts)
        closed = np.flatnonzero((pieces > 1) & (raw.lengths > pieces)).tolist()
        notes |= dict.fromkeys(closed, "its spaces were closed up, to make one word")
    return Transcribed(raw.lexicon(inventory.extended(list(new.values()))), raw.faults, notes)


class _TypedColumn:
    """What a column as a whole shows about how its words are written."""

    def __init__(self, texts: pl.Series) -> None:
        self.texts = texts
        self._gapped = self.texts.str.contains(r"\S\s+\S")

    @cached_property
    def pieces(self) -> Pieces:
        """The words cut at their spaces. One that has none is a blank."""
        return Pieces.of(self.texts.zip_with(self._gapped, pl.Series([""])).str.split(" "))

    @cached_property
    def spaced(self) -> Counter[str]:
        """The pieces of the words that have spaces."""
        pieces: Counter[str] = Counter()
        counts = np.bincount(self.pieces.places).tolist()
        for text, count in zip(self.pieces.distinct, counts, strict=True):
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
        if not self.spaced:
            return True
        long = sum(count for piece, count in self.spaced.items() if _is_word(piece))
        share = long / self.spaced.total()
        unspaced = self.is_mostly_lone or (share > 0.1 and any(map(_is_word, self.lone)))
        return share <= 0.5 and not (long and unspaced)

    @property
    def is_small_arpabet(self) -> bool:
        """Whether the words are ARPAbet, some or all of it in small letters."""
        pieces = [*self.spaced, *self.lone.unique()]
        return bool(self.spaced) and english.in_capitals(pieces) != pieces


def _is_word(piece: str) -> bool:
    """Whether text is too much for one segment: long, or a consonant and a vowel."""
    bare = prosody(piece).bare
    several = len(bare) > 2 or (bare.islower() and {*map(looks_syllabic, bare)} == {True, False})
    return several and not is_segment(piece) and bool(bare.strip(f"{TONES}ˀ"))


@lru_cache(maxsize=16)
def _segmenter_of(inventory: Inventory, spaces_separate: bool, leading: bool) -> Segmenter:
    other = english.FROM_IPA if inventory.is_arpabet else map(key, inventory.untied)
    known = [*inventory.segments, *other]
    segmenter = Segmenter(known, spaces_separate=spaces_separate, tones_lead=leading)
    return segmenter if inventory.boundary is None else segmenter.keeping_boundaries(known)


def _segmenter_for(column: _TypedColumn, chart: Chart) -> Segmenter:
    """With no chart, a spaced list supplies its own symbols, so that a lone `tʃ` stays whole."""
    known = [*chart.rows, *(chart.faults if chart.is_short else ())]
    if known:
        whole = column.texts.str.join("").item()
        if len(known) > limits.INVENTORY:  # A chart of the world's sounds.
            letters = set(key("".join(set(whole))))
            known = [symbol for symbol in known if letters.issuperset(key(symbol))]
        # Words with no tie bar anywhere can have the chart's affricates only without one.
        known += [] if is_tied(whole) else [key(symbol) for symbol in known if is_tied(symbol)]
    if column.is_spaced and chart.built_in:
        known += _own_symbols(column)
    return Segmenter(known, spaces_separate=column.is_spaced, tones_lead=tones_lead(column.texts))


def _own_symbols(column: _TypedColumn) -> set[str]:
    spaced, lone = (
        set() if column.is_mostly_lone else set(column.spaced),
        column.lone.unique().to_list(),
    )
    # Digits are segments in SAMPA and DISC, but a spaced IPA list writes tones with them.
    digits = all(p.isascii() for p in spaced) and any(p.isupper() or p == "@" for p in spaced)
    letters = {p for p in spaced if _is_plain(p) or (digits and p.isdigit())}
    clusters = {p for p in lone if spaced and _is_plain(p) and not _is_syllable(p, letters)}
    return letters | clusters | {p for p in lone if english.is_arpabet(p)}


def _is_plain(piece: str) -> bool:
    """Whether a piece between spaces is one segment with no marks to move."""
    try:
        return piece != "*" and _RULES.split(f"{piece} {piece}") == [piece, piece]
    except Unreadable:
        return False


def _is_syllable(text: str, symbols: set[str]) -> bool:
    """Whether unspaced text in a spaced list is a word to split, rather than one long symbol."""
    nuclei = {looks_syllabic(character) for character in text if character.isalpha()}
    has_vowel = any(symbol in text for symbol in symbols if looks_syllabic(symbol))
    return len(nuclei) == 2 and (has_vowel or _is_word(text))


def _untied(lexicon: Lexicon) -> tuple[str, ...]:
    """The tied segments that are far commoner than the cluster of the same letters."""
    inventory, untied = lexicon.inventory, []
    for number, symbol in enumerate(inventory.segments):
        if is_tied(symbol) and ipa_features(symbol) and inventory.number(key(symbol)) == number:
            try:
                parts = [inventory.number(part) for part in _RULES.split(key(symbol))]
            except Unreadable:  # without its tie it is no cluster, and no segment either
                continue
            cluster = [part for part in parts if part is not None]
            clusters = len(lexicon.places_of(cluster)) if cluster == parts else 0
            untied += [symbol] if 10 * clusters <= (lexicon.segments == number).sum() else []
    return tuple(untied)


_RULES = Segmenter()
