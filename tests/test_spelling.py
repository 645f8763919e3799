"""The spelling model, and spellings given to the other verbs."""

import itertools
import json
import math
from collections import Counter
from functools import cache

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phonotax
from phonotax import PhonotaxError, PhonotaxWarning
from phonotax.models.spelling import alignment, kneser_ney
from phonotax.models.spelling.kneser_ney import NAT, KneserNey
from phonotax.phonology.letters import as_letters

# A toy language with Spanish habits: c is s before e and i, qu is k, h is silent, x is two sounds.
SYLLABLES = {"ca": "k a", "co": "k o", "ce": "s e", "ci": "s i", "que": "k e", "qui": "k i"}
SYLLABLES |= {"rra": "r a", "rro": "r o", "ra": "ɾ a", "ro": "ɾ o", "pe": "p e", "ta": "t a"}
SYLLABLES |= {"ño": "ɲ o", "xu": "k s u", "mu": "m u", "hu": "u"}


def toy_words():
    words = [w for n in (2, 3) for w in itertools.product(SYLLABLES, repeat=n)]
    words = [words[i] for i in np.random.default_rng(0).permutation(len(words))[:700]]
    forms = [" ".join(map(SYLLABLES.get, word)) for word in words]
    return pl.DataFrame({"spelling": map("".join, words), "form": forms})


TRAINING, HELD_OUT = toy_words()[:600], toy_words()[600:]


@cache
def toy(kind="spelling"):
    return phonotax.learn(TRAINING, kind)


def kneser_ney_cost(words, order, word, symbols):
    """Chen and Goodman's recursion, from counts of strings."""
    raw = Counter(
        text[at : at + n]
        for text in (f"#{each}#" for each in words)
        for n in range(1, order + 1)
        for at in range(len(text) - n + 1)
    )
    counts = {g: sum(len(h) == len(g) + 1 and h[1:] == g for h in raw) or raw[g] for g in raw}

    def chance(context, symbol):
        lower = chance(context[1:], symbol) if context else 1 / symbols
        after = {g[-1]: count for g, count in counts.items() if g[:-1] == context}
        taken = {s: kneser_ney.DISCOUNTS[min(count, 3)] for s, count in after.items()}
        own = after.get(symbol, 0) - taken.get(symbol, 0)
        return (own + sum(taken.values()) * lower) / sum(after.values()) if after else lower

    text = f"#{word}#"
    contexts = (text[max(at - order + 1, 0) : at] for at in range(1, len(text)))
    return -sum(map(math.log, map(chance, contexts, text[1:])))


TEXTS = st.text("abc", min_size=1, max_size=6)


@given(st.lists(TEXTS, min_size=1, max_size=8), TEXTS, st.integers(2, 5))
def test_costs_are_kneser_ney_s_in_both_directions(words, word, order):
    ngrams = KneserNey(as_letters(pl.Series(words), "abc"), order)
    letters = as_letters(pl.Series([word]), "abc")
    backward = kneser_ney_cost([each[::-1] for each in words], order, word[::-1], 4)
    assert ngrams.costs_from_right(letters)[0] / NAT == pytest.approx(backward, abs=0.02)
    arcs = {arc: n for n, arc in enumerate(zip(ngrams.prefix, ngrams.last, strict=True))}
    state, cost = ngrams.edge + 1, 0
    for symbol in [*letters.segments, ngrams.edge]:
        while (state, symbol) not in arcs:
            state, cost = ngrams.suffix[state], cost + ngrams.left_to_right.backoff[state]
        state = arcs[state, symbol]
        cost += ngrams.left_to_right.outcome[state]
    assert cost / NAT == pytest.approx(kneser_ney_cost(words, order, word, 4), abs=0.02)


