"""The measures of a word's spelling."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from phonotax.models.neighbors import NeighborModel
from phonotax.models.spelling.speller import spelled_entries
from phonotax.phonology.letters import as_letters, folded
from phonotax.phonology.lexicon import Lexicon

ORTHOGRAPHIC = ("letters", "orthographic_neighbors", "coltheart_n", "old20")


def orthographic_columns(
    words: Lexicon, lexicon: Lexicon, names: Sequence[str]
) -> Iterator[tuple[str, Any]]:
    """Against the lexicon's distinct spellings. A word with no spelling gets nulls."""
    spellings = folded(words.written)
    columns = {"letters": spellings.str.len_chars().cast(pl.Int64)}
    if set(names) - {"letters"}:
        real = as_letters(spelled_entries(lexicon)["spelling"].unique())
        letters = as_letters(spellings.replace("", " "), real.inventory.segments)
    if {"orthographic_neighbors", "coltheart_n"} & set(names):
        model = NeighborModel(real.inventory, real)
        found, substituted = model._distinct_counts(letters)
        columns |= {
            "orthographic_neighbors": pl.Series(found),
            "coltheart_n": pl.Series(substituted),
        }
    if "old20" in names:
        from phonotax.models.levenshtein import mean_nearest_distance

        columns["old20"] = pl.Series(mean_nearest_distance(letters, real), nan_to_null=True)
    for name in names:
        yield name, columns[name].scatter(np.flatnonzero(spellings == ""), None)
