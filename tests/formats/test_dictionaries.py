"""Dictionaries as they are published: their layouts, their conventions and their few bad rows."""

import io
import re
import shlex
import sys
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import phonotax
from phonotax import PhonotaxError, PhonotaxWarning
from phonotax.formats.sources import Upload
from phonotax.phonology.omissions import without_rare_segments

WORDS = [" ".join(each) for each in product("ptkmn", "aiu", "ptkmn", "aiu")]


def read(text, **reading):
    return phonotax.read_lexicon(Upload("words.txt", text.encode()), **reading)


def table(forms):
    return "word\tform\n" + "".join(f"w{n}\t{form}\n" for n, form in enumerate(forms))


THREE = ["aɪ", "tʃ a t", "m uː n"]
LAYOUTS = {
    "no header": "I\taɪ\nchat\ttʃ a t\nmoon\tm uː n\n",
    "quotation marks in headwords": '"I\taɪ\n"chat"!\ttʃ a t\nmoon"\tm uː n\n',
    "one space": "word phones\neye aɪ\nchat tʃ a t\nchat tʃ a t\nchat tʃ a t\nmoon m uː n\n",
    "numbered variants": "eye aɪ\nchat tʃ a t\nmoon(2) m uː n\n",
    "probabilities": "I\t0.9\t0.1\t1.0\t1.0\taɪ\nchat\ttʃ a t\nmoon\t0.5\tm uː n\n",
    "noise": "<unk>\tspn\r\nI\taɪ\r\nchat\ttʃ a t\r\n<eps>\tsil\r\nmoon\tm uː n\r\nm\tm uː n\r\n",
    "CLDF": "ID,Form,Segments\n1,I,aɪ\n2,chat,ch/tʃ a + t\n3,moon,m oo/uː n e/\n",
    "Toolbox": "\\_sh v3.0\n\n\\lx I\n\\ph a͡ɪ\n\\lx chat\n\\ge a\nb\n\\ph t͡ʃat\n\\lx m\n\\ph muːn",
    **{f"parted by {mark}": table(f.replace(" ", mark) for f in THREE) for mark in "._|-,;/"},
    "parted by commas and spaces": table(form.replace(" ", ", ") for form in THREE),
    "a cell for each segment": "aɪ\ntʃ\ta\tt\nm\tuː\tn\n",
    "Python's lists": table(str(form.split()) for form in THREE),
    "a space, then no more": "I a͡ɪ\nchat t͡ʃat\nmoon muːn\n",
    "eSpeak": table(["a\u200dɪ", "(en)t\u200dʃat(fr)", "muːn"]),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_gives_the_same_words(text):
    forms = read(text).forms.str.replace_all("\u0361", "").unique(maintain_order=True)
    assert forms.to_list() == THREE


@pytest.mark.parametrize(
    "first", ["O\to", "ai\tai", "item\titem", "word\tw o r d", "A\tEY1", "form\t/form/"]
)
def test_no_first_row_is_lost_as_a_header(first):
    assert len(read(f"{first}\nbal\tb a l\ndere\td e r e\nkum\tk u m\n")) == 4


@pytest.mark.parametrize("heading", ["SR", "Sounds"])
def test_an_unknown_heading_is_no_word_although_the_list_has_it(heading):
    assert len(read(f"lemma\t{heading}\nbal\tb a l\nlemma\tl e m a\nkum\tk u m\n")) == 3


def test_a_heading_among_the_words_is_a_word():
    assert len(read("ʃip\tʃɪp\nsong\tsɒŋ\nstem\tstem\nthin\tθɪn\nthing\tθɪŋ\n")) == 5


@pytest.mark.parametrize(
    "cell",
    [
        *("/pata/, /bata/", "/pata/ /bata/", "[pata];[bata]", "/pata/ or /bata/", "/pata, bata/"),
        *("pata, bata", "pata;bata", "pata ~ bata", "pata/bata", "pata | bata", '"pata\nbata"'),
        *("p a t a ~ b a t a", "p a t a , b a t a"),
    ],
)
def test_each_pronunciation_in_a_cell_is_a_word(cell):
    words = read(table(["kimu", cell, "solo"]))
    assert words.forms.to_list() == ["k i m u", "p a t a", "b a t a", "s o l o"]
    assert words.table.select("word", "variant").rows()[1:3] == [("w1", "1"), ("w1", "2")]


@pytest.mark.parametrize("cell", ["k æ/ɑ t", "ta|ra", "fɑː(r)"])
def test_a_mark_with_two_readings_is_asked_about(cell):
    with pytest.raises(PhonotaxError, match=r"line 3: .*variant"):
        read(table(["kimu", cell]))


def test_lexique_is_known_by_its_columns_unless_a_chart_has_its_codes():
    text = "ortho\tphon\nvingt\tv5\nagneau\taNo\n"
    assert read(text).forms.to_list() == ["v ɛ̃", "a ɲ o"]
    assert read(text, features=["v", "5", "N", "@"]).forms.to_list() == ["v 5", "a N o"]


@pytest.mark.parametrize("bad", ["p a % t", "\u0303", "", "p a (t)", "p a\tt a"])
def test_a_few_bad_rows_teach_what_the_clean_list_does(bad):
    text = table([*WORDS[:100], bad, *WORDS[100:]])
    with pytest.warns(PhonotaxWarning, match="left out 1 of 226 rows as unreadable: line 102"):
        model = phonotax.learn(Upload("words.txt", text.encode()), "class-bigram")
    clean = phonotax.learn(WORDS, "class-bigram")
    assert model.inventory.to_json() == clean.inventory.to_json()
    assert model.score(WORDS).equals(clean.score(WORDS))
    with pytest.raises(PhonotaxError, match="line 102"):
        phonotax.learn(Upload("words.txt", text.encode()), "class-bigram", strict=True)


def test_the_two_per_cent_are_for_all_causes_together():
    assert phonotax.learn([*WORDS[:98], "p % a", "ˈ"], "class-bigram")
    with pytest.raises(PhonotaxError, match=r'3 of 100 .* commonest cause, in 2: "%"'):
        phonotax.learn([*WORDS[:97], "p % a", "% a", "ˈ"], "class-bigram")


def test_check_lists_every_bad_row_and_score_keeps_them(command, write):
    write("words.tsv", table([*WORDS, *["pa(t)"] * 15]))
    refused = command("check", "words.tsv")
    assert (refused.status, refused.err.count("cannot be read: ")) == (2, 15)
    checked = command("check", "words.tsv", "--skip-unreadable")
    assert (len(checked.rows), len(re.findall(r"Line \d+: .*optional", checked.err))) == (225, 15)
    assert len(command("score", "--file", "words.tsv").rows) == 240


@pytest.mark.parametrize("bad", ["p % a", "\u0303"])
def test_a_row_that_is_not_wanted_stops_nothing(bad):
    words = {"form": [*WORDS[:5], bad], "kind": ["word"] * 5 + ["typo"]}
    model = phonotax.learn(words, "class-bigram", where="not kind is typo")
    assert model.inventory.segments == phonotax.read_lexicon(WORDS[:5]).inventory.segments


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("blik\tblig\nship\tʃɪp\nsing\tsɪŋ\n", [2, 3]),
        (table(["pata", "kimu", "ˈ"]), [2]),
        ("ID,Language_ID,Form,Segments\n1,Old Norse,a,p a\n2,b,i,p i\n", [1]),
        ("\\lx pa\n\\ph ba\n\\lx ti\n\\lx ku\n", [1]),
        ("ortho\tphon\nvent\tv@\n", []),
    ],
    ids=range(5),
)
def test_advice_works_when_it_is_followed(command, write, text, words):
    write("words.txt", text)
    said = command("check", "words.txt").err
    pieces = re.findall(r"(?:give|with) (--\S+(?: '.*?'| \w+)?(?: and --\S+ '.*?')?)", said)
    followed = [
        command("check", "words.txt", *shlex.split(p.rstrip(".").replace(" and ", " ")))
        for p in pieces
    ]
    assert [len(outcome.rows) for outcome in followed] == words


