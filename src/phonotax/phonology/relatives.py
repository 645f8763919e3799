"""Families of related words, told from their forms alone.

Two words are relatives if they share a stem, and differ by a pair of endings (or of beginnings)
that many other stems have too, as walk and walking do, or if they share a very long beginning.
"""

import numpy as np
import polars as pl

from phonotax.arrays import Floats, Ints
from phonotax.phonology.lexicon import Lexicon

_SHORTEST_STEM, _LONGEST_AFFIX = 3, 6
# A pair of affixes needs so many stems, one more for every so many words, and several times
# what chance would give it.
_FEWEST_STEMS, _WORDS_A_STEM, _ABOVE_CHANCE = 4, 1_000, 3.0
_ACCIDENTAL = 0.01  # the chance that a word shares a long beginning with some unrelated word
_LINK = ["word", "other", "length", "chance"]
_MOST_AFFIXES = 300  # the commonest; a limit on time
# Compounds would chain much of a lexicon together, so a family stops at this share, or size.
_LARGEST_SHARE, _LARGEST_SIZE = 0.002, 50


def families(lexicon: Lexicon, stems: Lexicon | None = None) -> Ints:
    """Each word's family, numbered from 0 in a way that does not depend on the order of rows.

    Words with the same form, or the same one of the `stems`, are always of one family.
    """
    forms = lexicon.form_numbers
    words = lexicon.bare().take(np.unique(forms, return_index=True)[1])
    links = _links(words).sort("chance", "word", "other")
    roots, sizes = list(range(len(words))), [1] * len(words)

    def root(word: int) -> int:
        while roots[word] != word:
            word = roots[word]
        return word

    def join(pairs: pl.DataFrame, largest: float) -> None:
        for word, other in pairs.select("word", "other").iter_rows():
            first, second = sorted((root(word), root(other)))
            if first != second and sizes[first] + sizes[second] <= largest:
                roots[second] = first
                sizes[first] += sizes[second]

    if stems is not None:
        sharing = pl.DataFrame({"word": forms, "stem": stems.form_numbers})
        join(sharing.with_columns(other=pl.col("word").min().over("stem")), np.inf)
    join(links, max(_LARGEST_SIZE, _LARGEST_SHARE * len(words)))
    return np.unique([root(word) for word in range(len(words))], return_inverse=True)[1][forms]


def _links(words: Lexicon) -> pl.DataFrame:
    """Pairs of relatives, with the length and the chance of their stem."""
    backwards = words._backwards()
    prefixed, cuts = _recurring(backwards, _cuts(backwards)), _cuts(words)
    suffixed = _recurring(words, cuts)
    if len(prefixed) > len(suffixed):
        return pl.concat([prefixed, _beyond_affixes(suffixed, prefixed, words.lengths)])
    suffixed = pl.concat([suffixed, _long_stems(words, cuts)])
    return pl.concat([suffixed, _beyond_affixes(prefixed, suffixed, words.lengths)])


def _long_stems(words: Lexicon, cuts: pl.DataFrame) -> pl.DataFrame:
    """Links by a beginning too long to be shared by chance, however rare the two endings are."""
    shares = np.bincount(words.segments) / len(words.segments)
    long = cuts.filter(len(words) * float(shares @ shares) ** pl.col("length") < _ACCIDENTAL)
    linked = long.with_columns(other=pl.col("word").min().over("stem"))
    return linked.filter(pl.col("word") != pl.col("other")).select(_LINK)


def _beyond_affixes(links: pl.DataFrame, known: pl.DataFrame, lengths: Ints) -> pl.DataFrame:
    """The links whose stem is more than an affix that the `known` links found at the other end.

    Otherwise, walking and talking would be one stem with two prefixes.
    """
    stems = lengths.copy()
    for side in ("word", "other"):
        np.minimum.at(stems, known[side].to_numpy(), known["length"].to_numpy())
    affixes = (lengths - stems)[links.select("word", "other").to_numpy()].max(axis=1)
    return links.filter(links["length"].to_numpy() - affixes >= _SHORTEST_STEM)


def _recurring(words: Lexicon, cuts: pl.DataFrame) -> pl.DataFrame:
    """Links by a pair of endings that recurs."""
    fewest = _FEWEST_STEMS + len(words) // _WORDS_A_STEM
    uses = cuts.group_by("affix", "length").len("uses")
    collisions = cuts.group_by("length").agg(collision=pl.col("chance").mean())
    shared = cuts.filter(pl.len().over("stem") > 1)
    common = shared.group_by("affix").len().filter(pl.col("len") >= fewest)
    shared = shared.join(common.top_k(_MOST_AFFIXES, by=["len", "affix"]), on="affix", how="semi")
    rivals = shared.select("stem", other="word", rival="affix", rival_next="next")
    pairs = shared.join(rivals, on="stem").filter(pl.col("next") < pl.col("rival_next"))
    observed = pairs.group_by("affix", "rival").len().filter(pl.col("len") >= fewest)
    # By chance, at each length of stem, any word with one affix may meet any with the other.
    expected = (
        observed.join(uses, on="affix")
        .join(uses.rename({"affix": "rival", "uses": "rival_uses"}), on=["rival", "length"])
        .join(collisions, on="length")
        .with_columns(expected=pl.col("collision") * pl.col("uses") * pl.col("rival_uses"))
    )
    total = pl.col("expected").sum().over("affix", "rival")
    recurring = expected.filter(pl.col("len") >= _ABOVE_CHANCE * total + fewest - 1)
    kept = pairs.join(recurring, on=["affix", "rival", "length"])
    # A short stem may be shared by accident, even with a true pair of affixes.
    accidents = pl.col("chance") * pl.min_horizontal("uses", "rival_uses")
    return kept.filter(accidents < 1).select(_LINK)


def _cuts(words: Lexicon) -> pl.DataFrame:
    """Each way to cut a word into a stem and a shorter or equal ending, both as hashes."""
    stems, chances = _beginnings(words)
    word, last = np.arange(len(words)), words.offsets[1:] - 1
    affix: Ints = np.zeros(len(words), np.uint64)
    following: Ints = np.full(len(words), -1, np.int32)
    found = []
    for size in range(_LONGEST_AFFIX + 1):
        fits = words.lengths[word] - size >= max(_SHORTEST_STEM, size - 1)
        word, last, affix, following = word[fits], last[fits], affix[fits], following[fits]
        columns = {
            "word": word.astype(np.int32),
            "stem": stems[last],
            "length": (words.lengths[word] - size).astype(np.int16),
            "chance": chances[last],
            "affix": affix,
            "next": following,
        }
        found.append(pl.DataFrame(columns))
        following = words.segments[last]
        affix, last = _hashed(affix, following), last - 1
    return pl.concat(found)


def _beginnings(words: Lexicon) -> tuple[Ints, Floats]:
    """For the start of a word up to each segment, a hash and its probability under bigrams."""
    size, segments = len(words.inventory) + 1, words.segments
    before = np.where(words.positions > 0, np.roll(segments, 1), size - 1)
    bigrams = before * size + segments
    chances = np.bincount(bigrams)[bigrams] / np.bincount(before)[before]
    hashes = _hashed(np.zeros(len(segments), np.uint64), segments)
    for position in range(1, int(words.lengths.max())):
        places = words.offsets[:-1][words.lengths > position] + position
        hashes[places] = _hashed(hashes[places - 1], segments[places])
        chances[places] *= chances[places - 1]
    return hashes, chances


def _hashed(hashes: Ints, segments: Ints) -> Ints:
    return (hashes + segments.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
