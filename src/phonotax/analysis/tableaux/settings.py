"""The options of `tableau`, and the refusal of any that would have no effect."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal, get_args

from phonotax.analysis.tableaux.resampling import HoldOut
from phonotax.errors import PhonotaxError
from phonotax.formats.sources import File, Statements
from phonotax.formats.tableaux.stated import Names, Ranking, Values
from phonotax.formats.tables import TableSource
from phonotax.keywords import check_choice, check_seed

_FITTING = (
    *("prior", "mu", "sigma", "negative_weights", "without", "folds", "hold_out"),
    *("try_mu", "try_sigma", "simulations"),
)
_NEEDS = {
    "hold_out": "folds",
    "try_mu": "folds",
    "try_sigma": "folds",
    "features": "constraints",
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    theory: Literal["maxent", "hg", "ot", "all"]
    # A grammar to evaluate, in place of learning one.
    weights: Values | File | None = None
    ranking: Ranking | None = None
    # Markedness constraints to count in the candidates, and a chart for their features.
    constraints: Statements | None = None
    features: TableSource | None = None
    # The faithfulness constraints; by default, those that no faithful candidate violates.
    faithfulness: Names | None = None
    split_additive: bool = False
    temperature: float = 1.0
    # Other tableaux, to evaluate under the same grammar.
    predict: TableSource | None = None
    # A Gaussian prior: a table of constraint, mu and sigma, which `mu` and `sigma` fill out.
    prior: TableSource | None = None
    mu: Values | None = None
    sigma: Values | None = None
    negative_weights: bool = False
    # Sets of constraints, each to be dropped and tested.
    without: Sequence[Names] = ()
    folds: int | None = None
    hold_out: HoldOut = "responses"
    try_mu: Sequence[float] = ()
    try_sigma: Sequence[float] = ()
    simulations: int | None = None
    seed: int = 0
    jobs: int = 1
    cluster: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def given(self, name: str) -> bool:
        value, default = getattr(self, name), _DEFAULTS[name]
        if isinstance(default, tuple):
            return len(value) > 0
        return value is not None if default is None else bool(value != default)

    def check(self, stated: bool) -> None:
        """`stated` is whether there are weights, from an option or from a file."""
        check_choice("theory", self.theory, ("maxent", "hg", "ot", "all"))
        check_choice("hold_out", self.hold_out, get_args(HoldOut))
        check_seed(self.seed)
        if not 1e-6 <= self.temperature <= 1e6:
            raise PhonotaxError(f"--temperature must be from 1e-6 to 1e6, not {self.temperature}.")
        for name, needed in _NEEDS.items():
            self._refuse([name], not self.given(needed), f"needs --{needed}")
        self._refuse(
            [*_FITTING, "temperature"], self.theory in ("hg", "ot"), "is for --theory maxent"
        )
        self._refuse(_FITTING, stated, "is for learning weights, but the weights are stated")
        self._refuse(["ranking"], self.theory in ("hg", "maxent"), "is for --theory ot")
        ranked = self.theory == "ot" and self.given("ranking")
        self._refuse(["weights"], ranked, "and --ranking both state the ranking. Give one")
        self._refuse(["split_additive"], self.theory == "ot", "is for --theory hg or maxent")
        self._refuse(["split_additive"], not stated, "needs stated weights: give --weights")

    def _refuse(self, names: Sequence[str], condition: bool, why: str) -> None:
        for name in names:
            if condition and self.given(name):
                raise PhonotaxError(f"--{name.replace('_', '-')} {why}.")


_DEFAULTS = {field.name: field.default for field in fields(Settings)}
OPTIONS = tuple(_DEFAULTS)
