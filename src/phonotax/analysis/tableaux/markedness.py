"""Violations of markedness constraints, counted from patterns in the candidates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.arrays import Ints
from phonotax.errors import PhonotaxError, quoted
from phonotax.formats.charts import read_chart
from phonotax.formats.constraints import read_constraints
from phonotax.formats.sources import Statements
from phonotax.formats.tables import TableSource
from phonotax.phonology.chart import BUILT_IN, Chart
from phonotax.phonology.constraint import Constraint
from phonotax.phonology.lexicon import Lexicon
from phonotax.phonology.patterns.membership import remark_on_classes
from phonotax.phonology.tableaux import TableauSet
from phonotax.phonology.transcription import transcribe

_NOTHING = ("∅", "⊙")


def with_patterns(
    sets: Sequence[TableauSet],
    constraints: Statements,
    features: TableSource | Chart | None,
    encoding: str | None,
    boundaries: bool,
) -> list[TableauSet]:
    """Each set with a column for each stated constraint. All are read over one inventory."""
    chart = BUILT_IN if features is None else read_chart(features, encoding)
    forms, lexicon = _transcribed(sets, chart, boundaries)
    results = list(sets)
    numbers = [
        each.candidates.replace_strict(forms, range(len(forms)), default=len(forms))
        for each in sets
    ]
    stated = read_constraints(constraints, lexicon.inventory, encoding)
    remark_on_classes((each.pattern for each in stated), lexicon.inventory)
    for constraint in stated:
        if constraint.prefers is not None:
            raise PhonotaxError(
                '"prefer" is for comparing populations. In a tableau, state what is penalised, '
                "as in: NoCoda: *C #",
                place=constraint.place,
            )
        counts = np.append(constraint.counts(lexicon), 0)
        results = [
            _with_column(each, constraint, counts[rows.to_numpy()])
            for each, rows in zip(results, numbers, strict=True)
        ]
    return results


def _transcribed(
    sets: Sequence[TableauSet], chart: Chart, boundaries: bool
) -> tuple[pl.Series, Lexicon]:
    """The distinct candidates, as text and as a lexicon that knows their lines."""
    lines = [each.rows.line(row) for each in sets for row in range(len(each.candidates))]
    forms = pl.concat([each.candidates for each in sets])
    name = " or ".join(dict.fromkeys(each.rows.name for each in sets))
    rows = replace(sets[0].rows, frame=forms.to_frame(), name=name, lines=np.array(lines))
    rows = rows.take(np.flatnonzero(forms.is_first_distinct() & ~forms.is_in(_NOTHING)))
    forms = rows.frame.to_series()
    read = transcribe(forms.to_list(), chart, boundaries=boundaries)
    for row, why in read.faults.items():
        raise PhonotaxError(
            f"{quoted(forms[row])} cannot be read as sounds: {why}.", place=rows.place(row)
        )
    lexicon = replace(read.lexicon, rows=rows)
    lexicon.require_features()
    return forms, lexicon


def _with_column(tableaux: TableauSet, constraint: Constraint, counts: Ints) -> TableauSet:
    """A constraint that has a column already takes that place, if nothing typed there differs."""
    name = constraint.name or f"*{constraint.label}"
    number = tableaux.find(name)
    if number is None:
        number = len(tableaux.constraints)
        tableaux = replace(
            tableaux,
            constraints=(*tableaux.constraints, name),
            short_names=(*tableaux.short_names, name),
            stated_weights=np.append(tableaux.stated_weights, np.nan),
            violations=np.column_stack([tableaux.violations, np.zeros(len(counts))]),
        )
    violations, weights = tableaux.violations.copy(), tableaux.stated_weights.copy()
    differs = violations[:, number] != counts
    if violations[:, number].any() and differs.any():
        row = int(differs.argmax())
        raise PhonotaxError(
            f"{quoted(name)} is {violations[row, number]:g} here, but its pattern "
            f"({constraint.place}) counts {counts[row]}. Correct one of them.",
            place=tableaux.rows.place(row),
        )
    violations[:, number] = counts
    if constraint.weight is not None:
        weights[number] = constraint.weight
    counted = (*tableaux.counted, tableaux.constraints[number])
    return replace(tableaux, violations=violations, stated_weights=weights, counted=counted)
