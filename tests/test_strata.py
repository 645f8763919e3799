"""Finding strata, in invented lexicons whose strata are known."""

import itertools
import json

import numpy as np
import polars as pl
import pytest

import phonotax
from phonotax import PhonotaxError
from phonotax.phonology.lexicon import Lexicon


def invented(number, *strata, seed=0):
    """Each stratum is its consonants and vowels. Words are two to four syllables."""
    random, rows = np.random.default_rng(seed), []
    for kind in np.arange(number) % len(strata):
        shape = strata[kind] * random.integers(2, 5)
        rows.append(("".join(random.choice(list(sounds)) for sounds in shape), f"s{kind}"))
    return pl.DataFrame(rows, ["form", "truth"], orient="row")


@pytest.fixture(scope="module")
def layered():
    return invented(1200, ("ptkmn", "aiu"), ("ptkmn", "aiu"), ("bdɡln", "aeo"))


@pytest.fixture(scope="module")
def found(layered):
    return phonotax.strata(layered, max_constraints=3)


def test_two_strata_are_found_and_the_larger_is_first(found):
    assert found.populations == ("1", "2")
    assert found.gains[0] > 1.25 > found.gains[1]
    assert ((found.words["truth"] == "s2") == (found.words["stratum"] == "2")).mean() > 0.98
    assert found.table["share"].to_list() == pytest.approx([2 / 3, 1 / 3], abs=0.02)
    assert all(set(word) & set("bdɡleo") for word in found.typical["2"])


def test_the_grammar_explains_the_split_and_has_no_tests(found):
    assert found.grammar.settings["agreement"] > 0.95
    assert found.grammar.table["wald_p"].null_count() == 4


def test_a_saved_model_scores_new_words_and_its_parts_are_the_log_odds(found, tmp_path):
    model = phonotax.load(found.save(tmp_path / "m.json", words=False))
    native, loan, odd = model.score(["pitaku", "bedolo", "bezolo"])["p_2"]
    assert native < 0.01 and loan > 0.99 and odd > 0.9
    assert not model.holds_words
    explained = model.explain("pana")
    odds = abs(np.log(explained.values["p_1"] / explained.values["p_2"]))
    assert sum(part.value for part in explained.parts) == pytest.approx(odds)


def test_the_probabilities_of_all_strings_sum_to_one():
    model = phonotax.strata(
        ["pa", "ap", "a", "pap"] * 3
        + ["pa" + "".join(s) for s in itertools.product("pa", repeat=4)],
        strata=2,
        max_constraints=0,
    )
    strings = (s for n in range(15) for s in itertools.product(range(2), repeat=n))
    total = np.exp(model.mixture.joint(Lexicon.of(model.inventory, strings))).sum()
    assert 0.95 < total <= 1


def test_vowel_harmony_with_a_transparent_vowel_is_one_stratum():
    words = invented(1500, ("ptkmn", "iea"), ("ptkmn", "uoa"))
    assert phonotax.strata(words).populations == ("1",)


def test_parupa_has_one_stratum(data):
    assert phonotax.strata(data / "known_grammars" / "parupa" / "words.txt").populations == ("1",)


def test_a_few_labels_name_the_strata(layered):
    labels = ["old", "old", "New"] * 2 + [None] * (len(layered) - 6)
    model = phonotax.strata(layered.with_columns(label=pl.Series(labels)), max_constraints=0)
    assert model.score("bedolo")["p_New"].item() > 0.99
    assert model.populations == ("New", "old")


def test_a_full_column_of_labels_is_not_used_unless_asked(layered):
    with pytest.warns(phonotax.PhonotaxWarning, match='the column "label" is not used'):
        model = phonotax.strata(layered.rename({"truth": "label"}), strata=2, max_constraints=0)
    assert model.populations == ("1", "2")


def test_the_command_gives_every_word_and_a_report(command, write, layered, tmp_path):
    words = write("words.tsv", layered.head(300).write_csv(separator="\t"))
    options = ("--strata", "2", "--max-constraints", "0")
    outcome = command("strata", words, *options, "-o", "m.json", "--report", "r.html")
    assert list(outcome.rows[0]) == ["form", "truth", "stratum", "p_1", "p_2"]
    assert len(outcome.rows) == 300
    assert "most typical words" in (tmp_path / "r.html").read_text("utf-8")
    assert len(json.loads(command("show", "m.json", "--json").out)["strata"]) == 2


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (10, {}, "cannot be found among 10 distinct words"),
        (99, {"label": "truth", "strata": 2}, "names 3 strata"),
        (99, {"strata": 40}, "up to 12"),
    ],
)
def test_what_cannot_be_done_is_refused(layered, rows, options, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.strata(layered.head(rows), **options)
