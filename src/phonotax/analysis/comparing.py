"""`compare`: from a labelled word list to a grammar, with how well it does."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, overload

from phonotax import limits
from phonotax.analysis import validation
from phonotax.errors import Option, PhonotaxError, listing, quoted, suggestion
from phonotax.formats import populations
from phonotax.formats.constraints import read_constraints
from phonotax.formats.lexicons import UNMERGEABLE, lexicon_from
from phonotax.formats.reading import LexiconReading
from phonotax.formats.sources import Statements
from phonotax.formats.tables import LexiconSource
from phonotax.models.base import Model
from phonotax.models.comparative.absolute import ComparedAbsolute
from phonotax.models.comparative.absolute_fit import AbsoluteRecipe
from phonotax.models.comparative.classifier import Classifier, Predictions
from phonotax.models.comparative.fit import Recipe, with_populations
from phonotax.models.comparative.grammar import ComparativeGrammar
from phonotax.models.kinds import ModelSource, load, model_class
from phonotax.models.settings import LEARNED, LearnedKind
from phonotax.models.stated import remark_on_refitting
from phonotax.phonology.omissions import without_rare_segments
from phonotax.settings import Parallel, Seeded, setting, several, verb


class CompareSettings(LexiconReading, Seeded, Parallel):
    lexicon: LexiconSource = setting(
        "A labelled word list, or english-latinate.", kw_only=False, bundled="lexicons"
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

    def check(self) -> None:
        super().check()
        if self.label:
            self.refuse(["counts"], "cannot go with ", Option("label"))
        if self.distinct == "forms":
            raise PhonotaxError(UNMERGEABLE)
        self.needs("tokens", "counts")
        if self.method == "direct":
            self.refuse(["kind", "sides", "prior"], "goes only with ", Option("method", "absolute"))
        else:
            self.refuse(
                ["constraints", "keep_weights", "sigma"],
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


if TYPE_CHECKING:

    class _Direct(CompareSettings):
        method: Literal["direct"] = setting("", default="direct")

    class _Absolute(CompareSettings):
        method: Literal["absolute"] = setting("")


if TYPE_CHECKING:

    @overload
    @verb(_Direct)
    def compare(settings: CompareSettings) -> ComparativeGrammar: ...
    @overload
    @verb(_Absolute)
    def compare(settings: CompareSettings) -> ComparedAbsolute: ...


@verb(CompareSettings)
def compare(settings: CompareSettings) -> Classifier:
    """Learn what tells two or more populations of words apart.

    Returns
    -------
    ComparativeGrammar
        Or by the absolute method, `ComparedAbsolute`. Either has its `performance`.

    Examples
    --------
    >>> stated = ["prefer Native if # s [+nasal]"]
    >>> phonotax.compare("english-latinate", constraints=stated).populations
    ('Latinate', 'Native')
    """
    words, seed, progress = _labelled(settings), settings.seed, settings.progress
    folds = settings.folds or 0
    numbers = None if str(folds) == "0" else validation.population_folds(words, folds, seed)
    recipe = (_direct if settings.method == "direct" else _absolute)(words, settings)
    model: Classifier = recipe(words, progress, tests=True)
    fitted = model._probabilities(words.lexicon)
    unseen = (
        None
        if numbers is None
        else validation.held_out(recipe, words, numbers, settings.jobs, settings.cluster, progress)
    )
    tested = {
        "training": fitted,
        "held_out": unseen,
        "majority": validation.majority(words, numbers),
    }
    return replace(
        model,
        settings={
            **{name: getattr(settings, name) for name in ("method", "max_constraints", "sigma")},
            "folds": 0 if numbers is None else int(numbers.max()) + 1,
            "seed": seed,
            "words": len(words.lexicon),
            "sizes": words.in_order().counts.sum(axis=0).tolist(),
        },
        performance={
            name: validation.performance(words, p) for name, p in tested.items() if p is not None
        },
        predictions=Predictions(words, fitted, unseen),
    )


def _labelled(settings: CompareSettings) -> populations.Labelled:
    label, counts = settings.label, several(settings.counts)
    columns = [name.strip() for name in counts[0].split(",")] if len(counts) == 1 else counts
    lexicon = lexicon_from(
        settings.lexicon,
        settings,
        [label or "label", *columns],
        features="needed" if settings.method == "direct" else "wanted",
    )
    if settings.method == "direct":
        lexicon = without_rare_segments(lexicon, limits.INVENTORY, limits.NATURAL_CLASSES)
    if columns:
        return populations.by_counts(lexicon, columns, tokens=settings.tokens)
    if label is None and lexicon.rows.find("label") is None:
        raise PhonotaxError(
            f'{lexicon.rows.name} has no column "label", only '
            f"{listing(lexicon.table.columns, 20)}. Name the column of populations with ",
            Option("label"),
            ", or label the words with ",
            Option("label_rule"),
            ".",
        )
    return populations.by_label(lexicon, label or "label")


def _direct(words: populations.Labelled, settings: CompareSettings) -> Recipe:
    words.lexicon.require_features()
    source, inventory = settings.constraints, words.lexicon.inventory
    stated = [] if source is None else read_constraints(source, inventory, settings.encoding)
    if not settings.keep_weights:
        remark_on_refitting(stated, learns=settings.learns)
    for constraint in stated if settings.keep_weights else ():
        if constraint.weight is None or constraint.prefers is None:
            raise PhonotaxError(
                "to keep weights, each line needs a population and a weight, as in "
                '"prefer Native if # s [+nasal] weight 2.5".',
                place=constraint.place,
            )
    stated = with_populations(stated, words.populations)
    return Recipe(
        stated, settings.learns, settings.size, settings.keep_weights, settings.sigma, settings.seed
    )


def _absolute(words: populations.Labelled, settings: CompareSettings) -> AbsoluteRecipe:
    chosen: dict[str, str | Model] = dict.fromkeys(words.populations, settings.kind or "maxent")
    for name, side in (settings.sides or {}).items():
        if name not in chosen:
            raise PhonotaxError(
                f"There is no population {quoted(name)}. {suggestion(name, chosen)}"
            )
        chosen[name] = side if isinstance(side, str) and side in LEARNED else load(side)
    if any(model_class(each)._needs_features for each in chosen.values() if isinstance(each, str)):
        words.lexicon.require_features()
    if "maxent" not in chosen.values() and settings.size is not None:
        settings.refuse(
            ["max_constraints"],
            "goes only with ",
            Option("method", "direct"),
            ", or a maxent side to learn",
        )
    return AbsoluteRecipe(chosen, settings.prior == "size", settings.size, settings.seed)
