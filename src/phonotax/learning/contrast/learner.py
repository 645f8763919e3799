"""From sorted words to constraints, with the shrinkage and size that held-out words prefer."""

from dataclasses import dataclass, replace

import numpy as np

from phonotax.arrays import Floats, Ints, Progress
from phonotax.learning.contrast import tuning
from phonotax.learning.contrast.grammar import WorkingGrammar
from phonotax.learning.contrast.path import PenaltyPath, shortened
from phonotax.learning.contrast.proposals import Proposer
from phonotax.learning.contrast.validation import HeldOutPaths
from phonotax.phonology.lexicon import Lexicon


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
    """The constraints, the most telling first, and the L1 strength that chose them."""

    constraints: tuple[LearnedConstraint, ...]
    strength: float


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
    most = tuning.SIZES[0] if max_constraints is None else max_constraints
    if most == 0 or not counts.any():
        return Learned((), np.inf)
    words, bare, scale = _distinct_words(lexicon, counts, stated, stated_prefers)
    proposer = Proposer(words, counts.shape[1])
    validation = HeldOutPaths(proposer, bare, words, seed, most)
    # Of steps that do as well, the first is shortest; at a set size, the last is least shrunk.
    steps = validation.good_steps(report, thorough=max_constraints is not None)
    strength, grammars = steps[-1 if max_constraints else 0]
    size = most if max_constraints else validation.best_size(grammars)
    path = PenaltyPath(proposer, replace(grammars[0], counts=bare.counts), most)
    for done in range(tuning.FINAL_REVISIONS):
        report("Learning from all words", done, tuning.FINAL_REVISIONS)
        path.revise(strength)
    weakest = tuning.LEAST_STRENGTH / 10
    while max_constraints and len(path.grammar.learned) < most and strength > weakest:
        strength *= tuning.DECAY
        path.revise(strength)
    grammar, _ = shortened(path.grammar, size)
    return Learned(_stated(grammar, proposer, scale), strength)


def _distinct_words(
    lexicon: Lexicon, counts: Floats, stated: Floats | None, stated_prefers: Ints | None
) -> tuple[Lexicon, WorkingGrammar, float]:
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
    bare = WorkingGrammar(merged * scale, matches.astype(np.float32), prefers, zeros, zeros)
    return lexicon.take(used[first]), bare, scale


def _stated(
    grammar: WorkingGrammar, proposer: Proposer, scale: float
) -> tuple[LearnedConstraint, ...]:
    """Each constraint in words, with a Gaussian prior that shrinks it as its penalties did."""
    constraints = []
    telling = grammar.weights**2 * np.diag(grammar.quadratic()[0])
    for row in sorted(range(grammar.fixed, len(telling)), key=lambda row: -telling[row]):
        candidate, weight = grammar.learned[row - grammar.fixed], grammar.weights[row]
        precision = grammar.l1[row] / abs(weight) + grammar.precisions[row]
        pattern, prefers = proposer.text(candidate), candidate.population
        if weight < 0 and grammar.counts.shape[1] == 2:
            prefers = 1 - prefers
        constraints.append(LearnedConstraint(pattern, prefers, float(np.sqrt(scale / precision))))
    return tuple(constraints)
