"""Patterns as machines, against matching them in every string up to some length."""

from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import phonotax
from phonotax import PhonotaxError
from phonotax.analysis.generation.conditions import matching
from phonotax.automata.patterns import machine_of
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern

# The onsets are tr, st and str, but not rs, which only begins the onset rst.
WORDS = ["tra", "sta", "strata", "rsta", "tat", "atra", "tarta", "a", "tata", "rasa", "sata"]
INVENTORY = phonotax.read_lexicon(WORDS).inventory
STRINGS = Lexicon.of(INVENTORY, (s for n in range(1, 7) for s in product(range(4), repeat=n)))

slots = st.sampled_from([".", ".", "#", "C", "V", "t", "{s,r}", "[]", "C?", "C*", "(. | t)"])
sequences = st.lists(slots, min_size=1, max_size=3).map(" ".join)
copies = st.sampled_from(["C₁ . C₁", "C₁ unless before C₁", "[]₁ C? unless before . []₁"])


@st.composite
def sounds(draw):
    text = draw(st.sampled_from(["", "", "on {t,r,a}: "])) + draw(sequences | copies)
    for side in draw(st.sets(st.sampled_from(["after", "before"]))):
        text += f" unless {side} {draw(sequences)}"
    return text


lengths = st.sampled_from(["syllables < 2", "segments >= 4", "not syllables = 2"])
clauses = lengths | st.tuples(st.sampled_from(["", "", "any ", "not "]), sounds()).map("".join)
patterns = st.lists(clauses, min_size=1, max_size=2).map(" and ".join)


@given(patterns)
def test_a_machine_counts_as_its_pattern_does(text):
    pattern = Pattern.parse(text, INVENTORY)
    try:
        machine = machine_of(pattern, 300)
    except PhonotaxError:
        assume(False)
    assert np.array_equal(machine.run(STRINGS), pattern.counts(STRINGS))


@given(patterns, st.booleans())
def test_generation_accepts_just_the_words_that_meet_a_condition(text, wanted):
    condition = matching(Pattern.parse(text, INVENTORY), wanted=wanted)
    failures = sum(machine.run(STRINGS) for machine in condition.acceptors)
    assert np.array_equal(failures == 0, condition.holds(STRINGS))


def test_textbook_constraints_are_fitted_with_exact_sums():
    stated = ["C .", ". V", ". C C", "syllables < 2", "V unless before C", "# C and not r"]
    grammar = phonotax.learn(WORDS, constraints=stated)
    assert grammar.weights[0] > 0
    counts = np.array([Pattern.parse(text, INVENTORY).counts(STRINGS) for text in stated])
    odds = np.exp(-grammar.weights @ counts)
    totals = np.bincount(STRINGS.lengths, odds)
    assert np.allclose(grammar.log_normalisers(6)[1:], np.log(totals[1:]))
    shares = np.bincount([len(word) for word in WORDS])[STRINGS.lengths] / totals[STRINGS.lengths]
    table = grammar.constraints
    expected = dict(zip(table["pattern"], table["expected"], strict=True))
    assert np.allclose([expected[text] for text in stated], counts @ (odds * shares), atol=1e-3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t and syllables = 1", 'Begin the pattern with "any"'),
        ("form is tat", "no columns"),
        ("t unless before []* a", 'Begin the pattern with "any"'),
        ("t" + " []" * 12, "more than 2,048 states"),
    ],
)
def test_what_no_machine_can_count_is_refused_with_the_reason(text, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.learn(WORDS, constraints=[text])


def test_marked_syllables_are_divided_as_the_sums_divide_them_and_a_note_says_so():
    with pytest.warns(UserWarning, match="In 1 word, the syllables that you marked"):
        grammar = phonotax.learn([*WORDS, "sat.ra", "sa.tra"], constraints=["C ."])
    scored = grammar.score(["tat.ra", "ta.tra", "tar.ta"])
    assert scored["score"].to_list() == [0, 0, -grammar.weights[0]]
    assert ["longest onset" in (note or "") for note in scored["note"]] == [True, False, False]
    assert not grammar.explain("tat.ra").parts


def test_length_alone_gets_a_note_that_it_cannot_be_fitted():
    with pytest.warns(UserWarning, match="length alone"):
        phonotax.learn(WORDS, constraints=["segments < 3"])
