"""From labelled words to a comparative grammar: learning, weighting and testing constraints."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from phonotax.arrays import Bools, Floats, Ints, Json, Progress, dealt
from phonotax.errors import Option, PhonotaxError, quoted, remark, suggestion
from phonotax.formats.populations import Labelled
from phonotax.formats.stems import Stemming
from phonotax.learning.fitter import Fit
from phonotax.models.comparative.classifier import Predictions
from phonotax.models.comparative.dependence import (
    effective_words,
    relatives_correlation,
    score_variance,
)
from phonotax.models.comparative.evidence import described, with_notes, with_tests
from phonotax.models.comparative.grammar import ComparativeGrammar, Evidence
from phonotax.models.comparative.weighting import (
    Counted,
    directed,
    fitted,
    matrix,
    plain_fit,
    preferred,
)
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.patterns import Pattern

DEFAULT = Constraint(None)
# Learned patterns are often rare, and with no prior their likelihood ratios would run high.
_CONFIRMING_SD = 2.0
_NARROWEST_SD = 0.1
LEADING = 20  # how many learned constraints a reader is shown first


@dataclass(frozen=True)
class Recipe:
    """How to get a grammar from labelled words: all that cross-validation repeats in each fold.

    The words of the population `unlabelled` may belong to any. To `confirm`, constraints are chosen
    on half of the families and tested on the rest.
    """

    stated: Sequence[Constraint] = ()
    learns: bool = True
    max_constraints: int | None = None
    keep_weights: bool = False
    sigma: float | None = None
    seed: int = 0
    stemming: Stemming = field(default_factory=Stemming)
    unlabelled: str | None = None
    confirm: bool = False

    def for_folds(self) -> Self:
        """Stated constraints that were learned have seen every fold, so each learns its own."""
        own = [each for each in self.stated if not each.learned]
        if not (earlier := len(self.stated) - len(own)):
            return self
        size = (self.max_constraints or 0) + earlier
        automatic = (self.learns and self.max_constraints is None) or earlier > 5 * LEADING
        return replace(self, stated=own, learns=True, max_constraints=None if automatic else size)

    def __call__(
        self, words: Labelled, progress: Progress | None = None, *, tests: bool = False
    ) -> ComparativeGrammar:
        given, order = words, words.order
        words = words.take(order).as_evidence()
        columns, fit, target = [self._column(each, words) for each in self.stated], None, words
        kept = self._kept_for_tests(words)
        if not self.keep_weights:
            target = self._completed(words)
            specific, learned = [each for each in columns if each.constraint.pattern], []
            if self.learns:
                counts = self._choosing(words, kept) if self.confirm else target.counts
                learned = self._learned(replace(words, counts=counts), specific, progress)
            favoured = {c.prefers for c in self.stated if c.pattern is None}
            if len(favoured) < len(words.populations) - 1:
                columns, learned = specific, [*learned, self._column(DEFAULT, words)]
            columns, fit = fitted([*columns, *learned], target)
        grammar = ComparativeGrammar(
            inventory=words.lexicon.inventory,
            populations=words.populations,
            affixes=self.stemming.affixes,
            preferences=tuple(column.constraint for column in columns),
            evidence=tuple(Evidence(column.constraint.learned) for column in columns),
        )
        if not tests:
            return grammar
        evidence = described(grammar.preferences, matrix(columns), words)
        if fit is None:
            return replace(grammar, evidence=tuple(evidence))
        evidence, cautions = with_notes(grammar.preferences, evidence, fit, words)
        settings: Json = {"leading_share": _leading_share(columns, fit, target)}
        if self.unlabelled:
            marked = words.counts.sum(axis=0) / target.counts.sum(axis=0)
            settings |= {"unlabelled": self.unlabelled, "marked": marked.clip(max=1).tolist()}
        return replace(
            grammar,
            settings=settings,
            evidence=tuple(self._tested(evidence, columns, fit, words, kept)),
            cautions=tuple(cautions),
            predictions=Predictions(given, fit.probabilities[np.argsort(order)]),
        )

    def _column(self, constraint: Constraint, words: Labelled) -> Counted:
        sd = self.sigma if self.sigma and constraint.pattern else np.inf
        if constraint.learned and not self.sigma:
            # Unshrunk, a long learned grammar would fit its words by heart.
            sd = max(abs(constraint.weight or 1.0), _NARROWEST_SD)
        seen = words.stems if constraint.learned else words.lexicon
        return Counted(constraint, constraint.counts(seen).astype(np.int16), sd)

    def _completed(self, words: Labelled) -> Labelled:
        if self.unlabelled is None:
            return words
        from phonotax.models.comparative.unlabelled import completed

        return completed(words, self.unlabelled, open_ended=not self.stemming.shows_end)

    def _choosing(self, words: Labelled, kept: Bools) -> Floats:
        """Counts that owe nothing to the words that are kept for the tests."""
        counts = np.zeros_like(words.counts)
        counts[~kept] = self._completed(words.take(~kept)).counts
        return counts

    def _kept_for_tests(self, words: Labelled) -> Bools:
        if not self.confirm:
            return np.zeros(len(words.counts), dtype=bool)
        # Not the seed itself, which would deal the families as the folds of cross-validation do.
        kept: Bools = dealt(words.families, 2, [self.seed, 1]) == 1
        halves = np.minimum(kept @ words.counts, ~kept @ words.counts)
        if not halves.all():
            raise PhonotaxError(
                f"{quoted(words.populations[halves.argmin()])} has too few unrelated words to be "
                "split in two. Add words, or leave out ",
                Option("confirm"),
                ".",
            )
        return kept

    def _learned(
        self, words: Labelled, stated: list[Counted], progress: Progress | None
    ) -> list[Counted]:
        from phonotax.learning.contrast import Edges, learn_constraints

        stated = directed(stated, words)
        learned = learn_constraints(
            words.stems,
            words.counts,
            matrix(stated) if stated else None,
            preferred(stated, words) if stated else None,
            max_constraints=self.max_constraints,
            seed=self.seed,
            progress=progress,
            families=words.families,
            edges=Edges(self.stemming.shows_start, self.stemming.shows_end),
        )
        columns = []
        for each in learned:
            pattern = Pattern.parse(each.pattern, words.lexicon.inventory)
            constraint = Constraint(pattern, prefers=words.populations[each.prefers], learned=True)
            columns.append(Counted(constraint, each.matches, each.sd))
        return columns

    def _tested(
        self, known: list[Evidence], columns: list[Counted], fit: Fit, words: Labelled, kept: Bools
    ) -> list[Evidence]:
        """No constraint is tested on words that chose it, nor a default beside any such."""
        seen = {each.pattern for each in self.stated if each.learned}
        constraints = [column.constraint for column in columns]
        chosen = np.array(
            [c.learned and (c.pattern in seen or not self.confirm) for c in constraints]
        )
        tested = ~chosen & np.array([bool(c.pattern) or not chosen.any() for c in constraints])
        if not tested.any():
            return known
        correlation = relatives_correlation(words, fit.probabilities)
        if self.confirm:
            words = words.take(kept)
            # Counted one by one, relatives would outweigh the prior.
            worth = effective_words(words, correlation) / words.counts.sum()
            words = replace(words, counts=words.counts * worth)
            columns = [
                replace(c, matches=c.matches[kept], sd=_CONFIRMING_SD if each.learned else c.sd)
                for c, each in zip(columns, constraints, strict=True)
            ]
            fit = plain_fit(columns, words)
            each = zip(known, fit.weights.tolist(), tested, strict=True)
            known = [replace(e, confirmed_weight=weight) if t else e for e, weight, t in each]
        variance = score_variance(fit, matrix(columns), words, correlation)
        return with_tests(known, fit, tested, variance)


def leading(constraints: Sequence[Constraint]) -> Ints:
    """The numbers, from 0, of all but the long tail of learned constraints."""
    learned = np.array([each.learned for each in constraints])
    return np.flatnonzero(~learned | (learned.cumsum() <= LEADING) | (learned.sum() <= LEADING + 5))


def _leading_share(columns: list[Counted], fit: Fit, words: Labelled) -> float:
    """Of the log-likelihood that the grammar gains, the share that its leading part gets alone."""
    rows = leading([column.constraint for column in columns])
    if len(rows) == len(columns):
        return 1.0
    sizes = words.counts.sum(axis=0)
    bare = float(sizes @ np.log(sizes / sizes.sum()))
    alone = plain_fit([columns[row] for row in rows], words).log_likelihood
    return (alone - bare) / (fit.log_likelihood - bare)


def with_populations(stated: Sequence[Constraint], populations: Sequence[str]) -> list[Constraint]:
    """Constraints with each population spelled as in the lexicon."""
    spelled = {name.casefold(): name for name in populations}
    named = {c.prefers.casefold(): c for c in reversed(stated) if c.prefers}
    strange, unnamed = named.keys() - spelled.keys(), spelled.keys() - named.keys()
    if len(populations) == len(named) == 2 and len(strange) == 1:
        other = spelled[strange.pop()] = spelled[unnamed.pop()]
        remark(
            "The constraints and the lexicon share one population; "
            f"the other is taken to be {quoted(other)}."
        )
    for constraint in stated:
        if constraint.prefers and constraint.prefers.casefold() not in spelled:
            raise PhonotaxError(
                f"there is no population {quoted(constraint.prefers)}. "
                f"{suggestion(constraint.prefers, populations)}",
                place=constraint.place,
            )
    return [replace(c, prefers=c.prefers and spelled[c.prefers.casefold()]) for c in stated]
