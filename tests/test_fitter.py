"""The weight fitter against statsmodels, SciPy's optimisers and linear programming."""

from itertools import pairwise

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize
from scipy.special import logsumexp

from phonotax.errors import PhonotaxError
from phonotax.learning.fitter import Populations, Prior, Tableaux, fit_weights
from phonotax.learning.inference import significance

seeded = settings(max_examples=150, deadline=None, derandomize=True)


def two_strata(seed=0, words=600):
    random = np.random.default_rng(seed)
    matches = np.column_stack([np.ones(words), random.poisson(0.6, (words, 4))])
    latinate = random.random(words) < 1 / (1 + np.exp(-matches @ [-0.5, 1, -1, 0.4, 0]))
    return matches, latinate


def fit_strata(matches, latinate, **options):
    counts = np.column_stack([~latinate, latinate])
    return fit_weights(Populations(matches, np.ones(matches.shape[1]), counts), **options)


def random_tableaux(seed):
    random = np.random.default_rng(seed)
    offsets = np.r_[0, np.cumsum(random.integers(1, 5, random.integers(1, 9)))]
    violations = random.poisson(0.6, (offsets[-1], random.integers(1, 6)))
    counts = random.integers(1, 30, offsets[-1]) * (random.random(offsets[-1]) < 0.25)
    counts[offsets[:-1]] += 1
    return violations, offsets, counts


def plain_log_likelihood(weights, violations, offsets, counts):
    merit = -violations @ weights
    spans = pairwise(offsets)
    return sum(counts[a:b] @ (merit[a:b] - logsumexp(merit[a:b])) for a, b in spans)


def test_two_populations_are_logistic_regression():
    matches, latinate = two_strata()
    truth = sm.Logit(latinate, matches).fit(disp=0)
    fit = fit_strata(matches, latinate)
    tests = significance(fit)
    assert fit.converged and not fit.collinear and not fit.separated.any()
    assert fit.weights == pytest.approx(truth.params, abs=1e-8)
    assert fit.log_likelihood == pytest.approx(truth.llf)
    assert tests.standard_errors == pytest.approx(truth.bse)
    assert tests.wald_p == pytest.approx(truth.pvalues, rel=1e-5)
    reduced = [sm.Logit(latinate, np.delete(matches, k, 1)).fit(disp=0).llf for k in range(5)]
    assert tests.likelihood_ratio == pytest.approx(2 * (truth.llf - np.array(reduced)), abs=1e-6)


def test_three_strata_are_multinomial_regression():
    random = np.random.default_rng(1)
    matches = np.column_stack([np.ones(500), random.poisson(1, (500, 2))])
    stratum = (matches @ random.normal(size=(3, 3)) / 2 + random.gumbel(size=(500, 3))).argmax(1)
    truth = sm.MNLogit(stratum, matches).fit(disp=0)
    fit = fit_weights(Populations(np.tile(matches, 2), [1, 1, 1, 2, 2, 2], np.eye(3)[stratum]))
    assert fit.weights == pytest.approx(truth.params.T.ravel(), abs=1e-7)
    assert significance(fit).standard_errors == pytest.approx(truth.bse.T.ravel())


def test_a_comparative_grammar_is_a_tableau_of_populations():
    random = np.random.default_rng(2)
    matches, counts = random.poisson(1, (40, 5)), random.random((40, 3))
    prefers = np.array([0, 2, 1, 1, 0])
    violations = (matches[:, None, :] * (np.arange(3)[:, None] != prefers)).reshape(120, 5)
    spelled_out = fit_weights(Tableaux(violations, np.arange(0, 121, 3), counts.ravel()))
    assert fit_weights(Populations(matches, prefers, counts)).weights == pytest.approx(
        spelled_out.weights
    )


