"""Each command, made on demand from the library's settings and a function of `cli`.

The function is given `keywords` for the library. Its other parameters say where the result goes.
"""

import inspect
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Annotated, Any

from cyclopts import Parameter

from phonotax.commands import VERBS, flags, library_verb
from phonotax.errors import Option, PhonotaxError, quoted
from phonotax.formats.sources import STANDARD_INPUT, read_file, read_standard_input
from phonotax.settings import Setting, Settings, several


def __getattr__(name: str) -> Callable[..., Any]:
    if (verb := VERBS.get(name.replace("_", "-"))) is None:
        raise AttributeError(name)
    function: Callable[..., Any] = getattr(import_module(f"phonotax.cli.{verb.module}"), name)
    own = dict(inspect.signature(function).parameters)
    if not own.pop("keywords", None):
        return function
    settings: type[Settings] = library_verb(name).settings
    offered = {name: each for name, each in settings.offered().items() if name != "progress"}

    def command(*arguments: Any, **typed: Any) -> Any:
        given = signature.bind(*arguments, **typed).arguments
        values = {
            n: _value(each, given[n], n in verb.bare) for n, each in offered.items() if n in given
        }
        return function(settings.parsed(values), **{n: given[n] for n in own if n in given})

    parameters = [_parameter(each, settings, each.name in verb.bare) for each in offered.values()]
    signature = inspect.Signature(sorted([*parameters, *own.values()], key=lambda p: p.kind))
    command.__dict__["__signature__"] = signature
    command.__annotations__ = {name: p.annotation for name, p in signature.parameters.items()}
    return command


def _parameter(setting: Setting, settings: type[Settings], bare: bool) -> inspect.Parameter:
    """Values are taken as text, so that the library checks them, and in its own words."""
    made, repeats = inspect.Parameter, setting.repeats or setting.is_pairs
    kinds = settings.kinds_with(setting.name)
    if len({each.help for each in kinds.values()}) > 1:
        text = " ".join(f"{kind}: {_help(each)}" for kind, each in kinds.items())
    else:
        text = _help(setting) + " May repeat." * (repeats and not bare)
    about = Parameter(help=text, show_default=False)
    default = made.empty if setting.required else None
    if bare and repeats:
        return made(setting.name, made.VAR_POSITIONAL, annotation=Annotated[str, about])
    if bare:
        return made(
            setting.name, made.POSITIONAL_ONLY, default=default, annotation=Annotated[str, about]
        )
    # Cyclopts leaves a parameter out of the help if its group is given as None.
    group = "Parameters" if setting.group == Settings.title else setting.group
    named = Parameter(
        name=flags(setting.name, off=setting.default is True),
        group=group,
        metavar=_metavar(setting),
    )
    takes: Any = bool if setting.is_flag else list[str] if repeats else str
    return made(
        setting.name, made.KEYWORD_ONLY, default=default, annotation=Annotated[takes, about, named]
    )


def _metavar(setting: Setting) -> str | None:
    kinds = {
        "N": setting.takes_numbers,
        "FILE": setting.is_file,
        "COLUMN": setting.column,
        "TEXT": not setting.is_flag,
    }
    return next((name for name, fits in kinds.items() if fits), None)


def _help(setting: Setting) -> str:
    if setting.default is True:
        return f"Do not {setting.help[0].lower()}{setting.help[1:]}"
    text = "NAME=VALUE. " * setting.is_pairs + setting.help
    text += f" One of: {', '.join(setting.choices)}." * setting.is_menu
    if not setting.required and setting.default not in (None, ()) and not setting.is_flag:
        text += f" Default: {setting.default}."
    return text


def _value(setting: Setting, typed: Any, bare: bool) -> Any:
    if setting.is_flag:
        return typed != setting.default if setting.default else typed
    if setting.is_pairs:
        return _pairs(setting, typed)
    if setting.is_file and typed == STANDARD_INPUT:
        return read_standard_input()
    # In a list, the library would take a name with no known ending for a line of constraints.
    if setting.bundled == "constraints" and setting.repeats and not bare:
        return [read_file(name, setting.bundled) for name in typed]
    return typed


def _pairs(setting: Setting, typed: list[str]) -> Mapping[str, object]:
    pairs: dict[str, Any] = {}
    for text in typed:
        name, sign, value = text.partition("=")
        if not sign:
            raise PhonotaxError(Option(setting.name), f" takes NAME=VALUE, not {quoted(text)}.")
        pairs[name] = [*several(pairs.get(name)), value] if setting.repeats else value
    return pairs
