"""The models that propose and score new words, and what their real words are like."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from numbers import Integral
from typing import NamedTuple

import numpy as np
import polars as pl

from phonotax.analysis.generation import real_words
from phonotax.analysis.generation.conditions import Condition, Span, graded, tally
from phonotax.analysis.generation.faults import Faults
from phonotax.analysis.generation.likeness import is_english
from phonotax.analysis.generation.real_words import KnownWords
from phonotax.analysis.scoring import Models, named_models
from phonotax.arrays import Bools, Floats, Ints
from phonotax.automata.windows import windows
from phonotax.errors import Option, PhonotaxError
from phonotax.formats.words import read_words
from phonotax.models.base import Columns, Model, Ngrams
from phonotax.models.kinds import DEFAULT_MODEL, load
from phonotax.models.ngram import NgramModel
from phonotax.models.settings import NgramSettings
from phonotax.models.spelling.reading import Spellings
from phonotax.models.spelling.speller import Speller
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.pronouncing import stresses, stressless_symbols
from phonotax.phonology.table import Table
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
class Scorer:
    """A model and its training words, if known. It reads words over any inventory."""

    name: str
    model: Model
    words: Lexicon | None = None
    # A spelling model that was given beside it.
    given_speller: Speller | None = None

    @property
    def inventory(self) -> Inventory:
        """That of the real words, which may mark stress though the model does not."""
        return self.model.inventory if self.words is None else self.words.inventory

    def read(self, words: Lexicon) -> Lexicon:
        """The words as the model takes them."""
        return converted(words, self.model.inventory)

    def own(self, words: Lexicon) -> Lexicon:
        """The words as the real ones are written."""
        return converted(words, self.inventory)

    def scores(self, words: Lexicon, column: str = "score") -> Floats:
        return np.asarray(self.measured(words)[column], dtype=np.float64)

    def measured(self, words: Lexicon) -> Columns:
        return self.model._measure(self.model._with_stress(self.read(words), words))

    def is_real(self, words: Lexicon) -> Bools:
        return self.real.sound_like(self.own(words))

    @cached_property
    def real(self) -> KnownWords:
        if is_english(self.inventory):
            return real_words.with_english(self.words)
        return KnownWords.of([] if self.words is None else [self.words])

    @cached_property
    def faults(self) -> Faults:
        return Faults(self.words)

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.inventory, lambda: self.words, self.given_speller)

    @property
    def speller(self) -> Speller | None:
        """None for a scrap of English, such as its onsets, which has no words to spell."""
        scrap = self.inventory.is_arpabet and not is_english(self.inventory)
        return None if scrap and not self.given_speller else self.spellings.speller

    @cached_property
    def default_conditions(self) -> list[Condition]:
        """A vowel and one main stress, where the language asks for them."""
        inventory, words = self.inventory, self.words
        vowels, main = inventory.vowels, stresses(inventory) == 1
        usual = [
            (main, tally("have one main stress", main, Span(1, 1))),
            (vowels, Condition("have a vowel", lambda words: words.count(vowels) > 0)),
        ]
        return [
            each
            for members, each in usual
            if (members.any() if words is None else each.holds(words).mean() >= _NEARLY_ALL)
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
        numbers = np.unique(stressless_symbols(own), return_inverse=True)[1]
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
        rng = np.random.default_rng(0)
        drawn = self.model._draw(_NORM_WORDS, rng) or self.ngrams.sample(_NORM_WORDS, rng)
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

    @cached_property
    def ngrams(self) -> Ngrams:
        """A model that cannot propose words still picks among those of its lexicon's trigrams."""
        own = self.model._ngrams(exact=False)
        if own is not None and self.model.inventory is self.inventory:
            return own
        if self.words is None:
            raise PhonotaxError(
                f"This needs the training words of {self.name}, which holds none. Name them with ",
                Option("lexicon"),
                ", or use a copy of the model that holds them.",
            )
        return NgramModel._learn(self.words, NgramSettings())


def converted(words: Lexicon, inventory: Inventory) -> Lexicon:
    """The words over another inventory, which is extended if it must be."""
    theirs = words.inventory
    if theirs.segments[: len(inventory)] == inventory.segments:
        return words
    symbols = theirs.segments if inventory.has_stress else stressless_symbols(theirs)
    numbers = [inventory.number(symbol) for symbol in symbols]
    if None in numbers:
        return transcribe_for(words.forms.to_list(), inventory).lexicon
    return Lexicon.of_lengths(inventory, np.array(numbers)[words.segments], words.lengths)


