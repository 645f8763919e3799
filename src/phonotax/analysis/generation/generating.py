"""`generate`: a list of new words, or matches for given ones."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np

from phonotax.analysis.generation.lists import read_given
from phonotax.analysis.generation.matching import match_words
from phonotax.analysis.generation.proposals import Proposals
from phonotax.analysis.generation.request import Choices, Request, random_numbers, read_request
from phonotax.analysis.generation.sampling import RejectionSampler
from phonotax.analysis.generation.stimuli import Stimuli, measured, word_table
from phonotax.analysis.scoring import Models
from phonotax.arrays import Progress
from phonotax.errors import PhonotaxError, counted
from phonotax.formats.tables import TableSource
from phonotax.models.kinds import DEFAULT_MODEL
from phonotax.phonology.lexicon import Lexicon

# Good words are the best-scoring one in this many, at each length.
_ONE_IN = 3
_SMALLEST_POOL = 300


def generate(
    model: Models = DEFAULT_MODEL,
    n: int = 10,
    *,
    like: TableSource | None = None,
    match: str | Sequence[str] = ("score",),
    within: float | None = None,
    exact: bool = False,
    repeats: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
    **choices: Unpack[Choices],
) -> Stimuli:
    """`n` good words that are distinct and new, or `n` for each word of `like`.

    Matches have their word's shape, and the nearest values of the measures in `match`; with
    `within`, no further off than that many standard deviations. A word that lacks any gets an empty
    row, with the reason in `note`. `exact` draws from the model's own distribution, given the
    conditions; with `repeats` too, the draws are independent.
    """
    rng, matching = random_numbers(n, seed), like is not None
    if repeats and not exact:
        raise PhonotaxError("--repeats keeps every draw from the model, so it needs --exact.")
    if matching and exact:
        raise PhonotaxError("--like picks the nearest words, so it cannot go with --exact.")
    if not matching and (within is not None or match not in ("score", ("score",), ["score"])):
        raise PhonotaxError("--match and --within need --like, to give the words to match.")
    request = read_request(model, choices, remark_on_words=not repeats)
    if matching:
        given = read_given(like, request.scorers.inventory, choices)
        return match_words(request, given, n, match, within, seed, progress)
    if exact:
        conditions = (*request.on_form, *request.on_scores)
        sampler = RejectionSampler(Proposals(request, exact=True), conditions, rng, repeats=repeats)
        words = sampler.take(n, n, progress)
    else:
        words = _good_words(request, n, rng, progress)
    table = word_table(words, measured(words, request.scorers, ()))
    return Stimuli(counted(n, "draw" if repeats else "new word"), table)


def _good_words(
    request: Request, n: int, rng: np.random.Generator, progress: Progress | None
) -> Lexicon:
    scorer = request.scorers.main
    sampler = RejectionSampler(
        Proposals(request), (*request.on_form, *scorer.default_conditions, *request.on_scores), rng
    )
    if request.has_band:
        return sampler.take(n, n, progress)
    pool = sampler.take(max(_ONE_IN * n, _SMALLEST_POOL), n, progress)
    order = np.lexsort((-np.nan_to_num(scorer.scores(pool), nan=-np.inf), pool.lengths))
    lengths, ranks = pool.lengths[order], np.empty(len(pool))
    firsts, counts = np.searchsorted(lengths, lengths), np.bincount(lengths)[lengths]
    ranks[order] = (np.arange(len(pool)) - firsts + 0.5) / counts
    # Among the good enough, the order of drawing decides, so that the words stay varied.
    flaws = np.maximum(ranks, 1 / _ONE_IN) + ~scorer.attested_pairs(scorer.inventory).holds(pool)
    words = pool.take(np.sort(np.argsort(flaws, kind="stable")[:n]))
    request.remark_on_gaps(words)
    return words
