"""Choosing the strength and the size by learning without some words, and testing on those."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonotax.arrays import Progress, dealt
from phonotax.learning.contrast import tuning
from phonotax.learning.contrast.grammar import WorkingGrammar
from phonotax.learning.contrast.path import PenaltyPath, shortened
from phonotax.learning.contrast.proposals import Proposer
from phonotax.learning.contrast.words import SearchWords


class HeldOutPaths:
    """A path for each fold of the families, learned from the other words."""

    def __init__(self, proposer: Proposer, words: SearchWords, seed: int, most: int) -> None:
        bare, families = words.bare, np.unique(words.families, return_inverse=True)[1]
        folds = dealt(families, tuning.FOLDS, seed)
        wanted = int(np.clip(tuning.WORDS_SEARCHED // len(families), 1, tuning.FOLDS))
        self.tests = [bare.counts * (folds == fold)[:, None] for fold in range(wanted)]
        self.paths = [
            PenaltyPath(proposer, replace(bare, counts=bare.counts - t), most) for t in self.tests
        ]
        self._families, self._bare = families, [path.grammar for path in self.paths]
        self.bare_loss = self.loss(self._bare)
        self.slack = tuning.SLACK * self.bare_loss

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

    def best_cut(self, grammars: list[WorkingGrammar]) -> tuple[int, float]:
        """The least size whose held-out loss is near the best, and the factor on its penalties.

        Where a few patterns decide, shrinkage only spreads their weight over look-alikes. So if
        relaxing it gains much, each relaxation is tried.
        """
        if not self._beat_chance(grammars):
            return 0, 1.0
        freer = [grammar.relaxed(tuning.RELAXATIONS[0]) for grammar in grammars]
        decisive = self.loss(freer) < tuning.RELAXED_LOSS * self.loss(grammars)
        losses: dict[tuple[int, float], float] = {}
        for relaxation in (1.0, *tuning.RELAXATIONS * decisive):
            cuts = self._cuts([grammar.relaxed(relaxation) for grammar in grammars])
            losses |= {(size, relaxation): loss for size, loss in cuts.items()}
        allowed = min(losses.values()) + tuning.SIZE_SLACK * self.slack
        good = (cut for cut, loss in losses.items() if loss <= allowed)
        return min(good, key=lambda cut: (cut[0], losses[cut]))

    def _beat_chance(self, grammars: list[WorkingGrammar]) -> bool:
        """The best of many steps gains a little even on noise, so the gain must be a clear one."""
        gains = sum(
            (test * (grammar.log_probabilities - bare.log_probabilities)).sum(axis=1)
            for grammar, bare, test in zip(grammars, self._bare, self.tests, strict=True)
        )
        by_family = np.bincount(self._families, gains)
        return bool(by_family.sum() > tuning.STANDARD_ERRORS * np.sqrt(by_family @ by_family))

    def _cuts(self, grammars: list[WorkingGrammar]) -> dict[int, float]:
        """The held-out loss at ever smaller sizes, until it is hopeless."""
        most, losses = self.paths[0].most, {}
        for size in (most, *(size for size in tuning.SIZES if size < most)):
            grammars = [shortened(grammar, size)[0] for grammar in grammars]
            losses[size] = self.loss(grammars)
            if losses[size] > min(losses.values()) + tuning.HOPELESS_LOSS * self.slack:
                break
        return losses
