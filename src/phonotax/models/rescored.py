"""Other ways to score with a model that has parts."""

from dataclasses import dataclass
from typing import Self, get_args

from phonotax.arrays import Json
from phonotax.keywords import check_choice
from phonotax.models.base import Model
from phonotax.models.kinds import model_from_json
from phonotax.models.parts import Combine, Domain, Parts
from phonotax.models.summed import SummedModel
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True, eq=False, repr=False)
class Rescored(SummedModel):
    """Another model, scoring by its worst part, or over the onset or the rhyme alone."""

    kind = "rescored"

    model: Model
    combine: Combine
    over: Domain

    def __post_init__(self) -> None:
        check_choice("combine", self.combine, get_args(Combine))
        check_choice("over", self.over, get_args(Domain))
        for name in ("inventory", "needs_features", "part_unit"):
            object.__setattr__(self, name, getattr(self.model, name))

    def parts(self, lexicon: Lexicon) -> Parts:
        parts = self.model.parts(lexicon).within(self.over, lexicon)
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

    def to_json(self, words: bool = True) -> Json:
        settings = {"combine": self.combine, "over": self.over}
        return {"settings": settings, "model": self.model.saved(words)}

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        return cls(model_from_json(saved["model"]), **saved["settings"])
