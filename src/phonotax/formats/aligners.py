"""Dictionaries for forced aligners: a word, perhaps probabilities, then phones between spaces."""

import re

import numpy as np
import polars as pl

from phonotax.errors import counted, listing, remark
from phonotax.formats.variants import variant_numbers
from phonotax.phonology.conventions import is_segment
from phonotax.phonology.table import Table

_NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
_ENTRY = rf"^(?P<spelling>\S+?)(?:\(\d+\))?(?:\s+(?P<numbers>(?:{_NUMBER}\s+)*)(?P<form>.*))?$"
# As the Montreal Forced Aligner orders them.
_NUMBERS = ("probability", "silence_after", "silence_correction", "speech_correction")
_NOISES = ("spn", "sil", "nsn", "sp")
_HEADER = r"(word|spelling|ortho\w*)\s+(form|ipa|phon\w*|pron\w*|transcription)"
_SAMPLE = 100


def read(name: str, text: str) -> Table | None:
    """The columns `spelling`, `form`, `variant` and any numbers, or None for another format."""
    if not _is_dictionary(text):
        return None
    lines = pl.Series([text.replace("\r\n", "\n").replace("\r", "\n")]).str.split("\n").explode()
    lines = lines.str.strip_chars()
    if 2 * lines.str.contains("\t", literal=True).sum() <= (lines != "").sum():
        lines = lines.str.replace(r"\s", "\t")
    spelling, rest = lines.str.splitn("\t", 2).struct.unnest().fill_null("")
    if spelling.str.ends_with(")").any():
        spelling = spelling.str.replace(r"\(\d+\)$", "")
    entries = pl.DataFrame({"spelling": spelling, "form": rest.str.strip_chars_start()})
    numbers: dict[str, pl.Series] = {}
    for heading in _NUMBERS:
        if (numbered := entries["form"].str.contains(rf"^{_NUMBER}\s")).any():
            number = entries["form"].str.extract(r"^\S+", 0)
            numbers[heading] = number.zip_with(numbered, pl.Series([""]))
            entries = entries.with_columns(pl.col("form").str.replace(rf"^{_NUMBER}\s+", ""))
    noise = entries["form"].is_in([*_NOISES, *map(str.upper, _NOISES)])
    if noise.any():
        remark(
            f"left out {counted(int(noise.sum()), 'row')} for noise or silence: "
            f"{listing(entries['spelling'].filter(noise).to_list(), 3)}.",
            place=name,
        )
    kept = (lines != "") & ~noise
    kept[0] &= not re.fullmatch(_HEADER, lines[0].lower())
    frame = entries.with_columns(**numbers).filter(kept)
    frame = frame.with_columns(variant=variant_numbers(frame["spelling"]))
    return Table(frame, name, np.flatnonzero(kept.to_numpy()) + 1, "line")


def _is_dictionary(text: str) -> bool:
    """Whether rows end in phones, in a layout that is no plain table."""
    step = max(len(text) // _SAMPLE, 1)
    starts = {0, *(text.find("\n", place) + 1 for place in range(0, len(text), step))}
    lines = [text[start : start + 500].split("\n")[0].strip() for start in sorted(starts)]
    entries = [entry for line in lines if (entry := re.match(_ENTRY, line))]
    entries = [entry for entry in entries if (entry["form"] or "").lower() not in _NOISES]
    tabbed = 2 * sum("\t" in line for line in lines) > len(entries)
    counts = {len(entry["numbers"].split()) for entry in entries if entry["form"]}
    if tabbed and counts in ({0}, {1}, {2}, {3}) and not re.search(r"\ts(pn|il)\r?$", text, re.M):
        return False
    if not tabbed and _are_pairs(entries):
        return True
    fitting = [entry for entry in entries if _is_entry(entry["spelling"], entry["form"] or "")]
    if 2 * sum(" " in entry["form"] for entry in fitting) <= len(entries):
        return False
    if tabbed:
        return entries[0] in fitting  # Not a header.
    spellings = (entry["spelling"] for entry in fitting)
    return 2 * sum(len(each) > 2 and not is_segment(each) for each in spellings) > len(entries)


def _are_pairs(entries: list[re.Match[str]]) -> bool:
    """Whether each line is a spelling and an unspaced transcription, rather than a phrase."""
    pairs = [each for each in entries if re.fullmatch(r"/.+/|[^\s,;]+", each["form"] or "")]
    spelled, transcribed = (
        sum(re.search("[ɐ-ʯˈːæðθŋ/,;]", each[part]) is not None for each in pairs)
        for part in ("spelling", "form")
    )
    varied = 2 * len({each["spelling"] for each in pairs}) > len(pairs) >= 0.9 * len(entries)
    return varied and transcribed > max(len(pairs) / 2, 20 * spelled, 1)


def _is_entry(spelling: str, form: str) -> bool:
    if "\t" in form or re.search("[,;].", f"{spelling[1:]} {form}".replace(", ", "")):
        return False
    phones = form.split()
    short = sum(
        is_segment(p) or (len(p) < 3 and not p.islower() and not p.isdigit()) for p in phones
    )
    return 4 * short >= 3 * len(phones) > 0
