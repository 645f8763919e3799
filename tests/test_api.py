"""The library as an editor, a type checker and `help` see it."""

import ast
import inspect
import pickle
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import phonotax
from phonotax import commands
from phonotax.errors import Option, PhonotaxError, PhonotaxWarning, Place, worded
from phonotax.settings import Settings, setting
from phonotax.web.tasks import EXPLAIN, TASKS
from scripts import reference

SOURCES = sorted(Path(phonotax.__file__).parent.rglob("*.py"))
VERBS = [name for name in phonotax.__all__ if name[0].islower()]

SCRIPT = """
import pandas, polars, phonotax

grammar: phonotax.MaxentGrammar = phonotax.learn("english", max_constraints="auto", ignore="stress")
bigrams: phonotax.NgramModel = phonotax.learn(lexicon=["p a"], kind="ngram", order=2)
sorter: phonotax.ComparativeGrammar = phonotax.compare("english-latinate", folds=5)
theories: phonotax.SideBySide = phonotax.tableau("t.txt", "all")
ours: polars.DataFrame = phonotax.score(["blɪk"], [grammar, "english"], over="onset")
theirs: pandas.DataFrame = phonotax.measures(pandas.DataFrame(), only="neighbors")
theirs = grammar.score(pandas.DataFrame(), form="ipa")
phonotax.lern("english")  # wrong
phonotax.learn("english", nonsense=1)  # wrong
phonotax.learn("english", order=2)  # wrong
phonotax.learn("english", "ngram", order="two")  # wrong
phonotax.score(["blɪk"], over="coda")  # wrong
phonotax.search()  # wrong
phonotax.generate(sylables=2)  # wrong
grammar.score(["blɪk"], raed_as="sounds")  # wrong
size: int = phonotax.learn("english")  # wrong
ours = phonotax.score(pandas.DataFrame())  # wrong
phonotax.explain("blɪk").verdikt  # wrong
"""


def test_mypy_refuses_just_the_wrong_lines_of_a_script(write):
    script = write("script.py", SCRIPT)
    cache = Path(__file__).parents[1] / ".mypy_cache" / "script"
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--cache-dir",
        cache,
        "--follow-imports=silent",
        script,
    ]
    report = subprocess.run(command, capture_output=True, text=True, cwd=script.parent).stdout
    wrong = {str(n) for n, line in enumerate(SCRIPT.split("\n"), 1) if line.endswith("# wrong")}
    assert set(re.findall(r"script.py:(\d+): error", report)) == wrong, report


@pytest.mark.parametrize("name", VERBS)
def test_help_shows_each_parameter_with_its_type_and_meaning(name):
    function = getattr(phonotax, name)
    for parameter in inspect.signature(function).parameters.values():
        assert parameter.kind != parameter.VAR_KEYWORD
        assert str(parameter.annotation) not in ("Any", "typing.Any")
        assert re.search(rf"^\s*{parameter.name} : .+\n    ", function.__doc__, re.MULTILINE)
    assert "Returns" in function.__doc__
    assert ">>> " in function.__doc__


def test_the_reference_is_up_to_date():
    """The tests of the manual then run every docstring's example."""
    assert reference.PAGE.read_text(encoding="utf-8") == reference.reference(), "make reference"


@pytest.mark.parametrize(
    "verb", [phonotax.score, phonotax.measures, phonotax.load("english").score]
)
def test_a_pandas_frame_comes_back_with_its_index_and_types(verb):
    given = pd.DataFrame({"form": ["blɪk", "bl%k"], "when": pd.to_datetime(["2020-01-02"] * 2)})
    given.index = pd.Index(["b", "a"], name="id")
    result = verb(given)
    pd.testing.assert_frame_equal(result[given.columns], given)
    assert result["read_as"].isna().tolist() == [False, True]
    assert list(result.columns[2:]) == verb(pl.DataFrame({"form": ["blɪk"]})).columns[1:]


