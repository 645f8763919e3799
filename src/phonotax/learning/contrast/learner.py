"""From sorted words to constraints, with the shrinkage and size that held-out words prefer."""

from dataclasses import dataclass, replace

import numpy as np

from phonotax.arrays import Floats, Ints, Progress
from phonotax.learning.contrast.grammar import Grammar
from phonotax.learning.contrast.path import Path, shortened
from phonotax.learning.contrast.proposals import Proposer
from phonotax.learning.contrast.trial import EASING, LENIENT, Trial, held_out
from phonotax.phonology.lexicon import Lexicon

MOST = 100
SIZES = (70, 50, 35, 25, 18, 13, 9, 6, 4, 3, 2, 1, 0)
FINAL_REVISIONS = 4


@dataclass(frozen=True)
class LearnedConstraint:
    """`prefer <prefers> if <pattern>`, to be weighted under a prior with mean 0 and this `sd`.

    With three or more populations the weight may come out negative: the pattern tells against one.
    """

    pattern: str
    prefers: int
    sd: float


@dataclass(frozen=True)
class Learned:
    """The constraints, the most telling first, and the tax on weights that chose them."""

    constraints: tuple[LearnedConstraint, ...]
    strictness: float


def learn_constraints(
    lexicon: Lexicon,
    counts: Floats,
    stated: Floats | None = None,
    stated_prefers: Ints | None = None,
    max_constraints: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Learned:
    """Constraints that tell populations apart, beyond the `stated` ones and default preferences.

    `counts` is [words, populations], with any row weights already in it; `stated` is [words,
    constraints]. With `max_constraints`, that many are learned, unless nothing more gains.
    """
    report = progress or (lambda *_: None)
    most = MOST if max_constraints is None else max_constraints
    if most == 0 or not counts.any():
        return Learned((), np.inf)
    words, bare, scale = _distinct_words(lexicon, counts, stated, stated_prefers)
    proposer = Proposer(words, counts.shape[1])
    trial = Trial(proposer, bare, held_out(words, bare.counts, seed), most)
    # Of steps that do as well, the strictest is shortest; at a set size, the last is least shrunk.
    steps = trial.good_steps(report, thorough=max_constraints is not None)
    strictness, grammars = steps[-1 if max_constraints else 0]
    size = most if max_constraints else trial.best_size(grammars, (MOST, *SIZES))
    path = Path(proposer, replace(grammars[0], counts=bare.counts), most)
    for done in range(FINAL_REVISIONS):
        report("Learning from all words", done, FINAL_REVISIONS)
        path.revise(strictness)
    while max_constraints and len(path.grammar.learned) < most and strictness > LENIENT / 10:
        strictness *= EASING
        path.revise(strictness)
    grammar, _ = shortened(path.grammar, size)
    return Learned(_stated(grammar, proposer, scale), strictness)


def _distinct_words(
    lexicon: Lexicon, counts: Floats, stated: Floats | None, stated_prefers: Ints | None
) -> tuple[Lexicon, Grammar, float]:
    """Words sorted and merged, a grammar with nothing learned, and the factor on its counts.

    Counts are scaled to Kish's effective number of words, so that their unit changes nothing.
    """
    stated = np.empty((len(lexicon), 0)) if stated is None else stated
    used = np.flatnonzero(counts.any(axis=1))
    keys = np.column_stack([lexicon.form_numbers, stated])[used]
    _, first, numbers = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    order = np.lexsort(counts[used].T)  # so that sums round alike in any order of rows
    merged: Floats = np.column_stack(
        [np.bincount(numbers[order], c[order]) for c in counts[used].T]
    )
    scale = float(merged.sum() / (merged.sum(axis=1) ** 2).sum())
    others = np.arange(1, counts.shape[1])
    matches = np.vstack([np.ones((len(others), len(first))), stated[used[first]].T])
    prefers = others if stated_prefers is None else np.r_[others, stated_prefers]
    zeros = np.zeros(len(prefers))
    bare = Grammar(merged * scale, matches.astype(np.float32), prefers, zeros, zeros)
    return lexicon.take(used[first]), bare, scale


def _stated(grammar: Grammar, proposer: Proposer, scale: float) -> tuple[LearnedConstraint, ...]:
    """Each constraint in words, with the Gaussian prior that pulls on it as hard as its tax did."""
    constraints = []
    telling = grammar.weights**2 * np.diag(grammar.quadratic()[0])
    for row in sorted(range(grammar.fixed, len(telling)), key=lambda row: -telling[row]):
        candidate, weight = grammar.learned[row - grammar.fixed], grammar.weights[row]
        precision = grammar.taxes[row] / abs(weight) + grammar.precisions[row]
        pattern, prefers = proposer.text(candidate), candidate.population
        if weight < 0 and grammar.counts.shape[1] == 2:
            prefers = 1 - prefers
        constraints.append(LearnedConstraint(pattern, prefers, float(np.sqrt(scale / precision))))
    return tuple(constraints)
