"""The Hasse diagram of entailed rankings: a line runs down to each constraint just below."""

from itertools import pairwise
from statistics import fmean

import numpy as np

from phonotax.analysis.tableaux.entailment import Entailments
from phonotax.arrays import Floats
from phonotax.errors import listing
from phonotax.report.document import Paragraph, Plot
from phonotax.report.drawings import Diagram

# A constraint and its level. A line that passes a level has a point there: both its ends, and that.
Node = tuple[int, ...]
_MOST_DRAWN = 60
_SWEEPS = 8
# In inches.
_LETTER, _GAP, _LEVEL = 0.085, 0.4, 0.75


def hasse_diagram(entailed: Entailments) -> Plot | Paragraph:
    names, dominates = entailed.tableaux.constraints, entailed.dominates
    ranked = dominates.any(axis=0) | dominates.any(axis=1)
    if not ranked.any():
        return Paragraph("No constraint has to dominate any one other.")
    if ranked.sum() > _MOST_DRAWN:
        return Paragraph(f"A Hasse diagram is drawn for up to {_MOST_DRAWN} ranked constraints.")
    lines = _lines(entailed)
    labels = {node: names[node[0]] for line in lines for node in (line[0], line[-1])}
    widths = {node: _LETTER * len(labels.get(node, "")) + _GAP for line in lines for node in line}
    across = _across(lines, widths)
    left = min(x - widths[node] / 2 for node, x in across.items())
    width = max(x + widths[node] / 2 for node, x in across.items()) - left
    places = {node: (x - left, (node[-1] + 0.4) * _LEVEL) for node, x in across.items()}
    height = max(y for _, y in places.values()) + 0.4 * _LEVEL
    caption = "Hasse diagram. Each constraint must dominate all that lines lead down to."
    if free := [names[n] for n in np.flatnonzero(~ranked)]:
        caption += f" Not ranked against any one other: {listing(free, _MOST_DRAWN)}."
    named = {label: places[node] for node, label in labels.items()}
    diagram = Diagram(named, [[places[node] for node in line] for line in lines])
    return Plot(diagram, caption, (width, height))


def _lines(entailed: Entailments) -> list[list[Node]]:
    """Each line's nodes from the top. A constraint stands one level below its lowest dominator."""
    dominates = entailed.dominates
    levels = np.zeros(len(dominates), dtype=np.int64)
    for lower in np.argsort(dominates.sum(axis=0)):
        levels[lower] = levels[dominates[:, lower]].max(initial=-1) + 1
    # An undominated one stands just above the highest that it dominates.
    for top in np.flatnonzero(dominates.any(axis=1) & (levels == 0)):
        levels[top] = levels[dominates[top]].min() - 1
    return [
        [(a, levels[a]), *((a, b, n) for n in range(levels[a] + 1, levels[b])), (b, levels[b])]
        for a, b in np.argwhere(entailed.immediate).tolist()
    ]


def _across(lines: list[list[Node]], widths: dict[Node, float]) -> dict[Node, float]:
    """Sugiyama's method: level by level, down and up, each node moves to its neighbours' mean."""
    above: dict[Node, list[Node]] = {node: [] for node in widths}
    below: dict[Node, list[Node]] = {node: [] for node in widths}
    for higher, lower in (step for line in lines for step in pairwise(line)):
        above[lower].append(higher)
        below[higher].append(lower)
    depth = max(node[-1] for node in widths) + 1
    levels = [[node for node in widths if node[-1] == level] for level in range(depth)]
    across = dict.fromkeys(widths, 0.0)
    for neighbours, sweep in [(below, levels[::-1]), (above, levels)] * _SWEEPS:
        for level in sweep:
            wanted = {node: fmean(across[n] for n in neighbours[node] or [node]) for node in level}
            level.sort(key=wanted.__getitem__)
            spaced = _spaced(*(np.array([of[node] for node in level]) for of in (wanted, widths)))
            across.update(zip(level, spaced, strict=True))
    return across


def _spaced(wanted: Floats, widths: Floats) -> Floats:
    """Centres near those wanted, with no overlap: the mean of pushing right and pushing left."""
    packed = np.cumsum(widths) - widths / 2
    slack = wanted - packed
    right, left = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
    return np.asarray(packed + (right + left) / 2)
