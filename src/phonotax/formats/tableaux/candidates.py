"""Reading tableaux: OTSoft files, maxent.ot's CSV, workbooks and data frames."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from phonotax.arrays import Bools, Floats, Ints
from phonotax.errors import PhonotaxError, counted, quoted, remark
from phonotax.formats.tableaux.layout import HAND, LETTER, Layout, read_layout
from phonotax.formats.tables import TableSource
from phonotax.phonology.symbols import LOOK_ALIKES
from phonotax.phonology.table import Table
from phonotax.phonology.tableaux import TableauSet

MOST_CONSTRAINTS = 1_000
LARGEST_NUMBER = 1e12
_YES = ["☞", "👉", "→", "->", "x", "yes", "y", "true", "✓", "✔"]
_NO = ["", "no", "false"]


def read_tableaux(
    source: TableSource,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    is_constraint: Callable[[str], bool] = lambda heading: False,
) -> TableauSet:
    """An empty violation or frequency is zero, and an empty input continues the tableau above."""
    layout = read_layout(source, is_constraint, encoding, sheet)
    table, roles = layout.table, layout.roles
    _check_shape(layout)
    typed = table.frame[roles["candidate"]]
    candidates = _unlettered(typed.str.replace(HAND, "$1").str.normalize("NFC"))
    inputs = table.frame[roles["input"]].str.normalize("NFC")
    violations = _violations(layout)
    counts = _flags(table, roles["frequency"]) if "frequency" in roles else np.zeros(len(table))
    if not counts.any():
        counts = typed.str.contains(HAND).to_numpy().astype(np.float64)
    marked = _flags(table, roles["faithful"]) > 0 if "faithful" in roles else counts < 0
    order, offsets = _blocks(table, inputs, candidates)
    tableaux = TableauSet(
        constraints=tuple(layout.constraints),
        short_names=tuple(layout.short_names),
        stated_weights=_weights(layout),
        offsets=offsets,
        inputs=inputs.replace("", None).forward_fill().gather(order).alias("input"),
        candidates=candidates.gather(order).alias("candidate"),
        counts=counts[order],
        violations=violations[order],
        faithful=marked[order],
        rows=replace(table, frame=typed.to_frame()).take(order),
    )
    _remark_on_repeats(tableaux)
    _remark_on_lone_candidates(tableaux)
    return replace(tableaux, faithful=_faithful(tableaux))


def _unlettered(candidates: pl.Series) -> pl.Series:
    """Without the letters or numbers of `a. pa`, `b. pat`.

    The dot of `a.ta` is a syllable's, so with no space after it every candidate must have a letter.
    """
    for letter, least in ((rf"^{LETTER}\s+", 0.5), (rf"^{LETTER}\s*", 1.0)):
        labels = candidates.str.extract(f"({letter})\\S").str.extract(r"(\w+)").str.to_lowercase()
        found = set(labels.unique())
        counts_up = found >= {"a", "b"} or found >= {"1", "2"}
        if counts_up and labels.count() >= least * len(labels):
            return candidates.str.replace(rf"{letter}(\S)", "$1")
    return candidates


def _check_shape(layout: Layout) -> None:
    table, roles = layout.table, layout.roles
    if len(layout.constraints) > MOST_CONSTRAINTS:
        raise PhonotaxError(f"{table.name} is over the limit of {MOST_CONSTRAINTS:,} constraints.")
    if (row := table.frame[roles["candidate"]].index_of("")) is not None:
        cells = " ".join(filter(None, table.frame.row(row)))
        raise PhonotaxError(
            f"the row {quoted(cells)} has no candidate. Name one in the column after the input, "
            "or remove the row.",
            place=table.place(row),
        )
    if not table.frame[roles["input"]][0]:
        raise PhonotaxError("the first candidate has no input. Fill it in.", place=table.place(0))
    if layout.cut_short is not None and layout.cut_short.any():
        _check_short_rows(layout, layout.cut_short)


def _check_short_rows(layout: Layout, cut_short: pl.Series) -> None:
    """Editors cut off final empty cells. But where every zero is typed, a cell has gone missing."""
    cells = layout.table.frame[layout.constraints].to_numpy()
    filled = cells != ""
    gaps = (filled[:, 1:] & ~filled[:, :-1]).any() or not filled[~cut_short.to_numpy()].all()
    if (cells[:, -1] == "0").any() and not gaps:
        row = int(cut_short.arg_max() or 0)
        raise PhonotaxError(
            f"this row has violations for {filled[row].sum()} of "
            f"{counted(len(layout.constraints), 'constraint')}, in a file that writes out its "
            "zeros. Add the missing cell, or the separator before the candidate.",
            place=layout.table.place(row),
        )


def _numbers(table: Table, cells: pl.Series, least: float = -np.inf) -> Floats:
    numbers = replace(table, frame=cells.to_frame()).numbers(cells.name, least=least)
    if (np.abs(numbers) > LARGEST_NUMBER).any():
        row = int(np.abs(numbers).argmax())
        raise PhonotaxError(
            f"{quoted(cells[row])} is over the limit of {LARGEST_NUMBER:g}.", place=table.place(row)
        )
    return numbers


def _flags(table: Table, column: str) -> Floats:
    """Numbers, where a hand or a yes counts as one."""
    cells = table.frame[column]
    words = dict.fromkeys(_YES, "1") | dict.fromkeys(_NO, "0")
    spelled = cells.str.to_lowercase().replace_strict(words, default=cells)
    return _numbers(table, spelled.alias(column), least=0)


def _violations(layout: Layout) -> Floats:
    table = layout.table
    violations = np.zeros((len(table), len(layout.constraints)))
    for number, name in enumerate(layout.constraints):
        cells = table.frame[name]
        marks = cells.str.contains(r"^(\*[*!\s]*)?$")
        if marks.any():
            stars = cells.str.count_matches("*", literal=True).cast(pl.String)
            cells = stars.zip_with(marks, cells)
        violations[:, number] = _numbers(table, cells.str.strip_suffix("!"))
    if (violations < 0).any() and not (violations > 0).any():
        remark(
            "all violations have a minus sign, so -1 is read as one violation.", place=table.name
        )
        return np.abs(violations)
    return violations


def _weights(layout: Layout) -> Floats:
    if layout.weights is None:
        return np.full(len(layout.constraints), np.nan)
    return np.array([layout.weights.numbers(name, blanks=True)[0] for name in layout.constraints])


def _blocks(table: Table, inputs: pl.Series, candidates: pl.Series) -> tuple[Ints, Ints]:
    """The order of the rows that puts each tableau's together, and where each tableau begins."""
    frame = pl.DataFrame({"input": inputs, "candidate": candidates}).with_row_index("row")
    begins = (inputs != "") & inputs.ne_missing(inputs.shift())
    frame = frame.with_columns(block=begins.cum_sum())
    if _is_shuffled(frame):
        remark("candidates that stand apart were gathered by their input.", place=table.name)
        frame = frame.with_columns(block=pl.col("row").min().over("input"))
    # A block that lists all its candidates again is another tableau: another trial, say.
    if frame.select("block", "candidate").is_duplicated().any():
        times = pl.col("times")
        frame = frame.with_columns(
            times=pl.len().over("block", "candidate"),
            turn=pl.col("row").cum_count().over("block", "candidate"),
        )
        evenly = (times.min() == times.max()).over("block")
        first = pl.col("row").min().over("block", pl.col("turn") * evenly)
        frame = frame.with_columns(block=first)
    frame = frame.sort("block", "row")
    starts = np.flatnonzero(frame["block"].is_first_distinct().to_numpy())
    return frame["row"].to_numpy().astype(np.int64), np.append(starts, frame.height)


