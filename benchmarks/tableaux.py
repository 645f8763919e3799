"""Tableaux: agreement with reference fits, and speed against maxent.ot and at scale.

python -m benchmarks.tableaux [--maxent-ot FOLDER]
"""

import argparse
import tempfile
import warnings
from pathlib import Path

from benchmarks.common import DATA, PHONOTAX, figure, process_cost, require_data

FOLDER = DATA / "ot_tableaux"
# CPU seconds of maxent.ot 1.0.0 on the Hungarian file, on the machine of docs/figures.md.
PEER_SECONDS = 8.5
SALTATION = {"mu": [0, 0, 1.3, 3.65], "sigma": 0.6**0.5}
# The prior, the weights and the objective, from L-BFGS-B with weights of at least zero.
REFERENCES = {
    "sample_hu_wug.txt": (
        {},
        [3.5805, 2.2228, 0.9498, 1.0525, 1.9393, 1.0370, 0.4330, 0.3680, 0.6881, 0.8041],
        -695.729649,
    ),
    "amp_demo_grammar.csv": ({}, [1.6089, 0.9899], -258.978656),
    "amp_demo_grammar_full.csv": ({}, [1.8099, 0.8504, 1.4618, 1.0047], -228.811026),
    "sample_whiteSalt_data_file.txt": (SALTATION, [2.5877, 0.8015, 1.3, 1.0623], -16.626519),
    "sample_whiteCtrl_data_file.txt": (SALTATION, [1.9372, 0.6601, 0.0, 3.65], -8.457101),
}


def reference_error(name: str) -> float:
    """The largest difference in the objective, or in the weights as far as anything fixes them.

    In the two `amp` files every candidate violates StarComplex or Max, so only their difference is
    fixed: the reference's sum of the two is just where its solver happened to stop.
    """
    import numpy as np

    import phonotax

    prior, weights, objective = REFERENCES[name]
    analysis = phonotax.tableau(FOLDER / name, **prior)
    tableaux, fit = analysis.tableaux, analysis.maxent.fit
    gaps = fit.weights - weights
    if not prior:
        relative = tableaux.violations - tableaux.violations[tableaux.offsets[tableaux.owners]]
        gaps = np.linalg.pinv(relative) @ (relative @ gaps)
    return max(*np.abs(gaps), abs(fit.log_posterior - objective))


def peer_seconds(library: Path) -> float:
    script = (
        "given <- commandArgs(TRUE); library(maxent.ot, lib.loc = given[1]); "
        "optimize_weights(otsoft_tableaux_to_df(given[2]))"
    )
    return process_cost(["Rscript", "-e", script, library, FOLDER / "sample_hu_wug.txt"], 2).cpu


def write_random_tableaux(path: Path, size: int, noise: float) -> None:
    """Four candidates and 20 constraints. With `noise` 1, the winners are maxent's draws."""
    import numpy as np
    import polars as pl

    random = np.random.default_rng(0)
    violations = random.poisson(0.4, (size, 4, 20))
    merit = noise * random.gumbel(size=(size, 4)) - violations @ random.uniform(0.1, 2, 20)
    won = merit == merit.max(axis=1, keepdims=True)
    tableau, rival = pl.int_range(4 * size) // 4, pl.int_range(4 * size) % 4
    forms = pl.select(
        input=pl.format("w{}", tableau),
        output=pl.format("w{}-{}", tableau, rival).str.strip_suffix("-0"),
        frequency=won.ravel().astype(int),
    )
    forms.hstack(pl.DataFrame(violations.reshape(-1, 20))).write_csv(path, separator="\t")


def at_scale(folder: Path) -> None:
    for size in (10_000, 100_000):
        for noise, runs in ((1, ("maxent", "maxent --json", "ot", "hg")), (0, ("hg",))):
            write_random_tableaux(folder / "random.tsv", size, noise)
            for run in runs:
                cost = process_cost(
                    [*PHONOTAX, "tableau", folder / "random.tsv", "--theory", *run.split()]
                )
                name = f"{size:,} {'noisy' if noise else 'consistent'} tableaux, {run}, CPU s"
                most = 10 if size == 100_000 else None
                figure(name, cost.cpu, most=most, beside=f"{cost.megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maxent-ot", type=Path, help="an R library that has maxent.ot")
    library = parser.parse_args().maxent_ot
    require_data()
    warnings.simplefilter("ignore")
    for name in REFERENCES:
        beside = "(StarComplex and Max by their difference)" if name.startswith("amp") else ""
        figure(f"{name}, largest difference", reference_error(name), most=0.002, beside=beside)
    ours = process_cost([*PHONOTAX, "tableau", FOLDER / "sample_hu_wug.txt", "--json"], 5).cpu
    peer = peer_seconds(library) if library else PEER_SECONDS
    beside = f"{ours:.2f} s against {peer:.2f} s{'' if library else ' (the stated baseline)'}"
    figure("Hungarian fit, whole process, times faster", peer / ours, least=10, beside=beside)
    with tempfile.TemporaryDirectory() as folder:
        at_scale(Path(folder))


if __name__ == "__main__":
    main()
