"""Nonwords that are nonwords, controls that are well formed, and tables that a lab can run."""

import re
from collections import Counter
from functools import cache

import polars as pl
import pytest

import phonotax
from phonotax import PhonotaxError
from phonotax.analysis.generation import real_words
from phonotax.analysis.generation.faults import Faults
from phonotax.formats.english_dictionary import DICTIONARY
from phonotax.phonology.patterns import Pattern
from phonotax.phonology.transcription import transcribe_for
from tests.test_spelling import TRAINING, toy


@cache
def lexicon():
    return phonotax.read_lexicon("english")


def english(*forms):
    return transcribe_for(forms, lexicon().inventory).lexicon


def test_a_nonword_s_spelling_reads_back_and_is_new():
    words = phonotax.generate(n=200, syllables="1-2").words
    read = phonotax.transcribe(words["spelling"].to_list())
    assert read["form"].str.replace_all("2", "0").equals(words["form"].str.replace_all("2", "0"))
    assert not words["spelling"].is_in(pl.read_parquet(DICTIONARY)["spelling"].implode()).any()
    assert not words["spelling"].str.contains_any(real_words.taboo_spellings()).any()


@pytest.mark.parametrize(
    "form",
    [
        *("K IH1 N K", "S N AO1 T", "HH IH1 R", "K AA1 L AH0 JH", "D AH0 L EY1", "M AE1 R IY0"),
        *("F AY1 R", "P R IH1 N T S", "W AO1 D ER0", "T SH IH1 P", "S P L AH1 T ER0 D"),
        *("AH0 N T AE1 K T", "R IY0 S K W IY1 Z", "D AE1 NG K N AH0 S", "L AE1 N T AH0 N"),
    ],
)
def test_a_real_word_in_another_accent_is_real(form):
    assert real_words.english().sound_like(english(form)).item()


def test_a_taboo_word_is_found_inside_another():
    real, taboo = real_words.english(), real_words.taboo_spellings()
    said = phonotax.transcribe([word for word in taboo if len(word) > 4])["form"]
    assert real.sound_like(english(*(f"Z AH0 {form} OW0" for form in said))).all()
    assert real.are_spelled(pl.Series([f"zo{word}ix" for word in taboo])).all()
    assert not real.sound_like(english("Z AH0 G L AH1 M P OW0")).item()


def test_short_words_do_not_all_end_in_tion():
    """Trigrams give that ending to one word in eight. Few real ones of this size have it."""
    forms = phonotax.generate(n=300, syllables="1-2", spelling=False).words["form"]
    assert forms.str.contains("[SZ]H AH0 N").mean() < 0.06


def test_an_ending_is_overused_past_its_share_of_the_real_words():
    real = english("B AE1 T AH0 L", "K AE1 T AH0 L", "M AE1 D AH0 M", "B AE1 L AH0 T")
    new = [f"{onset} IH1 {end}" for end in ("T AH0 L", "SH AH0 N") for onset in "VZ"]
    assert Faults(real).overused(english(*new)).tolist() == [False, False, False, True]


def test_a_pseudohomophone_is_not_its_word_with_a_letter_more_or_less():
    words = phonotax.generate(like=["school", "missile"], pseudohomophones=True).words
    assert set(words.drop_nulls("spelling")["like"]) == {"school", "missile"}
    assert {"schoole", "missil"}.isdisjoint(words["spelling"])


def test_a_match_is_not_its_target_with_another_reduced_vowel():
    target = "M AE1 D IH0 T"
    words = phonotax.generate(like=target, n=40, require="# m æ d V t #").words
    assert "M AE1 D AH0 T" not in words["form"]
    assert words["form"].count() > 0


def test_another_language_s_words_are_spelled_and_avoided_by_spelling():
    first = phonotax.generate(toy("ngram"), 20, syllables=2).words
    assert phonotax.transcribe(first["spelling"].to_list(), toy())["form"].equals(first["form"])
    assert set(first["spelling"]).isdisjoint(TRAINING["spelling"])
    second = phonotax.generate(toy("ngram"), 20, syllables=2, avoid=first["spelling"].to_list())
    assert set(second.words["form"]).isdisjoint(first["form"])
    assert "spelling" not in phonotax.generate(toy("ngram"), spelling=False).words


def test_the_advice_on_reading_a_lexicon_can_be_followed():
    real = {"form": ["pa+ta", "ta+ki", "ki+pa", "pi(t)"], "language": ["A", "A", "A", "B"]}
    model = phonotax.learn(["pa+ta", "ta+ki", "ki+pi"], "ngram", boundaries=True)
    with pytest.raises(PhonotaxError, match="skip_unreadable"):
        phonotax.generate(model, lexicon=real, boundaries=True)
    for advice in ({"skip_unreadable": True}, {"where": "language is A"}):
        words = phonotax.generate(model, 5, lexicon=real, boundaries=True, **advice).words
        assert len(words) == 5
        assert "k i + p a" not in words["form"]
    measured = phonotax.measures(["pataki"], real, only="neighbors", where="language is A")
    assert measured["neighbors"].item() == 0
    with pytest.raises(PhonotaxError, match="`boundaries` needs `lexicon`"):
        phonotax.generate(model, boundaries=True)


