"""Views of tableaux under one theory, and under all three."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import polars as pl

from phonotax.analysis.tableaux.results import TABLES, SideBySide, TableauAnalysis
from phonotax.arrays import Json
from phonotax.errors import Message, Option, counted, listing
from phonotax.report.document import (
    Block,
    Document,
    Heading,
    Listing,
    Paragraph,
    without_empty,
)
from phonotax.report.tableaux.drawing import drawn
from phonotax.report.tableaux.hasse import hasse_diagram
from phonotax.report.tableaux.marks import THEORIES, printed_tableaux, ranking_text, tableau_notes

_MOST_TABLEAUX = 20
_MOST_ROWS = 40
_SPLIT = " To split is to take the larger of the markedness and faithfulness sums as the penalty."
_FORMATS = {
    **dict.fromkeys(("Wald p", "likelihood ratio p", "p"), "p"),
    **dict.fromkeys(("log likelihood", "held out log likelihood", "aic", "aicc", "bic"), ",.2f"),
    **dict.fromkeys(("weight", "grammaticality", "akaike weight"), "z.3f"),
    "per response": ".4f",
    "line": "d",
    "frequency": ",.10g",
}


def tableau_view(result: TableauAnalysis | SideBySide, table: str | None = None) -> Document:
    """With `table`, only the table of that name is shown."""
    if isinstance(result, SideBySide):
        title, blocks = f"Three theories: {result['ot'].tableaux.rows.name}", _side_by_side(result)
    else:
        title, blocks = f"{THEORIES[result.theory]}: {result.tableaux.rows.name}", _blocks(result)
    frame = result.table(table)
    shown = cache(lambda: [_listing(frame)] if table else list(blocks))
    return Document(title, shown, frame, lambda: _data(result))


def _side_by_side(result: SideBySide) -> Iterator[Block]:
    names = {theory: name.lower() for theory, name in THEORIES.items()}
    yield _listing(result.table().rename(names), "Each candidate's chance of winning")
    for theory, analysis in result.theories.items():
        yield Heading(THEORIES[theory])
        for block in _blocks(analysis):
            yield (
                Heading(f"{block.text} ({names[theory]})") if isinstance(block, Heading) else block
            )


def _data(result: TableauAnalysis | SideBySide) -> Json:
    if isinstance(result, SideBySide):
        return {theory: _data(analysis) for theory, analysis in result.theories.items()}
    tables = {name: getattr(result, name) for name in TABLES}
    return {
        "theory": result.theory,
        "learned": result.learned,
        "grammar_exists": result.grammar is not None,
        "weights": result.weights,
        "ranking": result.ranking,
        **(result.maxent.statistics if result.maxent else {}),
        "log_likelihood": result.log_likelihood,
        "temperature": result.grammar and result.grammar.temperature,
        "tableaux": len(result.tableaux),
        "faithfulness": _faithfulness(result),
        "cautions": result.cautions,
        **{name: table for name, table in tables.items() if table is not None},
    }


def _faithfulness(analysis: TableauAnalysis) -> list[str]:
    return pl.Series(analysis.tableaux.constraints).filter(analysis.faithfulness).to_list()


def _listing(table: pl.DataFrame, title: str = "") -> Listing:
    readable = without_empty(table).rename(
        lambda name: name.replace("_", " ").replace("wald", "Wald")
    )
    return Listing(readable, title, _FORMATS)


def _first_rows(table: pl.DataFrame, name: str) -> Iterator[Block]:
    yield _listing(table.head(_MOST_ROWS))
    if table.height > _MOST_ROWS:
        yield Paragraph(f"The first {_MOST_ROWS} of {table.height:,}; the table {name} has all.")


def _blocks(analysis: TableauAnalysis) -> Iterator[Block]:
    tableaux = analysis.tableaux
    yield Paragraph(
        f"{len(tableaux):,} tableau{'x' if len(tableaux) > 1 else ''}, "
        f"{counted(len(tableaux.candidates), 'candidate')}, "
        f"{counted(len(tableaux.constraints), 'constraint')}. {_method(analysis)}"
    )
    yield from (Paragraph(caution, caution=True) for caution in analysis.cautions)
    if (conflict := analysis.conflict) is not None:
        if not conflict["rival_also_wins"].any():
            conflict = conflict.drop("rival_also_wins")
        yield _listing(conflict, "The candidates that conflict")
        return
    yield from _grammar(analysis)
    yield from _entailed(analysis)
    yield from _tableaux(analysis, "Tableaux")
    if analysis.predicted:
        yield from _tableaux(
            analysis.predicted, f"Predicted: {analysis.predicted.tableaux.rows.name}"
        )
    yield from _acceptability(analysis)
    yield from _gang_effects(analysis)
    yield from _doubly_marked(analysis)


def _method(analysis: TableauAnalysis) -> str:
    if analysis.grammar is None:
        return ""
    if not analysis.learned:
        split = analysis.grammar.split is not None
        return "The grammar is as stated" + (", and split additive." if split else ".")
    return {
        "ot": "Learned by recursive constraint demotion, which puts each as high as it can stand.",
        "hg": "Learned by linear programming: the least weights, from 1 up, with a margin of 1.",
        "maxent": "The weights make the frequencies most probable"
        + ", given the prior" * ("sigma" in analysis.table("constraints"))
        + ".",
    }[analysis.theory]


def _grammar(analysis: TableauAnalysis) -> Iterator[Block]:
    if analysis.theory == "ot":
        yield Paragraph(ranking_text(analysis))
    else:
        yield _listing(analysis.table("constraints"))
    if analysis.maxent:
        fit = analysis.maxent.statistics
        criteria = "" if fit["aic"] is None else f", AIC {fit['aic']:,.2f}, BIC {fit['bic']:,.2f}"
        yield Paragraph(
            f"Log likelihood {fit['log_likelihood']:z,.3f}{criteria}; "
            f"{counted(fit['parameters'], 'free weight')}, total frequency "
            f"{fit['observations']:,.10g}."
        )
    titles = {"models": "Models compared", "cross_validation": "Cross-validation"}
    for name, title in titles.items():
        if (table := getattr(analysis, name)) is not None and table.height:
            yield _listing(table, title)


def _entailed(analysis: TableauAnalysis) -> Iterator[Block]:
    if analysis.entailments is None:
        return
    yield Heading("Ranking arguments")
    yield hasse_diagram(analysis.entailments)
    if (arguments := analysis.table("ranking_arguments")).height:
        yield Paragraph("Every ranking that gives the winners has these, the immediate ones first.")
        chain = pl.format("{} ≫ {} ≫ {}", "higher", "through", "lower")
        proof = pl.coalesce(_one_pair(analysis), "pairs_together", chain)
        arguments = arguments.sort("immediate", descending=True, maintain_order=True)
        shown = arguments.select(ranking=pl.format("{} ≫ {}", "higher", "lower"), because=proof)
        yield from _first_rows(shown, "ranking-arguments")
    if (disjunctions := analysis.table("disjunctions")).height:
        yield Paragraph("The winners also require these, which a Hasse diagram cannot show.")
        either = pl.format("{} ≫ {}", pl.col("one_of").list.join(" or "), "lower")
        shown = disjunctions.select(ranking=either, because=_one_pair(analysis))
        yield from _first_rows(shown, "disjunctions")


def _one_pair(analysis: TableauAnalysis) -> pl.Expr:
    return pl.format(
        f"{{}} over {{}} ({analysis.tableaux.rows.unit} {{}})", "winner", "rival", "line"
    )


def _tableaux(analysis: TableauAnalysis, title: str) -> Iterator[Block]:
    printed = list(islice(printed_tableaux(analysis), _MOST_TABLEAUX))
    yield Heading(title)
    notes = tableau_notes(analysis)
    if len(analysis.tableaux) > _MOST_TABLEAUX:
        notes.append(f"These are the first {_MOST_TABLEAUX}; the table candidates has all.")
    if notes:
        yield Paragraph(" ".join(notes))
    yield drawn(printed)


def _acceptability(analysis: TableauAnalysis) -> Iterator[Block]:
    if (table := analysis.acceptability) is not None and table.height:
        yield Heading("Acceptability and grammaticality")
        measure = "the height of its worst violation" if analysis.theory == "ot" else "its harmony"
        yield Paragraph(
            f"A faithful candidate's acceptability is minus {measure}, and its grammaticality "
            "is its chance of winning. Its strict place is among all faithful forms, by rank alone."
            + _SPLIT
            * ("wins_if_split" in without_empty(table))
        )
        yield from _first_rows(table, "acceptability")


def _gang_effects(analysis: TableauAnalysis) -> Iterator[Block]:
    if (table := analysis.gang_effects) is None:
        return
    yield Heading("Gang effects")
    if table.height:
        yield Paragraph("Ranked strictly by weight, the constraints would order these otherwise.")
        yield from _first_rows(table, "gang-effects")
    else:
        yield Paragraph("None: ranked strictly by weight, the constraints choose the same forms.")


def _doubly_marked(analysis: TableauAnalysis) -> Iterator[Block]:
    if (table := analysis.doubly_marked) is None or not table["condition_holds"].any():
        return
    holding = table.filter("condition_holds").drop("condition_holds")
    yield Heading("Banning doubly marked forms")
    yield Paragraph(
        Message(
            "If a penalty is the larger of the markedness and faithfulness sums, two violations "
            "are each allowed alone, and banned together, when M1 + M2 > F > max(M1, M2). That "
            f"holds for {holding.height:,} of {counted(table.height, 'pair')}, with "
            f"{listing(_faithfulness(analysis))} as faithfulness (",
            Option("faithfulness"),
            " names others).",
        )
    )
    yield from _first_rows(holding, "doubly-marked")
