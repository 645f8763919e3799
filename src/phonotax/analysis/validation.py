"""Cross-validating a way of sorting words, and measuring how well it does."""

from collections.abc import Callable
from functools import partial

import numpy as np

from phonotax.analysis.jobs import run_jobs
from phonotax.arrays import Bools, Floats, Ints, Json, Progress
from phonotax.errors import PhonotaxError, quoted
from phonotax.formats.populations import Sorted
from phonotax.models.classifier import Classifier
from phonotax.phonology.lexicon import Lexicon

_MOST_FOLDS = 100


def fold_numbers(lexicon: Lexicon, folds: int | str, seed: int = 0) -> Ints:
    """Each word's fold: from a column, or at random, with identical forms kept together."""
    if isinstance(folds, str) and not folds.lstrip("-").isdecimal():
        numbers = lexicon.rows.labels(folds).rank("dense").to_numpy().astype(np.int64) - 1
        if not 1 <= numbers.max() < _MOST_FOLDS:
            raise PhonotaxError(
                f"{lexicon.rows.name}: the column {quoted(folds)} gives {numbers.max() + 1:,} "
                f"folds. Cross-validation takes 2 to {_MOST_FOLDS}."
            )
        return numbers
    forms = int(lexicon.form_numbers.max()) + 1
    if not 2 <= int(folds) <= min(forms, _MOST_FOLDS):
        raise PhonotaxError(
            f"--folds is {folds}. With these words it takes 2 to {min(forms, _MOST_FOLDS)}, or 0 for none."
        )
    return np.random.default_rng(seed).permutation(forms)[lexicon.form_numbers] % int(folds)


def held_out(
    recipe: Callable[[Sorted], Classifier],
    words: Sorted,
    folds: Ints,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Floats:
    """Each word's probabilities under a model learned, from the start, without its fold."""
    tests = [folds == fold for fold in np.unique(folds)]
    for test in tests:
        if not (sizes := words.counts[~test].sum(axis=0)).all():
            raise PhonotaxError(
                f"{words.lexicon.rows.name}: all the words of {quoted(words.populations[sizes.argmin()])} "
                "are in one fold, so it cannot be cross-validated. Add words, or use --folds 0."
            )
    results = run_jobs(
        partial(_predicted, recipe, words), tests, jobs, cluster, progress, "Cross-validating"
    )
    probabilities = np.empty_like(words.counts)
    for test, result in zip(tests, results, strict=True):
        probabilities[test] = result
    return probabilities


def majority(words: Sorted, folds: Ints | None = None) -> Floats:
    """The baseline that knows only the sizes of the populations, in the other folds."""
    sizes = np.tile(words.counts.sum(axis=0), (len(words.counts), 1))
    for fold in () if folds is None else np.unique(folds):
        sizes[folds == fold] -= words.counts[folds == fold].sum(axis=0)
    return np.asarray(sizes / sizes.sum(axis=1, keepdims=True))


def performance(words: Sorted, probabilities: Floats) -> Json:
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


def _predicted(recipe: Callable[[Sorted], Classifier], words: Sorted, test: Bools) -> Floats:
    return recipe(words.take(~test)).probabilities(words.lexicon.take(test))
