"""What the learner is asked for, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from phonotax.automata.terms import Term
from phonotax.learning.maxent.prior import WeightPrior
from phonotax.learning.maxent.projection import Projection
from phonotax.learning.maxent.weights import WeightedTerms


@dataclass(frozen=True)
class Plan:
    """With no `limit`, held-out words say when to stop. With `tokens`, a weight is a count."""

    segments: Projection
    given: Sequence[Projection]
    # For each stated constraint, whether it was learned as a ban.
    earlier_bans: Sequence[bool]
    find_tiers: bool

    limit: int | None
    by_accuracy: bool
    background: bool
    bans_only: bool
    keep_weights: bool
    tokens: bool
    resamples: int
    sigma: float
    seed: int


class Checkpoint(NamedTuple):
    constraints: int
    training: float  # nats a word, given its length
    held_out: float | None


@dataclass
class LearnedTerms:
    """The fitted constraints, and how learning went."""

    fit: WeightedTerms
    prior: WeightPrior
    converged: bool = True
    interrupted: bool = False
    # A learned constraint's expected count when it was chosen, and a stated one's without it.
    expected_before: dict[Term, float] = field(default_factory=dict)
    gains: dict[Term, float] = field(default_factory=dict)  # of stated constraints
    stabilities: dict[Term, float] = field(default_factory=dict)
    curve: list[Checkpoint] = field(default_factory=list)
    sampled: bool = False
    crowded: bool = False
