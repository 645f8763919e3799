import json
import re

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm

import phonotax
from phonotax import PhonotaxError
from phonotax.formats.constraints import constraint_line
from phonotax.report.html import report_page
from phonotax.report.views import document


@pytest.fixture(scope="module")
def toy():
    """Words of three populations, whose odds depend on nasals, final vowels and length."""
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("ptkmnsaiu"), rng.integers(2, 8))) for _ in range(900)]
    traits = np.array(
        [[w.count("m") + w.count("n"), w[-1] in "aiu", len(w) >= 5] for w in words], float
    )
    merit = traits @ [[1.0, 0, -0.5], [-1.0, 0, 1.0], [0.5, 0, 0]] + rng.gumbel(size=(900, 3))
    labels = np.array(["A", "B", "C"])[merit.argmax(axis=1)]
    return pl.DataFrame({"form": words, "label": labels, "fold": np.arange(900) % 3}), traits


PATTERNS = ["[+nasal]", "V #", "segments >= 5"]


def two(toy):
    kept = (toy[0]["label"] != "C").to_numpy()
    return toy[0].filter(kept), toy[1][kept]


def test_two_populations_are_logistic_regression(toy):
    frame, traits = two(toy)
    grammar = phonotax.compare(
        frame, constraints=[*(f"prefer a if {p}" for p in PATTERNS), "prefer A"]
    )
    design, outcome = sm.add_constant(traits, prepend=False), (frame["label"] == "A").to_numpy()
    truth = sm.Logit(outcome, design).fit(disp=0)
    dropped = [sm.Logit(outcome, np.delete(design, i, 1)).fit(disp=0).llf for i in range(4)]
    table = grammar.table
    assert table["weight"].to_numpy() == pytest.approx(truth.params, abs=1e-6)
    assert table["standard_error"].to_numpy() == pytest.approx(truth.bse, abs=1e-6)
    assert table["wald_p"].to_numpy() == pytest.approx(truth.pvalues, abs=1e-6)
    assert table["likelihood_ratio"].to_numpy() == pytest.approx(
        2 * (truth.llf - np.array(dropped)), abs=1e-4
    )
    assert table["share_A"][1] == pytest.approx(traits[outcome, 1].mean())
    assert table["note"][1] == "wrong sign: prefers B"
    assert ">wrong sign: prefers B</td></tr>" in grammar._repr_html_()


def test_three_populations_are_multinomial_regression_with_positive_weights(toy):
    frame, traits = toy
    grammar = phonotax.compare(frame, constraints=PATTERNS)
    truth = sm.MNLogit(frame["label"].to_numpy(), sm.add_constant(traits)).fit(disp=0).predict()
    assert grammar.score(frame).select("p_A", "p_B", "p_C").to_numpy() == pytest.approx(
        truth, abs=1e-6
    )
    assert (grammar.weights >= 0).all()
    assert (grammar.constraints.height, grammar.default_preferences.height) == (6, 2)


def test_cross_validation_refits_without_each_fold(toy):
    frame, traits = two(toy)
    design, outcome = sm.add_constant(traits), (frame["label"] == "A").to_numpy()
    unseen = np.zeros(len(frame))
    for fold in range(3):
        test = (frame["fold"] == fold).to_numpy()
        unseen[test] = sm.Logit(outcome[~test], design[~test]).fit(disp=0).predict(design[test])
    right = np.where(outcome, unseen, 1 - unseen)
    grammar = phonotax.compare(frame, constraints=PATTERNS, folds="fold")
    expected = {
        "mean_error": 1 - right.mean(),
        "log_loss": -np.log(right).mean(),
        "accuracy": (right > 0.5).mean(),
    }
    assert grammar.performance["held_out"] == pytest.approx(expected, abs=1e-6)
    assert grammar.performance["majority"]["accuracy"] == pytest.approx(
        max(outcome.mean(), 1 - outcome.mean())
    )
    assert grammar.predictions.worst()["error"][0] == pytest.approx(1 - right.min(), abs=1e-6)


def test_a_row_of_counts_is_one_word_unless_they_are_tokens():
    words = {"form": ["pa", "pi", "ta"], "front": [90, 0, 1], "back": [10, 2, 1]}
    types = phonotax.compare(words, counts="front,back", constraints=["p"])
    tokens = phonotax.compare(words, counts="front,back", constraints=["p"], tokens=True)
    assert types.score("pa")["p_front"][0] == pytest.approx(0.45)
    assert tokens.score("pa")["p_front"][0] == pytest.approx(90 / 102)


