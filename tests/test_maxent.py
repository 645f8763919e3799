"""Learning, scoring and saving maxent grammars, as a user does."""

import json
import re
from contextlib import nullcontext
from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phonotax
from phonotax.errors import Interrupted, PhonotaxError
from phonotax.report.document import Key
from phonotax.report.views import document

PLAIN = [f"{c} {v}" for c, v in product("ptkmns", "aiu")]


def words_of(syllables, size, seed=0, keep=lambda word: True):
    rng = np.random.default_rng(seed)
    drawn = (" ".join(rng.choice(syllables, rng.integers(2, 5))) for _ in range(size))
    return sorted({word for word in drawn if keep(word)})


def scores(grammar, *words):
    return grammar.score(list(words))["score"].to_list()


@pytest.fixture(scope="module")
def open_syllables():
    return words_of(PLAIN, 900)


@pytest.fixture(scope="module")
def grammar(open_syllables):
    return phonotax.learn(open_syllables)


@pytest.fixture
def ctrl_c(monkeypatch):
    """The user presses Ctrl-C as soon as the progress bar moves."""

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("phonotax.cli.output._progress_bar", lambda: nullcontext(interrupt))


def test_a_cv_language_bans_clusters_codas_and_hiatus_with_few_constraints(grammar):
    good, *bad = scores(grammar, "p a t i", "p t a t i", "p a t", "p a i", "a t i")
    assert good > -0.5
    assert max(bad) < -3
    assert len(grammar.rules) <= 6
    assert not grammar.tiers


def test_vowel_harmony_is_found_across_clusters():
    onsets = ["p", "t", "k", "m", "s t", "p l", "s k r"]
    front, back = ([f"{c} {v}" for c, v in product(onsets, vs)] for vs in ("ie", "uo"))
    grammar = phonotax.learn(words_of(front, 500) + words_of(back, 500))
    agreeing, clashing = scores(grammar, "p i s k r e", "p i s k r o")
    assert grammar.tiers[0] == "V"
    assert agreeing > clashing + 3


def test_sibilant_harmony_is_found_on_a_tier_that_nobody_named():
    syllables = [f"{c} {v}" for c, v in product("ptkmnlsʃ", "aiu")]
    words = words_of(syllables, 4000, keep=lambda word: not ("s" in word and "ʃ" in word))
    agreeing, clashing = scores(phonotax.learn(words), "s a p i m a s u", "s a p i m a ʃ u")
    assert agreeing > clashing + 3
    local = scores(phonotax.learn(words, tier="none"), "s a p i m a s u", "s a p i m a ʃ u")
    assert local[0] < local[1] + 1


def test_stress_is_learned_on_the_vowel_tier():
    words = [word.replace(" a", " ˈa", 1) for word in words_of(PLAIN, 3000) if word[2] == "a"]
    grammar = phonotax.learn(words, tier="V")
    initial, second, twice = scores(grammar, "ˈpata", "paˈta", "ˈpataˈta")
    assert initial > max(second, twice) + 3


def test_max_constraints_learns_that_many_and_row_order_changes_no_byte(open_syllables, tmp_path):
    files = [
        phonotax.learn(words, max_constraints=25).save(tmp_path / f"{number}.json")
        for number, words in enumerate((open_syllables, open_syllables[::-1]))
    ]
    assert files[0].read_bytes() == files[1].read_bytes()
    saved = json.loads(files[0].read_bytes())["constraints"]
    assert len({each["pattern"] for each in saved}) == 25
    assert all(each["weight"] > 0 for each in saved)


def test_each_constraint_reports_the_words_that_search_finds(open_syllables):
    grammar = phonotax.learn(open_syllables, max_constraints=12, tier=("V", "C"))
    lexicon = phonotax.read_lexicon(open_syllables)
    for rule, pattern in zip(grammar.rules, grammar.patterns, strict=True):
        counts = pattern.counts(lexicon)
        assert (rule.observed, rule.words) == (counts.sum(), np.count_nonzero(counts))
        assert set(rule.examples) <= set(lexicon.forms.filter(counts > 0))
        assert len(rule.examples) == min(rule.words, 5)
        width = 10 if rule.role == "tendency" else 1 if pattern.tier is None else 100
        assert rule.expected == pytest.approx(rule.observed + rule.weight / width**2, abs=0.05)


