"""The Laplace fit, against dense algebra, quadrature, statsmodels and R's published fits."""

import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

import phonotax
from benchmarks.ratings import REFERENCE, null_trials, responses
from phonotax.analysis.distributions import f_tail, t_95
from phonotax.analysis.mixed import laplace
from phonotax.analysis.mixed.inference import MixedFit
from phonotax.analysis.mixed.random_effects import Factor


def crossed(response, seed=0, people=9, items=7, size=150, rivals=False):
    rng = np.random.default_rng(seed)
    person, item = np.arange(size) % people, rng.permutation(size) % items
    x, rival = rng.normal(size=size), (item + rng.integers(1, items, size)) % items
    latent = x * rng.normal(0.5, 0.8, people)[person] + rng.normal(size=people)[person]
    latent += rng.normal(size=items)[item]
    values = np.array([np.ones(size), x])
    factors = [
        Factor("participant", ("1", "x"), values, person),
        Factor("item", ("1",), values[:1], item, rival)
        if rivals
        else Factor("item", ("1", "x"), values, item),
    ]
    return responses(latent, response, rng) * 1.0, {"x": x}, factors


def dense_design(likelihood, sds):
    columns = []
    for (factor, values, _), sd in zip(likelihood.random.terms, sds, strict=True):
        members = sum(sign * np.eye(factor.size)[levels] for levels, sign in factor.members)
        columns.append(sd * values[:, None] * members)
    return np.hstack(columns)


@pytest.mark.parametrize("rivals", [False, True])
def test_the_linear_likelihood_is_that_of_a_multivariate_normal(rivals):
    y, terms, factors = crossed("linear", rivals=rivals)
    fit = MixedFit.of("linear", y, terms, factors)
    coefficients, sds, own = fit.best.likelihood.split(fit.best.parameters)
    z = dense_design(fit.best.likelihood, sds)
    covariance = (z @ z.T + np.exp(2 * own) * np.eye(len(y))) * y.var()
    mean = y.mean() + y.std() * fit.best.likelihood.fixed @ coefficients
    assert fit.log_likelihood == pytest.approx(
        stats.multivariate_normal(mean, covariance).logpdf(y)
    )
    x = np.column_stack([np.ones(len(y)), terms["x"]])
    information = x.T @ np.linalg.solve(covariance, x)
    expected = np.linalg.solve(information, x.T @ np.linalg.solve(covariance, y))
    for row, estimate, variance in zip(
        np.eye(2), expected, np.diag(np.linalg.inv(information)), strict=True
    ):
        assert fit.contrast(row)["estimate"] == pytest.approx(estimate, abs=1e-3)
        assert fit.contrast(row)["standard_error"] == pytest.approx(variance**0.5)


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(
    ("response", "rivals"),
    [("linear", False), ("binary", False), ("binary", True), ("ordinal", False)],
)
def test_the_gradient_is_that_of_the_likelihood(response, rivals, exact, monkeypatch):
    if not exact:
        monkeypatch.setattr(laplace, "EXACT_WORK", 0)
        monkeypatch.setattr(laplace, "_DIRECT_WORK", 0)
    best = MixedFit.of(response, *crossed(response, rivals=rivals)).best
    point = best.moved(np.random.default_rng(1).normal(0, 0.2, len(best.parameters)))
    steps = np.eye(len(point.parameters)) * 1e-4
    slopes = [
        (point.moved(s).log_likelihood - point.moved(-s).log_likelihood) / 2e-4 for s in steps
    ]
    assert point.gradient == pytest.approx(slopes, abs=2e-3)


def test_with_many_levels_the_block_determinant_gives_the_same_fit(monkeypatch):
    data = crossed("ordinal", people=100, items=90, size=3_000)
    exact = MixedFit.of("ordinal", *data).contrast(np.array([0, 1]))
    monkeypatch.setattr(laplace, "EXACT_WORK", 0)
    near = MixedFit.of("ordinal", *data).contrast(np.array([0, 1]))
    for name in ("estimate", "standard_error"):
        assert near[name] == pytest.approx(exact[name], abs=0.003)