@pytest.mark.parametrize(
    "options",
    [{"constraints": PATTERNS}, {"max_constraints": 4}, {"method": "absolute", "kind": "ngram"}],
)
def test_the_order_of_rows_changes_no_byte_and_a_saved_grammar_scores_the_same(
    toy, tmp_path, options
):
    frame = toy[0]
    grammar = phonotax.compare(frame, folds=2, **options)
    shuffled = phonotax.compare(frame.sample(fraction=1, shuffle=True, seed=1), folds=2, **options)
    assert (
        grammar.save(tmp_path / "a.json").read_bytes()
        == shuffled.save(tmp_path / "b.json").read_bytes()
    )
    assert phonotax.load(tmp_path / "a.json").score(frame).equals(grammar.score(frame))


def test_learned_constraints_go_on_top_of_stated_ones(toy):
    grammar = phonotax.compare(two(toy)[0], constraints=["prefer A if [+nasal]"], max_constraints=2)
    assert grammar.constraints["learned"].to_list() == [False, True, True]
    lines = [constraint_line(constraint) for constraint in grammar.preferences]
    restated = phonotax.compare(two(toy)[0], constraints=lines, keep_weights=True)
    assert restated.score(toy[0]).equals(grammar.score(toy[0]))


@pytest.mark.parametrize("prior", ["equal", "size"])
def test_equation_4_normalises_the_populations_own_probabilities(toy, prior):
    frame = two(toy)[0]
    model = phonotax.compare(frame, method="absolute", kind="ngram", prior=prior)
    likelihoods = []
    for name in "AB":
        own = frame.filter(pl.col("label") == name)
        side = phonotax.learn(own, "ngram")
        logs = side.log_probability(side._read(["mana", "tiks"]).lexicon)
        likelihoods.append(np.exp(logs) * (len(own) if prior == "size" else 1))
    assert model.score(["mana", "tiks"])["p_A"].to_numpy() == pytest.approx(
        likelihoods[0] / sum(likelihoods)
    )


def test_sides_without_probabilities_are_put_on_one_scale(toy):
    model = phonotax.compare(two(toy)[0], method="absolute", kind="gnm", sides={"B": "ngram"})
    nasal, oral = model.score(["manmin", "tiksu"])["p_A"]
    assert nasal > 0.5 > oral


@pytest.fixture(scope="module")
def table_1(data):
    return phonotax.compare(data / "en_latinate" / "lexicon.tsv", constraints="hayes2014")


def test_table_1_refitted_has_the_papers_error_and_shares(table_1):
    assert table_1.performance["training"]["mean_error"] == pytest.approx(0.219, abs=0.003)
    published = {
        3: (0.02, 0.36),
        8: (0.06, 0.68),
        10: (0.05, 0.95),
        15: (0.18, 1.12),
        26: (20.72, 2.71),
        27: (50.18, 3.75),
    }
    for number, percentages in published.items():
        shares = table_1.table.row(number - 1, named=True)
        assert (100 * shares["share_Latinate"], 100 * shares["share_Native"]) == pytest.approx(
            percentages, abs=0.25
        )


def test_table_1_has_a_collinear_set_a_separation_and_its_conflicts(table_1):
    rows = {row["number"]: row for row in table_1.table.to_dicts()}
    assert [n for n, row in rows.items() if row["note"] == "collinear"] == [2, 6, 16, 28]
    assert [n for n, row in rows.items() if row["wald_p"] is None] == [1, 2, 6, 16, 28]
    assert rows[1]["note"] == "separation"
    assert rows[1]["weight"] < 20
    assert rows[1]["likelihood_ratio_p"] < 0.05
    assert [rows[n]["conflicts"] for n in (4, 5, 12, 20)] == [[31], [24], [29], [26, 33]]


def test_the_published_weights_give_the_papers_examples():
    frustration = phonotax.explain("frustration", "hayes2014")
    assert frustration.values["harmony_Native"] == pytest.approx(3.91)
    assert frustration.values["harmony_Latinate"] == pytest.approx(0.79)
    assert {part.name: part.spans for part in frustration.parts}["ambisyllabic"] == [(6, 7, 8)]
    scores = phonotax.score(["frustration", "sardine", "taxi"], "hayes2014")["p_Latinate"]
    assert scores.round(3).to_list() == [0.958, 0.048, 0.214]


