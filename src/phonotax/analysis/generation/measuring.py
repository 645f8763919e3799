"""The measures that groups of words are matched on, and compared by."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.analysis.generation.panel import Panel
from phonotax.analysis.generation.request import listed
from phonotax.analysis.measures import MEASURES, measure_columns
from phonotax.errors import PhonotaxError, counted, quoted, remark, suggestion
from phonotax.phonology.lexicon import Lexicon

# These need the real words. Every other measure is a column of the panel.
LEXICAL = tuple(name for name in MEASURES if name not in ("length", "syllables", "uci"))


def chosen_measures(names: str | Sequence[str], panel: Panel) -> list[str]:
    """`names` may be separated by commas."""
    known = ["length", "syllables", *panel.column_names, *LEXICAL]
    chosen = [name.strip() for text in listed(names) for name in text.split(",") if name.strip()]
    chosen = [n if n in known else n.replace("-", "_").replace("bours", "bors") for n in chosen]
    for name in chosen:
        if name not in known:
            raise PhonotaxError(f"There is no measure {quoted(name)}. {suggestion(name, known)}")
        if name in LEXICAL and panel.languages[0].words is None:
            raise PhonotaxError(f"{name} is measured against real words. Name them with --lexicon.")
    return list(dict.fromkeys(chosen))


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
    """`form` and `score`, then `labels`, then the other measures but for length and syllables."""
    if missing := measures["score"].null_count():
        remark(f"The score is empty for {counted(missing, 'word')} that the model rules out.")
    front = pl.DataFrame({"form": words.forms, "score": measures["score"], **labels})
    return front.hstack(measures.drop("score", "length", "syllables"))
