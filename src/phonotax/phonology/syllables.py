"""Sonority, and syllables: as the user marks them, or with the longest onset that begins words."""

from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.arrays import Bools, Ints
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

# A cluster must begin one word in this many, so that a few loans (tsetse, vroom) license nothing.
_RAREST_ONSET = 2_000


def sonority_levels(inventory: Inventory) -> Ints:
    """1 for nasals, 2 for liquids, 3 for glides, and 0 for obstruents and all else."""
    value = inventory.values
    sonorant, nasal = value("sonorant") > 0, value("nasal")
    # A chart with no [nasal] tells nasals from other sonorants by [approximant].
    nasals = ((nasal > 0) & (value("syllabic") < 0)) | ((nasal == 0) & (value("approximant") < 0))
    liquids = np.any([value(f) > 0 for f in ("consonantal", "lateral", "rhotic", "anterior")], 0)
    # Some charts make English r [-consonantal], and some have no such feature.
    for symbol in ("r", "ɹ", "R"):
        exact = inventory.number(symbol)
        liquids[inventory.family(symbol) if exact is None else exact] = True
    return np.select([~sonorant, nasals, value("syllabic") > 0, liquids], [0, 1, 0, 2], 3)


def word_onsets(lexicon: Lexicon) -> tuple[tuple[int, ...], ...]:
    """The consonant clusters that begin enough words to begin a syllable too."""
    if lexicon.inventory.boundary is not None:
        lexicon = lexicon.on_tier(lexicon.inventory.sounds)
    nuclei = np.flatnonzero(lexicon.inventory.vowels[lexicon.segments])
    starts = lexicon.offsets[:-1]
    first = np.append(nuclei, len(lexicon.segments))[np.searchsorted(nuclei, starts)]
    ends = np.minimum(first, lexicon.offsets[1:])
    starts, sizes = starts[ends - starts > 1], (ends - starts)[ends - starts > 1]
    onsets: list[tuple[int, ...]] = []
    for size in np.flatnonzero(np.bincount(sizes) * _RAREST_ONSET >= max(len(lexicon), 1)):
        clusters = lexicon.segments[starts[sizes == size, None] + np.arange(size)]
        counts = pl.DataFrame(clusters, orient="row").group_by(pl.all()).len().rows()
        onsets += [row[:-1] for row in counts if row[-1] * _RAREST_ONSET >= len(lexicon)]
    return tuple(sorted(onsets))


def syllable_starts(lexicon: Lexicon) -> Bools:
    """True at the first segment of every syllable. Morpheme boundaries make no difference."""
    starts = np.zeros(len(lexicon.segments), dtype=bool)
    sounds = lexicon.inventory.sounds[lexicon.segments]
    breaks = None if lexicon.breaks is None else lexicon.breaks[sounds]
    starts[sounds] = _medial_starts(
        replace(lexicon.on_tier(lexicon.inventory.sounds), breaks=breaks)
    )
    starts[lexicon.offsets[:-1][lexicon.lengths > 0]] = True
    return starts


def _medial_starts(lexicon: Lexicon) -> Bools:
    """One consonant is always a possible onset."""
    segments, owners = lexicon.segments, lexicon.owners
    nuclei = np.flatnonzero(lexicon.inventory.vowels[segments])
    medial = owners[nuclei[1:]] == owners[nuclei[:-1]]
    later, consonants = nuclei[1:][medial], (np.diff(nuclei) - 1)[medial]
    taken = np.minimum(consonants, 1)
    before_cluster = np.flatnonzero(consonants > 1)
    ends, room = later[before_cluster], consonants[before_cluster]
    for onset in sorted(lexicon.inventory.onsets, key=len):
        fits = np.flatnonzero(room >= len(onset))
        for back, segment in enumerate(reversed(onset), start=1):
            fits = fits[segments[ends[fits] - back] == segment]
        taken[before_cluster[fits]] = len(onset)
    starts = np.zeros(len(segments), dtype=bool)
    starts[later - taken] = True
    if lexicon.breaks is not None:
        # A mark settles its own cluster. In a marked word, unparted vowels share a syllable.
        passed = np.cumsum(lexicon.breaks)
        settled = passed[later] > passed[later - consonants - 1]
        marked = np.bincount(owners[lexicon.breaks], minlength=len(lexicon)) > 0
        starts[(later - taken)[settled | (marked[owners[later]] & (consonants == 0))]] = False
        starts |= lexicon.breaks
    return starts
