"""The view of a saved combination of predictors."""

import polars as pl

from phonotax.models.regression import RegressionModel
from phonotax.report.document import Document, Listing


def regression_view(model: RegressionModel) -> Document:
    weights = {"(intercept)": model.intercept, **model.weights}
    table = pl.DataFrame({"term": list(weights), "weight": list(weights.values())})
    return Document("A combination fitted to ratings", lambda: [Listing(table)], table, model.saved)
