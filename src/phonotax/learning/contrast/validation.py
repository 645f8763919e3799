"""Choosing the strength and the size by learning without some words, and testing on those."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonotax.arrays import Progress
from phonotax.learning.contrast import tuning
from phonotax.learning.contrast.grammar import WorkingGrammar
from phonotax.learning.contrast.path import PenaltyPath, shortened
from phonotax.learning.contrast.proposals import Proposer
from phonotax.phonology.lexicon import Lexicon


class HeldOutPaths:
    """A path for each fold of the forms, learned from the other words."""

    def __init__(
        self, proposer: Proposer, bare: WorkingGrammar, words: Lexicon, seed: int, most: int
    ) -> None:
        forms = words.form_numbers
        folds = np.random.default_rng(seed).permutation(int(forms.max()) + 1)[forms] % tuning.FOLDS
        wanted = int(np.clip(tuning.WORDS_SEARCHED // len(words), 1, tuning.FOLDS))
        self.tests = [bare.counts * (folds == fold)[:, None] for fold in range(wanted)]
        self.paths = [
            PenaltyPath(proposer, replace(bare, counts=bare.counts - t), most) for t in self.tests
        ]
        self.slack = tuning.SLACK * self.loss([path.grammar for path in self.paths])

    def loss(self, grammars: Sequence[WorkingGrammar]) -> float:
        return sum(grammar.loss(test) for grammar, test in zip(grammars, self.tests, strict=True))

    def good_steps(
        self, report: Progress, *, thorough: bool
    ) -> list[tuple[float, list[WorkingGrammar]]]:
        """Weaken the penalty until held-out words stop gaining or, if `thorough`, start losing.

        Gives each strength whose loss is near the least, with its grammars.
        """
        grammars = [path.grammar for path in self.paths]
        strength = max(1.0, float(np.sqrt(grammars[0].counts.sum())) * tuning.FIRST_STRENGTH)
        least, waited, step = self.loss(grammars), 0, 0
        margin = self.slack * (1 if thorough else -tuning.LEAST_GAIN)
        near = [(least, strength, grammars)]
        while waited < tuning.PATIENCE and strength > tuning.LEAST_STRENGTH:
            report("Searching for constraints", step, None)
            grammars = [path.revise(strength) for path in self.paths]
            loss = self.loss(grammars)
            if any(grammar.learned for grammar in grammars):
                waited = 0 if loss < least + margin else waited + 1
            least = min(least, loss)
            near = [s for s in (*near, (loss, strength, grammars)) if s[0] <= least + self.slack]
            strength, step = strength * tuning.DECAY, step + 1
        return [step[1:] for step in near]

    def best_size(self, grammars: list[WorkingGrammar]) -> int:
        """The least size whose held-out loss is near the best."""
        losses: dict[int, float] = {}
        for size in tuning.SIZES:
            grammars = [shortened(grammar, size)[0] for grammar in grammars]
            losses[size] = self.loss(grammars)
            if losses[size] > min(losses.values()) + tuning.HOPELESS_LOSS * self.slack:
                break
        allowed = min(losses.values()) + tuning.SIZE_SLACK * self.slack
        return min(size for size in losses if losses[size] <= allowed)
