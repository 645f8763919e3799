"""Nonce words: exact draws, good words, conditions and refusals."""

import itertools
import json
import re
import warnings
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import phonotax
from phonotax import PhonotaxError, PhonotaxWarning
from phonotax.phonology.pronouncing import in_ipa

TOY = ["p a", "t a", "p i t", "t a p a", "a p", "t i t a", "p a t i", "i", "t a t", "p i p a t"]
RULES = ["*C C", "*V V", "*on V: i a", "*# V", "*p [] [] p"]
SYLLABLES = [c + " " + v for c in "ptkmns" for v in "aiu"]
OPEN_WORDS = [" ".join(w) for w in itertools.product(SYLLABLES, repeat=2)][::3]


def forms(*arguments, **options):
    return phonotax.generate(*arguments, **options).words["form"].to_list()


def plain(form):
    return re.sub(r"\d", "", form)


def pairs(form):
    return set(itertools.pairwise(["#", *form.split(), "#"]))


def strings(*lengths):
    return [" ".join(s) for n in lengths for s in itertools.product("aipt", repeat=n)]


@pytest.fixture(scope="module")
def english():
    return phonotax.read_lexicon("english").forms.to_list()


@pytest.fixture(scope="module")
def open_syllables():
    return phonotax.learn(OPEN_WORDS, "ngram")


MODELS = {
    "maxent": {"kind": "maxent", "constraints": RULES, "sigma": 1.0},
    "bigram": {"kind": "ngram", "order": 2},
    "trigram": {"kind": "ngram"},
    "four-gram": {"kind": "ngram", "order": 4},
    "vowel tier": {"kind": "ngram", "order": 2, "tier": "auto"},
}


def assert_exact(model, support, n=20_000, **conditions):
    """The draws against the model's probabilities of all strings in `support`, by chi-squared."""
    if model.kind == "maxent":
        logs = model.score(support)["log_probability"].to_numpy()
    else:
        logs = model.log_probability(model._read(support).lexicon)
    expected = n * np.exp(logs) / np.exp(logs).sum()
    drawn = Counter(forms(model, n, exact=True, repeats=True, **conditions))
    assert set(drawn) <= set(support)
    observed, rare = np.array([drawn[form] for form in support]), expected < 5
    cells = (np.append(x[~rare], x[rare].sum()) if rare.any() else x for x in (observed, expected))
    assert chisquare(*cells).pvalue > 0.001


@pytest.mark.parametrize("name", MODELS)
def test_sample_frequencies_are_the_exact_probabilities(name):
    assert_exact(phonotax.learn(TOY, **MODELS[name]), strings(1, 2, 3, 4), length=(1, 4))


@pytest.mark.parametrize("name", ["maxent", "trigram"])
def test_a_rare_pattern_leaves_the_other_probabilities_in_proportion(name):
    support = [
        form
        for form in strings(3, 4, 5, 6)
        if "t p p" in form and not form.endswith("i") and len(re.findall("[ai]", form)) in (1, 2)
    ]
    model = phonotax.learn(TOY, **MODELS[name])
    assert_exact(model, support, length="3-6", require="t p p", ban="i #", syllables="1-2")


def test_exact_words_are_still_distinct_and_new():
    words = forms(phonotax.learn(TOY, "ngram"), 100, exact=True)
    assert len(set(words) - set(TOY)) == 100


def test_shona_words_have_attested_bigrams(data):
    folder = data / "hw2008_shona"
    with warnings.catch_warnings(action="ignore"):
        lexicon = phonotax.read_lexicon(folder / "lexicon.tsv", features=folder / "features.tsv")
        grammar = phonotax.learn(lexicon, max_constraints=30)
    real, words = set(lexicon.forms), forms(grammar, 1000)
    attested = set().union(*map(pairs, real))
    assert len(set(words) - real) == 1000
    assert sum(pairs(word) <= attested for word in words) >= 900


def test_english_words_have_one_main_stress_and_english_edges(english):
    words = forms(n=1000)
    assert all(word.count("1") == 1 for word in words)
    for edge in (r"^(?:[^AEIOU]\w* )*", r"(?: [^AEIOU]\w*)*$"):
        real = {re.search(edge, word)[0] for word in english}
        assert sum(re.search(edge, word)[0] in real for word in words) >= 980