def test_expected_pairs_are_those_of_every_alignment():
    table, letters, sounds = np.random.default_rng(0).random((3, 4)), [0, 1, 1], [2, 0]

    def alignments(i, j):
        if (i, j) == (len(letters), len(sounds)):
            yield []
        for di, dj in ((1, 1), (1, 0), (0, 1)):
            if i + di <= len(letters) and j + dj <= len(sounds):
                pair = (letters[i] if di else -1, sounds[j] if dj else -1)
                yield from ([pair, *rest] for rest in alignments(i + di, j + dj))

    counts, total = np.zeros_like(table), 0
    for pairs in alignments(0, 0):
        total += (chance := math.prod(table[pair] for pair in pairs))
        np.add.at(counts, tuple(np.transpose(pairs)), chance)
    found = alignment._expected(table, np.array(letters)[:, None], np.array(sounds)[:, None])
    assert found == pytest.approx(counts / total)


def test_alignment_loses_no_letter_and_no_sound():
    words = toy().speller.ngrams.words
    assert set(zip(words.spellings, words.forms, strict=True)) == set(TRAINING.rows())


def test_a_regular_spelling_is_learned_in_both_directions():
    read = phonotax.transcribe(HELD_OUT.drop("form"), toy())
    assert read["form"].to_list() == HELD_OUT["form"].to_list()
    assert set(read["note"]) == {"a guess"}
    spelled = phonotax.spell(HELD_OUT.drop("spelling"), toy())
    assert (spelled["spelling"] == HELD_OUT["spelling"]).mean() > 0.95
    assert spelled["confidence"].is_between(0, 1).all()


def test_the_commands_keep_every_row_and_say_why_one_is_empty(command, write):
    TRAINING.write_csv("toy.tsv", separator="\t")
    assert command("learn", "toy.tsv", "--kind", "spelling", "-o", "toy.json").status == 0
    write("new.csv", "id,word\n1,Quecirro\n2,\n3,zeta\n")
    run = command("transcribe", "--file", "new.csv", "--model", "toy.json")
    assert (run.status, [row["form"] for row in run.rows]) == (1, ["k e s i r o", "", ""])
    assert list(run.rows[0]) == ["id", "word", "form", "confidence", "runner_up", "note"]
    assert 'line 4 has no form: no training word has the letter "z"' in run.err
    run = command("spell", "kesiɾoɲo", "ʒa", "--model", "toy.json")
    assert (run.status, [row["spelling"] for row in run.rows]) == (1, ["queciroño", ""])


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: phonotax.learn(["p a", "t a"], "spelling"), "has no spellings"),
        (lambda: toy().save("toy.json", words=False), "made of its training words"),
        (lambda: phonotax.transcribe("pa", phonotax.learn(["p a"], "ngram")), "no spellings"),
        (lambda: phonotax.transcribe({"a": ["x"], "b": ["y"]}), "column of spellings"),
    ],
)
def test_what_cannot_be_done_is_refused(job, message):
    with pytest.raises(PhonotaxError, match=message):
        job()


def test_english_is_read_from_the_dictionary_and_then_guessed():
    read = phonotax.transcribe(["children", "Read", "café", "ice cream", "bnick", "a" * 500])
    assert read["form"].to_list()[:3] == ["CH IH1 L D R AH0 N", "R EH1 D", "K AH0 F EY1"]
    assert read["form"][3] == "AY1 S K R IY2 M"
    assert phonotax.transcribe("frind-pit")["form"].item().endswith("N D P IH1 T")
    assert read["runner_up", "confidence"].row(1) == ("R IY1 D", 0.5)
    assert read["form", "note"].row(4) == ("B N IH1 K", "a guess")
    assert "more than 200 letters" in read["note"][5]


def test_a_stress_that_is_not_marked_is_left_open():
    assert phonotax.spell(["AH B AW T", "G L AH M P"])["spelling"].to_list() == ["about", "glump"]


def test_plain_letters_are_english_spelling():
    scored = phonotax.score(["dogs", "seven", "Three", "glump"])
    assert scored["read_as"].to_list() == ["D AA G Z", "S EH V AH N", "TH R IY", "G L AH M P"]
    assert ["guess" in note for note in scored["note"]] == [False, False, False, True]


