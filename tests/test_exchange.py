"""Grammars of the Java learners give those programs' own scores, and ours go back to them."""

import numpy as np
import polars as pl
import pytest

import phonotax


def columns(path, skip=1):
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[skip:]]
    return (
        [row[0] for row in rows],
        np.array([row[1].replace(",", "") for row in rows], float),
        rows,
    )


@pytest.mark.parametrize("run", ["onsets", "quechua", "quechua_heldout", "shona"])
def test_wilsons_grammars_give_his_violations_and_scores(data, run):
    folder = data / "wilson_learner" / run
    grammar = phonotax.load(folder / "grammar.txt")
    words, scores, rows = columns(folder / "tableau.txt")
    lexicon = grammar._read(words).lexicon
    violations = np.array([pattern.counts(lexicon) for pattern in grammar.patterns]).T
    assert np.array_equal(violations, np.array([row[3:-1] for row in rows], int))
    # His files round weights and scores to three decimals.
    slack = 0.0005 * (violations.sum(axis=1) + 1)
    assert (abs(grammar.score(words)["score"].to_numpy() - scores) <= slack).all()


def test_the_2008_onset_grammar_gives_its_14486_published_scores(data):
    folder = data / "hw2008_english_onsets"
    words, scores, _ = columns(folder / "scores.tsv")
    assert len(words) == 14_486
    assert -phonotax.score(words, folder / "grammar.tsv")["score"].to_numpy() == pytest.approx(
        scores, abs=1e-4
    )


def test_a_2008_run_is_written_back_as_that_program_wrote_it(data, tmp_path):
    folder = data / "hw2008_english_onsets" / "ucla_format" / "run_dai2023"
    phonotax.export_grammar(folder / "grammar.txt", tmp_path, words=folder / "TestingData.txt")
    (_, ours, our_rows), (_, theirs, their_rows) = (
        columns(f / "blickTestResults.txt", 3) for f in (tmp_path, folder)
    )
    assert [row[2:] for row in our_rows] == [row[2:302] for row in their_rows]
    assert ours == pytest.approx(theirs, abs=0.05)


def test_the_2008_learning_data_chart_and_projections_are_read_as_they_are(data):
    folder = data / "hw2008_shona" / "ucla_format"
    grammar = phonotax.learn(
        folder / "LearningData.txt",
        features=folder / "Features.txt",
        projections=folder / "Projections.txt",
        max_constraints=25,
    )
    assert grammar.tiers == ["[+syllabic]"]
    assert grammar.score(folder / "TestingData.txt")["score"].is_finite().sum() == 4_462


WORDS = ["pata", "tipi", "ʃapa", "kitip", "manta", "ipiʃ", "takan", "nimi"] * 5
LINES = [
    "*# V weight 1",
    "*on V: a i weight 2",
    "*{p,n} # weight 0.5",
    "*ʃ weight 0.25",
    "*[^+nasal] C weight 3",
    "*t {#,[]} # weight 1.5",
]


def test_a_grammar_written_in_the_2008_layout_comes_back_with_the_same_scores(command, write):
    grammar = phonotax.learn(WORDS, constraints=LINES, keep_weights=True)
    grammar.save("ours.json")
    tests = ["a p i n", "ʃ a t k i t", "i t"]
    assert (
        command(
            "convert", "ours.json", "-o", "ucla", "--test", write("test.txt", "\n".join(tests))
        ).status
        == 0
    )
    assert command("convert", "ucla/grammar.txt", "-o", "back.json").status == 0
    scores = grammar.score(tests)["score"]
    assert phonotax.score(tests, "back.json")["score"].to_list() == pytest.approx(scores.to_list())
    table = pl.read_csv("ucla/blickTestResults.txt", separator="\t", has_header=False, skip_rows=3)
    assert table[:, 1].to_list() == pytest.approx((-scores).to_list())
    assert "already has grammar.txt" in command("convert", "ours.json", "-o", "ucla").err


def test_a_grammar_with_no_chart_or_an_undefined_tier_says_what_to_give(write):
    grammar = write("grammar.txt", "*[+high][-high]\t(tier=Vowel)\t1.5\n")
    with pytest.raises(phonotax.PhonotaxError, match="`features`"):
        phonotax.load(grammar)
    write("Features.txt", "\tsyllabic\thigh\np\t-\t0\ni\t+\t+\na\t+\t-\n")
    with pytest.raises(phonotax.PhonotaxError, match='line 1: the tier "Vowel" is not defined'):
        phonotax.load(grammar)
    write("Projections.txt", "Vowel +syllabic : high, word_boundary  Grams: 2\n")
    assert phonotax.score(["pipa", "papi"], grammar)["score"].to_list() == [-1.5, 0]
