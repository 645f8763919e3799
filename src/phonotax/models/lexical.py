"""What the models that are counted from a lexicon have in common: they keep its words."""

from dataclasses import dataclass, field

from phonotax.arrays import Bools, Json
from phonotax.errors import Option, PhonotaxError
from phonotax.models.base import Model
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True, eq=False, repr=False)
class LexicalModel(Model):
    """Scores by counts. The training `words` only keep real words out of generated ones."""

    inventory: Inventory
    words: Lexicon | None = field(default=None, kw_only=True)

    @property
    def holds_words(self) -> bool:
        return self.words is not None

    def _training_words(self) -> Lexicon | None:
        return self.words

    def _saved_words(self, words: bool) -> Json:
        return {"words": self.words.to_json()} if words and self.words is not None else {}


@dataclass(frozen=True, eq=False, repr=False)
class AnalogicalModel(Model):
    """Scores a word by comparing it with the training `words`, so it cannot do without them."""

    inventory: Inventory
    words: Lexicon

    @property
    def holds_words(self) -> bool:
        return True

    def _training_words(self) -> Lexicon | None:
        return self.words

    def _saved_words(self, words: bool) -> Json:
        if not words:
            raise PhonotaxError(
                f"A {self.kind} model compares words with its training words, so it cannot be "
                "saved without them. Leave out ",
                Option("words", False),
                ", or choose another kind.",
            )
        return {"words": self.words.to_json()}


def example_words(lexicon: Lexicon, chosen: Bools, number: int) -> list[str]:
    """A few short ones of the chosen words, each named once."""
    found = lexicon.example_order[chosen[lexicon.example_order]]
    return (
        lexicon.names.gather(found[: 20 * number])
        .unique(maintain_order=True)
        .head(number)
        .to_list()
    )


def loaded_words(saved: Json, inventory: Inventory) -> Lexicon | None:
    return Lexicon.from_json(saved["words"], inventory) if "words" in saved else None
