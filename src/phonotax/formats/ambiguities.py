"""Remarks on what a word list may mean otherwise than it was read."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from phonotax.arrays import Bools
from phonotax.errors import Message, Option, counted, listing, quoted
from phonotax.phonology.conventions import count_pieces, tones_lead
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.symbols import BOUNDARY_MARKS, decomposed, prosody, without_accent

_AFFRICATES = (("t", "ʃ"), ("d", "ʒ"), ("t", "ɕ"), ("d", "ʑ"), ("t", "s"), ("d", "z"))


def ambiguities(texts: pl.Series, cut: pl.Series, lexicon: Lexicon) -> Iterator[str]:
    """`texts` are the words as they were typed, and `cut` as the segmenter took them."""

    def some(words: np.ndarray) -> str:
        row = int(words.argmax())
        place = f"{lexicon.rows.unit} {lexicon.rows.line(row)}"
        return f"{counted(int(words.sum()), 'word')}, as in {quoted(texts[row])} on {place}"

    def having(members: list[bool]) -> np.ndarray:
        return lexicon.count(np.array(members)) > 0 if any(members) else np.zeros(len(texts), bool)

    inventory = lexicon.inventory
    if (lost := lost_boundaries(cut, lexicon)).any():
        yield Message(
            f"morpheme boundaries were left off in {some(lost)}. To keep them, give ",
            Option("boundaries"),
            ".",
        )
    if inventory.is_arpabet or not len(inventory):
        return
    pieces = count_pieces(cut)
    split = lexicon.lengths > pieces
    if (phrases := split & (pieces > 1)).any():
        yield f"spaces were closed up in {some(phrases)}."
    stressed = having([bool(prosody(s).stress) for s in inventory.segments])
    if (
        stressed.any()
        and (
            marked := stressed
            & (texts.str.contains("['’‘]") & ~texts.str.contains("[ˈˌ]")).to_numpy()
            & split
        ).any()
    ):
        yield f"an apostrophe was read as stress in {some(marked)}. For a glottal stop, write ʔ."
    if not inventory.chart.built_in:
        return
    toned = having([prosody(s).tone.isdigit() for s in inventory.segments])
    if 0 < toned.mean() < 0.5 and not tones_lead(cut):
        yield Message(
            f"a number was read as tone in only {some(toned)}. If these count homonyms, add ",
            Option("ignore", "tone"),
            ".",
        )
    if accented := [s for s in inventory.segments if without_accent(s) != s]:
        yield (
            f"the accents of {listing(accented, 4)} were read as tones. "
            "For length write aː, and for stress ˈa."
        )
    if dotted := [s for s in inventory.segments if "\u0323" in decomposed(s)]:
        yield (
            f"{listing(dotted, 4)}: a dot below was read as retroflex on t, d, s, z, n, l and r, "
            "and elsewhere as pharyngeal. For an emphatic consonant, write tˤ."
        )
    if split.any() and (untied := _untied_affricates(lexicon)):
        yield Message(
            f"{listing(untied)} were read as two segments each. If they are single sounds, give "
            "them tie bars, or list them, one a line, in a file for ",
            Option("features"),
            ".",
        )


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


def _untied_affricates(lexicon: Lexicon) -> list[str]:
    """Stops with fricatives that begin words, or whose fricative hardly occurs without them."""
    untied = []
    for stop, fricative in _AFFRICATES:
        first, second = map(lexicon.inventory.number, (stop, fricative))
        if (
            first is None
            or second is None
            or lexicon.inventory.number(stop + fricative) is not None
        ):
            continue
        places = lexicon.places_of([first, second])
        initial = (lexicon.positions[places] == 0).sum()
        if initial * 200 > len(lexicon) or 2 * len(places) > (lexicon.segments == second).sum():
            untied.append(stop + fricative)
    return untied
