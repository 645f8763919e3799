"""Strata found with no labels, beside the true ones.

python -m benchmarks.strata
"""

import warnings

from benchmarks.common import DATA, PHONOTAX, auc, figure, process_cost, require_data  # isort: skip

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment

import phonotax

JAPANESE = DATA / "ja_lexical_strata"
SEEDS = range(3)


def table(path):
    return pl.read_csv(path, separator="\t", infer_schema=False, quote_char=None)


def strata(words, **options):
    return phonotax.strata(words, max_constraints=0, **options)


def right(words):
    """The share of words in the right stratum, with the strata paired off as well as can be."""
    counts = words.pivot("stratum", index="truth", values="form", aggregate_function="len")
    counts = counts.drop("truth").fill_null(0).to_numpy()
    return counts[linear_sum_assignment(counts, maximize=True)].sum() / len(words)


def summary(name, models, values, **bounds):
    beside = f"seeds {np.round(values, 3)}; strata {[len(each.populations) for each in models]}"
    figure(name, np.mean(values), **bounds, beside=beside)


def japanese():
    words = table(JAPANESE / "lexicon.tsv").select("form", truth="label")
    models = [strata(words, seed=seed) for seed in SEEDS]
    summary("Japanese: in the right stratum", models, [right(m.words) for m in models], least=0.88)
    few = pl.when(pl.int_range(pl.len()).shuffle(0).over("truth") < 5).then("truth")
    named = strata(words.with_columns(label=few)).words
    figure("  with five labels for each", (named["stratum"] == named["truth"]).mean())
    command = [
        *PHONOTAX,
        "strata",
        JAPANESE / "lexicon.tsv",
        "--features",
        JAPANESE / "features.tsv",
    ]
    figure("  CPU seconds of the command, with its grammar", process_cost(command, 2).cpu, most=10)


def english():
    known = table(DATA / "en_etymology" / "lexicon.tsv")
    for name, words in (("the bundled English", "english"), ("those words", known.select("form"))):
        models = [strata(words, seed=seed) for seed in SEEDS]
        areas = [auc(m.score(known)["p_1"], known["label"] == "latinate") for m in models]
        summary(f"Etymology, from {name}: AUC", models, [max(a, 1 - a) for a in areas], least=0.84)


def invented():
    for name in ("parupa", "malarky"):
        folder = DATA / "known_grammars" / name
        found = [
            strata(folder / "words.txt", features=folder / "features.csv", seed=s) for s in SEEDS
        ]
        figure(f"{name.title()}: most strata", max(len(each.populations) for each in found), most=1)


def mixed():
    """Two languages in one list. These pairs played no part in choosing the model."""
    for pair in (("navajo", "finnish"), ("hawaiian", "arabic")):
        lists = (table(DATA / "textbook_pairs" / name / "lexicon.tsv") for name in pair)
        words = pl.concat(
            each.select("form", truth=pl.lit(name)).sample(900, seed=0)
            for each, name in zip(lists, pair, strict=True)
        )
        models = [strata(words, seed=seed) for seed in SEEDS]
        summary(f"{' with '.join(pair).title()}: right", models, [right(m.words) for m in models])


if __name__ == "__main__":
    require_data()
    warnings.simplefilter("ignore", phonotax.PhonotaxWarning)
    for part in (japanese, english, invented, mixed):
        part()
