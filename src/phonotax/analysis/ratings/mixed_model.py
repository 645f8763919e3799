"""The mixed model of the trials, as tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from phonotax.analysis.mixed.families import Response
from phonotax.analysis.mixed.inference import MixedFit
from phonotax.analysis.ratings.design import INTERCEPT, MOST_SLOPES, Design
from phonotax.arrays import Floats, Json
from phonotax.errors import Message, Option, listing, quoted

Blocks = Mapping[str, Mapping[str, Floats]]


@dataclass(frozen=True)
class MixedModel:
    """A mixed model of single trials, fitted by maximum likelihood.

    Attributes
    ----------
    response : {'linear', 'binary', 'ordinal'}
        The last two have a logit link. `reason` says why it was chosen.
    effects : polars.DataFrame
        Each term's estimate on its own scale, with a standard error, a 95% interval and p.
    intercepts : polars.DataFrame
        The intercept, or the thresholds of an ordinal model.
    tests : polars.DataFrame
        The likelihood-ratio test of each predictor, given the others.
    variances : polars.DataFrame
        Of each random effect, and of a linear model's residual.
    singular : bool
        Whether some variance is 0.
    converged : bool
        If not, there are no standard errors and no tests.
    cautions : tuple of str
        What a reader of the fit should know.
    """

    response: Response
    reason: str
    forced_choice: bool
    trials: int
    # How many participants and items have random effects.
    levels: dict[str, int]
    effects: pl.DataFrame
    intercepts: pl.DataFrame
    tests: pl.DataFrame
    variances: pl.DataFrame
    log_likelihood: float
    aic: float
    singular: bool
    converged: bool
    cautions: tuple[str, ...]


def mixed_model(design: Design, blocks: Blocks, terms: Mapping[str, Floats]) -> MixedModel:
    """`blocks` has each predictor's terms, and `terms` those of them that can be estimated."""
    fit = design.fit(terms)
    tested = {name: [term for term in block if term in terms] for name, block in blocks.items()}
    tests = {name: fit.test(some) for name, some in tested.items() if some}
    effects = {
        term: fit.contrast(row) for term, row in zip(terms, np.eye(len(terms) + 1)[1:], strict=True)
    }
    for name, test in tests.items():
        if len(tested[name]) == 1 and test["p"] is not None:
            effects[tested[name][0]]["p"] = test["p"]
    factors, variances = design.intercepts(), _variances(fit, terms)
    return MixedModel(
        response=design.response,
        reason=design.reason,
        forced_choice=design.trials.rivals is not None,
        trials=len(design.trials.items),
        levels={factor.name: factor.size for factor in factors},
        effects=_table("term", effects),
        intercepts=_table("term", _intercepts(fit, design)),
        tests=_table("predictor", tests).drop("f"),
        variances=variances,
        log_likelihood=fit.log_likelihood,
        aic=fit.aic,
        singular=bool((variances["sd"] == 0).any()),
        converged=fit.converged,
        cautions=tuple(_cautions(fit, design, terms, effects)),
    )


def _table(heading: str, rows: Mapping[str, Json]) -> pl.DataFrame:
    frame = pl.DataFrame([{heading: name, **row} for name, row in rows.items()])
    return frame.cast({pl.Null: pl.Float64}).fill_nan(None)


def _intercepts(fit: MixedFit, design: Design) -> dict[str, Json]:
    if design.response != "ordinal":
        return {INTERCEPT: fit.contrast(np.eye(len(fit.terms) + 1)[0])}
    names = [f"{low:g}|{high:g}" for low, high in pairwise(np.unique(design.trials.ratings))]
    pairs = zip(names, *fit.thresholds(), strict=True)
    return {name: {"estimate": value, "standard_error": error} for name, value, error in pairs}


def _variances(fit: MixedFit, terms: Mapping[str, Floats]) -> pl.DataFrame:
    sds = {
        key: sd / (terms[key[1]].std() if key[1] in terms else 1) for key, sd in fit.sds().items()
    }
    order = ["participant", "item", "residual"]
    rows = [(*key, sds[key] ** 2, sds[key]) for key in sorted(sds, key=lambda k: order.index(k[0]))]
    return pl.DataFrame(rows, ["group", "term", "variance", "sd"], orient="row")


def _cautions(
    fit: MixedFit, design: Design, terms: Mapping[str, Floats], effects: Mapping[str, Json]
) -> Iterator[str]:
    if design.trials.participants is None and np.bincount(design.trials.items).max() > 1:
        yield Message(
            "No column names the participants, so the tests take every trial for a new person's. "
            "If there is such a column, name it with ",
            Option("participant"),
            ".",
        )
    if not fit.converged:
        yield Message(
            "The mixed model did not converge, so it has no tests. There may be too few trials "
            "for it. Try fewer predictors, ",
            Option("slopes", "none"),
            " or ",
            Option("response", "linear"),
            ".",
        )
        return
    if zero := [key for key, sd in fit.sds().items() if not sd]:
        parts = [
            f"the {'intercept' if t == INTERCEPT else f'slope of {t}'} by {by}" for by, t in zero
        ]
        yield (
            f"The fit is singular: there is no variance in {listing(parts)}. The estimates are "
            "those of a model without that part."
        )
    if boundless := [quoted(t) for t, row in effects.items() if np.isnan(row["standard_error"])]:
        yield (
            f"{listing(boundless)} separates the responses perfectly, so its best estimate is "
            "infinite. Only its sign and the likelihood-ratio test count."
        )
    for factor in design.intercepts():
        if left := design.allowed_slopes(factor, terms)[MOST_SLOPES:]:
            yield (
                f"Only {MOST_SLOPES} terms get slopes by {factor.name}, so the tests of "
                f"{listing([*map(quoted, left)], 4)} take them to be the same for all."
            )
    if not fit.best.likelihood.is_exact:
        yield (
            "With so many participants and items, the likelihood leaves out how the two sets of "
            "effects are correlated. Compare its AIC only with those that phonotax gives."
        )
