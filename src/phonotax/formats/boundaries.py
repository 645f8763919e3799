"""Saying what became of the morpheme boundaries in a word list."""

import polars as pl

from phonotax.arrays import Bools
from phonotax.errors import Option, counted, quoted, remark
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.symbols import BOUNDARY_MARKS


def lost_boundaries(texts: pl.Series, lexicon: Lexicon) -> Bools:
    """The words that were read without a boundary that they were typed with."""
    inventory = lexicon.inventory
    written = "".join(inventory.segments) if inventory.boundary is None else BOUNDARY_MARKS
    marks = "".join(pl.escape_regex(mark) for mark in BOUNDARY_MARKS if mark not in written)
    inside = rf"[^\s{marks}]\s*[{marks}]+\s*[^\s{marks}]" if marks else r"[^\s\S]"
    lost: Bools = texts.str.contains(inside).to_numpy()
    if not lost.any():
        return lost
    # A mark in every gap separates segments, not morphemes.
    separated = texts.str.count_matches(f"[{marks}]").to_numpy() >= lexicon.lengths - 1
    return lost & (not separated[lost].all())


def remark_on_boundaries(texts: pl.Series, lexicon: Lexicon, *, kept: bool) -> None:
    table = lexicon.rows
    if kept and lexicon.inventory.boundary is None:
        remark("no word has a morpheme boundary (+, - or =) inside it.", place=table.name)
    elif (lost := lost_boundaries(texts, lexicon)).any():
        row = int(lost.argmax())
        remark(
            f"morpheme boundaries were left off in {counted(int(lost.sum()), 'word')}, as in "
            f"{quoted(texts[row])} on {table.unit} {table.line(row)}. To keep them, give ",
            Option("boundaries"),
            ".",
            place=table.name,
        )
