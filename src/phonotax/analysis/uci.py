"""The 16 scores of the UCI Phonotactic Calculator, under its definitions and its column names.

Mayer, Kondur and Sundara (2025). Unigram and bigram log probabilities, and positional sums; each
by types and weighted by ln(frequency), unsmoothed and with one added to every count.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from phonotax.arrays import Floats, Ints
from phonotax.automata.windows import Windows, windows
from phonotax.errors import counted, listing, remark
from phonotax.limits import WORD_SEGMENTS
from phonotax.models.counts import Counts, distinct_rows, for_counting, log
from phonotax.models.positional import PositionalModel, position_rows
from phonotax.models.settings import Smoothing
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
    for family, (order, positional) in _FAMILIES.items():
        for suffix, scores in _family(words, lexicon, weightings, order, positional):
            yield family + suffix, scores


def _family(
    words: Lexicon, lexicon: Lexicon, weightings: dict[str, Floats], order: int, positional: bool
) -> Iterator[tuple[str, Floats]]:
    """Only plain bigrams see word edges. Smoothing gives nothing to a segment that is new."""
    size = len(lexicon.inventory)
    edge = size if order > 1 and not positional else None
    known = np.bincount(lexicon.segments, minlength=size + 2) > 0
    known[size] = edge is not None
    outcomes, base = int(known.sum()) ** (order if positional else 1), size**order + WORD_SEGMENTS

    def distinct(found: Windows) -> tuple[Ints, Ints]:
        rows = position_rows(found, lexicon.inventory) if positional else found.grams
        return distinct_rows(rows, base)

    training, test = windows(lexicon, order, edge), windows(words, order, edge)
    (rows, numbers), (test_rows, test_numbers) = distinct(training), distinct(test)
    impossible = ~known.take(test.grams.T, mode="clip").all(axis=0)
    tallies = {
        weighting: Counts(rows, _sums(numbers, weights.take(training.words)), outcomes, base)
        for weighting, weights in weightings.items()
    }
    for (suffix, smoothing), (weighting, counts) in product(_SMOOTHINGS.items(), tallies.items()):
        shares = counts.probabilities(test_rows, smoothing)
        values = (shares if positional else log(shares.clip(0))).take(test_numbers)
        values[impossible] = 0 if positional else -np.inf
        constant = PositionalModel._constant if positional else 0
        yield weighting + suffix, constant + _sums(test.words, values, len(words))


def _sums(groups: Ints, values: Floats, size: int = 0) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64)


def _remark_on_rare_words(lexicon: Lexicon) -> None:
    rows, table = np.flatnonzero(lexicon.weights < 1), lexicon.rows
    if len(rows):
        lines = listing(sorted(map(table.line, rows.tolist())))
        remark(
            f"a frequency is below 1 in {counted(len(rows), table.unit)} ({lines}). The UCI "
            "scores weight by ln(frequency), so in them such a word takes away from its counts; "
            "one of frequency 0 is left out.",
            place=table.name,
        )