@pytest.mark.parametrize("response", ["binary", "ordinal"])
def test_with_large_groups_the_fit_is_that_of_quadrature(response):
    rng = np.random.default_rng(2)
    person, x = np.arange(480) % 8, rng.normal(size=480)
    y = responses(0.7 * x + rng.normal(size=8)[person], response, rng) - 1
    nodes = np.linspace(-4, 4, 81)

    def loss(parameters):
        slope, sd, *cuts = parameters
        cuts, predictor = np.r_[-np.inf, cuts, np.inf], slope * x + sd * nodes[:, None]
        chances = special.expit(cuts[y + 1] - predictor) - special.expit(cuts[y] - predictor)
        by_person = np.log(chances) @ np.eye(8)[person] + stats.norm.logpdf(nodes)[:, None]
        return -special.logsumexp(by_person + np.log(0.1), axis=0).sum()

    start = [0.5, 1, *np.linspace(-2, 2, y.max())]
    truth = optimize.minimize(loss, start, method="L-BFGS-B")
    factor = Factor("participant", ("1",), np.ones((1, 480)), person)
    fit = MixedFit.of(response, y * 1.0, {"x": x}, [factor])
    assert fit.log_likelihood == pytest.approx(-truth.fun, abs=0.1)
    assert fit.contrast(np.array([0, 1]))["estimate"] == pytest.approx(truth.x[0], abs=0.005)
    assert fit.thresholds()[0] == pytest.approx(truth.x[2:], abs=0.02)
    assert fit.sds()["participant", "1"] == pytest.approx(abs(truth.x[1]), abs=0.02)


def test_crossed_intercepts_and_their_test_agree_with_statsmodels():
    trials = null_trials("within", "linear", 0, people=8, items=10)
    mixed = phonotax.ratings(trials, predictor="x", slopes="none").mixed
    frame = pd.DataFrame(trials.to_dict(as_series=False)).assign(all=1)
    parts = {"participant": "0 + C(participant)", "form": "0 + C(form)"}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        full, null = (
            smf.mixedlm(f"rating ~ {x}", frame, groups="all", vc_formula=parts).fit(reml=False)
            for x in ("x", "1")
        )
    assert mixed.effects["estimate"][0] == pytest.approx(full.params["x"], abs=1e-3)
    assert mixed.aic == pytest.approx(full.aic, abs=1e-3)
    assert mixed.tests["chi_squared"][0] == pytest.approx(2 * (full.llf - null.llf), abs=1e-3)
    assert mixed.variances["variance"].to_list() == pytest.approx(
        [*full.vcomp[::-1], full.scale], abs=0.01
    )


def test_in_a_balanced_design_the_corrected_test_is_students():
    rng = np.random.default_rng(0)
    person = np.arange(60) % 6
    y = rng.normal(size=6)[person] + person % 2 + rng.normal(0, 0.5, 60)
    factor = Factor("participant", ("1",), np.ones((1, 60)), person)
    fit = MixedFit.of("linear", y, {"x": person % 2 * 1.0}, [factor])
    means = np.bincount(person, y) / 10
    student, ours = stats.ttest_ind(means[1::2], means[::2]), fit.contrast(np.array([0, 1]))
    assert fit.test(["x"])["p"] == pytest.approx(student.pvalue, rel=0.01)
    assert (ours["low"], ours["high"]) == pytest.approx([*student.confidence_interval()], abs=0.01)


@pytest.mark.parametrize(("response", "slopes"), REFERENCE)
def test_the_fits_of_lme4_and_ordinal_are_matched(data, response, slopes):
    trials = pl.read_csv(data / "en_wordlikeness_project" / "trials_1a.tsv", separator="\t")
    if response == "binary":
        trials = trials.with_columns(pl.col("rating") >= 4)
    options = {"predictor": ["syllables", "onset"], "response": response, "slopes": slopes}
    effects = phonotax.ratings(trials, **options).mixed.effects
    found = [*effects["estimate"], *effects["standard_error"]]
    assert found == pytest.approx(
        REFERENCE[response, slopes], abs=0.01 if slopes == "all" else 1e-3
    )


@given(st.floats(0, 500), st.integers(1, 60), st.floats(1, 200_000))
def test_the_tails_of_f_and_t_are_scipys(f, df1, df2):
    assert f_tail(f, df1, df2) == pytest.approx(stats.f.sf(f, df1, df2), rel=1e-7, abs=1e-200)
    assert t_95(df2) == pytest.approx(stats.t.ppf(0.975, df2))
