"""The view of each kind of model."""

from functools import singledispatch

import polars as pl

from phonotax.models.base import Model
from phonotax.models.regression import RegressionModel
from phonotax.report import comparative, maxent, strata, wordlikeness
from phonotax.report.document import Document, Listing


@singledispatch
def model_view(model: Model) -> Document:
    """For a kind that has no view of its own, its settings."""
    saved = model._to_json(words=True)
    settings = {"segments": len(model.inventory), **saved.get("settings", {})}
    table = pl.DataFrame(
        {"setting": list(settings), "value": list(map(_setting_text, settings.values()))}
    )
    return Document(
        f"A model of the kind {model.kind}", lambda: [Listing(table)], table, model._saved
    )


def _setting_text(value: object) -> str:
    return (", ".join(map(str, value)) or "none") if isinstance(value, list | tuple) else str(value)


@model_view.register
def _regression_view(model: RegressionModel) -> Document:
    weights = {"(intercept)": model.intercept, **model.weights}
    table = pl.DataFrame({"term": list(weights), "weight": list(weights.values())})
    return Document(
        "A combination fitted to ratings", lambda: [Listing(table)], table, model._saved
    )


model_view.register(maxent.grammar_view)
model_view.register(comparative.grammar_view)
model_view.register(comparative.absolute_view)
model_view.register(strata.strata_view)
model_view.register(wordlikeness.wordlikeness_view)
