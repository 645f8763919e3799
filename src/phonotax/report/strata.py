"""The view of a lexicon's strata."""

from collections.abc import Iterator

from phonotax import limits
from phonotax.arrays import Json
from phonotax.errors import Message, Option, counted
from phonotax.models.comparative.strata import Strata
from phonotax.report.document import (
    Block,
    Document,
    Listing,
    Paragraph,
    Plot,
    without_empty,
)
from phonotax.report.drawings import SortedProbabilities
from phonotax.report.preferences import grammar_blocks, word_cells


def strata_view(model: Strata) -> Document:
    size = len(model.populations)
    typical = word_cells(model.table["typical"].to_list(), model.inventory)
    summary = model.table.with_columns(typical=typical)

    def blocks() -> Iterator[Block]:
        yield Paragraph(_method(model))
        if size == 1:
            return
        shown = without_empty(summary.rename({"typical": "most typical words"}))
        yield Listing(shown, "The strata", {"share": ".0%"})
        if model.grammar:
            yield from grammar_blocks(model.grammar, "What tells them apart")
            yield Paragraph(
                f"These learned constraints (†) put {model.grammar.settings['agreement']:.0%} "
                "of the words that they were learned from in their strata. The strata came from "
                "the same sounds, so this describes them and is no test of them."
            )
        if model.words is not None:
            shares = model.words[:, -size:].to_numpy()
            curves = {
                f"Stratum {name}": shares[shares.argmax(axis=1) == number, number]
                for number, name in enumerate(model.populations)
            }
            yield Plot(
                SortedProbabilities.of(curves, "Words of the stratum", "Probability of it"),
                "How surely the words of each stratum belong to it.",
            )

    def data() -> Json:
        return {
            "kind": model.kind,
            "populations": list(model.populations),
            "settings": model.settings,
            "gains": list(model.gains),
            "strata": model.table,
            "constraints": model.grammar and model.grammar.table,
            "words": model.words,
        }

    title = "One stratum" if size == 1 else f"{size} strata"
    return Document(
        title, lambda: list(blocks()), summary if model.words is None else model.words, data
    )


def _method(model: Strata) -> Message:
    settings = model.settings
    labelled = f"{settings['labelled']:,} of them labelled" if settings["labelled"] else "no labels"
    opening = f"{counted(settings['words'], 'word')}, with {labelled}."
    if not model.gains:
        return Message(opening)
    first = len(model.populations) + 1 - len(model.gains)
    first += len(model.populations) < limits.STRATA
    gains = ", ".join(f"{gain:.1f}% for stratum {n}" for n, gain in enumerate(model.gains, first))
    return Message(
        f"{opening} A stratum is added if it saves {settings['min_gain']:g}% of the log-loss on "
        "held-out words, and more than chance would, over a model that already sees vowel harmony. "
        f"The savings were {gains}. To choose the number yourself, give ",
        Option("strata"),
        ".",
    )