@pytest.mark.parametrize(
    ("content", "options", "read"),
    [
        ("pit\n", {}, "P IH T"),
        ("word\npit\n", {}, "P IH T"),
        ("Item,Word\n1,pit\n", {}, "P IH T"),
        ("word\nsand pit\n", {}, "S AE N D P IH T"),
        ("form\npit\n", {}, "P IY T"),
        ("n,IPA\n1,pit\n", {}, "P IY T"),
        ("form\npit\n", {"read_as": "spelling"}, "P IH T"),
        ("spelling\npit\n", {"read_as": "sounds"}, "P IY T"),
    ],
)
def test_the_option_or_the_column_s_name_says_what_letters_are(write, content, options, read):
    assert phonotax.score(write("words.csv", content), **options)["read_as"].item() == read


def test_spellings_in_a_column_of_sounds_are_remarked_on():
    with pytest.warns(PhonotaxWarning, match='"three" looks like a spelling'):
        phonotax.score({"form": ["blɪk", "three"]})


WORDS = ["pit", "blig", "blick", "bleŋk", "/beɪt/", "B L IH K", "table", "zorpette", "ˈbɛtə", "x9"]


@cache
def alone(word):
    return phonotax.score([word], "hayes2014")["read_as"].item()


@given(st.lists(st.sampled_from(WORDS), min_size=2, max_size=5))
def test_a_word_s_reading_does_not_depend_on_the_list(words):
    assert phonotax.score(words, "hayes2014")["read_as"].to_list() == list(map(alone, words))


def test_another_model_looks_among_its_own_spellings(tmp_path):
    words = {"spelling": ["perro", "pero", "hola", "ola"], "form": ["pero", "peɾo", "ola", "ola"]}
    model = phonotax.load(phonotax.learn(words, "gnm").save(tmp_path / "gnm.json"))
    scored = model.score(["perro", "Pero", "hola", "lape"])
    assert scored["read_as"].to_list() == ["p e r o", "p e ɾ o", "o l a", "l a p e"]
    assert "read as sounds" in scored["note"][3]
    assert model.score({"form": ["pero"]})["read_as"].item() == "p e r o"
    assert model.explain("perro").table["part"][:2].to_list() == ["perro", "pero"]


def test_another_model_guesses_when_told_that_words_are_spellings():
    scored = toy("ngram").score(HELD_OUT["spelling"], read_as="spelling")
    assert scored["read_as"].to_list() == HELD_OUT["form"].to_list()
    with pytest.raises(PhonotaxError, match="holds no spellings"):
        phonotax.learn(["p a"], "ngram").score("pa", read_as="spelling")


def test_ratings_take_spellings():
    rated = {"spelling": ["blick", "bwick", "bnick", "lbick"], "rating": [5.8, 3.1, 2.3, 1.3]}
    assert phonotax.ratings(rated).items["read_as"][2] == "B N IH K"


def test_a_reader_is_shown_ipa_and_a_program_arpabet(command, monkeypatch):
    assert command("score", "seven").rows[0]["read_as"] == "S EH V AH N"
    assert json.loads(command("explain", "bnick", "--json").out)["form"] == "B N IH K"
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    assert "s ɛ v ə n" in command("score", "seven").out
    assert "B N" not in command("explain", "bnick").out


@pytest.mark.parametrize("given", [["pit", "glump", "bnɪk"], {"form": ["pit", "blɪk"]}])
def test_scores_that_were_saved_are_read_again_as_they_were(given, tmp_path):
    first = phonotax.score(given)
    first.write_csv(path := tmp_path / "scores.csv")
    assert phonotax.score(path)["read_as_2"].to_list() == first["read_as"].to_list()


def test_a_new_spelling_that_is_read_as_sounds_says_how_to_guess_it():
    with pytest.warns(PhonotaxWarning, match='spelled "tapetape".* `read_as="spelling"`'):
        toy("ngram").score(["tapetape"])
