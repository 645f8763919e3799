"""The verb: read tableaux, then learn a grammar or take the one stated."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal, overload

import numpy as np

from phonotax.analysis.tableaux import resampling
from phonotax.analysis.tableaux.cumulativity import faithfulness_constraints
from phonotax.analysis.tableaux.demotion import learn_ranking
from phonotax.analysis.tableaux.evaluation import FITTED_TIE, TIE, Grammar, Theory, strata_by_weight
from phonotax.analysis.tableaux.maxent import MaxentFit, Problem, fits_table
from phonotax.analysis.tableaux.pairs import Pairs, winner_loser_pairs
from phonotax.analysis.tableaux.preparation import gaussian_prior, prepared, stated_weights
from phonotax.analysis.tableaux.programming import learn_weighting
from phonotax.analysis.tableaux.results import SideBySide, TableauAnalysis
from phonotax.analysis.tableaux.settings import TableauSettings
from phonotax.arrays import Bools, Floats
from phonotax.errors import Option, PhonotaxError, counted, quoted, remark
from phonotax.formats.tableaux.stated import read_names, read_ranking
from phonotax.phonology.tableaux import TableauSet
from phonotax.settings import setting, several, verb

if TYPE_CHECKING:

    class _OneTheory(TableauSettings):
        theory: Theory | None = setting("", default=None, kw_only=False)

    class _AllTheories(TableauSettings):
        theory: Literal["all"] = setting("", kw_only=False)


if TYPE_CHECKING:

    @overload
    @verb(_OneTheory)
    def tableau(settings: TableauSettings) -> TableauAnalysis: ...
    @overload
    @verb(_AllTheories)
    def tableau(settings: TableauSettings) -> SideBySide: ...


@verb(TableauSettings)
def tableau(settings: TableauSettings) -> TableauAnalysis | SideBySide:
    """Learn a grammar from tableaux, or evaluate them under stated weights or a ranking.

    Returns
    -------
    TableauAnalysis
        Or for all theories, `SideBySide`, which holds one for each.

    Examples
    --------
    >>> lut = {"input": ["lut"] * 2, "candidate": ["lut", "lu"], "frequency": [3, 1], "Max": [0, 1]}
    >>> round(phonotax.tableau(lut).weights["Max"], 3)    # ln 3
    1.099
    """
    theory = settings.theory or ("maxent" if settings.ranking is None else "ot")
    tableaux, others = prepared(settings.source, settings)
    weights = stated_weights(tableaux, settings)
    settings.check_use(theory, stated=weights is not None)
    faithfulness = _faithfulness(tableaux, settings)
    if weights is None and (theory != "ot" or settings.ranking is None):
        _check_winners(tableaux)

    def under(theory: Theory) -> TableauAnalysis:
        blank = TableauAnalysis(tableaux, theory, None, faithfulness)
        analysis = _stated(blank, weights, settings) or _learned(blank, settings)
        if others is not None and analysis.grammar:
            analysis = replace(
                analysis, predicted=TableauAnalysis(others, theory, analysis.grammar, faithfulness)
            )
        return analysis

    if theory == "all":
        return SideBySide({"ot": under("ot"), "hg": under("hg"), "maxent": under("maxent")})
    return under(theory)


def _faithfulness(tableaux: TableauSet, settings: TableauSettings) -> Bools:
    if settings.faithfulness is not None:
        named = read_names(settings.faithfulness, tableaux, Option("faithfulness"))
        return np.isin(np.arange(len(tableaux.constraints)), named)
    found = faithfulness_constraints(tableaux) & tableaux.faithful.any()
    if settings.split_additive and not found.any():
        raise PhonotaxError(
            Option("split_additive"),
            " needs to know the constraints of ",
            Option("faithfulness"),
            ".",
        )
    return np.asarray(found)


def _weighted(
    analysis: TableauAnalysis, weights: Floats, settings: TableauSettings
) -> TableauAnalysis:
    split = analysis.faithfulness if settings.split_additive else None
    temperature = settings.temperature if analysis.theory == "maxent" else 1.0
    tie = FITTED_TIE if analysis.maxent else TIE
    grammar = Grammar(
        analysis.theory, strata_by_weight(weights, tie), weights, temperature, split, tie
    )
    return replace(analysis, grammar=grammar)


def _stated(
    blank: TableauAnalysis, weights: Floats | None, settings: TableauSettings
) -> TableauAnalysis | None:
    if blank.theory == "ot" and settings.ranking is not None:
        return replace(blank, grammar=Grammar("ot", read_ranking(settings.ranking, blank.tableaux)))
    if weights is None:
        return None
    if blank.theory != "ot":
        return _weighted(blank, weights, settings)
    if (weights < 0).any():
        raise PhonotaxError(
            "Negative weights give no ranking. State one with ", Option("ranking"), "."
        )
    return replace(blank, grammar=Grammar("ot", strata_by_weight(weights)))


def _learned(blank: TableauAnalysis, settings: TableauSettings) -> TableauAnalysis:
    tableaux = blank.tableaux
    blank = replace(blank, learned=True)
    if blank.theory == "maxent":
        return _fitted(blank, settings)
    if (rarer := (tableaux.counts > 0) & ~tableaux.attested_winners).any():
        row = int(rarer.argmax())
        remark(
            f"{quoted(tableaux.candidates[row])} occurs, but is taken for a loser, since strict "
            "ranking and harmonic grammar learn only the most frequent candidate of a tableau "
            f"({counted(int(rarer.sum()), 'such candidate')}). Maxent fits variation.",
            place=tableaux.rows.place(row),
        )
    pairs = winner_loser_pairs(tableaux)
    found = learn_ranking(pairs) if blank.theory == "ot" else learn_weighting(pairs)
    if isinstance(found, Pairs):
        return replace(blank, pairs=found)
    if isinstance(found, tuple):
        return replace(blank, pairs=pairs, grammar=Grammar("ot", found))
    return _weighted(replace(blank, pairs=pairs), found, settings)


def _check_winners(tableaux: TableauSet) -> None:
    """To learn, some input must have been observed."""
    if not tableaux.counts.any():
        raise PhonotaxError(
            "no tableau has a winner. Give a candidate a frequency above 0. For a prediction "
            "instead, state a grammar with ",
            Option("weights"),
            " or ",
            Option("ranking"),
            ".",
            place=tableaux.rows.name,
        )
    starts = tableaux.offsets[:-1]
    if len(empty := starts[~tableaux.observed[starts]]):
        row = int(empty[0])
        remark(
            f"no candidate for {quoted(tableaux.inputs[row])} has a frequency above 0 "
            f"({counted(len(empty), 'such input')}). Such a tableau is left out of learning, and "
            "shows what the grammar predicts.",
            place=tableaux.rows.place(row),
        )


def _fitted(blank: TableauAnalysis, settings: TableauSettings) -> TableauAnalysis:
    tableaux = blank.tableaux.only_observed()
    problem = Problem.of(
        tableaux, *gaussian_prior(tableaux, settings), not settings.negative_weights
    )
    maxent = MaxentFit(problem, problem.fit())
    analysis = _weighted(replace(blank, maxent=maxent), maxent.fit.weights, settings)
    if settings.without:
        fits = {"all constraints": maxent}
        for names in several(settings.without):
            dropped = read_names(names, tableaux, Option("without"))
            smaller = problem.without(dropped)
            label = ", ".join(tableaux.constraints[n] for n in dropped)
            fits[f"without {label}"] = MaxentFit(smaller, smaller.fit())
        analysis = replace(analysis, models=fits_table(fits))
    if settings.folds is not None:
        held = resampling.held_out_counts(
            tableaux, problem, settings.folds, settings.hold_out, settings.seed
        )
        table = resampling.cross_validate(
            problem, held, settings.try_mu, settings.try_sigma, _runner(settings)
        )
        analysis = replace(analysis, cross_validation=table)
    if settings.simulations is not None:
        weights = maxent.fit.weights / settings.temperature
        refits = resampling.simulate(
            problem, weights, settings.simulations, settings.seed, _runner(settings)
        )
        analysis = replace(analysis, simulations=refits)
    return analysis


def _runner(settings: TableauSettings) -> resampling.Runner:
    from phonotax.analysis.jobs import run_jobs

    return partial(
        run_jobs, jobs=settings.jobs, cluster=settings.cluster, progress=settings.progress
    )