def test_each_pronunciation_in_a_cell_is_matched(tmp_path):
    (path := tmp_path / "words.tsv").write_text("form\n/ɹuf/, /ɹʊf/\n", encoding="utf-8")
    words = phonotax.generate(like=path, n=1, spelling=False).words
    assert words["like_form"].to_list() == ["R UW1 F", "R UH1 F"]


def test_a_spelling_model_spells_for_a_model_that_cannot():
    sounds = phonotax.learn(TRAINING.select("form"), "ngram")
    words = phonotax.generate([sounds, toy()], 5).words
    assert words.columns == ["form", "score", "spelling"]
    assert phonotax.transcribe(words["spelling"].to_list(), toy())["form"].equals(words["form"])


def test_pseudohomophones_sound_like_real_words_and_are_spelled_like_none():
    words = phonotax.generate(n=15, syllables=1, pseudohomophones=True).words
    real = dict(zip(lexicon().spellings, lexicon().forms, strict=True))
    assert [real[like.split("/")[0]] for like in words["like"]] == words["form"].to_list()
    read = phonotax.transcribe(words["spelling"].to_list())
    assert (read["form"].to_list(), set(read["note"])) == (words["form"].to_list(), {"a guess"})
    assert "brane" in phonotax.generate(like="brain", pseudohomophones=True).words["spelling"]


@pytest.mark.parametrize(
    ("form", "faulty"),
    [
        ("D L IH1 S K", False),
        ("D L AA1 R M K", False),
        ("G L OW1 M M", True),
        ("B L AE1 K S K", True),
        ("D L R AE1 M P", True),
        ("S L EH1 S M K", True),
    ],
)
def test_a_fault_beyond_the_violations(form, faulty):
    patterns = [Pattern.parse(text, lexicon().inventory) for text in ("# d l", "m k #")]
    assert Faults(lexicon()).beyond(english(form), patterns).item() == faulty


def test_controls_are_well_formed_and_too_few_sets_are_given_with_the_reason():
    stimuli = phonotax.design(["# d l", "m k #"], n=40, syllables=1)
    assert re.match(r"Found \d+ of 40 items\. ", stimuli.unmatched[0])

    def margins(form):
        return re.split(r"[AEIOU]\w[012]", f"# {form} #")

    attested = {cluster for form in lexicon().forms for cluster in margins(form)}
    items = stimuli.words.partition_by("item")
    assert len(items) >= 5
    for item in items:
        neither, a, b, both = item["score"]
        assert neither >= max(a, b) >= min(a, b) >= both
        (onset, coda), (_, coda_of_a), (onset_of_b, _), _ = map(margins, item["form"])
        assert {onset, coda, coda_of_a, onset_of_b} <= attested


def test_a_match_that_is_far_off_is_none():
    stimuli = phonotax.generate(like=["lbɪk", "window"], n=2, min_score=5)
    assert stimuli.words["form"].is_null().to_list() == [True, False, False]
    assert "within 1 standard deviation" in stimuli.unmatched[0]


def test_matches_keep_the_user_s_columns_and_match_in_spelling():
    given = {"word": ["table", "drum"], "condition": ["long", "short"], "score": [1, 2]}
    words = phonotax.generate(like=given, n=2, match="letters,old20,bi_prob", within=0.5).words
    assert words["condition", "like_score"].rows() == [("long", 1)] * 2 + [("short", 2)] * 2
    assert words["spelling"].str.len_chars().to_list() == [5, 5, 4, 4]
    measured = phonotax.measures(words["spelling"].to_list(), only="old20")
    assert words["old20"].to_list() == measured["old20"].to_list()


def test_a_design_is_dealt_by_a_latin_square():
    trials = phonotax.design(["# b n", "l θ #"], n=8, lists=4).words
    for _, each in trials.group_by("list_number"):
        assert sorted(each["item"]) == each["trial"].to_list() == list(range(1, 9))
        assert set(Counter(each["group"]).values()) == {2}
    assert trials.select("item", "group").n_unique() == 32


def test_no_list_has_both_a_word_and_its_match(command, write):
    words = ["table", "window", "drum", "basket", "garden", "plant", "ribbon", "candle"]
    write("words.csv", "word,2nd factor\n" + "".join(f"{w},{i % 2}\n" for i, w in enumerate(words)))
    rows = command("generate", "--like", "words.csv", "-n", 1, "--lists", 2).rows
    assert all(name.isidentifier() for name in rows[0])
    assert len({(row["list_number"], row["like"]) for row in rows}) == len(rows) == 16
    cells = Counter((r["list_number"], r["lexicality"], r["column_2nd_factor"]) for r in rows)
    assert list(cells.values()) == [2] * 8
    assert {row["spelling"] for row in rows if row["lexicality"] == "word"} == set(words)


def test_plain_words_are_dealt_into_lists_that_score_alike():
    trials = phonotax.generate(n=60, lists=3).words
    lists = trials.group_by("list_number").agg(pl.len(), pl.col("score").mean())
    assert set(lists["len"]) == {20}
    assert lists["score"].max() - lists["score"].min() < 0.1 * trials["score"].std()
    with pytest.raises(PhonotaxError, match="more than the 2 words"):
        phonotax.generate(n=2, lists=3)
