"""A fitted combination of predictors, which scores new words on the scale of the ratings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from phonotax.arrays import Json
from phonotax.models.base import Columns, Model
from phonotax.models.explanation import Explanation, Part
from phonotax.models.predictors import (
    ConstraintsPredictor,
    ModelPredictor,
    Predictor,
    Values,
    merged,
    predictor_from_json,
)
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

# A prediction gets a remark when it is beyond the ratings by this share of their range.
_FAR = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class RegressionModel(Model):
    """The score is the intercept plus each term times its weight. It holds its models whole."""

    kind = "regression"
    _needs_features = False

    inventory: Inventory
    predictors: tuple[Predictor, ...]
    intercept: float
    weights: dict[str, float]
    # The lowest and the highest rating that it was fitted to.
    rated: tuple[float, float] | None = None

    def _measure(self, lexicon: Lexicon) -> Columns:
        terms, reasons = self._values(lexicon)
        score = np.full(len(lexicon), self.intercept)
        for term, weight in self.weights.items():
            score += weight * terms[term]
        score[list(reasons)] = np.nan
        notes = [
            reasons.get(word) or self._warning(each) for word, each in enumerate(score.tolist())
        ]
        return {"score": score, "note": pl.Series(notes, dtype=pl.String)}

    def _account(self, word: Lexicon) -> Explanation:
        terms, reasons = self._values(word)
        if reasons:
            return Explanation(word.symbols(0), "no score", {"score": None}, [], note=reasons[0])
        parts = [Part("intercept", self.intercept)] + [
            Part(term, weight * value, self._spans(term, word), f"{value:.4g} × {weight:.4g}")
            for term, weight in self.weights.items()
            if (value := terms[term][0])
        ]
        score = sum(part.value for part in parts)
        verdict = f"predicted rating {score:.2f}"
        values, note = {"score": score}, self._warning(score)
        return Explanation(word.symbols(0), verdict, values, parts, "contribution", note=note)

    def _warning(self, score: float) -> str:
        low, high = self.rated or (-np.inf, np.inf)
        if max(low - score, score - high) <= _FAR * (high - low):
            return ""
        return (
            f"extrapolated far beyond the fitted ratings, {low:.3g} to {high:.3g}, "
            "as may happen to a real word or one unlike the rated items"
        )

    @property
    def _needs_columns(self) -> list[str]:
        return [name for predictor in self.predictors for name in predictor.needs_columns]

    def _values(self, lexicon: Lexicon) -> Values:
        return merged([predictor.values(lexicon) for predictor in self.predictors])

    def _spans(self, term: str, word: Lexicon) -> list[tuple[int, ...]]:
        stated = [p.sums for p in self.predictors if isinstance(p, ConstraintsPredictor)]
        return [
            s for sums in stated for pattern, _ in sums.get(term, ()) for s in pattern.spans(word)
        ]

    def _training_words(self) -> Lexicon | None:
        """The training words of the first of its models that has any."""
        models = [p.model for p in self.predictors if isinstance(p, ModelPredictor)]
        return next(filter(None, (model._training_words() for model in models)), None)

    @property
    def holds_words(self) -> bool:
        return any(p.model.holds_words for p in self.predictors if isinstance(p, ModelPredictor))

    def _to_json(self, words: bool = True) -> Json:
        return {
            "settings": {"intercept": self.intercept, "weights": self.weights, "rated": self.rated},
            "predictors": [
                {"source": p.source, "name": p.name, **p.to_json(words)} for p in self.predictors
            ],
        }

    @classmethod
    def _from_json(cls, saved: Json, inventory: Inventory) -> Self:
        predictors = tuple(predictor_from_json(each, inventory) for each in saved["predictors"])
        weights = {term: float(weight) for term, weight in saved["settings"]["weights"].items()}
        rated = None
        if saved["settings"].get("rated"):
            low, high = saved["settings"]["rated"]
            rated = float(low), float(high)
        return cls(inventory, predictors, float(saved["settings"]["intercept"]), weights, rated)
