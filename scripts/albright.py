"""Redo the analyses of Albright's "From clusters to words", and print our figures beside his.

python scripts/albright.py RATINGS.tsv [--lexicon WORDS.tsv] [--features CHART.tsv] [--reports DIR]
"""

import argparse
import warnings
from pathlib import Path

import polars as pl

import phonotax
from phonotax.report.document import Document, Listing
from phonotax.report.terminal import show

UNATTESTED, GANGING = "unattested_onset = 1", "ganging_group is {A,B}"
# (8): the word that people preferred, the other, and the share of them who did.
PAIRS = [
    ("m l i t", "m l ɔ ʒ", 0.73),
    ("s p ø f", "m l ø f", 0.94),
    ("x r i t", "x l o x", 0.69),
    ("s f æ t", "s f u b", 0.94),
    ("m r u p eɪ ʃ ə n", "s p l ɛ t ɪ s æ k", None),
]
# His item, the predictors, the words, and his r. "stars" is markedness with his graded sonority,
# and "levels" the same with a weight fitted for each level.
REGRESSIONS = [
    ("18a", "onsets", UNATTESTED, 0.13),
    ("18b", "word", UNATTESTED, 0.45),
    ("21a", "stars", UNATTESTED, 0.695),
    ("21b", "stars + onsets", UNATTESTED, 0.717),
    ("21c", "stars + word", UNATTESTED, 0.772),
    ("29a", "analogy", UNATTESTED, 0.244),
    ("29b", "stars + onsets + analogy", UNATTESTED, 0.737),
    ("29c", "stars + word + analogy", UNATTESTED, 0.772),
    ("34", "stars + word", GANGING, 0.656),
    ("", "worst", UNATTESTED, None),
    ("", "stars + worst", UNATTESTED, None),
    ("", "levels", UNATTESTED, None),
    ("", "levels + word", UNATTESTED, None),
    ("", "stars + worst", GANGING, None),
]


def models(lexicon="english", features=None):
    words = phonotax.read_lexicon(lexicon, features=features, ignore=["stress"])
    bigrams = phonotax.learn(words, "class-bigram")
    return {
        "word": bigrams,
        "onsets": bigrams.rescored(over="onset"),
        "worst": bigrams.rescored(combine="worst"),
        "analogy": phonotax.learn(words, "gnm"),
    }


def pairs(models):
    """By how much each way of scoring favours the word that people preferred."""
    preferred, other, people = zip(*PAIRS, strict=True)
    margins = {
        name: models[way].score(preferred)["score"] - models[way].score(other)["score"]
        for name, way in (("cumulative", "word"), ("worst part", "worst"))
    }
    return pl.DataFrame({"preferred": preferred, "to": other, "by people": people, **margins})


def analysis(ratings, models, predictors, where):
    names = predictors.split(" + ")
    return phonotax.ratings(
        ratings,
        {name: models[name] for name in names if name in models},
        constraints="markedness" if {"stars", "levels"} & set(names) else None,
        keep_weights="stars" in names,
        where=where,
        group=["ganging_group"] if where == GANGING else [],
    )


def regression_row(number, predictors, his, result):
    """The r of one predictor keeps its sign. `p` tests the last predictor, given the others."""
    alone = len(result.fit.terms) == 1
    return {
        "item": number,
        "predictors": predictors,
        "n": len(result.labels),
        "his r": his,
        "our r": result.correlations["pearson"][0] if alone else result.r,
        "held out": result.cross_validated_r,
        "p": result.comparisons["p"][len(predictors.split(" + ")) - 1],
    }


def overlap(result):
    """(33): one unattested structure against two rare ones."""
    test, means = result.groups[0].test, result.groups[0].means["mean"]
    return pl.DataFrame(
        {
            "figure": ["F(1, 38)", "p", "mean of A", "mean of B"],
            "his": [1.99, 0.17, None, None],
            "ours": [test["f"], test["p"], *means],
        }
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ratings", help="ratings.tsv of en_albright2007")
    parser.add_argument("--lexicon", default="english", help="the English words to learn from")
    parser.add_argument("--features", help="a feature chart for them")
    parser.add_argument("--reports", type=Path, help="a folder for each analysis with its plots")
    options = parser.parse_args()
    # In each subset of the words, some of the markedness constraints are never violated.
    warnings.filterwarnings("ignore", "The same for every item", phonotax.PhonotaxWarning)
    learned, rows, results = models(options.lexicon, options.features), [], {}
    for number, predictors, where, his in REGRESSIONS:
        results[number] = analysis(options.ratings, learned, predictors, where)
        rows.append(regression_row(number, predictors, his, results[number]))
        if options.reports and number:
            options.reports.mkdir(parents=True, exist_ok=True)
            phonotax.write_report(results[number], options.reports / f"albright-{number}.html")
    table = pl.DataFrame(rows)
    blocks = [
        Listing(pairs(learned), "(8) The preferred word's lead in log probability"),
        Listing(table, "(18), (21), (29), (34), then further comparisons", {"p": "p"}),
        Listing(overlap(results["34"]), "(33) One unattested structure, or two rare ones"),
    ]
    show(Document("From clusters to words", lambda: blocks, table, lambda: table))


if __name__ == "__main__":
    try:
        main()
    except phonotax.PhonotaxError as error:
        raise SystemExit(f"Error: {error}") from None
