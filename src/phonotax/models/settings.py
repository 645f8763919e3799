"""The settings that each kind of model is learned with."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

from phonotax.errors import Option, PhonotaxError
from phonotax.formats.sources import File, Statements, read_file
from phonotax.phonology.constraint import Constraint
from phonotax.settings import Seeded, Settings, setting, several

Smoothing = Literal["witten-bell", "add-one", "none"]
ClassShare = Literal["uniform", "corpus"]
_MOST_TIERS = 6


class Tiers(Settings, title="Tiers"):
    tier: str | Sequence[str] = setting(
        "A class of segments to project, auto or none. By default auto for maxent, else none.",
        default=(),
        repeats=True,
    )
    projections: File | None = setting("Take the tiers from a Java learner's file.", default=None)

    def tiers(self, default: str) -> list[str]:
        names = several(self.tier)
        if self.projections is not None:
            from phonotax.formats.java_grammars import read_projections

            names = [*names, *read_projections(read_file(self.projections)).values()] or ["none"]
        return list(dict.fromkeys(names)) or [default]


class MaxentSettings(Tiers, Seeded, title="Maxent grammars"):
    max_constraints: int | Literal["auto"] | None = setting(
        "Learn this many constraints, or with auto, as many as help on held-out words.",
        default=None,
        least=0,
        most=2_000,
    )
    constraints: Statements | Sequence[Constraint] | None = setting(
        "Constraints to weight, in place of learning any.", default=None, bundled="constraints"
    )
    bans_only: bool = setting("Stop after the bans, and learn no tendencies.", default=False)
    resamples: int = setting(
        "Give each ban its stability, over this many resampled lexicons.",
        default=0,
        least=0,
        most=1_000,
    )
    tokens: bool = setting(
        "Take weights and repeated rows as counts. A list with no vowels implies it.", default=False
    )
    background: Literal["auto", "yes", "no"] = setting(
        "Fit the segments' frequencies apart from the constraints. By default, if any are learned.",
        default="auto",
    )
    extend: bool = setting("Learn more, beside the stated constraints.", default=False)
    keep_weights: bool = setting("Use the stated weights as they are.", default=False)
    selection: Literal["gain", "2008"] = setting(
        "Choose constraints by gain, or by accuracy and then generality.", default="gain"
    )
    sigma: float = setting(
        "The width of the Gaussian prior on weights.", default=10.0, least=1e-3, most=1e4
    )

    def check(self) -> None:
        super().check()
        tiers = set(several(self.tier))
        if "none" in tiers and len(tiers) > 1:
            raise PhonotaxError(
                Option("tier", "none"), " cannot go with other tiers. Leave one or the other out."
            )
        if len(tiers - {"auto"}) > _MOST_TIERS:
            raise PhonotaxError(
                f"{len(tiers - {'auto'})} tiers are too many to sum over together. Give at most "
                f"{_MOST_TIERS}."
            )
        self.needs("keep_weights", "constraints")
        if self.selection == "2008":
            self.refuse(
                ["bans_only", "resamples"], "is for bans, which the rule of 2008 does not learn"
            )
        if self.limit == 0:
            self.refuse(["bans_only", "resamples"], "is for learned bans, and here none is learned")
        if self.keep_weights and self.background == "yes":
            self.refuse(["background"], "cannot go with weights that are kept as they are")
        if self.limit != 0:
            self.refuse(
                ["keep_weights"],
                "cannot go with learning more constraints, which refits every weight",
            )

    @property
    def limit(self) -> int | None:
        """How many constraints to learn, unless held-out words are to decide."""
        if isinstance(self.max_constraints, int):
            return self.max_constraints
        return None if self.constraints is None or self.extend or self.max_constraints else 0


class NgramSettings(Tiers, title="Other kinds"):
    order: int = setting("The length of an n-gram.", default=3, least=1, most=12)
    smoothing: Smoothing = setting("What an unseen n-gram gets.", default="witten-bell")


class PositionalSettings(Settings, title="Other kinds"):
    order: int = setting("How many segments share a position.", default=1, least=1, most=3)
    smoothing: Literal["none", "add-one"] = setting("What an unseen segment gets.", default="none")


class ClassBigramSettings(Settings, title="Other kinds"):
    choice: ClassShare = setting(
        "A segment's chance within its class: equal, or by its count.", default="uniform"
    )


class ConstituentSettings(Settings, title="Other kinds"):
    smoothing: Literal["witten-bell", "none"] = setting(
        "What an unseen onset or rhyme gets.", default="witten-bell"
    )


class GnmSettings(Settings, title="Other kinds"):
    sensitivity: float = setting(
        "How fast likeness falls with distance.", default=5.75, above=0, below=math.inf
    )
    indel_cost: float = setting(
        "The cost of an insertion or a deletion.", default=0.7, above=0, below=math.inf
    )


class NoSettings(Settings):
    """For a kind that has none."""


LearnedKind = Literal[
    "maxent",
    "ngram",
    "positional",
    "class-bigram",
    "constituent",
    "neighbors",
    "gnm",
    "wordlikeness",
    "spelling",
]
LEARNED: dict[str, type[Settings]] = {
    "maxent": MaxentSettings,
    "ngram": NgramSettings,
    "positional": PositionalSettings,
    "class-bigram": ClassBigramSettings,
    "constituent": ConstituentSettings,
    "neighbors": NoSettings,
    "gnm": GnmSettings,
    "wordlikeness": NoSettings,
    "spelling": NoSettings,
}
