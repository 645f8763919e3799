"""`generate`: a list of new words, or matches for given ones."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from phonotax.analysis.generation.lists import WordLists, read_given
from phonotax.analysis.generation.matching import match_words
from phonotax.analysis.generation.proposals import Proposals
from phonotax.analysis.generation.pseudohomophones import pseudohomophones, respelled
from phonotax.analysis.generation.request import Choosing, Request, read_request
from phonotax.analysis.generation.sampling import RejectionSampler
from phonotax.analysis.generation.scorers import Scorer
from phonotax.analysis.generation.spelling import SPARE
from phonotax.analysis.generation.stimuli import Stimuli, measured, word_table
from phonotax.analysis.generation.trials import finished
from phonotax.arrays import Ints, Progress
from phonotax.errors import Option, counted
from phonotax.phonology.lexicon import Lexicon
from phonotax.settings import setting, several, verb

# Good words are the best-scoring one in this many, at each length.
_ONE_IN = 3
_SMALLEST_POOL = 300
_CONDITIONS = ("length", "syllables", "require", "ban", "min_score", "max_score", "sounds")


class GenerateSettings(Choosing):
    like: WordLists | None = setting(
        "Words, or files of words, to match in shape and measures.", default=None, repeats=True
    )
    match: str | Sequence[str] = setting(
        "What to match besides shape: score, or any measure, such as neighbors, letters or old20.",
        default="score",
        repeats=True,
    )
    within: float | None = setting(
        "How far off a match may be, in standard deviations. By default, 1.", default=None, above=0
    )
    exact: bool = setting(
        "Draw from the model's whole distribution, not only its good words.", default=False
    )
    repeats: bool = setting(
        "Keep repeats and real words, so that draws are independent.", default=False
    )
    pseudohomophones: bool = setting(
        "Give new spellings of real words, such as brane.", default=False
    )

    def check(self) -> None:
        super().check()
        if self.pseudohomophones:
            why = "cannot go with ", Option("pseudohomophones"), ", which respells real words"
            self.refuse(["exact", "within", "spelling"], *why)
            self.refuse(["match"] * (several(self.match) != ["score"]), *why)
            if self.like is not None:
                self.refuse(_CONDITIONS, "cannot choose among given words to respell")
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
    rng, request = settings.random_numbers(), read_request(settings, not settings.repeats)
    return finished(_generated(settings, request, rng), settings.lists, rng)


def _generated(settings: GenerateSettings, request: Request, rng: np.random.Generator) -> Stimuli:
    n, progress, repeats = settings.n, settings.progress, settings.repeats
    if settings.like is not None:
        given = read_given(settings.like, request.scorers.main, settings)
        if settings.pseudohomophones:
            return respelled(request, given, n)
        rng = settings.random_numbers(len(given.rows))
        return match_words(request, given, n, settings.match, settings.within, rng, progress)
    if settings.pseudohomophones:
        return pseudohomophones(request, n, rng)
    if settings.exact:
        conditions = (*request.on_form, *request.on_scores)
        sampler = RejectionSampler(Proposals(request, exact=True), conditions, rng, repeats=repeats)
        words = sampler.take(n, n, progress)
        if request.writer:
            distinct = request.writer.spelled(words.merged(), choosy=False)
            words = words.spelled(distinct.written.gather(words.form_numbers))
    else:
        words = _good_words(request, n, rng, progress)
    table = word_table(words, measured(words, request.scorers, ()))
    return Stimuli(counted(n, "draw" if repeats else "new word"), table)


def _good_words(
    request: Request, n: int, rng: np.random.Generator, progress: Progress | None
) -> Lexicon:
    scorer, writer = request.scorers.main, request.writer
    sampler = RejectionSampler(
        Proposals(request), (*request.on_form, *scorer.default_conditions, *request.on_scores), rng
    )
    wanted = n * (SPARE if writer else 1)
    if request.has_band:
        pool = sampler.take(n, n, progress)
        if writer:
            pool = Lexicon.joined(pool.inventory, [pool, sampler.take(wanted + 20, 0)])
        order: Ints = np.arange(len(pool))
    else:
        pool = sampler.take(max(_ONE_IN * wanted, _SMALLEST_POOL), n, progress)
        order = _best_first(pool, scorer)
    if writer:
        places, spellings = writer.first_spelled(pool.take(order), n)
        words = pool.take(order[places]).spelled(spellings).take(np.argsort(order[places]))
    else:
        words = pool.take(np.sort(order[:n]))
    if not request.has_band:
        request.remark_on_gaps(words)
    return words


def _best_first(pool: Lexicon, scorer: Scorer) -> Ints:
    order = np.lexsort((-np.nan_to_num(scorer.scores(pool), nan=-np.inf), pool.lengths))
    lengths, ranks = pool.lengths[order], np.empty(len(pool))
    firsts, counts = np.searchsorted(lengths, lengths), np.bincount(lengths)[lengths]
    ranks[order] = (np.arange(len(pool)) - firsts + 0.5) / counts
    # Among the good enough, the order of drawing decides, so that the words stay varied.
    flaws = np.maximum(ranks, 1 / _ONE_IN) + ~scorer.attested_pairs(scorer.inventory).holds(pool)
    good = np.flatnonzero(flaws == 1 / _ONE_IN)
    flaws[good] += scorer.faults.overused(pool.take(good)) / _ONE_IN
    return np.argsort(flaws + (scorer.faults.counts(pool) > 0), kind="stable")
