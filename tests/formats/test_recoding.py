"""Lists with no transcriptions: tables of letters, and Epitran."""

import sys

import pytest

import phonotax
from phonotax import PhonotaxError, PhonotaxWarning
from phonotax.formats import recoding

LETTERS = {
    "letters": ["ch", "c", "ng", "ng'", "x", "h"],
    "sounds": ["tʃ", "k", "ŋ ɡ", "ŋ", "k s", ""],
}


def forms(words, **options):
    return phonotax.read_lexicon(words, **options).forms.to_list()


def test_the_longest_entry_is_taken_and_other_letters_stay():
    with pytest.warns(PhonotaxWarning, match='does not list "y". If'):
        read = forms(["Chaca", "ng'onga", "haxay"], recode=LETTERS)
    assert read == ["tʃ a k a", "ŋ o ŋ ɡ a", "a k s a y"]


@pytest.mark.filterwarnings("error")
def test_letters_that_are_plainly_sounds_get_no_note():
    assert forms(["chapo"], recode=LETTERS) == ["tʃ a p o"]
    model = phonotax.learn(["y a", "a y"], "ngram")
    assert model.score(["ya"], recode=LETTERS)["note"].item() is None


def test_a_cldf_profile_has_edges_silent_letters_and_other_columns(write):
    rows = ["Grapheme\tFrequency\tIPA", "^\t1\tNULL", "$\t1\tNULL", "^r\t1\tr", "r\t1\tɾ"]
    rows += ["e$\t1\tNULL", "e\t1\te", "a\t1\ta", "á\t1\tá/a", "aa\t1\taː"]
    profile = write("orthography.tsv", "\n".join(rows))
    assert forms(["rere", "raara\u0301"], recode=profile) == ["r e ɾ", "r aː ɾ a"]


@pytest.mark.parametrize("content", ["c,k\nq,k\n", "old\tnew\nc\tk\nq\tk\n"])
def test_a_table_needs_no_header(write, content):
    assert forms(["caqa"], recode=write("table.txt", content)) == ["k a k a"]


def test_spaced_symbols_are_renamed_whole_and_keep_their_stress():
    merge = {"old": ["AO", "t"], "new": ["AA", "d"]}
    assert forms(["K AO1 T", "L AO0"], recode=merge) == ["K AA1 T", "L AA0"]
    assert forms(["t a tʃ a", "tʰ a"], recode=merge) == ["d a tʃ a", "tʰ a"]


def test_marks_stay_with_their_sounds_in_unspaced_ipa():
    merge = {"old": ["a", "t"], "new": ["ɑ", "d"]}
    assert forms(["ˈtaːt͡ʃi"], recode=merge) == ["d ˈɑː t͡ʃ i"]


def test_a_model_of_recoded_words_knows_their_spellings(command, write):
    write("words.txt", "chaca\ncachi\ntaca\n")
    write("letters.csv", "ch,tʃ\nc,k\n")
    command("learn", "words.txt", "--recode", "letters.csv", "--kind", "neighbors", "-o", "m.json")
    (known,) = command("score", "chaca", "--model", "m.json").rows
    (new,) = command("score", "caca", "--model", "m.json", "--recode", "letters.csv").rows
    assert (known["read_as"], new["neighbor_words"]) == ("tʃ a k a", "chaca, taca")


@pytest.mark.parametrize(
    ("content", "message"),
    [("c,k\nc,s\n", 'line 2: "c" is listed again'), ("a,b,c\nd,e,f\n", "needs two columns")],
)
def test_an_unclear_table_is_refused(write, content, message):
    with pytest.raises(PhonotaxError, match=message):
        forms(["ca"], recode=write("table.csv", content))


def test_epitran_reads_a_language_by_its_code():
    assert forms(["perro", "Pero", "chico"], language="spa") == ["p e r o", "p e ɾ o", "t͡ʃ i k o"]


@pytest.mark.parametrize(
    ("code", "message"),
    [("spa-Latin", 'Did you mean "spa-Latn"'), ("eng-Latn", "English needs no")],
)
def test_a_language_without_rules_is_refused(code, message):
    with pytest.raises(PhonotaxError, match=message):
        forms(["perro"], language=code)


def test_without_epitran_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "epitran.simple", None)
    recoding._epitran.cache_clear()
    with pytest.raises(PhonotaxError, match=r"phonotax\[languages\]"):
        forms(["perro"], language="spa-Latn")
