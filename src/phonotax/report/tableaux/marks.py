"""Tableaux as phonologists print them, before any choice of terminal, HTML or LaTeX."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from phonotax.analysis.tableaux.evaluation import Evaluation, Grammar
from phonotax.analysis.tableaux.results import TableauAnalysis

THEORIES = {"ot": "Strict ranking", "hg": "Harmonic grammar", "maxent": "Maxent"}
_MOST_STARS = 6
_WIDEST_NAMES = 100


@dataclass(frozen=True)
class PrintedRow:
    """`missed` marks the most frequent candidate, where the grammar makes it lose."""

    letter: str
    candidate: str
    wins: bool
    missed: bool
    marks: list[str]
    # The first cell that no longer matters.
    shaded_from: int
    numbers: list[str]


@dataclass(frozen=True)
class PrintedTableau:
    input: str
    constraints: list[str]
    short_names: list[str]
    # Empty under strict ranking.
    weights: list[str]
    # Whether each constraint is unranked with the one before it.
    unranked: list[bool]
    number_headings: list[str]
    rows: list[PrintedRow]

    @property
    def headings(self) -> list[str]:
        """Short names, where the full ones would not fit across a page."""
        crowded = len("".join(self.constraints)) > _WIDEST_NAMES
        return self.short_names if crowded else self.constraints

    def key(self, headings: Sequence[str]) -> str:
        """What those headings stand for that are not the constraints' names."""
        pairs = zip(headings, self.constraints, strict=True)
        return "; ".join(f"{heading} = {name}" for heading, name in pairs if heading != name)


def ranking_text(analysis: TableauAnalysis) -> str:
    return " ≫ ".join(", ".join(stratum) for stratum in analysis.ranking or ())


def tableau_notes(analysis: TableauAnalysis) -> list[str]:
    """What a reader needs beside the tableaux."""
    notes = []
    if analysis.grammar and analysis.grammar.temperature != 1:
        notes.append(f"Probabilities are at temperature {analysis.grammar.temperature:g}.")
    if analysis.log_likelihood is not None and (notes or not analysis.learned):
        notes.append(f"The log likelihood is {analysis.log_likelihood:,.3f}.")
    if missed := analysis.missed.sum():
        notes.append(f"✗ marks a most frequent candidate that loses ({missed:,} in all).")
    if analysis.learned and not analysis.tableaux.observed.all():
        notes.append("Where an input was never observed, ☞ is only a prediction.")
    return notes


def printed_tableaux(analysis: TableauAnalysis) -> Iterator[PrintedTableau]:
    """The highest ranked or heaviest constraint stands first. With no grammar there are none."""
    tableaux, grammar, outcome = analysis.tableaux, analysis.grammar, analysis.outcome
    if grammar is None or outcome is None:
        return
    order, weights = grammar.order, grammar.weights
    starts = {0, *accumulate(map(len, grammar.strata))}
    numbers = {"harmony": "harmony"} if weights is not None else {}
    if grammar.theory == "maxent":
        numbers["p"] = "probability"
        numbers |= {"observed": "observed"} if tableaux.counts.any() else {}
    table, observed = analysis.candidates.select(list(numbers.values())), tableaux.observed
    for start, end in pairwise(tableaux.offsets.tolist()):
        values = table[start:end].rows() or [()] * (end - start)
        unobserved = " (never observed)" if analysis.learned and not observed[start] else ""
        yield PrintedTableau(
            input=f"/{tableaux.inputs[start].strip('/')}/{unobserved}",
            constraints=[tableaux.constraints[n] for n in order],
            short_names=[tableaux.short_names[n] for n in order],
            weights=[] if weights is None else [short_number(weights[n]) for n in order],
            unranked=[weights is None and place not in starts for place in range(len(order))],
            number_headings=list(numbers),
            rows=_rows(analysis, grammar, outcome, range(start, end), values),
        )


def _rows(
    analysis: TableauAnalysis,
    grammar: Grammar,
    outcome: Evaluation,
    rows: range,
    values: list[tuple[float | None, ...]],
) -> list[PrintedRow]:
    tableaux, order = analysis.tableaux, grammar.order
    fatal = {}
    if outcome.fatal is not None:
        fatal = {row: order.index(outcome.fatal[row]) for row in rows if not outcome.wins[row]}
    # A winner's cells matter until its last rival is out, or to the end if it has an equal.
    settled = max(fatal.values()) if fatal and len(fatal) == len(rows) - 1 else len(order)
    printed = []
    for row, numbers in zip(rows, values, strict=True):
        counts = tableaux.violations[row, order].tolist()
        marks = [
            stars(n) if outcome.harmony is None else short_number(n) if n else "" for n in counts
        ]
        if row in fatal and outcome.tolerated is not None:
            marks[fatal[row]] = fatal_stars(counts[fatal[row]], outcome.tolerated[row])
        texts = ["" if value is None else f"{value:.3f}" for value in numbers[1:]]
        printed.append(
            PrintedRow(
                letter=_letter(row - rows.start),
                candidate=tableaux.candidates[row],
                wins=bool(outcome.wins[row]),
                missed=bool(analysis.missed[row]),
                marks=marks,
                shaded_from=fatal.get(row, settled) + 1,
                numbers=[short_number(value or 0) for value in numbers[:1]] + texts,
            )
        )
    return printed


def _letter(number: int) -> str:
    return f"{chr(ord('a') + number)}." if number < 26 else f"{number + 1}."


def short_number(value: float) -> str:
    if 0 < abs(value) < 0.005:
        return f"{value:.1g}"
    return f"{value + 0:.2f}".rstrip("0").removesuffix(".")


def stars(count: float) -> str:
    return "*" * int(count) if count in range(_MOST_STARS + 1) else short_number(count)


def fatal_stars(count: float, tolerated: float) -> str:
    """The mark follows the first violation that the best rival does not share."""
    if count not in range(1, _MOST_STARS + 1) or tolerated not in range(_MOST_STARS):
        return f"{short_number(count)}!"
    return f"{stars(tolerated + 1)}!{stars(count - tolerated - 1)}"
