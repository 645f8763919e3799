"""The measures that groups of words are matched on, and compared by."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.analysis.generation.panel import Panel
from phonotax.analysis.generation.pronouncing import in_ipa
from phonotax.analysis.measures import LEXICAL, NEED_FEATURES, measure_columns, measure_names
from phonotax.errors import PhonotaxError, counted, remark
from phonotax.phonology.lexicon import Lexicon


def chosen_measures(names: str | Sequence[str], panel: Panel) -> list[str]:
    chosen = measure_names(names, ["length", "syllables", *panel.column_names, *LEXICAL])
    real = panel.languages[0].words
    for name in chosen:
        if name in LEXICAL and real is None:
            raise PhonotaxError(f"{name} is measured against real words. Name them with --lexicon.")
        if name in NEED_FEATURES and real is not None:
            real.require_features()
    return chosen


def measured(words: Lexicon, panel: Panel, names: Sequence[str]) -> pl.DataFrame:
    """Length, syllables, the panel's columns, and the lexical measures among `names`."""
    sizes = pl.DataFrame({"length": words.lengths, "syllables": words.syllable_counts})
    frame, judge = sizes.hstack(panel.scores(words)), panel.languages[0]
    if judge.words is not None and (lexical := [name for name in names if name in LEXICAL]):
        words, real = judge.read(words), judge.read(judge.words)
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
