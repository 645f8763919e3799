"""Maxent on tableaux against reference fits, statsmodels and closed forms."""

import json
import math

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

import phonotax
from benchmarks.tableaux import REFERENCES, reference_error
from phonotax import PhonotaxError
from phonotax.analysis.tableaux import compare_fits

CODA = {"input": ["lut", ""], "output": ["lut", "lu"], "frequency": [30, 10], "Max": [0, 1]}


@pytest.fixture(scope="module")
def binary():
    """Two candidates a tableau, which makes maxent a logistic regression with no intercept."""
    random = np.random.default_rng(0)
    violations = random.poisson(0.8, (60, 2, 3))
    lead = violations[:, 1] - violations[:, 0]
    first = random.binomial(5, 1 / (1 + np.exp(-lead @ [1.0, 0.5, 0.2])))
    counts = np.column_stack([first, 5 - first])
    frame = pl.DataFrame(
        {
            "input": np.repeat([f"i{n}" for n in range(60)], 2),
            "output": ["a", "b"] * 60,
            "frequency": counts.ravel(),
            **dict(zip("ABC", violations.reshape(-1, 3).T, strict=True)),
        }
    )
    return frame, lead, counts


def logistic(lead, counts):
    chose_first = np.repeat(np.tile([1, 0], len(lead)), counts.ravel())
    return sm.Logit(chose_first, np.repeat(lead, counts.sum(axis=1), axis=0)).fit(disp=0)


@pytest.mark.parametrize("name", REFERENCES)
def test_the_reference_fits_are_matched(data, name):
    assert reference_error(name) < 2e-4


def test_every_tableau_file_of_maxent_ot_opens_under_every_theory(data):
    files = [
        p for p in (data / "ot_tableaux").iterdir() if p.suffix != ".md" and "bias" not in p.name
    ]
    assert len(files) == 22
    for file in files:
        table = phonotax.tableau(file, "all").table()
        lines = file.read_text(encoding="utf-8").splitlines()
        assert table.height == len(lines) - (2 if file.suffix == ".txt" else 1)
        assert table.group_by("tableau").agg(pl.sum("maxent"))[
            "maxent"
        ].to_numpy() == pytest.approx(1)


@pytest.mark.parametrize("prior", ["sample_bias_data_frame.csv", "sample_bias_file_otsoft.txt"])
def test_both_kinds_of_bias_file_give_a_prior(data, prior):
    file = data / "ot_tableaux" / "sample_data_frame.csv"
    biased = phonotax.tableau(file, prior=data / "ot_tableaux" / prior)
    assert biased.weights == phonotax.tableau(file, mu=0, sigma=10).weights


def test_weights_errors_and_criteria_are_those_of_logistic_regression(binary):
    frame, lead, counts = binary
    analysis, truth = phonotax.tableau(frame, without=["B, C"]), logistic(lead, counts)
    table, (full, smaller) = analysis.constraints, analysis.models.to_dicts()
    assert table["weight"].to_numpy() == pytest.approx(truth.params)
    assert table["standard_error"].to_numpy() == pytest.approx(truth.bse)
    assert table["wald_p"].to_numpy() == pytest.approx(truth.pvalues, rel=1e-4)
    assert [full[n] for n in ("log_likelihood", "aic", "bic")] == pytest.approx(
        [truth.llf, truth.aic, truth.bic]
    )
    dropped = [2 * (truth.llf - logistic(np.delete(lead, n, 1), counts).llf) for n in range(3)]
    assert table["likelihood_ratio"].to_numpy() == pytest.approx(dropped, abs=1e-5)
    ratio = 2 * (truth.llf - logistic(lead[:, :1], counts).llf)
    assert (smaller["df"], smaller["p"]) == (2, pytest.approx(stats.chi2.sf(ratio, 2)))
    separately = compare_fits({"all": analysis, "A": phonotax.tableau(frame.drop("B", "C"))})
    assert separately["p"][1] == pytest.approx(smaller["p"])


def test_the_order_of_rows_changes_no_digit(binary):
    frame = binary[0]
    one, other = (
        phonotax.tableau(f, folds=3)
        for f in (frame, frame.sample(fraction=1, shuffle=True, seed=1))
    )
    assert one.weights == other.weights
    assert one.cross_validation.equals(other.cross_validation)