@pytest.mark.filterwarnings("ignore:.*repeat")
def test_a_weight_counts_like_repeated_rows():
    table = pl.DataFrame({"form": ["p", "t", "s t", "p l", "s", "l"], "n": [90, 70, 30, 9, 50, 20]})
    repeated = [form for form, n in table.rows() for _ in range(n)]
    assert phonotax.learn(table, weight="n").rules == phonotax.learn(repeated).rules != ()


def test_percentile_is_the_share_of_real_words_that_are_no_better():
    words = words_of(PLAIN, 300)
    real = phonotax.learn(words, max_constraints=15).score(words)
    lengths, real_scores = real["form"].str.len_chars().to_numpy(), real["score"].to_numpy()
    shares = [
        (real_scores[lengths == n] <= s).mean() for n, s in zip(lengths, real_scores, strict=True)
    ]
    assert real["percentile"].to_numpy() == pytest.approx(100 * np.array(shares))


def test_a_new_length_has_a_probability_and_a_note_but_no_percentile(grammar):
    row = grammar.score([" ".join(["p a"] * 40)]).row(0, named=True)
    assert row["log_probability"] < -50
    assert row["percentile"] is None
    assert "length" in row["note"]


def test_an_unseen_segment_is_bad_but_finite_and_explained(grammar):
    seen, unseen = scores(grammar, "p a t a", "p a ʘ a")
    assert -30 < unseen < seen - 5
    assert sum(part.value for part in grammar.explain("p a ʘ a").parts) == pytest.approx(-unseen)


def test_worst_violation_ties_one_cluster_with_two(grammar):
    one, two = "p a t k a m a", "p a t k a t k a"
    assert scores(grammar, two)[0] == pytest.approx(2 * scores(grammar, one)[0], abs=0.5)
    worst = scores(grammar.rescored("worst"), one, two)
    assert worst[0] == worst[1] < -3


def test_a_saved_grammar_scores_alike_with_or_without_its_words(open_syllables, tmp_path):
    grammar = phonotax.learn(open_syllables, max_constraints=10, tier="V")
    words = ["p a t i", "p t a k", "u u u"]
    for keep in (True, False):
        path = grammar.save(tmp_path / f"{keep}.json", words=keep)
        assert phonotax.load(path).score(words).equals(grammar.score(words))
        assert any(word in path.read_text("utf-8") for word in open_syllables) == keep


def test_stated_constraints_are_weighted_and_may_be_extended(open_syllables):
    lines = ["NoCoda: *C #", "*p a"]
    alone = phonotax.learn(open_syllables, constraints=lines)
    assert [rule.name for rule in alone.rules] == ["NoCoda", ""]
    assert alone.weights[0] > 5
    assert alone.weights[1] == 0
    for options in ({"extend": True}, {"max_constraints": 2}):
        more = phonotax.learn(open_syllables, constraints=lines, **options)
        assert [rule.learned for rule in more.rules][:4] == [False, False, True, True]


def test_a_stated_weight_that_is_refitted_gets_a_remark(open_syllables, recwarn):
    phonotax.learn(open_syllables, constraints=["*C # weight 2"], keep_weights=True)
    phonotax.learn(open_syllables, constraints=["*C #"])
    assert not recwarn.list
    with pytest.warns(phonotax.PhonotaxWarning, match="line 2: .*`keep_weights`"):
        phonotax.learn(open_syllables, constraints=["*p a", "*C # weight 2"])


def test_a_constraint_that_no_string_can_break_is_named(command, write, open_syllables):
    write("words.txt", "\n".join(open_syllables))
    write("rules.txt", "*p a\n*[+nasal,+syllabic]\n*on V: p\n*C C C")
    said = command("learn", "words.txt", "--constraints", "rules.txt").err
    assert re.findall(r"Constraint (\d) .* can match no string", said) == ["2", "3"]


