"""Compared absolute phonotactics, equation 4 of Hayes (2014): one model for each population."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import polars as pl

from phonotax.arrays import Floats, Json
from phonotax.models.base import Columns, Model
from phonotax.models.comparative.classifier import Classifier
from phonotax.models.explanation import Explanation, Part
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.models.ngram import NgramModel
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ComparedAbsolute(Classifier):
    """A population's probability is proportional to exp(slope × its model's evidence + offset).

    With true probabilities on every side, the evidence is their log, the slopes are 1 and the
    offsets are the log prior.
    """

    kind: ClassVar[str] = "compared-absolute"
    _needs_features: ClassVar[bool] = False

    sides: tuple[Model, ...]
    slopes: Floats
    offsets: Floats

    @property
    def holds_words(self) -> bool:
        return any(side.holds_words for side in self.sides)

    @property
    def _needs_columns(self) -> list[str]:
        return [name for side in self.sides for name in side._needs_columns]

    def _evidence(self, lexicon: Lexicon) -> Floats:
        stems = self.affixes.stems(lexicon)
        return np.column_stack([side_evidence(side, stems)[0] for side in self.sides])

    def _probabilities(self, lexicon: Lexicon) -> Floats:
        merit = np.nan_to_num(
            self._evidence(lexicon) * self.slopes + self.offsets, nan=-np.inf, neginf=-np.inf
        )
        with np.errstate(invalid="ignore"):
            return np.asarray(np.exp(merit - np.logaddexp.reduce(merit, axis=1, keepdims=True)))

    def _measure(self, lexicon: Lexicon) -> Columns:
        columns = dict(super()._measure(lexicon))
        impossible = np.isnan(np.asarray(next(iter(columns.values()))))
        return columns | {
            "note": pl.Series(np.where(impossible, "no population's model allows this word", ""))
        }

    def _account(self, word: Lexicon) -> Explanation:
        probabilities, evidence = self._probabilities(word)[0], self._evidence(word)[0]
        parts = [
            Part(f"as {name}", value, remark=f"by its {side.kind} model")
            for name, side, value in zip(
                self.populations, self.sides, evidence.tolist(), strict=True
            )
        ]
        tables = {
            f"As {name}": side.explain(self.affixes.stems(word), read_as="sounds").table
            for name, side, value in zip(self.populations, self.sides, evidence, strict=True)
            if np.isfinite(value)
        }
        values = {f"p_{name}": p for name, p in zip(self.populations, probabilities, strict=True)}
        unit = "log probability" if (self.slopes == 1).all() else "score"
        return Explanation(
            word.symbols(0), self._verdict(probabilities), values, parts, unit, tables
        ).noted(self._stem_note(word))

    def _to_json(self, words: bool = True) -> Json:
        return {
            **super()._to_json(words),
            "slopes": self.slopes.tolist(),
            "offsets": self.offsets.tolist(),
            "sides": [side._saved(words) for side in self.sides],
        }

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        shared = cls._shared_fields(saved, inventory)
        size = len(shared["populations"])
        slopes, offsets = (np.array(saved[n], float).reshape(size) for n in ("slopes", "offsets"))
        sides = tuple(saved["sides"][number] for number in range(size))
        return cls(**shared, sides=sides, slopes=slopes, offsets=offsets)


def side_evidence(side: Model, lexicon: Lexicon) -> tuple[Floats, bool]:
    """A side's log probabilities if it has them, else its scores; and which of the two it is."""
    read = side._read(lexicon)
    if isinstance(side, NgramModel) and read.readable.all():
        return side.log_probability(read.lexicon), True
    columns = side._columns(read)
    true = isinstance(side, MaxentGrammar) and side.norms is not None
    return columns["log_probability" if true else "score"].cast(pl.Float64).to_numpy(), true
