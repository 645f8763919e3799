"""Choosing how many strata a lexicon has, and fitting them to all of its words."""

import numpy as np

from phonotax import limits
from phonotax.arrays import Ints, Progress, dealt
from phonotax.automata.mixture import SECOND_LAST, Mixture, posteriors
from phonotax.learning.mixture import EVERY_CONTEXT, UNKNOWN, MixtureLearner
from phonotax.phonology.lexicon import Lexicon

# Limits on time: the words that random starts are tried on, tested on, and refined on.
_WORDS_TRIED, _WORDS_TESTED, _WORDS_REFINED = 8_000, 5_000, 30_000
# A model that sees two segments back can mimic a mixture, so strata are sought without that.
_SEARCHING = EVERY_CONTEXT - {SECOND_LAST}
_HELD_OUT = 5  # one family in so many
_STANDARD_ERRORS = 2.0  # by which a gain must be above 0


def learn_strata(
    lexicon: Lexicon,
    known: Ints,
    families: Ints,
    number: int | None,
    min_gain: float,
    seed: int,
    progress: Progress | None = None,
) -> tuple[Mixture, list[float]]:
    """A mixture of `number` strata, or of as many as each gain `min_gain`; and the gains tried.

    A gain is the percentage of the held-out log-loss that one more stratum saves.
    """
    report, random = progress or (lambda *_: None), np.random.default_rng(seed)
    held = (dealt(families, _HELD_OUT, random) == 0) & (known == UNKNOWN) & (number is None)
    order = random.permutation(len(lexicon))
    order = order[np.argsort(known[order] == UNKNOWN, kind="stable")]
    tried, tested = (
        order[~held[order]][:_WORDS_TRIED],
        lexicon.take(order[held[order]][:_WORDS_TESTED]),
    )
    learner, gains = MixtureLearner(lexicon.take(tried), known[tried], sees=_SEARCHING), []
    report("Looking for strata", 0, None)
    mixture = learner.fit(number or 1 + (known.max() == 0), seed).mixture
    while number is None and len(tested) and (size := len(mixture.shares)) < limits.STRATA:
        report("Looking for strata", size, None)
        larger = learner.fit(size + 1, seed).mixture
        before, after = (tested.weights * posteriors(m.joint(tested))[1] for m in (mixture, larger))
        gains.append(float(100 * (1 - after.sum() / before.sum())))
        noise = _STANDARD_ERRORS * np.std(after - before) * np.sqrt(len(tested))
        if gains[-1] < min_gain or (after - before).sum() <= noise:
            break
        mixture = larger
    report("Learning from all words", 0, None)
    words, known = lexicon.take(order[:_WORDS_REFINED]), known[order[:_WORDS_REFINED]]
    refined = MixtureLearner(words, known).improved(posteriors(mixture.joint(words))[0])
    return refined.mixture, gains
