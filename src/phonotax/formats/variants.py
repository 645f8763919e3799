"""Several pronunciations in one cell, each made a row of its own."""

import re
from collections.abc import Collection
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
import polars as pl

from phonotax.errors import counted, quoted, remark
from phonotax.phonology.conventions import separator
from phonotax.phonology.table import Table, with_new_columns

_ENCLOSED = r"/[^/]+/|\[[^\[\]]+\]"
_BETWEEN = r"[\s,;~|]|\bor\b"
_SURE = r"[,;]\s|\s~\s|\n"
# These have other uses too, so they part only transcriptions that are alike.
_POSSIBLE = "[,;~|/]| or "
_LONGEST = 2_000


def with_variants(table: Table, column: str, known: Collection[str] = ()) -> Table:
    """With a row for each pronunciation and its number in `variant`, if any cell has several.

    The characters of `known` symbols part nothing.
    """
    texts = table.text(column)
    marks = [*",;~|/]\n", " or "]
    if not texts.str.contains_any(marks).any() or (table.form and table.form.name == column):
        return table
    marked = texts.str.strip_chars("/[]").str.contains_any(marks)
    own = set("".join(known)) | set(separator(texts, known))
    rows = marked.arg_true().to_list()
    parted = {
        row: parts
        for row, text in zip(rows, texts.gather(rows), strict=True)
        if len(text) < _LONGEST and len(parts := _parts(text, own)) > 1
    }
    if not parted:
        return table
    sizes = np.ones(len(table), dtype=np.int64)
    sizes[list(parted)] = list(map(len, parted.values()))
    sources = np.repeat(np.arange(len(table)), sizes)
    longer = table.take(sources)
    forms = longer.frame[column].clone()
    forms.scatter(np.flatnonzero(sizes[sources] > 1), [p for each in parted.values() for p in each])
    numbers = np.arange(len(sources)) - (sizes.cumsum() - sizes)[sources] + 1
    variants = pl.DataFrame({"variant": numbers}).cast(pl.String)
    frame = with_new_columns(longer.frame.with_columns(forms), variants)
    first = next(iter(parted))
    remark(
        f"several pronunciations stand in {counted(len(parted), 'row')}, as in "
        f"{quoted(texts[first])} on {table.unit} {table.line(first)}. Each is read as a word, "
        f"with its number under {quoted(frame.columns[-1])}.",
        place=table.name,
    )
    return replace(longer, frame=frame)


def variant_numbers(spellings: pl.Series) -> pl.Series:
    """1 for a word's first row, 2 for its second, and so on."""
    later = (~spellings.is_first_distinct()).arg_true()
    counts = spellings.gather(later).to_frame("word").select(pl.first().cum_count().over("word"))
    ones = pl.ones(len(spellings), pl.UInt32, eager=True)
    return ones.scatter(later, counts.to_series() + 1).cast(pl.String)


def _parts(text: str, own: set[str]) -> list[str]:
    """`/a/, /b/`, `a ~ b`, `[a, b]` and `pata/bata` each have two."""
    if re.fullmatch(r"""\[['"].*['"]\]""", text):  # A list of segments.
        return [text]
    enclosed = re.findall(_ENCLOSED, text) if text[0] not in own else []
    if enclosed and not re.sub(f"{_ENCLOSED}|{_BETWEEN}", "", text):
        inside = [_parts(each[1:-1], own) for each in enclosed]
        return [
            f"{each[0]}{p}{each[-1]}"
            for each, parts in zip(enclosed, inside, strict=True)
            for p in parts
        ]
    for marks in (_SURE, _POSSIBLE):
        parts = [part.strip() for part in re.split(marks, text)]
        free = own.isdisjoint("".join(re.findall(marks, text.replace(" or ", "\n"))))
        if len(parts) > 1 and all(parts) and free and (marks == _SURE or _are_alike(parts)):
            return parts
    return [text]


def _are_alike(parts: list[str]) -> bool:
    first, *rest = (part.replace(" ", "") for part in parts)
    return all(0.5 < SequenceMatcher(None, first, other).ratio() < 1 for other in rest)
