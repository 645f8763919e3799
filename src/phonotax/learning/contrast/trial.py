"""Choosing the strictness and the size by learning without some words, and testing on those."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonotax.arrays import Floats, Progress
from phonotax.learning.contrast.grammar import Grammar
from phonotax.learning.contrast.path import Path, shortened
from phonotax.learning.contrast.proposals import Proposer
from phonotax.phonology.lexicon import Lexicon

PARTS = 5
WORDS_SEARCHED = 20_000
EASING, LENIENT = 0.8, 0.02
PATIENCE = 3
SLACK = 0.003  # the share of the loss with nothing learned that a simpler grammar may give up


def held_out(words: Lexicon, counts: Floats, seed: int) -> list[Floats]:
    """The counts of each fifth of the forms. A large lexicon needs fewer of the five."""
    forms = words.form_numbers
    parts = np.random.default_rng(seed).permutation(int(forms.max()) + 1)[forms] % PARTS
    wanted = int(np.clip(WORDS_SEARCHED // len(words), 1, PARTS))
    return [counts * (parts == part)[:, None] for part in range(wanted)]


class Trial:
    """A path for each set of `tests`, learned from the other words."""

    def __init__(self, proposer: Proposer, bare: Grammar, tests: list[Floats], most: int) -> None:
        self.tests = tests
        self.paths = [Path(proposer, replace(bare, counts=bare.counts - t), most) for t in tests]
        self.slack = SLACK * self.loss([path.grammar for path in self.paths])

    def loss(self, grammars: Sequence[Grammar]) -> float:
        return sum(grammar.loss(test) for grammar, test in zip(grammars, self.tests, strict=True))

    def good_steps(self, report: Progress, *, thorough: bool) -> list[tuple[float, list[Grammar]]]:
        """Ease the tax until held-out words stop gaining or, if `thorough`, start losing.

        Gives each strictness whose loss is near the least, with its grammars.
        """
        grammars = [path.grammar for path in self.paths]
        strictness = max(1.0, float(np.sqrt(grammars[0].counts.sum())) / 40)
        least, waited, step = self.loss(grammars), 0, 0
        near = [(least, strictness, grammars)]
        while waited < PATIENCE and strictness > LENIENT:
            report("Searching for constraints", step, None)
            grammars = [path.revise(strictness) for path in self.paths]
            loss = self.loss(grammars)
            if any(grammar.learned for grammar in grammars):
                waited = 0 if loss < least + self.slack * (1 if thorough else -0.1) else waited + 1
            least = min(least, loss)
            near = [s for s in (*near, (loss, strictness, grammars)) if s[0] <= least + self.slack]
            strictness, step = strictness * EASING, step + 1
        return [step[1:] for step in near]

    def best_size(self, grammars: list[Grammar], sizes: Sequence[int]) -> int:
        """The least of the falling `sizes` whose held-out loss is near the best."""
        losses: dict[int, float] = {}
        for size in sizes:
            grammars = [shortened(grammar, size)[0] for grammar in grammars]
            losses[size] = self.loss(grammars)
            if losses[size] > min(losses.values()) + 10 * self.slack:
                break
        return min(size for size in losses if losses[size] <= min(losses.values()) + self.slack / 2)
