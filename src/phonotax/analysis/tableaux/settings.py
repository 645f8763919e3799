"""The options of `tableau`, and the refusal of any that would have no effect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from phonotax.analysis.tableaux.evaluation import Theory
from phonotax.analysis.tableaux.resampling import MOST_REFITS, HoldOut
from phonotax.errors import Option
from phonotax.formats.reading import Boundaries, Features, FileReading
from phonotax.formats.sources import File, Statements
from phonotax.formats.tableaux.stated import Names, Ranking, Values
from phonotax.formats.tables import TableSource
from phonotax.settings import Parallel, Seeded, setting


class TableauFitting(Seeded, Parallel, title="Fitting maxent weights"):
    prior: TableSource | None = setting("A table of constraint, mu and sigma.", default=None)
    mu: Values | None = setting(
        "The mean of a Gaussian prior: one for all, or as weights.", default=None
    )
    sigma: Values | None = setting("The prior's standard deviation, given likewise.", default=None)
    negative_weights: bool = setting("Let weights fall below zero.", default=False)
    without: Sequence[Names] = setting(
        "Compare with a fit that lacks these constraints: 'A, B'.", default=(), repeats=True
    )
    folds: int | None = setting("Cross-validate in this many folds.", default=None)
    hold_out: HoldOut = setting("What a fold holds.", default="responses")
    try_mu: Sequence[float] = setting("A mu to cross-validate.", default=(), repeats=True)
    try_sigma: Sequence[float] = setting("A sigma to cross-validate.", default=(), repeats=True)
    simulations: int | None = setting(
        "Refit this many simulated data sets, for 95% intervals.",
        default=None,
        least=2,
        most=MOST_REFITS,
    )


class TableauSettings(TableauFitting, Boundaries, Features, FileReading):
    source: TableSource = setting(
        "Tableaux, as in OTSoft or maxent.ot: input, candidate, frequency, then violations.",
        kw_only=False,
    )
    theory: Theory | Literal["all"] | None = setting(
        "By default maxent, or ot with a ranking. all sets the three side by side.",
        default=None,
        kw_only=False,
    )
    weights: Values | File | None = setting(
        "Evaluate under these: 'Max=2, NoCoda=1', numbers in order, or a table.", default=None
    )
    ranking: Ranking | None = setting(
        "Evaluate under this ranking: 'A >> B, C', or columns for the file's order.", default=None
    )
    constraints: Statements | None = setting(
        "Markedness patterns to count in the candidates.", default=None, bundled="constraints"
    )
    faithfulness: Names | None = setting(
        "The faithfulness constraints; by default those that no faithful candidate violates.",
        default=None,
    )
    split_additive: bool = setting(
        "A penalty is the larger of the markedness and faithfulness sums.", default=False
    )
    temperature: float = setting(
        "Divide harmonies by this to predict.", default=1.0, least=1e-6, most=1e6
    )
    predict: TableSource | None = setting("Other tableaux to apply the grammar to.", default=None)

    def check(self) -> None:
        super().check()
        for name in ("hold_out", "try_mu", "try_sigma"):
            self.needs(name, "folds")
        self.needs("features", "constraints")

    def check_use(self, theory: str, *, stated: bool) -> None:
        """`stated` is whether there are weights, from an option or from a file."""
        fitting = list(TableauFitting.__annotations__)
        if theory in ("hg", "ot"):
            self.refuse([*fitting, "temperature"], "is for ", Option("theory", "maxent"))
        if stated:
            self.refuse(fitting, "is for learning weights, but the weights are stated")
        if theory in ("hg", "maxent"):
            self.refuse(["ranking"], "is for ", Option("theory", "ot"))
        if theory == "ot":
            if self.given("ranking"):
                self.refuse(
                    ["weights"], "and ", Option("ranking"), " both state the ranking. Give one"
                )
            self.refuse(["split_additive"], "is for ", Option("theory", "hg"), " or maxent")
        if not stated:
            self.refuse(["split_additive"], "needs stated weights: give ", Option("weights"))
