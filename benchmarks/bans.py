"""The two layers of a maxent grammar: are its bans the textbook's, and what do they cost?

python -m benchmarks.bans [--baseline PYTHON] [--only PART]

PYTHON is the interpreter of an environment that has release 0.1.0. Figures are means over seeds.
"""

import os
import subprocess
import sys
import tempfile
from io import StringIO
from itertools import permutations, product
from pathlib import Path

from benchmarks.common import DATA, figure, process_cost, run_parts

# isort: split
import numpy as np
import polars as pl
from scipy.stats import spearmanr

import phonotax
from benchmarks.maxent import auc
from benchmarks.wordlikeness import EXPERIMENTS, PROJECT

SEEDS = range(5)
TEXTBOOK = {"hawaiian": 0.92, "finnish": 0.92, "arabic": 0.92, "navajo": 0.8}
KNOWN = {
    "parupa": (
        *("C C", "V V", "C #", "# V", "# {t,k,d,g,r}", "{p,t,k} {e,o}", "{b,d,g} {i,u}"),
        "on {i,e,u,o}: [αback] [-αback]",
    ),
    "malarky": (
        *("C C C", "# C C", "C C #", "V V", "[-sonorant] [-sonorant]", "[+nasal] [-voice]"),
        *("on [+strident]: [αanterior] [-αanterior]", "on [-low]: [αback] [-αback]"),
    ),
}
# The baseline must not import the code beside this file.
ALONE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def bans_of(grammar):
    return grammar.constraints.filter(role="ban")["pattern"].to_list()


def known(_):
    """A rule counts as found if some ban matches the same random strings."""
    for name, rules in KNOWN.items():
        folder, missed, spare = DATA / "known_grammars" / name, [], []
        for seed in SEEDS:
            grammar = phonotax.learn(
                folder / "words.txt", features=folder / "features.csv", seed=seed
            )
            rng, inventory = np.random.default_rng(seed), grammar.inventory
            segments = np.flatnonzero(inventory.attested)
            words = phonotax.Lexicon.of(inventory, rng.choice(segments, (5000, 5)))
            learned, stated = (
                {phonotax.Pattern.parse(text, inventory).counts(words).tobytes() for text in texts}
                for texts in (bans_of(grammar), rules)
            )
            missed.append(len(stated - learned))
            spare.append(len(learned - stated))
        figure(f"{name}: stated rules that are no ban", np.mean(missed), most=0)
        figure(f"{name}: bans to spare", np.mean(spare), most=2)


def pairs(_):
    by_bans = {}
    for name, least in TEXTBOOK.items():
        folder, right = DATA / "textbook_pairs" / name, []
        items = pl.read_csv(folder / "pairs.tsv", separator="\t")
        for seed in SEEDS:
            grammar = phonotax.learn(folder / "lexicon.tsv", seed=seed)
            good, bad = (grammar.score(items[side].to_list()) for side in ("good", "bad"))
            right.append((good["score"] > bad["score"]).mean())
        by_bans[name] = (good["bans_broken"] < bad["bans_broken"]).mean()
        beside = f"{min(right):.2f} to {max(right):.2f}; by bans alone {by_bans[name]:.2f}"
        figure(f"{name}: pairs right", np.mean(right), least=least, beside=beside)
    del by_bans["navajo"]
    figure("Pairs right by bans alone, Navajo aside", np.mean([*by_bans.values()]), least=0.7)


