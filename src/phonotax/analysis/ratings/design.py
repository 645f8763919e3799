"""The trials as a mixed model sees them, and the random effects that they allow."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from phonotax.analysis.mixed.families import Response
from phonotax.analysis.mixed.inference import MixedFit
from phonotax.analysis.mixed.random_effects import Factor
from phonotax.analysis.ratings.answers import response_kind
from phonotax.analysis.ratings.items import Trials, numbered
from phonotax.analysis.ratings.regression import LeastSquares
from phonotax.analysis.ratings.scored import Scored
from phonotax.arrays import Bools, Floats, Ints
from phonotax.errors import PhonotaxError

INTERCEPT = "(intercept)"
# The time of a fit grows as the cube of the slopes.
MOST_SLOPES = 12
# Item means are taken for independent unless they outnumber their forms by this much.
_RECURRING = 1.1


@dataclass(frozen=True)
class Design:
    """A forced choice is one trial, whose response says whether the first form was chosen."""

    trials: Trials
    # The form of each item. Items of one form share their random effects.
    forms: Ints
    response: Response
    # Why the response is of that kind.
    reason: str
    slopes: bool

    @classmethod
    def of(cls, scored: Scored, response: Response | None, slopes: bool) -> Self | None:
        """None if the rows are independent: no participant or form has more than one."""
        forms, trials = scored.lexicon.form_numbers, scored.trials
        if trials is None:
            if len(forms) <= _RECURRING * (forms.max() + 1):
                return None
            trials = Trials(scored.lexicon.rows, np.arange(len(forms)), scored.ratings)
        if trials.rivals is not None and trials.leads is not None:
            trials = trials.take(trials.leads & (trials.rivals >= 0))
        design = cls(trials, forms, "linear", "", slopes)
        if not len(trials.items) or not design.intercepts():
            return None
        response, reason = response_kind(trials.ratings, response)
        return replace(design, response=response, reason=reason)

    def take(self, kept: Bools) -> Self:
        return replace(self, trials=self.trials.take(kept))

    def by_trial(self, by_item: Floats) -> Floats:
        """In a forced choice, the first form's value less the second's."""
        own, rivals = by_item[self.trials.items], self.trials.rivals
        return own if rivals is None else own - by_item[rivals]

    def independent(self, terms: Mapping[str, Floats]) -> dict[str, Floats]:
        """The terms that vary, and that those before them do not determine."""
        return LeastSquares.of(terms, self.trials.ratings).terms

    def fit(self, terms: Mapping[str, Floats]) -> MixedFit:
        factors = [self._with_slopes(factor, terms) for factor in self.intercepts()]
        if not factors or not np.ptp(self.trials.ratings):
            raise PhonotaxError(
                "too few trials have every value for a mixed model, or all have one response.",
                place=self.trials.table.name,
            )
        return MixedFit.of(self.response, self.trials.ratings, terms, factors)

    def intercepts(self) -> list[Factor]:
        """Participants and items, where there are several and some have several trials."""
        trials, size = self.trials, len(self.trials.items)
        ones, factors = np.ones((1, size)), []
        if trials.participants is not None:
            factors.append(Factor("participant", (INTERCEPT,), ones, numbered(trials.participants)))
        items = trials.items if trials.rivals is None else np.append(trials.items, trials.rivals)
        forms = numbered(self.forms[items])
        rivals = None if trials.rivals is None else forms[size:]
        factors.append(Factor("item", (INTERCEPT,), ones, forms[:size], rivals))
        return [f for f in factors if size and 1 < f.size < size * len(f.members)]

    def allowed_slopes(self, factor: Factor, terms: Mapping[str, Floats]) -> list[str]:
        """The terms that vary within most levels, while a level has more trials than effects.

        In a forced choice, what varies within a form is its rival, so forms get no slopes.
        """
        if not self.slopes or factor.rivals is not None:
            return []
        first = np.unique(factor.levels, return_index=True)[1][factor.levels]
        varying = [
            name
            for name, values in terms.items()
            if 2 * len(np.unique(factor.levels[values != values[first]])) > factor.size
        ]
        return varying[: max((len(first) - 1) // factor.size - 1, 0)]

    def _with_slopes(self, factor: Factor, terms: Mapping[str, Floats]) -> Factor:
        """Uncorrelated slopes are on centred terms, or they would depend on where 0 is."""
        names = self.allowed_slopes(factor, terms)[:MOST_SLOPES]
        slopes = [(terms[name] - terms[name].mean()) / terms[name].std() for name in names]
        return replace(
            factor, terms=(INTERCEPT, *names), values=np.vstack([factor.values, *slopes])
        )