def test_length_constraints_that_sum_to_the_default_are_named_and_not_tested():
    matches, latinate = two_strata()
    short = matches[:, 1] == 0
    matches = np.column_stack([matches, short, ~short, np.zeros(len(short))])
    fit = fit_strata(matches, latinate, start=np.arange(8.0))
    truth = sm.Logit(latinate, matches[:, :6]).fit(disp=0)
    tests = significance(fit)
    assert fit.collinear == ((0, 5, 6), (7,))
    assert fit.weights == pytest.approx(np.linalg.pinv(matches) @ truth.fittedvalues, abs=1e-7)
    assert np.isnan(tests.wald_p[[0, 5, 6, 7]]).all()
    assert tests.standard_errors[1:5] == pytest.approx(truth.bse[1:5])


def test_a_cluster_that_no_latinate_word_has_is_separated_but_finite():
    matches, latinate = two_strata()
    cluster = ~latinate & (np.arange(len(latinate)) < 40)
    fit = fit_strata(np.column_stack([matches, cluster]), latinate)
    rest = sm.Logit(latinate[~cluster], matches[~cluster]).fit(disp=0)
    tests = significance(fit)
    assert fit.converged and fit.separated.tolist() == [False] * 5 + [True]
    assert -25 < fit.weights[5] < -8
    assert fit.weights[:5] == pytest.approx(rest.params, abs=1e-5)
    assert np.isnan(tests.wald_p[5]) and tests.likelihood_ratio_p[5] < 1e-3


def test_two_constraints_can_separate_together_though_neither_does_alone():
    matches, latinate = two_strata()
    inner = np.arange(len(latinate)) % 3 == 0
    outer = inner | (latinate & (np.arange(len(latinate)) < 60))
    fit = fit_strata(np.column_stack([matches, inner, outer]), latinate)
    assert np.flatnonzero(fit.separated).tolist() == [5, 6]


@seeded
@given(st.integers(0, 10**6), st.booleans())
def test_separation_is_found_exactly_when_a_linear_program_finds_it(seed, nonnegative):
    violations, offsets, counts = random_tableaux(seed)
    spans = pairwise(offsets)
    harms = np.vstack(
        [violations[a:b] - violations[w] for a, b in spans for w in range(a, b) if counts[w]]
    )
    bounds = (0 if nonnegative else -1, 1)
    best = linprog(-harms.sum(0), A_ub=-harms, b_ub=np.zeros(len(harms)), bounds=bounds)
    fit = fit_weights(Tableaux(violations, offsets, counts), nonnegative=nonnegative)
    assert fit.converged
    assert fit.separated.any() == (best.fun < -1e-7)


@seeded
@given(st.integers(0, 10**6), st.booleans(), st.sampled_from([0.7, np.inf]))
def test_no_general_optimiser_finds_better_weights(seed, nonnegative, sd):
    data = random_tableaux(seed)
    mean = np.linspace(-1, 2, data[0].shape[1])

    def loss(weights):
        return ((weights - mean) ** 2).sum() / (2 * sd**2) - plain_log_likelihood(weights, *data)

    fit = fit_weights(Tableaux(*data), Prior(mean, sd), nonnegative=nonnegative)
    rival = minimize(loss, fit.weights, bounds=[(0 if nonnegative else None, None)] * len(mean))
    assert fit.log_posterior == pytest.approx(-loss(fit.weights))
    assert -fit.log_posterior <= rival.fun + (2e-3 if fit.separated.any() else 1e-6)
    assert not nonnegative or (fit.weights >= 0).all()


def test_a_far_start_reaches_the_same_weights():
    matches, latinate = two_strata()
    far = fit_strata(matches, latinate, start=[300, -200, 90, 0, 50])
    assert far.weights == pytest.approx(fit_strata(matches, latinate).weights, abs=1e-7)


@pytest.mark.parametrize(
    ("counts", "prior", "message"),
    [
        ([0, 0], None, "zero"),
        ([1, -1], None, "negative"),
        ([1, np.nan], None, "finite"),
        ([1, 1], Prior(sd=0), "standard deviation"),
    ],
)
def test_impossible_input_is_refused(counts, prior, message):
    with pytest.raises(PhonotaxError, match=message):
        fit_weights(Tableaux([[0], [1]], [0, 2], counts), prior)
