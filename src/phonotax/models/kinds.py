"""The kinds of model by name, and opening a saved one."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Any

import polars as pl

from phonotax import limits
from phonotax.arrays import Json
from phonotax.errors import PhonotaxError, quoted, suggestion
from phonotax.formats.model_files import read_model_file
from phonotax.formats.sources import File, bundled, read_file
from phonotax.models.base import Model
from phonotax.phonology.inventory import Inventory
from phonotax.phonology.lexicon import Lexicon
from phonotax.settings import Settings, setting, verb

DEFAULT_MODEL = "english"
ModelSource = Model | File

# Each is imported when it is first needed.
KINDS = {
    "maxent": "maxent.grammar.MaxentGrammar",
    "ngram": "ngram.NgramModel",
    "positional": "positional.PositionalModel",
    "class-bigram": "class_bigram.ClassBigramModel",
    "constituent": "constituent.ConstituentModel",
    "neighbors": "neighbors.NeighborModel",
    "gnm": "gnm.GeneralizedNeighborhoodModel",
    "wordlikeness": "wordlikeness.model.WordlikenessModel",
    "spelling": "spelling_model.SpellingModel",
    "comparative": "comparative.grammar.ComparativeGrammar",
    "compared-absolute": "comparative.absolute.ComparedAbsolute",
    "strata": "comparative.strata.Strata",
    "rescored": "base.Rescored",
    "regression": "regression.RegressionModel",
}


def model_class(kind: str) -> type[Model]:
    if kind not in KINDS:
        raise PhonotaxError(f"There is no kind of model {quoted(kind)}. {suggestion(kind, KINDS)}")
    module, name = KINDS[kind].rsplit(".", 1)
    found: type[Model] = getattr(import_module(f"phonotax.models.{module}"), name)
    return found


class LoadSettings(Settings):
    source: ModelSource = setting(
        "A saved model, english or hayes2014.", kw_only=False, bundled="models"
    )


@verb(LoadSettings)
def load(settings: LoadSettings) -> Model:
    """Open a saved model of any kind, a bundled one by name, or a Java learner's grammar.

    Returns
    -------
    Model
        Of the class for its kind.

    Examples
    --------
    >>> phonotax.load("hayes2014").kind
    'comparative'
    """
    source = settings.source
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
    usable = "ʘ" in wider.described or not model._needs_features
    segments = range(len(wider if usable else model.inventory))
    trial = Lexicon.of(wider, [segments[start : start + 4] for start in segments[::4]])
    if not model._needs_columns:
        pl.DataFrame(dict(model._measure(trial)))
    return model


def model_from_json(saved: Json) -> Model:
    """The inverse of `Model._saved`. The models that this one holds are built first."""
    fields = {name: _with_models(value) for name, value in saved.items()}
    return model_class(saved["kind"])._from_json(fields, Inventory.from_json(saved["inventory"]))


def _with_models(value: Any) -> Any:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return list(map(_with_models, value))
    if not isinstance(value, dict):
        return value
    if "kind" in value and "inventory" in value:
        return model_from_json(value)
    return {name: _with_models(each) for name, each in value.items()}
