"""The kinds of model by name: learning one, and opening a saved one."""

import inspect
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

import polars as pl

from phonotax import limits
from phonotax.arrays import Json, Progress
from phonotax.errors import PhonotaxError, quoted, suggestion
from phonotax.formats.lexicons import Reading, read_lexicon
from phonotax.formats.model_files import read_model_file
from phonotax.formats.sources import File, bundled, read_file
from phonotax.formats.tables import TableSource
from phonotax.keywords import several
from phonotax.models.base import Model
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon

DEFAULT_MODEL = "english"
ModelSource = Model | File

# Each of these classes has `learn(lexicon, *, progress=None, **its own settings)`.
LEARNED = {
    "maxent": "maxent.grammar.MaxentGrammar",
    "ngram": "ngram.NgramModel",
    "positional": "positional.PositionalModel",
    "class-bigram": "class_bigram.ClassBigramModel",
    "constituent": "constituent.ConstituentModel",
    "neighbors": "neighbors.NeighborModel",
    "gnm": "gnm.GeneralizedNeighborhoodModel",
    "wordlikeness": "wordlikeness.model.WordlikenessModel",
}
KINDS = LEARNED | {
    "comparative": "comparative.grammar.ComparativeGrammar",
    "compared-absolute": "comparative.absolute.ComparedAbsolute",
    "rescored": "rescored.Rescored",
    "regression": "regression.RegressionModel",
}


def model_class(kind: str, among: dict[str, str] = KINDS) -> Any:
    if kind not in among:
        raise PhonotaxError(f"There is no kind of model {quoted(kind)}. {suggestion(kind, among)}")
    module, name = among[kind].rsplit(".", 1)
    return getattr(import_module(f"phonotax.models.{module}"), name)


def learn(
    lexicon: TableSource,
    kind: str = "maxent",
    *,
    projections: File | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Any:
    """Learn a model of the words that a language allows.

    `options` are those of `read_lexicon`, and the settings of this kind of model.
    `projections` is a Java learner's file of tiers.
    """
    if projections is not None:
        from phonotax.formats.java_grammars import read_projections

        tiers = read_projections(read_file(projections)).values()
        options["tier"] = [*several(options.get("tier")), *tiers] or ["none"]
    cls = model_class(kind, LEARNED)
    reading = {name: options.pop(name) for name in Reading.__annotations__ if name in options}
    words = read_lexicon(lexicon, **reading)
    if cls.needs_features:
        words.require_features()
    if options.get("constraints") is not None and "constraints" in settings_of(kind):
        from phonotax.models.stated import stated_constraints

        source, encoding = options["constraints"], reading.get("encoding")
        options["constraints"] = stated_constraints(source, words.inventory, encoding)
    return learn_from(words, kind, progress, options)


def settings_of(kind: str) -> list[str]:
    """The keywords that this kind of model is learned with."""
    parameters = inspect.signature(model_class(kind, LEARNED).learn).parameters
    return [name for name in parameters if name not in ("lexicon", "progress")]


def learn_from(
    lexicon: Lexicon, kind: str, progress: Progress | None, options: Mapping[str, Any]
) -> Model:
    """Learn from a lexicon that has been read and checked."""
    settings = settings_of(kind)
    for name in options:
        if name not in settings:
            known = [each.replace("_", "-") for each in settings]
            raise PhonotaxError(
                f"A {kind} model has no setting {quoted(name.replace('_', '-'))}. "
                f"Its settings are: {', '.join(known) or 'none'}."
            )
    model: Model = model_class(kind, LEARNED).learn(lexicon, progress=progress, **options)
    return model


def load(source: ModelSource) -> Any:
    """Open a saved model of any kind, a bundled one by name, or a Java learner's grammar."""
    if isinstance(source, Model):
        return source
    if isinstance(source, str) and source in bundled("models"):
        return _bundled(source)
    from phonotax.formats.java_grammars import java_layout

    file = read_file(source, "models", limits.MODEL_BYTES)
    if java_layout(file.content[:1_000].decode("utf-8-sig", errors="replace")):
        from phonotax.models.maxent.exchange import import_grammar

        return import_grammar(source)
    return read_model_file(file, _tried)


@cache
def _bundled(name: str) -> Model:
    return read_model_file(read_file(name, "models"), model_from_json)


def _tried(saved: Json) -> Model:
    """A model that has scored each segment once, so that damage shows now, by its file's name."""
    model = model_from_json(saved)
    # A segment that the model has never seen makes it read its patterns and tiers again.
    wider = model.inventory.extended([] if "ʘ" in model.inventory.segments else ["ʘ"])
    usable = "ʘ" in wider.described or not model.needs_features
    segments = range(len(wider if usable else model.inventory))
    trial = Lexicon.of(wider, [segments[start : start + 4] for start in segments[::4]])
    if not model.needs_columns:
        pl.DataFrame(dict(model.measure(trial)))
    return model


def model_from_json(saved: Json) -> Model:
    """The inverse of `Model.saved`, which is also how one model holds another."""
    inventory = Inventory.from_json(saved["inventory"])
    model: Model = model_class(saved["kind"]).from_json(saved, inventory)
    return model
