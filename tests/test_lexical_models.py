"""What every counted or analogical model must do, and the formulas of the smaller ones."""

import math
from collections import Counter
from itertools import pairwise, product

import pytest

import phonotax
from phonotax import PhonotaxError
from phonotax.phonology.classes import natural_classes

KINDS = ["ngram", "positional", "class-bigram", "constituent", "neighbors", "gnm"]
FORMS = ["p a t", "t a p", "p i t", "p l a t i", "a p t a", "b l i", "p a t"]
COUNTS = [0.1, 0.2, 0.3, 7, 1e-3, 2.7, 0.7]
NONCE = ["t a t", "b l a p", "a", "t l i p t a"]


def scores(model, forms=NONCE):
    return model.score(forms)["score"].to_list()


@pytest.mark.parametrize("kind", KINDS)
class TestEveryKind:
    def test_a_saved_model_scores_as_before(self, kind, tmp_path):
        model = phonotax.learn(
            {"form": FORMS, "n": COUNTS, "gloss": ["secret"] * 7}, kind, weight="n"
        )
        path = model.save(tmp_path / "model.json")
        assert phonotax.load(path).score(NONCE).equals(model.score(NONCE))
        assert "secret" not in path.read_text(encoding="utf-8")

    def test_the_order_of_rows_changes_no_byte(self, kind):
        forward, backward = (
            phonotax.learn({"form": FORMS[::step], "n": COUNTS[::step]}, kind, weight="n")._saved()
            for step in (1, -1)
        )
        assert forward == backward

    def test_a_weight_counts_as_repeated_rows(self, kind):
        weighted = phonotax.learn({"form": FORMS, "n": [3, 1, 1, 1, 1, 1, 1]}, kind, weight="n")
        assert scores(weighted) == pytest.approx(
            scores(phonotax.learn(FORMS + FORMS[:1] * 2, kind))
        )

    def test_a_new_segment_gets_a_finite_score_and_changes_no_other(self, kind):
        model = phonotax.learn(FORMS, kind)
        table = model.score([*NONCE, "z a t", "ʃ u"])
        assert table["score"].is_finite().fill_null(False).all()
        assert table["score"][:-1].to_list() == pytest.approx(
            scores(model) + scores(model, ["z a t"])
        )
        assert '"z"' in table["note"][-2]

    def test_the_explanation_adds_up_to_the_score(self, kind):
        model = phonotax.learn(FORMS, kind)
        for word in [*NONCE, "z a t"]:
            total = sum(part.value for part in model.explain(word).parts) + (kind == "positional")
            assert total == pytest.approx(scores(model, [word])[0])

    def test_no_words_leaves_them_out_or_refuses(self, kind, command, write, tmp_path):
        outcome = command(
            "learn", write("w.txt", "\n".join(FORMS)), "--kind", kind, "--no-words", "-o", "m.json"
        )
        if kind in ("neighbors", "gnm"):
            assert (outcome.status, (tmp_path / "m.json").exists()) == (2, False)
        else:
            assert "p l a t i" not in (tmp_path / "m.json").read_text(encoding="utf-8")
            assert scores(phonotax.load(tmp_path / "m.json")) == scores(phonotax.learn(FORMS, kind))


def test_long_ngrams_cannot_be_saved_without_words(tmp_path):
    with pytest.raises(PhonotaxError, match="spell out"):
        phonotax.learn(FORMS, "ngram", order=5).save(tmp_path / "m.json", words=False)


def test_positional_sums_are_shares_at_each_position():
    words = ["p a t", "t a p", "p i"]
    assert scores(phonotax.learn(words, "positional"), ["p a p i"]) == pytest.approx(
        [1 + 2 / 3 + 2 / 3 + 1 / 2]
    )
    assert scores(phonotax.learn(words, "positional", order=2), ["p a p"]) == pytest.approx(
        [1 + 1 / 3 + 1 / 2]
    )


def test_log_frequencies_weight_the_initial_consonants():
    words = {"form": ["p o", "t o", "k o l", "m o", "s o"], "n": [7, 3, 1, 0.5, 0]}
    model = phonotax.learn(words, "positional", weight="n", log_weight=True)
    expected = [1.4556, 1.3037, 1.1519, 1.0888, 1]
    assert scores(model, list("ptkms")) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("choice", ["uniform", "corpus"])
def test_a_class_bigram_takes_the_best_of_all_pairs_of_classes(choice):
    model = phonotax.learn(FORMS, "class-bigram", choice=choice)
    rows = natural_classes(model.inventory).members
    classes = [
        {"#"},
        *({s for s, has in zip(model.inventory.segments, r, strict=True) if has} for r in rows),
    ]
    bigrams = Counter(pair for form in FORMS for pair in pairwise(["#", *form.split(), "#"]))
    uses = Counter(first for first, _ in bigrams.elements())

    def within(symbol, members):
        share = (
            uses[symbol] / sum(uses[s] for s in members) if choice == "corpus" else 1 / len(members)
        )
        return share * (symbol in members)

    def likelihood(a, b):
        return (
            max(
                sum(bigrams[pair] for pair in product(left, right))
                * within(a, left)
                * within(b, right)
                for left, right in product(classes, classes)
            )
            / bigrams.total()
        )

    word = "t l i b"
    expected = sum(math.log(likelihood(*pair)) for pair in pairwise(["#", *word.split(), "#"]))
    assert scores(model, [word]) == pytest.approx([expected])


def test_class_bigrams_prefer_the_unattested_onset_with_attested_relatives():
    dl, bz = scores(
        phonotax.learn("english", "class-bigram").rescored(over="onset"), ["dlæd", "bzæd"]
    )
    assert dl > bz


def test_constituents_are_conditioned_on_stress_and_position():
    words = ["T AE1 P AH0", "P AE1 T AH0", "T AH0 K AE1 T", "K AE1 T", "T IH1 K AH0"]
    model = phonotax.learn(words, "constituent", smoothing="none")
    assert scores(model, ["P IH1 T AH0"]) == pytest.approx([math.log(1 / 3 * 1 / 3 * 1 / 3)])
    table = model.score(["K AE1 T AH0"])
    assert table["score"][0] is None
    assert "the onset K (stressed initial syllable)" in table["note"][0]


def test_a_medial_cluster_is_divided_where_the_parse_is_best():
    codas = phonotax.learn(["a s . t a", "i s . k a", "s t a"], "constituent")
    onsets = phonotax.learn(["a . s t a", "i . s k a", "s t a"], "constituent")
    assert [part.spans for part in codas.explain("i s t a").parts] == [[], [[0, 1]], [[2]], [[3]]]
    assert [part.spans for part in onsets.explain("i s t a").parts] == [[], [[0]], [[1, 2]], [[3]]]


def test_smoothed_onsets_share_no_more_than_all_the_probability():
    model = phonotax.learn(["p a", "p a", "a", "p p a"], "constituent").rescored(over="onset")
    onsets = scores(model, ["p " * length + "a" for length in range(60)])
    # The rest belongs to the onsets with a vowel in them, which no parse makes.
    assert 0.9 < sum(map(math.exp, onsets)) <= 1
