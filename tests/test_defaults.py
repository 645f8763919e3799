"""The command line's defaults are the library's.

A verb passes on only the options that differ from their defaults, so a mismatch would be silent.
"""

import inspect
from dataclasses import fields, is_dataclass
from importlib import import_module
from typing import get_args

import pytest

import phonotax
from phonotax.analysis.generation.request import Choices
from phonotax.analysis.tableaux.settings import Settings
from phonotax.cli import VERBS
from phonotax.cli.options import LexiconOptions, WordOptions
from phonotax.cli.stimuli import Choosing
from phonotax.formats.lexicons import Reading
from phonotax.formats.words import WordReading
from phonotax.keywords import several
from phonotax.models import kinds
from phonotax.web import server

# Options that the library takes with no signature to show a default. Each is tried below.
TRIED = {"distinct", "read_as", "confidence"}
FUNCTIONS = {
    "show": [phonotax.load],
    "convert": [phonotax.import_grammar, phonotax.export_grammar],
    "serve": [server.listening],
    "tableau": [phonotax.tableau, Settings],
    "learn": [phonotax.learn, *(kinds.model_class(kind).learn for kind in kinds.LEARNED)],
}


def defaults(function):
    parameters = inspect.signature(function).parameters.values()
    return {each.name: each.default for each in parameters if each.default is not each.empty}


def command_defaults(name):
    """With each group of options opened up."""
    function = getattr(import_module(f"phonotax.cli.{name}"), name)
    found = defaults(function)
    for parameter in inspect.signature(function).parameters.values():
        for group in filter(is_dataclass, get_args(parameter.annotation)):
            del found[parameter.name]
            found |= defaults(group)
    found.pop("view", None)
    return found


def is_unset(value):
    return value is None or value is False or value == ()


@pytest.mark.parametrize("verb", VERBS)
def test_every_default_of_a_command_is_the_librarys(verb):
    name = verb.replace("-", "_")
    library = {}
    for function in FUNCTIONS.get(verb) or [getattr(phonotax, name)]:
        for keyword, default in defaults(function).items():
            library.setdefault(keyword, []).append(default)
    for keyword, default in command_defaults(name).items():
        theirs = library.get(keyword, [])
        if verb == "learn" and default in (None, ()):
            continue  # Each kind of model has a default of its own.
        if not theirs:
            assert is_unset(default) or keyword in TRIED, keyword
        for other in theirs:
            assert list(map(str, several(other))) == list(map(str, several(default))), keyword


@pytest.mark.parametrize(
    ("group", "keywords"), [(LexiconOptions, Reading), (WordOptions, WordReading)]
)
def test_the_reading_options_are_the_librarys_keywords(group, keywords):
    assert {field.name for field in fields(group)} == set(keywords.__annotations__)


def test_the_choices_of_words_are_the_librarys_keywords():
    assert {*defaults(Choosing), *defaults(WordOptions)} == set(Choices.__annotations__)


def test_homophones_count_alike_by_default():
    words = ["p a", "p a", "t a"]
    stated = phonotax.read_lexicon(words, **defaults(LexiconOptions))
    assert len(stated) == len(phonotax.read_lexicon(words)) == 3


def test_plain_letters_are_read_alike_by_default():
    words = ["pit", "blit"]
    stated = phonotax.score(words, **defaults(WordOptions))
    assert stated.equals(phonotax.score(words))
    assert stated["read_as"].to_list() == ["P IH T", "B L IY T"]


def test_a_verdict_needs_the_same_confidence_by_default():
    request = {"model": "hayes2014", "n": 5, "sounds": "Latinate"}
    stated = phonotax.generate(**request, confidence=Choosing().confidence)
    assert stated.words.equals(phonotax.generate(**request).words)
