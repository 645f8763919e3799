"""Weighting the constraints of a comparative grammar, and learning more of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from phonotax.arrays import Floats, Progress
from phonotax.errors import PhonotaxError, quoted, remark, suggestion
from phonotax.formats.populations import Labelled
from phonotax.learning.fitter import Fit, Populations, Prior, fit_weights
from phonotax.models.comparative.evidence import weigh_evidence
from phonotax.models.comparative.grammar import ComparativeGrammar, Evidence
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.patterns import Pattern

DEFAULT = Constraint(None)


@dataclass(frozen=True)
class Recipe:
    """How to get a grammar from labelled words: all that cross-validation repeats in each fold."""

    stated: Sequence[Constraint] = ()
    learns: bool = True
    max_constraints: int | None = None
    keep_weights: bool = False
    sigma: float | None = None
    seed: int = 0

    def __call__(
        self, words: Labelled, progress: Progress | None = None, *, tests: bool = False
    ) -> ComparativeGrammar:
        words = words.in_order()
        columns = [self._column(constraint, words) for constraint in self.stated]
        fit = None
        if not self.keep_weights:
            specific = [column for column in columns if column.constraint.pattern]
            learned = (
                self._learned(words, _directed(specific, words), progress) if self.learns else []
            )
            favoured = {c.prefers for c in self.stated if c.pattern is None}
            if len(favoured) < len(words.populations) - 1:
                columns, learned = specific, [*learned, self._column(DEFAULT, words)]
            columns, fit = _fitted([*columns, *learned], words)
        preferences = tuple(column.constraint for column in columns)
        evidence = [Evidence(column.learned) for column in columns]
        cautions: list[str] = []
        if tests:
            matches = np.array([column.matches for column in columns]).T
            evidence, cautions = weigh_evidence(preferences, evidence, matches, words, fit)
        return ComparativeGrammar(
            inventory=words.lexicon.inventory,
            populations=words.populations,
            preferences=preferences,
            evidence=tuple(evidence),
            cautions=tuple(cautions),
        )

    def _column(self, constraint: Constraint, words: Labelled) -> "_Counted":
        sd = self.sigma if self.sigma and constraint.pattern else np.inf
        return _Counted(constraint, constraint.counts(words.lexicon).astype(np.float64), sd)

    def _learned(
        self, words: Labelled, stated: list["_Counted"], progress: Progress | None
    ) -> list["_Counted"]:
        from phonotax.learning.contrast import learn_constraints

        learned = learn_constraints(
            words.lexicon,
            words.counts,
            np.array([column.matches for column in stated]).T if stated else None,
            _prefers(stated, words) if stated else None,
            max_constraints=self.max_constraints,
            seed=self.seed,
            progress=progress,
        )
        columns = []
        for each in learned.constraints:
            pattern = Pattern.parse(each.pattern, words.lexicon.inventory)
            constraint = Constraint(pattern, prefers=words.populations[each.prefers])
            matches = pattern.counts(words.lexicon).astype(np.float64)
            columns.append(_Counted(constraint, matches, each.sd, learned=True))
        return columns


@dataclass(frozen=True)
class _Counted:
    """A constraint with its matches in each word, and the width of its prior."""

    constraint: Constraint
    matches: Floats
    sd: float
    learned: bool = False
    # The column that this one was made from, if that named no population.
    source: int | None = None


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


def _directed(
    columns: Sequence[_Counted], words: Labelled, last: dict[int, str] | None = None
) -> list[_Counted]:
    """A constraint that names no population becomes one for each but the `last` that it favours."""
    directed = []
    for number, column in enumerate(columns):
        if column.constraint.prefers:
            directed.append(column)
            continue
        for name in words.populations:
            if name != (last or {}).get(number, words.populations[-1]):
                directed.append(
                    replace(
                        column, constraint=replace(column.constraint, prefers=name), source=number
                    )
                )
    return directed


def _fitted(columns: Sequence[_Counted], words: Labelled) -> tuple[list[_Counted], Fit]:
    """Fit, and turn each constraint that named no population so that its weights are positive."""
    directed = _directed(columns, words)
    fit = _fit(directed, words)
    negative = sorted(zip(fit.weights.tolist(), range(len(directed)), strict=True), reverse=True)
    last = {
        source: str(directed[i].constraint.prefers)
        for weight, i in negative
        if weight < 0 and (source := directed[i].source) is not None
    }
    if last:
        directed = _directed(columns, words, last)
        fit = _fit(directed, words)
    weighted = zip(directed, fit.weights.tolist(), strict=True)
    return [replace(c, constraint=replace(c.constraint, weight=w)) for c, w in weighted], fit


def _fit(columns: Sequence[_Counted], words: Labelled) -> Fit:
    matches = np.array([column.matches for column in columns]).T
    choices = Populations(matches, _prefers(columns, words), words.counts)
    return fit_weights(choices, Prior(sd=[column.sd for column in columns]))


def _prefers(columns: Sequence[_Counted], words: Labelled) -> np.ndarray:
    return np.array([words.populations.index(str(c.constraint.prefers)) for c in columns])
