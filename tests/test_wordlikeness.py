import json
import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phonotax
from benchmarks import wordlikeness as benchmark
from phonotax.errors import PhonotaxError, PhonotaxWarning
from phonotax.formats.lexicons import read_lexicon
from phonotax.models.wordlikeness.model import BLEND, WordlikenessModel, rating
from phonotax.phonology.patterns import Pattern

WORDS = ["p a t", "p a t a", "p l a n t", "t a p", "s t i k", "k i l i", "a m p", "t r u k u"]
words = st.lists(st.sampled_from("ptsnlwaiu"), min_size=1, max_size=7).map(" ".join)


def learn(forms, **options):
    return phonotax.learn(forms, "wordlikeness", **options)


def scores(model, forms):
    return model.score(forms)["score"].to_list()


def support(model, word):
    """Each measure, before its weight."""
    found = model.explain(word).values["support"]
    return {name: value / model.blend[name] for name, value in found.items()}


@pytest.fixture(scope="module")
def english():
    return phonotax.load("english")


@pytest.mark.parametrize(
    "falling",
    [
        "blɪk bwɪk bnɪk bdɪk lbɪk",  # no word begins as the last three do
        "blɪŋk blɪmb blɪkn",
        "bniːn bnæpθ",  # the rhyme counts even after a fatal onset
        "kæt kæx",
        "kɛt køt",
        "sæntəm sæpɡəm sætlbkəm",
    ],
)
def test_english_judgements(english, falling):
    found = scores(english, falling.split())
    assert found == sorted(set(found), reverse=True)


def test_stress_counts_only_where_it_is_given(english):
    assert len(set(scores(english, ["blɪk", "ˈblɪk", "B L IH1 K"]))) == 1
    bare, best, final, both = scores(english, ["pætɪk", "ˈpætɪk", "pæˈtɪk", "ˈpæˈtɪk"])
    assert bare == best > final
    assert bare > both
    assert scores(english, ["P AE T IH K", "P AE0 T IH1 K"]) == [bare, final]
    rated = {"form": ["pæˈtɪk", "ˈpætɪk", "bnɪk", "ˈpæˈtɪk"], "rating": [3, 5, 1, 2]}
    assert phonotax.ratings(rated).items["english"].to_list() == scores(english, rated["form"])


def test_no_english_string_without_a_vowel_is_middling():
    assert benchmark.best_without_a_vowel() <= 2.5


def test_a_list_of_onsets_does_not_miss_its_vowels():
    assert support(learn(["p l", "k", "s t"]), "p")["no_vowel"] == pytest.approx(0, abs=0.01)


def test_bans_are_matched_as_their_patterns_are(english):
    rng = np.random.default_rng(0)
    forms = [" ".join(rng.choice(english.inventory.segments, n % 6 + 1)) for n in range(600)]
    lexicon = english._read(forms).lexicon
    counts = [Pattern.parse(ban.pattern, english.inventory).counts(lexicon) for ban in english.bans]
    expected = np.array([ban.weight for ban in english.bans]) @ counts
    assert expected.any()
    assert -english._measures(lexicon)["bans"].sums(600) == pytest.approx(expected)


def test_harmony_is_heard_across_a_neutral_vowel_and_among_sibilants():
    rng = np.random.default_rng(0)

    def word():
        vowels, sibilants = rng.choice(["uoi", "yøi"]), rng.choice(["sz", "ʃʒ"])
        return " ".join(rng.choice(list(c)) for c in [f"{sibilants}ptkm", vowels] * 4)

    model = learn([word() for _ in range(600)])
    for good, bad in (("p u t i k o", "p u t i k ø"), ("s i t i z i", "s i t i ʒ i")):
        assert scores(model, [good])[0] > scores(model, [bad])[0] + 0.3


def test_suffixes_that_headwords_lack_make_no_novel_coda(english):
    assert min(scores(english, ["dɔɡz", "bɛɡd", "læmps", "pʌzəlz"])) > 3


def test_unseen_real_words_of_any_length_are_ordinary():
    lexicon = read_lexicon("english", ignore=["stress"])
    held = np.random.default_rng(0).random(len(lexicon)) < 0.1
    model, unseen = WordlikenessModel._learn(lexicon.take(~held)), lexicon.take(held)
    found, (bnick,) = model._measure(unseen)["score"], scores(model, ["bnɪk"])
    for shortest, longest in ((6, 8), (9, 11), (12, 20)):
        group = found[(unseen.lengths >= shortest) & (unseen.lengths <= longest)]
        assert np.median(group) == pytest.approx(4, abs=0.5)
        assert (group > bnick).mean() > 0.97


def test_the_bundled_model_is_what_the_recipe_gives(english):
    forms = ["blɪk", "bnɪk", "ɪntɚnæʃənəl", "lɪtb"]
    rebuilt = learn("english", ignore=["stress"])
    assert scores(english, forms) == pytest.approx(scores(rebuilt, forms))


def test_margins_and_neighbours_by_hand():
    model = learn(WORDS)
    # Of the onsets pl, tr, st and an imagined one, three rise enough. Both nt and mp fall.
    assert (model.onsets.respect, model.codas.respect) == (3 / 4, 1)
    found = [support(model, word) for word in ("p a p", "l p a t n", "s t a m p s")]
    assert [
        [each[n] for n in ("neighbors", "onset", "sonority")] for each in found
    ] == pytest.approx(
        np.array(
            [
                [math.log(3), -(3**-0.25), 0],
                [0, -1, -(3 / 4 * 4 + 2)],
                [0, -(2**-0.25), -1 / 2 * 3 / 4 * 2],
            ]
        )
    )


