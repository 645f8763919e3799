"""Comparative grammars: Hayes's Table 1, learned constraints on ten lexicons, and nonce words.

python -m benchmarks.comparative [table] [latinate] [lexicons] [nonce] [absolute]
"""

import sys
import warnings

from benchmarks.common import DATA, cpu_seconds, figure, require_data  # isort: skip

import numpy as np
import polars as pl

import phonotax

LATINATE = DATA / "en_latinate" / "lexicon.tsv"
# Held-out log-loss of logistic regression on segment 1-3-grams, as the research data give it.
REGRESSION = {
    "nez_perce_verb_classes": 0.4832,
    "nl_final_devoicing": 0.3725,
    "tr_voicing": 0.4022,
    "en_past_tense": 0.1099,
    "en_etymology": 0.2409,
    "hu_vowel_harmony": 0.0468,
    "en_noun_verb": 0.2161,
    "en_latinate": 0.165,
    "ru_yers": 0.0420,
    "ja_lexical_strata": 0.2120,
}
SHARES = {"hu_vowel_harmony": "back,front", "tr_voicing": "alternating,non_alternating"}


def learned(name, **options):
    chart = DATA / name / "features.tsv"
    if chart.exists():
        options["features"] = chart
    return phonotax.compare(DATA / name / "lexicon.tsv", counts=SHARES.get(name), **options)


def table():
    def error(constraints):
        grammar = phonotax.compare(LATINATE, constraints=constraints)
        return grammar.performance["training"]["mean_error"]

    published = phonotax.load("hayes2014")
    timeless = [
        f"prefer {each.prefers} if {each.pattern}"
        for each in published.preferences
        if each.pattern and "syllables" not in str(each.pattern)
    ]
    figure("Table 1 refitted: mean error", error("hayes2014"), least=0.216, most=0.222)
    figure("  without the length constraints", error(timeless), least=0.269, most=0.275)
    figure("  with prefixes", error(["hayes2014", "latinate-prefixes"]), beside="paper: 0.215")
    frustration = published.score(["frustration"])["p_Latinate"][0]
    figure("Published weights: p(Latinate) of frustration", frustration, least=0.9575, most=0.9585)


def latinate():
    held_out = learned("en_latinate", max_constraints=33, folds="fold").performance["held_out"]
    figure("33 learned constraints: held-out mean error", held_out["mean_error"], most=0.110)
    figure("  log-loss", held_out["log_loss"], most=0.21)
    _, seconds = cpu_seconds(lambda: learned("en_latinate", max_constraints=33))
    figure("  CPU seconds a fit, warm, on all words, with reading and tests", seconds, most=3)


def lexicons():
    ratios = []
    for name, baseline in REGRESSION.items():
        grammar, seconds = cpu_seconds(lambda name=name: learned(name, folds="fold"))
        loss = grammar.performance["held_out"]["log_loss"]
        size = sum(each.learned for each in grammar.evidence)
        ratios.append(loss / baseline)
        beside = f"log-loss {loss:.4f}, {size} constraints, {seconds / 6:.1f} CPU s a fit"
        figure(f"{name}: log-loss / n-gram regression's", ratios[-1], most=1.10, beside=beside)
    figure("Geometric mean", np.exp(np.mean(np.log(ratios))), most=0.90)


def nonce():
    def correlation(name, population, response):
        wugs = pl.read_csv(DATA / name / "wugs.tsv", separator="\t", infer_schema=False)
        predicted = learned(name).score(wugs["form"].to_list())[f"p_{population}"]
        return np.corrcoef(predicted, wugs[response].cast(float))[0, 1]

    for title, arguments, regression, least in (
        ("Hungarian nonce responses", ("hu_vowel_harmony", "back", "back"), 0.390, 0.533),
        ("Turkish nonce nouns", ("tr_voicing", "alternating", "p_alternating"), 0.559, None),
        ("English nonce verbs", ("en_past_tense", "regular", "regular_rating"), 0.659, None),
    ):
        beside = f"n-gram regression: {regression:.3f}"
        figure(f"{title}: r", correlation(*arguments), least=least, beside=beside)


def absolute():
    """Equation 4 beside the direct method. Every grammar grows until held-out words stop it."""
    ways = {
        "Direct": {},
        "Absolute, maxent": {"method": "absolute"},
        "Absolute, maxent, prior by size": {"method": "absolute", "prior": "size"},
        "Absolute, trigram": {"method": "absolute", "kind": "ngram"},
    }
    for name, options in ways.items():
        model = phonotax.compare(LATINATE, folds="fold", jobs=-1, **options)
        held_out = model.performance["held_out"]
        sizes = [
            len(each.constraints)
            for each in getattr(model, "sides", [model])
            if hasattr(each, "constraints")
        ]
        beside = "log-loss {log_loss:.3f}, accuracy {accuracy:.3f}, {}".format(sizes, **held_out)
        figure(f"{name}: held-out mean error", held_out["mean_error"], beside=beside)


if __name__ == "__main__":
    require_data()
    warnings.simplefilter("ignore", phonotax.errors.PhonotaxWarning)
    parts = {part.__name__: part for part in (table, latinate, nonce, lexicons, absolute)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
