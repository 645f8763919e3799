"""The rows or the columns of an observed/expected table, and what falls under each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
import polars as pl

from phonotax.arrays import Bools, Floats, Ints
from phonotax.errors import Option, PhonotaxError, quoted, remark
from phonotax.formats.constraints import read_constraints
from phonotax.formats.sources import File, names_a_file
from phonotax.formats.statements import statements_file
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.english import ipa_symbol
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.patterns.membership import remark_on_classes
from phonotax.settings import several

# Patterns, each with an optional name; one of `WORD_PARTS`; or files of patterns.
Patterns = File | Sequence[File]
WORD_PARTS = ("onsets", "nuclei", "codas", "rhymes")


@dataclass(frozen=True)
class PatternSet:
    """`members` has a row (`unit`, `label`) for each word or segment under each label's number."""

    labels: list[str]
    members: pl.DataFrame
    # Whether the labels are transcriptions, and not patterns or names as the user typed them.
    transcribed: bool = False

    def printed(self, inventory: Inventory) -> list[str]:
        """The labels, with ARPAbet in IPA."""
        if not (self.transcribed and inventory.is_arpabet):
            return self.labels
        return ["".join(map(ipa_symbol, label.split())) for label in self.labels]

    def totals(self, weights: Floats) -> Floats:
        units, labels = self.members["unit"].to_numpy(), self.members["label"].to_numpy()
        return np.bincount(labels, weights[units], len(self.labels)).astype(np.float64)

    def only(self, kept: Bools) -> Self:
        labels = self.members["label"].to_numpy()
        members = self.members.with_columns(label=(np.cumsum(kept) - 1)[labels])
        return type(self)(
            list(compress(self.labels, kept)), members.filter(kept[labels]), self.transcribed
        )


def _members(units: Sequence[Ints]) -> pl.DataFrame:
    labels = np.repeat(np.arange(len(units)), list(map(len, units)))
    return pl.DataFrame({"unit": np.concatenate(units), "label": labels})


def word_part(patterns: Patterns | None) -> str | None:
    listed = several(patterns or ())
    return str(listed[0]) if len(listed) == 1 and listed[0] in WORD_PARTS else None


def vowels(lexicon: Lexicon, part: str) -> Bools:
    """Which segments are vowels. To find `part`, some must be."""
    if not lexicon.inventory.vowels[lexicon.segments].any():
        raise PhonotaxError(
            f"To find {part}, the vowels must be known. Give a chart with ", Option("features"), "."
        )
    return lexicon.inventory.vowels


def of_words(patterns: Patterns, lexicon: Lexicon, encoding: str | None) -> PatternSet:
    """The words that match each pattern, or that have each onset, nucleus, coda or rhyme."""
    if part := word_part(patterns):
        return _word_parts(part, lexicon)
    stated = _stated(several(patterns), lexicon, encoding)
    matching = [np.flatnonzero(each.counts(lexicon)) for each in stated]
    return PatternSet([each.label for each in stated], _members(matching))


def of_segments(
    patterns: Patterns | None, lexicon: Lexicon, tier: Bools, encoding: str | None
) -> PatternSet:
    """The segments of each class. With no classes, each segment of the tier stands alone."""
    inventory = lexicon.inventory
    part = word_part(patterns)
    if part == "nuclei":
        tier = tier & vowels(lexicon, part)
    if part and (part != "nuclei" or not tier.any()):
        raise PhonotaxError(
            "The ", Option("tier"), f" has no {part}. Give classes of its segments, or no tier."
        )
    if patterns is None or part:
        segments = np.flatnonzero(tier & inventory.attested)
        return PatternSet(
            [inventory.segments[n] for n in segments], _members(list(segments[:, None])), True
        )
    stated = _stated(several(patterns), lexicon, encoding)
    classes = [np.flatnonzero(_pattern(each).segment_class(each.place)) for each in stated]
    return PatternSet([each.label for each in stated], _members(classes))


def _pattern(stated: Constraint) -> Pattern:
    if stated.pattern is None:
        raise PhonotaxError("a row or a column needs a pattern.", place=stated.place)
    return stated.pattern


def _stated(listed: Sequence[File], lexicon: Lexicon, encoding: str | None) -> list[Constraint]:
    inventory = lexicon.inventory
    sources = [each for each in listed if names_a_file(each)]
    lines = [_with_name_quoted(str(each)) for each in listed if not names_a_file(each)]
    for line in lines:
        _remark_on_colon(line, inventory)
    if lines or not sources:
        sources.append(statements_file(lines, "patterns"))
    stated = [each for source in sources for each in read_constraints(source, inventory, encoding)]
    labels: set[str] = set()
    for each in stated:
        if each.label in labels:
            raise PhonotaxError(f"{quoted(each.label)} comes twice. Remove one.", place=each.place)
        labels.add(each.label)
        _pattern(each).check_features(lexicon)
    remark_on_classes((each.pattern for each in stated), inventory)
    return stated


def _with_name_quoted(line: str) -> str:
    """`i: C` may begin with a long vowel, but `i: # C` cannot: nothing precedes a word."""
    return re.sub(r'^\s*([^\s:"]+):(?=\s+#\s*[^\s)|])', r'"\1":', line)


def _remark_on_colon(line: str, inventory: Inventory) -> None:
    named = re.match(r'\s*([^\s:"]+):\s+(?!\*|prefer\s)(\S.*)', line)
    if named and inventory.number(f"{named[1]}:") is not None:
        remark(
            f'In {quoted(line)}, "{named[1]}:" is read as a long segment. To make it the name, '
            f'write "{named[1]}": {named[2]}'
        )


def _word_parts(part: str, lexicon: Lexicon) -> PatternSet:
    """The first syllable's onset, or the last one's nucleus, coda or rhyme; the commonest first."""
    nuclear = vowels(lexicon, part)[lexicon.segments]
    so_far = np.cumsum(nuclear.astype(np.int64))
    so_far -= np.append(0, so_far)[lexicon.offsets[lexicon.owners]]
    in_rhyme = (so_far == lexicon.syllable_counts[lexicon.owners]) & (so_far > 0)
    chosen = {
        "onsets": so_far == 0,
        "nuclei": in_rhyme & nuclear,
        "codas": in_rhyme & ~nuclear,
        "rhymes": in_rhyme,
    }[part]
    lengths = np.bincount(lexicon.owners[chosen], minlength=len(lexicon))
    forms = Lexicon.of_lengths(lexicon.inventory, lexicon.segments[chosen], lengths).forms
    words = (
        forms.replace("", "∅").to_frame().with_row_index("unit").filter(lexicon.syllable_counts > 0)
    )
    labels = words["form"].value_counts().sort("count", "form", descending=[True, False])["form"]
    numbers = pl.col("form").replace_strict(labels, range(len(labels)), return_dtype=pl.Int64)
    return PatternSet(
        labels.to_list(), words.select(pl.col("unit").cast(pl.Int64), label=numbers), True
    )
