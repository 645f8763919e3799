"""Spellings as a lexicon whose segments are letters."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from phonotax.phonology.chart import BUILT_IN
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon


def folded(spellings: pl.Series) -> pl.Series:
    """What all ways of typing a spelling share: small letters, composed accents, one apostrophe."""
    return spellings.str.to_lowercase().str.normalize("NFC").str.replace_all("’", "'", literal=True)


def as_letters(spellings: pl.Series, alphabet: Sequence[str] = ()) -> Lexicon:
    """Letters are numbered by their place in `alphabet`, and any others after those."""
    points = np.frombuffer(spellings.str.join("").item().encode("utf-32-le"), dtype=np.uint32)
    used = map(chr, np.flatnonzero(np.bincount(points)))
    letters = tuple(dict.fromkeys([*alphabet, *used]))
    numbers = np.zeros(ord(max(letters, default="a")) + 1, dtype=np.int32)
    numbers[list(map(ord, letters))] = np.arange(len(letters))
    lengths = spellings.str.len_chars().to_numpy().astype(np.int64)
    return Lexicon.of_lengths(Inventory(letters, BUILT_IN), numbers[points], lengths)


def as_lines(words: Lexicon) -> pl.Series:
    """Each word as text, with nothing between its letters."""
    points = np.array([*map(ord, words.inventory.segments), ord("\n")], dtype="<u4")
    text = points[words.padded(before=0)[0]].tobytes().decode("utf-32-le")
    return pl.Series([text]).str.split("\n").explode().head(len(words))