def test_names_and_labels_stay_text_in_the_report():
    words = {
        "form": ["pa", "pi", "ta", "ti"],
        "label": ["<b>", "$x^$", "<b>", "$x^$"],
        "spelling": ["<script>"] * 4,
    }
    page = report_page(document(phonotax.compare(words, constraints=['"<i>": a'])))
    assert "&lt;i&gt;" in page
    assert not any(tag in page for tag in ("<b>", "<i>", "<script>", "http://", "https://"))


def test_labels_that_differ_in_case_are_one_population():
    words = {"form": ["pa", "pi", "ta", "ti"], "Label": ["Noun", "noun ", "Noun", "Verb"]}
    assert phonotax.compare(words, constraints=["p"]).populations == ("Noun", "Verb")


@pytest.mark.parametrize(
    ("words", "constraints", "message"),
    [
        ("form\tlabel\np a\tA\nt a\tA\n", "p", "only one population, A"),
        ("form\tkind\np a\tA\nt a\tB\n", "p", 'no column "label", only form, kind'),
        ("form\tlabel\np a\tA\nt a\t\n", "p", 'line 3: the column "label" is empty'),
        ("form\tlabel\np a\tA\nt $\tB\n", "p", 'line 3: "$" in "t $" is not in the built-in chart'),
        ("", "p", "words.tsv is empty"),
        (
            "form\tlabel\np a\tA\nt a\tB\n",
            "p\nprefer A if [+voic] a",
            "rules.txt, line 2, column 13",
        ),
        ("form\tlabel\np a\tA\nt a\tB\n", "prefer Z if p", 'line 1: there is no population "Z"'),
        ("form\tlabel\np a\tA\nt a\tB\n", "spelling is x", 'no column "spelling"'),
    ],
)
def test_bad_input_gets_one_message_and_overwrites_nothing(
    command, write, words, constraints, message
):
    model = write("model.json", '{"format": "phonotax"}')
    outcome = command(
        "compare",
        write("words.tsv", words),
        "--constraints",
        write("rules.txt", constraints),
        "-o",
        model,
    )
    assert (outcome.status, outcome.out, outcome.err.count("Error:")) == (2, "", 1)
    assert message in outcome.err
    assert model.read_bytes() == b'{"format": "phonotax"}'


def test_the_command_saves_scores_and_will_not_overwrite_its_input(command, write, toy):
    words = write("words.tsv", two(toy)[0].write_csv(separator="\t"))
    rules = write("rules.txt", "\n".join(PATTERNS))
    assert "would be overwritten" in command("compare", words, "-o", "words.tsv").err
    shown = json.loads(
        command("compare", words, "--constraints", rules, "-o", "m.json", "--json").out
    )
    assert [each["pattern"] for each in shown["constraints"]] == PATTERNS
    outcome = command("score", "--model", "m.json", "mana", "pa$", "ʃa")
    assert outcome.status == 1
    assert [(bool(row["p_A"]), bool(row["note"])) for row in outcome.rows] == [
        (True, False),
        (False, True),
        (True, True),
    ]


def test_an_option_of_the_other_method_is_refused(toy):
    with pytest.raises(PhonotaxError, match='`kind` goes only with `method="absolute"`'):
        phonotax.compare(toy[0], kind="ngram")


@pytest.mark.parametrize("kind", ["maxent", "gnm"])
def test_the_seed_decides_which_words_an_absolute_comparison_holds_out(toy, kind):
    first, again, other = (
        phonotax.compare(two(toy)[0], method="absolute", kind=kind, seed=seed) for seed in (7, 7, 8)
    )
    assert first._saved() == again._saved()
    if kind == "maxent":
        assert [side.settings["seed"] for side in other.sides] == [8, 8]
    else:
        assert first.slopes.tolist() != other.slopes.tolist()


