"""How well the wordlikeness recipe predicts ratings that its blend has not seen, and how fast.

Run it as `python -m benchmarks.wordlikeness`.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

import phonotax
from benchmarks.common import DATA, PHONOTAX, figure, process_cost, require_data
from phonotax.formats.reading import WordReading
from phonotax.models.wordlikeness.model import BLEND, Blend, rating

# Pearson r ignores the size of the weights where the curve is straight, so a prior settles it.
SHRINKAGE = 1e-3
# A second English word list, to show how much the figures owe to the bundled one.
OTHER_ENGLISH = "english_lexicon"


class Experiment(NamedTuple):
    folder: str
    title: str
    target: float | None = None
    # Its say in the blend. The two smallest sets, of choices rather than ratings, have half.
    say: float = 1.0
    # The column of weights in its word list.
    weight: str | None = None


EXPERIMENTS = (
    Experiment("en_albright2007", "Albright 2007", 0.84),
    Experiment("en_albright_hayes2003", "Albright and Hayes 2003", 0.81),
    Experiment("en_daland2011", "Daland et al. 2011", 0.89),
    Experiment("pl_jarosz_rysling2017", "Polish onsets", 0.89, weight="frequency"),
    Experiment("tr_mayer2025", "Turkish", 0.58),
    Experiment("en_scholes1966_onsets", "Scholes 1966 onsets", say=0.5, weight="frequency"),
    Experiment("tr_zimmer1969", "Zimmer 1969 Turkish vowel pairs", say=0.5),
)


@dataclass(frozen=True)
class Items:
    forms: np.ndarray
    measures: np.ndarray
    ratings: np.ndarray
    say: float

    def without(self, other: "Items") -> "Items":
        kept = ~np.isin(self.forms, other.forms)
        return replace(
            self, forms=self.forms[kept], measures=self.measures[kept], ratings=self.ratings[kept]
        )

    def correlation(self, blend: np.ndarray) -> float:
        return np.corrcoef(rating(self.measures @ blend), self.ratings)[0, 1]


@cache
def measured(experiment: Experiment, english: str | None = None) -> Items:
    """The rated items, measured by a model that was trained on a word list alone.

    An experiment with no list of its own takes that of the folder `english`, or the bundled model.
    """
    folder = DATA / experiment.folder
    source = experiment.folder if (folder / "lexicon.tsv").exists() else english
    if source:
        options = {"features": DATA / source / "features.tsv", "weight": experiment.weight}
        model = phonotax.learn(DATA / source / "lexicon.tsv", "wordlikeness", **options)
    else:
        model = phonotax.load("english")
    words = model._read(folder / "ratings.tsv", WordReading(form="form")).lexicon
    ratings = words.rows.numbers("rating")
    return Items(words.forms.to_numpy(), model._measures(words), ratings, experiment.say)


def fitted_blend(sets: list[Items]) -> np.ndarray:
    """The non-negative weights with the highest mean correlation."""

    def loss(blend: np.ndarray) -> float:
        return SHRINKAGE * blend @ blend - sum(each.say * each.correlation(blend) for each in sets)

    start = np.full(len(Blend._fields), 0.1)
    return minimize(loss, start, bounds=[(1e-6, None)] * len(start), tol=1e-12).x


def blind_correlation(experiment: Experiment, english: str | None = None) -> float:
    """With a blend fitted to the other experiments, less the items that they share with this."""
    items = measured(experiment, english)
    others = [measured(each, english).without(items) for each in EXPERIMENTS if each != experiment]
    return items.correlation(fitted_blend(others))


def main() -> None:
    require_data()
    for experiment in EXPERIMENTS:
        blind = blind_correlation(experiment)
        other = f"on {OTHER_ENGLISH}: {blind_correlation(experiment, OTHER_ENGLISH):.3f}"
        figure(f"{experiment.title}: blind Pearson r", blind, least=experiment.target, beside=other)
    fitted = fitted_blend([measured(experiment, None) for experiment in EXPERIMENTS])
    for name, weight, shipped in zip(Blend._fields, fitted, BLEND, strict=True):
        figure(f"Weight of {name}, fitted to all", round(weight, 3), beside=f"shipped: {shipped}")
    for name, words, most in (
        ("score blɪk bnɪk", ["blɪk", "bnɪk"], 1.5),
        ("score 8,400 words", ["--file", DATA / "en_needle" / "forms_arpabet.tsv"], 10),
    ):
        cost = process_cost([*PHONOTAX, "score", *words], repeats=3)
        beside = f"{cost.cpu:.2f} CPU s, {cost.megabytes:.0f} MB"
        figure(f"{name}: seconds, whole process", round(cost.wall, 2), most=most, beside=beside)


if __name__ == "__main__":
    main()
