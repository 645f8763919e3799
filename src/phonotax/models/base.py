"""What every model does: score, explain, save."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, overload

import numpy as np
import polars as pl
from numpy.typing import NDArray

from phonotax.arrays import Floats, Ints, Json
from phonotax.errors import Message, MissingColumn, Option, PhonotaxError, quoted
from phonotax.formats.model_files import model_text, write_model
from phonotax.formats.reading import WordReading
from phonotax.formats.tables import LexiconSource
from phonotax.formats.words import AS_SOUNDS, PandasFrame, ReadWords, read_words, with_measures
from phonotax.formats.writing import Destination
from phonotax.models.explanation import Explanation
from phonotax.models.parts import Combine, Domain, Parts, Rescoring
from phonotax.models.spelling.reading import Spellings
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.table import Table, with_new_columns
from phonotax.presentable import Presentable
from phonotax.settings import method, setting

if TYPE_CHECKING:
    from phonotax.automata.alphabet import Alphabet
    from phonotax.automata.distribution import StringDistribution
    from phonotax.phonology.constraint import Constraint

Columns = Mapping[str, NDArray[Any] | pl.Series]


class Ngrams(Protocol):
    """What generation needs of an n-gram model."""

    @property
    def order(self) -> int: ...

    @property
    def _has_tiers(self) -> bool: ...

    def _trigram_probabilities(self, symbols: Ints) -> Floats: ...

    def log_probability(self, lexicon: Lexicon) -> Floats: ...

    def sample(self, n: int, rng: np.random.Generator, lengths: Ints | None = None) -> Lexicon: ...


class WordsToScore(WordReading):
    words: LexiconSource = setting(
        "Transcriptions or spellings, or a table of them.", kw_only=False
    )


class OneWord(WordReading):
    word: LexiconSource = setting("A transcription or a spelling.", kw_only=False)
    column: Mapping[str, str] | None = setting(
        "The word's value in a column that constraints read, such as spelling.", default=None
    )


if TYPE_CHECKING:
    import pandas

    class _PandasToScore(WordsToScore):
        words: PandasFrame = setting("", kw_only=False)


# A kind of model gives `_measure`, `_account`, `_to_json` and `_from_json`. The lexicons that it
# is handed number their segments as `inventory` does, and may have further segments after those.
class Model(Presentable, ABC):
    """What every kind of model does: `score`, `explain` and `save`."""

    kind: ClassVar[str]
    _needs_features: ClassVar[bool] = True
    # What the value of one of its `_parts` is.
    _part_unit: ClassVar[str] = "score"
    inventory: Inventory

    @abstractmethod
    def _measure(self, lexicon: Lexicon) -> Columns:
        """The model's columns, `score` first. A NaN there needs its reason in a `note` column."""

    @abstractmethod
    def _account(self, word: Lexicon) -> Explanation:
        """Why the one word of this lexicon gets its score."""

    @abstractmethod
    def _to_json(self, words: bool = True) -> Json:
        """All but the kind and the inventory. Without `words`, nothing lists the training words."""

    @classmethod
    @abstractmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self: ...

    @classmethod
    def _learn(cls, lexicon: Lexicon, settings: Any) -> Self:
        """For a kind that is counted from a lexicon, with the settings of that kind."""
        raise NotImplementedError

    @property
    def holds_words(self) -> bool:
        """Whether the saved model has transcriptions of training words in it."""
        return False

    @property
    def _needs_columns(self) -> list[str]:
        """The user's columns, such as `spelling`, that it reads beside the sounds."""
        return []

    def _require_columns(self, table: Table, advice: str) -> None:

        for name in self._needs_columns:
            if table.find(name) is None:
                raise MissingColumn(
                    f"This {self.kind} model needs the column {quoted(name)}. ", advice
                )

    def _parts(self, lexicon: Lexicon) -> Parts:
        """The n-grams, constituents or violations of each word, for a kind that has them."""
        raise PhonotaxError(
            f"A {self.kind} model scores a word as a whole, so it has no worst part, onset or "
            "rhyme. Use a maxent, ngram, positional, class-bigram or constituent model."
        )

    def rescored(self, combine: Combine = "cumulative", over: Domain = "word") -> Model:
        """This model, scoring by the sum or the worst of its parts in the word, onset or rhyme.

        Examples
        --------
        >>> bigrams = phonotax.learn(["p a t", "t a p"], "ngram", order=2, smoothing="none")
        >>> round(bigrams.rescored("worst").score("p a t")["score"].item(), 3)    # ln 1/2
        -0.693
        """

        return self if (combine, over) == ("cumulative", "word") else Rescored(self, combine, over)

    def _read(self, words: LexiconSource, reading: WordReading = AS_SOUNDS) -> ReadWords:
        return read_words(
            words,
            self.inventory,
            reading,
            needs_features=self._needs_features,
            spellings=self._spellings,
        )

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.inventory, self._training_words)

    if TYPE_CHECKING:

        @overload
        @method(_PandasToScore)
        def score(self, settings: WordsToScore) -> pandas.DataFrame: ...  # type: ignore[overload-overlap]
        @overload
        @method(WordsToScore)
        def score(self, settings: WordsToScore) -> pl.DataFrame: ...

    @method(WordsToScore)
    def score(self, settings: WordsToScore) -> pl.DataFrame | pandas.DataFrame:
        """Score words.

        Returns
        -------
        polars.DataFrame, or pandas.DataFrame if one was given
            The rows and columns of the words, then the model's columns, `read_as` and `note`.

        Examples
        --------
        >>> phonotax.load("english").score(["blɪk"])["read_as"].item()
        'B L IH K'
        """
        read = self._read(settings.words, settings)
        table = with_new_columns(read.table.frame, self._columns(read))
        return with_measures(settings.words, read.table, table)

    def _columns(self, words: ReadWords) -> pl.DataFrame:
        """One row for each word. One with no score has nulls, and the reason in `note`."""
        self._require_columns(words.table, "Give the words in a file or table that has it.")
        return by_row(words, self._measure)

    @method(OneWord)
    def explain(self, settings: OneWord) -> Explanation:
        """Show why a word gets its score.

        Returns
        -------
        Explanation
            The `parts` of the score, each with the segments that it matched.

        Examples
        --------
        >>> phonotax.load("english").explain("bnɪk").segments
        ['B', 'N', 'IH', 'K']
        """
        return self._explained(settings)

    def _explained(self, settings: OneWord) -> Explanation:
        word = settings.word
        if isinstance(word, str):
            cells = {name: [value] for name, value in (settings.column or {}).items()}
            frame = pl.DataFrame({**cells, "form": [word]})
            word = Table(frame, "the word", has_header=False) if cells else [word]
        read = self._read(word, settings)
        if len(read.table) != 1:
            raise PhonotaxError(f"explain takes one word, not {len(read.table)}.")
        if read.faults:
            raise PhonotaxError(f"The word has no score: {read.faults[0]}.")
        self._require_columns(
            read.table, Message("Give its name and value with ", Option("column"), ".")
        )
        return self._account(read.lexicon).noted(read.notes.get(0, ""))

    def _saved(self, words: bool = True) -> Json:
        """The whole model as JSON, which `kinds.model_from_json` reads."""
        return {"kind": self.kind, **self._to_json(words), "inventory": self.inventory.to_json()}

    def save(self, path: Destination, words: bool = True) -> Path:
        """Write the model as JSON, for `load`. Without `words`, it lists no training words.

        Examples
        --------
        >>> phonotax.load(phonotax.load("hayes2014").save("copy.json")).kind
        'comparative'
        """
        return write_model(path, model_text(self._saved(words)))

    # What generation asks of a model. With these defaults, it only scores words that others make.

    def _training_words(self) -> Lexicon | None:
        """Those that it holds, in its own segments."""
        return None

    def _real_words(self) -> Lexicon | None:
        """The words for new ones to resemble. They may mark stress though the model does not."""
        return self._training_words()

    def _with_stress(self, words: Lexicon, stressed: Lexicon) -> Lexicon:
        """`words` in its own segments, to measure, given the same words with any stress marks."""
        return words

    def _populations(self) -> tuple[str, ...]:
        """Those that it sorts words into, each with a column `p_<name>`."""
        return ()

    def _weighted_constraints(self) -> list[Constraint]:
        """The patterns that it penalises."""
        return []

    def _string_distribution(self) -> tuple[Alphabet, StringDistribution] | None:
        """P(word | length), where weighted constraints define it."""
        return None

    def _length_probabilities(self, longest: int) -> Floats | None:
        """The log of P(length) from 0 up, to go with `_string_distribution`."""
        return None

    def _draw(self, n: int, rng: np.random.Generator) -> Lexicon | None:
        """Words from those two distributions, where it has both."""
        return None

    def _ngrams(self, *, exact: bool) -> Ngrams | None:
        """N-grams of its training words; if `exact`, only those that give its own probabilities."""
        return None


