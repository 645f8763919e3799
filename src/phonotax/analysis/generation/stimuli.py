"""A set of nonce words, their measures, and how well its groups match."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from phonotax.analysis.generation.scorers import Scorers
from phonotax.analysis.measures import LEXICAL, NEED_FEATURES, measure_columns, measure_names
from phonotax.errors import Option, PhonotaxError, counted, remark
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.pronouncing import in_ipa
from phonotax.presentable import Presentable


@dataclass(frozen=True, repr=False)
class Stimuli(Presentable):
    """A set of nonce words."""

    title: str
    # `form` and `score` first, and one row for each word. An empty one has its reason in `note`.
    words: pl.DataFrame
    # For each measure and group: `mean`, `sd`, and the `difference` from the first group, in
    # pooled standard deviations. None where there is only one group.
    balance: pl.DataFrame | None = None
    # What the groups are, in words.
    key: str = ""
    # Why each given word that has too few matches has no more.
    unmatched: tuple[str, ...] = ()

    def __len__(self) -> int:
        return self.words["form"].count()

    def __repr__(self) -> str:
        return f"<{self.title}>"


def balance(groups: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """Each group's frame has one column for each measure.

    One word has no spread, and nor have its matches, so beside it a difference has no scale.
    """
    first, rows = next(iter(groups.values())), []
    varied = first.n_unique() > 1
    for measure in first.columns:
        base = first[measure].drop_nulls().to_numpy()
        for name, frame in groups.items():
            values = frame[measure].drop_nulls().to_numpy()
            if len(values) and len(base):
                gap, spread = values.mean() - base.mean(), np.sqrt((values.var() + base.var()) / 2)
                difference = (
                    gap / spread if varied and spread > 1e-9 else 0.0 if abs(gap) < 1e-9 else None
                )
                shown = None if frame is first else difference
                rows.append((measure, name, len(values), values.mean(), values.std(), shown))
    types = {"measure": pl.String, "group": pl.String, "words": pl.Int64}
    numbers = dict.fromkeys(("mean", "sd", "difference"), pl.Float64)
    return pl.DataFrame(rows, schema=types | numbers, orient="row")


def chosen_measures(names: str | Sequence[str], scorers: Scorers) -> list[str]:
    chosen = measure_names(names, ["length", "syllables", *scorers.column_names, *LEXICAL])
    real = scorers.main.words
    for name in chosen:
        if name in LEXICAL and real is None:
            raise PhonotaxError(
                f"{name} is measured against real words. Name them with ", Option("lexicon"), "."
            )
        if name in NEED_FEATURES and real is not None:
            real.require_features()
    return chosen


def measured(words: Lexicon, scorers: Scorers, names: Sequence[str]) -> pl.DataFrame:
    """Length, syllables, the models' columns, and the lexical measures among `names`."""
    sizes = pl.DataFrame(
        {"length": words.count(words.inventory.sounds), "syllables": words.syllable_counts}
    )
    frame, scorer = sizes.hstack(scorers.scores(words)), scorers.main
    if scorer.words is not None and (lexical := [name for name in names if name in LEXICAL]):
        words, real = scorer.read(words), scorer.read(scorer.words)
        columns = measure_columns(words, replace(real, weights=np.ones(len(real))), lexical)
        frame = frame.hstack(pl.DataFrame({name: columns[name] for name in lexical}))
        if "gnm" in lexical:  # A real word gives itself a support of 1, which no new word can have.
            copies = Counter(real.forms)
            frame = frame.with_columns(frame["gnm"] - pl.Series([copies[f] for f in words.forms]))
    return frame.select(pl.when(pl.all().is_finite()).then(pl.all()))


def word_table(
    words: Lexicon, measures: pl.DataFrame, **labels: Sequence[object] | pl.Series
) -> pl.DataFrame:
    """`form`, `score`, for ARPAbet `ipa`, `labels`, and the measures beyond length and shape."""
    if missing := measures["score"].null_count():
        remark(f"The score is empty for {counted(missing, 'word')} that the model rules out.")
    ipa = {"ipa": in_ipa(words)} if words.inventory.is_arpabet else {}
    front = pl.DataFrame({"form": words.forms, "score": measures["score"], **ipa, **labels})
    return front.hstack(measures.drop("score", "length", "syllables"))
