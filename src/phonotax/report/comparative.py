"""Views of the models that sort words into populations."""

from collections.abc import Iterator

import polars as pl

from phonotax.arrays import Json
from phonotax.errors import Message, Option, counted
from phonotax.models.comparative.absolute import ComparedAbsolute
from phonotax.models.comparative.classifier import Classifier, Predictions
from phonotax.models.comparative.grammar import ComparativeGrammar
from phonotax.phonology.pronouncing import compact
from phonotax.report.document import Block, Document, Listing, Paragraph, Plot
from phonotax.report.drawings import SortedProbabilities
from phonotax.report.preferences import grammar_blocks

_TESTED = {
    "held_out": "held-out words",
    "training": "training words",
    "majority": "majority baseline",
}
_STEMS = {
    "rule": "stems, without the affixes that made the labels, and new words lose them too",
    "affixes": "stems, without the given affixes, and new words lose them too",
    "column": "the given stems, and new words lose the affixes that those commonly had",
}


def grammar_view(grammar: ComparativeGrammar) -> Document:
    def blocks() -> Iterator[Block]:
        yield from _opening(grammar, counted(size := grammar.constraints.height, "constraint"))
        if not size and grammar.settings.get("learns") and grammar.settings["max_constraints"] != 0:
            yield Paragraph("Nothing was learned: no pattern tells these groups apart reliably.")
            return
        yield from grammar_blocks(grammar)
        yield from _fit(grammar)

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
        return [*opening, Listing(sides, "Sides"), *_fit(model)]

    return Document(_title(model), blocks, sides, lambda: _data(model))


def _title(model: Classifier) -> str:
    return " against ".join(model.populations)


def _data(model: Classifier) -> Json:
    worst = model.predictions.worst() if model.predictions else None
    return {"kind": model.kind, **model._to_json(words=False), "worst_fitted": worst}


def _opening(model: Classifier, how: str) -> Iterator[Block]:
    if not model.performance:
        return
    sizes, words = model.settings["sizes"], model.settings["words"]
    counts = [f"{size:,.0f}" for size in sizes]
    weighted = abs(sum(sizes) - words) > 0.5
    if weighted:
        counts = [f"{size / sum(sizes):.0%}" for size in sizes]
    populations = ", ".join(map(" ".join, zip(counts, model.populations, strict=True)))
    yield Paragraph(
        f"{counted(words, 'word')} ({'by weight, ' * weighted}{populations}), sorted by {how}."
    )
    yield from _method(model)
    rows = [
        {"tested on": text, **model.performance[name]}
        for name, text in _TESTED.items()
        if name in model.performance
    ]
    yield Listing(pl.DataFrame(rows).rename({"mean_error": "mean error", "log_loss": "log-loss"}))
    if folds := model.settings["folds"]:
        yield Paragraph(_held_out(model, folds))
    elif not model.settings.get("keep_weights"):
        advice = "Training words flatter a grammar. To test on unseen ones, give "
        yield Paragraph(Message(advice, Option("folds", 5), "."))


def _method(model: Classifier) -> Iterator[Block]:
    """What was done to the words and their labels before learning."""
    settings, sentences = model.settings, list[str | Option]()
    if source := settings.get("stems"):
        sentences.append(f"Learning saw only {_STEMS[source]}. ")
    if rest := settings.get("unlabelled"):
        sizes = zip(model.populations, settings["marked"], strict=True)
        marked = ", ".join(f"{share:.0%} of {name} words" for name, share in sizes if name != rest)
        sentences.append(
            f"{rest} was taken to mean unmarked: by estimate, only {marked} are labelled so. The "
            "figures below are for predicting those labels. "
        )
    if source == "rule":
        sentences += "For whole words and plain labels, give ", Option("whole_words"), "."
    if sentences:
        yield Paragraph(Message(*sentences))


def _held_out(model: Classifier, folds: int) -> str:
    settings = model.settings
    if settings.get("keep_weights"):
        return "Held out: nothing was fitted, so the figures are the same."
    if settings.get("relearned"):
        return (
            f"Held out: the constraints marked as learned have seen every word, so each of {folds} "
            "folds learned its own in their place. Edits to them are not tested."
        )
    if not settings.get("learns", True):
        return f"Held out: the stated constraints were weighted anew without each of {folds} folds."
    return f"Held out: all learning was repeated without each of {folds} folds."


def _worst(predictions: Predictions) -> Listing:
    worst, inventory = predictions.worst(5), predictions.words.lexicon.inventory
    tested = "p" if predictions.held_out is None else "held_out_p"
    columns = {
        "word": [compact(word, inventory) for word in worst["word"]],
        "label": worst["population"],
        "p(label)": [row[f"{tested}_{row['population']}"] for row in worst.to_dicts()],
    }
    title = "The words that sound least like their labels"
    return Listing(pl.DataFrame(columns), title, {"p(label)": ".3f"})


def _fit(model: Classifier) -> Iterator[Block]:
    if (predictions := model.predictions) is None:
        return
    words = predictions.words
    if "unlabelled" not in model.settings:
        yield _worst(predictions)
    names, members = words.populations, words.counts.argmax(axis=1)
    several = len(names) > 2
    curves = {
        f"{name} words": predictions.fitted[members == number, number * several]
        for number, name in enumerate(names)
    }
    up = "Probability of " + ("the word's own population" if several else names[0])
    yield Plot(
        SortedProbabilities.of(curves, "Words of the population", up),
        "Sorted predicted probabilities, as in Figure 1 of Hayes (2014). "
        "A perfect grammar would keep every curve at 0 or 1.",
    )
