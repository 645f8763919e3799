"""The first layer of a maxent grammar, on made-up languages whose laws are known."""

import re
import shutil
import subprocess
from itertools import product

import docx
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phonotax
from phonotax.automata.alphabet import Alphabet
from phonotax.automata.terms import Terms
from phonotax.formats.english_dictionary import every_form
from phonotax.learning.search.readable import ReadableClasses
from phonotax.learning.search.slots import ANY
from phonotax.report.editing import constraints_text

pytestmark = pytest.mark.filterwarnings("ignore::phonotax.PhonotaxWarning")
CONSONANTS = ["p", "t", "k", "b", "d", "ɡ", "s", "z", "m", "n", "l", "r"]


def drawn(make, size, seed=0):
    rng = np.random.default_rng(seed)
    return sorted({" ".join(make(rng)) for _ in range(size)})


def syllables(rng, vowels="aeiou", consonants=CONSONANTS):
    pairs = zip(rng.choice(consonants, 4), rng.choice(list(vowels), 4), strict=True)
    return [segment for pair in list(pairs)[: rng.integers(2, 5)] for segment in pair]


def devoicing(rng):
    """A final consonant is optional, and is no voiced obstruent."""
    return [*syllables(rng), *rng.choice([*"ptksmnlr"], rng.integers(2))]


def bans(grammar):
    return grammar.constraints.filter(role="ban")["pattern"].to_list()


@pytest.fixture(scope="module")
def words():
    """With two loans that end in a voiced stop."""
    forms = [*drawn(devoicing, 1500), "p a d", "k i l o b"]
    return pl.DataFrame(
        {"spelling": [form.replace(" ", "").upper() for form in forms], "form": forms}
    )


@pytest.fixture(scope="module")
def grammar(words):
    return phonotax.learn(words, resamples=10)


def test_each_law_is_one_ban_under_its_usual_name(grammar):
    assert set(bans(grammar)) == {"C C", "V V", "# V", "[-sonorant,+voice] #"}
    row = grammar.constraints.filter(pattern="[-sonorant,+voice] #").row(0, named=True)
    assert row["gloss"] == "no voiced obstruent at the end of a word"
    assert sorted(row["examples"]) == ["KILOB", "PAD"]
    assert row["observed_over_expected"] == pytest.approx(2 / row["expected_before"], abs=1e-5)
    assert row["stability"] == 1


def test_liquids_that_dissimilate_at_any_distance_are_one_ban():
    words = [word for word in drawn(syllables, 4000) if not re.search("l[^r]*l|r[^l]*r", word)]
    learned = set(bans(phonotax.learn(words, bans_only=True)))
    assert learned == {"C C", "V V", "# V", "C #", "on {l,r}: C₁ C₁"}


@pytest.mark.parametrize("seed", range(10))
def test_segments_drawn_at_random_give_no_ban(seed):
    segments = [*CONSONANTS, *"aeiou"]
    shares = np.random.default_rng(seed).dirichlet(np.full(len(segments), 2))
    noise = drawn(
        lambda rng: rng.choice(segments, rng.integers(3, 9), p=shares), 250 * (seed + 1), seed
    )
    assert phonotax.learn(noise, bans_only=True).rules == ()


def test_a_rare_segment_lowers_the_probability_and_not_the_score():
    consonants = [*"ptk" * 10, "m"]
    grammar = phonotax.learn(
        drawn(lambda rng: syllables(rng, "aiu", consonants), 600), bans_only=True
    )
    common, rare = grammar.score(["p a t a k a", "m a t a k a"]).rows(named=True)
    assert common["score"] == rare["score"] == 0
    assert common["log_probability"] - rare["log_probability"] == pytest.approx(np.log(10), abs=0.6)


def test_both_edges_of_a_cv_language_are_guarded_although_its_lengths_are_all_even():
    scored = phonotax.learn(drawn(syllables, 600)).score(["pata", "pat", "ata", "ptaat"])
    assert scored["bans_broken"].to_list() == [0, 1, 1, 3]
    assert scored["score"][0] > -0.5 > -2 > scored["score"][1:].max()


def test_harmony_skips_neutral_vowels_and_survives_exceptions():
    def word(rng):
        return syllables(rng, rng.choice(["ɑouie", "æøyie", "ɑouæøyie"], p=[0.55, 0.4, 0.05]))

    grammar = phonotax.learn(drawn(word, 3000), bans_only=True)
    (harmony,) = (each for each in grammar.patterns if each.tier is not None)
    assert str(harmony).endswith(": [αback] [-αback]")
    assert set(np.array(grammar.inventory.segments)[harmony.tier]) == set("ɑouæøy")
    assert grammar.score(["pɑtiketo", "pɑtiketø"])["bans_broken"].to_list() == [0, 1]