def test_no_english_word_comes_back_under_another_stress_or_inflected(english):
    words = list(map(plain, forms(n=600, length="3-4")))
    inflected = {"W EH N T", "K AE T S", "M AY S", "B EH D Z", "S AE T", "P IH K T", "S EH T S"}
    assert len(set(words) - set(map(plain, english)) - inflected) == 600


def test_the_seed_decides_the_words_and_row_order_does_not(open_syllables):
    reordered = phonotax.learn(OPEN_WORDS[::-1], "ngram")
    assert forms(open_syllables, seed=4) == forms(reordered, seed=4)
    assert forms(open_syllables, seed=4) != forms(open_syllables, seed=5)


def test_scores_are_those_that_score_gives():
    words = phonotax.generate(n=30).words
    assert words["score"].to_list() == pytest.approx(phonotax.score(words["form"])["score"])


PATTERNS = {
    "s s s": "s s s",
    "# k m": "^k m",
    "u u #": "u u$",
    "on V: u u u": "u( [^aiu])* u( [^aiu])* u",
    "p a unless before t": "p a(?! t)",
    "m n and not t": "^[^t]*m n[^t]*$",
}


@settings(max_examples=15)
@given(st.sets(st.sampled_from(sorted(PATTERNS)), min_size=1, max_size=3), st.integers(3, 5))
def test_patterns_that_no_real_word_has_are_met_together(open_syllables, required, syllables):
    syllables += 2
    words = forms(open_syllables, 5, require=sorted(required), ban="i", syllables=syllables)
    assert len(set(words)) == 5
    for word in words:
        assert all(re.search(PATTERNS[pattern], word) for pattern in required)
        assert "i" not in word
        assert len(re.findall("[au]", word)) == syllables


@pytest.mark.parametrize(
    ("pattern", "expression"),
    [("syllables >= 12", "( ?[^aiu]*[aiu]){12}"), (" ".join("pitaku" * 4), " ".join("pitaku" * 4))],
)
def test_a_pattern_may_need_a_longer_word_than_any_real_one(open_syllables, pattern, expression):
    assert all(re.search(expression, word) for word in forms(open_syllables, 3, require=pattern))


def test_hundreds_of_segments_are_no_obstacle():
    real = [
        f"{chr(0x4E00 + i % 300)} {'aiu'[i % 3]} {chr(0x4E00 + i * 7 % 299)} a" for i in range(900)
    ]
    words, attested = forms(phonotax.learn(real, "ngram"), 20), set().union(*map(pairs, real))
    assert all(word not in real and pairs(word) <= attested for word in words)


def test_bnick_words_are_otherwise_english(english):
    attested = set().union(*map(pairs, english))
    words = forms(n=40, require="# b n")
    assert all(word.startswith("B N ") and pairs(word) <= attested for word in words)


@pytest.mark.parametrize("band", [(1.2, 1.6), (3.5, 3.6), (6.2, 7)])
def test_a_band_of_scores_is_reached_far_from_the_usual(band):
    with warnings.catch_warnings(action="ignore"):
        words = forms(n=20, min_score=band[0], max_score=band[1])
    assert phonotax.score(words)["score"].is_between(*band).sum() == 20


def test_words_that_sound_latinate():
    words = forms("hayes2014", 20, sounds="latinate", confidence=0.9)
    assert phonotax.score(words, "hayes2014")["p_Latinate"].min() >= 0.9


def test_words_legal_in_two_languages(open_syllables):
    syllables = [f"{c} {v}" for c in "ptmslr" for v in "aie"]
    closed = [f"{a} {b}{coda}" for a in syllables for b in syllables for coda in ("", " n")][::5]
    models = {"open": open_syllables, "closed": phonotax.learn(closed, "ngram")}
    table = phonotax.generate(models, 8).words
    assert table.columns == ["form", "score", "score_open", "score_closed"]
    for real in (OPEN_WORDS, closed):
        attested = set().union(*map(pairs, real))
        assert all(pairs(word) <= attested and word not in real for word in table["form"])


def test_english_reads_the_words_of_another_language():
    closed = [f"{a} {v} {b}" for a in ("p", "s t", "k l", "f ɹ") for v in "ɪɛæ" for b in "ptkmn"]
    table = phonotax.generate(["english", phonotax.learn(closed[::2], "ngram")], 3).words
    assert all(form.islower() for form in table["form"])
    english = phonotax.score(table["form"], read_as="sounds")["score"]
    assert table["score_english"].to_list() == pytest.approx(english)


