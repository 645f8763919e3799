"""What every model does: score, explain, save."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from phonotax.arrays import Floats, Ints, Json
from phonotax.errors import MissingColumn, PhonotaxError, quoted
from phonotax.formats.model_files import model_text
from phonotax.formats.tables import TableSource
from phonotax.formats.words import WordReading, Words, read_words
from phonotax.formats.writing import Destination, write_file
from phonotax.models.explanation import Explanation
from phonotax.models.parts import Combine, Domain, Parts
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.presentable import Presentable
from phonotax.table import Table, with_new_columns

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


class Model(Presentable, ABC):
    """A kind of model gives `measure`, `account`, `to_json` and `from_json`.

    The lexicons that it is handed number their segments as `inventory` does, and may have further
    segments after those.
    """

    kind: ClassVar[str]
    view: ClassVar[str] = "models.model_view"
    needs_features: ClassVar[bool] = True
    # What the value of one of its `parts` is.
    part_unit: ClassVar[str] = "score"
    inventory: Inventory

    @abstractmethod
    def measure(self, lexicon: Lexicon) -> Columns:
        """The model's columns, `score` first. A NaN there needs its reason in a `note` column."""

    @abstractmethod
    def account(self, word: Lexicon) -> Explanation:
        """Why the one word of this lexicon gets its score."""

    @abstractmethod
    def to_json(self, words: bool = True) -> Json:
        """All but the kind and the inventory. Without `words`, nothing lists the training words."""

    @classmethod
    @abstractmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self: ...

    @property
    def holds_words(self) -> bool:
        """Whether the saved model has transcriptions of training words in it."""
        return False

    @property
    def needs_columns(self) -> list[str]:
        """The user's columns, such as `spelling`, that it reads beside the sounds."""
        return []

    def require_columns(self, table: Table, advice: str) -> None:
        """In the `advice` on how to give a column, `{}` stands for its name."""
        for name in self.needs_columns:
            if table.find(name) is None:
                raise MissingColumn(
                    f"This {self.kind} model needs the column {quoted(name)}. {advice.format(name)}"
                )

    def parts(self, lexicon: Lexicon) -> Parts:
        """The n-grams, constituents or violations of each word, for a kind that has them."""
        raise PhonotaxError(
            f"A {self.kind} model scores a word as a whole, so it has no worst part, onset or "
            "rhyme. Use a maxent, ngram, positional, class-bigram or constituent model."
        )

    def rescored(self, combine: Combine = "cumulative", over: Domain = "word") -> "Model":
        """This model, scoring by the sum or the worst of its parts in the word, onset or rhyme."""
        from phonotax.models.rescored import Rescored

        return self if (combine, over) == ("cumulative", "word") else Rescored(self, combine, over)

    def read(self, words: TableSource, **reading: Unpack[WordReading]) -> Words:
        return read_words(words, self.inventory, needs_features=self.needs_features, **reading)

    def score(self, words: TableSource, **reading: Unpack[WordReading]) -> pl.DataFrame:
        """The rows and columns of `words`, then the model's columns, `read_as` and `note`."""
        read = self.read(words, **reading)
        return with_new_columns(read.table.frame, self.columns(read))

    def columns(self, words: Words) -> pl.DataFrame:
        """One row for each word. One with no score has nulls, and the reason in `note`."""
        self.require_columns(words.table, "Give the words in a file or table that has it.")
        return by_row(words, self.measure)

    def explain(self, word: TableSource, **reading: Unpack[WordReading]) -> Explanation:
        """`word` is a transcription, or a table of one row if constraints read its columns."""
        read = self.read([word] if isinstance(word, str) else word, **reading)
        if len(read.table) != 1:
            raise PhonotaxError(f"explain takes one word, not {len(read.table)}.")
        if read.faults:
            raise PhonotaxError(f"The word has no score: {read.faults[0]}.")
        self.require_columns(read.table, "Give it with --column {}=VALUE.")
        return self.account(read.lexicon).noted(read.notes.get(0, ""))

    def saved(self, words: bool = True) -> Json:
        """The whole model as JSON, which `kinds.model_from_json` reads."""
        return {"kind": self.kind, **self.to_json(words), "inventory": self.inventory.to_json()}

    def save(self, path: Destination, words: bool = True) -> Path:
        return write_file(path, model_text(self.saved(words)))

    # What generation asks of a model. With these defaults, it only scores words that others make.

    def _training_words(self) -> Lexicon | None:
        """Those that it holds, in its own segments."""
        return None

    def _real_words(self) -> Lexicon | None:
        """The words for new ones to resemble. They may mark stress though the model does not."""
        return self._training_words()

    def _populations(self) -> tuple[str, ...]:
        """Those that it sorts words into, each with a column `p_<name>`."""
        return ()

    def _weighted_constraints(self) -> "list[Constraint]":
        """The patterns that it penalises."""
        return []

    def _string_distribution(self) -> "tuple[Alphabet, StringDistribution] | None":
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


def by_row(words: Words, measure: Callable[[Lexicon], Columns]) -> pl.DataFrame:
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
