"""From sorted words to constraints, with the shrinkage and size that held-out words prefer."""

from dataclasses import dataclass, replace

import numpy as np

from phonotax.arrays import Floats, Ints, Progress
from phonotax.learning.contrast.grammar import Grammar
from phonotax.learning.contrast.path import Path, shortened
from phonotax.learning.contrast.proposals import Proposer
from phonotax.phonology.lexicon import Lexicon

MOST = 100
PARTS = 5
EASING, LENIENT = 0.8, 0.02
PATIENCE = 3
SIZES = (70, 50, 35, 25, 18, 13, 9, 6, 4, 3, 2, 1, 0)
TOLERANCE = 0.01
WORDS_SEARCHED = 20_000


@dataclass(frozen=True)
class LearnedConstraint:
    """`prefer <prefers> if <pattern>`, to be weighted under a prior with mean 0 and this `sd`."""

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
    tests = _held_out(words, bare.counts, seed)
    paths = [Path(proposer, replace(bare, counts=bare.counts - test), most) for test in tests]
    strictness, grammars = _best_strictness(paths, tests, report)
    size = most if max_constraints else _best_size(grammars, tests)
    path = Path(proposer, replace(grammars[0], counts=bare.counts), most)
    for done in range(3 if size else 0):
        report("Learning from all words", done, 3)
        path.revise(strictness)
    while max_constraints and len(path.grammar.learned) < most and strictness > LENIENT / 10:
        path.revise(strictness := strictness * EASING)
    return Learned(_stated(_cut(path.grammar, size), proposer, scale), strictness)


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
    merged = np.column_stack([np.bincount(numbers[order], c[order]) for c in counts[used].T])
    scale = float(merged.sum() / (merged.sum(axis=1) ** 2).sum())
    others = np.arange(1, counts.shape[1])
    matches = np.vstack([np.ones((len(others), len(first))), stated[used[first]].T])
    prefers = others if stated_prefers is None else np.r_[others, stated_prefers]
    zeros = np.zeros(len(prefers))
    bare = Grammar(merged * scale, matches.astype(np.float32), prefers, zeros, zeros)
    return lexicon.take(used[first]), bare, scale


def _held_out(words: Lexicon, counts: Floats, seed: int) -> list[Floats]:
    """The counts of each fifth of the forms. A large lexicon needs fewer of the five."""
    forms = words.form_numbers
    parts = np.random.default_rng(seed).permutation(int(forms.max()) + 1)[forms] % PARTS
    wanted = int(np.clip(WORDS_SEARCHED // len(words), 1, PARTS))
    return [counts * (parts == part)[:, None] for part in range(wanted)]


def _loss(grammars: list[Grammar], tests: list[Floats]) -> float:
    return sum(grammar.loss(test) for grammar, test in zip(grammars, tests, strict=True))


def _best_strictness(
    paths: list[Path], tests: list[Floats], report: Progress
) -> tuple[float, list[Grammar]]:
    """Ease the tax on all paths together, until held-out words have stopped gaining."""
    strictness = max(1.0, float(np.sqrt(paths[0].grammar.counts.sum())) / 40)
    best = strictness, [path.grammar for path in paths]
    least, waited, step = _loss(best[1], tests), 0, 0
    while waited < PATIENCE and strictness > LENIENT:
        report("Searching for constraints", step, None)
        grammars = [path.revise(strictness) for path in paths]
        if (loss := _loss(grammars, tests)) < least:
            best, least, waited = (strictness, grammars), loss, 0
        else:
            waited += any(grammar.learned for grammar in grammars)
        strictness, step = strictness * EASING, step + 1
    return best


def _best_size(grammars: list[Grammar], tests: list[Floats]) -> int:
    """The fewest constraints whose held-out loss is within the tolerance of the least."""
    losses = {MOST: _loss(grammars, tests)}
    for size in SIZES:
        grammars = [shortened(grammar, size) for grammar in grammars]
        losses[size] = _loss(grammars, tests)
        if losses[size] > 1.1 * min(losses.values()):
            break
    enough = (1 + TOLERANCE) * min(losses.values())
    return min(size for size, loss in losses.items() if loss <= enough)


def _cut(grammar: Grammar, most: int) -> Grammar:
    for size in (size for size in SIZES if size > most):
        grammar = shortened(grammar, size)
    return shortened(grammar, most)


def _stated(grammar: Grammar, proposer: Proposer, scale: float) -> tuple[LearnedConstraint, ...]:
    """Each constraint in words, with the Gaussian prior that pulls on it as hard as its tax did."""
    constraints = []
    telling = grammar.weights**2 * np.diag(grammar.quadratic()[0])
    for row in sorted(range(grammar.fixed, len(telling)), key=lambda row: -telling[row]):
        candidate, weight = grammar.learned[row - grammar.fixed], grammar.weights[row]
        precision = grammar.penalties[row] / abs(weight) + grammar.precisions[row]
        pattern, prefers = proposer.text(candidate), candidate.population
        if weight < 0 and grammar.counts.shape[1] == 2:
            prefers = 1 - prefers
        constraints.append(LearnedConstraint(pattern, prefers, float(np.sqrt(scale / precision))))
    return tuple(constraints)
