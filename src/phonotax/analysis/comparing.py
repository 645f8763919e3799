"""`compare`: from a labelled word list to a grammar, with how well it does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal, Unpack

from phonotax.analysis import validation
from phonotax.arrays import Progress
from phonotax.errors import PhonotaxError, listing, quoted, suggestion
from phonotax.formats import populations
from phonotax.formats.constraints import read_constraints
from phonotax.formats.lexicons import UNMERGEABLE, Reading, read_lexicon
from phonotax.formats.sources import Statements
from phonotax.formats.tables import TableSource
from phonotax.keywords import check_choice, check_column_names, check_seed
from phonotax.models import kinds
from phonotax.models.comparative.classifier import Predictions
from phonotax.models.comparative.fit import Recipe, with_populations
from phonotax.models.stated import remark_on_refitting

if TYPE_CHECKING:
    from phonotax.models.comparative.absolute import AbsoluteRecipe


def compare(
    lexicon: TableSource,
    *,
    label: str | None = None,
    counts: str | Sequence[str] | None = None,
    tokens: bool = False,
    constraints: Statements | None = None,
    max_constraints: int | Literal["auto"] | None = None,
    keep_weights: bool = False,
    sigma: float | None = None,
    method: Literal["direct", "absolute"] = "direct",
    kind: str | None = None,
    sides: Mapping[str, kinds.ModelSource] | None = None,
    prior: Literal["equal", "size"] = "equal",
    folds: int | str = 0,
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
    **reading: Unpack[Reading],
) -> Any:
    """Learn what tells two or more populations of words apart.

    With `constraints` alone, exactly those are weighted. Without them, constraints are learned.
    With `max_constraints` too (a number, or "auto"), learned ones are added to the stated ones.
    `folds`, a number or a column, repeats all of that without each fold, to test on unseen words.
    """
    check_column_names(label=label, counts=counts)
    check_seed(seed)
    check_choice("method", method, ("direct", "absolute"))
    check_choice("prior", prior, ("equal", "size"))
    size = _size(max_constraints)
    if sigma is not None and not (isinstance(sigma, Real) and sigma > 0):
        raise PhonotaxError(f"--sigma is the prior's standard deviation, above 0, not {sigma}.")
    words = _labelled(lexicon, label, counts, tokens, reading)
    validates = folds is not None and str(folds) != "0"
    numbers = validation.population_folds(words, folds, seed) if validates else None
    recipe: Recipe | AbsoluteRecipe
    if method == "direct":
        _refuse("--method absolute", kind=kind, side=sides, prior=prior != "equal")
        learns = constraints is None or max_constraints is not None
        recipe = _direct(
            words, constraints, Recipe((), learns, size, keep_weights, sigma, seed), reading
        )
    else:
        _refuse("--method direct", constraints=constraints, keep_weights=keep_weights, sigma=sigma)
        recipe = _absolute(words, kind or "maxent", sides or {}, prior, size, seed)
    model = recipe(words, progress, tests=True)
    fitted = model.probabilities(words.lexicon)
    unseen = (
        None
        if numbers is None
        else validation.held_out(recipe, words, numbers, jobs, cluster, progress)
    )
    tested = {
        "training": fitted,
        "held_out": unseen,
        "majority": validation.majority(words, numbers),
    }
    return replace(
        model,
        settings={
            "method": method,
            "max_constraints": max_constraints if size is None else size,
            "sigma": sigma,
            "folds": 0 if numbers is None else int(numbers.max()) + 1,
            "seed": int(seed),
            "words": len(words.lexicon),
            "sizes": words.in_order().counts.sum(axis=0).tolist(),
        },
        performance={
            name: validation.performance(words, p) for name, p in tested.items() if p is not None
        },
        predictions=Predictions(words, fitted, unseen),
    )


def _size(max_constraints: object) -> int | None:
    if max_constraints in (None, "auto"):
        return None
    if not isinstance(max_constraints, Integral) or int(max_constraints) < 0:
        raise PhonotaxError(f'--max-constraints is {max_constraints}. Give 0 or more, or "auto".')
    return int(max_constraints)


def _labelled(
    source: TableSource,
    label: str | None,
    counts: str | Sequence[str] | None,
    tokens: bool,
    reading: Reading,
) -> populations.Labelled:
    if label and counts:
        raise PhonotaxError("Give --label or --counts, not both.")
    if reading.get("distinct") == "forms":
        raise PhonotaxError(UNMERGEABLE)
    columns = (
        [name.strip() for name in counts.split(",")]
        if isinstance(counts, str)
        else list(counts or ())
    )
    lexicon = read_lexicon(source, columns=[label or "label", *columns], **reading)
    if columns:
        return populations.by_counts(lexicon, columns, tokens=tokens)
    _refuse("--counts", tokens=tokens)
    if label is None and lexicon.rows.find("label") is None:
        raise PhonotaxError(
            f'{lexicon.rows.name} has no column "label", only '
            f"{listing(lexicon.table.columns, 20)}. "
            "Name the column of populations with --label, or label the words with --label-rule."
        )
    return populations.by_label(lexicon, label or "label")


def _refuse(needed: str, **options: object) -> None:
    for name, value in options.items():
        if value:
            raise PhonotaxError(f"--{name.replace('_', '-')} goes only with {needed}.")


def _direct(
    words: populations.Labelled, constraints: Statements | None, recipe: Recipe, reading: Reading
) -> Recipe:
    words.lexicon.require_features()
    stated = (
        []
        if constraints is None
        else read_constraints(constraints, words.lexicon.inventory, reading.get("encoding"))
    )
    if recipe.keep_weights:
        _refuse("--constraints, and without --max-constraints", keep_weights=recipe.learns)
        for constraint in stated:
            if constraint.weight is None or constraint.prefers is None:
                raise PhonotaxError(
                    f"{constraint.place}: to keep weights, each line needs a population and a "
                    'weight, as in "prefer Native if # s [+nasal] weight 2.5".'
                )
    else:
        remark_on_refitting(stated, learns=recipe.learns)
    return replace(recipe, stated=with_populations(stated, words.populations))


def _absolute(
    words: populations.Labelled,
    kind: str,
    sides: Mapping[str, kinds.ModelSource],
    prior: str,
    size: int | None,
    seed: int,
) -> "AbsoluteRecipe":
    from phonotax.models.comparative.absolute import AbsoluteRecipe

    chosen: dict[str, Any] = dict.fromkeys(words.populations, kind)
    for name, side in sides.items():
        if name not in chosen:
            raise PhonotaxError(
                f"There is no population {quoted(name)}. {suggestion(name, chosen)}"
            )
        chosen[name] = side if side in kinds.LEARNED else kinds.load(side)
    learned = [side for side in chosen.values() if isinstance(side, str)]
    if any(kinds.model_class(each, kinds.LEARNED).needs_features for each in learned):
        words.lexicon.require_features()
    if not any("max_constraints" in kinds.settings_of(each) for each in learned):
        _refuse("--method direct, or a maxent side to learn", max_constraints=size is not None)
    return AbsoluteRecipe(chosen, prior == "size", size, int(seed))
