"""The models that score new words, and what the real words of their languages are like."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phonotax.analysis.generation import real_words
from phonotax.analysis.generation.conditions import Condition, Span, graded, tally
from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.windows import windows
from phonotax.errors import PhonotaxError
from phonotax.models.base import Model
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.models.ngram import NgramModel
from phonotax.models.wordlikeness.model import WordlikenessModel
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.transcription import transcribe_for

# What this share of real words has, such as a vowel, every good word has.
_NEARLY_ALL = 0.95
# A legal word scores no worse than this share of the real words nearest to it in length.
_WORST_REAL = 0.05
_PEERS, _NORM_WORDS = 50, 3_000


class Gaps(NamedTuple):
    """Where no real word has a sequence. The last symbol is the word edge."""

    pairs: Bools
    triples: Bools
    # How often each triple would occur, given only the counts of its pairs.
    expected: Floats


@dataclass(frozen=True, eq=False)
class Judge:
    """A model and its training words, if known. It reads words over any inventory."""

    name: str
    model: Model
    words: Lexicon | None = None

    @property
    def inventory(self) -> Inventory:
        """That of the real words, which may mark stress though the model does not."""
        return self.model.inventory if self.words is None else self.words.inventory

    def read(self, words: Lexicon) -> Lexicon:
        inventory, theirs = self.model.inventory, words.inventory
        if theirs.segments[: len(inventory)] == inventory.segments:
            return words
        symbols = theirs.segments if inventory.has_stress else real_words.stressless_symbols(theirs)
        numbers = [inventory.number(symbol) for symbol in symbols]
        if None in numbers:
            return transcribe_for(words.forms.to_list(), inventory).lexicon
        return Lexicon.of_lengths(inventory, np.array(numbers)[words.segments], words.lengths)

    def scores(self, words: Lexicon, column: str = "score") -> Floats:
        return np.asarray(self.model.measure(self.read(words))[column], dtype=np.float64)

    def is_real(self, words: Lexicon) -> Bools:
        known = real_words.dictionary(self.model.inventory)
        return real_words.among(self.read(words), self._forms, known)

    @cached_property
    def _forms(self) -> set[str]:
        return set() if self.words is None else set(real_words.stressless(self.words))

    @cached_property
    def habits(self) -> list[Condition]:
        """A vowel and one main stress, where the language asks for them."""
        inventory, words = self.inventory, self.words
        vowels, main = inventory.vowels, real_words.stresses(inventory) == 1
        habits = [
            (main, tally("have one main stress", main, Span(1, 1))),
            (vowels, Condition("have a vowel", lambda words: words.count(vowels) > 0)),
        ]
        return [
            habit
            for members, habit in habits
            if (members.any() if words is None else habit.holds(words).mean() >= _NEARLY_ALL)
        ]

    def gaps(self, inventory: Inventory, symbols: Bools) -> Gaps | None:
        """Among the `symbols` of some inventory, the sequences that this language lacks."""
        if self.words is None:
            return None
        own, theirs = self._sounds(inventory)
        # Only the sounds that were asked about are told apart, so the tables stay small.
        kept, theirs = np.unique(theirs[symbols], return_inverse=True)
        size = len(kept) + 1
        numbers = np.where(np.isin(own, kept), np.searchsorted(kept, own), len(kept))
        grams = numbers[windows(self.words, 3, len(own) - 1).grams]
        counts = np.bincount(np.ravel_multi_index(tuple(grams.T), (size,) * 3), minlength=size**3)
        triples = counts.reshape(size, size, size)
        before, pairs = triples.sum(axis=2), triples.sum(axis=0)
        expected = before[:, :, None] * (pairs / pairs.sum(axis=1, keepdims=True).clip(1))
        cells = np.ix_(theirs, theirs, theirs)
        return Gaps(pairs[np.ix_(theirs, theirs)] == 0, triples[cells] == 0, expected[cells])

    def attested_pairs(self, inventory: Inventory) -> Condition:
        own, theirs = self._sounds(inventory)
        seen = np.zeros((len(own) + 1,) * 2, dtype=bool)
        if self.words is None:
            known = own[np.append(self.inventory.attested, True)]
            seen[np.ix_(known, known)] = True
        else:
            seen[tuple(own[windows(self.words, 2, len(own) - 1).grams.T])] = True

        def holds(words: Lexicon) -> Bools:
            grams, owners, _ = windows(words, 2, len(inventory))
            unseen = owners[~seen[tuple(theirs[grams.T])]]
            return ~np.isin(np.arange(len(words)), unseen)

        return Condition(f"have only pairs of segments that occur in {self.name}", holds)

    def _sounds(self, inventory: Inventory) -> tuple[Ints, Ints]:
        """A number for each own symbol, and for each of another inventory; -1 if it is foreign.

        Between two inventories, stress is not compared.
        """
        own = self.inventory
        if inventory.segments == own.segments:
            return np.arange(len(own) + 1), np.arange(len(own) + 1)
        numbers = np.unique(real_words.stressless_symbols(own), return_inverse=True)[1]
        # A symbol written twice, with a space, is not split into smaller ones.
        read = transcribe_for([f"{symbol} {symbol}" for symbol in inventory.segments], own).lexicon
        firsts = (read.word(i)[0] if read.lengths[i] == 2 else len(own) for i in range(len(read)))
        theirs = [numbers[first] if first < len(own) else -1 for first in firsts]
        return np.append(numbers, len(own)), np.append(theirs, len(own))

    def acceptable(self) -> Condition:
        """Scoring like all but the worst real words of about the same length.

        A model flatters its own training words, so it is also enough to score like the middling
        new word that the model itself comes up with.
        """
        drawn = self._proposer().sample(_NORM_WORDS, np.random.default_rng(0))
        new = drawn.take(~self.is_real(drawn))
        norms = [_Norm(new.lengths, self.scores(new), 0.5)] if len(new) else []
        if self.words is not None:
            real = self.words.merged()
            real = real.take(np.arange(0, len(real), len(real) // _NORM_WORDS + 1))
            norms.append(_Norm(real.lengths, self.scores(real), _WORST_REAL))

        def miss(words: Lexicon) -> Floats:
            lengths, which = np.unique(words.lengths, return_inverse=True)
            floors = [min(norm.floor(length) for norm in norms) for length in lengths]
            return np.asarray(np.array(floors)[which] - self.scores(words))

        return graded(f"score well enough in {self.name}", miss)

    def _proposer(self) -> MaxentGrammar | NgramModel:
        model = self.model
        return model if isinstance(model, MaxentGrammar) and model.norms else self.ngrams

    @cached_property
    def ngrams(self) -> NgramModel:
        """A model that cannot propose words still picks among those of its lexicon's trigrams."""
        model = self.model
        if isinstance(model, NgramModel):
            return model
        if isinstance(model, WordlikenessModel) and model.inventory is self.inventory:
            return model.typicality.trigrams
        if self.words is None:
            raise PhonotaxError(
                f"This needs the training words of {self.name}, which holds none. Name them with "
                "--lexicon, or save the model again without --no-words."
            )
        return NgramModel.learn(self.words)


class _Norm(NamedTuple):
    lengths: Ints
    scores: Floats
    quantile: float

    def floor(self, length: int) -> float:
        """That quantile of the scores of the words nearest in length."""
        distances = np.abs(self.lengths - length)
        near = self.scores[distances <= np.sort(distances)[:_PEERS][-1]]
        return float(np.quantile(np.nan_to_num(near, nan=-np.inf), self.quantile, method="lower"))