def test_rare_segments_make_room_and_few_words_are_lost():
    lexicon = phonotax.read_lexicon([*WORDS, "pʲ a", "ʈ a"])
    with pytest.warns(PhonotaxWarning, match="Read pʲ as p. Left out 1 word of 227, with ʈ"):
        fewer = without_rare_segments(lexicon, 8)
    assert (fewer.forms.to_list(), len(fewer.inventory)) == ([*WORDS, "p a"], 8)
    assert without_rare_segments(lexicon, 6) is lexicon


def test_a_chart_row_matters_only_if_a_word_uses_it():
    rows = ["segment\tsyllabic\tnasal", "p\t-\t-", "a\t+\t-", "mb\t-\t+,-"]
    chart = Upload("chart.tsv", "\n".join(rows + [f"x{n}x\t-\t+" for n in range(1500)]).encode())
    assert phonotax.read_lexicon(["papa"], features=chart).inventory.segments == ("p", "a")
    with pytest.raises(PhonotaxError, match=r'line 4: "mb" has "\+,-"'):
        phonotax.read_lexicon(["mb a"], features=chart)


@pytest.mark.parametrize("name", ["chart.tsv", "chart.csv", "chart.xlsx"])
def test_a_saved_chart_reads_back_as_it_was(command, write, name):
    words = write("words.txt", "p ˈæi t\nt æy tʃ a˥\n")
    assert command("check", words, "--save-chart", name).status == 0
    again, plain = (phonotax.read_lexicon(words, features=f).inventory for f in (name, None))
    assert again.to_json() == plain.to_json()


