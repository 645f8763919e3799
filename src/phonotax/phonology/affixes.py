"""Affixes as sounds: setting them aside, and finding the sounds of spelled ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from phonotax.arrays import Bools, Floats, Ints, Json
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.symbols import prosody

Sounds = tuple[str, ...]

_RAREST_VARIANT = 0.1  # of an affix's words; a rarer pronunciation may be a misalignment
_WORDS_ALIGNED, _ROUNDS = 4_000, 6


@dataclass(frozen=True)
class Affixes:
    """Sequences of segments to take off the start and the end of any word that has them.

    A word loses the longest at each end or, if they are `stacked`, one after another.
    """

    prefixes: tuple[Sounds, ...] = ()
    suffixes: tuple[Sounds, ...] = ()
    stacked: bool = False

    @classmethod
    def of(
        cls,
        prefixes: Iterable[Sequence[str]],
        suffixes: Iterable[Sequence[str]],
        stacked: bool = False,
    ) -> Self:
        before, after = (tuple(sorted(set(map(tuple, s)) - {()})) for s in (prefixes, suffixes))
        return cls(before, after, stacked)

    def __bool__(self) -> bool:
        return bool(self.prefixes or self.suffixes)

    def bounds(self, lexicon: Lexicon) -> tuple[Ints, Ints]:
        """Where each word's stem starts and stops. It keeps a vowel, if the word has one."""
        vowels = lexicon.inventory.vowels[lexicon.segments]
        needed = np.append(0, np.cumsum(vowels | (lexicon.syllable_counts == 0)[lexicon.owners]))
        starts, stops = lexicon.offsets[:-1].copy(), lexicon.offsets[1:].copy()
        for affixes, edges, way in ((self.suffixes, stops, -1), (self.prefixes, starts, 1)):
            words = np.arange(len(lexicon))
            while len(words):
                cut = np.zeros(len(lexicon), dtype=np.int64)
                for affix in sorted(affixes, key=len):
                    found = _having(
                        lexicon, affix[::way], words, edges - (way < 0), way, stops - starts
                    )
                    inner = edges[found] + way * len(affix)
                    other = (starts if way < 0 else stops)[found]
                    cut[found[needed[inner] != needed[other]]] = len(affix)
                edges += way * cut
                words = np.flatnonzero(cut * self.stacked)
        return starts - lexicon.offsets[:-1], stops - lexicon.offsets[:-1]

    def stems(self, lexicon: Lexicon) -> Lexicon:
        """Where an affix took the main stress away, the stem's first secondary becomes main."""
        if not self:
            return lexicon
        starts, stops = self.bounds(lexicon)
        positions = lexicon.positions
        kept = (positions >= starts[lexicon.owners]) & (positions < stops[lexicon.owners])
        stems = replace(
            lexicon,
            segments=lexicon.segments[kept],
            offsets=np.append(0, np.cumsum(stops - starts)),
            breaks=None if lexicon.breaks is None else lexicon.breaks[kept],
        )
        return _restressed(stems, stems.lengths < lexicon.lengths)

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        before, after = ([list(map(str, a)) for a in saved[s]] for s in ("prefixes", "suffixes"))
        return cls.of(before, after, bool(saved["stacked"]))


def _having(
    lexicon: Lexicon, symbols: Sounds, words: Ints, firsts: Ints, way: int, lengths: Ints
) -> Ints:
    """Those of the words that have these symbols, and more, going one way from their `firsts`."""
    for step, symbol in enumerate(symbols):
        number = lexicon.inventory.number(symbol)
        words = words[lexicon.segments[firsts[words] + way * step] == number]
        words = words[lengths[words] > len(symbols)]
    return words


def _restressed(stems: Lexicon, cut: Bools) -> Lexicon:
    marks = [prosody(symbol) for symbol in stems.inventory.segments]
    mains = {(m.bare, m.tone): number for number, m in enumerate(marks) if m.stress == 1}
    promoted = np.array([mains.get((m.bare, m.tone), -1) if m.stress == 2 else -1 for m in marks])
    lacking = cut & (stems.count(np.array([m.stress == 1 for m in marks])) == 0)
    places = np.flatnonzero(lacking[stems.owners] & (promoted[stems.segments] >= 0))
    places = places[np.unique(stems.owners[places], return_index=True)[1]]
    segments = stems.segments.copy()
    segments[places] = promoted[segments[places]]
    return replace(stems, segments=segments)


