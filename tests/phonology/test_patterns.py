"""Patterns against Python's own regular expressions, tried on every substring."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phonotax
from phonotax import PhonotaxError, limits
from phonotax.automata.patterns import machine_of
from phonotax.phonology.patterns import Pattern

# Each slot with the characters that it stands for.
SLOTS = {
    "p": "p",
    '"a"': "a",
    "#": "#",
    "V": "[ai]",
    "C": "[ptn]",
    "[]": "[ptnai]",
    "[+nasal]": "n",
    "[^-sonorant,+coronal]": "[pnai]",
    "{t,i}": "[ti]",
    "{#,[+labial]}": "[#p]",
    "{^p,V}": "[tn]",
}
WORDS = ["p a t", "a", "n i p t a n", "t t t", "a i a i", "p a p a p a", "n t p", "i n a t i p n"]
LEXICON = phonotax.read_lexicon(WORDS)


def combined(parts):
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(lambda p: (f"{p[0][0]} {p[1][0]}", f"{p[0][1]}{p[1][1]}")),
        pairs.map(lambda p: (f"({p[0][0]} | {p[1][0]})", f"(?:{p[0][1]}|{p[1][1]})")),
        st.tuples(parts, st.sampled_from("*+?")).map(
            lambda p: (f"({p[0][0]}){p[1]}", f"(?:{p[0][1]}){p[1]}")
        ),
    )


expressions = st.recursive(st.sampled_from(sorted(SLOTS.items())), combined, max_leaves=6)
tiers = st.sampled_from([("", "ptnai"), ("on V: ", "ai"), ("on {p,t,a}: ", "pta")])


def brute_force(word, visible, body, after, before):
    text = "#" + "".join(s for s in word.split() if s in visible) + "#"
    size = len(text)

    def matches(expression, start, end):
        return expression is not None and re.fullmatch(expression[1], text[start:end])

    return sum(
        any(
            matches(body, s, end) and not any(matches(after, r, s) for r in range(s))
            for s in range(end)
        )
        and not any(matches(before, end, e) for e in range(end + 1, size + 1))
        for end in range(1, size + 1)
    )


@given(tiers, expressions, st.none() | expressions, st.none() | expressions)
def test_a_pattern_counts_the_places_where_a_match_ends(tier, body, after, before):
    text = tier[0] + body[0]
    text += (f" unless after {after[0]}" if after else "") + (
        f" unless before {before[0]}" if before else ""
    )
    pattern = Pattern.parse(text, LEXICON.inventory)
    expected = [brute_force(word, tier[1], body, after, before) for word in WORDS]
    assert pattern.counts(LEXICON).tolist() == expected
    assert [len(pattern.spans(LEXICON, i)) for i in range(len(WORDS))] == expected
    words, ends = pattern.ends(LEXICON)
    assert ends[words == 2].tolist() == [span[-1] for span in pattern.spans(LEXICON, 2)]
    assert Pattern.parse(str(pattern), LEXICON.inventory) == pattern


@given(tiers, expressions, st.none() | expressions)
def test_the_whole_automaton_counts_as_the_pattern_does(tier, body, after):
    text = tier[0] + body[0] + (f" unless after {after[0]}" if after else "")
    machine = machine_of(Pattern.parse(text, LEXICON.inventory), 1_000)
    expected = [brute_force(word, tier[1], body, after, None) for word in WORDS]
    assert machine.run(LEXICON).tolist() == expected


PIECES = [
    *SLOTS,
    *'()[]{}|*+?.,:"^<>=',
    "on",
    "and",
    "not",
    "any",
    "unless",
    "after",
    "syllables",
    "form",
    "is",
    "matches",
    "letters in",
    "3",
    "-",
    "ʃ",
]


@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join))
def test_any_text_is_a_pattern_that_prints_back_or_an_error_of_ours(text):
    try:
        pattern = Pattern.parse(text, LEXICON.inventory)
        pattern.counts(LEXICON)
    except PhonotaxError as error:
        assert str(error)
    else:
        assert Pattern.parse(str(pattern), LEXICON.inventory) == pattern


def counts(pattern, words, **reading):
    lexicon = phonotax.read_lexicon(words, **reading)
    return Pattern.parse(pattern, lexicon.inventory).counts(lexicon).tolist()


def test_w_unless_after_a_velar():
    assert counts("w unless after [+dorsal,+consonantal]", ["kwin", "twin", "win"]) == [0, 1, 1]


def test_onsets_are_as_long_as_the_language_begins_its_words():
    words = ["trap", "patra", "patla", "pastra"]
    assert counts(". t r", words) == [1, 1, 0, 1]
    assert counts("C .", words) == [1, 0, 1, 1]
    assert counts("V unless before .", words) == [1, 0, 1, 1]


def test_the_users_syllable_dots_overrule_the_longest_onset():
    assert counts("t . r", ["tra", "pat.ra", "patra", "p a t . r a"]) == [0, 1, 0, 1]


def test_a_plain_vowel_has_any_stress_and_a_quoted_one_none():
    assert counts("a", ["ˈpata", "piˈta"]) == [2, 1]
    assert counts('"a"', ["ˈpata", "piˈta"]) == [1, 0]


def test_english_in_arpabet_answers_to_ipa():
    words = ["AH0 B AH1 V", "CH ER1 CH", "B AH1 T ER0"]
    assert [counts(sound, words) for sound in ("ə", "ʌ", "AH", "tʃ", "ɚ")] == [
        [1, 0, 0],
        [1, 0, 1],
        [2, 0, 1],
        [0, 2, 0],
        [0, 0, 1],
    ]


def test_v_is_a_vowel_in_english_unless_other_arpabet_stands_beside_it():
    words = ["V AE1 N", "AE1 SH", "S T AA1 R V"]
    assert [counts(text, words) for text in ("# V", '# "V"', "# v", "V ʃ", "on V: # [] #")] == [
        [0, 1, 0],
        [1, 0, 0],
        [1, 0, 0],
        [0, 1, 0],
        [1, 1, 1],
    ]
    inventory = phonotax.read_lexicon(words).inventory
    assert str(Pattern.parse("C V", inventory)) == "C [+syllabic]"
    for text in ("{N,V}", "V and any AE1", "on V: N₁ []₁"):
        with pytest.raises(PhonotaxError, match="both a class and a segment"):
            Pattern.parse(text, inventory)
    with pytest.raises(PhonotaxError, match="both a class and a segment"):
        counts("V", ["V R", "SH R", "TH R"])


def test_lengths_columns_and_conjunctions():
    words = {
        "form": ["pata", "pan", "tapata"],
        "Spelling": ["Patta", "pan", "tapatta"],
        "n": [1, 5, 9],
    }
    assert counts("syllables >= 2", words) == [1, 0, 1]
    assert counts("a and segments > 3", words) == [2, 0, 3]
    assert counts("any a and not n", words) == [1, 0, 1]
    assert counts("spelling starts with {pat, x}", words) == [1, 0, 0]
    assert counts('spelling matches "t+a$" and letters in spelling < 6', words) == [1, 0, 0]
    assert counts("n >= 5", words) == [0, 1, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AE [+nasl]", r'column 4: .* the feature "nasl".* Did you mean "nasal"'),
        ("AE QQ", r'column 4: "QQ" is no segment'),
        ("V N", r'Write \[\+syllabic\] for the class, or "V" for the segment'),
        ("(AE N", "column 6: a bracket is still open"),
        ("[nasal]", "column 2: expected a feature with its sign"),
        ("[+stress]", "mark no stress"),
        ("(" * 50 + "N" + ")" * 50, f"nested more than {limits.PATTERN_NESTING}"),
        ("N " * 600, f"more than {limits.PATTERN_SLOTS} slots"),
    ],
)
def test_an_error_points_at_its_column(text, message):
    with pytest.raises(PhonotaxError, match=message):
        counts(text, ["V AE N"])


def test_a_pattern_that_would_backtrack_for_ever_just_fails_to_match():
    words = ["a" * 150, "a" * 150 + "p"]
    assert counts("# ((a*)* (a | a a)+)+ p", words) == [0, 1]
    assert np.sum(counts("a " + "[] " * 60 + "p", words)) == 1


def test_a_stress_mark_before_a_consonant_is_a_syllable_edge():
    words = ["sta", "pasˈtasta", "pastˈa"]
    assert counts("s . t", words) == [0, 1, 0]
    assert counts(". s t", words) == [1, 1, 1]


def test_a_value_that_no_segment_has_is_an_error_but_c_and_v_always_work():
    chart = {"segment": list("pma"), "syllabic": ["", "", "+"], "nasal": ["", "+", ""]}
    assert counts("C V", ["pama"], features=chart) == [2]
    with pytest.raises(PhonotaxError, match=r"write \[\^\+nasal\]"):
        counts("[-nasal]", ["pama"], features=chart)
    binary = {"segment": list("pma"), "syllabic": [0, 0, 1], "nasal": [0, 1, 0]}
    assert counts("[-nasal,-syllabic]", ["pama"], features=binary) == [1]
    assert counts("[+ATR]", ["pepɛ"]) == [1]
