"""Agreement and identity, against regular expressions written out for every value."""

import re
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import phonotax
from phonotax import PhonotaxError
from phonotax.automata.alphabet import Alphabet
from phonotax.automata.machines import Machine
from phonotax.phonology.patterns import Pattern

# A stands for stressed a, which is a copy of a. Only vowels have [back], only consonants [voice].
CHART = {
    "segment": list("pbaiu"),
    "syllabic": list("--+++"),
    "voice": list("-+000"),
    "back": list("00+-+"),
    "high": list("00-++"),
}
WORDS = ["pp", "a", "Aapbbu", "ipubi", "papAp", "bbb", "uuia", "bipibupu", "apa", "iAi"]
LEXICON = phonotax.read_lexicon([" ".join(w).replace("A", "ˈa") for w in WORDS], features=CHART)
COPIES = ["p", "b", "aA", "i", "u"]
# Each slot, as the characters that it matches given α (true for +) and the copies of index 1.
SLOTS = {
    "#": lambda plus, same: "#",
    "V": lambda plus, same: "aAiu",
    "C": lambda plus, same: "pb",
    "[αback]": lambda plus, same: "aAu" if plus else "i",
    "[-αback]": lambda plus, same: "i" if plus else "aAu",
    "[-syllabic,αvoice]": lambda plus, same: "b" if plus else "p",
    "[^αhigh]": lambda plus, same: "pbaA" if plus else "pbiu",
    "{#,[αvoice]}": lambda plus, same: "#b" if plus else "#p",
    "[]₁": lambda plus, same: same,
    "C_1": lambda plus, same: set(same) & set("pb"),
    "[αhigh]₁": lambda plus, same: set(same) & set("iu" if plus else "aA"),
}
slots = st.sampled_from(sorted(SLOTS))
sequences = st.lists(st.tuples(slots, st.just("")), min_size=1, max_size=4)
repeats = st.lists(st.tuples(slots, st.sampled_from(["", "", "?", "*"])), min_size=2, max_size=3)
tiers = st.sampled_from([("", "pbaAiu"), ("on V: ", "aAiu"), ("on {p,b,i}: ", "pbi")])


def written(items):
    return " ".join(slot + operator for slot, operator in items)


def brute_force(word, visible, body):
    text = "#" + "".join(s for s in word if s in visible) + "#"
    expressions = [
        "".join(f"[~{''.join(SLOTS[slot](plus, same))}]{operator}" for slot, operator in body)
        for plus, same in product((True, False), COPIES)
    ]
    return sum(
        any(re.fullmatch(each, text[start:end]) for each in expressions for start in range(end))
        for end in range(1, len(text) + 1)
    )


def parsed(text):
    try:
        return Pattern.parse(text, LEXICON.inventory)
    except PhonotaxError as error:
        assert "only once" in str(error)
        return assume(False)


@given(tiers, sequences | repeats)
def test_a_pattern_matches_where_it_does_for_some_values(tier, body):
    pattern = parsed(tier[0] + written(body))
    expected = [brute_force(word, tier[1], body) for word in WORDS]
    assert pattern.counts(LEXICON).tolist() == expected
    assert [len(pattern.spans(LEXICON, i)) for i in range(len(WORDS))] == expected
    assert Pattern.parse(str(pattern), LEXICON.inventory) == pattern
    parts = [Pattern.parse(str(each), LEXICON.inventory) for each in pattern.expanded()]
    assert not any(each.has_variables for each in parts)
    assert sum(each.counts(LEXICON) for each in parts).tolist() == expected
    assert sum(e.counts(LEXICON) for e in pattern.once().expanded()).tolist() == [
        min(count, 1) for count in expected
    ]
    alphabet = Alphabet.of(LEXICON)
    term = alphabet.term(pattern)
    assert term.violations(alphabet.encode(LEXICON)).tolist() == expected
    if not tier[0] and len(pattern.slots or ()) in (2, 3):
        assert not isinstance(term.counter, Machine)


def counts(pattern, words, **reading):
    lexicon = phonotax.read_lexicon(words, **reading)
    pattern = Pattern.parse(pattern, lexicon.inventory)
    assert Pattern.parse(str(pattern), lexicon.inventory) == pattern
    return pattern.counts(lexicon).tolist()


def test_variables_can_be_typed_in_ascii():
    typed = Pattern.parse('on V: [@back]_1 [−@ back] "a"_1', LEXICON.inventory)
    assert str(typed) == 'on V: [αback]₁ [-αback] "a"₁'


def test_a_context_shares_the_values_of_its_sequence_and_may_have_its_own():
    words = ["p a p p a", "p a p t a", "t t t"]
    assert counts("C₁ unless after C₁", words) == [2, 3, 1]
    assert counts("V unless before C₁ C₁", words) == [1, 2, 0]
    assert counts("C₁ . C₁", words) == [1, 0, 0]
    assert counts("C₁ {^C₁,V}", words) == counts("C₁ C_-1", words) == [0, 1, 0]


def test_a_segment_keeps_a_name_that_looks_indexed():
    chart = {"segment": ["h", "h₂", "a_1", "a"], "syllabic": list("--++")}
    words = ["h₂ a_1", "h h a", "h₂ h₂ a"]
    assert counts("h₂ a_1", words, features=chart) == [1, 0, 0]
    assert counts("h_2 h_2", words, features=chart) == [0, 1, 0]
    assert counts("h₂_1 []_1", words, features=chart) == [0, 0, 1]
    absent = Pattern.parse("h₂ | C₁ []_1", LEXICON.inventory, strict=False)
    assert absent.counts(LEXICON)[:2].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("V [αback]", "column 3: α occurs only once"),
        ("C₁ C₂", "the index 1 occurs only once"),
        ("V C₀ V", r"write C\*"),
        ("C₁C₁", "leave spaces"),
        ("C₋₁ C₋₁", "no ₁ for this to differ from"),
        ("[αback] and [αhigh]", "only once"),
        ("on [αback]: [αhigh] V", "a tier is one fixed class"),
        (" ".join(f"[]_{i} []_{i}?" for i in range(1, 9)), "combinations of values"),
    ],
)
def test_a_variable_that_cannot_be_meant_gets_advice(text, message):
    with pytest.raises(PhonotaxError, match=message):
        Pattern.parse(text, LEXICON.inventory).counts(LEXICON)


def test_harmony_on_a_tier_needs_three_states():
    term = Alphabet.of(LEXICON).term(parsed("on V: [αback] [-αback]"))
    assert len(term.counter) == 3


def test_the_ucla_files_spell_variables_out_with_the_same_scores(tmp_path):
    stated = ["on V: [αback] [-αback] weight 2", "C₁ C₁ weight 1.5", "V₁ C []₁ weight 0.25"]
    ours = phonotax.learn(LEXICON, constraints=stated, keep_weights=True)
    phonotax.export_grammar(ours, tmp_path)
    theirs = phonotax.import_grammar(tmp_path / "grammar.txt")
    assert not any(pattern.has_variables for pattern in theirs.patterns)
    words = LEXICON.forms.to_list()
    assert np.allclose(theirs.score(words)["score"], ours.score(words)["score"])
    assert ours.score(words)["score"][[0, 3]].to_list() == [-1.5, -4.0]
