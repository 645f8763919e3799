"""A set of nonce words, their measures, and how well its groups match."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from phonotax.analysis.generation.request import Request
from phonotax.analysis.generation.scorers import Scorers
from phonotax.analysis.measures import (
    LEXICAL,
    MEASURES,
    NEED_FEATURES,
    measure_columns,
    measure_names,
    require_spellings,
)
from phonotax.analysis.orthography import ORTHOGRAPHIC
from phonotax.errors import Option, PhonotaxError, counted, remark
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.pronouncing import in_ipa
from phonotax.presentable import Presentable

_UCI = tuple(
    family + smoothing
    for family in ("uni_prob", "bi_prob", "pos_uni_score", "pos_bi_score")
    for smoothing in ("", "_smoothed")
)
_AGAINST_REAL = (*LEXICAL, *ORTHOGRAPHIC, *_UCI)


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
    # Why each given word that has too few matches has no more, or why there are too few sets.
    unmatched: tuple[str, ...] = ()
    # Each given word and then its matches, numbered by `item`: the rows to deal into lists.
    items: pl.DataFrame | None = None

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


def chosen_measures(names: str | Sequence[str], request: Request) -> list[str]:
    """`uci` stands for all of its columns."""
    scorers, real = request.scorers, request.scorers.main.words
    chosen = measure_names(names, [*scorers.column_names, *MEASURES, *_UCI])
    chosen = list(dict.fromkeys(n for name in chosen for n in (_UCI if name == "uci" else [name])))
    for name in chosen:
        if name in ORTHOGRAPHIC and request.writer is None:
            raise PhonotaxError(
                f"{name} needs the new words' spellings, and so a model that can spell. Learn it "
                'from a list with a column "spelling".'
            )
        if name in _AGAINST_REAL and real is None:
            raise PhonotaxError(
                f"{name} is measured against real words. Name them with ", Option("lexicon"), "."
            )
        if name in NEED_FEATURES and real is not None:
            real.require_features()
    if real is not None:
        require_spellings(chosen, real)
    return chosen


def measured(words: Lexicon, scorers: Scorers, names: Sequence[str]) -> pl.DataFrame:
    """Length, syllables, the models' columns, and the other measures among `names`."""
    sizes = pl.DataFrame({"length": words.lengths, "syllables": words.syllable_counts})
    frame, scorer = sizes.hstack(scorers.scores(words)), scorers.main
    if scorer.words is not None and (lexical := [n for n in names if n in _AGAINST_REAL]):
        words, real = (scorer.read(each).spelled(each.spellings) for each in (words, scorer.words))
        asked = list(dict.fromkeys("uci" if name in _UCI else name for name in lexical))
        columns = measure_columns(words, replace(real, weights=np.ones(len(real))), asked)
        frame = frame.hstack(pl.DataFrame({name: columns[name] for name in lexical}))
        if "gnm" in lexical:  # A real word gives itself a support of 1, which no new word can have.
            copies = Counter(real.forms)
            frame = frame.with_columns(frame["gnm"] - pl.Series([copies[f] for f in words.forms]))
    return frame.select(pl.when(pl.all().is_finite()).then(pl.all()))


def word_table(
    words: Lexicon, measures: pl.DataFrame, **labels: Sequence[object] | pl.Series
) -> pl.DataFrame:
    """`form`, `score`, any `ipa` and `spelling`, `labels`, and the measures beyond the shape."""
    ipa = {"ipa": in_ipa(words)} if words.inventory.is_arpabet else {}
    spelled = {} if words.spellings is None else {"spelling": words.spellings.replace("", None)}
    front = {"form": words.forms, "score": measures["score"], **ipa, **spelled, **labels}
    return pl.DataFrame(front).hstack(measures.drop("score", "length", "syllables"))


def remark_on_blanks(stimuli: Stimuli) -> None:
    words = stimuli.words.drop_nulls("form")
    if missing := words["score"].null_count():
        remark(f"The score is empty for {counted(missing, 'word')} that the model rules out.")
    if "spelling" in words and (missing := words["spelling"].null_count()):
        remark(
            f"The spelling is empty for {missing:,} of {counted(len(words), 'word')}: none was "
            "found that reads back as the word's sounds and is no real word."
        )
