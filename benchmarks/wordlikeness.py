"""How well the wordlikeness recipe predicts ratings that its blend has not seen, and how fast.

Run it as `python -m benchmarks.wordlikeness`.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.optimize import minimize

import phonotax
from benchmarks.common import DATA, PHONOTAX, figure, process_cost, require_data
from phonotax.formats.reading import WordReading
from phonotax.models.wordlikeness.model import BLEND, rating

# Pearson r ignores the size of the weights where the curve is straight, so a prior settles it.
SHRINKAGE = 1e-3
# A second English word list, to show how much the figures owe to the bundled one.
OTHER_ENGLISH = "english_lexicon"
# The weights that are fitted, each with the measures that share it.
FITTED = (("sequences", "bans", "stress"), ("neighbors",), ("onset",), ("sonority",))
PAIRS = {"finnish": 88, "arabic": 88, "navajo": None, "hawaiian": None}


class Experiment(NamedTuple):
    folder: str
    title: str
    target: float | None = None
    # Its say in the blend. The two smallest sets, of choices rather than ratings, have half.
    say: float = 1.0
    # The column of weights in its word list.
    weight: str | None = None
    file: str = "ratings.tsv"


EXPERIMENTS = (
    Experiment("en_albright2007", "Albright 2007", 0.849),
    Experiment("en_albright_hayes2003", "Albright and Hayes 2003", 0.806),
    Experiment("en_daland2011", "Daland et al. 2011", 0.897),
    Experiment("pl_jarosz_rysling2017", "Polish onsets", 0.881, weight="frequency"),
    Experiment("tr_mayer2025", "Turkish", 0.62),
    Experiment("en_scholes1966_onsets", "Scholes 1966 onsets", 0.904, say=0.5, weight="frequency"),
    Experiment("tr_zimmer1969", "Zimmer 1969 Turkish vowel pairs", 0.465, say=0.5),
)
# These have no say in any blend.
PROJECT = tuple(
    Experiment(
        "en_wordlikeness_project", f"Wordlikeness Project {n}", least, file=f"ratings_{n}.tsv"
    )
    for n, least in (("1a", 0.75), ("2", 0.80))
)


@dataclass(frozen=True)
class Items:
    forms: np.ndarray
    measures: np.ndarray
    ratings: np.ndarray
    syllables: np.ndarray
    say: float

    def without(self, other: "Items") -> "Items":
        return self.take(~np.isin(self.forms, other.forms))

    def take(self, kept: np.ndarray) -> "Items":
        names = ("forms", "measures", "ratings", "syllables")
        return replace(self, **{name: getattr(self, name)[kept] for name in names})

    def correlation(self, blend: np.ndarray) -> float:
        return np.corrcoef(rating(self.measures @ blend), self.ratings)[0, 1]


@cache
def trained(source: str | None, weight: str | None = None) -> phonotax.Model:
    if source is None:
        return phonotax.load("english")
    options = {"features": DATA / source / "features.tsv", "weight": weight}
    return phonotax.learn(DATA / source / "lexicon.tsv", "wordlikeness", **options)


@cache
def measured(experiment: Experiment, english: str | None = None) -> Items:
    """The rated items, measured by a model that was trained on a word list alone.

    An experiment with no list of its own takes that of the folder `english`, or the bundled model.
    """
    folder = DATA / experiment.folder
    source = experiment.folder if (folder / "lexicon.tsv").exists() else english
    model = trained(source, experiment.weight)
    words = model._read(folder / experiment.file, WordReading(form="form")).lexicon
    sums = {name: parts.sums(len(words)) for name, parts in model._measures(words).items()}
    measures = np.column_stack([sum(sums[name] for name in names) for names in FITTED])
    ratings = words.rows.numbers("rating")
    return Items(words.forms.to_numpy(), measures, ratings, words.syllable_counts, experiment.say)


def fitted_blend(sets: list[Items]) -> np.ndarray:
    """The non-negative weights with the highest mean correlation."""

    def loss(blend: np.ndarray) -> float:
        return SHRINKAGE * blend @ blend - sum(each.say * each.correlation(blend) for each in sets)

    start = np.full(len(FITTED), 0.1)
    return minimize(loss, start, bounds=[(1e-6, None)] * len(start), tol=1e-12).x


def blind_correlation(experiment: Experiment, english: str | None = None) -> float:
    """With a blend fitted to the other experiments, less the items that they share with this."""
    items = measured(experiment, english)
    others = [measured(each, english).without(items) for each in EXPERIMENTS if each != experiment]
    return items.correlation(fitted_blend(others))


def best_without_a_vowel() -> float:
    """Among all strings of up to three English consonants, and all the clusters of real words."""
    model = phonotax.load("english")
    consonants = np.array(model.inventory.segments)[~model.inventory.vowels]
    strings = [" ".join(each) for n in (1, 2, 3) for each in product(consonants, repeat=n)]
    strings += [*model.sequences.medials.counts, *filter(None, model.codas.counts)]
    return model.score(strings, read_as="sounds")["score"].max()


def pairs_right(language: str) -> float:
    folder = DATA / "textbook_pairs" / language
    model = phonotax.learn(folder / "lexicon.tsv", "wordlikeness")
    pairs = pl.read_csv(folder / "pairs.tsv", separator="\t")
    good, bad = (model.score(pairs[name].to_list())["score"] for name in ("good", "bad"))
    return 100 * (good > bad).mean()


def main() -> None:
    require_data()
    for experiment in (*EXPERIMENTS, *PROJECT):
        found = round(blind_correlation(experiment), 3)
        other = f"on {OTHER_ENGLISH}: {blind_correlation(experiment, OTHER_ENGLISH):.3f}"
        figure(f"{experiment.title}: Pearson r", found, least=experiment.target, beside=other)
    fitted, items = fitted_blend([measured(each) for each in EXPERIMENTS]), measured(PROJECT[1])
    longer = round(items.take(items.syllables == 2).correlation(fitted), 3)
    figure(f"{PROJECT[1].title}, disyllables: Pearson r", longer, least=0.65)
    for (name, *_), weight in zip(FITTED, fitted, strict=True):
        figure(f"Weight of {name}, fitted", round(weight, 3), beside=f"shipped: {BLEND[name]}")
    figure("Highest English score with no vowel", round(best_without_a_vowel(), 2), most=2.5)
    for language, least in PAIRS.items():
        figure(
            f"Textbook pairs right, {language} (%)", round(pairs_right(language), 1), least=least
        )
    for name, words, most in (
        ("score blɪk bnɪk", ["blɪk", "bnɪk"], 1.5),
        ("score 8,400 words", ["--file", DATA / "en_needle" / "forms_arpabet.tsv"], 10),
    ):
        cost = process_cost([*PHONOTAX, "score", *words], repeats=3)
        beside = f"{cost.cpu:.2f} CPU s, {cost.megabytes:.0f} MB"
        figure(f"{name}: seconds, whole process", round(cost.wall, 2), most=most, beside=beside)


if __name__ == "__main__":
    main()
