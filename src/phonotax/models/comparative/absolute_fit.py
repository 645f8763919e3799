"""Learning an absolute model of each population, and putting their scores on one scale."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from phonotax.arrays import Progress, dealt
from phonotax.errors import Interrupted
from phonotax.formats.populations import Labelled
from phonotax.learning.fitter import Populations, Prior, fit_weights
from phonotax.models.base import Model
from phonotax.models.comparative.absolute import ComparedAbsolute, side_evidence
from phonotax.models.learn import learn_from
from phonotax.models.settings import LEARNED
from phonotax.phonology.affixes import Affixes
from phonotax.phonology.lexicon import Lexicon


@dataclass(frozen=True)
class AbsoluteRecipe:
    """`sides` gives each population a kind of model to learn, or a model that is ready."""

    sides: Mapping[str, str | Model]
    size_prior: bool = False
    max_constraints: int | None = None
    seed: int = 0
    affixes: Affixes = field(default_factory=Affixes)

    def __call__(
        self, words: Labelled, progress: Progress | None = None, *, tests: bool = False
    ) -> ComparedAbsolute:
        words = words.take(words.order)
        model = self._unscaled(words, progress)
        if all(side_evidence(side, words.lexicon.take([0]))[1] for side in model.sides):
            return model
        # Scores that are no probabilities are put on one scale by words that no side has seen.
        held = dealt(words.families, 5, self.seed) == 0
        evidence = self._unscaled(words.take(~held), progress)._evidence(words.lexicon.take(held))
        scored, size = np.isfinite(evidence).all(axis=1), len(words.populations)
        counts = words.counts[held] * (
            1 if self.size_prior else words.counts.mean() / words.counts.mean(axis=0)
        )
        matches = np.hstack([evidence, np.ones_like(evidence)])[scored]
        fit = fit_weights(Populations(matches, [*range(size)] * 2, counts[scored]), Prior(sd=100.0))
        return replace(model, slopes=fit.weights[:size], offsets=fit.weights[size:])

    def _unscaled(self, words: Labelled, progress: Progress | None) -> ComparedAbsolute:
        sides = []
        for name, counts in zip(words.populations, words.counts.T, strict=True):
            side = self.sides[name]
            own = replace(words.stems, weights=counts).take(counts > 0)
            sides.append(self._learned(own, side, progress) if isinstance(side, str) else side)
        sizes = words.counts.sum(axis=0) if self.size_prior else np.ones(len(sides))
        return ComparedAbsolute(
            inventory=words.lexicon.inventory,
            populations=words.populations,
            affixes=self.affixes,
            sides=tuple(sides),
            slopes=np.ones(len(sides)),
            offsets=np.log(sizes / sizes.sum()),
        )

    def _learned(self, lexicon: Lexicon, kind: str, progress: Progress | None) -> Model:
        sized = {"max_constraints": self.max_constraints, "seed": self.seed}
        settings = LEARNED[kind](**(sized if kind == "maxent" else {}))
        try:
            return learn_from(lexicon, kind, settings, progress)
        except Interrupted:
            # One side's grammar so far is no comparison, so there is nothing to save.
            raise KeyboardInterrupt from None