def test_the_constraints_file_is_read_in_the_lexicons_encoding(command, write):
    write("words.txt", "p æ\nt æ\np a t".encode("cp1252"))
    write("rules.txt", "*æ t".encode("cp1252"))
    options = ("--constraints", "rules.txt", "--encoding", "windows-1252")
    assert [row["pattern"] for row in command("learn", "words.txt", *options).rows] == ["æ t"]


def test_the_view_keys_each_class_once_and_on_its_tier(open_syllables):
    lines = ["*[+nasal] [+nasal]", "*{[+nasal],s} #", "*on V: [+voice] [-nasal]", "*[^+low] []"]
    grammar = phonotax.learn(open_syllables, constraints=lines)
    (key,) = (block for block in document(grammar).blocks() if isinstance(block, Key))
    assert key.entries == {
        "[+nasal]": "m n",
        "V": "a i u",
        "[+voice] on V": "a i u",
        "[-nasal] on V": "a i u",
        "[^+low]": "all but a",
    }
    assert "[+nasal] m n" in " ".join(str(grammar).split())
    assert "<dt>[+nasal]</dt> <dd>m n</dd>" in grammar._repr_html_()


def test_the_key_writes_an_english_vowel_once_if_every_stress_of_it_is_in_the_class():
    words = ["P IY1 T IY0", "T AA1 P AA0", "K UW1"]
    text = str(phonotax.learn(words, constraints=["*[+syllabic,+high] [+main]"]))
    assert "[+main] ˈɑ ˈi u;  [+syllabic,+high] i u" in text


def test_the_view_gives_a_words_cost_with_and_without_its_length(grammar, open_syllables):
    whole = -grammar.score(open_syllables)["log_probability"].mean()
    lengths = phonotax.read_lexicon(open_syllables).lengths
    given = whole + grammar.norms.length_probabilities(lengths.max())[lengths].mean()
    text = " ".join(str(grammar).split())
    assert f"{given:.2f} nats a word given their lengths, and {whole:.2f} with" in text
    assert "Held-out words chose how many" in text


def test_ctrl_c_on_the_command_line_saves_under_an_unused_name(
    command, write, open_syllables, ctrl_c
):
    write("words.txt", "\n".join(open_syllables))
    precious = phonotax.learn(["p a"], "ngram").save("g.json").read_bytes()
    kept = [write(name, precious) for name in ("g.json", "g-partial.json")]
    outcome = command("learn", "words.txt", "-o", "g.json", "--no-words")
    (new,) = set(kept[0].parent.glob("*.json")) - set(kept)
    assert outcome.status == 130
    assert new.name in outcome.err
    assert [path.read_bytes() for path in kept] == [precious] * 2
    partial = phonotax.load(new)
    assert not partial.holds_words
    assert "interrupted" in str(partial)
    assert "chose how many" not in str(partial)


def test_ctrl_c_in_a_comparison_saves_no_sides_grammar(command, write, open_syllables, ctrl_c):
    rows = [f"{word}\t{'AB'[number % 2]}" for number, word in enumerate(open_syllables)]
    words = write("words.tsv", "\n".join(["form\tlabel", *rows]))
    assert command("compare", words, "--method", "absolute").status == 130
    assert list(words.parent.iterdir()) == [words]


def test_ctrl_c_leaves_the_grammar_so_far(open_syllables):
    def interrupt(stage, done, total):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        phonotax.learn(open_syllables, max_constraints=50, progress=interrupt)
    assert 0 < len(stop.value.model.rules) < 50
    assert "interrupted" in stop.value.model.cautions[0]
    assert np.isfinite(stop.value.model.score(["p t a"])["log_probability"][0])