def test_holding_out_each_input_scores_it_by_a_fit_to_the_rest(binary):
    frame, lead, counts = binary[0][:40], binary[1][:20], binary[2][:20]
    truth = 0
    for n in range(20):
        odds = lead[n] @ logistic(np.delete(lead, n, 0), np.delete(counts, n, 0)).params
        truth -= counts[n] @ np.logaddexp(0, [-odds, odds])
    table = phonotax.tableau(frame, folds=20, hold_out="inputs", negative_weights=True).table()
    assert table["held_out_log_likelihood"].item() == pytest.approx(truth)


def test_holding_out_each_response_prefers_the_prior_that_lets_the_data_speak():
    table = phonotax.tableau(CODA, folds=40, try_sigma=[0.01, 1e6]).cross_validation
    expected = [40 * math.log(0.5), 30 * math.log(29 / 39) + 10 * math.log(9 / 39)]
    assert table["held_out_log_likelihood"].to_list() == pytest.approx(expected, abs=0.02)
    assert table["best"].to_list() == [False, True]


def test_a_prior_pulls_the_weight_toward_its_mean(write):
    def loss(w):
        return 30 * np.logaddexp(0, -w) + 10 * np.logaddexp(0, w) + (w - 3) ** 2 / (2 * 0.25)

    truth = optimize.minimize_scalar(loss).x
    variance = write("prior.csv", "Constraint;Mu;Sigma2\nmax;3;0,25\n")
    for prior in ({"mu": 3, "sigma": "Max=0.5"}, {"prior": variance}):
        assert phonotax.tableau(CODA, **prior).weights["Max"] == pytest.approx(truth)


def test_temperature_flattens_predictions_and_leaves_the_weights():
    wugs = {"input": ["nakpil"] * 2, "output": ["nakpil", "napi"], "Max": [0, 2]}
    warm = phonotax.tableau(CODA, temperature=2, predict=wugs)
    assert warm.weights["Max"] == pytest.approx(math.log(3))
    assert warm.predictions["probability"].to_list() == pytest.approx([0.75, 0.25])


def test_simulated_refits_spread_as_the_standard_error_says():
    analysis = phonotax.tableau(CODA | {"frequency": [3000, 1000]}, simulations=300)
    assert analysis.simulations["Max"].std() == pytest.approx(
        (1 / 3000 + 1 / 1000) ** 0.5, rel=0.15
    )


def test_weights_stay_at_zero_unless_they_may_be_negative():
    rare = CODA | {"frequency": [10, 30]}
    assert phonotax.tableau(rare).constraints.select("weight", "note").row(0) == (0, "held at zero")
    assert phonotax.tableau(rare, negative_weights=True).weights["Max"] == pytest.approx(
        -math.log(3)
    )


def test_saved_weights_can_be_stated_again(command, write):
    file = write("coda.txt", "\t\t\tMax\nlut\tlut\t30\n\tlu\t10\t1\n")
    fitted = json.loads(command("tableau", file, "--json", "-o", "weights.xlsx").out)
    assert fitted["weights"] == {"Max": pytest.approx(math.log(3))}
    stated = json.loads(command("tableau", file, "--weights", "weights.xlsx", "--json").out)
    assert not stated["learned"]
    assert stated["log_likelihood"] == pytest.approx(fitted["log_likelihood"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mu": 1}, "a mu but no sigma"),
        ({"sigma": 0}, "sigma must be above 0"),
        ({"sigma": "Maxx=1"}, 'Did you mean "Max"'),
        ({"weights": "1, 2"}, "has 2 numbers"),
        ({"weights": 1, "folds": 2}, "`folds` is for learning"),
        ({"theory": "ot", "sigma": 1}, "`sigma` is for `theory=.maxent"),
        ({"theory": "ot", "ranking": "Max >> Max"}, "named twice"),
        ({"folds": 3, "hold_out": "inputs"}, "1 input cannot be split"),
        ({"temperature": 0}, "`temperature` takes a number"),
        ({"sigmas": 1}, 'Did you mean "sigma"'),
    ],
)
def test_an_option_that_cannot_work_is_refused(options, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.tableau(CODA, **options)


def test_shares_give_weights_but_no_tests():
    shares = {"input": "aa", "candidate": "xy", "frequency": [0.7, 0.3], "A": [0, 1], "B": [0, 0]}
    analysis = phonotax.tableau({name: list(cells) for name, cells in shares.items()}, without="A")
    assert analysis.weights["A"] == pytest.approx(np.log(7 / 3))
    tests = analysis.table("constraints").select("standard_error", "wald_p", "likelihood_ratio_p")
    assert tests.null_count().row(0) == (2, 2, 2)
    assert analysis.models.select("aic", "p").null_count().row(0) == (2, 2)
    assert "no sample size" in str(analysis)
