"""From sorted words to constraints, with the shrinkage and size that held-out words prefer."""

from dataclasses import dataclass, field, replace

import numpy as np

from phonotax.arrays import Floats, Ints, Progress
from phonotax.learning.contrast import tuning
from phonotax.learning.contrast.averaging import averaged
from phonotax.learning.contrast.grammar import WorkingGrammar
from phonotax.learning.contrast.path import PenaltyPath, shortened
from phonotax.learning.contrast.plainness import plainer
from phonotax.learning.contrast.proposals import Proposer
from phonotax.learning.contrast.shapes import Edges
from phonotax.learning.contrast.validation import HeldOutPaths
from phonotax.learning.contrast.words import SearchWords
from phonotax.phonology.lexicon import Lexicon

BOTH_EDGES = Edges()


@dataclass(frozen=True)
class LearnedConstraint:
    """`prefer <prefers> if <pattern>`, to be weighted under a prior with mean 0 and this `sd`.

    With three or more populations the weight may come out negative: the pattern tells against one.
    """

    pattern: str
    prefers: int
    sd: float
    matches: Ints = field(compare=False, repr=False)  # in each word


def learn_constraints(
    lexicon: Lexicon,
    counts: Floats,
    stated: Ints | None = None,
    stated_prefers: Ints | None = None,
    max_constraints: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    *,
    families: Ints | None = None,
    edges: Edges = BOTH_EDGES,
) -> list[LearnedConstraint]:
    """Constraints that tell populations apart, beyond the `stated` ones and default preferences.

    `counts` is [words, populations], with any row weights already in it; `stated` is [words,
    constraints]. With `max_constraints`, that many are learned, unless nothing more gains. Words of
    one of the `families` are held out together. The most telling constraints come first.
    """
    sizable = np.flatnonzero((counts > 0).sum(axis=0) >= tuning.FEWEST_WORDS)
    if 2 <= len(sizable) < counts.shape[1] and stated is None:
        # A population of a word or two teaches nothing, and would only blur the others' contrast.
        found = learn_constraints(
            lexicon,
            counts[:, sizable],
            None,
            None,
            max_constraints,
            seed,
            progress,
            families=families,
            edges=edges,
        )
        return [replace(each, prefers=int(sizable[each.prefers])) for each in found]
    report = progress or (lambda *_: None)
    scale = 2 if counts.shape[1] > 2 else sum(len(lexicon) > size for size in tuning.LARGE)
    most = tuning.MOST_CONSTRAINTS[scale]
    most = most if max_constraints is None else max_constraints
    if most == 0 or not counts.any():
        return []
    every = SearchWords.of(lexicon, counts, stated, stated_prefers, families)
    grammar, proposer = _searched(every, edges, max_constraints, most, seed, report)
    if not grammar.learned:
        return []
    matches = np.hstack(
        [
            Proposer(batch, counts.shape[1], edges).matches(grammar.learned)
            for batch in lexicon.bare().batches(tuning.WORDS_ON_PATH)
        ]
    )
    return _stated(grammar, proposer, matches, every.scale)


def _searched(
    every: SearchWords, edges: Edges, wanted: int | None, most: int, seed: int, report: Progress
) -> tuple[WorkingGrammar, Proposer]:
    """A grammar of the size that is `wanted`, or else of the best size up to `most`."""
    words, populations = every.sample(tuning.WORDS_ON_PATH, seed), every.bare.counts.shape[1]
    proposer = Proposer(words.lexicon, populations, edges)
    validation = HeldOutPaths(proposer, words, seed, most)
    # Of steps that do as well, the first is shortest; at a set size, the last is least shrunk.
    strength, grammars = validation.good_steps(report, thorough=bool(wanted))[-1 if wanted else 0]
    size, relaxation = (wanted, 1.0) if wanted else validation.best_cut(grammars)
    if not size:
        return words.bare, proposer
    diffuse = validation.loss(grammars) > tuning.DIFFUSE_LOSS * validation.bare_loss
    del validation  # it holds the sample's n-grams
    grammar, revisions = replace(grammars[0], counts=words.bare.counts), tuning.FINAL_REVISIONS
    if words is not every:
        words, revisions = every.sample(tuning.WORDS_AT_END, seed), revisions // 2
        proposer = Proposer(words.lexicon, populations, edges)
        matches = np.vstack([words.bare.matches, proposer.matches(grammar.learned)])
        grammar = replace(grammar, counts=words.bare.counts, matches=matches)
    path = PenaltyPath(proposer, grammar, most)
    for done in range(revisions):
        report("Learning from all words", done, revisions)
        path.revise(strength)
    while wanted and len(path.grammar.learned) < wanted and strength > tuning.LEAST_STRENGTH / 10:
        strength *= tuning.DECAY
        path.revise(strength)
    grammar, _ = shortened(plainer(path.grammar, proposer).relaxed(relaxation), size)
    if not wanted and len(grammars) > 1 and size >= tuning.AVERAGED_SIZE:
        runs = [grammar, *(plainer(each, proposer) for each in grammars)]
        grammar = averaged(runs, proposer, with_ngrams=diffuse)
    return grammar, proposer


def _stated(
    grammar: WorkingGrammar, proposer: Proposer, matches: Ints, scale: float
) -> list[LearnedConstraint]:
    """Each constraint in words, with a Gaussian prior that shrinks it as its penalties did."""
    constraints, sds = [], np.sqrt(scale * grammar.variances).tolist()
    for number in _by_importance(grammar):
        candidate, weight = grammar.learned[number], grammar.weights[grammar.fixed + number]
        prefers = candidate.population
        if weight < 0 and grammar.counts.shape[1] == 2:
            prefers = 1 - prefers
        text = proposer.text(candidate)
        constraints.append(LearnedConstraint(text, prefers, sds[number], matches[number]))
    return constraints


def _by_importance(grammar: WorkingGrammar) -> list[int]:
    """The learned constraints in the order of forward selection, under the quadratic model."""
    curvature, order = grammar.quadratic()[0], list(range(grammar.fixed))
    pull = curvature @ grammar.weights
    for step in range(len(pull)):
        if step >= grammar.fixed:
            gains = pull**2 / np.maximum(np.diag(curvature), 1e-12)
            gains[order] = -1
            order.append(int(gains.argmax()))
        shift = curvature[order[step]] / curvature[order[step], order[step]]
        pull = pull - shift * pull[order[step]]
        curvature = curvature - np.outer(shift, curvature[order[step]])
    return [row - grammar.fixed for row in order[grammar.fixed :]]
