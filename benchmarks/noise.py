"""How often `compare` finds something in labels that are random.

python -m benchmarks.noise [RUNS]
"""

import sys
import warnings

from benchmarks.common import figure  # isort: skip

import numpy as np
import polars as pl

import phonotax

STATED = [f"prefer A if {pattern}" for pattern in ("N", "S", "T #", "L", "K")]
ENDINGS = ("", " IH0 Z", " IH0 D", " IH0 NG")
ENGLISH = phonotax.read_lexicon("english").forms.unique().sort()


def coin_flips(seed, words=500):
    """Random labels, with frequencies that follow Zipf's law."""
    random = np.random.default_rng(seed)
    columns = {
        "label": random.choice(["A", "B"], words),
        "f": 1e5 / random.permutation(np.arange(1, words + 1)),
    }
    return pl.DataFrame({"form": ENGLISH.sample(words, seed=seed), **columns})


def inflected(seed, stems=150):
    """Four forms of each stem, which share its random label."""
    words = coin_flips(seed, stems).select("label", stem="form")
    return pl.concat(words.with_columns(form=pl.col("stem") + ending) for ending in ENDINGS)


def false_alarms(grammars):
    """The share of each kind of test that falls below .05."""
    tests = pl.concat(each.constraints.select("wald_p", "likelihood_ratio_p") for each in grammars)
    return tests.select((pl.all() < 0.05).mean()).row(0)


def levels(runs):
    ways = {
        "Stated": (coin_flips, {"constraints": STATED}),
        "Stated, with frequencies": (coin_flips, {"constraints": STATED, "weight": "f"}),
        "Stated, with relatives": (inflected, {"constraints": STATED}),
        "Stated, with relatives by column": (inflected, {"constraints": STATED, "group": "stem"}),
        "Stated, beside 10 learned": (coin_flips, {"constraints": STATED, "max_constraints": 10}),
        "10 learned, confirmed": (coin_flips, {"max_constraints": 10, "confirm": True}),
        "10 learned, confirmed, relatives": (inflected, {"max_constraints": 10, "confirm": True}),
    }
    for name, (words, options) in ways.items():
        seeds = range(runs // 3 if "max_constraints" in options else runs)
        wald, ratio = false_alarms(phonotax.compare(words(seed), **options) for seed in seeds)
        beside = f"Wald {wald:.3f}; {len(seeds)} lexicons"
        figure(
            f"{name}: likelihood-ratio tests below .05", ratio, least=0.02, most=0.08, beside=beside
        )


def accuracy(runs):
    for name, words, options in (
        ("frequencies", coin_flips, {"weight": "f"}),
        ("relatives", inflected, {}),
    ):
        grammars = [phonotax.compare(words(s), folds=2, **options) for s in range(runs // 40)]
        mean = np.mean([each.performance["held_out"]["accuracy"] for each in grammars])
        beside = f"constraints: {[each.constraints.height for each in grammars]}"
        figure(
            f"Learned, with {name}: held-out accuracy", mean, least=0.43, most=0.57, beside=beside
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", phonotax.PhonotaxWarning)
    for part in (levels, accuracy):
        part(int(sys.argv[1]) if sys.argv[1:] else 200)
