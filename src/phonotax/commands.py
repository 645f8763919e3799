"""A call of the library as a command: for the command line to read, and the page to show."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import phonotax
from phonotax.errors import Option


class Verb(NamedTuple):
    summary: str
    # The module of `cli` that runs it, and the settings that are written with no flag.
    module: str
    bare: tuple[str, ...] = ()


VERBS = {
    "score": Verb("Score words with a model.", "words", ("words",)),
    "explain": Verb("Show why a word gets its score.", "words", ("word",)),
    "transcribe": Verb("Give the sounds of spellings.", "words", ("words",)),
    "spell": Verb("Give the spellings of transcriptions.", "words", ("words",)),
    "search": Verb("Find the words that match a pattern.", "lexicons", ("pattern",)),
    "check": Verb("Show how a word list is read.", "lexicons", ("lexicon",)),
    "learn": Verb("Learn which sound sequences a language allows.", "grammars", ("lexicon",)),
    "compare": Verb(
        "Learn what tells groups of words apart.", "comparisons", ("lexicon", "versus")
    ),
    "strata": Verb(
        "Find a lexicon's strata, with no labels or a few.", "comparisons", ("lexicon",)
    ),
    "measures": Verb("Give every standard wordlikeness measure in one table.", "words", ("words",)),
    "ratings": Verb("Find what explains speakers' ratings.", "ratings", ("source",)),
    "tableau": Verb(
        "Evaluate or learn tableaux under maxent, harmonic grammar or OT.", "tableau", ("source",)
    ),
    "observed-expected": Verb(
        "Count how often patterns occur together, against chance.", "lexicons", ("lexicon",)
    ),
    "generate": Verb("Make new words.", "stimuli"),
    "design": Verb("Make a set of nonce words for an experiment.", "stimuli", ("constraints",)),
    "batch": Verb("Run one job over many lexicons or settings.", "batch", ("verb", "lexicons")),
    "show": Verb("Show a saved model.", "grammars", ("source",)),
    "convert": Verb(
        "Bring in, or write out, a grammar of the Java learners.", "grammars", ("grammar",)
    ),
    "serve": Verb("Open phonotax as a page in your browser.", "serve"),
}
_FUNCTIONS = {"show": "load", "convert": "import_grammar"}
# The keywords whose flags have other names.
_SPELLINGS = {
    "n": ("n", "number"),
    "output": ("output", "o"),
    "sides": ("side",),
    "settings": ("set",),
}


def library_verb(verb: str) -> Any:
    """The library's function for a command. Its attribute `settings` is their type."""
    return getattr(phonotax, _FUNCTIONS.get(verb, verb.replace("-", "_")))


def flags(keyword: str, *, off: bool = False) -> list[str]:
    """An option's names, the usual one first. With `off`, those that turn it off."""
    names = _SPELLINGS.get(keyword, [f"{'no_' * off}{keyword}".replace("_", "-")])
    return ["-" * min(len(name), 2) + name for name in names]


def as_flag(option: Option) -> str:
    """The command line's wording of an option in a message."""
    flag = flags(option.name, off=option.value is False)[0]
    if option.value is None or isinstance(option.value, bool):
        return flag
    return f"{flag} {shell_word(str(option.value))}"


def arguments(verb: str, texts: Mapping[str, Iterable[str | bool]]) -> list[str]:
    """The command that gives each keyword these values."""
    bare, named = [], []
    for keyword, values in texts.items():
        for value in values:
            flag = flags(keyword, off=value is False)[0]
            if isinstance(value, bool):
                named.append(flag)
            elif keyword in VERBS[verb].bare:
                bare.append(value)
            else:
                named += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    if any(text.startswith("-") for text in bare):
        return [verb, *named, "--", *bare]
    return [verb, *bare, *named]


def command_text(arguments: Iterable[str]) -> str:
    """A phonotax command, quoted for this system's shell."""
    return " ".join(map(shell_word, ["phonotax", *arguments]))


def shell_word(text: str) -> str:
    """One argument, for a POSIX shell, or else for both cmd and PowerShell.

    In their double quotes, both take a doubled quote for one, and `< > | & ( ) { } # ; ,` for text.
    Only PowerShell's single quotes guard `$name` and a backtick from it, so such text gets those.
    """
    if os.name != "nt":
        return shlex.quote(text)
    if re.fullmatch(r"--?[\w-]+|(?!-)[\w+=:./\\-]+", text):
        return text
    if re.search(r"[`“”„]|\$[\w{($?^]", text) and not re.search("[&|<>]", text):
        return "'" + re.sub("(['‘’‚‛])", r"\1\1", text) + "'"
    return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", text) + '"'
