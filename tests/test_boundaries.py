"""Morpheme boundaries: reading them, naming them, learning from them and generating with them."""

import re
from itertools import product

import numpy as np
import pytest

import phonotax
from phonotax import PhonotaxError
from phonotax.automata.patterns import machine_of
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns import Pattern


def morphemes(rng, number):
    """Each has one vowel throughout, and no cluster; but it may end in a consonant."""
    for vowel in rng.choice(list("aiu"), number):
        syllables = [c + vowel for c in rng.choice(list("ptkmns"), rng.integers(1, 4))]
        yield "".join(syllables) + rng.choice(["", "n", "s", "k"])


RNG = np.random.default_rng(0)
WORDS = [f"{a}-{b}" for a, b in zip(morphemes(RNG, 400), morphemes(RNG, 400), strict=True)]


def forms(words, **reading):
    return phonotax.read_lexicon(words, boundaries=True, **reading).forms.to_list()


def test_every_way_of_writing_one_is_read_as_one_symbol_between_sounds():
    assert forms(["pa+ta", "pa-ta", "pa=ta", "-pa--ta-", "pa.-ta"]) == ["p a + t a"] * 5
    assert forms(["p a + t a", "p a - t a", "+ p a = t a"] * 20) == ["p a + t a"] * 60
    assert forms(["p a+t a", "p a- t a", "p a =t a"] * 20) == ["p a + t a"] * 60
    assert forms(["K AE1 T + S", "D AO1 G - Z"]) == ["K AE1 T + S", "D AO1 G + Z"]
    chart = {"segment": list("pta"), "syllabic": list("--+")}
    assert forms(["pa-ta"], features=chart) == ["p a + t a"]
    chart = {"segment": list("pta+"), "syllabic": list("--+0"), "mb": list("---+")}
    lexicon = phonotax.read_lexicon(["p a + t a", "p a = t a"], features=chart, boundaries=True)
    assert Pattern.parse("on V: V [+mb] V", lexicon.inventory).counts(lexicon).tolist() == [1, 1]


def test_leaving_them_off_gets_a_note_that_names_the_option():
    with pytest.warns(UserWarning, match=r'left off in 1 word, as in "pa-ta" on .*`boundaries'):
        assert phonotax.read_lexicon(["ta-", "pa-ta"]).forms.to_list() == ["t a", "p a t a"]
    with pytest.raises(PhonotaxError, match="`boundaries"):
        phonotax.search("C + V", ["pata"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C + C", [1, 0, 0, 0]),
        ("C+ +", [1, 1, 0, 0]),
        ("C +? C", [1, 0, 1, 0]),
        ("{#,+} V", [0, 1, 0, 1]),
        ("C C", [0, 0, 1, 0]),
        ("[-boundary]", [5, 4, 5, 3]),
        ("on V: a a", [0, 0, 1, 0]),
        ("on V: a + a", [1, 1, 0, 1]),
        ("C .", [1, 0, 1, 0]),
        (". V", [0, 0, 0, 1]),
        (". C + V", [0, 1, 0, 0]),
        ("+ .", [1, 0, 0, 1]),
        ("segments = 5", [1, 0, 1, 0]),
    ],
)
def test_a_boundary_is_on_every_tier_but_in_no_class_or_syllable(text, expected):
    lexicon = phonotax.read_lexicon(["pat+ka", "pat+a", "patka", "pa+a"], boundaries=True)
    pattern = Pattern.parse(text, lexicon.inventory)
    assert pattern.counts(lexicon).tolist() == expected
    assert str(pattern) == text


@pytest.mark.parametrize("text", ["C .", ". C C", ". C +", "+ unless before .", "on V: V V"])
def test_machines_count_as_patterns_do(text):
    inventory = phonotax.read_lexicon(["tra+ta", "trat"], boundaries=True).inventory
    strings = Lexicon.of(inventory, (s for n in range(1, 7) for s in product(range(4), repeat=n)))
    strings = strings.take(Pattern.parse("+ +", inventory).counts(strings) == 0)
    pattern = Pattern.parse(text, inventory)
    assert np.array_equal(machine_of(pattern, 100).run(strings), pattern.counts(strings))