def by_row(words: ReadWords, measure: Callable[[Lexicon], Columns]) -> pl.DataFrame:
    """The measures of the readable words in the rows of all, with `read_as` and `note` last."""
    lexicon = words.lexicon if len(words.lexicon) else Lexicon.of(words.lexicon.inventory, [[0]])
    measured = pl.concat(
        pl.DataFrame(dict(measure(batch))).with_columns(read_as=batch.forms)
        for batch in lexicon.batches()
    )
    finite = pl.col(pl.Float64).is_finite()
    measured = measured.with_columns(pl.when(finite).then(pl.col(pl.Float64)).name.keep())
    if not words.readable.all() or not len(words.lexicon):
        rows = pl.Series(np.cumsum(words.readable) - 1).set(pl.Series(~words.readable), None)
        measured = measured.select(pl.all().gather(rows))
    notes = pl.repeat(None, len(words.table), dtype=pl.String, eager=True)
    if words.notes:
        notes = notes.scatter(sorted(words.notes), [words.notes[r] for r in sorted(words.notes)])
    own = pl.col("note").replace("", None) if "note" in measured.columns else pl.lit(None)
    note = pl.concat_str(pl.lit(notes), own, separator="; ", ignore_nulls=True)
    return measured.select(pl.exclude("note"), note=note.replace("", None))


