"""`generate`: a list of new words, or matches for given ones."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from phonotax.analysis.generation.lists import WordLists, read_given
from phonotax.analysis.generation.matching import match_words
from phonotax.analysis.generation.proposals import Proposals
from phonotax.analysis.generation.request import Choosing, Request, read_request
from phonotax.analysis.generation.sampling import RejectionSampler
from phonotax.analysis.generation.stimuli import Stimuli, measured, word_table
from phonotax.analysis.measures import LEXICAL
from phonotax.arrays import Progress
from phonotax.errors import Option, counted
from phonotax.phonology.lexicon import Lexicon
from phonotax.settings import setting, several, verb

# Good words are the best-scoring one in this many, at each length.
_ONE_IN = 3
_SMALLEST_POOL = 300


class GenerateSettings(Choosing):
    like: WordLists | None = setting(
        "Words, or files of words, to match in shape and measures.", default=None, repeats=True
    )
    match: str | Sequence[str] = setting(
        f"What to match besides shape: score, {', '.join(LEXICAL)}.", default="score", repeats=True
    )
    within: float | None = setting(
        "How far off a match may be, in standard deviations.", default=None, above=0
    )
    exact: bool = setting(
        "Draw from the model's whole distribution, not only its good words.", default=False
    )
    repeats: bool = setting(
        "Keep repeats and real words, so that draws are independent.", default=False
    )

    def check(self) -> None:
        super().check()
        self.needs("repeats", "exact")
        if self.like is not None:
            self.refuse(
                ["exact"], "cannot go with ", Option("like"), ", which picks the nearest words"
            )
        elif self.within or several(self.match) != ["score"]:
            self.refuse(
                ["within", "match"], "needs ", Option("like"), ", to give the words to match"
            )


@verb(GenerateSettings)
def generate(settings: GenerateSettings) -> Stimuli:
    """Make good words that are distinct and new, or matches for given words.

    A given word that lacks matches gets an empty row, with the reason in `note`.

    Returns
    -------
    Stimuli
        The `words`, and for matches, the `balance` of the groups.

    Examples
    --------
    >>> len(phonotax.generate(n=5, syllables=1))
    5
    """
    n, progress, repeats = settings.n, settings.progress, settings.repeats
    rng, request = settings.random_numbers(), read_request(settings, remark_on_words=not repeats)
    if settings.like is not None:
        given = read_given(settings.like, request.scorers.inventory, settings)
        rng = settings.random_numbers(len(given.rows))
        return match_words(request, given, n, settings.match, settings.within, rng, progress)
    if settings.exact:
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