def _is_shuffled(frame: pl.DataFrame) -> bool:
    """Whether every row names its input, and some candidate stands alone, away from its rivals."""
    if (frame["input"] == "").any():
        return False
    return bool((frame["block"].is_unique() & frame["input"].is_duplicated()).any())


def _remark_on_repeats(tableaux: TableauSet) -> None:
    starts = tableaux.offsets[:-1]
    again = np.flatnonzero(~tableaux.inputs.gather(starts).is_first_distinct().to_numpy())
    if len(again):
        row = int(starts[again[0]])
        more = f", as are {len(again) - 1:,} more" if len(again) > 1 else ""
        remark(
            f"the input {quoted(tableaux.inputs[row])} comes again. It is kept as a tableau of "
            f"its own{more}.",
            place=tableaux.rows.place(row),
        )
    rivals = pl.DataFrame({"tableau": tableaux.owners, "candidate": tableaux.candidates})
    if (twin := rivals.to_struct().is_first_distinct().index_of(False)) is not None:
        remark(
            f"{quoted(tableaux.candidates[twin])} is already in this tableau. The two rows "
            "compete as two candidates.",
            place=tableaux.rows.place(twin),
        )


def _remark_on_lone_candidates(tableaux: TableauSet) -> None:
    """A slip in typing an input cuts its row off from its tableau."""
    lone = tableaux.offsets[:-1][np.diff(tableaux.offsets) == 1]
    if 0 < len(lone) < len(tableaux):
        row = int(lone[0])
        remark(
            f"{quoted(tableaux.candidates[row])} is the only candidate for "
            f"{quoted(tableaux.inputs[row])} ({counted(len(lone), 'such input')}). If it has "
            "rivals, spell their input alike.",
            place=tableaux.rows.place(row),
        )


def _faithful(tableaux: TableauSet) -> Bools:
    """The candidates that the user marks, or in a tableau with none, those spelled as the input."""
    standard = {other: group[0] for group in LOOK_ALIKES for other in group[1:]}

    def bare(forms: pl.Series) -> pl.Series:
        return forms.str.replace_all(r"[\s/\[\].]", "").str.replace_many(standard)

    alike = (bare(tableaux.inputs) == bare(tableaux.candidates)).to_numpy()
    return np.where(tableaux.within(np.maximum, tableaux.faithful), tableaux.faithful, alike)
