"""Comparative grammars: Hayes's Table 1, learned constraints on ten lexicons, and nonce words.

python -m benchmarks.comparative [PART...] [--baseline PYTHON]

The parts are table, stems, demo, latinate, nonce, lexicons, absolute and speed. For speed,
`--baseline` is the Python of release 0.1.0.
"""

import argparse
import os
import sys
import tempfile
import warnings
from pathlib import Path

from benchmarks.common import DATA, PHONOTAX, auc, cpu_seconds, figure, process_cost, require_data  # isort: skip

import numpy as np
import polars as pl

import phonotax
from benchmarks.scale_inputs import spliced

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
NONCE = Path(__file__).parents[1] / "examples" / "nonce.tsv"
SEEDS = range(3)
SHARES = {"hu_vowel_harmony": "back,front", "tr_voicing": "alternating,non_alternating"}


def learned(name, **options):
    chart = DATA / name / "features.tsv"
    if chart.exists():
        options["features"] = chart
    return phonotax.compare(DATA / name / "lexicon.tsv", **{"counts": SHARES.get(name), **options})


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
    row = phonotax.compare(LATINATE, constraints="hayes2014").table.row(10, named=True)
    for name, paper in (("Latinate", 0.93), ("Native", 2.61)):
        figure(f"Row 11: % of {name} words", 100 * row[f"share_{name}"], beside=f"paper: {paper}")


def stems():
    """The etymologies are only the test: no model here sees them."""
    path, unmarked = DATA / "en_etymology" / "lexicon.tsv", "label is Native and syllables = 2"
    words = phonotax.read_lexicon(path, label_rule="latinate", where=unmarked).table
    rows = []
    for options in (*({"seed": seed} for seed in SEEDS), {"whole_words": True}):
        grammar = phonotax.compare("english-latinate", **options)
        area = auc(grammar.score(words)["p_Latinate"], words["given_label"] == "latinate")
        rows.append([*grammar.score(NONCE)["p_Latinate"], area])
    bounds = {
        "temnication: p(Latinate)": {"least": 0.8},
        "pookichation: p(Latinate)": {"most": 0.5},
        f"Etymology of {len(words):,} unsuffixed disyllables: AUC": {"least": 0.75},
    }
    for (name, bound), (*seeds, whole) in zip(bounds.items(), np.transpose(rows), strict=True):
        beside = f"seeds {np.round(seeds, 3)}; from whole words {whole:.3f}"
        figure(name, np.mean(seeds), **bound, beside=beside)


def demo():
    """The commands of `make demo`, with no kernel compiled yet."""
    with tempfile.TemporaryDirectory() as folder:
        options = {
            "cwd": folder,
            "env": os.environ | {"NUMBA_CACHE_DIR": folder, "TTY_COMPATIBLE": "1"},
        }
        learn = ("compare", "english-latinate", "-o", "m.json", "--report", "m.html")
        score = ("score", "--model", "m.json", "--file", NONCE)
        seconds = sum(process_cost([*PHONOTAX, *each], **options).cpu for each in (learn, score))
    figure("The demo, first run: CPU seconds", seconds, most=20)


def _log_loss(model, words):
    latinate = phonotax.load(model).score(words["form"].to_list())["p_Latinate"].to_numpy()
    return -np.log(np.where(words["label"] == "Latinate", latinate, 1 - latinate)).mean()


def speed(baseline):
    if not baseline:
        print("Skipped: speed needs --baseline.")
        return
    unseen = spliced(30_000, seed=1)
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with tempfile.TemporaryDirectory() as folder:
        for size, least in ((200, None), (70_000, 2), (200_000, 3)):
            spliced(size, seed=0).write_csv(path := Path(folder) / "words.tsv", separator="\t")
            command = ["-m", "phonotax", "compare", path, "-o"]
            now = process_cost([sys.executable, *command, Path(folder) / "now.json"])
            then = process_cost([baseline, *command, Path(folder) / "then.json"], env=clean)
            if least:  # the first run only compiles the kernels
                beside = f"{now.cpu:.1f} against {then.cpu:.1f} CPU s"
                figure(
                    f"{size:,} words: times as fast as 0.1.0",
                    then.cpu / now.cpu,
                    least=least,
                    beside=beside,
                )
                figure(
                    "  log-loss on new words",
                    _log_loss(Path(folder) / "now.json", unseen),
                    beside=f"0.1.0: {_log_loss(Path(folder) / 'then.json', unseen):.4f}",
                )
                figure(
                    "  megabytes", now.megabytes, most=700, beside=f"0.1.0: {then.megabytes:.0f}"
                )


def latinate():
    held_out = learned("en_latinate", max_constraints=33, folds="fold").performance["held_out"]
    figure("33 learned constraints: held-out mean error", held_out["mean_error"])
    figure("  log-loss", held_out["log_loss"])
    _, seconds = cpu_seconds(lambda: learned("en_latinate", max_constraints=33))
    figure("  CPU seconds a fit, warm, on all words, with reading ", seconds)


def lexicons():
    ratios = []
    for name, baseline in REGRESSION.items():
        grammar, seconds = cpu_seconds(lambda name=name: learned(name, folds="fold"))
        loss = grammar.performance["held_out"]["log_loss"]
        size = sum(each.learned for each in grammar.evidence)
        ratios.append(loss / baseline)
        beside = f"log-loss {loss:.4f}, {size} constraints, {seconds / 6:.1f} CPU s a fit"
        figure(f"{name}: log-loss / n-gram regression's", ratios[-1], most=1.03, beside=beside)
    figure("Geometric mean", np.exp(np.mean(np.log(ratios))), most=0.87)


def nonce():
    def correlation(name, population, response, **options):
        wugs = pl.read_csv(DATA / name / "wugs.tsv", separator="\t", infer_schema=False)
        predicted = learned(name, **options).score(wugs["form"].to_list())[f"p_{population}"]
        return np.corrcoef(predicted, wugs[response].cast(float))[0, 1]

    hungarian = ("hu_vowel_harmony", "back", "back")
    for title, arguments, options, regression, least in (
        ("Hungarian nonce responses, from counts", hungarian, {}, 0.390, 0.533),
        ("Hungarian nonce responses, from labels", hungarian, {"counts": None}, 0.390, 0.533),
        ("Turkish nonce nouns", ("tr_voicing", "alternating", "p_alternating"), {}, 0.559, None),
        ("English nonce verbs", ("en_past_tense", "regular", "regular_rating"), {}, 0.659, 0.659),
    ):
        each = [correlation(*arguments, **options, seed=seed) for seed in SEEDS]
        beside = f"seeds {np.round(each, 3)}; n-gram regression: {regression:.3f}"
        figure(f"{title}: r", np.mean(each), least=least, beside=beside)


def absolute():
    """Equation 4 beside the direct method. Every grammar grows until held-out words stop it."""
    ways = {
        "Direct": {},
        "Absolute, maxent": {"method": "absolute"},
        "Absolute, trigram": {"method": "absolute", "kind": "ngram"},
    }
    for name, options in ways.items():
        model = phonotax.compare(LATINATE, folds="fold", **options)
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
    warnings.simplefilter("ignore", phonotax.PhonotaxWarning)
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--baseline")
    given = parser.parse_args()
    parts = {p.__name__: p for p in (table, stems, demo, latinate, nonce, lexicons, absolute)}
    parts["speed"] = lambda: speed(given.baseline)
    for chosen in given.parts or parts:
        parts[chosen]()
