"""Numbering the segments of a whole column of words at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from phonotax import limits
from phonotax.arrays import Bools, Ints
from phonotax.errors import Option, PhonotaxError, quoted, remark
from phonotax.phonology.english import in_capitals
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.segmentation import BREAK, Segmenter, Unreadable

_TOO_LONG = f"it has more than {limits.WORD_SEGMENTS} segments, the limit for a word"
# Below this many words, finding the plain pieces costs more than it saves.
_FEW_WORDS = 30


class Pieces(NamedTuple):
    """Words in pieces: how many each has, and the place of each among the `distinct` ones."""

    sizes: Ints
    distinct: pl.Series
    places: Ints

    @classmethod
    def of(cls, words: pl.Series) -> Self:
        pieces = words.explode()
        distinct = pieces.unique().sort()
        places = pieces.cast(pl.Enum(distinct)).to_physical().to_numpy()
        return cls(words.list.len().to_numpy().astype(np.int64), distinct, places)


class Numbered:
    """Words as numbers of `symbols`. An unreadable word has no segments, and a fault.

    `split` defines the result. But most words consist of pieces that it reads alike in any context,
    and those are numbered together, many times faster. `spaced` has them cut at their spaces.
    """

    def __init__(
        self,
        texts: pl.Series,
        spaced: Pieces,
        split: Callable[[str], list[str]],
        segmenter: Segmenter,
        most_symbols: int = limits.INVENTORY,
    ) -> None:
        self._split, self._segmenter, self._most_symbols = split, segmenter, most_symbols
        self._numbers: dict[str, int] = {}
        self.faults: dict[int, str] = {}
        self.lengths = np.zeros(len(texts), dtype=np.int64)
        plain = np.zeros(len(texts), dtype=bool)
        together: Ints = np.zeros(0, dtype=np.int32)
        if len(texts) >= _FEW_WORDS:
            plain, together = self._together(self._pieces(texts, spaced))
        rows = np.flatnonzero(~plain)
        singly, breaks = self._singly(rows.tolist(), texts.gather(rows).to_list())
        in_plain_word = np.repeat(plain, self.lengths)
        self.segments = np.empty(len(in_plain_word), dtype=np.int32)
        self.segments[in_plain_word], self.segments[~in_plain_word] = together, singly
        self._breaks = np.flatnonzero(~in_plain_word)[breaks] if breaks else None
        self.symbols = list(self._numbers)

    def lexicon(self, inventory: Inventory, spelled: Sequence[str] | None = None) -> Lexicon:
        """The words over an inventory that has all the symbols, as `spelled` if that is given."""
        numbers = np.array([inventory.number(s) for s in spelled or self.symbols], dtype=np.int32)
        lexicon = Lexicon.of_lengths(inventory, numbers[self.segments], self.lengths)
        if self._breaks is None:
            return lexicon
        breaks = np.zeros(len(self.segments), dtype=bool)
        breaks[self._breaks] = True
        return replace(lexicon, breaks=breaks)

    def _together(self, pieces: Pieces) -> tuple[Bools, Ints]:
        """Which words have only plain pieces, and the segments of those words."""
        sizes, distinct, places = pieces
        if len(distinct) > self._most_symbols:
            return np.zeros(len(sizes), dtype=bool), np.zeros(0, dtype=np.int32)
        readings = [self._plain_reading(piece) for piece in distinct]
        known = np.array([reading is not None for reading in readings])[places]
        plain = np.logical_and.reduceat(known, np.cumsum(sizes) - sizes) & (
            sizes <= limits.WORD_SEGMENTS
        )
        places = places[np.repeat(plain, sizes)]
        numbers = np.zeros(len(readings), dtype=np.int32)
        for place in np.flatnonzero(np.bincount(places)):
            numbers[place] = self._numbers.setdefault(str(readings[place]), len(self._numbers))
        self.lengths[plain] = sizes[plain]
        return plain, numbers[places]

    def _pieces(self, texts: pl.Series, spaced: Pieces) -> Pieces:
        """A word cut at its spaces, or else wholly into known symbols; failing that, one blank."""
        if self._segmenter.spaces_separate and 100 * (spaced.sizes == 1).sum() < len(texts):
            return spaced
        text, blank = pl.col("text"), pl.lit([""], dtype=pl.List(pl.String))
        cut: Any = pl.when(
            text.str.contains(" ", literal=True) & self._segmenter.spaces_separate
        ).then(text.str.split(" "))
        if known := sorted(self._segmenter.symbols, key=len, reverse=True):
            unspaced = pl.when(~text.str.contains(" ", literal=True)).then(text)
            found = unspaced.str.extract_many(known, leftmost=True)
            whole = (found.list.join("") == text) & (text != "")
            cut = cut.when(whole).then(found)
        return Pieces.of(texts.to_frame("text").select(cut.otherwise(blank)).to_series())

    def _plain_reading(self, piece: str) -> str | None:
        """The one segment that a piece is, wherever it stands."""
        if piece.split() != [piece] or piece[0] in "*[/'’‘" or in_capitals([piece]) != [piece]:
            return None
        try:
            tokens = self._split(f"{piece} {piece}")
        except Unreadable:
            return None
        return tokens[0] if len(tokens) == 2 and tokens[0] == tokens[1] else None

    def _singly(self, rows: list[int], texts: list[str]) -> tuple[list[int], list[int]]:
        """The segments of these words, and the places of those that follow a syllable dot."""
        numbers, dots_divide = self._numbers, BREAK not in self._segmenter.known
        segments: list[int] = []
        breaks = []
        for row, text in zip(rows, texts, strict=True):
            start, dotted = len(segments), False
            for token in self._tokens(row, text):
                if token == BREAK and dots_divide:
                    dotted = len(segments) > start
                    continue
                if dotted:
                    breaks.append(len(segments))
                    dotted = False
                segments.append(numbers.setdefault(token, len(numbers)))
            self.lengths[row] = len(segments) - start
            if len(numbers) > self._most_symbols:
                raise PhonotaxError(
                    f"there are more than {limits.INVENTORY:,} different segments, the last in "
                    f"{quoted(text)}. Check that this column holds transcriptions (",
                    Option("form"),
                    ").",
                )
        return segments, breaks

    def _tokens(self, row: int, text: str) -> list[str]:
        try:
            if len(text) > 20 * limits.WORD_SEGMENTS:
                raise Unreadable(_TOO_LONG)
            tokens = self._split(text)
            if len(tokens) - tokens.count(BREAK) > limits.WORD_SEGMENTS:
                raise Unreadable(_TOO_LONG)
        except Unreadable as fault:
            self.faults[row] = str(fault)
            if fault.advice:
                remark(fault.advice)
            return []
        return tokens
