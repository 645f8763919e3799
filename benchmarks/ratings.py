"""Mixed models: against R, on null designs, and at size.

Run it as `python -m benchmarks.ratings [peers] [null] [size] [--rscript PATH] [--runs N]`.
"""

import argparse
import compileall
import json
import subprocess
import warnings
from collections import defaultdict
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import phonotax
from benchmarks.common import DATA, PHONOTAX, figure, process_cost, require_data

TRIALS = DATA / "en_wordlikeness_project" / "trials_1a.tsv"
PREDICTORS = ("--predictor", "syllables", "--predictor", "onset")
# The two estimates and then their standard errors, as the data's SOURCE.md has them from R. Its
# slopes are on terms that were not centred.
REFERENCE = {
    ("linear", "none"): (-1.8460, -0.9655, 0.1334, 0.1367),
    ("linear", "all"): (-1.8449, -0.9666, 0.1388, 0.1499),
    ("binary", "none"): (-2.3409, -1.4430, 0.1717, 0.1750),
    ("ordinal", "none"): (-2.1567, -1.1295, 0.1592, 0.1619),
}
MOST_OF_PEER = {("binary", "none"): 0.5, ("ordinal", "none"): 0.1}
RESPONSES = ("linear", "binary", "ordinal")
FORMS = [" ".join(s) for s in product("ptkbdgszfv", "aiueo", "ptkmnslr", "aiueo", ["n", "s"])]
DESIGNS = {
    "lists": "between participants, a list each",
    "between": "between participants, the same items",
    "items": "within participants, between items",
    "within": "within participants and items",
}


def responses(latent: np.ndarray, response: str, rng: np.random.Generator) -> np.ndarray:
    if response == "linear":
        return 4 + latent + rng.normal(0, 1.2, len(latent))
    cuts = [0] if response == "binary" else [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5]
    return 1 + np.digitize(latent + rng.logistic(size=len(latent)), cuts)


def null_trials(design: str, response: str, seed: int, people: int = 16, items: int = 24):
    """`x` has no effect on average, but each participant and item has a bias and a slope."""
    rng = np.random.default_rng([seed, list(DESIGNS).index(design), RESPONSES.index(response)])
    person, item = np.divmod(np.arange(people * items), items)
    x = {"items": item, "within": person + item}.get(design, person) % 2
    item = item + items * x * (design == "lists")
    latent = sum(
        rng.normal(0, 0.8, 2 * len(x))[level] + rng.normal(0, 0.6, 2 * len(x))[level] * (x - 0.5)
        for level in (person, item)
    )
    columns = {"participant": person, "form": pl.Series(FORMS)[item], "x": x}
    return pl.DataFrame({**columns, "rating": responses(latent, response, rng)})


def null_choices(seed: int, people: int = 16, trials: int = 30, items: int = 24):
    """Any two forms may meet. Each has its own appeal, and those that end in n have no more."""
    rng = np.random.default_rng(seed)
    person, first = np.repeat(np.arange(people), trials), rng.integers(items, size=people * trials)
    second = (first + rng.integers(1, items, len(first))) % items
    appeal, taste = rng.normal(0, 0.8, items), rng.normal(0, 0.6, people)[person]
    latent = appeal[first] - appeal[second] + taste * (first % 2 - second % 2)
    forms = {"form": pl.Series(FORMS)[first], "other": pl.Series(FORMS)[second]}
    chosen = 3 - responses(latent, "binary", rng)
    return pl.DataFrame({"participant": person, **forms, "choice": chosen})


def null(runs: int) -> None:
    warnings.simplefilter("ignore", phonotax.PhonotaxWarning)
    found = defaultdict(list)

    def note(name: str, result: phonotax.Ratings) -> None:
        effect = result.mixed.effects.row(0, named=True)
        found["Fits that gave no test"].append(effect["p"] is None)
        if effect["p"] is not None:
            found[f"p < .05, {name}"].append(effect["p"] < 0.05)
            found["p < .05, all designs"].append(effect["p"] < 0.05)
        if effect["low"] is not None:
            found["Intervals of effects that miss 0"].append(effect["low"] * effect["high"] > 0)
        for row in result.correlations.drop_nulls().to_dicts():
            for kind in ("pearson", "spearman"):
                missed = row[f"{kind}_low"] * row[f"{kind}_high"] > 0
                found[f"Intervals of {kind} that miss 0"].append(missed)

    for design, response, seed in product(DESIGNS, RESPONSES, range(runs)):
        result = phonotax.ratings(null_trials(design, response, seed), predictor="x")
        note(f"{response}, {DESIGNS[design]}", result)
    for seed in range(runs):
        result = phonotax.ratings(null_choices(seed), constraints=["*n #"], versus="other")
        note("forced choice", result)
    for name, outcomes in sorted(found.items()):
        bounds = {"least": 3.5, "most": 6.5} if name.endswith("all designs") else {}
        share = round(100 * np.mean(outcomes), 1)
        figure(f"{name} (%)", share, beside=f"of {len(outcomes):,}", **bounds)


