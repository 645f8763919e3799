"""The standard measures beside other tools: the same values, and the time of the whole process.

python -m benchmarks.measures [--uci CHECKOUT] [--uci-python PYTHON] [--quick]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.common import DATA, PHONOTAX, figure, process_cost, require_data

LEXICON, FEATURES = (DATA / "english_lexicon" / name for name in ("lexicon.tsv", "features.tsv"))
WORDS = DATA / "en_needle" / "forms_arpabet.tsv"
BASELINES = (sys.executable, Path(__file__).with_name("baselines.py"))
# The UCI calculator on another two-core machine, for when it is not at hand.
UCI_SECONDS = 4.2
UCI_VALUES = {
    "uni_prob": -22.875283710,
    "bi_prob": -27.036964569,
    "bi_prob_smoothed": -27.011318739,
    "pos_uni_score": 1.128361043,
    "pos_bi_score": 1.005523823,
}


def run(command, output, repeats):
    """The least CPU seconds of some runs. The first run also fills the caches of compiled code."""
    costs = []
    for _ in range(repeats):
        with output.open("wb") as file:
            costs.append(process_cost(command, stdout=file).cpu)
    return min(costs)


def ours(folder, words, *options, repeats=7):
    command = [*PHONOTAX, "measures", "--file", words, "--lexicon", LEXICON, *options]
    seconds = run(command, folder / "ours.tsv", repeats)
    return pl.read_csv(folder / "ours.tsv", separator="\t", infer_schema_length=None), seconds


def speedup(name, theirs, seconds, least=None):
    figure(name, theirs / seconds, least=least, beside=f"{seconds:.2f} s against {theirs:.2f} s")


def uci(folder, checkout, python):
    table, seconds = ours(folder, WORDS, "--only", "uci", "--weight", "frequency")
    for name, value in UCI_VALUES.items():
        error = abs(table[name][0] - value)
        figure(f"UCI {name} of ER K W AO L B: error", error, most=1e-9, beside=f"{value}")
    if not checkout:
        speedup("UCI's 16 scores: times faster than its recorded time", UCI_SECONDS, seconds, 4)
        return
    pl.read_csv(WORDS, separator="\t").write_csv(folder / "words.csv", include_header=False)
    files = [checkout / "data" / "english_freq.csv", folder / "words.csv", folder / "uci.csv"]
    theirs = process_cost([python, checkout / "src" / "ngram_calculator.py", *files], 5).cpu
    expected = pl.read_csv(folder / "uci.csv", infer_schema_length=None).drop("word", "word_len")
    found = table[expected.columns].fill_null(-np.inf).to_numpy()
    differing = ~np.isclose(found, expected.to_numpy(), rtol=0, atol=1e-9)
    figure(f"UCI's 16 scores: values that differ, of {found.size:,}", differing.sum(), most=0)
    speedup("UCI's 16 scores: times faster", theirs, seconds, 4)


def neighbors(folder, words, size, least=None):
    table, seconds = ours(folder, words, "--only", "neighbors")
    theirs = run([*BASELINES, "neighbors", LEXICON, words], folder / "theirs.txt", 5)
    differing = table["neighbors"].to_numpy() != np.loadtxt(folder / "theirs.txt")
    figure(f"Neighbours of {size} words: counts that differ", differing.sum(), most=0)
    speedup(f"Neighbours of {size} words: times faster than RapidFuzz", theirs, seconds, least)


def pld20(folder, words, size):
    table, seconds = ours(folder, words, "--only", "pld20", repeats=2)
    theirs = run([*BASELINES, "pld20", LEXICON, words], folder / "theirs.txt", 1)
    differing = ~np.isclose(table["pld20"].to_numpy(), np.loadtxt(folder / "theirs.txt"))
    figure(f"PLD20 of {size} words: values that differ", differing.sum(), most=0)
    speedup(f"PLD20 of {size} words: times faster than RapidFuzz", theirs, seconds)


def gnm(folder):
    table, seconds = ours(folder, WORDS, "--only", "gnm", "--features", FEATURES, repeats=3)
    theirs = run([*BASELINES, "gnm", LEXICON, WORDS, FEATURES], folder / "theirs.txt", 1)
    errors = table["gnm"].to_numpy() / np.loadtxt(folder / "theirs.txt") - 1
    figure("GNM: largest relative difference from NumPy", np.abs(errors).max(), most=1e-9)
    speedup("GNM: times faster than NumPy", theirs, seconds, 10)


def scoring(folder):
    model, output = folder / "gnm.json", folder / "scores.tsv"
    process_cost([*PHONOTAX, "learn", "english", "--kind", "gnm", "-o", model])
    score = [*PHONOTAX, "score", "--model", model]
    figure("Two words with a GNM: seconds", run([*score, "blɪk", "bnɪk"], output, 3), most=1.5)
    figure("8,400 words with a GNM: seconds", run([*score, "--file", WORDS], output, 1), most=10)
    everything = [*PHONOTAX, "measures", "--file", WORDS]
    figure("8,400 words, all measures: seconds", run(everything, output, 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--uci", type=Path, help="a checkout of uci_phonotactic_calculator")
    parser.add_argument("--uci-python", default=sys.executable, help="a Python that has NLTK")
    parser.add_argument("--quick", action="store_true", help="leave out the GNM")
    options = parser.parse_args()
    require_data()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        uci(folder, options.uci, options.uci_python)
        neighbors(folder, WORDS, "8,400", least=2)
        pl.concat([pl.read_csv(WORDS)] * 10).write_csv(folder / "many.tsv")
        neighbors(folder, folder / "many.tsv", "84,000")
        pld20(folder, WORDS, "8,400")
        if not options.quick:
            gnm(folder)
            scoring(folder)


if __name__ == "__main__":
    main()
