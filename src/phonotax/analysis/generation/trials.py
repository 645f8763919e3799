"""Dealing stimuli into counterbalanced lists, as a table of trials."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.analysis.generation.stimuli import Stimuli, remark_on_blanks
from phonotax.errors import Option, PhonotaxError, counted, remark
from phonotax.phonology.table import with_new_columns

# PsychoPy makes each column a variable, and one called "list" would hide Python's own.
LIST = "list_number"


def finished(stimuli: Stimuli, lists: int | None, rng: np.random.Generator) -> Stimuli:
    remark_on_blanks(stimuli)
    return stimuli if lists is None else _dealt(stimuli, lists, rng)


def _dealt(stimuli: Stimuli, lists: int, rng: np.random.Generator) -> Stimuli:
    """Each word goes to one list, by a Latin square, and each list is shuffled."""
    words = stimuli.words if stimuli.items is None else stimuli.items
    if lists > len(words):
        raise PhonotaxError(Option("lists"), f" is more than the {counted(len(words), 'word')}.")
    if "item" in words:
        turn = pl.col("item").rle_id() + pl.int_range(pl.len()).over("item")
        items = words["item"].n_unique()
    else:  # Dealt back and forth in order of score, so that the lists' scores are alike.
        rank = pl.col("score").fill_null(-np.inf).rank("ordinal").cast(pl.Int64) - 1
        turn, items = pl.when(rank // lists % 2 == 0).then(rank).otherwise(-1 - rank), len(words)
    if items % lists:
        remark(
            f"{counted(items, 'item')} do not go evenly into {lists} lists, which differ a little."
        )
    numbers = words.select((turn.cast(pl.Int64) % lists + 1).alias(LIST))
    order = np.lexsort((rng.permutation(len(words)), numbers[LIST].to_numpy()))
    trials = numbers[order].with_columns(trial=pl.int_range(1, pl.len() + 1).over(LIST))
    for column in words[order]:
        trials = with_new_columns(trials, column.to_frame(_as_variable(column.name)))
    return replace(stimuli, title=f"{stimuli.title}, in {counted(lists, 'list')}", words=trials)


def _as_variable(name: str) -> str:
    """PsychoPy refuses a name with spaces or punctuation, or with a digit first."""
    plain = re.sub(r"\W+", "_", unicodedata.normalize("NFC", name)).strip("_")
    return plain if plain[:1].isalpha() else f"column_{plain}"