def test_sequences_by_hand():
    forms = ["p a n t a", "t i n k i", "k a n t i"]
    model, word = learn(forms), "p i n t a"
    trigrams = [part.value for part in phonotax.learn(forms, "ngram").explain(word).parts]
    consonants, vowels = sum(trigrams[at] for at in (0, 2, 3, 5)), 2 * math.log(1 / 2)
    # nt is two of three medial clusters. p … n is as common as expected, and i … a never occurs.
    medial, harmony = 1.5 * math.log(3 / 4), 2 * math.log(1 / (1 + 1 / 3))
    line = model.sequences.per_segment * 5 + model.sequences.per_word
    expected = consonants + vowels + medial + harmony - line
    assert support(model, word)["sequences"] == pytest.approx(expected)


def test_vowel_harmony_is_seen_across_a_cluster():
    harmonic = [f"{c} {v} n t {v} {d}" for c in "ptks" for v in "iu" for d in "lmn"]
    agreeing, clashing = scores(learn(harmonic), ["l i n t i p", "l i n t u p"])
    assert agreeing > clashing


def test_the_sonority_bias_is_weaker_in_a_language_that_flouts_it():
    strict, lax = learn(["p l a", "k r a", "t a"]), learn(["l p a", "r k a", "t a"])
    bias = [support(m, "r t a")["sonority"] for m in (strict, lax)]
    assert bias == pytest.approx([-4, -4 / 3])


def test_onset_frequencies_count_on_any_scale():
    def from_frequencies(frequencies):
        table = {"form": ["p l", "k l", "p", "k", "t"], "n": frequencies}
        return scores(learn(pl.DataFrame(table), weight="n"), ["p l", "k l", "l p"])

    found = from_frequencies([64, 1, 128, 128, 32])
    assert found == sorted(set(found), reverse=True)
    assert from_frequencies([0.5, 1 / 128, 1, 1, 0.25]) == pytest.approx(found)


@settings(max_examples=20)
@given(st.lists(words, min_size=1, max_size=6), words)
def test_any_tiny_list_gives_a_score_on_the_scale_that_its_parts_add_up_to(forms, word):
    model = learn(forms)
    (score,) = scores(model, [word])
    assert 1 <= score <= 7
    assert rating(sum(part.value for part in model.explain(word).parts)) == pytest.approx(score)


def test_saving_loses_nothing_and_row_order_changes_no_byte(tmp_path):
    first, second = learn(WORDS).save(tmp_path / "a"), learn(WORDS[::-1]).save(tmp_path / "b")
    assert first.read_bytes() == second.read_bytes()
    forms = ["p a p", "ʒ n o x"]
    assert scores(phonotax.load(first), forms) == scores(learn(WORDS), forms)


def test_saved_without_words_it_says_that_it_counts_no_neighbours(tmp_path):
    model = learn(WORDS)
    with pytest.warns(PhonotaxWarning, match="counts no neighbours"):
        path = model.save(tmp_path / "m.json", words=False)
    assert "t r u k u" not in path.read_text(encoding="utf-8")
    loaded = phonotax.load(path)
    assert loaded.words is None
    assert scores(loaded, ["k u l u p"]) == scores(model, ["k u l u p"])
    assert scores(loaded, ["p a p"]) < scores(model, ["p a p"])
    assert "saved without words" in str([part.remark for part in loaded.explain("p a p").parts])


def test_a_damaged_file_is_refused(write):
    saved = json.loads(learn(WORDS).save(write("m.json", "")).read_bytes())
    saved["onsets"]["counts"]["p"] = -1
    with pytest.raises(PhonotaxError, match="damaged"):
        phonotax.load(write("m.json", json.dumps(saved)))


def test_the_commands_default_to_english(command):
    blick, bnick = command("score", "blɪk", "bnɪk").rows
    assert float(blick["score"]) > 5 > 2.5 > float(bnick["score"])
    assert "bias against B N" in [row["part"] for row in command("explain", "bnɪk").rows]
    assert [row["measure"] for row in command("show", "english").rows] == list(BLEND)


@pytest.mark.parametrize(
    "experiment", [*benchmark.EXPERIMENTS, *benchmark.PROJECT], ids=lambda e: e.title
)
def test_ratings_are_predicted_blind(data, experiment):
    assert benchmark.blind_correlation(experiment) >= experiment.target


def test_the_shipped_blend_is_the_fitted_one(data):
    fitted = benchmark.fitted_blend([benchmark.measured(e, None) for e in benchmark.EXPERIMENTS])
    assert [BLEND[names[0]] for names in benchmark.FITTED] == pytest.approx(fitted, abs=0.01)


def test_a_sound_that_english_lacks_counts_as_a_ban():
    click, cluster = phonotax.score(["ǀɪk", "bnɪk"])["score"]
    assert click < cluster
    assert phonotax.explain("ǀɪk").values["support"]["bans"] < 0


def test_the_bans_of_english_are_shown_in_ipa():
    for text in map(str, (phonotax.load("english"), phonotax.explain("ŋɪk"))):
        assert "*# ŋ" in text and "NG" not in text
