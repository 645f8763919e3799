"""The 16 scores of the UCI Phonotactic Calculator, under its definitions and its column names.

Mayer, Kondur and Sundara (2025). Unigram and bigram log probabilities, and positional sums; each
by types and weighted by ln(frequency), unsmoothed and with one added to every count.
"""

from collections.abc import Iterator

import numpy as np

from phonotax.arrays import Floats, Ints
from phonotax.errors import counted, listing, remark
from phonotax.models.counts import Counts, Smoothing, for_counting, log, windows
from phonotax.models.positional import PositionalModel, position_rows
from phonotax.phonology.lexicon import Lexicon

# Each family's order, and whether it is positional.
_FAMILIES = {
    "uni_prob": (1, False),
    "bi_prob": (2, False),
    "pos_uni_score": (1, True),
    "pos_bi_score": (2, True),
}
_SMOOTHINGS: dict[str, Smoothing] = {"": "none", "_smoothed": "add-one"}


def uci_scores(words: Lexicon, lexicon: Lexicon, weighted: bool) -> Iterator[tuple[str, Floats]]:
    """Eight columns, or all 16 if `weighted`. A probability of 0 is minus infinity."""
    weightings = {"": np.ones(len(lexicon))}
    if weighted:
        _remark_on_rare_words(lexicon)
        lexicon = for_counting(lexicon, keep_all=True)
        weightings["_freq_weighted"] = np.log(np.where(lexicon.weights > 0, lexicon.weights, 1))
    size = len(lexicon.inventory)
    known = np.bincount(lexicon.segments, minlength=size + 2) > 0
    for family, (order, positional) in _FAMILIES.items():
        edge = size if family == "bi_prob" else None
        known[size] = edge is not None
        training, test = windows(lexicon, order, edge), windows(words, order, edge)
        possible = known.take(test.grams, mode="clip").all(axis=1)
        rows: list[Ints] = [
            position_rows(found, lexicon.inventory) if positional else found.grams
            for found in (training, test)
        ]
        outcomes = int(known.sum()) ** (order if positional else 1)
        base = int(max(each.max(initial=0) for each in rows)) + 1
        tallies = {
            weighting: Counts.of(rows[0], weights[training.words], outcomes, base)
            for weighting, weights in weightings.items()
        }
        for suffix, smoothing in _SMOOTHINGS.items():
            for weighting, counts in tallies.items():
                shares = counts.probabilities(rows[1], smoothing) * possible
                sums = np.bincount(
                    test.words, shares if positional else log(shares.clip(0)), len(words)
                )
                constant = PositionalModel.constant if positional else 0
                yield family + weighting + suffix, (constant + sums).astype(np.float64)


def _remark_on_rare_words(lexicon: Lexicon) -> None:
    rows, table = np.flatnonzero(lexicon.weights < 1), lexicon.rows
    if len(rows):
        remark(
            f"{table.name}: a frequency is below 1 in {counted(len(rows), table.unit)} "
            f"({listing(sorted(map(table.line, rows.tolist())))}). The UCI scores weight by ln(frequency), "
            "so there such a word takes away from its counts; one of frequency 0 is "
            "left out."
        )