def test_max_constraints_goes_to_the_sides_that_have_constraints(toy):
    options = {"method": "absolute", "max_constraints": 2}
    assert len(phonotax.compare(two(toy)[0], sides={"B": "ngram"}, **options).sides[0].rules) == 2
    with pytest.raises(PhonotaxError, match="`max_constraints` goes only with"):
        phonotax.compare(two(toy)[0], kind="ngram", **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": pl.Series(["A", "B"])}, "`label` takes the name of a column"),
        ({"counts": [pl.Series([1])]}, "`counts` takes the name of a column"),
        ({"folds": pl.Series([0, 1])}, "`folds` takes a whole number, or the name of a column"),
        ({"folds": 2.5}, "`folds` takes a whole number"),
        ({"folds": 1}, "cannot be split into 1 fold"),
        ({"seed": None}, "`seed` takes a whole number"),
        ({"sigma": "wide"}, "`sigma` takes a number"),
        ({"method": "absolut"}, 'Did you mean "absolute"'),
    ],
)
def test_a_keyword_of_the_wrong_sort_is_refused_by_name(toy, options, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.compare(toy[0], **options)


def test_a_misspelled_label_is_remarked_on_and_refused_before_any_fold_is_learned():
    labels = ["Spanish", "native"] * 12 + ["Spansh", "Spanish?", "Greek"]
    words = {"form": ["pa" * (n + 1) for n in range(27)], "label": labels}
    with (
        pytest.warns(phonotax.PhonotaxWarning) as remarks,
        pytest.raises(PhonotaxError, match=r'row 27: "Greek" has 1 word, all in one fold'),
    ):
        phonotax.compare(words, folds=5, progress=lambda *_: pytest.fail("it began to learn"))
    slips = [re.findall(r'row \d+|".*?"', str(remark.message)) for remark in remarks]
    assert slips == [["row 26", '"Spanish?"', '"Spanish"'], ["row 25", '"Spansh"', '"Spanish"']]


def test_refitting_a_users_weights_gets_a_remark_but_a_bundled_files_does_not(command, write):
    write("words.tsv", "form\tlabel\nS N AE1 P\tNative\nN EY1 SH AH0 N\tLatinate\n")
    write("mine.txt", "prefer Native if # S weight 2")
    for options, remarks in [
        (["mine.txt"], 1),
        (["mine.txt", "--keep-weights"], 0),
        (["hayes2014"], 0),
    ]:
        outcome = command("compare", "words.tsv", "--constraints", *options)
        assert (outcome.status, outcome.err.count("--keep-weights")) == (0, remarks)


def test_a_learned_pattern_may_speak_against_one_of_three_populations():
    rng = np.random.default_rng(0)
    sounds = {"loan": "ptkmaiu", "name": "ptkmaiu", "native": "ptkaiu"}
    rows = [
        (" ".join(rng.choice(list(s), 6)), name) for name, s in sounds.items() for _ in range(150)
    ]
    words = pl.DataFrame(rows, ["form", "label"], orient="row")
    grammar = phonotax.compare(words, max_constraints=1)
    learned = grammar.constraints.row(0, named=True)
    assert (learned["prefers"], learned["weight"] < 0, learned["note"]) == ("native", True, "")
    assert not grammar.cautions
    assert "against native" in str(grammar)
    assert grammar.explain("m a t a").parts[0].remark == "against native"
    assert [("m" in word) for word in grammar.examples()[0]] == [True] * 3


def test_one_patterns_weights_for_several_populations_do_not_conflict(toy):
    grammar = phonotax.compare(toy[0], constraints=["m", "prefer A if n", "prefer B if n a"])
    assert grammar.constraints["conflicts"].to_list() == [[], [], [4], [3]]


def test_latinate_prefixes_lower_the_error_of_table_1(data, table_1):
    both = ["hayes2014", "latinate-prefixes"]
    prefixed = phonotax.compare(data / "en_latinate" / "lexicon.tsv", constraints=both)
    before, after = (each.performance["training"]["mean_error"] for each in (table_1, prefixed))
    assert after < before - 0.002


def test_each_of_several_word_lists_is_a_population(command, tmp_path):
    lists = {"loans": ["bla", "blo", "gru", "pa"], "native": ["pa", "ti", "ku", "mi", "bli"]}
    for name, words in lists.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(words), encoding="utf-8")
    stated = ["prefer loans if C C"]
    joined = {"form": [*lists["loans"], *lists["native"]], "label": ["loans"] * 4 + ["native"] * 5}
    apart = phonotax.compare(tmp_path / "loans.txt", tmp_path / "native.txt", constraints=stated)
    assert apart.table.equals(phonotax.compare(joined, constraints=stated).table)
    shown = command("compare", tmp_path / "loans.txt", tmp_path / "native.txt", "--json").out
    assert json.loads(shown)["populations"] == ["loans", "native"]
    with pytest.raises(PhonotaxError, match="each list is a population"):
        phonotax.compare(tmp_path / "loans.txt", tmp_path / "native.txt", label="kind")


def test_a_stray_argument_is_named(command):
    outcome = command("strata", "a.txt", "b.txt")
    assert outcome.status and 'no place for "b.txt"' in outcome.err