def test_a_chart_adds_rows_values_and_features_to_the_built_in_one(write):
    chart = write("more.tsv", "built-in\tback\tnas\tharmonic\na\t+\t\t+\nN\t\t+\n")

    def found(pattern):
        return phonotax.search(pattern, ["a", "u", "i", "N", "m"], features=chart).words["form"]

    assert list(found("[+back]")) == ["a", "u"]
    assert list(found("[+nasal]")) == ["N", "m"]
    assert list(found("[+harmonic,+low]")) == ["a"]


def test_a_dash_is_standard_input(command, monkeypatch):
    for arguments in (["score", "--file", "-"], ["check", "-"]):
        monkeypatch.setattr(
            sys, "stdin", io.TextIOWrapper(io.BytesIO("blɪk\nbnɪk\n".encode()), "utf-8")
        )
        assert [row["form"] for row in command(*arguments).rows] == ["blɪk", "bnɪk"]


CASES = {
    "aligner_dictionary": "probabilities.dict one_space.dict noise.dict",
    "cldf_forms": "forms.csv slash_tokens.csv",
    "first_row_one_segment": "words.tsv advice_followed.tsv",
    "language_flags": "words.tsv",
    "lexique_notation": "words.tsv",
    "sampa_apostrophe_stress": "words.tsv",
    "segment_separators": "dots.csv dots_capitals.csv",
    "toolbox_lexicon": "lexicon.db",
    "unreadable_rows": "words.tsv stray_symbol.tsv",
    "variants_in_cell": "dictionary.txt",
}


@pytest.mark.parametrize("folder", CASES)
def test_a_published_layout_reads_and_scores_as_the_clean_file(cases, folder):
    clean = phonotax.read_lexicon(cases / folder / "clean.tsv")
    notation = "xsampa" if "sampa" in folder else None
    for path in (cases / folder / name for name in CASES[folder].split()):
        skip = folder == "unreadable_rows"
        assert phonotax.read_lexicon(path, notation=notation, skip_unreadable=skip).forms.equals(
            clean.forms
        )
        scored = phonotax.learn(clean, "ngram").score(path, notation=notation)["read_as"]
        assert skip or scored.to_list() == clean.forms.to_list()


BITS = [
    "p",
    "a",
    "ʃ",
    " ",
    "\t",
    "\n",
    "\n",
    "/",
    ",",
    "|",
    "~",
    '"',
    "\\lx ",
    "spn",
    "0.5",
    "²",
    "ᵐ",
]


@given(st.lists(st.sampled_from(BITS), max_size=30).map("".join), st.booleans())
def test_any_dictionary_is_checked_or_refused_by_an_error_of_ours(text, skip):
    try:
        checked = phonotax.check(Upload("words.txt", text.encode()), skip_unreadable=skip)
    except PhonotaxError as error:
        assert "words.txt" in str(error)
    else:
        assert checked.words["read_length"].min() > 0


@pytest.mark.parametrize(
    "arguments",
    [
        ["search", "[+back,+syllabic]", "--lexicon", "words.txt"],
        ["check", "words.txt", "--where", "[+back,+syllabic]"],
        ["observed-expected", "words.txt", "--rows", "[+back,+syllabic]", "--columns", "l"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_users_class_is_shown_with_its_members(command, write, arguments):
    write("words.txt", "kol\nkuzu\nbal\ngül\n")
    assert "[+back,+syllabic] is o u." in command(*arguments).err
