"""How natural a word's stress is, for a model whose other measures go without stress."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from phonotax.arrays import Bools, Floats, Ints, Json
from phonotax.models.explanation import Part
from phonotax.models.parts import Parts
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.pronouncing import stresses
from phonotax.phonology.symbols import prosody

# The column in which words carry their stress, as 1 or 0 for each vowel.
_COLUMN = "\0stress"
# What a pattern that no word has counts for.
_UNSEEN = 0.1


@dataclass(frozen=True, eq=False)
class Stress:
    """P(pattern) × P(each syllable | its stress), beside the best pattern for those syllables.

    A syllable is known by its vowel, and by whether two consonants follow. Only main stress
    counts, since few transcriptions mark any other.
    """

    patterns: dict[str, int]
    # For each kind of syllable, how often it lacked the main stress, and how often it had it.
    syllables: dict[str, list[int]]

    @classmethod
    def learn(cls, words: Lexicon) -> Self:
        (kinds, syllables), main = _syllables(words), _main_stresses(words)
        table = np.bincount(2 * syllables + main, minlength=2 * len(kinds)).reshape(-1, 2)
        counts = {kind: row.tolist() for kind, row in zip(kinds, table, strict=True) if row.any()}
        return cls(dict(sorted(Counter(_patterns(words)).items())), counts)

    @cached_property
    def _chances(self) -> dict[str, Floats]:
        counts = np.array(list(self.syllables.values())) + 1
        return dict(zip(self.syllables, np.log(counts / counts.sum(axis=0)), strict=True))

    def parts(self, lexicon: Lexicon) -> Parts:
        """One for each word that carries its stress and has several syllables."""
        if _COLUMN not in lexicon.rows.frame.columns:
            return Parts.joined([])
        given = lexicon.rows.frame[_COLUMN]
        words = np.flatnonzero((given.str.len_chars() > 1).fill_null(False).to_numpy())
        some, given = lexicon.take(words), given.gather(words)
        kinds, syllables = _syllables(some)
        chances = np.array([self._chances.get(kind, np.zeros(2)) for kind in kinds])[syllables]
        starts, values = some.syllable_counts.cumsum() - some.syllable_counts, np.zeros(len(words))
        best = np.zeros(len(words), object)
        for size in np.unique(some.syllable_counts).tolist():
            rows = np.flatnonzero(some.syllable_counts == size)
            own = given.gather(rows).to_list()
            rivals = sorted({*own, *(p for p in self.patterns if len(p) == size)})
            logs = np.log([self.patterns.get(rival, _UNSEEN) for rival in rivals])
            for at, digits in enumerate(np.array([[*map(int, rival)] for rival in rivals]).T):
                logs = logs + chances[starts[rows] + at][:, digits]
            seen = np.where([rival in self.patterns for rival in rivals], logs, -np.inf)
            found = logs[np.arange(len(rows)), np.searchsorted(rivals, own)]
            values[rows] = np.minimum(found - seen.max(axis=1), 0)
            best[rows] = np.array(rivals)[seen.argmax(axis=1)]

        def describe(index: int) -> Part:
            span = np.flatnonzero(some.inventory.vowels[some.word(index)]).tolist()
            why = f"{' '.join(best[index])} is likelier" if values[index] else "the likeliest"
            return Part(f"stress {' '.join(given[int(index)])}", values[index], [span], why)

        return Parts(words, some.lengths, values, describe)

    def to_json(self) -> Json:
        return {"patterns": self.patterns, "syllables": self.syllables}

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        patterns = {pattern: int(count) for pattern, count in saved["patterns"].items()}
        syllables = {kind: [*map(int, counts)] for kind, counts in saved["syllables"].items()}
        counts: Ints = np.array(list(syllables.values())).reshape(len(syllables), 2)
        if counts.min() < 0 or min(patterns.values()) < 1 or set("".join(patterns)) - set("01"):
            raise ValueError("its counts of stress make no sense")
        return cls(patterns, syllables)


def carrying_stress(words: Lexicon, stressed: Lexicon, given: Bools) -> Lexicon:
    """The `words`, of which those `given` have the stress that they have in `stressed`."""
    patterns = pl.repeat(None, len(words), dtype=pl.String, eager=True).alias(_COLUMN)
    patterns = patterns.scatter(np.flatnonzero(given), _patterns(stressed))
    frame = pl.DataFrame([*words.rows.frame.drop(_COLUMN, strict=False), patterns])
    return replace(words, rows=replace(words.rows, frame=frame))


def _main_stresses(words: Lexicon) -> Bools:
    """For each vowel of each word."""
    nuclei = words.segments[words.inventory.vowels[words.segments]]
    return np.asarray(stresses(words.inventory)[nuclei] == 1)


def _patterns(words: Lexicon) -> list[str]:
    digits = _main_stresses(words).astype(np.uint8) + ord("0")
    lines = np.insert(digits, words.syllable_counts.cumsum(), ord("\n"))
    return lines.tobytes().decode().splitlines()


def _syllables(words: Lexicon) -> tuple[list[str], Ints]:
    """The kinds of syllable in alphabetical order, and the kind of each syllable of each word."""
    names = [prosody(s).bare + coda for s in words.inventory.segments for coda in ("", " C C")]
    kinds, numbers = np.unique(names, return_inverse=True)
    nuclei = np.flatnonzero(words.inventory.vowels[words.segments])
    ends = np.minimum(
        np.append(nuclei, len(words.segments))[1:], words.offsets[1:][words.owners[nuclei]]
    )
    return kinds.tolist(), numbers[2 * words.segments[nuclei] + (ends - nuclei > 2)]
