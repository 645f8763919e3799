"""The view of a mixed model."""

from collections.abc import Iterator

import polars as pl

from phonotax.analysis.ratings import MixedModel
from phonotax.errors import counted
from phonotax.report.document import Block, Heading, Listing, Paragraph, without_empty

FORMATS = {"p": "p", "p (Holm)": "p", "t": "z.2f", "F": ".2f", "χ²": ".2f", "df": ".1f"}
FORMATS |= dict.fromkeys(("Pearson", "Spearman", "beta", "r", "held-out R²", "R² gain"), "z.3f")
_ESTIMATES = ("weight", "estimate", "standard error", "low", "high", "variance", "SD")
_KINDS = {
    "linear": "A linear mixed model",
    "binary": "A binary (logit) mixed model",
    "ordinal": "An ordinal (cumulative logit) mixed model",
}


def estimate_formats(frame: pl.DataFrame) -> dict[str, str]:
    """Three figures with their final zeros, but more where three would not reach the decimals."""
    return FORMATS | {
        name: ",.6g" if (frame[name].abs() >= 99.95).any() else "#.3g"
        for name in _ESTIMATES
        if name in frame
    }


def model_sentence(model: MixedModel) -> str:
    """What was fitted, as a paper's section on methods would say it."""
    reason = "of whether the first form was chosen" if model.forced_choice else model.reason
    levels = " and ".join(counted(size, name) for name, size in model.levels.items())
    slopes = model.variances.filter(~pl.col("term").is_in(["(intercept)", ""]))
    by = " and by ".join(slopes["group"].unique(maintain_order=True))
    return (
        f"{_KINDS[model.response]} of {counted(model.trials, 'trial')}, {reason}. It has random "
        f"intercepts for {levels}, and {f'uncorrelated slopes by {by}' if by else 'no slopes'}."
    )


def mixed_blocks(model: MixedModel) -> Iterator[Block]:
    yield Heading("The trials")
    yield Paragraph(
        f"{model_sentence(model)} Log likelihood {model.log_likelihood:,.2f}, AIC {model.aic:,.1f}."
    )
    for caution in model.cautions:
        yield Paragraph(caution, caution=True)
    named = "threshold " * (model.response == "ordinal") + pl.col("term")
    effects = pl.concat([model.effects, model.intercepts.with_columns(term=named)], how="diagonal")
    effects = without_empty(effects.drop("df").rename({"standard_error": "standard error"}))
    unit = "" if model.response == "linear" else " in log odds"
    yield Listing(effects, f"Fixed effects{unit}, with 95% intervals", estimate_formats(effects))
    if model.converged:
        names = {"chi_squared": "χ²", "df1": "d.f.", "aic_without": "AIC without it"}
        tests = model.tests.drop("df2").rename(names)
        title = "Likelihood-ratio tests, with p corrected for the size of the sample"
        yield Listing(tests, title, FORMATS | {"AIC without it": ",.1f"})
    variances = model.variances.rename({"sd": "SD"})
    yield Listing(variances, "Random effects", estimate_formats(variances))
