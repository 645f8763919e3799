"""Compared absolute phonotactics, equation 4 of Hayes (2014): one model for each population."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import polars as pl

from phonotax.arrays import Floats, Json, Progress
from phonotax.errors import Interrupted
from phonotax.formats.populations import Labelled
from phonotax.learning.fitter import Populations, Prior, fit_weights
from phonotax.models import kinds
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
    view: ClassVar[str] = "comparative.absolute_view"
    needs_features: ClassVar[bool] = False

    sides: tuple[Model, ...]
    slopes: Floats
    offsets: Floats

    @property
    def holds_words(self) -> bool:
        return any(side.holds_words for side in self.sides)

    @property
    def needs_columns(self) -> list[str]:
        return [name for side in self.sides for name in side.needs_columns]

    def evidence(self, lexicon: Lexicon) -> Floats:
        return np.column_stack([_evidence(side, lexicon)[0] for side in self.sides])

    def probabilities(self, lexicon: Lexicon) -> Floats:
        merit = np.nan_to_num(
            self.evidence(lexicon) * self.slopes + self.offsets, nan=-np.inf, neginf=-np.inf
        )
        with np.errstate(invalid="ignore"):
            return np.asarray(np.exp(merit - np.logaddexp.reduce(merit, axis=1, keepdims=True)))

    def measure(self, lexicon: Lexicon) -> Columns:
        columns = dict(super().measure(lexicon))
        impossible = np.isnan(np.asarray(next(iter(columns.values()))))
        return columns | {
            "note": pl.Series(np.where(impossible, "no population's model allows this word", ""))
        }

    def account(self, word: Lexicon) -> Explanation:
        probabilities, evidence = self.probabilities(word)[0], self.evidence(word)[0]
        parts = [
            Part(f"as {name}", value, remark=f"by its {side.kind} model")
            for name, side, value in zip(
                self.populations, self.sides, evidence.tolist(), strict=True
            )
        ]
        tables = {
            f"As {name}": side.explain(word, read_as="sounds").table
            for name, side, value in zip(self.populations, self.sides, evidence, strict=True)
            if np.isfinite(value)
        }
        values = {f"p_{name}": p for name, p in zip(self.populations, probabilities, strict=True)}
        unit = "log probability" if (self.slopes == 1).all() else "score"
        return Explanation(
            word.symbols(0), self.verdict(probabilities), values, parts, unit, tables
        )

    def to_json(self, words: bool = True) -> Json:
        return {
            **super().to_json(words),
            "slopes": self.slopes.tolist(),
            "offsets": self.offsets.tolist(),
            "sides": [side.saved(words) for side in self.sides],
        }

    @classmethod
    def from_json(cls, saved: Json, inventory: Inventory) -> Self:
        shared = cls.shared_fields(saved, inventory)
        size = len(shared["populations"])
        slopes, offsets = (np.array(saved[n], float).reshape(size) for n in ("slopes", "offsets"))
        sides = tuple(kinds.model_from_json(saved["sides"][number]) for number in range(size))
        return cls(**shared, sides=sides, slopes=slopes, offsets=offsets)


@dataclass(frozen=True)
class AbsoluteRecipe:
    """`sides` gives each population a kind of model to learn, or a model that is ready."""

    sides: Mapping[str, str | Model]
    size_prior: bool = False
    max_constraints: int | None = None
    seed: int = 0

    def __call__(
        self, words: Labelled, progress: Progress | None = None, *, tests: bool = False
    ) -> ComparedAbsolute:
        words = words.in_order()
        model = self._unscaled(words, progress)
        if all(_evidence(side, words.lexicon.take([0]))[1] for side in model.sides):
            return model
        # Scores that are no probabilities are put on one scale by words that no side has seen.
        forms = words.lexicon.form_numbers
        held = np.random.default_rng(self.seed).permutation(forms.max() + 1)[forms] % 5 == 0
        evidence = self._unscaled(words.take(~held), progress).evidence(words.lexicon.take(held))
        scored, size = np.isfinite(evidence).all(axis=1), len(words.populations)
        counts = words.counts[held] * (
            1 if self.size_prior else words.counts.mean() / words.counts.mean(axis=0)
        )
        matches = np.hstack([evidence, np.ones_like(evidence)])[scored]
        fit = fit_weights(Populations(matches, [*range(size)] * 2, counts[scored]), Prior(sd=100.0))
        return replace(model, slopes=fit.weights[:size], offsets=fit.weights[size:])

    def _unscaled(self, words: Labelled, progress: Progress | None) -> ComparedAbsolute:
        sides = []
        for name, counts in zip(words.populations, words.counts.T, strict=True):
            side = self.sides[name]
            own = replace(words.lexicon, weights=counts).take(counts > 0)
            sides.append(self._learned(own, side, progress) if isinstance(side, str) else side)
        sizes = words.counts.sum(axis=0) if self.size_prior else np.ones(len(sides))
        return ComparedAbsolute(
            inventory=words.lexicon.inventory,
            populations=words.populations,
            sides=tuple(sides),
            slopes=np.ones(len(sides)),
            offsets=np.log(sizes / sizes.sum()),
        )

    def _learned(self, lexicon: Lexicon, kind: str, progress: Progress | None) -> Model:
        given = {"max_constraints": self.max_constraints, "seed": self.seed}
        settings = {name: given[name] for name in kinds.settings_of(kind) if name in given}
        try:
            return kinds.learn_from(lexicon, kind, progress, settings)
        except Interrupted:
            # One side's grammar so far is no comparison, so there is nothing to save.
            raise KeyboardInterrupt from None


def _evidence(side: Model, lexicon: Lexicon) -> tuple[Floats, bool]:
    """A side's log probabilities if it has them, else its scores; and which of the two it is."""
    read = side.read(lexicon, read_as="sounds")
    if isinstance(side, NgramModel) and read.readable.all():
        return side.log_probability(read.lexicon), True
    columns = side.columns(read)
    true = isinstance(side, MaxentGrammar) and side.norms is not None
    return columns["log_probability" if true else "score"].cast(pl.Float64).to_numpy(), true
