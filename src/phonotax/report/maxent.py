"""The view of a maxent grammar."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from phonotax.arrays import Json
from phonotax.errors import counted
from phonotax.models.maxent.grammar import MaxentGrammar
from phonotax.report.classes import class_key
from phonotax.report.document import (
    Block,
    Document,
    Listing,
    Paragraph,
    Plot,
    unbroken,
    without_empty,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHOWN_EXAMPLES = 3


def grammar_view(grammar: MaxentGrammar) -> Document:
    def blocks() -> Iterator[Block]:
        yield Paragraph(_summary(grammar))
        yield from (Paragraph(caution, caution=True) for caution in grammar.cautions)
        if grammar.rules:
            yield _constraints(grammar)
        if grammar.rules and grammar.training:
            yield Paragraph(
                "Observed counts violations in the lexicon. The expected count is the grammar's "
                "prediction before it had the constraint, and gain the log likelihood that this "
                "difference promised. The search command lists every word that breaks one."
            )
        yield from class_key(grammar.patterns, grammar.inventory, grammar.alphabet)
        if len(curve := grammar.training.get("curve", [])) > 1:
            caption = "Minus the log probability of a word given its length, as the grammar grew."
            yield Plot(partial(_learning_curve, curve, _learned(grammar)), caption)

    def data() -> Json:
        return {name: value for name, value in grammar._saved().items() if name != "words"}

    table = grammar.constraints.with_columns(pl.col("examples").list.join(", "))
    return Document("A maxent grammar", lambda: list(blocks()), table, data)


def _learned(grammar: MaxentGrammar) -> int:
    return sum(rule.learned for rule in grammar.rules)


def _summary(grammar: MaxentGrammar) -> str:
    training, text = grammar.training, counted(len(grammar.rules), "constraint")
    if tiers := grammar.tiers:
        text += f", with {counted(len(tiers), 'tier')} ({'; '.join(tiers)})"
    if not training:
        return f"{text}, with given weights."
    given, whole = (
        -training[name] / training["total_weight"]
        for name in ("log_likelihood_given_lengths", "log_likelihood")
    )
    text += f". Its {counted(training['words'], 'distinct word')} cost {given:.2f} nats a word "
    text += f"given their lengths, and {whole:.2f} with the lengths."
    if any(point["held_out"] for point in training["curve"]) and not training.get("interrupted"):
        text += " Held-out words chose its size, and then all words its weights."
    return text


def _constraints(grammar: MaxentGrammar) -> Listing:
    examples = [unbroken(rule.examples[:_SHOWN_EXAMPLES]) for rule in grammar.rules]
    shown = grammar.constraints.select(
        pl.int_range(1, pl.len() + 1).alias("#"),
        pl.col("name").replace("", None),
        ("*" + pl.col("pattern")).alias("constraint"),
        "weight",
        "gain",
        "observed",
        pl.col("expected_before").alias("expected before"),
        pl.Series("words that break it", examples, dtype=pl.String),
    )
    formats = {"weight": ".2f", "gain": ",.1f", "observed": ",.0f", "expected before": ",.1f"}
    return Listing(without_empty(shown), "The grammar", formats, page_only=["words that break it"])


def _learning_curve(curve: list[Json], chosen: int, figure: "Figure") -> None:
    axes = figure.subplots()
    sizes = [point["constraints"] for point in curve]
    for name, label in (("training", "training words"), ("held_out", "held-out words")):
        if curve[0][name] is not None:
            axes.plot(sizes, [point[name] for point in curve], marker=".", label=label)
    axes.axvline(chosen, color="0.5", linestyle=":", label="this grammar")
    axes.set(xlabel="Learned constraints", ylabel="Nats a word, given its length")
    axes.legend()
