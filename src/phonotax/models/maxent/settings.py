"""The settings of the maxent learner, checked before any work is done."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral, Real

from phonotax.errors import PhonotaxError
from phonotax.keywords import check_choice, check_seed

MAX_CONSTRAINTS = 2000
MAX_GIVEN_TIERS = 6


@dataclass(frozen=True)
class Settings:
    max_constraints: int | None
    tier: tuple[str, ...]
    keep_weights: bool
    extend: bool
    selection: str
    sigma: float
    seed: int

    def __post_init__(self) -> None:
        check_choice("selection", self.selection, ("gain", "2008"))
        check_seed(self.seed)
        for wrong, message in self._faults():
            if wrong:
                raise PhonotaxError(message)

    def _faults(self) -> Iterator[tuple[bool, str]]:
        most = self.max_constraints
        yield (
            most is not None and not (isinstance(most, Integral) and 0 <= most <= MAX_CONSTRAINTS),
            f"--max-constraints takes a whole number from 0 to {MAX_CONSTRAINTS:,}, not {most}.",
        )
        yield (
            "none" in self.tier and len(set(self.tier)) > 1,
            "--tier none cannot go with other tiers. Leave one or the other out.",
        )
        yield (
            len(self.given_tiers) > MAX_GIVEN_TIERS,
            f"{len(self.given_tiers)} tiers are too many to sum over together. "
            f"Give at most {MAX_GIVEN_TIERS}.",
        )
        yield (
            not (isinstance(self.sigma, Real) and 1e-3 <= self.sigma <= 1e4),
            f"--sigma is the prior's standard deviation, from 0.001 to 10,000, not {self.sigma}.",
        )
        yield (
            self.keep_weights and bool(most or self.extend),
            "--keep-weights cannot go with learning more constraints, which refits every weight.",
        )

    @property
    def given_tiers(self) -> list[str]:
        return [name for name in dict.fromkeys(self.tier) if name not in ("auto", "none")]
