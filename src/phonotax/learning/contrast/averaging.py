"""One grammar from several, for a lexicon whose evidence is spread over many weak patterns.

Which of those a search finds is largely chance, so their average predicts better than any one.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonotax.arrays import Floats
from phonotax.learning.contrast import tuning
from phonotax.learning.contrast.grammar import Candidate, WorkingGrammar
from phonotax.learning.contrast.proposals import Proposer
from phonotax.learning.fitter import Prior, objective


def averaged(
    grammars: Sequence[WorkingGrammar], proposer: Proposer, *, with_ngrams: bool
) -> WorkingGrammar:
    """On the first one's words, the constraints of all, and perhaps the best segment n-grams.

    A constraint has its mean weight and prior variance, with 0 for each grammar that lacks it.
    """
    sums: defaultdict[Candidate, Floats] = defaultdict(lambda: np.zeros(2))
    for grammar in grammars:
        weights = grammar.weights[grammar.fixed :]
        for candidate, *pair in zip(grammar.learned, weights, grammar.variances, strict=True):
            sums[candidate] += np.array(pair) * tuning.CLASS_SHARE / len(grammars)
    first = grammars[0]
    bare = first.weighted(first.weights * (np.arange(len(first.weights)) < first.fixed))
    candidates, matches = proposer.distinct(sums, bare)
    weights, variances = np.array([sums[each] for each in candidates]).reshape(-1, 2).T
    kept = np.argsort(-np.abs(weights) * matches.std(axis=1) ** 0.5)[: tuning.MOST_AVERAGED]
    union = bare.extended([candidates[row] for row in kept], matches[kept])
    if not with_ngrams:
        return _under_priors(union, variances[kept])
    ngrams, matches = proposer.distinct(_ngram_regression(bare, proposer), union)
    variances = np.append(variances[kept], np.full(len(ngrams), tuning.NGRAM_VARIANCE))
    return _under_priors(union.extended(ngrams, matches), variances)


def _ngram_regression(grammar: WorkingGrammar, proposer: Proposer) -> list[Candidate]:
    """The n-grams with the largest weights in a ridge regression, which takes them in rounds."""
    grammar = grammar.refitted()
    for _ in range(tuning.NGRAM_ROUNDS):
        more = proposer.ngrams(grammar, tuning.MOST_NGRAMS // 2)
        grammar = grammar.extended(*proposer.distinct(more, grammar))
        grammar = _under_priors(grammar, np.full(len(grammar.learned), tuning.NGRAM_VARIANCE))
    largest = np.argsort(-np.abs(grammar.weights[grammar.fixed :]))[: tuning.MOST_NGRAMS]
    return [grammar.learned[row] for row in largest]


def _under_priors(grammar: WorkingGrammar, variances: Floats) -> WorkingGrammar:
    """Fitted under Gaussian priors, which are then kept as the L1 penalties that pull as hard."""
    sds = np.append(grammar.precisions[: grammar.fixed] ** -0.5, np.sqrt(variances))
    loss = objective(grammar.choices, Prior(sd=sds))
    weights = loss.minimised(grammar.weights, tuning.REFIT_TOLERANCE).end.weights
    ridge = 1 / variances.max(initial=1)
    l1 = np.append(grammar.l1[: grammar.fixed], 1 / variances - ridge) * np.abs(weights)
    return replace(grammar, l1=l1, ridge=ridge).weighted(weights)