@pytest.mark.parametrize(
    ("call", "nearest"),
    [
        (lambda: phonotax.learn("english", max_constraint=3), "max_constraints"),
        (lambda: phonotax.learn("english", "ngram", smothing="none"), "smoothing"),
        (lambda: phonotax.score("pit", raed_as="sounds"), "read_as"),
        (lambda: phonotax.generate(sylables=2), "syllables"),
        (lambda: phonotax.tableau("t.txt", sigm=1), "sigma"),
    ],
)
def test_a_misspelt_keyword_gets_the_nearest_one(call, nearest):
    with pytest.raises(PhonotaxError, match=f'Did you mean "{nearest}"'):
        call()


def test_an_error_has_its_place_and_option_and_each_front_end_words_it(write):
    path = write("words.csv", "form\npa\ntø\n".encode("cp1252"))
    with pytest.raises(PhonotaxError) as caught:
        phonotax.check(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.place, error.option) == (Place(str(path), "line", 3), "encoding")
    assert 'encoding="windows-1252"' in str(error)
    assert "--encoding windows-1252" in worded(error.message, commands.as_flag)
    assert "“windows-1252” for “Encoding”" in worded(error.message, TASKS["check"].wording)
    with pytest.raises(PhonotaxError) as caught:
        phonotax.measures(["pa"], path)
    assert caught.value.option == "lexicon_encoding"


def test_a_note_has_its_place_and_option(write):
    path = write("twice.tsv", "word\tform\na\tp a\na\tp a\n")
    with pytest.warns(PhonotaxWarning) as notes:
        phonotax.check(path)
    assert (notes[0].message.place.source, notes[0].message.option) == (str(path), "distinct")


def test_auto_is_a_size_for_learn_as_for_compare(command, write):
    words = write("words.txt", "pata\ntipi\nkapi\n")
    assert command("learn", words, "--max-constraints", "auto") == command("learn", words)


def test_settings_are_frozen_and_checked():
    class Trial(Settings):
        size: int = setting("A size.", default=1, least=1)

    with pytest.raises(AttributeError):
        Trial().size = 2
    with pytest.raises(PhonotaxError, match="a whole number of at least 1"):
        Trial(size=0)
    assert Trial.parsed({"size": "3"}) == {"size": 3}


def test_messages_name_only_options_that_exist():
    declared = {"port", "project"} | {
        n for v in VERBS for n in inspect.signature(getattr(phonotax, v)).parameters
    }
    named = {n for path in SOURCES for n in re.findall(r'Option\("(\w+)"', path.read_text("utf-8"))}
    assert len(named) > 20
    assert named - declared == set()


def test_no_flag_is_written_below_the_command_line():
    below = [path for path in SOURCES if path.parent.name != "cli"]
    assert [p.name for p in below if re.search(r"(?<![\w-])--[a-z]", p.read_text("utf-8"))] == []


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text("utf-8")) for path in SOURCES)
    names = Counter(n.name for tree in trees for n in ast.walk(tree) if isinstance(n, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []


@pytest.mark.parametrize("task", [EXPLAIN, *TASKS.values()], ids=lambda task: task.verb)
def test_the_page_never_takes_typed_text_for_a_path(task):
    typed = [
        each.name
        for each in task.fields
        if each.setting.is_file and each.widget in ("text", "lines")
    ]
    # A word is never opened as a file, and nor are weights that have an equals sign.
    assert set(typed) <= {"word", "weights"}


def test_scoring_imports_no_learner():
    saved = sorted(map(str, (Path(__file__).parent / "saved" / "v1").glob("*.json")))
    code = "import sys, phonotax; phonotax.score('p a', sys.argv[1:]); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code, *saved], capture_output=True, check=True)
    assert b"phonotax.models.maxent.grammar" in run.stdout
    assert b"phonotax.learning" not in run.stdout


def test_the_wording_of_a_switch():
    assert commands.as_flag(Option("words", False)) == "--no-words"
    assert commands.as_flag(Option("n", 3)) == "-n 3"
