"""The kinds of plot. Each is plain data, so that a project can keep one and print it on request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from phonotax.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FONT_SIZE = 7.0
_MOST_TRIED = 400
_MARKERS = "o^sDvP*"
_LONGEST_LABEL, _LONGEST_AXIS = 30, 80
_CURVE_POINTS = 1_000
# From rare to common, in RGB. Each is lighter than the last, so that the order holds in grey.
_SHADES = np.array(
    [[127, 20, 20], [201, 112, 90], [210, 207, 204], [185, 226, 255], [220, 246, 255]]
)
# In inches.
_HALF_BOX = 0.13


def shortened(text: str, most: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


@dataclass(frozen=True)
class SortedProbabilities:
    """A curve for each group of words, from its least probable word to its most."""

    curves: dict[str, list[float]]
    across: str
    up: str

    @classmethod
    def of(cls, groups: dict[str, Floats], across: str, up: str) -> Self:
        def thinned(values: Floats) -> list[float]:
            places = np.linspace(0, len(values) - 1, min(len(values), _CURVE_POINTS))
            return list(map(float, np.sort(values)[places.round().astype(int)]))

        return cls({name: thinned(values) for name, values in groups.items()}, across, up)

    def draw(self, figure: "Figure") -> None:
        axes = figure.subplots()
        lines = [
            axes.plot(np.linspace(0, 100, len(values)), values, linewidth=2)[0]
            for values in self.curves.values()
        ]
        axes.set(xlabel=f"{self.across}, in ascending order (%)", ylabel=self.up)
        axes.set(xlim=(0, 100), ylim=(-0.02, 1.02))
        figure.legend(lines, list(self.curves), loc="outside upper center", ncols=4)


@dataclass(frozen=True)
class LearningCurve:
    """The loss on each set of words, by the number of constraints."""

    sizes: list[int]
    losses: dict[str, list[float]]
    chosen: int

    def draw(self, figure: "Figure") -> None:
        axes = figure.subplots()
        for label, losses in self.losses.items():
            axes.plot(self.sizes, losses, marker=".", label=label)
        axes.axvline(self.chosen, color="0.5", linestyle=":", label="this grammar")
        axes.set(xlabel="Learned constraints", ylabel="Nats a word, given its length")
        axes.legend()


@dataclass(frozen=True)
class Scatter:
    """Ratings against a predictor, with the fitted line. The worst misses are named first."""

    predictor: list[float]
    ratings: list[float]
    labels: list[str]
    groups: list[str]
    name: str

    def draw(self, figure: "Figure") -> None:
        axes, x, y = figure.subplots(), np.array(self.predictor), np.array(self.ratings)
        slope = np.cov(x, y)[0, 1] / (x.var(ddof=1) or 1)
        line = y.mean() + slope * (x - x.mean())
        ends = [x.argmin(), x.argmax()]
        axes.plot(x[ends], line[ends], color="#999999", linewidth=1, zorder=1)
        levels = sorted(set(self.groups) - {""})
        if 0 < len(levels) <= len(_MARKERS):
            member = np.array(self.groups)
            rest = member == ""
            axes.scatter(x[rest], y[rest], s=12, c="#888888", marker="x", linewidths=0.6)
            dots = [
                axes.scatter(x[member == g], y[member == g], s=18, marker=m, linewidths=0)
                for g, m in zip(levels, _MARKERS, strict=False)
            ]
            names = list(map(shortened, levels))
            figure.legend(dots, names, loc="outside upper center", ncols=min(len(levels), 4))
        else:
            axes.scatter(x, y, s=12, alpha=0.8, linewidths=0, rasterized=len(x) > 5_000)
        axes.set(xlabel=shortened(self.name, _LONGEST_AXIS), ylabel="rating")
        axes.margins(0.07)
        _name_points(figure, axes, x, y, self.labels, np.abs(y - line))


@dataclass(frozen=True)
class Strips:
    """The ratings of each group side by side, with its mean."""

    ratings: list[float]
    labels: list[str]
    groups: list[str]
    name: str

    def draw(self, figure: "Figure") -> None:
        axes, rows = figure.subplots(), np.flatnonzero(np.array(self.groups) != "")
        levels, places = np.unique(np.array(self.groups)[rows], return_inverse=True)
        y, labels = np.array(self.ratings)[rows], [self.labels[row] for row in rows]
        # Steps of the golden ratio spread out the points whose ratings are near each other.
        x = places + 0.6 * (np.argsort(np.lexsort((y, places))) * 0.618 % 1 - 0.5)
        means = np.bincount(places, y) / np.bincount(places)
        ticks = np.arange(len(levels))
        axes.hlines(means, ticks - 0.38, ticks + 0.38, color="#999999", linewidth=1, zorder=1)
        axes.scatter(x, y, s=12, linewidths=0)
        names = list(map(shortened, levels.tolist()))
        crowded = len(names) > 7 or len(names) * max(map(len, names)) > _LONGEST_AXIS
        axes.set_xticks(ticks, names, rotation=30 * crowded, ha="right" if crowded else "center")
        axes.set(xlabel=shortened(self.name, _LONGEST_AXIS), ylabel="rating")
        _name_points(figure, axes, x, y, labels, np.abs(y - means[places]))


@dataclass(frozen=True)
class HeatMap:
    """Cells with a text, and a strength from -1 to 1. A page shows it as a table."""

    rows: list[str]
    columns: list[str]
    texts: list[list[str]]
    strengths: list[list[float]]
    # What the strengths -1, -0.5, 0, 0.5 and 1 stand for.
    scale: list[str]

    @staticmethod
    def colours(strength: float) -> tuple[str, str]:
        """Of a cell, and of its text."""
        steps = np.linspace(-1, 1, len(_SHADES))
        shade = bytes(round(np.interp(strength, steps, channel)) for channel in _SHADES.T)
        return f"#{shade.hex()}", "#ffffff" if strength < -0.6 else "#1d2329"

    def draw(self, figure: "Figure") -> None:
        from matplotlib.colors import LinearSegmentedColormap

        axes, shades = figure.subplots(), LinearSegmentedColormap.from_list("", _SHADES / 255)
        texts = np.array(self.texts)
        strengths = np.where(texts == "", np.nan, self.strengths)
        image = axes.pcolormesh(strengths, cmap=shades, vmin=-1, vmax=1, edgecolors="white")
        for row, column in np.argwhere(texts != ""):
            axes.text(
                column + 0.5,
                row + 0.5,
                text := texts[row, column],
                ha="center",
                va="center",
                size=8,
                color=self.colours(strengths[row, column])[1],
                weight="bold" if text.endswith("*") else "normal",
                in_layout=False,
            )
        names = list(map(shortened, self.columns))
        upright = max(map(len, names)) > (4 if len(names) > 4 else 7)
        axes.set_xticks(np.arange(len(names)) + 0.5, names, rotation=90 if upright else 0)
        axes.set_yticks(np.arange(len(self.rows)) + 0.5, list(map(shortened, self.rows)))
        axes.invert_yaxis()
        axes.xaxis.tick_top()
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        bar = figure.colorbar(image, shrink=min(1, 10 / len(self.rows)), aspect=12)
        bar.set_ticks([-1, -0.5, 0, 0.5, 1], labels=self.scale)


@dataclass(frozen=True)
class Diagram:
    """Names, and lines that run down between them. A point is in inches from the top left."""

    names: Mapping[str, Sequence[float]]
    lines: list[list[Sequence[float]]]

    @property
    def strokes(self) -> list[list[tuple[float, float]]]:
        """The lines as they are drawn, with room for the names at their ends."""
        return [
            [(x, y + side * _HALF_BOX) for x, y in line for side in (-1, 1)][1:-1]
            for line in self.lines
        ]

    def draw(self, figure: "Figure") -> None:
        width, height = figure.get_size_inches()
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        for points in self.strokes:
            axes.plot(*zip(*points, strict=True), color="#222222", ls="-", linewidth=0.9)
        for name, (x, y) in self.names.items():
            axes.text(x, y, name, ha="center", va="center")


Drawing = SortedProbabilities | LearningCurve | Scatter | Strips | HeatMap | Diagram


def _name_points(
    figure: "Figure", axes: "Axes", x: Floats, y: Floats, labels: Sequence[str], interest: Floats
) -> None:
    """Put each name beside its point, where it covers no point and no other name."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")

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