@pytest.mark.parametrize(
    "kind", ["positional", "class-bigram", "constituent", "neighbors", "wordlikeness"]
)
def test_a_model_without_probabilities_picks_among_trigram_words(kind):
    model = phonotax.learn(OPEN_WORDS, kind)
    assert len(set(forms(model, 20)) - set(OPEN_WORDS)) == 20
    with pytest.raises(PhonotaxError, match="no probabilities"):
        forms(model, exact=True)


@pytest.mark.parametrize("options", [{"kind": "ngram"}, {"max_constraints": 5}])
def test_a_model_saved_without_words_says_that_it_cannot_avoid_them(tmp_path, options):
    path = phonotax.learn(OPEN_WORDS, **options).save(tmp_path / "bare.json", words=False)
    with pytest.warns(PhonotaxWarning, match="may be real"):
        assert set(forms(path, 100)) & set(OPEN_WORDS)
    assert not set(forms(path, 100, lexicon=OPEN_WORDS)) & set(OPEN_WORDS)


def test_avoided_words_are_left_out(open_syllables):
    first = forms(open_syllables, 30)
    assert not set(forms(open_syllables, 30, avoid=first)) & set(first)


def test_when_good_words_run_out_worse_ones_come_with_a_note():
    with pytest.warns(PhonotaxWarning, match="too few good words"):
        words = forms(phonotax.learn(TOY, "ngram"), 50, length=3)
    assert len(set(words) - set(TOY)) == 50


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"length": 2, "syllables": 3}, "No word .* 3 syllables .* 2 segments"),
        ({"require": "m", "ban": "[+nasal]"}, r'No word .*"m".*"\[\+nasal\]"'),
        ({"min_score": 1}, "Hardly any words score at least 1"),
        ({"length": 2, "n": 500}, "Found .* of 500 words.* new words that have 2 segments"),
        ({"length": "5-3"}, "`length` takes"),
        ({"min_score": -1, "max_score": -2}, "above `max_score`"),
        ({"min_score": float("nan")}, "takes a number"),
        ({"sounds": "Latinate"}, "needs a comparative grammar"),
        ({"repeats": True}, "needs `exact`"),
        ({"n": 0}, "`n` takes"),
        ({"n": 10**9}, "the limit is"),
        ({"seed": -1}, "`seed` takes"),
        ({"sylables": 2}, 'Did you mean "syllables"'),
    ],
)
def test_a_request_that_cannot_be_met_names_its_condition(open_syllables, options, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.generate(open_syllables, **options)


def test_the_command_writes_form_and_score(command):
    run = command("generate", "-n", 5, "--seed", 3)
    assert (run.status, list(run.rows[0])) == (0, ["form", "score", "ipa", "spelling"])
    assert [row["form"] for row in run.rows] == forms(n=5, seed=3)
    assert len(json.loads(command("generate", "--json").out)["words"]) == 10


def test_a_number_is_no_model():
    with pytest.raises(PhonotaxError, match="write n=5"):
        phonotax.generate(5)


def test_english_words_are_written_as_a_dictionary_has_them():
    english = phonotax.read_lexicon("english")
    words = english.take([english.names.index_of(w) for w in ("cat", "frustration", "butter")])
    assert in_ipa(words).to_list() == ["kæt", "fɹəˈstɹeɪʃən", "ˈbʌtɚ"]


def test_the_real_words_are_read_with_the_reading_options(command, write, open_syllables):
    open_syllables.save("bare.json", words=False)
    rows = "".join(f"café,{word},{word}\n" for word in OPEN_WORDS)
    write("real.csv", f"gloss,old,new\n{rows}".encode("cp1252"))
    options = ("--lexicon", "real.csv", "--form", "new", "--encoding", "windows-1252")
    run = command("generate", "--model", "bare.json", "-n", 100, *options)
    assert len({row["form"] for row in run.rows} - set(OPEN_WORDS)) == 100


def test_a_saved_copy_of_the_bundled_model_gives_the_same_stressed_words(tmp_path):
    copy = phonotax.load("english").save(tmp_path / "copy.json")
    assert phonotax.generate(copy, 5).words.equals(phonotax.generate("english", 5).words)


def test_a_model_file_can_name_only_a_bundled_lexicon(tmp_path):
    path = phonotax.load("english").save(tmp_path / "copy.json")
    saved = json.loads(path.read_text(encoding="utf-8")) | {"bundled_lexicon": "words.csv"}
    path.write_text(json.dumps(saved), encoding="utf-8")
    with pytest.raises(PhonotaxError, match="is bundled"):
        phonotax.load(path)
