"""How violations combine. Numbers in brackets are Albright's, in "From clusters to words"."""

import numpy as np
import polars as pl

from phonotax.analysis.tableaux.evaluation import (
    Evaluation,
    Grammar,
    by_stratum,
    harmonies,
    most_harmonic,
)
from phonotax.arrays import Bools, Floats, Ints
from phonotax.phonology.tableaux import TableauSet, dense_ranks


def faithfulness_constraints(tableaux: TableauSet) -> Bools:
    """Those that no faithful candidate violates, but for any that a pattern counts."""
    typed = np.isin(tableaux.constraints, tableaux.counted, invert=True)
    return np.asarray(typed & ~tableaux.violations[tableaux.faithful].any(axis=0))


def acceptability(
    tableaux: TableauSet, grammar: Grammar, outcome: Evaluation, faithfulness: Bools
) -> pl.DataFrame:
    """For each faithful candidate: how good it is in itself, and its chance of winning (35).

    Under strict ranking a form is as bad as its worst violation, counted in strata from the bottom
    (24). `strict_place` orders forms of different inputs as if they were rivals (25).
    """
    rows = np.flatnonzero(tableaux.faithful)
    strata = by_stratum(tableaux.violations[rows], grammar)
    marked, worst = np.asarray((strata > 0).any(axis=1)), (strata > 0).argmax(axis=1)
    depth = np.empty(len(tableaux.constraints), dtype=np.int64)
    depth[grammar.order] = np.repeat(np.arange(strata.shape[1]), list(map(len, grammar.strata)))
    at_worst = (tableaux.violations[rows] != 0) & (depth == worst[:, None]) & marked[:, None]
    harmony = (
        (strata.shape[1] - worst) * marked if outcome.harmony is None else outcome.harmony[rows]
    )
    columns = {
        "input": tableaux.inputs.gather(rows),
        "candidate": tableaux.candidates.gather(rows),
        "acceptability": 0 - harmony,
        "grammaticality": outcome.probability[rows],
        "winner": tableaux.candidates.gather(tableaux.first(outcome.wins)[rows]),
        "worst_violation": tableaux.names_where(at_worst),
        "strict_place": dense_ranks(strata) + 1,
    }
    if grammar.weights is not None and faithfulness.any() and grammar.split is None:
        split = harmonies(tableaux.violations, grammar.weights, faithfulness)
        columns["wins_if_split"] = most_harmonic(tableaux, split, grammar.tie)[rows]
    return pl.DataFrame(columns)


def gang_effects(tableaux: TableauSet, grammar: Grammar, weights: Floats) -> pl.DataFrame:
    """Pairs of forms that the weights order one way, and the ranking by weight the other.

    The constraints of the `gang` penalise the form that ranking prefers, and together outweigh
    those in `overcome`. One constraint can be a gang, by being violated several times.
    """
    harmony = harmonies(tableaux.violations, weights)
    places = dense_ranks(by_stratum(tableaux.violations, grammar))
    tie = grammar.tie
    rivals, forms = (find(tableaux, harmony, places, tie) for find in (_upsets, _reversals))
    by_weight, by_rank = np.append(rivals[0], forms[0]), np.append(rivals[1], forms[1])
    excess = (tableaux.violations[by_rank] - tableaux.violations[by_weight]) * weights
    among = ["rivals"] * len(rivals[0]) + ["faithful forms"] * len(forms[0])
    return pl.DataFrame(
        {
            "among": pl.Series(among, dtype=pl.String),
            "input": tableaux.inputs.gather(by_rank),
            "ranking_prefers": tableaux.candidates.gather(by_rank),
            "weights_prefer": tableaux.candidates.gather(by_weight),
            "gang": tableaux.names_where(excess > tie),
            "gang_weight": np.maximum(excess, 0).sum(axis=1),
            "overcome": tableaux.names_where(excess < -tie),
            "overcome_weight": np.maximum(-excess, 0).sum(axis=1),
        }
    )


def _upsets(tableaux: TableauSet, harmony: Floats, places: Ints, tie: float) -> tuple[Ints, Ints]:
    """The winners by weight and by rank, in each tableau where the second loses by weight."""
    starts = tableaux.offsets[:-1]
    by_weight = tableaux.first(most_harmonic(tableaux, harmony, tie))[starts]
    by_rank = tableaux.first(places == tableaux.within(np.minimum, places))[starts]
    upset = harmony[by_rank] > harmony[by_weight] + tie
    return by_weight[upset], by_rank[upset]


def _reversals(
    tableaux: TableauSet, harmony: Floats, places: Ints, tie: float
) -> tuple[Ints, Ints]:
    """Each faithful form that is less acceptable than one ranked below it, with the best such."""
    forms = pl.DataFrame({"form": tableaux.candidates, "place": places, "harmony": harmony})
    forms = forms.with_row_index("row").filter(tableaux.faithful)
    worst_first = forms.unique(["form", "place"], keep="first").sort(
        "place", "form", descending=True
    )
    record = pl.col("harmony") == pl.col("harmony").cum_min()
    best = worst_first.select(pl.when(record).then("row").forward_fill()).to_series().to_numpy()
    rows = worst_first["row"].to_numpy()
    reversed_ = np.flatnonzero(harmony[rows] > harmony[best] + tie)
    in_order = reversed_[np.argsort(rows[reversed_])]
    return best[in_order].astype(np.int64), rows[in_order].astype(np.int64)


def doubly_marked(
    tableaux: TableauSet, weights: Floats, faithfulness: Bools, tie: float
) -> pl.DataFrame:
    """The condition of (41), 2M > F > M, for each two markedness violations.

    With unequal weights it is M1 + M2 > F > max(M1, M2). Where a faithfulness constraint lies in
    that window, a split additive grammar allows either violation alone, and repairs both together.
    """
    marked = np.flatnonzero(~faithfulness) if faithfulness.any() else np.arange(0)
    first, second = (marked[side] for side in np.triu_indices(len(marked)))
    single, double = np.maximum(weights[first], weights[second]), weights[first] + weights[second]
    between = faithfulness & (weights > single[:, None] + tie) & (weights < double[:, None] - tie)
    names = pl.Series(tableaux.constraints)
    return pl.DataFrame(
        {
            "markedness_1": names.gather(first),
            "markedness_2": names.gather(second),
            "single_weight": single,
            "double_weight": double,
            "faithfulness_between": tableaux.names_where(between),
            "condition_holds": between.any(axis=1),
        }
    )