def usual_sounds(lexicon: Lexicon, words: Ints, sizes: Ints, *, final: bool) -> list[Sounds]:
    """The usual forms of one affix, which takes `sizes` segments at an edge of these words."""
    pieces = (
        tuple(lexicon.word(word)[slice(-size, None) if final else slice(size)].tolist())
        for word, size in zip(words.tolist(), sizes.tolist(), strict=True)
        if size
    )
    return [
        tuple(lexicon.inventory.segments[number] for number in piece)
        for piece, count in Counter(pieces).items()
        if count >= _RAREST_VARIANT * len(words)
    ]


def spelled_sounds(
    lexicon: Lexicon, spellings: pl.Series, affixes: Sequence[str], among: Bools, *, final: bool
) -> list[Sounds]:
    """How the words `among` the lexicon pronounce affixes that are given in letters."""
    spellings = spellings.str.normalize("NFC").str.to_lowercase()
    alignment, found, left = _Alignment(lexicon, spellings), [], among.copy()
    for affix in sorted({each.lower() for each in affixes}, key=lambda each: (-len(each), each)):
        has = spellings.str.ends_with(affix) if final else spellings.str.starts_with(affix)
        words = np.flatnonzero(left & has.to_numpy())
        left[words] = False
        sizes = alignment.segments_spelled(words, len(affix), final=final)
        found += usual_sounds(lexicon, words, sizes, final=final)
    return found


class _Alignment:
    """Which letter spells each segment: IBM model 2, with a preference for the diagonal."""

    def __init__(self, lexicon: Lexicon, spellings: pl.Series) -> None:
        self.lexicon, self.sizes = lexicon, spellings.str.len_chars().to_numpy().astype(np.int64)
        points = np.frombuffer("".join(spellings).encode("utf-32-le"), dtype="<u4")
        alphabet, self.letters = np.unique(points, return_inverse=True)
        self.firsts = np.cumsum(self.sizes) - self.sizes
        self.table = np.ones((len(alphabet), len(lexicon.inventory)))
        order = np.lexsort((spellings.rank("dense").to_numpy(), lexicon.form_numbers))
        sample = order[:: 1 + len(lexicon) // _WORDS_ALIGNED]
        for _ in range(_ROUNDS):
            _, _, cells, chances = self._links(sample)
            counts = np.bincount(cells, chances, self.table.size).reshape(self.table.shape) + 1e-3
            self.table = counts / counts.sum(axis=1, keepdims=True)

    def segments_spelled(self, words: Ints, letters: int, *, final: bool) -> Ints:
        """How many segments the last, or the first, letters of each word spell."""
        owners, places, _, chances = self._links(words)
        inside = places >= self.sizes[words][owners] - letters if final else places < letters
        return np.bincount(owners, chances * inside, len(words)).round().astype(np.int64)

    def _links(self, words: Ints) -> tuple[Ints, Ints, Ints, Floats]:
        """For each segment with each letter: the word, the letter's place, the cell, the chance."""
        some, sizes = self.lexicon.bare().take(words), self.sizes[words]
        each = sizes[some.owners]
        segment = np.repeat(np.arange(len(each)), each)
        owners, places = (
            some.owners[segment],
            np.arange(len(segment)) - (np.cumsum(each) - each)[segment],
        )
        letters = self.letters[self.firsts[words][owners] + places]
        cells = letters * self.table.shape[1] + some.segments[segment]
        diagonal = (some.positions[segment] + 0.5) * (sizes / some.lengths)[owners]
        odds = self.table.ravel()[cells] * np.exp(-np.abs(places + 0.5 - diagonal))
        return owners, places, cells, odds / np.bincount(segment, odds)[segment]
