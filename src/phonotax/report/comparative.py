"""Views of the models that sort words into populations."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from phonotax.arrays import Json
from phonotax.errors import Message, Option, counted
from phonotax.models.comparative.absolute import ComparedAbsolute
from phonotax.models.comparative.classifier import Classifier, Predictions
from phonotax.models.comparative.grammar import ComparativeGrammar, Evidence
from phonotax.report.classes import class_key
from phonotax.report.document import (
    Block,
    Document,
    Heading,
    Listing,
    Paragraph,
    Plot,
    unbroken,
    without_empty,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_TESTED = {
    "held_out": "held-out words",
    "training": "training words",
    "majority": "majority baseline",
}


def grammar_view(grammar: ComparativeGrammar) -> Document:
    def blocks() -> Iterator[Block]:
        yield from _opening(grammar, counted(grammar.constraints.height, "constraint"))
        yield _constraints(grammar)
        yield from (Paragraph(caution, caution=True) for caution in grammar.cautions)
        if any(each.learned for each in grammar.evidence):
            yield Paragraph(
                "Tests on learned constraints (†) are optimistic, since the same words chose them. "
                "Their weights are shrunk towards 0."
            )
        if any(_against(grammar)):
            yield Paragraph(
                'A negative learned weight speaks "against" its population: a match makes that one '
                "less likely, and leaves the odds among the others as they were."
            )
        patterns, inventory = [each.pattern for each in grammar.preferences], grammar.inventory
        yield from class_key(patterns, inventory, inventory.attested)
        yield from _fit(grammar.predictions)

    def data() -> Json:
        whole = _data(grammar)
        examples = grammar.examples()
        for record in whole["constraints"] if grammar.predictions else ():
            record["examples"] = examples[record["number"] - 1]
        return whole

    return Document(_title(grammar), lambda: list(blocks()), grammar.table, data)


def absolute_view(model: ComparedAbsolute) -> Document:
    sides = pl.DataFrame(
        {
            "population": model.populations,
            "kind": [side.kind for side in model.sides],
            "slope": model.slopes,
            "offset": model.offsets,
        }
    )

    def blocks() -> list[Block]:
        opening = _opening(model, "an absolute model for each population")
        return [*opening, Listing(sides, "Sides"), *_fit(model.predictions)]

    return Document(_title(model), blocks, sides, lambda: _data(model))


def _title(model: Classifier) -> str:
    return " against ".join(model.populations)


def _data(model: Classifier) -> Json:
    worst = model.predictions.worst() if model.predictions else None
    return {"kind": model.kind, **model._to_json(words=False), "worst_fitted": worst}


def _opening(model: Classifier, how: str) -> Iterator[Block]:
    if not model.performance:
        return
    sizes = zip(model.populations, model.settings["sizes"], strict=True)
    populations = ", ".join(f"{size:,.0f} {name}" for name, size in sizes)
    yield Paragraph(f"{counted(model.settings['words'], 'word')} ({populations}), sorted by {how}.")
    rows = [
        {"tested on": text, **model.performance[name]}
        for name, text in _TESTED.items()
        if name in model.performance
    ]
    yield Listing(pl.DataFrame(rows).rename({"mean_error": "mean error", "log_loss": "log-loss"}))
    if folds := model.settings["folds"]:
        yield Paragraph(f"Held out: all learning was repeated without each of {folds} folds.")
    else:
        yield Paragraph(
            Message(
                "Figures on training words flatter a grammar. To test on unseen words, give ",
                Option("folds", 5),
                ".",
            )
        )


def _against(grammar: ComparativeGrammar) -> list[bool]:
    return list(map(Evidence.tells_against, grammar.evidence, grammar.preferences))


def _constraints(grammar: ComparativeGrammar) -> Listing:
    shares = {f"share_{name}": f"in {name}" for name in grammar.populations}
    examples = list(map(unbroken, grammar.examples()))
    conflicts = [_first_few(each.conflicts) or None for each in grammar.evidence]
    prefers, against = pl.col("prefers").alias("prefer"), pl.Series(_against(grammar))
    if against.any():
        way = pl.when(against).then(pl.lit("against ")).otherwise(pl.lit("for "))
        prefers = (way + prefers).alias("speaks")
    dagger = pl.when("learned").then(pl.lit("†")).otherwise(pl.lit(""))
    shown = grammar.table.select(
        (pl.col("number").cast(pl.String) + dagger).alias("#"),
        pl.col("name").replace("", None),
        pl.col("pattern").fill_null("(by default)").alias("if"),
        prefers,
        "weight",
        pl.col("standard_error").alias("SE"),
        pl.col("wald_p").alias("Wald p"),
        pl.col("likelihood_ratio_p").alias("LR p"),
        *(pl.col(name).alias(heading) for name, heading in shares.items() if name in grammar.table),
        pl.Series("conflicts", conflicts, dtype=pl.String),
        examples=pl.Series(examples, dtype=pl.String),
    )
    formats = {"weight": ".2f", "SE": ".2f", "Wald p": "p", "LR p": "p"} | dict.fromkeys(
        shares.values(), ".2%"
    )
    return Listing(
        without_empty(shown),
        "The grammar",
        formats,
        page_only=["examples", "name"],
        notes=[each.note for each in grammar.evidence],
    )


def _first_few(numbers: list[int], most: int = 3) -> str:
    return ", ".join(map(str, numbers[:most])) + "…" * (len(numbers) > most)


def _fit(predictions: Predictions | None) -> Iterator[Block]:
    if predictions is None:
        return
    yield Heading("The worst-fitted words")
    worst = predictions.worst(10)
    tested = "p" if predictions.held_out is None else "held_out_p"
    columns = {f"{tested}_{name}": f"p({name})" for name in predictions.words.populations}
    named = [] if (worst["word"] == worst["form"]).all() else ["word"]
    yield Listing(worst.select(*named, "form", "population", *columns).rename(columns))
    yield Plot(
        partial(_sorted_probabilities, predictions),
        "Sorted predicted probabilities, as in Figure 1 of Hayes (2014). "
        "A perfect grammar would keep every curve at 0 or 1.",
    )


def _sorted_probabilities(predictions: Predictions, figure: "Figure") -> None:
    names = predictions.words.populations
    members = predictions.words.counts.argmax(axis=1)
    axes = figure.subplots()
    curves = []
    for number in range(len(names)):
        values = np.sort(predictions.fitted[members == number, number if len(names) > 2 else 0])
        curves += axes.plot(np.linspace(0, 100, len(values)), values, linewidth=2)
    predicted = "of the word's own population" if len(names) > 2 else f"of {names[0]}"
    axes.set(
        xlabel="Words of the population, in ascending order (%)", ylabel=f"Probability {predicted}"
    )
    axes.set(xlim=(0, 100), ylim=(-0.02, 1.02))
    figure.legend(curves, [f"{name} words" for name in names], loc="outside upper center", ncols=4)
