"""What the models that sort words into populations share."""

from abc import abstractmethod
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from phonotax.arrays import Floats, Json
from phonotax.formats.populations import Labelled
from phonotax.models.base import Columns, Model
from phonotax.phonology.affixes import Affixes
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Predictions:
    """The training words with their probabilities. These are never saved."""

    words: Labelled
    fitted: Floats
    held_out: Floats | None = None

    @property
    def errors(self) -> Floats:
        """How far each word's probabilities are from its labels: held out, where that is known."""
        probabilities = self.fitted if self.held_out is None else self.held_out
        return np.asarray(np.abs(probabilities - self.words.shares).sum(axis=1) / 2)

    @property
    def table(self) -> pl.DataFrame:
        words = self.words
        columns = {
            "word": words.lexicon.names,
            "form": words.lexicon.forms,
            "population": pl.Series(words.populations).gather(words.counts.argmax(axis=1)),
        }
        for prefix, values in (("p", self.fitted), ("held_out_p", self.held_out)):
            if values is not None:
                names = (f"{prefix}_{name}" for name in words.populations)
                columns |= dict(zip(names, map(pl.Series, values.T), strict=True))
        return pl.DataFrame(columns | {"error": pl.Series(self.errors)})

    def worst(self, number: int = 20) -> pl.DataFrame:
        """The words that the grammar fits worst."""
        counted = self.table.filter(self.words.counts.sum(axis=1) > 0).unique(maintain_order=True)
        return counted.sort("error", "form", "word", descending=[True, False, False]).head(number)


@dataclass(frozen=True, eq=False, kw_only=True)
class Classifier(Model):
    inventory: Inventory
    populations: tuple[str, ...]
    settings: Json = field(default_factory=dict)
    # Mean error, log-loss and accuracy, by what was tested: `training`, `held_out`, `majority`.
    performance: Json = field(default_factory=dict)
    predictions: Predictions | None = field(default=None, repr=False)
    # What is taken off a word before anything that was learned looks at it.
    affixes: Affixes = field(default_factory=Affixes)

    @abstractmethod
    def _probabilities(self, lexicon: Lexicon) -> Floats:
        """Each word's probability of belonging to each population."""

    def _measure(self, lexicon: Lexicon) -> Columns:
        columns = self._probabilities(lexicon).T
        return {f"p_{name}": column for name, column in zip(self.populations, columns, strict=True)}

    def _populations(self) -> tuple[str, ...]:
        return self.populations

    def _stem_note(self, word: Lexicon) -> str:
        stem = self.affixes.stems(word)
        cut = len(stem.segments) < len(word.segments)
        return f"What was learned sees only the stem, {stem.forms[0]}" * cut

    def _verdict(self, probabilities: Floats) -> str:
        ranked = sorted(zip(-probabilities, self.populations, strict=True))
        return ", ".join(f"p({name}) = {-negated:.3f}" for negated, name in ranked)

    def _to_json(self, words: bool = True) -> Json:
        return {
            "populations": list(self.populations),
            "settings": self.settings,
            "performance": self.performance,
            "affixes": self.affixes.to_json(),
        }

    @staticmethod
    def _shared_fields(saved: Json, inventory: Inventory) -> Json:
        return {
            "inventory": inventory,
            "populations": tuple(map(str, saved["populations"])),
            "settings": dict(saved["settings"]),
            "performance": dict(saved["performance"]),
            "affixes": Affixes.from_json(saved["affixes"]) if "affixes" in saved else Affixes(),
        }

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {' against '.join(self.populations)}>"
