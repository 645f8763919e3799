"""The strata of a lexicon, as a model that gives any word its probability of being in each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np
import polars as pl

from phonotax.arrays import Floats, Json
from phonotax.automata.mixture import Mixture, posteriors, steps_of
from phonotax.models.comparative.classifier import Classifier
from phonotax.models.comparative.grammar import ComparativeGrammar
from phonotax.models.explanation import Explanation, Part
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Strata(Classifier):
    """A mixture of n-gram models, one for each stratum, and a `grammar` that explains the split.

    `gains` are what a second stratum, a third and so on saved of the held-out log-loss, in percent.
    `words` is the word list with each word's stratum and probabilities; it is never saved.
    """

    kind: ClassVar[str] = "strata"
    _needs_features: ClassVar[bool] = False

    mixture: Mixture
    gains: tuple[float, ...] = ()
    grammar: ComparativeGrammar | None = None
    typical: Mapping[str, Sequence[str]] = field(default_factory=dict)
    words: pl.DataFrame | None = None

    @property
    def table(self) -> pl.DataFrame:
        """Each stratum with its share of the words, and its most typical ones."""
        typical = [list(self.typical.get(name, ())) for name in self.populations]
        return pl.DataFrame(
            {"stratum": self.populations, "share": self.mixture.shares, "typical": typical},
            schema_overrides={"typical": pl.List(pl.String)},
        )

    @property
    def holds_words(self) -> bool:
        return bool(self.typical)

    def _probabilities(self, lexicon: Lexicon) -> Floats:
        return posteriors(self.mixture.joint(lexicon))[0]

    def _account(self, word: Lexicon) -> Explanation:
        probabilities, symbols = self._probabilities(word)[0], word.symbols(0)
        values = {f"p_{name}": p for name, p in zip(self.populations, probabilities, strict=True)}
        each = self.mixture.step_log_probabilities(steps_of(word, self.mixture.harmonic))
        each = np.vstack([each, np.log(self.mixture.shares)])
        rivals = np.argsort(-probabilities, kind="stable")[:2]
        odds = (each[:, rivals[0]] - each[:, rivals[-1]]).tolist()
        names = [*symbols, "#", "sizes of the strata"]
        parts = [
            Part(
                name,
                value,
                [[place]] * (place <= len(symbols)),
                f"prefers {self.populations[rivals[0 if value > 0 else -1]]}",
            )
            for place, (name, value) in enumerate(zip(names, odds, strict=True))
            if len(rivals) > 1
        ]
        return Explanation(symbols, self._verdict(probabilities), values, parts, "log odds")

    def _to_json(self, words: bool = True) -> Json:
        return {
            **super()._to_json(words),
            "gains": list(self.gains),
            "typical": dict(self.typical) if words else {},
            "grammar": self.grammar and self.grammar._saved(words),
            "mixture": self.mixture.to_json(),
        }

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        shared = cls._shared_fields(saved, inventory)
        if not isinstance(saved["grammar"], ComparativeGrammar | None):
            raise ValueError("its grammar is no comparative one")
        return cls(
            **shared,
            mixture=Mixture.from_json(saved["mixture"], len(inventory), len(shared["populations"])),
            gains=tuple(map(float, saved["gains"])),
            grammar=saved["grammar"],
            typical={name: list(map(str, each)) for name, each in saved["typical"].items()},
        )

    def __repr__(self) -> str:
        return f"<Strata: {', '.join(self.populations)}>"
