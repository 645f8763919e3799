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


def compounds(number: int, seed: int) -> pl.DataFrame:
    """Spelled words: two short real ones in a row. The first is the stem, and gives the label."""
    real = phonotax.read_lexicon("english-latinate").table
    short = real.filter(pl.col("spelling").str.contains("^[a-z]{2,6}$"))
    first, second = (short.sample(number, with_replacement=True, seed=seed + n) for n in (0, 1))
    return first.select(
        "label",
        spelling=first["spelling"] + second["spelling"],
        form=first["form"] + " " + second["form"].str.replace_all("1", "2"),
        stem="form",
    )


def trials(rated: pl.DataFrame, participants: int) -> pl.DataFrame:
    """Each participant rates up to 100 of the items from 1 to 7, with a bias of their own."""
    rng = np.random.default_rng(1)
    each = min(100, len(rated))
    who = np.repeat(np.arange(participants), each)
    shown = rated[np.concatenate([rng.permutation(len(rated))[:each] for _ in range(participants)])]
    noise = rng.normal(size=participants)[who] + rng.normal(size=len(who))
    rating = (shown["rating"] + noise).round().clip(1, 7).cast(int)
    return shown.with_columns(participant=pl.Series([f"p{n}" for n in who]), rating=rating)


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
    """The numbers here are those of the usual input, whose scale is 1."""
    rated = spliced(max(20, int(500 * scale)), seed=2).select("form")
    noise = np.random.default_rng(0).normal(size=len(rated))
    rated = rated.with_columns(rating=phonotax.score(rated)["score"] + noise)
    english = phonotax.read_lexicon("english").table
    given = english.filter(pl.col("spelling").str.len_chars().is_between(6, 8))
    tables = {
        "lexicon.tsv": spliced(int(20_000 * scale), seed=0),
        "words.tsv": spliced(int(10_000 * scale), seed=1).select("form"),
        "compounds.tsv": compounds(int(20_000 * scale), seed=0),
        "spellings.tsv": compounds(int(10_000 * scale), seed=2).select("spelling"),
        "given.tsv": given.sample(int(100 * scale), seed=0).select("spelling"),
        "ratings.tsv": rated,
        "trials.tsv": trials(rated, max(8, int(60 * scale))),
        "tableaux.tsv": tableaux(int(2_000 * scale)),
    }
    for name, table in tables.items():
        table.write_csv(folder / name, separator="\t")


def write_grammar(folder: Path) -> None:
    """A maxent grammar of the folder's lexicon, in our format and in the Java learners'."""
    phonotax.learn(folder / "lexicon.tsv", max_constraints=100, tier="none").save(
        folder / "maxent.json"
    )
    phonotax.export_grammar(folder / "maxent.json", folder / "ucla")
