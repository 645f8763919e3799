"""From the options of `compare` to its words, their stems and families, and a way to learn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from phonotax import limits
from phonotax.analysis import validation
from phonotax.analysis.comparison_settings import CompareSettings
from phonotax.arrays import Ints
from phonotax.errors import Option, PhonotaxError, listing, quoted, suggestion
from phonotax.formats import populations, stems
from phonotax.formats.constraints import read_constraints
from phonotax.formats.lexicons import lexicon_from
from phonotax.formats.populations import Labelled
from phonotax.formats.stems import Stemming
from phonotax.models.base import Model
from phonotax.models.comparative.absolute_fit import AbsoluteRecipe
from phonotax.models.comparative.fit import Recipe, with_populations
from phonotax.models.kinds import load, model_class
from phonotax.models.settings import LEARNED
from phonotax.models.stated import remark_on_refitting
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.omissions import without_rare_segments
from phonotax.phonology.relatives import families
from phonotax.phonology.table import ranks
from phonotax.settings import several


def labelled_words(settings: CompareSettings) -> Labelled:
    label, counts = settings.label, several(settings.counts)
    columns = [name.strip() for name in counts[0].split(",")] if len(counts) == 1 else counts
    features: Final = "needed" if settings.method == "direct" else "wanted"
    lexicon, *others = (
        lexicon_from(source, settings, [label or "label", *columns], features=features)
        for source in (settings.lexicon, *several(settings.versus))
    )
    if others:
        lexicon = populations.labelled_by_list([lexicon, *others], settings)
    if settings.method == "direct":
        lexicon = without_rare_segments(lexicon, limits.INVENTORY, limits.NATURAL_CLASSES)
    if columns:
        return populations.by_counts(lexicon, columns, tokens=settings.tokens)
    if label is None and lexicon.rows.find("label") is None:
        raise PhonotaxError(
            f'{lexicon.rows.name} has no column "label", only '
            f"{listing(lexicon.table.columns, 20)}. Name the column of populations with ",
            Option("label"),
            ", label the words with ",
            Option("label_rule"),
            ", or give a word list for each population.",
        )
    return populations.by_label(lexicon, label or "label")


def word_families(words: Labelled, settings: CompareSettings, folds: int | str) -> Ints:
    rows = words.lexicon.rows
    if settings.group:
        return ranks(rows.labels(settings.group))
    if (groups := validation.groups_for_folds(rows, folds)) is not None:
        return groups
    return families(words.lexicon, words.stems if settings.stems else None)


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


def direct_recipe(words: Labelled, settings: CompareSettings) -> tuple[Recipe, Labelled]:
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


def absolute_recipe(words: Labelled, settings: CompareSettings) -> tuple[AbsoluteRecipe, Labelled]:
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
