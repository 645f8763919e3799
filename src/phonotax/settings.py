"""Options, each declared once: as a field of the frozen settings type of a verb or a kind of model.

The library's keywords and docstrings, the command line's flags, a batch's plan and the page's
fields are all made from these declarations.
"""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import MISSING, dataclass, field, fields
from functools import cache, cached_property, wraps
from numbers import Integral, Real
from operator import ge, gt, le, lt
from os import PathLike
from types import NoneType, UnionType
from typing import (
    Any,
    ClassVar,
    Concatenate,
    Literal,
    ParamSpec,
    Self,
    TypeVar,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np

from phonotax.arrays import Progress
from phonotax.errors import Message, Option, PhonotaxError, quoted, suggestion

Keywords = ParamSpec("Keywords")
Chosen = TypeVar("Chosen", bound="Settings")
Owner = TypeVar("Owner")
Result = TypeVar("Result")

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_BOUNDS = {
    "least": (ge, "of at least"),
    "above": (gt, "above"),
    "most": (le, "up to"),
    "below": (lt, "below"),
}


def several(value: Any) -> list[Any]:
    """What is given as nothing, as one value, or as a list or tuple of them."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def setting(
    help: str,
    *,
    default: Any = MISSING,
    kw_only: bool = True,
    repeats: bool = False,
    column: bool = False,
    bundled: str = "",
    **bounds: float,
) -> Any:
    """Declare an option. A number's `bounds` are `least` or `above`, and `most` or `below`."""
    about = {"help": help, "repeats": repeats, "column": column, "bundled": bundled}
    return field(default=default, kw_only=kw_only, metadata=about | {"bounds": bounds})


@dataclass(frozen=True)
class Setting:
    """One declared option, as a front end sees it."""

    name: str
    type: Any
    # The type as it was written, with its aliases.
    annotation: str
    default: Any
    kw_only: bool
    # The title of the settings type that declares it.
    group: str
    help: str
    # It takes several values. It names a column. It may name a bundled file of this kind.
    repeats: bool
    column: bool
    bundled: str
    bounds: Mapping[str, float]

    @cached_property
    def _members(self) -> list[Any]:
        return _members(self.type)

    @property
    def required(self) -> bool:
        return self.default is MISSING

    @property
    def is_flag(self) -> bool:
        return self.type is bool

    @property
    def is_file(self) -> bool:
        return any(get_origin(each) is PathLike for each in self._members)

    @cached_property
    def choices(self) -> list[str]:
        literals = (each for each in self._members if get_origin(each) is Literal)
        return list(dict.fromkeys(word for each in literals for word in get_args(each)))

    @property
    def is_plain(self) -> bool:
        """Whether its values are numbers, truth values or text, which can be checked here."""
        plain = (NoneType, bool, int, float, str)
        return all(each in plain or get_origin(each) is Literal for each in self._members)

    @property
    def is_menu(self) -> bool:
        return all(each is NoneType or get_origin(each) is Literal for each in self._members)

    @property
    def takes_numbers(self) -> bool:
        return int in self._members or float in self._members

    @property
    def is_pairs(self) -> bool:
        return self.annotation.startswith("Mapping")

    def parsed(self, text: str) -> Any:
        """What a typed value stands for."""
        if self.is_flag:
            return self.checked(_TRUTH.get(text.lower(), text))
        for number in (each for each in (int, float) if each in self._members):
            with suppress(ValueError):
                return self.checked(number(text.replace("−", "-"))) if text else text
        return self.checked(text)

    def checked(self, value: Any) -> Any:
        """The value, with a choice in its usual spelling."""
        if value is None and (NoneType in self._members or self.default == ()):
            return self.default
        if not self.is_plain:
            return value
        listed = isinstance(value, list | tuple | range | np.ndarray)
        if listed and any(get_origin(t) is Sequence for t in (self.type, *get_args(self.type))):
            return tuple(map(self.checked, value))
        return self._one(value)

    def _one(self, value: Any) -> Any:
        simple = isinstance(value, str | Real | np.bool_)
        for choice in self.choices if simple else ():
            if str(value).casefold().replace("-", "") == choice.replace("-", ""):
                return choice
        kinds = {bool: Integral | np.bool_, int: Integral, float: Real, str: str}
        for kind in (each for each in kinds if each in self._members):
            if isinstance(value, kinds[kind]) and (kind is str or self._in_bounds(value)):
                return kind(value)
        shown = quoted(str(value)) if simple else f"a {type(value).__name__}"
        if self.is_menu:
            advice = suggestion(str(value), self.choices)
            raise PhonotaxError(Option(self.name), f" cannot be {shown}. {advice}")
        raise PhonotaxError(Option(self.name), f" takes {self._wanted}, not {shown}.")

    def _in_bounds(self, number: Any) -> bool:
        tests = (_BOUNDS[name][0](number, bound) for name, bound in self.bounds.items())
        return bool(number == number and all(tests))

    @property
    def _wanted(self) -> str:
        finite = {name: bound for name, bound in self.bounds.items() if np.isfinite(bound)}
        limits = " and ".join(f"{_BOUNDS[name][1]} {n:,.10g}" for name, n in finite.items())
        nouns = {
            bool: "yes or no",
            int: f"a whole number {limits}".strip(),
            float: f"a number {limits}".strip(),
            str: "the name of a column" if self.column else "text",
        }
        wanted = [noun for kind, noun in nouns.items() if kind in self._members]
        return ", or ".join([*wanted, *map(quoted, self.choices)])


def _members(hint: Any) -> list[Any]:
    """The alternatives of a union, and those of any sequence among them."""
    if get_origin(hint) in (Union, UnionType, Sequence):
        return [each for part in get_args(hint) for each in _members(part)]
    return [hint]


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(setting,))
class Settings:
    """A subclass is a frozen dataclass of `setting`s, each checked against its declaration."""

    title: ClassVar[str] = "Options"
    # Further settings, by the value of the option `kind`.
    kinds: ClassVar[Mapping[str, type[Settings]]] = {}

    def __init_subclass__(cls, title: str = "Options") -> None:
        cls.title = title
        dataclass(frozen=True, init=False, repr=False, eq=False)(cls)

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        declared = self.declared()
        keywords = self.named(arguments, keywords)
        self.check_known(keywords)
        for name, each in declared.items():
            if each.required and name not in keywords:
                raise TypeError(f"the argument {name!r} is missing")
            value = each.checked(keywords[name]) if name in keywords else each.default
            object.__setattr__(self, name, value)
        self.check()

    def check(self) -> None:
        """Refuse options that do not go together."""

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        """Its own settings and then those that it inherits, with the positional ones first."""
        types, found = get_type_hints(cls), {each.name: each for each in fields(cls)}  # type: ignore[arg-type]
        owners = {name: c for c in cls.__mro__ for name in inspect.get_annotations(c)}
        settings = (
            Setting(name, types[name], f.type, f.default, f.kw_only, owner.title, **f.metadata)  # type: ignore[attr-defined, arg-type]
            for name, owner in owners.items()
            if (f := found.get(name))
        )
        order = [name for name, each in found.items() if not each.kw_only]
        return dict.fromkeys(order) | {each.name: each for each in settings}  # type: ignore[return-value]

    @classmethod
    def offered(cls) -> dict[str, Setting]:
        """With the settings of every kind. Of two with one name, the first kind's stands."""
        offered = dict(cls.declared())
        for kind in cls.kinds.values():
            offered |= {n: each for n, each in kind.declared().items() if n not in offered}
        return offered

    @classmethod
    def kinds_with(cls, name: str) -> dict[str, Setting]:
        return {k: s.declared()[name] for k, s in cls.kinds.items() if name in s.declared()}

    @classmethod
    def named(cls, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
        names = [name for name, each in cls.declared().items() if not each.kw_only]
        if len(arguments) > len(names) or keywords.keys() & names[: len(arguments)]:
            raise TypeError(f"the positional arguments are {', '.join(names)}, each given once")
        return dict(zip(names, arguments, strict=False)) | dict(keywords)

    @classmethod
    def for_kind(cls, keywords: Mapping[str, Any]) -> type[Self]:
        """This type, joined with the settings of the kind that the keywords choose."""
        if not cls.kinds:
            return cls
        chooser = cls.declared()["kind"]
        kind = chooser.checked(keywords.get("kind", chooser.default))
        joined: type[Self] = _joined(cls, cls.kinds[kind])  # type: ignore[arg-type]
        for name in keywords.keys() - joined.declared().keys():
            if others := cls.kinds_with(name):
                raise PhonotaxError(
                    Option(name),
                    f" is no setting of the kind {kind}. It goes with ",
                    Option("kind", next(iter(others))),
                    ".",
                )
        return joined

    @classmethod
    def check_known(cls, names: Iterable[str]) -> None:
        for name in sorted(set(names) - cls.declared().keys()):
            advice = suggestion(name, cls.offered())
            raise PhonotaxError(f"There is no option {quoted(name)}. {advice}")

    @classmethod
    def parsed(cls, typed: Mapping[str, Any]) -> dict[str, Any]:
        """Keywords from what a user typed. Whatever is not text stays as it is."""
        chosen = cls.for_kind(typed)
        chosen.check_known(typed)

        def read(name: str, value: Any) -> Any:
            if isinstance(value, list | tuple):
                return [read(name, each) for each in value]
            return chosen.declared()[name].parsed(value) if isinstance(value, str) else value

        return {name: read(name, value) for name, value in typed.items()}

    def shared_with(self, part: Callable[..., Chosen], **changes: Any) -> Chosen:
        """The settings of another type, with the values of those that the two share."""
        shared = part.declared().keys() & self.declared().keys()  # type: ignore[attr-defined]
        return part(**{name: getattr(self, name) for name in shared} | changes)

    def given(self, name: str) -> bool:
        """Whether an option is set to anything but its default."""
        value, default = getattr(self, name), self.declared()[name].default
        if default is None or isinstance(default, tuple):
            return bool(several(value))
        return bool(value != default)

    def refuse(self, names: Collection[str], *why: str | Option) -> None:
        """An error, if any of these options is given."""
        for name in filter(self.given, names):
            raise PhonotaxError(Option(name), " ", Message(*why), ".")

    def needs(self, name: str, other: str) -> None:
        if not self.given(other):
            self.refuse([name], "needs ", Option(other))


@cache
def _joined(*bases: type) -> Any:
    return type(bases[0].__name__, bases, {"__module__": bases[0].__module__})


class Seeded(Settings):
    seed: int = setting("The same seed gives the same result.", default=0, least=0)


class Slow(Settings):
    progress: Progress | None = setting(
        "Called with what is being done, the steps finished, and the total if known.", default=None
    )


class Parallel(Slow, title="Cores and clusters"):
    jobs: int = setting("How many cores to use; -1 for all.", default=1, least=-1)
    cluster: str | None = setting("The address of a Dask scheduler to run on.", default=None)


def verb(
    settings: Callable[Keywords, Chosen],
) -> Callable[[Callable[[Chosen], Result]], Callable[Keywords, Result]]:
    """Turn a function of a settings object into one that takes those settings as its arguments."""
    return lambda function: _taking(function, settings, 0)


def method(
    settings: Callable[Keywords, Chosen],
) -> Callable[[Callable[[Owner, Chosen], Result]], Callable[Concatenate[Owner, Keywords], Result]]:
    """As `verb`, for a method."""
    return lambda function: _taking(function, settings, 1)


def _taking(function: Callable[..., Any], settings: Any, leading: int) -> Any:
    @wraps(function)
    def called(*arguments: Any, **keywords: Any) -> Any:
        keywords = settings.named(arguments[leading:], keywords)
        return function(*arguments[:leading], settings.for_kind(keywords)(**keywords))

    offered, own, blank = (
        settings.offered().values(),
        inspect.signature(function),
        inspect.Parameter,
    )
    parameters = [
        blank(
            each.name,
            blank.KEYWORD_ONLY if each.kw_only else blank.POSITIONAL_OR_KEYWORD,
            default=blank.empty if each.required else each.default,
            annotation=each.annotation,
        )
        for each in offered
    ]
    called.__dict__.update(
        __signature__=own.replace(parameters=[*own.parameters.values()][:leading] + parameters),
        settings=settings,
    )
    called.__annotations__ = {each.name: each.type for each in offered} | {
        "return": own.return_annotation
    }
    summary, returns, rest = (inspect.getdoc(function) or "").partition("Returns\n")
    described = "".join(_described(each, settings.kinds_with(each.name)) for each in offered)
    called.__doc__ = f"{summary}Parameters\n----------\n{described}\n{returns}{rest}"
    return called


def _described(setting: Setting, kinds: Mapping[str, Setting]) -> str:
    """An entry of a docstring in NumPy's style."""
    entries = ""
    for each in {id(s.help): s for s in kinds.values()}.values() or [setting]:
        default = "" if each.required else f", default {each.default!r}"
        users = ", ".join(kind for kind, other in kinds.items() if other.help is each.help)
        text = f"For {users}. {each.help}" if users else each.help
        entries += f"{each.name} : {each.annotation}{default}\n{textwrap.indent(text, '    ')}\n"
    return entries
