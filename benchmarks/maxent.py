"""The maxent learner: its speed beside Wilson's Java learner, and the quality of its grammars.

python -m benchmarks.maxent [--peer FOLDER] [--only PART]
"""

import os
import shutil
import tempfile
from itertools import product
from pathlib import Path

from benchmarks.common import DATA, PHONOTAX, figure, process_cost, run_parts

# isort: split
import numpy as np
import polars as pl
from scipy.stats import mannwhitneyu, spearmanr

import phonotax
from phonotax.phonology.classes import natural_classes

RUNS = DATA / "wilson_learner"
# For each of the peer's runs: its constraints, and its stated CPU seconds.
BASELINES = {"quechua": (94, 512.0), "shona": (79, 515.0)}


def inputs(name):
    return DATA / name / "lexicon.tsv", "--features", DATA / name / "features.tsv"


def learn_cost(*arguments, repeats=3, **options):
    with tempfile.TemporaryDirectory() as folder:
        command = (*PHONOTAX, "learn", *arguments, "-o", Path(folder, "grammar.json"))
        return process_cost(command, repeats, **options)


def learn(name, **options):
    folder = DATA / name
    return phonotax.learn(folder / "lexicon.tsv", features=folder / "features.tsv", **options)


def peer_seconds(run, peer):
    """One run of the peer in `peer`, its maxent2 folder; without that, the stated baseline."""
    constraints, stated = BASELINES[run]
    if peer is None:
        return stated, f"stated baseline {stated:.0f} s"
    with tempfile.TemporaryDirectory() as folder:
        for name in ("features.txt", "corpus.txt", "projections.txt"):
            shutil.copyfile(RUNS / run / name, Path(folder, name))
        shutil.copyfile(RUNS / run / "corpus.txt", Path(folder, "test.txt"))
        settings = (RUNS / run / "params.txt").read_text("utf-8")
        settings = settings.replace("-maxConSize\t100", f"-maxConSize\t{constraints}")
        Path(folder, "params.txt").write_text(settings, "utf-8")
        jars = os.pathsep.join(str(Path(peer).resolve() / part / "*") for part in ("jar", "extern"))
        command = ("java", "-cp", jars, "edu.jhu.maxent.Maxent", "params.txt")
        seconds = process_cost(command, cwd=folder).cpu
    return seconds, f"peer here {seconds:.0f} s"


def speed(peer):
    quechua = (*inputs("quechua_words"), "--max-constraints", 100, "--tier", "none")
    shona = (RUNS / "shona" / "corpus.txt", "--features", RUNS / "shona" / "features.txt")
    for run, title, arguments, least in (
        ("quechua", "Quechua, 100 constraints, no tier", quechua, 100),
        (
            "shona",
            "Shona, 79 constraints, vowel tier",
            (*shona, "--max-constraints", 79, "--tier", "[+syll]"),
            50,
        ),
    ):
        cost, (seconds, source) = learn_cost(*arguments), peer_seconds(run, peer)
        figure(f"{title}: CPU s", cost.cpu)
        figure(f"{title}: MB", cost.megabytes, most=500)
        figure(f"{title}: times less CPU", seconds / cost.cpu, least=least, beside=source)
    with tempfile.TemporaryDirectory() as empty:
        cold = os.environ | {"NUMBA_CACHE_DIR": empty, "PYTHONPYCACHEPREFIX": empty}
        first = learn_cost(*quechua, repeats=1, env=cold)
    figure("Quechua, first run, with no cache or bytecode: CPU s", first.cpu, most=15)
    figure(
        "Quechua, default run with tier search: CPU s",
        learn_cost(*inputs("quechua_words"), repeats=1).cpu,
        most=30,
    )


def size(_):
    for title, name, column, unspecified in (
        ("English with stress", "english_lexicon", "form_stress", None),
        ("Turkish, its own chart", "tr_mayer2025", "form", "0"),
        ("Turkish, every 0 made minus", "tr_mayer2025", "form", "-"),
    ):
        table = pl.read_csv(DATA / name / "lexicon.tsv", separator="\t", infer_schema=False)
        with tempfile.TemporaryDirectory() as folder:
            words = Path(folder, "words.tsv")
            table.select(form=column).drop_nulls().write_csv(words, separator="\t")
            features = unspecified and Path(folder, "features.tsv")
            if features:
                chart = (DATA / name / "features.tsv").read_text("utf-8")
                features.write_text(chart.replace("\t0", f"\t{unspecified}"), "utf-8")
            options = ("--features", features) if features else ()
            cost = learn_cost(words, *options, "--max-constraints", 200, repeats=1)
            inventory = phonotax.read_lexicon(words, features=features).inventory
        classes = f"{len(natural_classes(inventory)):,} classes, and their complements"
        figure(f"{title}, 200 constraints, tier search: CPU s", cost.cpu, most=30, beside=classes)
        figure(f"{title}: MB", cost.megabytes, most=1000)