def test_harmony_with_many_exceptions_is_a_tendency_that_the_view_shows():
    rng = np.random.default_rng(1)
    free = drawn(lambda rng: syllables(rng, "aiu", [*"ptkmnsʃ"]), 5000)
    grammar = phonotax.learn([w for w in free if not {*"sʃ"} <= {*w} or rng.random() < 0.35])
    row = grammar.constraints.filter(pl.col("pattern").str.contains("α")).row(0, named=True)
    assert (row["role"], row["pattern"].count("α")) == ("tendency", 2)
    assert row["pattern"] in " ".join(str(grammar).split())
    agreeing, clashing = grammar.score(["sapisu", "sapiʃu"])["score"]
    assert agreeing > clashing + 0.5


def test_a_tier_is_searched_again_after_far_stronger_tendencies(data):
    """In Turkish, hiatus at first outweighs everything on the vowels."""
    folder = data / "tr_mayer2025"
    grammar = phonotax.learn(folder / "lexicon.tsv", features=folder / "features.tsv")
    tendencies = grammar.constraints.filter(role="tendency")["pattern"]
    assert tendencies.str.starts_with("on V:").any()


def test_consonants_of_a_root_may_not_begin_with_copies():
    roots = [word for word in drawn(syllables, 4000) if word[0] != word[4]]
    assert "on C: # C₁ C₁" in bans(phonotax.learn(roots, bans_only=True))


def test_offglides_are_no_consonants_in_a_ban():
    def word(rng):
        return [*syllables(rng), *rng.choice(["i̯", "u̯"], rng.integers(2))]

    assert {"C C", "C #"} <= set(bans(phonotax.learn(drawn(word, 800), bans_only=True)))


def test_repeating_rows_or_scaling_weights_changes_nothing_unless_they_are_tokens():
    forms = drawn(syllables, 300)
    heavy = pl.DataFrame({"form": forms, "n": 10})
    once = phonotax.learn(forms)
    assert phonotax.learn(forms * 3).rules == phonotax.learn(heavy, weight="n").rules == once.rules
    assert phonotax.learn(heavy, weight="n", tokens=True).training["total_weight"] == 10 * len(
        forms
    )


def test_a_list_with_no_vowels_is_taken_as_counts():
    onsets = pl.DataFrame({"form": ["p", "t", "s t", "p l"], "n": [90, 70, 30, 9]})
    assert phonotax.learn(onsets, weight="n").training["total_weight"] == 199


def test_max_constraints_counts_both_roles_and_bans_only_stops_early(words, grammar):
    roles = phonotax.learn(words, max_constraints=6).constraints["role"].to_list()
    assert roles == ["ban"] * 4 + ["tendency"] * 2
    first = phonotax.learn(words, bans_only=True)
    assert first.constraints["pattern"].to_list() == bans(grammar)
    assert "stability" not in first.constraints.columns


def test_a_gap_that_few_words_show_is_less_stable():
    """Without its one exception, it would be learned from every resample or from none."""
    forms = [word for word in drawn(syllables, 700) if "t i" not in word and "t e" not in word]
    table = phonotax.learn([*forms, "t i p a"], bans_only=True, resamples=20).constraints
    stability = dict(table.select("pattern", "stability").rows())
    assert stability.pop("C C") == 1
    assert 0 < min(stability.values()) < 1


def test_explain_leads_with_bans_however_light(words):
    grammar = phonotax.learn(
        words, constraints=["*p a weight 30", "*C C weight 2"], keep_weights=True
    )
    assert [rule.role for rule in grammar.rules] == ["tendency", "ban"]
    explanation = grammar.explain("patka")
    assert [part.name for part in explanation.parts] == ["*C C", "*p a"]
    assert explanation.verdict.startswith("breaks 1 ban;")
    assert "no two consonants in a row" in explanation.parts[0].remark


def test_a_refit_of_the_same_lines_gives_the_same_roles_and_weights(words):
    learned = phonotax.learn(words, max_constraints=12)
    lines = constraints_text(learned).splitlines()
    again = phonotax.learn(words, constraints=lines, background="yes")
    assert again.constraints["pattern", "role"].equals(learned.constraints["pattern", "role"])
    assert again.weights == pytest.approx(learned.weights, abs=0.01)
    assert "Word edges" in str(again) and "refitted constraint" in " ".join(str(again).split())


