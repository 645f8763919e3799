"""Cross-validation of maxent fits, and refits to data simulated from one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise, product
from typing import Any, Literal

import numpy as np
import polars as pl

from phonotax.analysis.tableaux.maxent import Problem
from phonotax.arrays import Floats
from phonotax.errors import Message, Option, PhonotaxError
from phonotax.phonology.table import ranks
from phonotax.phonology.tableaux import TableauSet

HoldOut = Literal["responses", "inputs"]
# Gives the results of a function on each of some tasks, in their order.
Runner = Callable[[Callable[[Any], Any], Sequence[Any]], Sequence[Any]]

MOST_REFITS = 10_000
_MOST_RESPONSES = 10**9 - 1  # NumPy's limit for drawing without replacement


def held_out_counts(
    tableaux: TableauSet, problem: Problem, folds: int, hold_out: HoldOut, seed: int
) -> list[Floats]:
    """For each fold, the counts that it holds, by the problem's rows."""
    from phonotax.analysis.validation import fold_numbers

    if hold_out == "inputs":
        inputs = ranks(tableaux.inputs)
        fold_of = fold_numbers(inputs, folds, seed, unit="input", most=MOST_REFITS)
        shares = (tableaux.counts * (fold_of == fold) for fold in range(folds))
        return [np.bincount(problem.rows, share).astype(np.float64) for share in shares]
    left = _responses(
        problem, Message("Hold out whole inputs instead, with ", Option("hold_out", "inputs"), ".")
    )
    # There may be a billion responses, so no more are numbered than it takes to check the folds.
    numbered = np.arange(min(int(left.sum()), MOST_REFITS))
    fold_numbers(numbered, folds, seed, unit="response", most=MOST_REFITS)
    random, held = np.random.default_rng(seed), []
    for remaining in range(folds, 0, -1):
        held.append(random.multivariate_hypergeometric(left, int(left.sum()) // remaining))
        left = left - held[-1]
    return [counts.astype(np.float64) for counts in held]


def _responses(problem: Problem, advice: str) -> np.ndarray:
    if (problem.counts % 1).any() or problem.counts.sum() > _MOST_RESPONSES:
        raise PhonotaxError(
            "To draw responses, frequencies must be whole, and under a billion in all. ", advice
        )
    return problem.counts.astype(np.int64)


def cross_validate(
    problem: Problem,
    held: Sequence[Floats],
    mus: Sequence[float],
    sigmas: Sequence[float],
    run: Runner,
) -> pl.DataFrame:
    """A row for each prior to try. With none to try, the one row is for the problem's own."""
    size = len(problem.constraints)
    means = [np.full(size, float(mu)) for mu in mus] or [problem.mu]
    spreads = [np.full(size, float(sigma)) for sigma in sigmas] or [problem.sigma]
    priors = [replace(problem, mu=mu, sigma=sigma) for mu, sigma in product(means, spreads)]
    scores = np.reshape(run(_fold_scores, list(product(priors, held))), (len(priors), -1, 2))
    tested = scores[:, :, 1].sum(axis=1)
    return pl.DataFrame(
        {
            "mu": [
                _described(prior.mu) if np.isfinite(prior.sigma).any() else "" for prior in priors
            ],
            "sigma": [_described(prior.sigma).replace("inf", "none") for prior in priors],
            "folds": len(held),
            "held_out_log_likelihood": tested,
            "per_response": tested / problem.counts.sum(),
            "mean_training_log_likelihood": scores[:, :, 0].mean(axis=1),
            "best": tested == tested.max(),
        }
    )


def _described(values: Floats) -> str:
    return ", ".join(f"{value:g}" for value in (values[:1] if len(set(values)) == 1 else values))


def _fold_scores(task: tuple[Problem, Floats]) -> tuple[float, float]:
    problem, held = task
    fit = replace(problem, counts=np.maximum(problem.counts - held, 0)).fit()
    return fit.log_likelihood, float(held @ fit.objective.choices.log_probabilities(fit.weights))


def simulate(problem: Problem, weights: Floats, times: int, seed: int, run: Runner) -> pl.DataFrame:
    """The weights refitted to each of several data sets drawn from a grammar."""

    _responses(problem, "Give counts, not shares.")
    probabilities = problem.choices().probabilities(weights)
    seeds = np.random.SeedSequence(seed).spawn(times)
    refits = run(_refit, [(problem, probabilities, each) for each in seeds])
    return pl.DataFrame(np.array(refits), schema=list(problem.constraints), orient="row")


def _refit(task: tuple[Problem, Floats, np.random.SeedSequence]) -> Floats:
    problem, probabilities, seed = task
    random = np.random.default_rng(seed)
    drawn = [
        random.multinomial(int(problem.counts[start:end].sum()), probabilities[start:end])
        for start, end in pairwise(problem.offsets)
    ]
    return replace(problem, counts=np.concatenate(drawn).astype(np.float64)).fit().weights
