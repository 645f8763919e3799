"""The view of a wordlikeness model."""

import polars as pl

from phonotax.errors import counted
from phonotax.models.wordlikeness.model import HIGHEST, LOWEST, WordlikenessModel
from phonotax.report.document import Block, Document, Listing, Paragraph

_MEANINGS = {
    "sequences": "log probability of its sequences, less that of an ordinary real word",
    "onset": "penalty for a rare or unseen onset: (1 + the words that have it) ^ −¼",
    "bans": "penalty for the learned bans that it breaks: the sum of their weights",
    "stress": "penalty, where stress is given, for a less probable pattern than the best",
    "no_vowel": "penalty for having no vowel, if nearly all real words have one",
    "typicality": "log probability of its sequences, less that of a real word of its length",
    "neighbors": "ln(1 + the words that are one segment away)",
    "novel_onset": "penalty for a rare or unseen onset: 1 / (1 + the words that have it)",
    "novel_coda": "the same for the coda",
    "sonority": "penalty for a novel onset or coda in which sonority changes too little",
}


def wordlikeness_view(model: WordlikenessModel) -> Document:
    table = pl.DataFrame(
        [(name, weight, _MEANINGS[name]) for name, weight in model.blend.items()],
        schema=["measure", "weight", "meaning"],
        orient="row",
    )

    rows = [(f"*{ban.shown}", ban.gloss, ban.weight) for ban in model.bans]
    bans = pl.DataFrame(rows, schema=["ban", "meaning", "weight"], orient="row")

    def blocks() -> list[Block]:
        source = (
            "It was saved without its words, so it counts no neighbours."
            if model.words is None
            else f"It was learned from {counted(len(model.words), 'distinct word')}."
        )
        return [
            Paragraph(
                f"Scores run from {LOWEST} to {HIGHEST}; an ordinary word gets about "
                f"{(LOWEST + HIGHEST) / 2:g}. {source}"
            ),
            Listing(table, "The blend, which is the same for every language"),
            Paragraph(
                "The sonority bias is as strong as the language's own clusters respect it: "
                f"{model.onsets.respect:.0%} in onsets and {model.codas.respect:.0%} in codas."
            ),
            *([Listing(bans, "The learned bans", {"weight": ".1f"})] if model.bans else []),
        ]

    return Document("A wordlikeness model", blocks, table, model._saved)
