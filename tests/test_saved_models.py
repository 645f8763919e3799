"""A model that a release saved opens in every later one, and gives the scores that it gave then.

`saved/vN` holds one model of each kind in format version N, and their scores. Never rewrite them:
for a new version, run this file as a script to add a folder.
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phonotax
from phonotax import PhonotaxError, limits
from phonotax.formats.model_files import FORMAT_VERSION
from phonotax.formats.sources import Upload
from phonotax.models import kinds
from phonotax.models.settings import LEARNED

SAVED = Path(__file__).parent / "saved"
FILES = sorted(SAVED.glob("v*/*.json"))
TEST_WORDS = ["p a t a", "t i n k i s", "s t a m u", "a", "m n i p t", "z a p a"]
SYLLABLES = ["pa", "ta", "ka", "man", "sta", "ti", "ki", "ni", "sin", "mu", "pu", "tus"]


def made_up_words(seed=0):
    rng = np.random.default_rng(seed)
    forms = ["".join(rng.choice(SYLLABLES, rng.integers(1, 4))) for _ in range(80)]
    return pl.DataFrame(
        {
            "form": forms,
            "label": ["long" if len(form) + rng.normal() > 5 else "short" for form in forms],
            "frequency": rng.integers(1, 9, 80),
            "rating": [7 - len(form) / 2 + rng.normal() for form in forms],
        }
    )


def make(kind, words):
    if kind == "spelling":
        return phonotax.learn(
            words.with_columns(spelling=words["form"].str.replace("k", "c")), kind
        )
    if kind in LEARNED:
        sized = {"max_constraints": 8, "tier": "V"} if kind == "maxent" else {}
        return phonotax.learn(words, kind, weight="frequency", **sized)
    if kind == "comparative":
        return phonotax.compare(words, constraints=["C . C"], max_constraints=2)
    if kind == "compared-absolute":
        return phonotax.compare(words, method="absolute", kind="ngram")
    if kind == "strata":
        return phonotax.strata(words.drop("label"), strata=2, max_constraints=2)
    if kind == "rescored":
        return phonotax.learn(words, "ngram").rescored(combine="worst", over="onset")
    return phonotax.ratings(words, phonotax.learn(words, "ngram"), constraints=["[+nasal]"]).model


def numbers(model):
    return model.score(TEST_WORDS).select(pl.selectors.numeric())


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_model_that_has_been_used_can_go_to_another_process(path):
    model = phonotax.load(path)
    scores = numbers(model)
    model.explain(TEST_WORDS[0])
    assert numbers(pickle.loads(pickle.dumps(model))).equals(scores)


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_an_earlier_release_s_model_scores_as_it_did(path):
    model = phonotax.load(path)
    then = pl.read_csv(path.with_suffix(".tsv"), separator="\t")
    now = numbers(model).select(then.columns).cast(pl.Float64).to_numpy()
    assert now == pytest.approx(then.cast(pl.Float64).to_numpy(), abs=1e-6, nan_ok=True)
    assert list(model.explain(TEST_WORDS[0]).segments) == TEST_WORDS[0].split()
    assert str(model)


def test_every_kind_has_a_saved_model_in_the_current_version():
    assert {path.stem for path in SAVED.glob(f"v{FORMAT_VERSION}/*.json")} == set(kinds.KINDS)


@pytest.mark.parametrize("kind", kinds.KINDS)
@pytest.mark.parametrize("seed", [1, 2])
def test_saving_keeps_the_scores_and_row_order_changes_no_byte(tmp_path, kind, seed):
    words = made_up_words(seed)
    model = make(kind, words)
    saved = model.save(tmp_path / "a.json")
    assert numbers(phonotax.load(saved)).equals(numbers(model))
    assert phonotax.load(saved).save(tmp_path / "b.json").read_bytes() == saved.read_bytes()
    shuffled = make(kind, words.sample(fraction=1, shuffle=True, seed=seed))
    assert shuffled.save(tmp_path / "c.json").read_bytes() == saved.read_bytes()


def places(value, path=()):
    children = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value[:2])
        if isinstance(value, list)
        else ()
    )
    return [
        found
        for key, child in list(children)[:12]
        for found in [(*path, key), *places(child, (*path, key))]
    ]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
@given(data=st.data())
def test_a_damaged_model_is_refused_by_name_or_still_scores(path, data):
    saved = json.loads(path.read_bytes())
    *parents, last = data.draw(st.sampled_from(places(saved)))
    holder = saved
    for key in parents:
        holder = holder[key]
    damage = data.draw(st.sampled_from(["delete", None, "x", [], {}, -1, 10**9]))
    if damage == "delete":
        del holder[last]
    else:
        holder[last] = damage
    try:
        model = phonotax.load(Upload("torn.json", json.dumps(saved).encode()))
    except PhonotaxError as error:
        assert "torn.json" in str(error)
    else:
        assert model.score(TEST_WORDS).height == len(TEST_WORDS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            '{"format": "phonotax", "format_version": 99}',
            "model.json .* version 99, from a newer phonotax",
        ),
        ('{"format": "phonotax", "kind": "maxe', "model.json is damaged"),
        ("[" * 100_000, "model.json is damaged"),
        ('{"weights": [1, 2]}', "model.json is no phonotax model"),
    ],
    ids=["newer", "cut short", "deep", "foreign"],
)
def test_a_file_that_is_no_usable_model_is_refused_by_name(write, content, message):
    with pytest.raises(PhonotaxError, match=message):
        phonotax.load(write("model.json", content))


def test_an_oversized_model_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(limits.MODEL_BYTES + 1)
    with pytest.raises(PhonotaxError, match=r"huge\.json is over the limit"):
        phonotax.load(tmp_path / "huge.json")


if __name__ == "__main__":
    folder = SAVED / f"v{FORMAT_VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[1:] or kinds.KINDS:
        made = make(name, made_up_words())
        numbers(made).write_csv(
            made.save(folder / f"{name}.json").with_suffix(".tsv"), separator="\t"
        )
