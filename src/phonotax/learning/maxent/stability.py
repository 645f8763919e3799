"""How often a ban is learned again from a resampled lexicon."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from phonotax.arrays import Ints, Progress
from phonotax.automata.terms import Term
from phonotax.learning.maxent import constants
from phonotax.learning.maxent.gaps import Ban
from phonotax.phonology.lexicon import Lexicon


def stabilities(
    bans: Sequence[Ban],
    words: Lexicon,
    learn: Callable[[Lexicon], list[Ban]],
    resamples: int,
    seed: int,
    progress: Progress,
) -> dict[Term, float]:
    """For each ban, the share of bootstrap samples that yield one with nearly the same matches.

    Matches are compared in words whose segments are shuffled, so that every ban has many.
    """
    rng, size = np.random.default_rng(seed), constants.SHUFFLED_WORDS
    drawn = words.take(rng.choice(len(words), size, p=words.weights / words.weights.sum()))
    shuffled = replace(drawn, segments=rng.permutation(drawn.segments), weights=np.ones(size))
    known: dict[str, Ints] = {}

    def matches(ban: Ban) -> Ints:
        if ban.term.text not in known:
            known[ban.term.text] = ban.term.violations(shuffled).astype(np.int64)
        return known[ban.term.text]

    def alike(ours: Ban, theirs: Ban) -> bool:
        both = matches(ours), matches(theirs)
        shared, either = np.minimum(*both).sum(), np.maximum(*both).sum()
        return ours.term.text == theirs.term.text or shared > constants.SAME_MATCHES * either

    found, total = np.zeros(len(bans)), words.weights.sum()
    for done in range(resamples):
        counts = rng.multinomial(round(total), words.weights / total).astype(np.float64)
        again = learn(replace(words, weights=counts).take(counts > 0))
        found += [any(alike(ban, other) for other in again) for ban in bans]
        progress("Resampling", done + 1, resamples)
    return {ban.term: float(times / resamples) for ban, times in zip(bans, found, strict=True)}
