"""Inputs of any size, made from the bundled English, so that they need no research data."""

from pathlib import Path

import numpy as np
import polars as pl

import phonotax


def spliced(number: int, seed: int) -> pl.DataFrame:
    """Labelled words: the start of one real word and the end of another, joined at a segment."""
    real = phonotax.read_lexicon("english-latinate")
    rng = np.random.default_rng(seed)
    order = np.argsort(real.segments, kind="stable")
    sizes = np.bincount(real.segments)
    first = rng.integers(len(real.segments), size=number)
    shared = real.segments[first]
    second = order[(np.cumsum(sizes) - sizes)[shared] + rng.integers(sizes[shared])]
    symbols = np.array(real.inventory.segments)[real.segments].tolist()
    starts, ends = real.offsets[real.owners[first]], real.offsets[real.owners[second] + 1]
    spans = zip(starts.tolist(), first.tolist(), second.tolist(), ends.tolist(), strict=True)
    forms = [" ".join(symbols[a:b] + symbols[c:d]) for a, b, c, d in spans]
    return pl.DataFrame({"form": forms, "label": real.table["label"].gather(real.owners[second])})


def tableaux(number: int) -> pl.DataFrame:
    rng = np.random.default_rng(0)
    violations = rng.poisson(0.5, (4 * number, 12))
    odds = np.exp(-violations @ rng.uniform(0, 2, 12)).reshape(number, 4)
    counts = rng.multinomial(10, odds / odds.sum(axis=1, keepdims=True)).ravel()
    rows = np.arange(4 * number)
    names = {"input": [f"i{n}" for n in rows // 4], "candidate": [f"c{n}" for n in rows]}
    return pl.DataFrame(
        names | {"frequency": counts} | {f"C{n}": v for n, v in enumerate(violations.T)}
    )


def write_inputs(folder: Path, scale: float) -> None:
    """At scale 1: a lexicon of 20,000 words, 10,000 to score, 500 rated, and 2,000 tableaux."""
    rated = spliced(max(20, int(500 * scale)), seed=2).select("form")
    noise = np.random.default_rng(0).normal(size=len(rated))
    tables = {
        "lexicon.tsv": spliced(int(20_000 * scale), seed=0),
        "words.tsv": spliced(int(10_000 * scale), seed=1).select("form"),
        "ratings.tsv": rated.with_columns(rating=phonotax.score(rated)["score"] + noise),
        "tableaux.tsv": tableaux(int(2_000 * scale)),
    }
    for name, table in tables.items():
        table.write_csv(folder / name, separator="\t")
    phonotax.learn(folder / "lexicon.tsv", max_constraints=100, tier="none").save(
        folder / "maxent.json"
    )
    phonotax.export_grammar(folder / "maxent.json", folder / "ucla")