class SummedModel(Model):
    """A kind that gives `_parts` needs no `_measure` or `_account` of its own."""

    # What is added to every score.
    _constant: ClassVar[float] = 0.0

    @abstractmethod
    def _parts(self, lexicon: Lexicon) -> Parts: ...

    def _measure(self, lexicon: Lexicon) -> Columns:
        return self._summed(self._parts(lexicon), len(lexicon))

    def _account(self, word: Lexicon) -> Explanation:
        parts = self._parts(word)
        values = pl.DataFrame(dict(self._measure(word))).row(0, named=True)
        note = values.pop("note") or ""
        score = values["score"]
        verdict = f"score {score:.3f}, {self._rule}" if math.isfinite(score) else "no score"
        described = [parts.describe(index) for index in range(len(parts.values))]
        return Explanation(word.symbols(0), verdict, values, described, self._part_unit, note=note)

    @property
    def _rule(self) -> str:
        return f"{f'{self._constant:g} plus ' if self._constant else ''}the sum of its parts"

    def _summed(self, parts: Parts, words: int) -> Columns:
        reasons = parts.impossible()
        notes = pl.Series([reasons.get(word) for word in range(words)], dtype=pl.String)
        return {"score": self._constant + parts.sums(words), "note": notes}


@dataclass(frozen=True, eq=False, repr=False)
class Rescored(SummedModel):
    """Another model, scoring by its worst part, or over the onset or the rhyme alone."""

    kind = "rescored"

    model: Model
    combine: Combine
    over: Domain

    def __post_init__(self) -> None:
        Rescoring(combine=self.combine, over=self.over)
        for name in ("inventory", "_needs_features", "_part_unit"):
            object.__setattr__(self, name, getattr(self.model, name))

    def _parts(self, lexicon: Lexicon) -> Parts:
        parts = self.model._parts(lexicon).within(self.over, lexicon)
        return parts.worst() if self.combine == "worst" else parts

    @property
    def _rule(self) -> str:
        way = "the worst part" if self.combine == "worst" else "the sum of the parts"
        return f"{way} of the {self.over}"

    def _training_words(self) -> Lexicon | None:
        return self.model._training_words()

    @property
    def holds_words(self) -> bool:
        return self.model.holds_words

    def _to_json(self, words: bool = True) -> Json:
        settings = {"combine": self.combine, "over": self.over}
        return {"settings": settings, "model": self.model._saved(words)}

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(saved["model"], **saved["settings"])
