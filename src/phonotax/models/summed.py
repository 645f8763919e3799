"""Models whose score is a sum of parts, and other ways to score with a model that has parts."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self, get_args

import polars as pl

from phonotax.arrays import Json
from phonotax.errors import PhonotaxError, quoted, suggestion
from phonotax.models.base import Columns, Model
from phonotax.models.explanation import Explanation
from phonotax.models.kinds import model_from_json
from phonotax.models.parts import Combine, Domain, Parts
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon


class SummedModel(Model):
    """A kind that gives `parts` needs no `measure` or `account` of its own."""

    # What is added to every score.
    constant: ClassVar[float] = 0.0

    @abstractmethod
    def parts(self, lexicon: Lexicon) -> Parts: ...

    def measure(self, lexicon: Lexicon) -> Columns:
        return self._summed(self.parts(lexicon), len(lexicon))

    def account(self, word: Lexicon) -> Explanation:
        parts = self.parts(word)
        values = pl.DataFrame(dict(self.measure(word))).row(0, named=True)
        note = values.pop("note") or ""
        score = values["score"]
        verdict = f"score {score:.3f}, {self._rule}" if math.isfinite(score) else "no score"
        described = [parts.describe(index) for index in range(len(parts.values))]
        return Explanation(word.symbols(0), verdict, values, described, self.part_unit, note=note)

    @property
    def _rule(self) -> str:
        return f"{f'{self.constant:g} plus ' if self.constant else ''}the sum of its parts"

    def _summed(self, parts: Parts, words: int) -> Columns:
        reasons = parts.impossible()
        notes = pl.Series([reasons.get(word) for word in range(words)], dtype=pl.String)
        return {"score": self.constant + parts.sums(words), "note": notes}


@dataclass(frozen=True, eq=False, repr=False)
class Rescored(SummedModel):
    """Another model, scoring by its worst part, or over the onset or the rhyme alone."""

    kind = "rescored"

    model: Model
    combine: Combine
    over: Domain

    def __post_init__(self) -> None:
        one_of("combine", self.combine, get_args(Combine))
        one_of("over", self.over, get_args(Domain))
        for name in ("inventory", "needs_features", "part_unit"):
            object.__setattr__(self, name, getattr(self.model, name))

    def parts(self, lexicon: Lexicon) -> Parts:
        parts = self.model.parts(lexicon).within(self.over, lexicon)
        return parts.worst() if self.combine == "worst" else parts

    @property
    def _rule(self) -> str:
        way = "the worst part" if self.combine == "worst" else "the sum of the parts"
        return f"{way} of the {self.over}"

    @property
    def words(self) -> Lexicon | None:
        return getattr(self.model, "words", None)

    @property
    def holds_words(self) -> bool:
        return self.model.holds_words

    def to_json(self, words: bool = True) -> Json:
        settings = {"combine": self.combine, "over": self.over}
        return {"settings": settings, "model": self.model.saved(words)}

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(model_from_json(saved["model"]), **saved["settings"])


def one_of(setting: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        advice = suggestion(str(value), choices)
        raise PhonotaxError(f"{setting} cannot be {quoted(str(value))}. {advice}")