def tenth_left_out(source, seed, **options):
    """Nine tenths of the distinct forms, and the rest."""
    forms = phonotax.read_lexicon(source, **options).forms.unique().sort().shuffle(seed=seed)
    return forms[len(forms) // 10 :].to_list(), forms[: len(forms) // 10].to_list()


def readability(_):
    sources = {name: DATA / "textbook_pairs" / name / "lexicon.tsv" for name in TEXTBOOK}
    for name, source in (sources | {"english": "english"}).items():
        lists, clean = [], []
        for seed in SEEDS:
            training, held_out = tenth_left_out(source, seed)
            grammar = phonotax.learn(training, bans_only=True)
            lists.append(bans_of(grammar))
            clean.append((grammar.score(held_out)["bans_broken"] == 0).mean())
        negated = np.mean([np.mean(["^" in ban for ban in bans]) for bans in lists])
        recurring = [len({*one} & {*other}) / len(one) for one, other in permutations(lists, 2)]
        figure(f"{name}: bans", np.mean(list(map(len, lists))), most=40)
        figure(f"{name}: share with a complement", negated, most=0.15)
        figure(f"{name}: held-out words that break none", np.mean(clean), least=0.85)
        figure(f"{name}: bans that recur without another tenth", np.mean(recurring), least=0.7)


def scored(python, training, tested, options):
    """The words `tested`, as scored by a default grammar, by the command line of either release."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(training, list):
            Path(folder, "training.txt").write_text("\n".join(training), "utf-8")
            training = "training.txt"
        Path(folder, "tested.txt").write_text("\n".join(["form", *tested]), "utf-8")
        for arguments in (
            ("learn", training, *options, "-o", "grammar.json"),
            ("score", "--model", "grammar.json", "--file", "tested.txt"),
        ):
            printed = subprocess.run(
                [python, "-m", "phonotax", *map(str, arguments)],
                cwd=folder,
                env=None if python == sys.executable else ALONE,
                capture_output=True,
                check=True,
                encoding="utf-8",
            ).stdout
    return pl.read_csv(StringIO(printed), separator="\t")


def likelihood(baseline):
    for name in ("english", "quechua_words", "hw2008_shona"):
        source = name if name == "english" else DATA / name / "lexicon.tsv"
        chart = None if name == "english" else DATA / name / "features.tsv"
        costs = []
        for seed in SEEDS:
            words = tenth_left_out(source, seed, features=chart)
            options = ("--seed", seed, *(("--features", chart) if chart else ()))
            tables = (scored(each, *words, options) for each in (sys.executable, baseline) if each)
            costs.append([-table["log_probability"].mean() for table in tables])
        ours, *theirs = np.mean(costs, axis=0)
        figure(f"{name}: held-out nats a word", ours)
        for each in theirs:
            figure("  as a share of release 0.1.0's", ours / each, most=1.01, beside=f"{each:.3f}")
    folder, areas = DATA / "quechua_words", []
    for seed in SEEDS:
        grammar = phonotax.learn(
            folder / "lexicon.tsv", features=folder / "features.tsv", seed=seed
        )
        areas.append(auc(grammar.score(folder / "test.tsv"), pl.col("legal") == "1"))
    figure("Quechua nonce words: AUC", np.mean(areas), least=0.98)


def ratings(baseline):
    """Spearman's correlation with mean ratings. English is the bundled list, without stress."""
    english = [*EXPERIMENTS[:3], *PROJECT]
    for experiments in (english, *([each] for each in EXPERIMENTS[3:5])):
        rated = pl.concat(
            pl.read_csv(DATA / each.folder / each.file, separator="\t").select(
                "form", pl.col("rating").cast(float), title=pl.lit(each.title)
            )
            for each in experiments
        )
        source, options = "english", ("--ignore", "stress")
        if experiments is not english:
            folder, weight = DATA / experiments[0].folder, experiments[0].weight
            source, options = folder / "lexicon.tsv", ("--features", folder / "features.tsv")
            options += ("--weight", weight) if weight else ()
        for release, python in (("", sys.executable), (", release 0.1.0", baseline)):
            if not python:
                continue
            runs = [scored(python, source, rated["form"], (*options, "--seed", s)) for s in SEEDS]
            for each, column in product(experiments, ("score", "log_probability")):
                rows = rated["title"] == each.title
                found = [
                    spearmanr(r[column].filter(rows), rated["rating"].filter(rows))[0] for r in runs
                ]
                spread = f"{min(found):.2f} to {max(found):.2f}"
                figure(f"{each.title}: {column}{release}", np.mean(found), beside=spread)


def speed(baseline):
    """The two releases take turns, with each seed."""

    def costs(python, seed, *arguments):
        command = (python, "-m", "phonotax", "learn", *arguments, "--seed", seed)
        return process_cost(command, env=None if python == sys.executable else ALONE)

    with tempfile.TemporaryDirectory() as folder:
        few = Path(folder, "words.txt")
        few.write_text(
            "\n".join(phonotax.read_lexicon("english").forms.sample(500, seed=0)), "utf-8"
        )
        navajo = DATA / "textbook_pairs" / "navajo" / "lexicon.tsv"
        for name, source, modes in (
            ("500 English words", few, {(): 3}),
            ("english", "english", {(): 2, ("--bans-only",): 10}),
            ("Navajo, with tone", navajo, {(): 2}),
        ):
            ours, theirs = {mode: [] for mode in modes}, []
            for seed in SEEDS:
                theirs += [costs(baseline, seed, source).cpu] if baseline else []
                for mode in modes:
                    ours[mode].append(costs(sys.executable, seed, source, *mode))
            for mode, least in modes.items():
                title, seconds = " ".join([name, *mode]), np.mean([c.cpu for c in ours[mode]])
                figure(f"{title}: CPU s", seconds)
                figure(f"{title}: MB", max(each.megabytes for each in ours[mode]), most=500)
                if baseline:
                    beside = f"its default run takes {np.mean(theirs):.1f} s"
                    times = np.mean(theirs) / seconds
                    figure("  times as fast as release 0.1.0", times, least=least, beside=beside)


def main():
    parts = known, pairs, readability, likelihood, ratings, speed
    run_parts(__doc__, "--baseline", "the Python of release 0.1.0", *parts)


if __name__ == "__main__":
    main()
