"""What can predict a rating: a model, constraints, or a column of the user's.

A predictor gives one or more named terms, each of which gets a weight in a regression.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np
import polars as pl

from phonotax.arrays import Floats, Json
from phonotax.errors import listing, quoted
from phonotax.models.base import Model
from phonotax.models.stated import columns_read
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.table import Table


class Values(NamedTuple):
    """A column for each term. A word with a NaN has its reason, by its number, in `reasons`."""

    terms: dict[str, Floats]
    reasons: dict[int, str]


@dataclass(frozen=True)
class ModelPredictor:
    """A model's score, or a comparative grammar's probability of each population but the last.

    A maxent grammar's score leaves out how rare segments are, so its probability is given too.
    """

    source: ClassVar[str] = "model"

    name: str
    model: Model

    def values(self, lexicon: Lexicon) -> Values:
        words = self.model._read(lexicon)
        columns = self.model._columns(words)
        shares = [name for name in columns.columns if name.startswith("p_")][:-1]
        chosen = {f"{self.name}: {share}": share for share in shares}
        chosen = {self.name: "score"} if "score" in columns.columns else chosen
        if getattr(self.model, "background", None) is not None:
            chosen[f"{self.name}: log_probability"] = "log_probability"
        terms = {term: columns[c].cast(pl.Float64).to_numpy() for term, c in chosen.items()}
        missing = np.flatnonzero(np.isnan(next(iter(terms.values())))).tolist()
        whys = {word: words.faults.get(word) or columns["note"][word] for word in missing}
        return Values(terms, {w: f"{self.name} gives no score: {why}" for w, why in whys.items()})

    @property
    def needs_columns(self) -> list[str]:
        return self.model._needs_columns

    def to_json(self, words: bool) -> Json:
        return {"model": self.model._saved(words)}

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(saved["name"], saved["model"])


@dataclass(frozen=True)
class ConstraintsPredictor:
    """Each term is a weighted sum of the counts of some constraints: most often, of just one."""

    source: ClassVar[str] = "constraints"

    name: str
    sums: dict[str, list[tuple[Pattern, float]]]

    @classmethod
    def of(cls, name: str, constraints: Sequence[Constraint], keep_weights: bool) -> Self:
        """With `keep_weights`, the constraints that state a weight make one term together."""
        sums: dict[str, list[tuple[Pattern, float]]] = {}
        for constraint in constraints:
            if constraint.pattern is None:
                continue
            if keep_weights and constraint.weight is not None:
                term, weight = f"{name}, as weighted", constraint.weight
            else:
                term, weight = constraint.label, 1.0
            sums.setdefault(term, []).append((constraint.pattern, weight))
        return cls(name, sums)

    def values(self, lexicon: Lexicon) -> Values:
        terms = {
            term: np.sum([weight * pattern.counts(lexicon) for pattern, weight in pairs], axis=0)
            for term, pairs in self.sums.items()
        }
        return Values(terms, {})

    @property
    def needs_columns(self) -> list[str]:
        return columns_read(pattern for pairs in self.sums.values() for pattern, _ in pairs)

    def to_json(self, words: bool) -> Json:
        sums = self.sums.items()
        return {"sums": {term: [[str(p), weight] for p, weight in pairs] for term, pairs in sums}}

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        sums = {
            term: [(Pattern.parse(text, inventory, strict=False), float(w)) for text, w in pairs]
            for term, pairs in saved["sums"].items()
        }
        return cls(saved["name"], sums)


@dataclass(frozen=True)
class ColumnPredictor:
    """A column of numbers, or with `levels`, of categories: each but the first is a term."""

    source: ClassVar[str] = "column"

    name: str
    levels: tuple[str, ...] = ()

    def values(self, lexicon: Lexicon) -> Values:
        return self.of_rows(lexicon.rows)

    def of_rows(self, table: Table) -> Values:
        if not self.levels:
            numbers = table.numbers(self.name, blanks=True)
            blanks = np.flatnonzero(np.isnan(numbers)).tolist()
            return Values({self.name: numbers}, dict.fromkeys(blanks, f"{self.name} is empty"))
        cells = categories(table, self.name)
        cells = cells.str.to_lowercase().replace({level.lower(): level for level in self.levels})
        known = cells.is_in(self.levels).to_numpy()
        terms = {
            f"{self.name} = {level}": np.where(known, (cells == level).to_numpy(), np.nan)
            for level in self.levels[1:]
        }
        reasons = {
            word: f"{self.name} is {quoted(cells[word])}, not one of {listing(self.levels)}"
            for word in np.flatnonzero(~known).tolist()
        }
        return Values(terms, reasons)

    @property
    def needs_columns(self) -> list[str]:
        return [self.name]

    def to_json(self, words: bool) -> Json:
        return {"levels": list(self.levels)}

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(saved["name"], tuple(saved["levels"]))


Predictor = ModelPredictor | ConstraintsPredictor | ColumnPredictor


def predictor_from_json(saved: Json, inventory: Inventory) -> Predictor:
    kinds: tuple[type[Predictor], ...] = (ModelPredictor, ConstraintsPredictor, ColumnPredictor)
    return {kind.source: kind for kind in kinds}[saved["source"]].from_json(saved, inventory)


def categories(table: Table, column: str) -> pl.Series:
    """A column of labels that may have empty cells."""
    cells = table.text(column)
    filled = np.flatnonzero((cells != "").to_numpy())
    return cells.scatter(filled, table.take(filled).labels(column)) if len(filled) else cells


def merged(values: Sequence[Values]) -> Values:
    reasons: dict[int, list[str]] = {}
    for each in values:
        for word, reason in each.reasons.items():
            reasons.setdefault(word, []).append(reason)
    terms = {term: column for each in values for term, column in each.terms.items()}
    return Values(terms, {word: "; ".join(listed) for word, listed in reasons.items()})