@pytest.mark.parametrize("words", [["a"], ["p"], ["pa", "ta", "kat"], ["pa" * 19, "ti"]])
@pytest.mark.parametrize(
    "options", [{}, {"max_constraints": 0}, {"max_constraints": 30}, {"selection": "2008"}]
)
def test_tiny_lexicons_give_finite_probabilities(words, options):
    logs = phonotax.learn(words, **options).score([*words, "apt"])["log_probability"]
    assert logs.is_finite().all()
    assert (logs < 0).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_constraints": -1}, "`max_constraints`"),
        ({"tier": ("none", "V")}, '`tier="none"`'),
        ({"tier": "V C"}, "one class"),
        ({"tier": list("ptkmnsa")}, "at most 6"),
        ({"sigma": float("nan")}, "`sigma`"),
        ({"selection": "2009"}, 'Did you mean "2008"'),
        ({"constraints": ["prefer A if p"]}, "compare"),
        ({"constraints": ["*p weight -900"], "keep_weights": True}, "within"),
        ({"constraints": ["*p"], "keep_weights": True}, "no weight"),
        ({"constraints": ["p [] [] [] [] [] [] [] [] [] [] a"]}, "states"),
    ],
)
def test_bad_settings_are_refused_with_advice(open_syllables, options, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.learn(open_syllables, **options)


def test_too_many_segments_are_refused_at_once():
    segments = [
        c + mark + long for c in "ptkbdgszmnlrfvx" for mark in ("", *"ʰʷʲˠˤ") for long in ("", "ː")
    ]
    with pytest.raises(PhonotaxError, match="at most 160 segments"):
        phonotax.learn([f"{segment} a" for segment in segments], strict=True)


def test_the_2008_rule_rediscovers_the_published_onset_constraints(data):
    folder = data / "hw2008_english_onsets"
    options = {"features": folder / "features.tsv", "weight": "frequency", "tier": "none"}
    grammar = phonotax.learn(folder / "lexicon.tsv", selection="2008", **options)
    published = pl.read_csv(folder / "grammar.tsv", separator="\t")["constraint"]
    learned = {rule.pattern.replace(" ", "") for rule in grammar.rules}
    assert len(learned & set(published)) >= 12


def test_the_command_learns_reports_and_scores(command, write, open_syllables):
    write("words.tsv", "\n".join(["form", *open_syllables]))
    options = ("--max-constraints", 5, "--tier", "V", "--tier", "auto", "--report", "report.html")
    learned = command("learn", "words.tsv", *options, "-o", "grammar.json")
    assert len(learned.rows) == 5
    assert {"pattern", "weight", "gain", "observed", "expected", "examples"} <= set(learned.rows[0])
    good, bad = command("score", "--model", "grammar.json", "pati", "ptia").rows
    assert float(good["score"]) > float(bad["score"])
    assert float(bad["percentile"]) == 0


@pytest.mark.filterwarnings("ignore::phonotax.PhonotaxWarning", "error::RuntimeWarning")
@settings(max_examples=20)
@given(
    rows=st.lists(
        st.tuples(st.text("ptsnai", min_size=1, max_size=7), st.sampled_from([0.3, 1, 40, 1e6])),
        min_size=1,
        max_size=12,
    ),
    most=st.sampled_from([None, 3, 15]),
    tier=st.sampled_from(["auto", "none"]),
    selection=st.sampled_from(["gain", "2008"]),
)
def test_any_lexicon_gives_a_converged_grammar_that_agrees_with_its_scores(
    rows, most, tier, selection
):
    table = pl.DataFrame([(" ".join(w), float(n)) for w, n in rows], ["form", "n"], orient="row")
    options = {"max_constraints": most, "tier": tier, "selection": selection}
    grammar = phonotax.learn(table, weight="n", **options)
    assert not any("converge" in caution for caution in grammar.cautions)
    assert len(grammar.rules) <= (most or 500)
    total = table["n"].dot(grammar.score(table)["log_probability"]) / table["n"].sum()
    assert total * grammar.training["total_weight"] == pytest.approx(
        grammar.training["log_likelihood"], rel=1e-4, abs=0.01
    )
