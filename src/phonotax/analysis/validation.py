"""Cross-validating a way of sorting words, and measuring how well it does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from phonotax.analysis.jobs import run_jobs
from phonotax.arrays import Bools, Floats, Ints, Json, Progress, dealt
from phonotax.errors import Option, PhonotaxError, counted, quoted, remark
from phonotax.phonology.table import Table, ranks

if TYPE_CHECKING:  # `ratings` and `tableau` need only the folds
    from phonotax.formats.populations import Labelled
    from phonotax.models.comparative.classifier import Classifier

_MOST_FOLDS, _USUAL_FOLDS = 100, 5
_PARTED = 0.05  # the share of words that a user's folds may part from relatives, unremarked


def fold_numbers(
    groups: Ints,
    folds: int | str,
    seed: int,
    table: Table | None = None,
    *,
    unit: str = "distinct form",
    most: int = _MOST_FOLDS,
) -> Ints:
    """Each row's fold: from a column of `table`, or at random with each group kept together.

    `groups` are numbered from 0, and `unit` is what one of them is called.
    """
    if not (column := fold_column(folds)):
        size = int(groups.max()) + 1
        if not 2 <= int(folds) <= min(size, most):
            raise PhonotaxError(
                f"{counted(size, unit)} cannot be split into {counted(int(folds), 'fold')}. Give ",
                Option("folds"),
                f" at least 2, no more than there are {unit}s, and at most {most:,}.",
            )
        return dealt(groups, int(folds), seed)
    if table is None:
        raise PhonotaxError(Option("folds"), " takes a whole number.")
    numbers = ranks(table.labels(column))
    if not 1 <= numbers.max() < most:
        raise PhonotaxError(
            f"the column {quoted(column)} gives {counted(numbers.max() + 1, 'fold')}. "
            f"Cross-validation takes 2 to {most:,}.",
            place=table.name,
        )
    return numbers


def fold_column(folds: int | str | None) -> str | None:
    """The name that `folds` gives, unless it is a number."""
    return folds if isinstance(folds, str) and not folds.removeprefix("-").isdecimal() else None


def groups_for_folds(table: Table, folds: int | str) -> Ints | None:
    """The groups of the column `folds`, if they are too many for each to be a fold."""
    if not (column := fold_column(folds)):
        return None
    groups = ranks(table.labels(column))
    return groups if groups.max() >= _MOST_FOLDS else None


def population_folds(words: Labelled, folds: int | str, seed: int) -> Ints:
    """Folds that keep relatives together, and leave some of each population to learn from."""
    rows = words.lexicon.rows
    if (groups := groups_for_folds(rows, folds)) is not None:
        words, folds = replace(words, families=groups), _USUAL_FOLDS
    numbers = fold_numbers(words.families, folds, seed, rows, unit="unrelated word")
    spread = np.bincount(np.unique(np.column_stack([words.families, numbers]), axis=0)[:, 0]) > 1
    if (parted := spread[words.families].mean()) > _PARTED:
        remark(
            f"{parted:.0%} of the words have a relative in another fold of {quoted(str(folds))}, "
            "which flatters the held-out figures. To keep relatives together, give ",
            Option("folds", _USUAL_FOLDS),
            ".",
        )
    for name, present in zip(words.populations, words.counts.T > 0, strict=True):
        if not np.ptp(numbers[present]):
            raise PhonotaxError(
                f"{quoted(name)} has {counted(int(present.sum()), 'word')}, all in one fold, so "
                "it cannot be cross-validated. Correct the label, add words, or use ",
                Option("folds", 0),
                ".",
                place=rows.place(int(present.argmax())),
            )
    return numbers


def held_out(
    recipe: Callable[[Labelled], Classifier],
    words: Labelled,
    folds: Ints,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Floats:
    """Each word's probabilities under a model learned, from the start, without its fold."""
    tests = [folds == fold for fold in np.unique(folds)]
    results = run_jobs(
        partial(_predicted, recipe, words), tests, jobs, cluster, progress, "Cross-validating"
    )
    probabilities = np.empty_like(words.counts)
    for test, result in zip(tests, results, strict=True):
        probabilities[test] = result
    return probabilities


def majority(words: Labelled, folds: Ints | None = None) -> Floats:
    """The baseline that knows only the sizes of the populations, in the other folds."""
    sizes = np.tile(words.counts.sum(axis=0), (len(words.counts), 1))
    for fold in () if folds is None else np.unique(folds):
        sizes[folds == fold] -= words.counts[folds == fold].sum(axis=0)
    return np.asarray(sizes / sizes.sum(axis=1, keepdims=True))


def performance(words: Labelled, probabilities: Floats) -> Json:
    """Means over the words. A word that no population allows counts as an even guess."""
    probabilities = np.nan_to_num(probabilities, nan=1 / len(words.populations))
    shares = words.shares
    each = {
        "mean_error": np.abs(probabilities - shares).sum(axis=1) / 2,
        "log_loss": -(shares * np.log(np.maximum(probabilities, 1e-300))).sum(axis=1),
        "accuracy": shares[np.arange(len(shares)), probabilities.argmax(axis=1)],
    }
    weights = words.counts.sum(axis=1)
    # Summed in sorted order, so that the last digit does not depend on the order of the rows.
    return {
        name: float(np.sort(v * weights).sum() / np.sort(weights).sum()) for name, v in each.items()
    }


def _predicted(recipe: Callable[[Labelled], Classifier], words: Labelled, test: Bools) -> Floats:
    return recipe(words.take(~test))._probabilities(words.lexicon.take(test))
