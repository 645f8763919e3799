"""The nonce words that matches are chosen from, with their measures.

Screening and spelling a word are slow, so they wait until it is about to be chosen.
"""

from collections import defaultdict
from enum import Enum, auto

import numpy as np
import polars as pl

from phonotax.analysis.generation.request import Request
from phonotax.analysis.generation.stimuli import measured
from phonotax.analysis.orthography import ORTHOGRAPHIC
from phonotax.arrays import Bools, Floats, Ints
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.pronouncing import stressless


class Spelling(Enum):
    """What a match must have: its likeliest spelling; failing that, another; failing that, none."""

    LIKELIEST = auto()
    ANY = auto()
    NONE = auto()


class Candidates:
    def __init__(self, request: Request, measures: list[str]) -> None:
        self._request, self._measures = request, measures
        self.words = Lexicon.of(request.scorers.inventory, [])
        self.values = np.zeros((0, len(measures)))
        # The places of the words of each shape.
        self.of_shape: dict[str, Ints] = defaultdict(lambda: np.zeros(0, dtype=np.int64))
        # Whether each has been screened and spelled, and whether it is real or a match already.
        self.tried, self.used = np.zeros((2, 0), dtype=bool)
        # Whether too many earlier ones have its ending.
        self.overused = np.zeros(0, dtype=bool)
        self._spellings, self._forms = np.zeros(0, dtype=object), set[str]()

    def measure(self, words: Lexicon) -> Floats:
        frame = measured(words, self._request.scorers, self._measures)
        return frame.select(self._measures).to_numpy().astype(np.float64)

    def add(self, words: Lexicon, shapes: list[str]) -> None:
        """A word that is here already, under any stress, is passed over."""
        forms = stressless(words)
        new = (forms.is_first_distinct() & ~forms.is_in(self._forms)).to_numpy()
        if not new.any():
            return
        self._forms.update(forms)
        words, places = words.take(new), len(self.words) + np.arange(new.sum())
        rows = pl.DataFrame({"shape": pl.Series(shapes).filter(new), "place": places})
        for (shape,), group in rows.group_by("shape"):
            self.of_shape[shape] = np.append(self.of_shape[shape], group["place"])
        self.words = Lexicon.joined(words.inventory, [self.words, words])
        self.tried, self.used = (np.pad(each, (0, len(words))) for each in (self.tried, self.used))
        self.overused = self._request.scorers.main.faults.overused(self.words)
        self._spellings = np.append(self._spellings, np.full(len(words), "", dtype=object))
        if set(self._measures) & set(ORTHOGRAPHIC):
            self.try_out(places, Spelling.LIKELIEST)
            words = self.take(places)
        self.values = np.vstack([self.values, self.measure(words)])

    def try_out(self, places: Ints, wanted: Spelling) -> None:
        """Finds which of these are real words after all, and spells the others."""
        if not len(places := places[~self.tried[places]]):
            return
        self.tried[places] = True
        self.used[places] |= ~self._request.is_new(self.words.take(places))
        if (writer := self._request.writer) and len(new := places[~self.used[places]]):
            words = writer.spelled(self.words.take(new), choosy=wanted is Spelling.LIKELIEST)
            self._spellings[new] = words.written.to_list()

    def try_again(self) -> None:
        """Those that got no spelling are to be tried for another."""
        self.tried &= self._spellings != ""

    def are_free(self, places: Ints, wanted: Spelling) -> Bools:
        """Whether each could still be a match."""
        free = ~self.used[places]
        if self._request.writer and wanted is not Spelling.NONE:
            free &= ~self.tried[places] | (self._spellings[places] != "")
        return np.asarray(free)

    def take(self, places: Ints) -> Lexicon:
        spellings = pl.Series(self._spellings[places].tolist(), dtype=pl.String)
        return self.words.take(places).spelled(spellings if self._request.writer else None)
