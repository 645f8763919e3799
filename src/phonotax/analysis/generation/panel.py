"""Which model proposes words, which others must accept them, and the columns that they fill."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from numbers import Integral

import numpy as np
import polars as pl

from phonotax.analysis.generation.conditions import Condition
from phonotax.analysis.generation.judges import Judge
from phonotax.analysis.scoring import Models, named_models
from phonotax.errors import PhonotaxError
from phonotax.formats.lexicons import read_lexicon
from phonotax.formats.words import read_words
from phonotax.models.base import Model
from phonotax.models.comparative.classifier import Classifier
from phonotax.models.kinds import DEFAULT_MODEL, learn, load
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.table import Table


@dataclass(frozen=True)
class Panel:
    """The first of `languages` proposes the words, which are written in its symbols."""

    languages: tuple[Judge, ...]
    classifiers: tuple[Judge, ...]

    @property
    def inventory(self) -> Inventory:
        return self.languages[0].inventory

    def legal(self) -> Iterator[Condition]:
        """With several languages, what it takes to be legal in each."""
        for judge in self.languages if len(self.languages) > 1 else ():
            yield judge.attested_pairs(self.inventory)
            yield judge.acceptable()

    def scores(self, words: Lexicon) -> pl.DataFrame:
        """`score`; then each language's score, if several, and each population's probability."""
        columns = {"score": self.languages[0].scores(words)}
        if len(self.languages) > 1:
            columns |= {f"score_{judge.name}": judge.scores(words) for judge in self.languages}
        for judge in self.classifiers:
            suffix = f"_{judge.name}" if len(self.classifiers) > 1 else ""
            measured = judge.model.measure(judge.read(words))
            columns |= {n + suffix: np.asarray(c) for n, c in measured.items() if n != "note"}
        return pl.DataFrame(columns)

    @property
    def column_names(self) -> list[str]:
        return self.scores(Lexicon.of(self.inventory, [[0]])).columns


def seat(models: Models, lexicon: Lexicon | None) -> Panel:
    """`lexicon` stands in for the training words of the first language."""
    if isinstance(models, Integral):
        raise PhonotaxError(
            f"A model is wanted here, not a number. For how many, write n={models}."
        )
    judges = [_judge(name, model) for name, model in named_models(models).items()]
    if not judges:
        raise PhonotaxError("Give at least one model.")
    for judge in judges:
        judge.model.require_columns(
            Table(), "New words have none, so choose a model that reads only sounds."
        )
    classifiers = tuple(judge for judge in judges if isinstance(judge.model, Classifier))
    languages = [judge for judge in judges if judge not in classifiers]
    # An English model reads IPA, but no other reads ARPAbet.
    languages.sort(key=lambda judge: judge.model.inventory.is_arpabet)
    if not languages:
        languages = [_proposer(classifiers[0], lexicon)]
    elif lexicon is not None:
        languages[0] = _with_words(languages[0], lexicon)
    return Panel(tuple(languages), classifiers)


def _judge(name: str, model: Model) -> Judge:
    """The bundled English model ignores stress, but a word to be said aloud needs it."""
    if model.kind == "wordlikeness" and model is load(DEFAULT_MODEL):
        return _english(name)
    return Judge(name, model, getattr(model, "words", None))


@lru_cache(maxsize=1)
def _english(name: str) -> Judge:
    return Judge(name, load(DEFAULT_MODEL), read_lexicon(DEFAULT_MODEL).bare())


def _proposer(classifier: Judge, lexicon: Lexicon | None) -> Judge:
    """A comparative grammar only sorts words, so another model must come up with them."""
    if lexicon is not None:
        return _judge("ngram", learn(lexicon, "ngram"))
    if not classifier.model.inventory.is_arpabet:
        raise PhonotaxError(
            f"{classifier.name} is a comparative grammar, which sorts words but cannot make them. "
            "Add a second --model, learned from the language's words, or name those with --lexicon."
        )
    return _judge(DEFAULT_MODEL, load(DEFAULT_MODEL))


def _with_words(judge: Judge, lexicon: Lexicon) -> Judge:
    inventory = judge.inventory
    words = read_words(lexicon, inventory, needs_features=False).lexicon
    # A word with a segment that the model lacks can be neither drawn nor copied.
    words = words.take(words.count(np.arange(len(words.inventory)) >= len(inventory)) == 0)
    if not len(words):
        raise PhonotaxError(f"No word of --lexicon is written in the segments of {judge.name}.")
    own = [] if judge.words is None else [judge.words]
    return replace(judge, words=Lexicon.joined(inventory, [*own, words]))
