"""Plots of ratings, with as many points named as there is room for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from phonotax.arrays import Floats
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.pronouncing import in_ipa
from phonotax.report.document import Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FONT_SIZE = 7.0
_MOST_TRIED = 400
_MARKERS = "o^sDvP*"
# What the font has: Latin, the IPA with its marks, Greek and Cyrillic.
_PRINTABLE = r"^[\u0020-\u052f\u1d00-\u206f]*$"
_LONGEST_LABEL, _LONGEST_AXIS = 30, 80


def shortened(text: str, most: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def word_labels(words: Lexicon) -> list[str]:
    """Each word's spelling if it has one that prints, or else its sounds, with English in IPA."""
    # IPA reads well without its spaces, but a notation with capitals does not.
    joined = pl.Series([form.replace(" ", "") if form.islower() else form for form in words.forms])
    sounds = in_ipa(words) if words.inventory.is_arpabet else joined
    spelled = (words.names != words.forms) & words.names.str.contains(_PRINTABLE)
    return words.names.zip_with(spelled, sounds).to_list()


def scatter(
    x: Floats,
    ratings: Floats,
    labels: Sequence[str],
    groups: Sequence[str],
    name: str,
    caption: str,
) -> Plot:
    """Ratings against a predictor, with the fitted line. The worst misses are named first."""

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        slope = np.cov(x, ratings)[0, 1] / (x.var(ddof=1) or 1)
        line = ratings.mean() + slope * (x - x.mean())
        ends = [x.argmin(), x.argmax()]
        axes.plot(x[ends], line[ends], color="#999999", linewidth=1, zorder=1)
        levels = sorted(set(groups) - {""})
        member = np.array(groups) if 0 < len(levels) <= len(_MARKERS) else None
        if member is None:
            axes.scatter(x, ratings, s=12, alpha=0.8, linewidths=0, rasterized=len(x) > 5_000)
        else:
            axes.scatter(
                x[member == ""],
                ratings[member == ""],
                s=12,
                c="#888888",
                marker="x",
                linewidths=0.6,
            )
            dots = [
                axes.scatter(x[member == g], ratings[member == g], s=18, marker=m, linewidths=0)
                for g, m in zip(levels, _MARKERS, strict=False)
            ]
            figure.legend(
                dots,
                list(map(shortened, levels)),
                loc="outside upper center",
                ncols=min(len(levels), 4),
            )
        axes.set(xlabel=shortened(name, _LONGEST_AXIS), ylabel="rating")
        axes.margins(0.07)
        _name_points(figure, axes, x, ratings, labels, np.abs(ratings - line))

    return Plot(draw, caption, (7.0, 5.0))


def strips(ratings: Floats, labels: Sequence[str], groups: Sequence[str], name: str) -> Plot:
    """The ratings of each group side by side, with its mean."""
    levels = sorted(set(groups) - {""})
    rows = np.flatnonzero(np.array(groups) != "").tolist()
    places, rated = np.array([levels.index(groups[row]) for row in rows]), ratings[rows]

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        # Steps of the golden ratio spread out the points whose ratings are near each other.
        x = places + 0.6 * (np.argsort(np.lexsort((rated, places))) * 0.618 % 1 - 0.5)
        means = np.bincount(places, rated) / np.bincount(places)
        ticks = np.arange(len(levels))
        axes.hlines(means, ticks - 0.38, ticks + 0.38, color="#999999", linewidth=1, zorder=1)
        axes.scatter(x, rated, s=12, linewidths=0)
        names = list(map(shortened, levels))
        crowded = len(names) > 7 or len(names) * max(map(len, names)) > _LONGEST_AXIS
        axes.set_xticks(ticks, names, rotation=30 * crowded, ha="right" if crowded else "center")
        axes.set(xlabel=shortened(name, _LONGEST_AXIS), ylabel="rating")
        _name_points(
            figure, axes, x, rated, [labels[r] for r in rows], np.abs(rated - means[places])
        )

    return Plot(draw, f"Ratings by {name}. A line marks each group's mean.", (7.0, 4.5))


def _name_points(
    figure: "Figure", axes: "Axes", x: Floats, y: Floats, labels: Sequence[str], interest: Floats
) -> None:
    """Put each name beside its point, where it covers no point and no other name."""
    figure.draw_without_rendering()
    per_dot = 72 / figure.dpi
    points = axes.transData.transform(np.column_stack([x, y])) * per_dot
    frame = axes.bbox.get_points() * per_dot
    centres, reaches = points, np.full(points.shape, 1.5)
    for item in np.argsort(-interest, kind="stable")[:_MOST_TRIED]:
        label = shortened(labels[item])
        reach = (
            np.array([sum(0.36 if c.isupper() else 0.16 if c == " " else 0.3 for c in label), 0.55])
            * _FONT_SIZE
        )
        for side in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            offset = (reach + 2.5) * side
            centre = points[item] + offset
            inside = (frame[0] < centre - reach).all() and (centre + reach < frame[1]).all()
            if inside and not (np.abs(centres - centre) < reaches + reach).all(axis=1).any():
                axes.annotate(
                    label,
                    (x[item], y[item]),
                    tuple(offset),
                    textcoords="offset points",
                    ha="center",
                    va="center",
                    fontsize=_FONT_SIZE,
                    color="#333333",
                    in_layout=False,
                )
                centres, reaches = np.vstack([centres, centre]), np.vstack([reaches, reach])
                break