def peers(folder: Path, rscript: str | None) -> None:
    require_data()
    # As an installer does. Where Python may not write bytecode, each run would compile the source.
    compileall.compile_dir(Path(phonotax.__file__).parent, quiet=1)
    yes_no = pl.read_csv(TRIALS, separator="\t").with_columns((pl.col("rating") >= 4).cast(int))
    yes_no.write_csv(folder / "yes_no.tsv", separator="\t")
    for (response, slopes), reference in REFERENCE.items():
        file = folder / "yes_no.tsv" if response == "binary" else TRIALS
        command = [*PHONOTAX, "ratings", file, *PREDICTORS, "--json"]
        command += ["--response", response, "--slopes", slopes]
        mixed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["mixed"]
        ours = np.array(
            [e[key] for key in ("estimate", "standard_error") for e in mixed["effects"]]
        )
        name, cpu = f"{response}, slopes {slopes}", process_cost(command, repeats=5).cpu
        gap = np.abs(ours - reference).max()
        figure(f"{name}: largest gap from the reference", round(gap, 4), most=0.01)
        figure(f"{name}: CPU s, whole command", round(cpu, 2))
        if rscript:
            peer = [rscript, Path(__file__).with_name("mixed_peers.R"), file, response, slopes]
            runs = (subprocess.check_output(peer) for _ in range(1 if response == "ordinal" else 5))
            fits = ([*map(float, printed.split())] for printed in runs)
            *theirs, likelihood, seconds = min(fits, key=lambda fit: fit[-1])
            beside = f"log likelihoods {mixed['log_likelihood']:.2f} and {likelihood:.2f}"
            gap = round(np.abs(ours - theirs).max(), 4)
            figure(f"{name}: largest gap from R here", gap, most=0.01, beside=beside)
            most, beside = MOST_OF_PEER.get((response, slopes)), f"R: {seconds:.2f} CPU s"
            figure(f"{name}: share of R's time", round(cpu / seconds, 3), most=most, beside=beside)


def size(folder: Path) -> None:
    rng = np.random.default_rng(0)
    for people, items in ((1_000, 400), (2_000, 4_000)):
        person = np.arange(200_000) % people
        item = rng.integers(items, size=len(person))
        x, y = rng.normal(size=items)[item], (item % 2).astype(float)
        latent = x * rng.normal(0.5, 0.2, people)[person] + y * rng.normal(0.3, 0.3, people)[person]
        latent += rng.normal(0, 0.7, people)[person] + rng.normal(0, 0.7, items)[item]
        columns = {"participant": person, "form": pl.Series(FORMS)[item], "x": x, "y": y}
        trials = pl.DataFrame({**columns, "rating": responses(latent, "ordinal", rng)})
        trials.write_csv(folder / "large.csv")
        command = [*PHONOTAX, "ratings", folder / "large.csv", "--predictor=x", "--predictor=y"]
        cost = process_cost(command)
        name = f"200,000 ordinal trials, {people:,} by {items:,}, two slopes"
        figure(f"{name}: CPU s", round(cost.cpu, 1), most=60)
        figure(f"{name}: MB", round(cost.megabytes), most=1_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["peers", "null", "size"])
    parser.add_argument("--rscript", help="Rscript, with lme4 and ordinal installed.")
    parser.add_argument("--runs", type=int, default=300, help="Simulations of each null design.")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        if "peers" in arguments.parts:
            peers(Path(folder), arguments.rscript)
        if "null" in arguments.parts:
            null(arguments.runs)
        if "size" in arguments.parts:
            size(Path(folder))


if __name__ == "__main__":
    main()
