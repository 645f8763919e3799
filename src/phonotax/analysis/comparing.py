"""`compare`: from a labelled word list to a grammar, with how well it does."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal, overload

from phonotax.analysis import validation
from phonotax.analysis.comparison_settings import CompareSettings
from phonotax.analysis.comparison_setup import (
    absolute_recipe,
    direct_recipe,
    labelled_words,
    word_families,
)
from phonotax.arrays import Floats
from phonotax.models.comparative.absolute import ComparedAbsolute
from phonotax.models.comparative.classifier import Classifier, Predictions
from phonotax.models.comparative.fit import Recipe
from phonotax.models.comparative.grammar import ComparativeGrammar
from phonotax.settings import setting, verb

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
    words, seed, progress = labelled_words(settings), settings.seed, settings.progress
    recipe, words = (direct_recipe if settings.method == "direct" else absolute_recipe)(
        words, settings
    )
    folds = settings.folds or 0
    words = replace(words, families=word_families(words, settings, folds))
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


def _source_of_stems(settings: CompareSettings) -> str:
    return "column" if settings.stems else "affixes" if settings.affixes else "rule"