@pytest.fixture(scope="module")
def grammar():
    return phonotax.learn(WORDS, boundaries=True)


def test_a_grammar_learns_what_holds_only_inside_morphemes(grammar, tmp_path):
    grammar.save(tmp_path / "model.json")
    words = ["pan=kana", "pankana", "pata+kiki", "patakiki"]
    scored = phonotax.load(tmp_path / "model.json").score(words)
    assert scored["read_as"][0] == "p a n + k a n a"
    across, inside, harmonic, disharmonic = scored["score"]
    assert across > inside + 2 and harmonic > disharmonic + 2
    lexicon = phonotax.read_lexicon(WORDS, boundaries=True).merged()
    observed = dict(grammar.constraints.select("pattern", "observed").rows())
    for pattern in grammar.patterns:
        assert pattern.counts(lexicon) @ lexicon.weights == pytest.approx(observed[str(pattern)])


def test_the_ucla_files_keep_the_boundary_and_the_scores(grammar, tmp_path):
    phonotax.export_grammar(grammar, tmp_path)
    words = ["pan=kana", "pankana", "pata+kiki", "patakiki"]
    theirs = phonotax.import_grammar(tmp_path / "grammar.txt")
    assert np.allclose(theirs.score(words)["score"], grammar.score(words)["score"])


def test_an_english_model_keeps_them_in_ipa_and_in_arpabet():
    model = phonotax.learn(["B L AE1 K + M AE2 N", "K IH1 L"], kind="ngram", boundaries=True)
    scored = model.score(["ˈblɪk-ˌmæn", "B L IH1 K + M AE2 N", "b l ih1 k = m ae2 n"])
    assert scored["read_as"].to_list() == ["B L IH1 K + M AE2 N"] * 3


def test_a_tableau_counts_boundaries_and_variables_in_its_candidates():
    rows = {
        "input": ["in-pa"] * 3,
        "candidate": ["in-pa", "im-pa", "ip-pa"],
        "frequency": [1, 5, 2],
    }
    stated = ["Agree: [+nasal,αlabial] + [-αlabial]", "Geminate: C₁ +? C₁"]
    result = phonotax.tableau(
        rows | {"Ident": [0, 1, 1]}, constraints=stated, boundaries=True, sigma=1
    )
    assert result.tableaux.violations[:, 1:].tolist() == [[1, 0], [0, 0], [0, 1]]


def test_a_model_without_them_leaves_them_off_and_says_so():
    scored = phonotax.learn(["pata", "tapa"], kind="ngram").score(["pa-ta", "pata"])
    assert scored["score"][0] == scored["score"][1]
    assert "boundaries were left off" in scored["note"][0]


def test_compare_finds_a_difference_at_the_boundary():
    moved = [re.sub("-(.)", r"\1-", word) for word in WORDS[200:]]
    table = {"form": WORDS[:200] + moved, "label": ["A"] * 200 + ["B"] * 200}
    model = phonotax.compare(table, boundaries=True)
    assert model.score(["pata-kiki", "patak-iki"])["p_A"].round().to_list() == [1, 0]


@pytest.mark.parametrize("exact", [False, True])
def test_generated_words_have_whole_morphemes_and_the_length_asked_for(exact):
    model = phonotax.learn(WORDS, kind="ngram", boundaries=True)
    words = phonotax.generate(model, 200, length=5, exact=exact).words["form"].to_list()
    assert any("+" in word for word in words)
    assert not any(re.search(r"^\+|\+$|\+ \+", word) for word in words)
    plain = {re.sub("[+ ]", "", word) for word in words}
    assert {len(word) for word in plain} == {5}
    assert plain.isdisjoint(word.replace("-", "") for word in WORDS)
