"""`compare`: from a labelled word list to a grammar, with how well it does."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, overload

from phonotax import limits
from phonotax.analysis import validation
from phonotax.arrays import Floats, Ints
from phonotax.errors import Option, PhonotaxError, listing, quoted, suggestion
from phonotax.formats import populations, stems
from phonotax.formats.constraints import read_constraints
from phonotax.formats.lexicons import UNMERGEABLE, lexicon_from
from phonotax.formats.populations import Labelled
from phonotax.formats.reading import LexiconReading
from phonotax.formats.sources import Statements
from phonotax.formats.stems import Stemming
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
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.relatives import families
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
    recipe, words = (_direct if settings.method == "direct" else _absolute)(words, settings)
    folds = settings.folds or 0
    words = replace(words, families=_families(words, settings, folds))
    numbers = None if str(folds) == "0" else validation.population_folds(words, folds, seed)
    model: Classifier = recipe(words, progress, tests=True)
    fitted = model.predictions.fitted if model.predictions else model._probabilities(words.lexicon)
    unseen, repeated = None, recipe.for_folds() if isinstance(recipe, Recipe) else recipe
    if numbers is not None:
        jobs, cluster = settings.jobs, settings.cluster
        unseen = validation.held_out(repeated, words, numbers, jobs, cluster, progress)
    sources = {"training": fitted, "held_out": unseen}
    tested = {name: _of_labels(p, model) for name, p in sources.items() if p is not None}
    tested["majority"] = validation.majority(words, numbers)
    own = ("method", "max_constraints", "sigma", "confirm", "keep_weights", "learns")
    return replace(
        model,
        settings={
            **{name: getattr(settings, name) for name in own},
            "folds": 0 if numbers is None else int(numbers.max()) + 1,
            "seed": seed,
            "words": len(words.lexicon),
            "families": int(words.families.max()) + 1,
            "sizes": words.counts[words.order].sum(axis=0).tolist(),
            "stems": None if words.stems is words.lexicon else _source_of_stems(settings),
            "relearned": repeated is not recipe,
            **model.settings,
        },
        performance={name: validation.performance(words, p) for name, p in tested.items()},
        predictions=Predictions(words, fitted, unseen),
    )


def _of_labels(probabilities: Floats, model: Classifier) -> Floats:
    """The probability of each label, where only a share of a population's words is marked so."""
    if "unlabelled" not in model.settings:
        return probabilities
    labelled: Floats = probabilities * model.settings["marked"]
    labelled[:, model.populations.index(model.settings["unlabelled"])] += 1 - labelled.sum(axis=1)
    return labelled


def _families(words: Labelled, settings: CompareSettings, folds: int | str) -> Ints:
    rows = words.lexicon.rows
    if column := settings.group or (validation.names_groups(rows, folds) and str(folds)):
        return validation.group_numbers(rows, column)
    return families(words.lexicon, words.stems if settings.stems else None)


def _source_of_stems(settings: CompareSettings) -> str:
    return "column" if settings.stems else "affixes" if settings.affixes else "rule"


def _stemmed(
    words: Labelled, settings: CompareSettings, *, learns: bool
) -> tuple[Stemming, Labelled]:
    lexicon = words.lexicon
    if not learns:
        settings.refuse(["affixes", "stems"], "bears only on what is learned, and here nothing is")
    if settings.stems:
        stemming, own = stems.by_column(lexicon, settings.stems, settings.notation)
        return stemming, replace(words, stems=own)
    if settings.affixes:
        listed = [each.strip() for text in several(settings.affixes) for each in text.split(",")]
        stemming = stems.by_affixes(lexicon, listed, settings.notation)
    else:
        stemming = stems.by_rule(lexicon) if learns and _by_rule(settings) else Stemming()
    return stemming, replace(words, stems=stemming.affixes.stems(lexicon))


def _by_rule(settings: CompareSettings) -> bool:
    """Whether a rule that made the column `label` bears on this comparison."""
    return (
        not (settings.whole_words or settings.counts)
        and (settings.label or "label").casefold() == "label"
    )


def _unlabelled(
    words: Labelled, stated: Sequence[Constraint], settings: CompareSettings
) -> str | None:
    """A stated constraint is tested against labels, so beside one they are taken as they are."""
    if settings.keep_weights or any(each.pattern and not each.learned for each in stated):
        settings.refuse(["unlabelled"], "cannot go with stated constraints")
        return None
    if settings.unlabelled is None:
        name = words.lexicon.rows.unlabelled
        return name if _by_rule(settings) and name in words.populations else None
    spelled = {name.casefold(): name for name in words.populations}
    if settings.unlabelled.casefold() not in spelled:
        advice = suggestion(settings.unlabelled, words.populations)
        raise PhonotaxError(f"There is no population {quoted(settings.unlabelled)}. {advice}")
    return spelled[settings.unlabelled.casefold()]


def _labelled(settings: CompareSettings) -> Labelled:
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


def _direct(words: Labelled, settings: CompareSettings) -> tuple[Recipe, Labelled]:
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
    earlier = any(each.learned for each in stated)
    if earlier and settings.keep_weights and str(settings.folds or 0) != "0":
        raise PhonotaxError(
            "These weights were learned, perhaps from the very words that would be held out. "
            "Leave out ",
            Option("folds"),
            " or ",
            Option("keep_weights"),
            ".",
        )
    stemming, words = _stemmed(words, settings, learns=settings.learns or earlier)
    recipe = Recipe(
        stated,
        settings.learns,
        settings.size,
        settings.keep_weights,
        settings.sigma,
        settings.seed,
        stemming,
        _unlabelled(words, stated, settings),
        settings.confirm,
    )
    return recipe, words


def _absolute(words: Labelled, settings: CompareSettings) -> tuple[AbsoluteRecipe, Labelled]:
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
    learns = all(isinstance(each, str) for each in chosen.values())
    stemming, words = _stemmed(words, settings, learns=learns)
    by_size = settings.prior == "size"
    return AbsoluteRecipe(chosen, by_size, settings.size, settings.seed, stemming.affixes), words
