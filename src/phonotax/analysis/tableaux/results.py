"""What `tableau` returns. Each table is worked out when it is first asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from phonotax.analysis.tableaux import cumulativity
from phonotax.analysis.tableaux.entailment import Entailments
from phonotax.analysis.tableaux.evaluation import Evaluation, Grammar, Theory, evaluate
from phonotax.analysis.tableaux.maxent import MaxentFit, fits_table
from phonotax.analysis.tableaux.pairs import Pairs
from phonotax.arrays import Bools
from phonotax.errors import PhonotaxError, listing, quoted, suggestion
from phonotax.phonology.tableaux import TableauSet
from phonotax.presentable import Presentable

TABLES = (
    *("constraints", "candidates", "acceptability", "gang_effects", "doubly_marked", "conflict"),
    *("ranking_arguments", "disjunctions", "models", "cross_validation", "simulations"),
    "predictions",
)


@dataclass(frozen=True, eq=False, repr=False)
class TableauAnalysis(Presentable):
    """Tableaux under one theory. A table that does not apply is None.

    Where no ranking or weighting gives the winners, `grammar` is None and `conflict` says why.
    """

    tableaux: TableauSet
    theory: Theory
    grammar: Grammar | None
    faithfulness: Bools
    learned: bool = False
    # The pairs that the grammar was learned from, or with no grammar, those that conflict.
    pairs: Pairs | None = None
    maxent: MaxentFit | None = None
    models: pl.DataFrame | None = None
    cross_validation: pl.DataFrame | None = None
    simulations: pl.DataFrame | None = None
    # The same grammar on other tableaux.
    predicted: "TableauAnalysis | None" = None

    def __repr__(self) -> str:
        return f"<{self.theory} analysis of {self.tableaux.rows.name}>"

    @cached_property
    def outcome(self) -> Evaluation | None:
        return evaluate(self.tableaux, self.grammar) if self.grammar else None

    @cached_property
    def missed(self) -> Bools:
        """The most frequent candidates that lose. Maxent misses none of a tie if it picks one."""
        attested = self.tableaux.attested_winners
        wins = self.outcome.wins if self.outcome else attested
        if self.theory == "maxent":
            wins = self.tableaux.within(np.maximum, wins & attested)
        return attested & ~wins

    @property
    def weights(self) -> dict[str, float] | None:
        """By name, in the file's order."""
        if self.grammar is None or self.grammar.weights is None:
            return None
        return dict(zip(self.tableaux.constraints, self.grammar.weights.tolist(), strict=True))

    @property
    def ranking(self) -> list[list[str]] | None:
        """Strata from the top. For a weighted grammar, the constraints in order of weight."""
        if self.grammar is None:
            return None
        return [[self.tableaux.constraints[n] for n in each] for each in self.grammar.strata]

    @property
    def log_likelihood(self) -> float | None:
        """Of the frequencies under the probabilities in `candidates`, temperature included."""
        if self.maxent and self.grammar and self.grammar.temperature == 1:
            return self.maxent.fit.log_likelihood
        return self.outcome.log_likelihood if self.outcome else None

    @cached_property
    def constraints(self) -> pl.DataFrame | None:
        if self.grammar is None:
            return None
        table = pl.DataFrame({"constraint": self.tableaux.constraints})
        if self.grammar.weights is None:
            levels = {n: level for level, each in enumerate(self.grammar.strata, 1) for n in each}
            return table.with_columns(stratum=pl.Series([levels[n] for n in range(table.height)]))
        table = table.with_columns(weight=self.grammar.weights)
        if self.simulations is not None:
            low, high = np.quantile(self.simulations.to_numpy(), [0.025, 0.975], axis=0)
            table = table.with_columns(simulated_low=low, simulated_high=high)
        return table.hstack(self.maxent.tests) if self.maxent else table

    @cached_property
    def candidates(self) -> pl.DataFrame:
        """A row for each, with `observed`, its share of its tableau's frequencies."""
        tableaux, outcome = self.tableaux, self.outcome
        table = pl.DataFrame(
            {
                "tableau": tableaux.owners + 1,
                "input": tableaux.inputs,
                "candidate": tableaux.candidates,
                "frequency": tableaux.counts,
                "observed": pl.Series(tableaux.counts) / tableaux.within(np.add, tableaux.counts),
            }
        ).fill_nan(None)
        if outcome is None:
            return table
        if outcome.harmony is not None:
            table = table.with_columns(harmony=outcome.harmony)
        table = table.with_columns(probability=outcome.probability, wins=outcome.wins)
        if outcome.fatal is not None:
            names = pl.Series([None, *tableaux.constraints], dtype=pl.String)
            table = table.with_columns(fatal=names.gather(outcome.fatal + 1))
        return table

    @cached_property
    def acceptability(self) -> pl.DataFrame | None:
        if self.grammar is None or self.outcome is None:
            return None
        return cumulativity.acceptability(
            self.tableaux, self.grammar, self.outcome, self.faithfulness
        )

    @cached_property
    def gang_effects(self) -> pl.DataFrame | None:
        grammar = self.grammar
        if grammar is None or grammar.weights is None or grammar.split is not None:
            return None
        return cumulativity.gang_effects(self.tableaux, grammar, grammar.weights)

    @cached_property
    def doubly_marked(self) -> pl.DataFrame | None:
        if self.grammar is None or self.grammar.weights is None:
            return None
        return cumulativity.doubly_marked(
            self.tableaux, self.grammar.weights, self.faithfulness, self.grammar.tie
        )

    @property
    def conflict(self) -> pl.DataFrame | None:
        """Winner-loser pairs that no grammar satisfies together. Each is needed for that."""
        return self.pairs.table(self.tableaux) if self.pairs and not self.grammar else None

    @cached_property
    def entailments(self) -> Entailments | None:
        if self.theory != "ot" or self.pairs is None or self.grammar is None:
            return None
        return Entailments(self.tableaux, self.pairs)

    @cached_property
    def ranking_arguments(self) -> pl.DataFrame | None:
        """Each `higher` that dominates a `lower` in every ranking that gives the winners."""
        return self.entailments.arguments() if self.entailments else None

    @cached_property
    def disjunctions(self) -> pl.DataFrame | None:
        """What else the winners require: at least `one_of` these must dominate `lower`."""
        return self.entailments.disjunctions() if self.entailments else None

    @property
    def predictions(self) -> pl.DataFrame | None:
        return self.predicted.candidates if self.predicted else None

    @cached_property
    def cautions(self) -> list[str]:
        """What a reader of the result must not miss."""
        if (conflict := self.conflict) is not None:
            return [_conflict_message(conflict, self.theory, self.tableaux.rows.unit)]
        cautions = self.maxent.cautions if self.maxent else []
        if self.outcome and self.outcome.unsettled is not None and self.outcome.unsettled.any():
            inputs = self.tableaux.inputs.filter(self.outcome.unsettled).unique(maintain_order=True)
            cautions.append(
                f"The winner for {listing(inputs.to_list())} depends on the order of constraints "
                "within a stratum. They were taken in the order shown."
            )
        return cautions + (self.predicted.cautions if self.predicted else [])

    def table(self, name: str | None = None) -> pl.DataFrame:
        """One of `TABLES`. By default, the one that answers what was asked."""
        if name is None:
            answers = ("conflict", "predictions", "cross_validation", "models")
            usual = "constraints" if self.learned else "candidates"
            name = next((each for each in answers if getattr(self, each) is not None), usual)
        name = name.replace("-", "_")
        if name not in TABLES:
            raise PhonotaxError(f"There is no table {quoted(name)}. {suggestion(name, TABLES)}")
        table: pl.DataFrame | None = getattr(self, name)
        if table is None:
            present = [each for each in TABLES if getattr(self, each) is not None]
            raise PhonotaxError(f"This analysis has no {name}. It has {listing(present, 20)}.")
        return table


