"""Learned constraints that see stems, on invented words whose affixes are known."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phonotax
from phonotax import PhonotaxError
from phonotax.formats.stems import by_affixes, by_rule
from phonotax.phonology.affixes import Affixes

RULE = ["Loan if spelling ends with osho", "Own otherwise"]


@pytest.fixture(scope="module")
def words():
    """Loans have voiced stops, and half of them the suffix -oʃo. Native words have neither."""
    random, rows = np.random.default_rng(0), []
    for number in range(600):
        loan, suffixed = number % 2 == 0, number % 4 == 0
        shape = ("bdɡl" if loan else "ptkl", "aiu") * 2 + ("mnsl",)
        stem = "".join(random.choice(list(sounds)) for sounds in shape)
        rows.append((stem + "oʃo" * suffixed, stem + "osho" * suffixed, stem, "AB"[not suffixed]))
    return pl.DataFrame(rows, ["form", "spelling", "stem", "kind"], orient="row")


@pytest.mark.parametrize(
    "options",
    [
        {"label_rule": RULE},
        {"label_rule": ["Loan if o ʃ o #", "Own otherwise"]},
        {"label": "kind", "affixes": "-osho"},
        {"label": "kind", "affixes": "-oʃo"},
        {"label": "kind", "stems": "stem"},
        {"label_rule": RULE, "method": "absolute", "kind": "ngram"},
    ],
)
def test_the_suffix_that_made_the_labels_changes_no_score(words, options, tmp_path):
    sized = {} if "method" in options else {"max_constraints": 2}
    grammar = phonotax.compare(words, **options, **sized)
    scores = phonotax.load(grammar.save(tmp_path / "m.json")).score(
        ["badim", "badimoʃo", "patimoʃo"]
    )
    bare, suffixed, native = scores[:, 1]
    assert bare == suffixed > 0.3 > native
    assert "Learning saw only" in str(grammar)
    assert grammar.explain("badimoʃo").note.endswith("b a d i m")


def test_whole_words_and_stated_constraints_see_the_suffix(words):
    for options in ({"whole_words": True, "max_constraints": 1}, {"constraints": ["ʃ"]}):
        grammar = phonotax.compare(words, label_rule=RULE, **options)
        bare, suffixed = grammar.score(["badim", "patimoʃo"])["p_Loan"]
        assert bare < 0.1 and suffixed > 0.9


def test_unmarked_words_that_sound_like_marked_ones_join_them(words):
    rule = [RULE[0], "Own otherwise (unlabelled)"]
    grammar = phonotax.compare(phonotax.read_lexicon(words, label_rule=rule), max_constraints=2)
    loan, native = grammar.score(["badim", "patim"])["p_Loan"]
    assert loan > 0.85 and native < 0.15
    assert grammar.settings["marked"][0] == pytest.approx(0.5, abs=0.05)
    assert grammar.performance["training"]["log_loss"] == pytest.approx(np.log(2) / 2, abs=0.06)


def test_english_suffixes_are_found_in_sound_and_leave_a_stressed_stem():
    english = phonotax.read_lexicon("english-latinate")
    stems = by_rule(english).affixes.stems(english)
    named = dict(zip(english.names, stems.forms, strict=True))
    assert [named[word] for word in ("frustration", "electricity", "convex", "able")] == [
        "F R AH0 S T R",
        "IH0 L EH2 K T R IH1 S",
        "K AH0 N V EH1 K S",
        "EY1 B",
    ]
    assert named["information"] == "IH1 N F ER0 M"
    sounds = by_affixes(english, ["-ness"], None).affixes.suffixes
    assert list(map(" ".join, sounds)) == ["N AH0 S", "N IH0 S"]


SOUNDS = st.text("pta", min_size=1, max_size=3)


@given(
    st.lists(st.text("pta", min_size=1, max_size=8), min_size=1),
    st.sets(SOUNDS),
    st.sets(SOUNDS),
    st.booleans(),
)
def test_affixes_come_off_as_they_would_by_hand(forms, prefixes, suffixes, stacked):
    def stripped(word, affixes):
        for affix in sorted(affixes, key=len, reverse=True):
            if (
                word.startswith(affix)
                and (rest := word[len(affix) :])
                and ("a" in rest or "a" not in word)
            ):
                return stripped(rest, affixes) if stacked else rest
        return word

    backwards = [affix[::-1] for affix in suffixes]
    expected = [stripped(stripped(form[::-1], backwards)[::-1], prefixes) for form in forms]
    lexicon = phonotax.read_lexicon([" ".join(form) for form in ["pa", *forms]])
    stems = Affixes.of(prefixes, suffixes, stacked).stems(lexicon)
    assert stems.forms.str.replace_all(" ", "").to_list()[1:] == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"affixes": "osho"}, 'cannot tell where "osho" goes'),
        ({"affixes": "un-"}, 'no word begins with "un"'),
        ({"stems": "kind"}, "is not transcribed as the words are"),
        ({"affixes": "-osho", "constraints": ["b"]}, "here nothing is"),
        ({"unlabelled": "C"}, 'There is no population "C"'),
    ],
)
def test_stems_that_cannot_be_had_are_refused(words, options, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.compare(words, label="kind", **options)
