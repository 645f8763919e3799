"""The options of `compare`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from phonotax.errors import Option, PhonotaxError
from phonotax.formats.lexicons import UNMERGEABLE
from phonotax.formats.reading import LexiconReading
from phonotax.formats.sources import File, Statements
from phonotax.formats.tables import LexiconSource
from phonotax.models.kinds import ModelSource
from phonotax.models.settings import LearnedKind
from phonotax.settings import Parallel, Seeded, setting


class CompareSettings(LexiconReading, Seeded, Parallel):
    lexicon: LexiconSource = setting(
        "A labelled word list, or english-latinate.", kw_only=False, bundled="lexicons"
    )
    versus: File | Sequence[File] = setting(
        "More word lists. Each list is then a population, named after its file.",
        default=(),
        kw_only=False,
        repeats=True,
        bundled="lexicons",
    )
    label: str | None = setting(
        "The column of populations; label by default.", default=None, column=True
    )
    counts: str | Sequence[str] | None = setting(
        "In place of labels, a column of counts or shares for each population: back,front.",
        default=None,
        repeats=True,
        column=True,
    )
    tokens: bool = setting("With counts, a row weighs its total, not 1.", default=False)
    constraints: Statements | None = setting(
        "Constraints to weight: a file, hayes2014 or latinate-prefixes. With none, they are "
        "learned.",
        default=None,
        repeats=True,
        bundled="constraints",
    )
    max_constraints: int | Literal["auto"] | None = setting(
        "Learn this many constraints beside any stated ones, or with auto, as many as help.",
        default=None,
        least=0,
    )
    keep_weights: bool = setting("Use the weights in the constraints file.", default=False)
    sigma: float | None = setting(
        "Shrink stated weights by a Gaussian prior this wide.", default=None, above=0
    )
    method: Literal["direct", "absolute"] = setting(
        "One comparative grammar, or a model for each population.", default="direct"
    )
    kind: LearnedKind | None = setting(
        "The kind of absolute model; maxent by default.", default=None
    )
    sides: Mapping[str, ModelSource] | None = setting(
        "For a population, its own kind of absolute model, or a saved model.", default=None
    )
    prior: Literal["equal", "size"] = setting(
        "The populations' prior, for absolute models.", default="equal"
    )
    folds: int | str | None = setting(
        "Repeat all learning without each of this many folds, or those of a column.",
        default=0,
        column=True,
    )
    group: str | None = setting(
        "A column that names each word's family, such as its lemma. Relatives share a fold, and "
        "are not independent evidence. By default they are found by their forms.",
        default=None,
        column=True,
    )
    confirm: bool = setting(
        "Choose the constraints on half of the words, and test them on the others.", default=False
    )
    affixes: str | Sequence[str] | None = setting(
        "Affixes that learned constraints are not to see: un-,-ness. By default, those of a "
        "labelling rule.",
        default=None,
        repeats=True,
    )
    stems: str | None = setting(
        "A column of transcribed stems, for learned constraints to see.", default=None, column=True
    )
    whole_words: bool = setting(
        "Show learned constraints the affixes of a labelling rule, and take its labels as true.",
        default=False,
    )
    unlabelled: str | None = setting(
        "A label whose words may belong to any population, since it only means not marked.",
        default=None,
    )

    def check(self) -> None:
        super().check()
        if self.given("versus"):
            self.refuse(
                ["label", "counts", "label_rule"],
                "cannot go with several word lists, since each list is a population",
            )
        if self.whole_words:
            self.refuse(["affixes", "stems"], "cannot go with ", Option("whole_words"))
        if self.stems:
            self.refuse(["affixes"], "cannot go with ", Option("stems"))
        if self.counts:
            self.refuse(["unlabelled"], "cannot go with ", Option("counts"))
        if not self.learns:
            self.refuse(
                ["confirm"], "tests learned constraints, so it needs ", Option("max_constraints")
            )
        if self.label:
            self.refuse(["counts"], "cannot go with ", Option("label"))
        if self.distinct == "forms":
            raise PhonotaxError(UNMERGEABLE)
        self.needs("tokens", "counts")
        if self.method == "direct":
            self.refuse(["kind", "sides", "prior"], "goes only with ", Option("method", "absolute"))
        else:
            self.refuse(
                ["constraints", "keep_weights", "sigma", "confirm", "unlabelled"],
                "goes only with ",
                Option("method", "direct"),
            )
        if self.learns:
            self.refuse(
                ["keep_weights"],
                "goes only with ",
                Option("constraints"),
                ", and without ",
                Option("max_constraints"),
            )

    @property
    def learns(self) -> bool:
        return self.constraints is None or self.max_constraints is not None

    @property
    def size(self) -> int | None:
        return self.max_constraints if isinstance(self.max_constraints, int) else None