def test_each_pair_is_new_one_edit_apart_and_differs_in_its_constraint(words):
    grammar = phonotax.learn(words, max_constraints=25, tier=("V", "C"))
    for rule, pattern in zip(grammar.rules, grammar.patterns, strict=True):
        pair = grammar._read([rule.good, rule.bad]).lexicon
        assert (pattern.counts(pair) > 0).tolist() == [False, True]
        assert not {rule.good, rule.bad} & set(words["form"])
        good, bad = grammar.score([rule.good, rule.bad]).iter_rows(named=True)
        assert good["score"] > bad["score"] and not good["bans_broken"]
        assert (
            phonotax.measures([rule.good], lexicon=[rule.bad], only="neighbors")["neighbors"][0]
            == 1
        )


def test_an_english_pair_has_no_inflected_word_that_the_list_lacks():
    grammar = phonotax.learn("english", bans_only=True)
    forms = [form for rule in grammar.rules for form in (rule.good, rule.bad)]
    dictionary = every_form().str.replace_all(r"\d", "")
    assert "S P EH N T" in dictionary
    assert not pl.Series(forms).str.replace_all(r"\d", "").is_in(dictionary.implode()).any()


def test_the_view_groups_bans_by_topic_and_folds_the_tendencies(words):
    grammar = phonotax.learn(words, max_constraints=30, tier="none")
    text, page = " ".join(str(grammar).split()), grammar._repr_html_()
    assert re.search(
        r"Syllable shape .*\*C C .*Word edges .*no voiced obstruent .*All 26 tend", text
    )
    assert sum(f"*{rule.pattern}" in text for rule in grammar.rules) < 12
    assert page.partition("<details")[2].count("<tr>") >= 26


def test_english_is_shown_in_ipa_and_piped_in_arpabet(command):
    arguments = ("learn", "english", "--ignore", "stress", "--bans-only")
    assert "# NG" in [row["pattern"] for row in command(*arguments, "--report", "g.docx").rows]
    table, classes = docx.Document("g.docx").tables
    assert classes.cell(0, 1).text == "stands for"
    rows = [[cell.text for cell in row.cells] for row in table.rows]
    assert ["*# ŋ", "no /ŋ/ at the start of a word"] in [row[1:3] for row in rows]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with TIPA")
def test_the_table_for_latex_compiles(words, tmp_path):
    lines = ["100% & $o_n: *on V: [αback] [-αback]", "*C₁ C₋₁"]
    grammar = phonotax.learn(words, constraints=lines, max_constraints=6)
    path = phonotax.write_report(grammar, tmp_path / "grammar.tex")
    run = ["pdflatex", "-halt-on-error", "-interaction=batchmode", path.name]
    assert subprocess.run(run, cwd=tmp_path, capture_output=True, check=False).returncode == 0


SYMBOLS = [
    *CONSONANTS,
    "t͡ʃ",
    "kʰ",
    "ʔ",
    "h",
    "j",
    "w",
    "i̯",
    "a",
    "ˈa",
    "á",
    "aː",
    "i",
    "ˈi",
    "y",
    "ə",
]


@settings(max_examples=15, deadline=None)
@given(st.lists(st.sampled_from(SYMBOLS), min_size=1, unique=True), st.booleans())
def test_every_readable_name_matches_just_its_members(symbols, on_vowels):
    inventory = phonotax.read_lexicon([" ".join([*symbols, "t", "u"])]).inventory
    seen = inventory.vowels if on_vowels else inventory.attested
    classes = ReadableClasses(inventory, inventory.attested).on(seen if on_vowels else None)
    for row in range(ANY, len(classes)):
        named = phonotax.Pattern.parse(classes.name(row), inventory).window[0, :-1]
        assert np.array_equal(named & seen, classes.members[row, :-1] & seen), classes.name(row)


def test_single_precision_agrees_with_double(grammar):
    alphabet = Alphabet(grammar.inventory, grammar.alphabet)
    texts = [*(f"on V: {a} {b}" for a, b in product("aeu", repeat=2)), "C C", "# V", "C V #"]
    patterns = (phonotax.Pattern.parse(text, grammar.inventory) for text in texts)
    terms = Terms(list(map(alphabet.term, patterns)), alphabet.symbols)
    weights, counts = np.linspace(0, 12, len(texts)), np.r_[0, np.full(20, 100.0)]
    exact, rough = (terms.distribution(weights, rough=r).expect(counts) for r in (False, True))
    assert rough.log_z[1:] == pytest.approx(exact.log_z[1:], abs=1e-4)
    assert terms.expected(rough) == pytest.approx(terms.expected(exact), rel=1e-3, abs=1e-4)