def quality(_):
    run = RUNS / "quechua_heldout"

    def nats(grammar):
        return -grammar.score(run / "heldout.txt")["log_probability"].mean()

    words = {"lexicon": run / "corpus.txt", "features": run / "features.txt"}
    ours = nats(phonotax.learn(**words, max_constraints=84, tier="none"))
    theirs = nats(phonotax.import_grammar(run / "grammar.txt", **words))
    figure("Held-out Quechua, 84 constraints: nats a word", ours, most=21.134)
    figure("  against the peer's grammar with our length model", ours, most=round(theirs, 3))

    onsets = "en_scholes1966_onsets"
    correlations = []
    for seed in range(10):
        scored = learn(onsets, weight="frequency", seed=seed).score(DATA / onsets / "ratings.tsv")
        correlations.append(spearmanr(scored["score"], scored["rating"].cast(float)).statistic)
    low, high, mean = min(correlations), max(correlations), np.mean(correlations)
    spread = f"ten seeds: {low:.3f} to {high:.3f}, mean {mean:.3f}"
    figure("Scholes's onsets: Spearman", correlations[0], least=0.889, beside=spread)
    chartless = phonotax.learn(DATA / onsets / "lexicon.tsv", weight="frequency")
    scored = chartless.score(DATA / onsets / "ratings.tsv")
    figure("  with built-in features", spearmanr(scored["score"], scored["rating"].cast(float))[0])


def auc(scored, good):
    """The chance that a good word outscores a bad one."""
    better, worse = (scored.filter(which)["score"] for which in (good, ~good))
    return mannwhitneyu(better, worse).statistic / (len(better) * len(worse))


def turkish_pairs():
    """Words CVCCVC whose second vowel is high; it should agree in backness and rounding."""
    high = dict(zip("aɯeiouøy", "ɯɯiiuuyy", strict=True))
    frames = ("t {} r m {} n", "s {} n d {} z", "b {} s t {} m")
    rows = [
        (f.format(a, b).replace("r", "ɾ"), high[a] == b)
        for f, a, b in product(frames, high, "ɯiuy")
    ]
    return pl.DataFrame(rows, schema=["form", "harmonic"], orient="row")


def tiers(_):
    grammar = learn("quechua_words")
    scored = grammar.score(DATA / "quechua_words" / "test.tsv")
    found = f"tiers: {' '.join(grammar.tiers)}"
    figure(
        "Quechua nonce words: AUC", auc(scored, pl.col("legal") == "1"), least=0.97, beside=found
    )

    shona = pl.read_csv(DATA / "hw2008_shona" / "test.tsv", separator="\t")
    shona = shona.filter(pl.col("label").is_in(["Cluster_good", "Cluster_bad"]))
    for title, name, words, good in (
        ("Shona", "hw2008_shona", shona, pl.col("label") == "Cluster_good"),
        ("Turkish", "tr_mayer2025", turkish_pairs(), pl.col("harmonic").cast(pl.String) == "true"),
    ):
        grammar = learn(name)
        vowels = grammar.inventory.vowels
        on_vowels = sum(np.array_equal(each.tier, vowels) for each in grammar.patterns)
        figure(f"{title}: constraints on the vowel tier", on_vowels, least=1)
        local = f"with --tier none: {auc(learn(name, tier='none').score(words), good):.3f}"
        figure(
            f"{title}: AUC for harmony across a cluster",
            auc(grammar.score(words), good),
            beside=local,
        )


def exactness(_):
    """Enumerates every onset of up to three consonants, under a grammar with a tier."""
    grammar = learn(
        "hw2008_english_onsets", weight="frequency", max_constraints=30, tier="[+coronal]"
    )
    scored = grammar.score(
        pl.read_csv(DATA / "hw2008_english_onsets" / "scores.tsv", separator="\t")["form"]
        .unique()
        .to_list()
    )
    strings = grammar._read(scored["form"].to_list()).lexicon
    odds = np.exp(scored["score"].to_numpy())
    z = np.bincount(strings.lengths, odds)
    error = np.abs(np.log(z[1:]) - grammar.log_normalisers(3)[1:]).max()
    figure("Log normaliser against enumeration: largest error", error, most=1e-8)
    copies = odds * grammar.norms.length_counts[strings.lengths] / z[strings.lengths]
    expected = [pattern.counts(strings) @ copies for pattern in grammar.patterns]
    error = np.abs(expected - grammar.constraints["expected"].to_numpy()).max()
    figure(
        "Expected counts against enumeration: largest error",
        error,
        most=0.01,
        beside="weights are saved to 6 decimals",
    )


def imported(_):
    """The peer's files round each weight and score to three decimals."""
    onsets = DATA / "hw2008_english_onsets"
    cases = [("14,486 published onsets", onsets / "grammar.tsv", onsets / "scores.tsv", -1, 1e-4)]
    cases += [
        (f"the peer's {run.name} run", run / "grammar.txt", run / "tableau.txt", 1, 0.02)
        for run in sorted(path for path in RUNS.iterdir() if path.is_dir())
    ]
    for title, grammar, table, sign, most in cases:
        rows = [line.split("\t") for line in table.read_text("utf-8").splitlines()[1:]]
        theirs = sign * np.array([row[1].replace(",", "") for row in rows], dtype=float)
        ours = phonotax.load(grammar).score([row[0] for row in rows])["score"].to_numpy()
        figure(f"Imported scores, {title}: largest error", abs(ours - theirs).max(), most=most)


def main():
    parts = speed, size, quality, tiers, exactness, imported
    run_parts(__doc__, "--peer", "the maxent2 folder of Wilson's learner", *parts)


if __name__ == "__main__":
    main()