def _conflict_message(conflict: pl.DataFrame, theory: Theory, unit: str) -> str:
    demands = [
        f"{row['winner']} {'to tie with' if row['rival_also_wins'] else 'to beat'} {row['rival']} "
        f"for the input {row['input']} ({unit} {row['line']})"
        for row in conflict.iter_rows(named=True)
    ]
    grammar = "ranking" if theory == "ot" else "weighting"
    why = ", all at once"
    if len(demands) == 1:
        why = ", since no constraint prefers the first"
    return f"No {grammar} exists. None allows {' and '.join(demands)}{why}."


@dataclass(frozen=True, eq=False, repr=False)
class SideBySide(Presentable):
    """The same tableaux under each theory."""

    theories: Mapping[str, TableauAnalysis]

    def __getitem__(self, theory: str) -> TableauAnalysis:
        return self.theories[theory]

    @property
    def cautions(self) -> list[str]:
        return [caution for each in self.theories.values() for caution in each.cautions]

    def table(self, name: str | None = None) -> pl.DataFrame:
        """Each candidate's probability under each theory, or a named table of every theory."""
        if name is None:
            shown = {theory: each.predicted or each for theory, each in self.theories.items()}
            chances = [
                pl.lit(each.outcome and each.outcome.probability, pl.Float64).alias(theory)
                for theory, each in shown.items()
            ]
            return shown["maxent"].candidates[:, :5].with_columns(chances)
        having = {
            theory: each
            for theory, each in self.theories.items()
            if name.replace("-", "_") in TABLES
            and getattr(each, name.replace("-", "_")) is not None
        }
        tables = [
            each.table(name).select(pl.lit(theory).alias("theory"), pl.all())
            for theory, each in (having or self.theories).items()
        ]
        return pl.concat(tables, how="diagonal_relaxed")


def compare_fits(fits: Mapping[str, TableauAnalysis]) -> pl.DataFrame:
    """Maxent fits to the same data, by name, with their information criteria and Akaike weights.

    Each fit whose constraints are some of the first one's is tested against it by likelihood ratio.

    Parameters
    ----------
    fits : Mapping[str, TableauAnalysis]
        Results of `tableau`, the fullest first.

    Returns
    -------
    polars.DataFrame
        A row for each fit.

    Examples
    --------
    >>> lut = {"input": ["lut"] * 2, "candidate": ["lut", "lu"], "frequency": [3, 1], "Max": [0, 1]}
    >>> fits = {"free": phonotax.tableau(lut), "shrunk": phonotax.tableau(lut, sigma=0.1)}
    >>> phonotax.compare_fits(fits)["log_likelihood"].round(2).to_list()
    [-2.25, -2.76]
    """
    for name in (name for name, each in fits.items() if each.maxent is None):
        raise PhonotaxError(f"{quoted(name)} is no maxent fit, so it has no likelihood to compare.")
    return fits_table({name: each.maxent for name, each in fits.items() if each.maxent})
