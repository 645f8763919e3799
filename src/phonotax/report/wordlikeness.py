"""The view of a wordlikeness model."""

import polars as pl

from phonotax.errors import counted
from phonotax.models.wordlikeness.model import HIGHEST, LOWEST, WordlikenessModel
from phonotax.report.document import Block, Document, Listing, Paragraph

_MEANINGS = {
    "typicality": "log probability of its sequences, less that of a real word of its length",
    "neighbors": "ln(1 + the words that are one segment away)",
    "novel_onset": "penalty for a rare or unseen onset: 1 / (1 + the words that have it)",
    "novel_coda": "the same for the coda",
    "sonority": "penalty for a novel onset or coda in which sonority changes too little",
}


def wordlikeness_view(model: WordlikenessModel) -> Document:
    table = pl.DataFrame(
        [(name, weight, _MEANINGS[name]) for name, weight in model.blend._asdict().items()],
        schema=["measure", "weight", "meaning"],
        orient="row",
    )

    def blocks() -> list[Block]:
        source = (
            "It was saved without its words, so it counts no neighbours."
            if model.words is None
            else f"It was learned from {counted(len(model.words), 'distinct word')}."
        )
        return [
            Paragraph(
                f"Scores run from {LOWEST} to {HIGHEST}; an ordinary word with no neighbours gets "
                f"{(LOWEST + HIGHEST) / 2:g}. {source}"
            ),
            Listing(table, "The blend, which is the same for every language"),
            Paragraph(
                "The sonority bias is as strong as the language's own clusters respect it: "
                f"{model.onsets.respect:.0%} in onsets and {model.codas.respect:.0%} in codas."
            ),
        ]

    return Document("A wordlikeness model", blocks, table, model._saved)