class _Norm(NamedTuple):
    lengths: Ints
    scores: Floats
    quantile: float

    def floor(self, length: int) -> float:
        """That quantile of the scores of the words nearest in length."""
        distances = np.abs(self.lengths - length)
        near = self.scores[distances <= np.sort(distances)[:_PEERS][-1]]
        return float(np.quantile(np.nan_to_num(near, nan=-np.inf), self.quantile, method="lower"))


@dataclass(frozen=True)
class Scorers:
    """The first of `languages` proposes the words, which are written in its symbols."""

    languages: tuple[Scorer, ...]
    classifiers: tuple[Scorer, ...]

    @property
    def main(self) -> Scorer:
        return self.languages[0]

    @property
    def inventory(self) -> Inventory:
        return self.main.inventory

    def legal(self) -> Iterator[Condition]:
        """With several languages, what it takes to be legal in each."""
        for scorer in self.languages if len(self.languages) > 1 else ():
            yield scorer.attested_pairs(self.inventory)
            yield scorer.acceptable()

    def scores(self, words: Lexicon) -> pl.DataFrame:
        """`score`; then each language's score, if several, and each population's probability."""
        columns = {"score": self.main.scores(words)}
        if len(self.languages) > 1:
            columns |= {f"score_{scorer.name}": scorer.scores(words) for scorer in self.languages}
        for scorer in self.classifiers:
            suffix = f"_{scorer.name}" if len(self.classifiers) > 1 else ""
            measured = scorer.measured(words)
            columns |= {n + suffix: np.asarray(c) for n, c in measured.items() if n != "note"}
        return pl.DataFrame(columns)

    @property
    def column_names(self) -> list[str]:
        return self.scores(Lexicon.of(self.inventory, [[0]])).columns


def read_scorers(models: Models, lexicon: Lexicon | None) -> Scorers:
    """`lexicon` stands in for the training words of the first language."""
    if isinstance(models, Integral):
        raise PhonotaxError(
            f"A model is wanted here, not a number. For how many, write n={models}."
        )
    given = [_scorer(name, model) for name, model in named_models(models).items()]
    if not given:
        raise PhonotaxError("Give at least one model.")
    for scorer in given:
        scorer.model._require_columns(
            Table(), "New words have none, so choose a model that reads only sounds."
        )
    classifiers = tuple(scorer for scorer in given if scorer.model._populations())
    spellers = [scorer for scorer in given if scorer.model._spellings.own_speller]
    languages = [scorer for scorer in given if scorer not in (*classifiers, *spellers)]
    # An English model reads IPA, but no other reads ARPAbet.
    languages.sort(key=lambda scorer: scorer.model.inventory.is_arpabet)
    if not languages and spellers:
        languages = [_proposer(spellers[0], spellers[0].words if lexicon is None else lexicon)]
    elif not languages:
        languages = [_proposer(classifiers[0], lexicon)]
    elif lexicon is not None:
        languages[0] = _with_words(languages[0], lexicon)
    if spellers:
        languages[0] = replace(languages[0], given_speller=spellers[0].model._spellings.own_speller)
    return Scorers(tuple(languages), classifiers)


@lru_cache(maxsize=4)
def _scorer(name: str, model: Model) -> Scorer:
    """The last few are kept with what they have counted, as the page asks again and again."""
    return Scorer(name, model, model._real_words())


def _proposer(classifier: Scorer, lexicon: Lexicon | None) -> Scorer:
    """A comparative grammar only sorts words, so another model must come up with them."""
    if lexicon is not None:
        return _scorer("ngram", NgramModel._learn(lexicon, NgramSettings()))
    if not classifier.model.inventory.is_arpabet:
        raise PhonotaxError(
            f"{classifier.name} is a comparative grammar, which sorts words but cannot make them. "
            "Add a second ",
            Option("model"),
            ", learned from the language's words, or name those with ",
            Option("lexicon"),
            ".",
        )
    return _scorer(DEFAULT_MODEL, load(DEFAULT_MODEL))


def _with_words(scorer: Scorer, lexicon: Lexicon) -> Scorer:
    inventory = scorer.inventory
    words = read_words(lexicon, inventory, needs_features=False).lexicon
    # A word with a segment that the model lacks can be neither drawn nor copied.
    words = words.take(words.count(np.arange(len(words.inventory)) >= len(inventory)) == 0)
    if not len(words):
        raise PhonotaxError(
            "No word of ", Option("lexicon"), f" is written in the segments of {scorer.name}."
        )
    own = [] if scorer.words is None else [scorer.words]
    return replace(scorer, words=Lexicon.joined(inventory, [*own, words]))
