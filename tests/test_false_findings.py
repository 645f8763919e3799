"""`compare` on labels that are random, or made by a known rule."""

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

import phonotax
from phonotax import PhonotaxError
from phonotax.learning import contrast
from phonotax.phonology.relatives import families
from phonotax.report.editing import constraints_text

STATED = [f"prefer A if {pattern}" for pattern in ("n", "s", "t #", "l", "a")]


def stems(number, seed):
    random = np.random.default_rng(seed)
    sounds = (random.choice(list(s), number) for s in ("ptkbdmnsl", "aeiou") * 2 + ("ptkbdmnsl",))
    columns = {
        "label": random.choice(["A", "B"], number),
        "f": 1e4 / (1 + random.permutation(number)),
    }
    return pl.DataFrame({"form": list(map("".join, zip(*sounds, strict=True))), **columns})


def inflected(number, seed, shapes=("{}", "{}is", "{}ud", "{}eŋa")):
    words = stems(number, seed).unique("form", maintain_order=True).select("label", stem="form")
    return pl.concat(words.with_columns(form=pl.format(shape, "stem")) for shape in shapes)


@pytest.mark.parametrize(
    ("words", "options"),
    [(stems, {"weight": "f"}), (inflected, {}), (inflected, {"group": "stem"})],
)
def test_about_one_test_in_twenty_is_significant_on_noise(words, options):
    grammars = (phonotax.compare(words(150, s), constraints=STATED, **options) for s in range(30))
    p = np.concatenate([each.constraints["likelihood_ratio_p"] for each in grammars])
    assert 0.005 < np.mean(p < 0.05) < 0.11
    assert 0.35 < np.mean(p < 0.5) < 0.65


def test_four_copies_of_a_word_are_the_evidence_of_one():
    words = stems(200, 0).unique("form", maintain_order=True)
    design = sm.add_constant(words["form"].str.count_matches("n").to_numpy(), prepend=False)
    truth = sm.Logit((words["label"] == "A").to_numpy(), design).fit(disp=0)
    copies = phonotax.compare(pl.concat([words] * 4), constraints=STATED[:1])
    heavy = phonotax.compare(words.with_columns(f=1000), constraints=STATED[:1], weight="f")
    assert heavy.table["standard_error"].to_numpy() == pytest.approx(truth.bse, rel=1e-5)
    assert copies.table["standard_error"].to_numpy() == pytest.approx(truth.bse, rel=0.04)


@given(st.integers(0, 100), st.booleans())
def test_paradigms_are_found_from_their_forms(seed, prefixing):
    words = inflected(60, seed, ("ma{}", "ki{}", "u{}") if prefixing else ("{}a", "{}im", "{}us"))
    found = words.with_columns(family=families(phonotax.read_lexicon(words)))
    assert found.select("stem", "family").n_unique() == words["stem"].n_unique()
    assert found["family"].n_unique() > 0.8 * words["stem"].n_unique()


def test_unrelated_words_are_each_a_family():
    words = phonotax.read_lexicon(stems(500, 1))
    assert families(words).max() > 0.98 * words.form_numbers.max()


def test_a_long_suffix_is_no_stem_with_two_prefixes():
    endings = ("", "okban", "oknak", "okra", "okat", "okhoz", "okon", "okig")
    roots = ["pil", "tem", "sud", "mif", "lez", "dup", "fes", "zum"]
    found = families(phonotax.read_lexicon([root + each for root in roots for each in endings]))
    assert [len(set(row)) for row in found.reshape(8, 8)] == [1] * 8 and found.max() == 7


def test_a_stem_that_alternates_keeps_its_family():
    words = [*stems(100, 0)["form"], "forint", "forindban", "forintot"]
    assert len(set(families(phonotax.read_lexicon(words))[-3:])) == 1


def test_the_prior_of_a_confirming_test_counts_once_for_four_copies(monkeypatch):
    def chosen(stems, *_, **__):
        matches = phonotax.Pattern.parse("# p a", stems.inventory).counts(stems)
        return [contrast.LearnedConstraint("# p a", 0, 100.0, matches)]

    monkeypatch.setattr(contrast, "learn_constraints", chosen)
    words = stems(300, 0).unique("form", maintain_order=True)
    once, copied = (
        phonotax.compare(pl.concat([words] * n), confirm=True, group="form").constraints
        for n in (1, 4)
    )
    for column in ("confirmed_weight", "standard_error", "likelihood_ratio"):
        assert copied[column][0] == pytest.approx(once[column][0], rel=0.02)


def test_relatives_share_a_fold_so_random_labels_teach_nothing():
    grammar = phonotax.compare(inflected(100, 2), folds=2)
    assert grammar.performance["held_out"]["accuracy"] < 0.62
    assert grammar.constraints.height <= 2


def test_a_column_with_many_values_is_dealt_into_folds():
    grammar = phonotax.compare(inflected(150, 0), constraints=STATED, folds="stem")
    assert (grammar.settings["folds"], grammar.settings["families"]) == (5, 148)


def test_folds_that_part_relatives_get_a_remark():
    words = inflected(60, 0).with_columns(fold=pl.col("form").str.len_chars())
    with pytest.warns(phonotax.PhonotaxWarning, match="have a relative in another fold"):
        phonotax.compare(words, constraints=STATED, folds="fold")


def test_only_a_confirmed_constraint_is_tested_and_only_a_true_one_passes():
    words = stems(500, 3)
    words = words.with_columns(
        label=pl.when(pl.col("form").str.contains("[mn]$")).then(pl.lit("A")).otherwise("label")
    )
    options = {"constraints": ["prefer A if s"], "max_constraints": 6}
    plain = phonotax.compare(words, **options).table
    assert plain["wald_p"].is_not_null().to_list() == [True] + [False] * 7
    confirmed = phonotax.compare(words, **options, confirm=True).constraints
    passed = confirmed.filter(pl.col("likelihood_ratio_p") < 0.01, pl.col("confirmed_weight") > 0)
    assert confirmed["wald_p"].null_count() == 0
    assert "[+nasal] #" in passed["pattern"].to_list() and passed.height <= 2


def test_a_learned_constraint_stays_learned_when_saved_edited_and_refitted(tmp_path):
    words = stems(300, 4)
    learned = phonotax.compare(words, max_constraints=15)
    lines = constraints_text(phonotax.load(learned.save(tmp_path / "m.json"))).splitlines()
    with pytest.warns(phonotax.PhonotaxWarning, match="fitted anew"):
        refitted = phonotax.compare(words, constraints=[*lines[1:], "prefer A if # s"], folds=2)
    assert refitted.constraints["learned"].to_list() == [True] * 14 + [False]
    assert refitted.constraints["wald_p"].null_count() == 14
    performance = refitted.performance
    assert performance["held_out"]["accuracy"] < 0.58 < performance["training"]["accuracy"]
    assert "all learning was repeated" not in str(refitted)
    with pytest.raises(PhonotaxError, match="Leave out `folds` or `keep_weights`"):
        phonotax.compare(words, constraints=lines, keep_weights=True, folds=2)


def test_labels_that_are_the_first_segment_take_nine_constraints(cases):
    grammar = phonotax.compare(cases / "false_findings" / "first_segment.tsv")
    expected = {f"# {name}" for name in grammar.populations if name != "other"}
    assert set(grammar.constraints["pattern"]) == expected
